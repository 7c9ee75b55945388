#!/usr/bin/env python3
"""Runs the `lesson` command on the manual's own example, and holds the manual to the format."""

import os
import re
import subprocess
import sys
import tempfile
import unittest
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
MANUAL = (ROOT / "docs/lessons.md").read_text(encoding="utf-8")
EXAMPLE = re.findall(r"^```xml\n(.*?)^```", MANUAL, re.MULTILINE | re.DOTALL)[0]
CLI = ""


def page_sizes(path):
    return re.findall(rb"/MediaBox \[ ?0 0 (\d+) (\d+) ?\]", path.read_bytes())


class Lesson(unittest.TestCase):
    def setUp(self):
        self.folder = Path(self.enterContext(tempfile.TemporaryDirectory()))
        self.mine = self.folder / "mine.lesson"
        self.mine.write_text(EXAMPLE, encoding="utf-8")

    def lesson(self, *words, status=0):
        done = subprocess.run([CLI, "lesson", *words], cwd=self.folder, capture_output=True,
                              env=os.environ | {"XDG_DATA_HOME": str(self.folder)},
                              encoding="utf-8", check=False)
        self.assertEqual(done.returncode, status, done.stderr)
        return done.stdout if status == 0 else done.stderr

    def test_a_morals_term_is_defined_with_the_answer(self):
        self.mine.write_text(EXAMPLE.replace("<moral>", '<moral terms="halo">', 1), encoding="utf-8")
        questions, answers = self.lesson("mine.lesson").split("\nAnswers\n")
        self.assertIn("Window: ", questions)
        self.assertNotIn("Halo: ", questions)
        self.assertIn("Halo: ", answers)

    def test_example_passes_however_it_is_saved(self):
        self.assertIn("played 2 steps", self.lesson("mine.lesson", "--check"))
        clean = self.lesson("mine.lesson")
        self.assertIn("It falls from 169 to 49.", clean)
        self.assertIn("Pad before 6,6", clean.replace("\n  ", " "))
        self.mine.write_text(EXAMPLE, encoding="utf-8-sig", newline="\r\n")
        self.assertEqual(self.lesson("mine.lesson"), clean)

    def test_each_step_reports_its_mistake(self):
        text = EXAMPLE.replace("{element-taps} inputs", "{taps}").replace("at-least 2", "above 99")
        self.mine.write_text(text, encoding="utf-8")
        lines = [n for n, line in enumerate(text.splitlines(), 1) if re.search("{taps}|99", line)]
        report = self.lesson("mine.lesson", "--check", status=2)
        self.assertEqual([int(n) for n in re.findall(r"mine.lesson, line (\d+)", report)], lines)
        self.lesson("mine.lesson", "-o", "slides.pdf", status=2)
        self.assertFalse((self.folder / "slides.pdf").exists())

    def test_own_lessons_are_listed_and_named(self):
        (self.folder / "poolscope/lessons").mkdir(parents=True)
        self.mine.rename(self.folder / "poolscope/lessons/mine.lesson")
        self.assertRegex(self.lesson(), r"(?s)^1-.*\nmine +Large Windows")
        self.assertIn("no mistake", self.lesson("mine", "--check"))
        self.assertIn("no lesson “yours”", self.lesson("yours", status=2))

    def test_handouts(self):
        self.lesson("mine.lesson", "-o", "slides.pdf")
        self.lesson("mine.lesson", "-o", "sheet.pdf", "--worksheet")
        if not page_sizes(self.folder / "slides.pdf"):
            self.skipTest("this cairo compresses its page objects")
        self.assertEqual(page_sizes(self.folder / "slides.pdf"), [(b"960", b"540")] * 4)
        self.assertEqual(set(page_sizes(self.folder / "sheet.pdf")), {(b"595", b"842")})

    def test_handout_needs_a_pdf_of_its_own(self):
        (self.folder / "link.pdf").symlink_to(self.mine)
        for words in (["-o", "link.pdf"], ["-o", "mine.lesson"], ["--worksheet"]):
            self.lesson("mine.lesson", *words, status=2)
        self.assertEqual(self.mine.read_text(encoding="utf-8"), EXAMPLE)

    def test_manual_lists_every_name(self):
        code = "".join((ROOT / f"app/lessons/ps-lesson-{part}.c").read_text(encoding="utf-8")
                       for part in ("figures", "totals", "places"))
        names = re.findall(r'(?:{ |\] = |g_str_equal \(name, )"([a-zA-Z-]+)"', code)
        self.assertGreater(len(names), 150)
        self.assertEqual([name for name in names if f"`{name}`" not in MANUAL], [])


if __name__ == "__main__":
    CLI = str(Path(sys.argv.pop(1)).resolve())
    unittest.main()
