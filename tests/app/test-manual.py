#!/usr/bin/env python3
"""Holds the man page, the completion and the manual to the program."""

import json
import os
import re
import subprocess
import sys
import tempfile
import unittest
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
PAGES = {path: path.read_text(encoding="utf-8") for path in [ROOT / "README.md", *ROOT.glob("docs/*.md")]}
MANUAL = (ROOT / "docs/command-line.md").read_text(encoding="utf-8")
FORMATS = (ROOT / "docs/file-formats.md").read_text(encoding="utf-8")
MAN_PAGE = (ROOT / "data/man/poolscope-cli.1").read_text(encoding="utf-8").replace("\\-", "-")


def shell(script: str, folder: str | None = None, stdin: str = "") -> str:
    done = subprocess.run(["bash", "-eo", "pipefail", "-c", script], cwd=folder, input=stdin,
                          capture_output=True, encoding="utf-8", check=False)
    if done.returncode != 0:
        raise AssertionError(f"status {done.returncode} from:\n{script}\n{done.stderr}")
    return done.stdout


def complete(*words: str) -> list[str]:
    quoted = " ".join(f"'{word}'" for word in words)
    return shell(f"""source '{ROOT}/data/completion/poolscope-cli'
                     COMP_WORDS=({quoted}) COMP_CWORD={len(words) - 1}
                     _poolscope '{words[0]}' '{words[-1]}' '{words[-2]}'
                     echo "${{COMPREPLY[@]}}" """).split()


def blocks(text: str, language: str) -> list[str]:
    return re.findall(rf"^```{language}\n(.*?)^```", text, re.MULTILINE | re.DOTALL)


def anchors(page: str) -> set[str]:
    headings = re.findall(r"^#+ (.*)", re.sub(r"^```.*?^```", "", page, flags=re.M | re.S), re.M)
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


def keys(node: object) -> set[str]:
    """At any depth, except within a stage's ConvParams, whose keys are PopLibs' own."""
    if isinstance(node, dict):
        return set(node).union(*(keys(value) for key, value in node.items() if key != "params"))
    return set().union(*map(keys, node)) if isinstance(node, list) else set()


class Manual(unittest.TestCase):
    def test_commands_run_as_written(self) -> None:
        scripts = blocks(MANUAL, "sh") + re.findall(r"^\.EX\n(.*?)^\.EE", MAN_PAGE, re.M | re.S)
        self.assertGreater(len(scripts), 10)
        with tempfile.TemporaryDirectory() as folder:
            for script in scripts:
                shell(script, folder)

    def test_problems_plan_as_written(self) -> None:
        self.assertTrue(blocks(FORMATS, "json"))
        for problem in blocks(FORMATS, "json"):
            shell("poolscope-cli plan -", stdin=problem)

    def test_every_command_and_option_is_described(self) -> None:
        commands = [word for word in complete("poolscope-cli", "") if not re.match("-|help", word)]
        self.assertIn("plan", commands)
        for command in commands:
            self.assertTrue(f"\n## {command}\n" in MANUAL, f"the manual lacks {command}")
            self.assertTrue(f'.SS "{command} ' in MAN_PAGE, f"the man page lacks {command}")
            for option in complete("poolscope-cli", command, "--"):
                for name, text in (("manual", MANUAL), ("man page", MAN_PAGE)):
                    self.assertTrue(re.search(rf"{option}(?![a-z-])", text),
                                    f"the {name} lacks {command} {option}")

    def test_every_key_is_described(self) -> None:
        described = {word for page in PAGES.values() for word in re.findall(r'[`"]([\w-]+)(?=[`"])', page)}
        layer = "--field 12x12 --channels 6 --kernel 5 --tiles-per-ipu 8"
        printed = shell(f"""
            poolscope-cli presets tiny --json | tee a.jsonl
            poolscope-cli plan {layer} --vertices --json
            poolscope-cli plan {layer} --pooling-type sum --optimize-for-speed --json
            poolscope-cli run {layer} --recipe 'pool 3; pool 3 local' --json || test $? = 1
            poolscope-cli explain {layer} --simulate --tile 0 --why-not '{{"chansPerGroup": 4}}' --json
            poolscope-cli program {layer} --tile 0 --json
            poolscope-cli optimize {layer} --needs patch --json
            poolscope-cli compare --preset tiny-max --stride 1 --json
            poolscope-cli sweep {layer} --vary stride=1,2 --step 1 --json
            sed 1d a.jsonl > b.jsonl
            poolscope-cli layers b.jsonl --json
            poolscope-cli compare a.jsonl b.jsonl --json""", self.enterContext(tempfile.TemporaryDirectory()))
        self.assertEqual(keys([json.loads(line) for line in printed.splitlines()]) - described, set())

    def test_links_lead_somewhere(self) -> None:
        for path, page in PAGES.items():
            for name, anchor in re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", page):
                target = (path.parent / name).resolve() if name else path
                with self.subTest(page=path.name, link=f"{name}#{anchor}"):
                    self.assertTrue(target.exists())
                    if anchor:
                        self.assertIn(anchor, anchors(PAGES[target]))

    def test_completion(self) -> None:
        self.assertEqual(complete("poolscope-cli", "pl"), ["plan"])
        self.assertEqual(complete("poolscope-cli", "plan", "--ver"), ["--vertices"])
        self.assertEqual(complete("poolscope-cli", "run", "--data-type", "=", "f"), ["float"])
        self.assertEqual(complete("poolscope-cli", "plan", "--fwd-chans-per-group", "w"), ["widest"])
        self.assertEqual(complete("poolscope", "--preset", "tiny-m"), ["tiny-max"])
        self.assertEqual(complete("poolscope", "--la"), ["--layer"])
        self.assertEqual(complete("poolscope", "--js"), [])
        self.assertEqual(complete("poolscope-cli", "plan", ""), [])


if __name__ == "__main__":
    os.environ["PATH"] = f"{Path(sys.argv.pop(1)).resolve().parent}:{os.environ['PATH']}"
    unittest.main()
