#!/usr/bin/python3
"""Makes 10,000 plans from Python, and the same ones with poolscope-cli.

Usage: library.py POOLSCOPE-CLI

Prints the rates in processor time, and exits 1 if Python's peak memory grows after the first tenth.
"""

import json
import os
import resource
import subprocess
import sys
from collections.abc import Callable

import gi

gi.require_version("Poolscope", "1")
from gi.repository import Poolscope

N_PLANS = 10_000
N_PROCESSES = 500
MAX_GROWTH_KIB = 256  # less than the smallest allocation for each plan

# Twenty layers round ResNet-50's first pool, with both passes on one ipu2.
LAYERS = [
    json.dumps({"inputFieldShape": [size, size], "numChannels": channels, "kernelShape": 3, "stride": 2,
                "inputTruncationOrPaddingLower": 1, "inputTruncationOrPaddingUpper": 1})
    for size in (14, 28, 56, 112)
    for channels in (16, 32, 64, 128, 256)
]


def cpu_seconds() -> float:
    return sum(os.times()[:4])


def peak_kibibytes() -> int:
    return resource.getrusage(resource.RUSAGE_SELF).ru_maxrss


def plan(index: int) -> Poolscope.Plan:
    return Poolscope.Problem.new_from_json(LAYERS[index % len(LAYERS)]).plan()


def show_rate(name: str, n_plans: int, work: Callable[[], object]) -> None:
    start = cpu_seconds()
    work()
    print(f"{name:46} {n_plans:>6,} plans {n_plans / (cpu_seconds() - start):>7,.0f} a second")


def main() -> int:
    cli = [sys.argv[1], "plan", "-", "--json"]
    peaks: list[int] = []

    def in_python() -> None:
        for index in range(N_PLANS):
            plan(index).get_simulated_cycles()
            if index + 1 in (N_PLANS // 10, N_PLANS):
                peaks.append(peak_kibibytes())

    def in_python_as_json() -> None:
        for index in range(N_PROCESSES):
            plan(index).to_json()

    def in_terminal(text: str) -> None:
        subprocess.run(cli, input=text, text=True, stdout=subprocess.DEVNULL, check=True)

    layers = LAYERS * (N_PROCESSES // len(LAYERS))
    show_rate("Python, simulated cycles", N_PLANS, in_python)
    show_rate("Python, the JSON with its diagnostics", N_PROCESSES, in_python_as_json)
    show_rate("plan --json, a process for each", N_PROCESSES, lambda: [in_terminal(text) for text in layers])
    show_rate("plan --json, one process for all", N_PROCESSES, lambda: in_terminal("\n".join(layers)))

    growth = peaks[1] - peaks[0]
    print(f"Peak memory: {peaks[0]:,} KiB after {N_PLANS // 10:,} plans, {peaks[1]:,} KiB after {N_PLANS:,}"
          f" (target: at most {MAX_GROWTH_KIB} KiB more){'' if growth <= MAX_GROWTH_KIB else '  MISSED'}")
    return 0 if growth <= MAX_GROWTH_KIB else 1


if __name__ == "__main__":
    sys.exit(main())
