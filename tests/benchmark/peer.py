"""The peer: the serial loop over CuPy and SciPy that a user would write instead.

Usage: peer.py sweep|large|soak CASE SECONDS
"""

import sys
import time
from typing import Any

import cupy
import numpy
import scipy.fft

LIMIT = 1e-5


def require_close(got: Any, expected: Any) -> None:
    if not numpy.linalg.norm(got - expected) <= LIMIT * numpy.linalg.norm(expected):
        sys.exit(f"wrong result for shape {got.shape}")


def sweep() -> None:
    random = numpy.random.default_rng(1)
    for length in range(2, 4098):
        x = random.random(2 * length, dtype=numpy.float32).view(numpy.complex64)
        require_close(cupy.fft.fft(cupy.asarray(x)).get(), scipy.fft.fft(x.astype(numpy.complex128)))


def large() -> None:
    x = numpy.random.default_rng(1).random((5364, 7716), dtype=numpy.float32)
    require_close(cupy.fft.rfft2(cupy.asarray(x)).get(), scipy.fft.rfft2(x.astype(numpy.float64), workers=-1))


def soak(case: str, seconds: str) -> None:
    """Prints the executions checked each second. The input stays on the GPU, and SciPy's answer is computed once."""
    kind, _, lengths, *options = case.split()
    shape = [int(length) for length in lengths.split("x")]
    batch = int(options[0].removeprefix("batch=")) if options else 1
    axes = tuple(range(1, len(shape) + 1))
    random = numpy.random.default_rng(1)
    x = random.random((batch, *shape), dtype=numpy.float32)
    transform = "rfftn" if kind == "r2c" else "fftn"
    if kind == "c2c":
        x = x + 1j * random.random(x.shape, dtype=numpy.float32)
    expected = getattr(scipy.fft, transform)(x, axes=axes, workers=-1)
    on_gpu = cupy.asarray(x)

    def check() -> None:
        require_close(getattr(cupy.fft, transform)(on_gpu, axes=axes).get(), expected)

    check()
    start = time.perf_counter()
    executions = 0
    while time.perf_counter() - start < float(seconds):
        check()
        executions += 1
    print(executions / (time.perf_counter() - start))


if __name__ == "__main__":
    if sys.argv[1:2] == ["soak"] and len(sys.argv) == 4:
        soak(sys.argv[2], sys.argv[3])
    elif sys.argv[1:] in (["sweep"], ["large"]):
        (sweep if sys.argv[1] == "sweep" else large)()
    else:
        sys.exit(__doc__)
