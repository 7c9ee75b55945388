#!/usr/bin/env python3
"""test-symbols.py LIBRARY CLI: what the library exports, and what it and the terminal program load.

A line may be added to symbols.txt, and none removed, for as long as the library is version 1.
"""

import re
import subprocess
import sys
import unittest
from pathlib import Path

LIBRARY, CLI = sys.argv.pop(1), sys.argv.pop(1)


def needed(path):
    return " ".join(re.findall(r"NEEDED.*\[(.*)\]", subprocess.check_output(["readelf", "-d", path], text=True)))


class Symbols(unittest.TestCase):
    def test_exports_are_the_promised_ones(self):
        listing = subprocess.check_output(["nm", "-D", "--defined-only", LIBRARY], text=True)
        exported = {line.split()[-1] for line in listing.splitlines()} - {"POOLSCOPE_1"}
        promised = Path(__file__).with_name("symbols.txt").read_text().split()
        self.assertEqual(exported, {f"{name}@@POOLSCOPE_1" for name in promised})

    def test_library_needs_no_gtk(self):
        self.assertIn("libpango", needed(LIBRARY))
        self.assertNotRegex(needed(LIBRARY), "gtk|adwaita")

    def test_terminal_program_needs_no_pango(self):
        self.assertIn("libglib", needed(CLI))
        self.assertNotRegex(needed(CLI), "pango|poolscope")


if __name__ == "__main__":
    unittest.main()
