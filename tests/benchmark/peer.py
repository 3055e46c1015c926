"""The peer: the serial loop over CuPy and SciPy that a user would write instead. Usage: peer.py sweep|large"""

import sys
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


if __name__ == "__main__":
    if sys.argv[1:] not in (["sweep"], ["large"]):
        sys.exit(__doc__)
    (sweep if sys.argv[1] == "sweep" else large)()
