"""Measures what `fftcheck watch` costs the programs of tests/watch/workloads.py, on a GPU.

Each program is started alone and under watch. The two take short turns to be timed, since the speed of a host drifts
within seconds by more than is being measured. Two processes of one program differ too, so there are several such pairs.
"""

from __future__ import annotations

import argparse
import contextlib
import importlib
import itertools
import json
import math
import os
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

sys.path.insert(0, str(Path(__file__).resolve().parents[1] / "watch"))
workloads = importlib.import_module("workloads")
NAMES = [name for name in workloads.WORKLOADS if not name.endswith("_calls")]
LAP_SECONDS = 0.015
# The checks' budget of time also grows while the other program runs. So the watched one runs most of the time, and its
# checks are overstated by only a third. Each turn starts with a short lap that is not timed.
TIMED_LAPS = (2, 7)
Pair = tuple["subprocess.Popen[str]", "subprocess.Popen[str]"]


def serve(name: str) -> None:
    """For each line with a number of laps and of steps in a lap, it runs those and prints the seconds for each step."""
    step = workloads.prepare(name)
    numbers = itertools.count(1)

    def run(laps: int, steps: int) -> float:
        start = time.monotonic()
        for _ in range(laps):
            results = [step(next(numbers)) for _ in range(steps)]
            workloads.on_host(results[-1][0][:1])
        return (time.monotonic() - start) / (laps * steps)

    # This pays for compiling, for each case's first check, and for pinning the checks' memory.
    run(12, 10)
    # Cores differ in speed by more than is being measured, so both programs get the same ones.
    for thread in os.listdir("/proc/self/task"):
        with contextlib.suppress(ProcessLookupError):
            os.sched_setaffinity(int(thread), sorted(os.sched_getaffinity(os.getppid()))[-4:])
    print("ready", flush=True)
    for line in sys.stdin:
        laps, steps = map(int, line.split())
        run(1, max(1, steps // 3))
        print(run(laps, steps), flush=True)


def ask(program: subprocess.Popen[str], line: str) -> str:
    assert program.stdin is not None and program.stdout is not None
    program.stdin.write(line)
    program.stdin.flush()
    return program.stdout.readline()


def take_turns(pair: Pair, seconds: float) -> list[list[float]]:
    """Returns the seconds for each step, alone and watched, in each turn."""
    steps = max(2, round(LAP_SECONDS / float(ask(pair[0], "1 4\n"))))

    def turns_for(seconds: float) -> list[list[float]]:
        end, turns = time.monotonic() + seconds, []
        while time.monotonic() < end:
            turns.append([float(ask(program, f"{laps} {steps}\n")) for program, laps in zip(pair, TIMED_LAPS)])
        return turns

    turns_for(1.5)  # This spends what the checks saved while the program waited.
    return turns_for(seconds)


def measure(fftcheck: Path, name: str, pairs: int, seconds: float, folder: Path) -> None:
    def start(*watcher: object) -> subprocess.Popen[str]:
        command = [*map(str, watcher), sys.executable, __file__, "--serve", name]
        environment = {**os.environ, "XLA_PYTHON_CLIENT_PREALLOCATE": "false"}
        return subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True, env=environment)

    reports = [folder / f"{name}-{i}" for i in range(pairs)]
    started = [(start(), start(fftcheck, "watch", "--out", report, "--")) for report in reports]
    programs = [program for pair in started for program in pair]
    if {ask(program, "") for program in programs} != {"ready\n"}:
        sys.exit(f"{name} did not start")
    times = [[statistics.mean(side) for side in zip(*take_turns(pair, seconds))] for pair in started]
    for program in programs:
        assert program.stdin is not None
        program.stdin.close()
    for program in programs:
        program.wait()
    ratios = [watched / alone for alone, watched in times]
    totals = [json.loads((report / "watch.json").read_text())["total"] for report in reports]
    checked, executions = (sum(total[key] for total in totals) for key in ("right", "executions"))
    print(
        f"{name}: {1e3 * statistics.mean(alone for alone, _ in times):.3f} ms a step alone, "
        f"{statistics.mean(ratios):.3f} times that under watch "
        f"(standard error {statistics.stdev(ratios) / math.sqrt(pairs):.3f}, "
        f"from {' '.join(f'{ratio:.3f}' for ratio in ratios)}), "
        f"{checked / executions:.1%} of {executions} executions checked",
        flush=True,
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--fftcheck", type=Path, default=Path("build/bin/fftcheck"))
    parser.add_argument("--only", action="append", choices=NAMES, help="repeatable; all by default")
    parser.add_argument("--seconds", type=float, default=5, help="for which each pair is timed")
    parser.add_argument("--pairs", type=int, default=4, choices=range(2, 9), help="of processes, for each program")
    parser.add_argument("--serve", help=argparse.SUPPRESS)
    arguments = parser.parse_args()
    if arguments.serve:
        return serve(arguments.serve)
    with tempfile.TemporaryDirectory(prefix="fftcheck-benchmark-") as folder:
        for name in arguments.only or NAMES:
            measure(arguments.fftcheck, name, arguments.pairs, arguments.seconds, Path(folder))


if __name__ == "__main__":
    main()
