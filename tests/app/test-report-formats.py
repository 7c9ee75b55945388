#!/usr/bin/python3
"""test-report-formats.py CLI SCHEMA: reads each format back with a parser that is not ours."""

import csv
import html.parser
import json
import os
import re
import resource
import struct
import subprocess
import sys
import tempfile
import unittest
import xml.etree.ElementTree as ElementTree
import zlib
from pathlib import Path

import jsonschema

CLI = Path(sys.argv[1]).resolve()
SCHEMA = json.loads(Path(sys.argv[2]).read_text())
HOSTILE = "=cmd()<script>\"&'"
JAPANESE = "最大プーリング層"
ENDINGS = ("html", "pdf", "svg", "png", "json", "csv", "trace.json")
SMALL = {"inputFieldShape": [12, 12], "kernelShape": 3, "stride": 2, "numChannels": 16,
         "target": {"tilesPerIPU": 8}}


class Page(html.parser.HTMLParser):
    def __init__(self, path):
        super().__init__()
        self.tags, self.links, self.ids, self.texts, self.tag = set(), [], [], {}, None
        self.feed(path.read_text())

    def handle_starttag(self, tag, attrs):
        self.tag = tag
        self.tags.add(tag)
        self.links += [value for name, value in attrs if name in ("href", "src", "xlink:href")]
        self.ids += [value for name, value in attrs if name == "id"]

    def handle_data(self, data):
        if data.strip():
            self.texts.setdefault(self.tag, []).append(data)


