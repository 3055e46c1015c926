"""Makes the inputs and outputs on which `diagnose` is timed."""

from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any

import numpy
import scipy.fft as fft

LARGE = (5364, 7716)
SMALL = (120, 120)  # Its many divisors give many shapes to try.


def photograph(shape: tuple[int, int], dtype: str) -> Any:
    """As in a photograph, the spectrum falls with the frequency and the mean towers over it, which hides mistakes."""
    frequency = numpy.hypot(fft.fftfreq(shape[0])[:, None], fft.rfftfreq(shape[1]))
    frequency[0, 0] = 1
    image = fft.irfft2(fft.rfft2(numpy.random.default_rng(1).normal(size=shape)) / frequency**1.2, shape)
    return numpy.clip(128 + 50 * image / image.std(), 0, 255).round().astype(dtype)


def with_a_wrong_bin(x: Any) -> Any:
    y = fft.rfft2(x)
    y[5, 7] *= 1.1
    return y


# Each output has the exit status that it must get.
OUTPUTS: dict[str, tuple[Callable[[Any], Any], int]] = {
    "rfft2": (fft.rfft2, 0),
    "shifted logarithm": (lambda x: numpy.log1p(abs(fft.fftshift(fft.fft2(x)))), 0),
    "one wrong bin": (with_a_wrong_bin, 1),
    "windowed magnitude": (lambda x: abs(fft.fft2(x * numpy.hanning(x.shape[1]).astype(x.dtype))), 1),
}


def write_each(x_file: Path, y_file: Path) -> Iterator[tuple[str, int, str | None]]:
    """Writes each pair in turn, and yields its label, its exit status, and the case of a half spectrum."""
    for shape, dtype in ((SMALL, "float32"), (LARGE, "float32"), (LARGE, "float64")):
        x = photograph(shape, dtype)
        numpy.save(x_file, x)
        for name, (transform, status) in OUTPUTS.items():
            y = transform(x)
            numpy.save(y_file, y)
            case = f"r2c f{8 * x.itemsize} {shape[0]}x{shape[1]}" if y.shape != shape else None
            yield f"{shape[0]}x{shape[1]} {dtype}, {name}", status, case
