#!/usr/bin/env python3
"""Memory and time of poolscope-cli on long logs, and on input that is past a limit."""

import json
import os
import subprocess
import sys
import tempfile
from pathlib import Path
from typing import Any, Iterable, NamedTuple

MB = 1_000_000
PREFIX = "2025-01-02T03:04:05.678901Z PL:POPNN     7.7 "
HEADER = "".join(f"{PREFIX}I: {line}\n" for line in (
    "pool", '  method=max type=half name="stem"', "  input={8,8}x(1x16) padding={0,0}/{0,0}",
    "  kernel={2,2}", "  output={4,4}x(1x16) stride={2,2}"))
TRACE = f"{PREFIX}T: StartPos:0 Worklist 0: [0,0,0] [0,1,0] [0,8,0] [0,9,0]\n"
PROBLEM = '{"inputFieldShape":[8,8],"numChannels":4}\n'


class Cost(NamedTuple):
    status: int
    seconds: float
    megabytes: float


def measure(cli: str, *words: str) -> Cost:
    """Time is processor time, so that a busy machine does not count. The peak is at least this
    script's own, which the child starts out with."""
    with subprocess.Popen([cli, *words], stdout=subprocess.DEVNULL,
                          stderr=subprocess.DEVNULL) as child:
        _, status, usage = os.wait4(child.pid, 0)
    return Cost(os.waitstatus_to_exitcode(status), usage.ru_utime + usage.ru_stime,
                usage.ru_maxrss * 1024 / MB)


def write(path: Path, pieces: Iterable[str]) -> str:
    with path.open("w") as file:
        file.writelines(pieces)
    return str(path)


def repeated(head: str, body: str, size: int) -> Iterable[str]:
    yield head
    block = body * (100_000 // len(body) + 1)
    for _ in range(size // len(block) + 1):
        yield block


def verdict(met: bool) -> str:
    return "met" if met else "MISSED"


def logs(cli: str, path: Path) -> bool:
    all_met = True
    for name, body in (("trace lines", TRACE), ("repeated layers", HEADER), ("one long line", "x")):
        small, large = (measure(cli, "layers", "--json", write(path, repeated(HEADER, body, size)))
                        for size in (2 * MB, 200 * MB))
        met = small.status == large.status == 0 and large.megabytes <= small.megabytes + 1
        all_met &= met
        print(f"Log of {name}: peak {small.megabytes:.1f} MB at 2 MB and {large.megabytes:.1f} MB "
              f"at 200 MB, in {large.seconds:.2f} s; target: no growth; {verdict(met)}")
    return all_met


def braces(values: Iterable[int]) -> str:
    return "{" + ",".join(map(str, values)) + "}"


def logged_plan(stage: dict[str, Any], extra_cycles: int) -> str:
    partition = stage["partition"]
    return (f"{PREFIX}D: Plan cost: {stage['plannerCycles'] + extra_cycles} cycles\n"
            f"{PREFIX}D: Pooling plan:\nBatch split {partition['batch']}\n"
            f"Channel split {partition['chanGroups']}\n"
            f"Chans per group {partition['chansPerGroup']}\n"
            f"Field split {braces(partition['field'])}\n")


def logged_layer(plan: dict[str, Any], extra_cycles: dict[str, int]) -> str:
    """What PopLibs would log, had its plan for each pass in `extra_cycles` cost that much more."""
    problem = plan["problem"]
    values = {key: braces(value) if isinstance(value, list) else value
              for key, value in problem.items() if not isinstance(value, dict)}
    text = (f"{PREFIX}I: pool\n{PREFIX}I: method={values['poolingType']} type=half\n"
            f"{PREFIX}I: input={values['inputFieldShape']}x(1x{values['numChannels']}) "
            f"padding={{0,0}}/{{0,0}} kernel={values['kernelShape']} stride={values['stride']}\n"
            + logged_plan(plan["fwd"]["stages"][0], extra_cycles["fwd"]))
    if "bwd" in extra_cycles:
        text += (f"{PREFIX}D: PoolGrad params:\n"
                 + "".join(f"{key}={value}\n" for key, value in values.items())
                 + logged_plan(plan["bwd"]["stages"][0], extra_cycles["bwd"]))
    return text


def plan_distinct_pools(cli: str, path: Path) -> list[dict[str, Any]]:
    problems = (json.dumps({"poolingType": ("max", "avg")[n % 2], "inputFieldShape": [14 + n // 10] * 2,
                            "numChannels": 32 * (1 + n % 10), "kernelShape": 3, "stride": 2}) + "\n"
                for n in range(1000))
    plans = subprocess.run([cli, "plan", "--json", write(path, problems)], check=True,
                           capture_output=True, text=True).stdout
    return [json.loads(line) for line in plans.splitlines()]


def differing(cli: str, path: Path) -> bool:
    plans = plan_distinct_pools(cli, path)
    all_met = True
    for name, extra_cycles in (("forward plans differ", {"fwd": 1}),
                               ("plans of both passes differ", {"fwd": 1, "bwd": 1}),
                               ("backward plans alone differ", {"fwd": 0, "bwd": 1})):
        cost = measure(cli, "layers", write(path, (logged_layer(plan, extra_cycles) for plan in plans)))
        met = cost.status == 0 and cost.seconds < 3
        all_met &= met
        print(f"Log of {len(plans)} distinct pools whose {name}: {cost.seconds:.2f} s; "
              f"target: under 3 s; {verdict(met)}")
    return all_met


def limits(cli: str, path: Path) -> bool:
    files = {
        "nesting": repeated("", "[", MB),
        "size of an object": repeated('{"stride":[', "1,", 60 * MB),
        "size of a file": repeated("{", " ", 100 * MB),
        "lines": repeated("", PROBLEM, 60 * MB),
        "layers in a log": (HEADER.replace("stem", str(n)) for n in range(100_000)),
    }
    flags = {
        "dimensions": "plan --channels 4 --field 2x2x2x2x2",
        "elements": "plan --channels 8 --field 2000000000x2000000000",
        "tiles": "plan --channels 4 --field 8 --ipus 1000",
        "kernel": "plan --channels 4 --field 1000000000 --kernel 500000000",
        "simulation memory": "run --preset vgg16-pool1 --batch-size 4096",
    }
    costs = {name: measure(cli, "plan", write(path, pieces)) for name, pieces in files.items()}
    costs |= {name: measure(cli, *words.split()) for name, words in flags.items()}

    all_met = True
    for name, cost in costs.items():
        met = cost.status == 2 and cost.seconds <= 1 and cost.megabytes <= 200
        all_met &= met
        print(f"Limit on {name}: status {cost.status} in {cost.seconds:.2f} s and "
              f"{cost.megabytes:.0f} MB; target: 2 within 1 s and 200 MB; {verdict(met)}")
    return all_met


def main() -> int:
    kind, cli = sys.argv[1:]
    with tempfile.TemporaryDirectory() as folder:
        benchmark = {"logs": logs, "differing-plans": differing, "limits": limits}[kind]
        return 0 if benchmark(cli, Path(folder) / "input") else 1


if __name__ == "__main__":
    sys.exit(main())