class Formats(unittest.TestCase):
    def setUp(self):
        self.folder = Path(self.enterContext(tempfile.TemporaryDirectory()))

    def run_cli(self, *args, status=0, **options):
        done = subprocess.run([CLI, *map(str, args)], cwd=self.folder, capture_output=True,
                              text=True, **options)
        self.assertEqual(done.returncode, status, done.stderr)
        return done

    def source(self, file="problem.json", **keys):
        (self.folder / file).write_text(json.dumps({**SMALL, **keys}))
        return file

    def report(self, ending, *args, **options):
        self.run_cli("report", *args, "-o", f"out.{ending}", **options)
        return self.folder / f"out.{ending}"

    def plan(self, *args):
        return json.loads(self.run_cli("plan", "--json", *args).stdout)

    def pdf_text(self, path):
        return subprocess.check_output(["pdftotext", "-layout", path, "-"], text=True)

    def test_stem_page_is_small_and_loads_nothing(self):
        path = self.report("html", "--preset", "resnet50-stem")
        page = Page(path)
        self.assertLess(path.stat().st_size, 1_500_000)
        self.assertIn("4,287", page.texts["td"])
        self.assertEqual(len(page.ids), len(set(page.ids)))
        self.assertEqual({link for link in page.links if link[1:] not in page.ids}, {"data:,"})
        self.assertNotIn("script", page.tags)
        tiles = [text for text in page.texts["title"] if re.match(r"Tile [\d,]+(, idle)?\n", text)]
        self.assertEqual(len(tiles), 2 * 1472)

    def test_documents_hold_the_plans_figures(self):
        for keys in ({}, {"poolingType": "avg", "kernelShape": 12}):
            plan = self.plan(self.source(**keys))
            cells = Page(self.report("html", "problem.json")).texts["td"]
            text = self.pdf_text(self.report("pdf", "problem.json"))
            for name in ("fwd", "bwd"):
                for figure in (plan[name]["simulatedCycles"],
                               *(stage["plannerCycles"] for stage in plan[name]["stages"])):
                    self.assertIn(f"{figure:,}", cells)
                    self.assertIn(f"{figure:,}", text)

    def test_documents_conclude_with_the_best_candidate(self):
        wide = {"kernelShape": 7, "stride": 1}
        found = json.loads(self.run_cli("optimize", "--json", self.source(**wide)).stdout)
        best = found["candidates"][0]
        claim = f"{best['simulatedCycles']:,} cycles in place of {found['simulatedCycles']:,}"
        page = Page(self.report("html", "problem.json"))
        self.assertIn(claim, " ".join(page.texts["p"][:3]))
        for candidate in found["candidates"]:
            self.assertIn(candidate["recipeText"], page.texts["code"])
        self.assertIn(claim, " ".join(self.pdf_text(self.report("pdf", "problem.json")).split("\f")[0].split()))
        chart = ElementTree.parse(self.report("svg", "problem.json", "--chart", "faster"))
        self.assertIn(f"{best['simulatedCycles']:,}", chart.find("{*}desc").text)

        wrong = self.source(**wide, recipe="pool 1x1 pad 0x-3; pool 1x1 pad -3x0")
        self.assertIn("not proved", " ".join(Page(self.report("html", wrong, status=1)).texts["p"][:3]))

        layers = [{**SMALL, **wide, "name": name} for name in ("one", "twin")]
        (self.folder / "all.jsonl").write_text("".join(json.dumps(layer) + "\n" for layer in layers))
        page = Page(self.report("html", "all.jsonl"))
        self.assertIn(f"{2 * best['simulatedCycles']:,} cycles in place of {2 * found['simulatedCycles']:,}",
                      " ".join(page.texts["p"][:2]))
        self.assertEqual(page.texts["td"].count(f"{best['speedup']:.1f}×"), 3)

    def test_json_fits_its_schema_and_reopens(self):
        pin = {"fwd": {"chansPerGroup": 8, "field": [2, 1]}}
        path = self.report("json", self.source(pin=pin), "--baseline", self.source("old.json", stride=1))
        report = json.loads(path.read_text())
        jsonschema.validate(report, SCHEMA)
        self.assertEqual(self.plan(path), self.plan("problem.json"))
        self.assertEqual(report["fwd"], self.plan("problem.json")["fwd"])
        self.assertEqual(report["comparison"]["simulatedCycles"]["before"],
                         self.plan("old.json")["simulatedCycles"])
        del report["fwd"]["stages"][0]["plannerCycles"]
        self.assertRaises(jsonschema.ValidationError, jsonschema.validate, report, SCHEMA)

    def test_csv_has_a_row_for_each_tile_and_stage(self):
        plan = self.plan(self.source(options={"useScaledGradient": True}), "--vertices")
        with self.report("csv", "problem.json").open(newline="") as file:
            rows = list(csv.DictReader(file))
        self.assertEqual(len(rows), 3 * 8)
        for stage in plan["fwd"]["stages"] + plan["bwd"]["stages"]:
            busy = [row for row in rows if row["stage"] == stage["role"] and row["idle"] == "false"]
            self.assertEqual({int(row["tile"]): int(row["computeCycles"]) for row in busy},
                             {vertex["tile"]: vertex["cycles"] for vertex in stage["vertices"]})
            self.assertEqual({row["computeKind"] for row in busy}, {"vertex"})

    def test_trace_ends_at_the_simulated_total(self):
        plan = self.plan(self.source())
        events = json.loads(self.report("trace.json", "problem.json").read_text())["traceEvents"]
        self.assertEqual([event["args"]["name"] for event in events if event["name"] == "thread_name"],
                         [f"Tile {tile}" for tile in range(8)])
        spans = [event for event in events if event["ph"] == "X"]
        self.assertEqual(max(span["ts"] + span["dur"] for span in spans), plan["simulatedCycles"])
        self.assertEqual(max(span["dur"] for span in spans if span["name"] == "MaxPooling"),
                         plan["fwd"]["stages"][0]["maxVertexCycles"])

    def test_charts_have_their_size_and_figures(self):
        plan = self.plan(self.source())
        options = ("problem.json", "--chart", "bwd-breakdown", "--size", "800x450")
        svg = ElementTree.parse(self.report("svg", *options)).getroot()
        self.assertEqual((svg.get("width"), svg.get("height")), ("800", "450"))
        self.assertIn(f"{plan['bwd']['simulatedCycles']:,}", svg.find("{*}desc").text.split("\n"))

        png, chunks = self.report("png", *options).read_bytes()[8:], {}
        while png:
            length, kind = struct.unpack(">I4s", png[:8])
            chunks[kind] = chunks.get(kind, b"") + png[8:8 + length]
            png = png[12 + length:]
        self.assertEqual(struct.unpack(">II", chunks[b"IHDR"][:8]), (800, 450))
        self.assertEqual(len(zlib.decompress(chunks[b"IDAT"])), 450 * (1 + 3 * 800))

    def test_every_chart_can_be_asked_for(self):
        refusal = self.run_cli("report", self.source(), "-o", "x.svg", "--chart", "heatmp", status=2).stderr
        self.assertIn("“heatmap”", refusal)
        names = re.search(r"The charts are (.*);", refusal)[1].split(", ")
        pictures = {self.report("svg", "problem.json", "--baseline", self.source("old.json", stride=1),
                                "--chart", name).read_bytes() for name in names}
        self.assertEqual(len(pictures), len(names))

    def test_names_stay_text(self):
        for name in (HOSTILE, JAPANESE):
            source = self.source(name=name)
            page = Page(self.report("html", source))
            self.assertEqual(page.texts["h1"], [name])
            self.assertNotIn("script", page.tags)
            # cairo 1.16 leaks when it embeds part of a Japanese font.
            pdf = self.report("pdf", source, env={**os.environ, "ASAN_OPTIONS": "detect_leaks=0"})
            self.assertIn(name, self.pdf_text(pdf))
            self.assertIn(name, ElementTree.parse(self.report("svg", source)).find("{*}desc").text)
            self.assertEqual(json.loads(self.report("json", source).read_text())["problem"]["name"], name)
            trace = json.loads(self.report("trace.json", source).read_text())
            self.assertEqual(trace["traceEvents"][0]["args"]["name"], name)
            with self.report("csv", source).open(newline="") as file:
                self.assertEqual(next(csv.DictReader(file))["layer"], re.sub("^=", "'=", name))

    def test_command_reproduces_the_report(self):
        path = self.report("html", self.source(name=HOSTILE), "--baseline", self.source("old.json", stride=1))
        command = next(code for code in Page(path).texts["code"] if "poolscope-cli" in code)
        subprocess.run(command, shell=True, check=True, cwd=self.folder,
                       env={**os.environ, "PATH": f"{CLI.parent}:{os.environ['PATH']}"})
        self.assertEqual((self.folder / "report.html").read_bytes(), path.read_bytes())
        self.assertNotIn(str(self.folder), path.read_text())

    def test_several_layers_make_one_report(self):
        layers = [{**SMALL, "name": "first"}, {**SMALL, "name": "second", "kernelShape": 12},
                  {**SMALL, "name": "third", "kernelShape": 99}]
        (self.folder / "all.jsonl").write_text("".join(json.dumps(layer) + "\n" for layer in layers))
        page = Page(self.report("html", "all.jsonl", status=2))
        self.assertIn("first", page.texts["td"])
        self.assertLess({"first", "second"}, set(page.texts["h2"]))
        self.assertIn("Unsupported", page.texts["td"])

        path = self.report("json", "all.jsonl", status=2)
        report = json.loads(path.read_text())
        jsonschema.validate(report, SCHEMA)
        self.assertEqual(["unsupported" in layer for layer in report["layers"]], [False, False, True])
        self.assertEqual(self.plan(path, "--layer", "second")["fwd"], report["layers"][1]["fwd"])

    def test_a_model_opens_with_one_page_and_stays_small(self):
        for name, layers in (("old", range(1, 31)), ("new", range(30))):
            (self.folder / f"{name}.jsonl").write_text("".join(
                json.dumps({**SMALL, "name": f"pool {i}", "batchSize": 1 + (name == "new" and i == 7),
                            "inputFieldShape": [9 + i, 9]}) + "\n" for i in layers))
        arguments = ("new.jsonl", "--baseline", "old.jsonl", "--single-phase", "fwd")
        report = json.loads(self.report("json", *arguments).read_text())
        jsonschema.validate(report, SCHEMA)
        self.assertEqual([layer["status"] for layer in report["comparison"]["layers"]],
                         ["added"] + ["same"] * 6 + ["changed"] + ["same"] * 22 + ["removed"])

        text = subprocess.run(["pdftotext", "-l", "1", self.report("pdf", *arguments), "-"], check=True,
                              capture_output=True, encoding="utf-8").stdout
        total = sum(layer["simulatedCycles"] for layer in report["layers"])
        for part in (f"{total:,} cycles", "main cause", "fits in tile memory", "Every plan is proved right",
                     "28 the same, 1 changed", "24 other layers", "hardware measurement"):
            self.assertIn(part, " ".join(text.split()))
        self.assertLess(self.report("html", *arguments).read_text().count("<figure>"), 15)

    def test_every_format_takes_a_recipe_and_a_step(self):
        source = self.source(inputFieldShape=[6, 4], kernelShape=[6, 2], stride=[6, 2], poolingType="avg",
                             inputTruncationOrPaddingLower=0, inputTruncationOrPaddingUpper=0,
                             recipe="reshape 24; pool 2 sum stride 2; reshape 6x2; pool 6x1 sum; scale 1/12")
        report = json.loads(self.report("json", source, "--step", "4").read_text())
        jsonschema.validate(report, SCHEMA)
        self.assertEqual(report["version"], 2)
        self.assertEqual([stage["step"] for stage in report["bwd"]["stages"]], [3, 1])
        self.assertEqual({stage["step"] for stage in report["explanation"]["stages"]}, {3})

        cells = Page(self.report("html", source)).texts["td"]
        for step in report["fwd"]["recipeSteps"]:
            self.assertIn(f"{step['simulatedCycles']:,}", cells)
        self.assertIn("Step 2, Forward pass", self.pdf_text(self.report("pdf", source, "--step", "2")))

        with self.report("csv", source, "--single-phase", "fwd").open(newline="") as file:
            self.assertEqual({(row["step"], row["stage"]) for row in csv.DictReader(file)},
                             {("1", "fwd"), ("3", "fwd"), ("4", "scale")})
        events = json.loads(self.report("trace.json", source, "--step", "2").read_text())["traceEvents"]
        self.assertEqual({event["args"]["step"] for event in events if event["ph"] == "X"}, {1})

        for chart in ("heatmap", "partition", "bwd-candidates"):
            pictures = {self.report("svg", source, "--chart", chart, "--step", step).read_bytes() for step in "24"}
            self.assertEqual(len(pictures), 2)
        refusal = self.run_cli("report", source, "-o", "x.svg", "--chart", "gap", "--step", "1", status=2).stderr
        self.assertIn("Pick a pool", refusal)

    def test_failed_write_keeps_the_old_file(self):
        def fill_disk():
            resource.setrlimit(resource.RLIMIT_FSIZE, (512, 512))

        self.source()
        for ending in ENDINGS:
            (self.folder / f"old.{ending}").write_text("precious")
            before = sorted(self.folder.iterdir())
            done = self.run_cli("report", "problem.json", "-o", f"old.{ending}", status=2, preexec_fn=fill_disk)
            self.assertIn(f"old.{ending}", done.stderr)
            self.assertEqual((self.folder / f"old.{ending}").read_text(), "precious")
            self.assertEqual(sorted(self.folder.iterdir()), before)
        self.assertIn("missing", self.run_cli("report", "problem.json", "-o", "missing/x.pdf", status=2).stderr)


unittest.main(argv=sys.argv[:1])
