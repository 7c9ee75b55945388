#!/usr/bin/env python3
"""With any amount of memory, a command either finishes or says that it has too little."""

import resource
import subprocess
import sys
import unittest

CLI = sys.argv.pop(1)
MIB = 1 << 20


def run(words, size):
    return subprocess.run([CLI, *words.split()], capture_output=True, encoding="utf-8", check=False,
                          preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_AS, (size, size)))


class Memory(unittest.TestCase):
    def climb(self, words):
        size = 16 * MIB
        while run("--version", size).returncode != 0:
            size += 4 * MIB

        refusals = 0
        while (done := run(words, size + 4 * MIB)).returncode != 0:
            self.assertEqual((done.returncode, done.stdout), (2, ""), f"{size}: {done.stderr}")
            self.assertRegex(done.stderr, r"^poolscope-cli: .*not enough memory.*\n$")
            refusals += 1
            size += size // 6
        self.assertGreater(refusals, 3)

    def test_run(self):
        self.climb("run --preset resnet50-stem --batch-size 6")

    def test_run_with_long_worklists(self):
        self.climb("run --field 200x200 --channels 4 --kernel-size 50 --tiles-per-ipu 4 "
                   "--single-phase fwd")

    def test_plan_on_many_tiles(self):
        self.climb("plan --preset resnet50-stem --batch-size 8 --ipus 16")

    def test_plan_with_many_transfers(self):
        self.climb("plan --field 64x64 --channels 256 --kernel-size 15 --fwd-chans-per-group 1 "
                   "--ipus 4 --single-phase fwd")


if __name__ == "__main__":
    unittest.main()
