"""Times fftcheck, the floor and the peer on this machine, each as a whole process, and prints a row for each run."""

import argparse
import json
import os
import random
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Sequence
from pathlib import Path

import peak_memory
from peak_memory import MIB

SWEEP = "c2c f32 2..4097"
LARGE = "r2c f32 5364x7716"
PARTS = ("cold", "warm", "large", "layouts", "million", "affects", "diagnose", "soak", "watch")
SOAKED = ("c2c f32 4096x4096", "c2c f32 1024 batch=32768", LARGE)
SOAK_SECONDS = "3"
WATCH_SECONDS = "2"


def small_layout(draw: random.Random) -> str:
    """A line of up to 256 points or a matrix of up to 32x32, in a batch, with strides and spaces on both sides."""
    kind = draw.choice(["c2c", "r2c", "c2r"])
    shape = [draw.randint(2, 256)] if draw.random() < 0.7 else [draw.randint(2, 32), draw.randint(2, 32)]
    words = [kind, "f32", "x".join(map(str, shape)), f"batch={draw.randint(1, 8)}"]
    for side, halved in (("i", kind == "c2r"), ("o", kind == "r2c")):
        count = (shape[-1] // 2 + 1 if halved else shape[-1]) * (shape[0] if len(shape) == 2 else 1)
        stride = draw.randint(1, 3)
        words.append(f"{side}stride={stride} {side}dist={count * stride + 2 * draw.randint(0, 4)}")
    return " ".join(words)


class Benchmark:
    def __init__(self, programs: Path, folder: Path, repeats: int) -> None:
        self.programs = programs
        self.folder = folder
        self.repeats = repeats
        self.cores = len(os.sched_getaffinity(0))
        self.sweep_file = self.case_file("sweep", [SWEEP])
        os.environ["CUDA_CACHE_MAXSIZE"] = str(4096 * MIB)
        self.empty_the_cache()

    def empty_the_cache(self) -> None:
        os.environ["CUDA_CACHE_PATH"] = tempfile.mkdtemp(dir=self.folder)

    def case_file(self, name: str, lines: Sequence[str]) -> str:
        path = self.folder / f"{name}.cases"
        path.write_text("\n".join(lines))
        return str(path)

    def layouts_file(self, count: int) -> str:
        draw = random.Random(1)
        lines: dict[str, None] = {}
        while len(lines) < count:
            lines[small_layout(draw)] = None
        return self.case_file(str(count), list(lines))

    def fftcheck(self, *cases: str, backend: str = "cufft") -> list[str]:
        options = ["--backend", backend, "--only", "accuracy", "--out", str(self.folder / "report")]
        return [str(self.programs / "fftcheck"), "case", *cases, *options]

    def floor(self, file: str, processes: int, order: str = "in-order") -> list[str]:
        return [str(self.programs / "fftcheck-floor"), file, str(processes), order]

    def peer(self, work: str) -> list[str]:
        return [sys.executable, str(Path(__file__).with_name("peer.py")), work]

    def seconds(self, command: list[str], status: int = 0) -> float:
        start = time.monotonic()
        done = subprocess.run(command, capture_output=True, text=True, check=False)
        if done.returncode != status:
            sys.exit(f"{' '.join(command)} gave {done.returncode}:\n{done.stdout}{done.stderr}")
        return time.monotonic() - start

    def time_warm(self, label: str, command: list[str], cases: int = 0, status: int = 0) -> None:
        times = [self.seconds(command, status) for _ in range(self.repeats)]
        median = statistics.median(times)
        rate = f", {cases / median:.0f} cases/s" if cases else ""
        print(f"{label}: {median:.2f} s ({min(times):.2f} to {max(times):.2f}){rate}", flush=True)

    def peaks(self, command: list[str], status: int = 0) -> peak_memory.Peaks:
        peaks = peak_memory.measure(command, quiet=True)
        if peaks.status != status:
            sys.exit(f"{' '.join(command)} gave {peaks.status}")
        return peaks

    def cold(self) -> None:
        processes = max(1, self.cores - 1)
        for label, command in (
            ("peer", self.peer("sweep")),
            (f"floor, {processes} processes in order", self.floor(self.sweep_file, processes)),
            (f"floor, {processes} processes scrambled", self.floor(self.sweep_file, processes, "scrambled")),
            ("fftcheck", self.fftcheck(SWEEP)),
        ):
            self.empty_the_cache()
            print(f"cold sweep, {label}: {self.seconds(command):.1f} s", flush=True)

    def warm(self) -> None:
        self.seconds(self.fftcheck(SWEEP))
        self.time_warm("warm sweep, peer", self.peer("sweep"))
        self.time_warm("warm sweep, floor, 1 process", self.floor(self.sweep_file, 1))
        self.time_warm("warm sweep, fftcheck", self.fftcheck(SWEEP))

    def large(self) -> None:
        for label, command in (("peer", self.peer("large")), ("fftcheck", self.fftcheck(LARGE))):
            host = self.peaks(command).host  # which also warms the cache
            self.time_warm(f"{LARGE}, {label}, {host // MIB} MiB on the host", command)

    def layouts(self) -> None:
        few, many = self.layouts_file(2_000), self.layouts_file(20_000)
        self.seconds(self.fftcheck("--file", many))
        self.time_warm("2,000 small layouts, fftcheck", self.fftcheck("--file", few), 2_000)
        self.time_warm("20,000 small layouts, floor, 1 process", self.floor(many, 1), 20_000)
        self.time_warm("20,000 small layouts, fftcheck", self.fftcheck("--file", many), 20_000)

    def million(self) -> None:
        """The parent does the same for any backend, and FFTW gets through a million soonest."""
        for count in (100_000, 1_000_000):
            command = self.fftcheck("--file", self.layouts_file(count), backend="fftw")
            start = time.monotonic()
            parent = self.peaks(command).parent
            print(
                f"{count:,} results on fftw: {time.monotonic() - start:.1f} s, parent {parent // MIB} MiB", flush=True
            )

    def affects(self) -> None:
        """It needs no GPU."""
        command = [str(self.programs / "fftcheck"), "affects", "--file", self.layouts_file(1_000)]
        self.time_warm("affects, 1,000 small layouts on every release", command, 1_000)

    def diagnose(self) -> None:
        """It needs no GPU, but NumPy and SciPy to make the pairs."""
        import pairs

        x, y = self.folder / "x.npy", self.folder / "y.npy"
        program = [str(self.programs / "fftcheck"), "diagnose", f"--input={x}", f"--output={y}"]
        for label, status, case in pairs.write_each(x, y):
            for words in ([], [case]) if case == LARGE else ([],):
                peak = self.peaks(program + words, status).parent
                self.time_warm(f"diagnose, {label}, {words}, {peak // MIB} MiB", program + words, status=status)

    def soak(self) -> None:
        def output_of(*command: str) -> str:
            return subprocess.run(command, check=True, stdout=subprocess.PIPE, text=True, cwd=self.folder).stdout

        for case in SOAKED:
            unchecked = float(output_of(str(self.programs / "fftcheck-unchecked"), case, SOAK_SECONDS))
            report = output_of(str(self.programs / "fftcheck"), "soak", case, "--time", SOAK_SECONDS, "--json")
            soaked = json.loads(report)["cards"][0]["cases"][0]
            rate = soaked["executions"] / soaked["seconds"]
            peer = float(output_of(*self.peer("soak"), case, SOAK_SECONDS))
            print(
                f"{case}, executions each second: {unchecked:.0f} unchecked, "
                f"{rate:.0f} by soak ({rate / unchecked:.0%}), {peer:.1f} by the peer"
            )

    def watch(self) -> None:
        def rate_and_seconds(*command: str) -> tuple[float, float]:
            start = time.monotonic()
            done = subprocess.run(command, check=True, capture_output=True, text=True, cwd=self.folder)
            return float(done.stdout), time.monotonic() - start

        for case in (*SOAKED, "c2c f32 64"):
            program = (str(self.programs / "fftcheck-unchecked"), case)
            rate_and_seconds(*program, "0.01")  # which warms the cache
            alone, seconds_alone = rate_and_seconds(*program, WATCH_SECONDS)
            print(f"{case}, alone: {1e6 / alone:.1f} us for each execution")
            for options in ((), ("--all",)):
                watcher = (str(self.programs / "fftcheck"), "watch", *options, "--")
                rate, seconds = rate_and_seconds(*watcher, *program, WATCH_SECONDS)
                total = json.loads((self.folder / "fftcheck-report-watch/watch.json").read_text())["total"]
                print(
                    f"{case}, {' '.join(('watch', *options))}: {1e6 / rate:.1f} us ({alone / rate:.3f} times), "
                    f"{seconds - seconds_alone:.2f} s once, {total['right']} of {total['executions']} checked",
                    flush=True,
                )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--programs", type=Path, default=Path("build/bin"), help="has fftcheck and its baselines")
    parser.add_argument("--repeats", type=int, default=3, help="warm runs, of which the median is given")
    parser.add_argument("--only", action="append", choices=PARTS, help="repeatable; all by default")
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory(prefix="fftcheck-benchmark-") as folder:
        benchmark = Benchmark(arguments.programs.resolve(), Path(folder), arguments.repeats)
        for part in arguments.only or PARTS:
            getattr(benchmark, part)()


if __name__ == "__main__":
    main()
