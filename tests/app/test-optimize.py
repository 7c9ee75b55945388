#!/usr/bin/env python3
"""`optimize` as a user meets it: its results, its files and its code."""

import ast
import json
import subprocess
import sys
import tempfile
import unittest
from pathlib import Path

CLI = sys.argv.pop(1)
LAYER = {"inputFieldShape": [20, 20], "numChannels": 16, "kernelShape": 9, "target": {"tilesPerIPU": 32},
         "inputTruncationOrPaddingLower": 4, "inputTruncationOrPaddingUpper": 4}


def cli(*words, problem=None):
    return subprocess.run([CLI, *map(str, words)], input=problem and json.dumps(problem), check=False,
                          capture_output=True, encoding="utf-8")


def printed(*words, problem=LAYER):
    done = cli(*words, problem=problem)
    assert done.returncode == 0, done.stderr
    return done.stdout


class Optimize(unittest.TestCase):
    def test_a_candidate_plans_to_its_cycles_and_verifies(self):
        found = json.loads(printed("optimize", "-", "--json", "--needs", "patch", "--top", 3))
        self.assertEqual(found["format"], "poolscope-optimization")
        self.assertEqual([c["needs"] for c in found["candidates"]][::2], ["patch", "model"])
        for candidate in found["candidates"]:
            run = json.loads(printed("run", "-", "--json", problem=candidate["problem"]))
            self.assertEqual(run["simulatedCycles"], candidate["simulatedCycles"])
            self.assertEqual(run["verification"]["verdict"], "verified")
            self.assertAlmostEqual(candidate["speedup"] * run["simulatedCycles"], found["simulatedCycles"])
            self.assertEqual(bool(candidate.get("patches")), candidate["needs"] == "patch")
            typed = json.loads(printed("plan", "-", "--json", "--recipe", candidate["recipeText"]))
            self.assertEqual(typed["simulatedCycles"], candidate["simulatedCycles"])

    def test_the_text_says_why_and_what_to_patch(self):
        text = " ".join(printed("optimize", "-", "--needs", "patch").split())
        for words in ("one axis at a time", "(modelled)", "vertex cycles", "No option of PopLibs sets a partition"):
            self.assertIn(words, text)
        self.assertNotIn("PopLibs patch", printed("optimize", "-"))

    def test_it_says_what_was_tried_when_nothing_is_faster(self):
        text = printed("optimize", "--field=8,8", "--channels=16", "--kernel=2", "--stride=2", "--tiles-per-ipu=1")
        self.assertIn("PopLibs’ plan is the best", text)
        self.assertRegex(text, r"Separate +[1-9]")

    def test_the_conclusion_says_what_is_wrong_with_the_baseline(self):
        for words, says in ((["--kernel=8", "--pooling-type=avg"], "(modelled, uncalibrated)"),
                            (["--set=target.bytesPerTile=16385"], "does not fit in tile memory")):
            text = printed("optimize", "--field=8,8", "--channels=16", *words)
            self.assertIn(says, " ".join(text.split()).partition("Strategy")[0])

    def test_a_pin_reads_differently_from_the_partition_that_it_replaces(self):
        found = json.loads(printed("optimize", "--preset=resnet50-stem", "--needs=patch", "--json"))
        for patch in (patch for candidate in found["candidates"] for patch in candidate.get("patches", [])):
            self.assertNotRegex(patch, r"(“.*”) in place of the planner’s \1")

    def test_a_name_stays_text_in_code(self):
        name = '"""\nimport os # */ \\'
        module = ast.parse(printed("optimize", "-", "--emit", "torch", problem=LAYER | {"name": name}))
        self.assertEqual([getattr(node, "name", None) or node.names[0].name for node in module.body],
                         ["torch", "torch.nn.functional", "Pool"])

        lines = printed("optimize", "-", "--emit", "poplibs", problem=LAYER | {"name": name}).splitlines()
        self.assertEqual([line[:2] for line in lines if "import os" in line], ["//"])
        self.assertFalse([line for line in lines if line.endswith("\\")])

    def test_code_has_each_pool_in_both_passes(self):
        recipe = json.loads(printed("optimize", "-", "--json"))["candidates"][0]["problem"]["recipe"]
        n_pools = sum(step["op"] == "pool" for step in recipe)
        code = printed("optimize", "-", "--emit", "poplibs")
        self.assertEqual((code.count("pooling::pool("), code.count("poolInputGradient(")), (n_pools, n_pools))
        self.assertGreater(printed("optimize", "-", "--emit", "torch").count("F.max_pool2d"), 1)

    def test_uneven_padding_is_a_step_of_its_own_in_pytorch(self):
        code = printed("optimize", "-", "--emit", "torch", problem=LAYER | {"inputTruncationOrPaddingUpper": 1})
        self.assertIn("F.pad(", code)
        self.assertGreater(code.count("F.max_pool2d"), 1)

    def test_files(self):
        with tempfile.TemporaryDirectory() as folder:
            source, faster, module = (Path(folder) / name for name in ("p.json", "faster.json", "pool.py"))
            source.write_text(json.dumps(LAYER))
            best = json.loads(printed("optimize", source, "--json", "-o", faster))["candidates"][0]
            self.assertEqual(json.loads(printed("plan", faster, "--json"))["simulatedCycles"], best["simulatedCycles"])

            printed("optimize", source, "-o", module)
            self.assertIn("class Pool(torch.nn.Module)", module.read_text())

            self.assertEqual(cli("optimize", source, "-o", source).returncode, 2)
            self.assertEqual(json.loads(source.read_text()), LAYER)

    def test_refusals(self):
        for words, says in ((["--needs", "luck"], "option, model, patch"), (["--emit", "jax"], "torch, poplibs"),
                            (["--emit", "torch", "--json"], "-o FILE"), (["--top", "0"], "--top")):
            done = cli("optimize", "-", *words, problem=LAYER)
            self.assertEqual(done.returncode, 2)
            self.assertIn(says, done.stderr)


unittest.main()
