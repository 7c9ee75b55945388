#!/usr/bin/env python3
"""Counts, with callgrind, the instructions that planning takes.

Usage: planning.py search|process|growth POOLSCOPE-CLI

Prints each figure beside its target, and exits 1 if one is missed.
"""

import json
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path
from typing import Callable, NamedTuple

SKIPPED = 77


class Layer(NamedTuple):
    """A half max pool at batch 1 on one ipu2."""

    name: str
    field: list[int]
    channels: int
    kernel: int
    stride: int
    padding: int
    group: int
    # Instructions in the forward and backward partition searches of Graphcore's PopLibs 3.4,
    # built with g++ 12 -O2 and counted by callgrind.
    poplibs: tuple[int, int]


LAYERS = [
    Layer("ResNet-50 stem", [112, 112], 64, 3, 2, 1, 16, (358_267_364, 1_031_688_055)),
    Layer("Inception pool 1", [147, 147], 64, 3, 2, 0, 8, (462_999_579, 1_523_670_702)),
    Layer("Inception block 5", [17, 17], 768, 3, 1, 1, 8, (248_882_738, 250_558_300)),
    Layer("VGG-16 pool 3", [56, 56], 256, 2, 2, 0, 16, (77_973_910, 974_458_581)),
    Layer("AlexNet pool 1", [55, 55], 96, 3, 2, 0, 16, (314_947_059, 921_125_235)),
    Layer("YOLO SPP 13", [19, 19], 512, 13, 1, 6, 16, (2_482_511_785, 1_527_797_795)),
    Layer("C3D pool 4", [4, 14, 14], 512, 2, 2, 0, 16, (75_736_004, 1_126_488_988)),
]


def command(cli: str, layer: Layer, folder: Path, batch: int = 1) -> list[str]:
    problem = folder / "problem.json"
    problem.write_text(
        json.dumps(
            {
                "inputFieldShape": layer.field,
                "numChannels": layer.channels,
                "batchSize": batch,
                "kernelShape": layer.kernel,
                "stride": layer.stride,
                "inputTruncationOrPaddingLower": layer.padding,
                "inputTruncationOrPaddingUpper": layer.padding,
                "layout": {"fwdChansPerGroup": layer.group},
            }
        )
    )
    return [cli, "plan", str(problem), "--json"]


def count_instructions(words: list[str], folder: Path, function: str | None = None) -> list[int]:
    """One count for the whole process, or one for each call of `function`."""
    with tempfile.TemporaryDirectory(dir=folder) as dumps:
        options = ["--tool=callgrind", "--quiet", f"--callgrind-out-file={dumps}/out"]
        if function:
            options += [f"--toggle-collect={function}", f"--dump-after={function}"]
        subprocess.run(["valgrind", *options, *words], stdout=subprocess.DEVNULL, check=True)
        return [
            int(line.split()[1])
            for dump in sorted(Path(dumps).glob("out.*" if function else "out"))
            for line in dump.read_text().splitlines()
            if line.startswith("totals:")
        ]


def peak_kibibytes(words: list[str]) -> int:
    """A child of this script would inherit its peak, so GNU time stands between."""
    result = subprocess.run(
        ["time", "--format=%M", *words], capture_output=True, text=True, check=True
    )
    return int(result.stderr.split()[-1])


def report(name: str, own: int, other: int, verdict: str, met: bool) -> bool:
    print(f"{name:32} {own:>13,} {other:>15,}  {verdict}{'' if met else '  MISSED'}")
    return met


def report_saving(name: str, own: int, poplibs: int, target: int) -> bool:
    verdict = f"{poplibs / own:,.1f} times fewer (target {target:,})"
    return report(name, own, poplibs, verdict, own * target <= poplibs)


def measure_search(cli: str, folder: Path) -> list[bool]:
    print(f"{'Instructions in a search':32} {'Poolscope':>13} {'PopLibs':>15}")
    return [
        report_saving(f"{layer.name}, {stage}", own, poplibs, 1000)
        for layer in LAYERS
        for stage, own, poplibs in zip(
            ("forward", "backward"),
            count_instructions(command(cli, layer, folder), folder, "ps_search_choose"),
            layer.poplibs,
            strict=True,
        )
    ]


def measure_process(cli: str, folder: Path) -> list[bool]:
    print(f"{'Instructions':32} {'plan --json':>13} {'PopLibs search':>15}")
    return [
        report_saving(
            layer.name,
            count_instructions(command(cli, layer, folder), folder)[0],
            sum(layer.poplibs),
            20,
        )
        for layer in LAYERS
    ]


def count_planning(words: list[str], folder: Path) -> int:
    """Leaves out the advice for a layer that does not fit, which plans several other batches."""
    advice = sum(count_instructions(words, folder, "ps_adviser_make_room"))
    if advice:
        print(f"{'  left out: finding a batch that fits':46} {advice:>15,}")
    return count_instructions(words, folder)[0] - advice


def measure_growth(cli: str, folder: Path) -> list[bool]:
    measures: dict[str, Callable[[list[str]], int]] = {
        "instructions": lambda words: count_planning(words, folder),
        "peak memory, KiB": peak_kibibytes,
    }
    results = []
    print(f"{LAYERS[0].name:32} {'batch 16':>13} {'batch 160':>15}")
    for name, measure in measures.items():
        small, large = (measure(command(cli, LAYERS[0], folder, batch)) for batch in (16, 160))
        verdict = f"{large / small:.2f} times (target at most 2)"
        results.append(report(name, small, large, verdict, large <= 2 * small))
    return results


def main() -> int:
    kind, cli = sys.argv[1:]
    measure = {"search": measure_search, "process": measure_process, "growth": measure_growth}[kind]
    if not shutil.which("valgrind") or (kind == "growth" and not shutil.which("time")):
        print("This benchmark needs the packages valgrind and time.")
        return SKIPPED
    with tempfile.TemporaryDirectory() as folder:
        return 0 if all(measure(cli, Path(folder))) else 1


if __name__ == "__main__":
    sys.exit(main())
