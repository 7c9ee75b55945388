#!/usr/bin/env python3
"""Runs the listing's loop nests as Python, and holds them to the simulator."""

import collections
import itertools
import json
import math
import random
import re
import struct
import subprocess
import sys
import tempfile
import unittest
from pathlib import Path

CLI = sys.argv.pop(1)
STEM = ["--preset", "resnet50-stem"]


def cli(*words, problem=None, **options):
    return subprocess.run([CLI, *words], input=problem and json.dumps(problem), check=False,
                          capture_output=True, encoding="utf-8", **options)


def result(*words, problem=None):
    done = cli(*words, "--json", problem=problem)
    assert done.returncode == 0, (problem, done.stderr)
    return json.loads(done.stdout)


def grid(*sizes):
    return itertools.product(*map(range, sizes))


def run_lines(lines, names):
    top = lines[0]["depth"]
    exec("\n".join(" " * (line["depth"] - top) + line["code"] for line in lines),
         {"grid": grid, "lowest": -math.inf, **names})


def shape_of(line):
    return json.loads(line["code"][line["code"].index("["):])


def save(path, shape, values):
    header = f"{{'descr': '<f4', 'fortran_order': False, 'shape': {tuple(shape)}}}".ljust(117) + "\n"
    path.write_bytes(b"\x93NUMPY\x01\x00" + struct.pack("<H", len(header)) + header.encode()
                     + struct.pack(f"<{len(values)}f", *values.values()))


def load(path, shape):
    count = math.prod(shape)
    return dict(zip(grid(*shape), struct.unpack(f"<{count}f", path.read_bytes()[-4 * count:])))


def random_problem(draw, n_dims):
    def each(low, high):
        return [draw.randint(low, high) for _ in range(n_dims)]

    return {"poolingType": draw.choice(["max", "sum", "avg"]), "dType": "float", "numChannels": 2,
            "inputFieldShape": each(7, 9), "kernelShape": each(1, 3), "stride": each(1, 3),
            "kernelDilation": each(1, 2), "ceilMode": draw.random() < 0.3,
            "inputTruncationOrPaddingLower": each(-1, 2),
            "inputTruncationOrPaddingUpper": each(-1, 2), "target": {"tilesPerIPU": 4}}


def taps_of(problem_lines):
    """The (output, input) pairs that the forward nest visits."""
    taps = []
    lines = [{**line, "code": {"tap": "taps.append((o, i))", "begin": "pass", "finish": "pass"}.get(
        line["touches"]["part"], line["code"])} for line in problem_lines[2:]]
    run_lines(lines, {"taps": taps})
    return taps


class Listing(unittest.TestCase):
    def test_the_problem_computes_what_the_tiles_do(self):
        draw = random.Random(1)
        for case in range(15):
            problem = random_problem(draw, 1 + case % 3)
            listing = result("program", "-", problem=problem)
            forward, backward = (listing[name]["levels"]["problem"] for name in ("fwd", "bwd"))
            inner, outer = shape_of(forward[0]), shape_of(forward[1])
            counts = collections.Counter(o for o, _ in taps_of(forward))
            names = {"input": {i: draw.randint(-3, 3) for i in grid(*inner)}, "output": {},
                     "grad_output": {o: draw.randint(1, 5) for o in grid(*outer)},
                     "grad_input": dict.fromkeys(grid(*inner), 0), "count": counts.__getitem__}
            run_lines(forward[2:], names)
            run_lines(backward[2:], names)

            with tempfile.TemporaryDirectory() as folder:
                x, g, y, dx = (Path(folder, f"{name}.npy") for name in ("x", "g", "y", "dx"))
                save(x, inner, names["input"])
                save(g, outer, names["grad_output"])
                result("run", "-", f"--input={x}", f"--grad-output={g}", f"--output={y}",
                       f"--grad-input={dx}", problem=problem)
                for name, simulated in (("output", load(y, outer)), ("grad_input", load(dx, inner))):
                    for index, value in simulated.items():
                        self.assertAlmostEqual(names[name][index], value, 4, (problem, name, index))

    def test_a_gradient_stage_has_the_taps_of_the_problem(self):
        draw = random.Random(2)
        for _ in range(25):
            problem = {**random_problem(draw, 1), "poolingType": "sum"}
            listing = result("program", "-", problem=problem)
            stage = listing["bwd"]["levels"]["stages"]
            nest = [line for line in stage if line["touches"].get("part") == "window"]
            tap = next(line for line in stage if line["touches"].get("part") == "tap")
            taps = []
            for x in range(problem["inputFieldShape"][0]):
                run_lines([*nest, {**tap, "code": "taps.append((ix, x))"}],
                          {"taps": taps, "g": 0, "n": 0, "x": x})
            self.assertCountEqual(taps, [(o[2], i[2]) for o, i in
                                         taps_of(listing["fwd"]["levels"]["problem"]) if o[1] == 0],
                                  problem)

    def test_text_has_every_line_of_the_json(self):
        text = cli("program", *STEM, "--tile", "7").stdout
        levels = result("program", *STEM, "--tile", "7")["bwd"]["levels"]
        self.assertEqual(list(levels), ["problem", "recipe", "stages", "steps", "tile", "codelets"])
        for line in itertools.chain(*levels.values()):
            self.assertRegex(text, f"{re.escape(line['code'])}.*{re.escape(line['note'])}")

    def test_explain_and_program_agree_on_a_tile(self):
        tile = result("explain", *STEM, "--tile", "slowest")["fwd"]["tile"]
        listing = result("program", *STEM, "--tile", "slowest")["fwd"]
        sends = [{"tile": line["touches"]["peer"], "bytes": line["bytes"]}
                 for line in listing["levels"]["tile"] if line["code"].startswith("send")]
        self.assertEqual((tile["tile"], tile["sendsTo"]), (listing["tile"], sends))
        self.assertEqual(sum(tile["causes"].values()), tile["cycles"])
        self.assertIn(tile["message"], " ".join(cli("explain", *STEM, "--tile=slowest").stdout.split()))

    def test_a_tiles_steps_add_up_to_its_pass(self):
        def cycles(*words):
            return result("explain", "--field=12x12", "--channels=16", "--kernel-size=3", "--tile=0",
                          "--recipe=pool 1x3; pool 3x1", *words)["fwd"]["tile"]["cycles"]

        self.assertEqual(cycles("--step=1") + cycles("--step=2"), cycles())

    def test_a_tile_that_does_not_exist_is_refused(self):
        for command in ("program", "explain"):
            done = cli(command, *STEM, "--tile", "1472")
            self.assertEqual((done.returncode, done.stdout), (2, ""))
            self.assertRegex(done.stderr, "--tile.*1,?471")


if __name__ == "__main__":
    unittest.main()
