#!/usr/bin/python3
"""Uses an installed copy of the library: the examples of docs/library.md as they stand there, and
from Python each result beside the terminal's.

test-installed.py PREFIX               for a copy that is installed
test-installed.py --build DIR MESON    installs that build into a scratch folder first
"""

import json
import os
import re
import shlex
import subprocess
import sys
import tempfile
import unittest
from pathlib import Path
from xml.etree import ElementTree

PAGE = (Path(__file__).resolve().parents[2] / "docs/library.md").read_text(encoding="utf-8")
SMALL = ["--field=12x12", "--channels=8", "--kernel=5", "--padding=2", "--tiles-per-ipu=16"]
LINES = '{"name": "a", "inputFieldShape": [8], "numChannels": 4}\n{"name": "b", "inputFieldShape": [9], "numChannels": 2}\n'


def example(language):
    (code,) = re.findall(rf"^```{language}\n(.*?)^```", PAGE, re.MULTILINE | re.DOTALL)
    return code


def output(*words):
    done = subprocess.run(words, capture_output=True, encoding="utf-8", check=False)
    if done.returncode != 0 or done.stderr:
        raise AssertionError(f"status {done.returncode} from {words}:\n{done.stdout}{done.stderr}")
    return done.stdout


def cli(*words):
    return output(os.environ["POOLSCOPE_CLI"], *words)


class Examples(unittest.TestCase):
    def test_c(self):
        Path("example.c").write_text(example("c"), encoding="utf-8")
        flags = shlex.split(output("pkg-config", "--cflags", "--libs", "poolscope-1"))
        output("cc", "-Wall", "-Werror", "example.c", "-o", "example", *flags)
        plain, faster, verdict = output("./example").splitlines()
        self.assertLess(int(faster.split()[0]), int(plain.split()[0]))
        self.assertIn("with pool", faster)
        self.assertEqual(verdict, "verified")

    def test_python(self):
        lines = output(sys.executable, "-W", "error:::__main__", "-c", example("python")).splitlines()
        plan = json.loads(cli("plan", "--json", "--field=56x56", "--channels=32", "--kernel=2", "--stride=2"))
        self.assertEqual(int(lines[0].split()[0]), plan["fwd"]["simulatedCycles"] + plan["bwd"]["simulatedCycles"])
        self.assertEqual([line.split(":")[0] for line in lines[1:5]], [f"batch {n}" for n in (1, 2, 4, 8)])
        self.assertRegex(lines[5], "^verified")
        self.assertEqual(ElementTree.parse("heatmap.svg").getroot().tag, "{http://www.w3.org/2000/svg}svg")


class BesideTheTerminal(unittest.TestCase):
    def setUp(self):
        self.problem = Poolscope.Source.open(None, SMALL).get_problem(0)
        self.plan = self.problem.plan()

    def assert_prints(self, text, *words):
        self.assertEqual(text + "\n", cli(*words, "--json"))

    def test_results(self):
        self.assert_prints(self.plan.to_json(), "plan", *SMALL)
        self.assert_prints(self.plan.to_json("vertices"), "plan", "--vertices", *SMALL)
        self.assert_prints(self.plan.to_json("explain"), "explain", *SMALL)
        self.assert_prints(self.plan.to_json("program"), "program", *SMALL)
        self.assert_prints(self.plan.run().to_json(), "run", *SMALL)
        self.assert_prints(self.problem.optimize(Poolscope.Needs.PATCH).to_json(), "optimize", "--needs=patch", *SMALL)

    def test_comparison(self):
        Path("before.json").write_text(self.problem.to_json())
        self.problem.set("dType", "float")
        Path("after.json").write_text(self.problem.to_json())
        self.assert_prints(self.problem.plan().compare_to_json(self.plan), "compare", "before.json", "after.json")

    def test_layers(self):
        Path("two.jsonl").write_text(LINES)
        self.assert_prints(Poolscope.Source.open("two.jsonl").to_json(), "layers", "two.jsonl")

    def test_charts(self):
        for chart, options in ("heatmap", []), ("bwd-timeline", ["--dark", "--size", "800x600"]), ("flow", []):
            cli("report", *SMALL, "--chart", chart, *options, "-o", "chart.svg")
            self.assertEqual(self.plan.to_svg(chart, options), Path("chart.svg").read_text(encoding="utf-8"))

    def test_a_copy_is_its_own(self):
        self.problem.copy().set("stride", "2")
        self.assertEqual(self.problem.get("stride"), "1,1")
        self.assertFalse(hasattr(self.problem, "unref"))

    def test_errors_are_raised(self):
        with self.assertRaises(GLib.Error) as caught:
            self.plan.run(b"short")
        self.assertTrue(caught.exception.matches(Poolscope.error_quark(), Poolscope.Error.SHAPE))
        with self.assertRaises(GLib.Error):
            self.plan.run(b"")


def use_prefix(prefix, is_staged):
    """The loader reads its path as a process starts, so the tests run in a new one."""
    (library,) = prefix.rglob("libpoolscope-1.so")
    (program,) = prefix.rglob("bin/poolscope-cli")
    environment = os.environ | {"POOLSCOPE_CLI": str(program)}
    if is_staged:  # the build may have been set up without pkgconfig.relocatable
        description = library.parent / "pkgconfig/poolscope-1.pc"
        description.write_text(description.read_text().replace("prefix=/", f"prefix={prefix}/", 1))
    for name, folder in ("LD_LIBRARY_PATH", ""), ("PKG_CONFIG_PATH", "pkgconfig"), ("GI_TYPELIB_PATH", "girepository-1.0"):
        environment[name] = os.pathsep.join(filter(None, [str(library.parent / folder), os.environ.get(name)]))
    with tempfile.TemporaryDirectory() as folder:
        return subprocess.call([sys.executable, Path(__file__).resolve()], cwd=folder, env=environment)


if __name__ == "__main__":
    if len(sys.argv) == 2:
        sys.exit(use_prefix(Path(sys.argv[1]).resolve(), False))
    if len(sys.argv) == 4:
        with tempfile.TemporaryDirectory() as scratch:
            subprocess.check_call([sys.argv[3], "install", "-C", sys.argv[2], "--no-rebuild", "--quiet",
                                   "--destdir", scratch, "--tags", "runtime,devel,typelib"])
            sys.exit(use_prefix(Path(scratch), True))

    import gi

    gi.require_version("Poolscope", "1")
    from gi.repository import GLib, Poolscope

    unittest.main()
