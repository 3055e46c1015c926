"""Says which Fourier transform takes one array to another, and checks FFTs in your own tests.

The arrays may be NumPy's, PyTorch's, CuPy's or JAX's, on any device. They are judged against FFTW on the CPU.
"""

from __future__ import annotations

import os
from collections.abc import Iterable
from typing import Literal

from fftcheck._command import run_diagnose
from fftcheck._diagnosis import Diagnosis, Transform

__all__ = ["Diagnosis", "Transform", "assert_is_fft", "diagnose"]

Precision = Literal["f16", "bf16", "f32", "f64"]


def diagnose(
    x: object,
    y: object,
    case: str | None = None,
    *,
    precision: Precision | None = None,
    out: str | os.PathLike[str] | None = None,
) -> Diagnosis:
    """Says which transform takes the input `x` to the output `y`.

    With a `case`, such as "r2c f32 480x640", it says whether `y` is that transform of `x`, and if not, why.
    `precision` is the one that `y` was computed in, if that is narrower than its type and there is no case.
    `out` is a folder for a page of pictures.

    It raises ValueError if the case is malformed, or if the arrays cannot belong to it.
    """
    return run_diagnose(x, y, case=case, precision=precision, out=out)


def assert_is_fft(
    y: object,
    x: object,
    axes: int | Iterable[int] | None = None,
    norm: Literal["backward", "ortho", "forward"] | None = None,
    *,
    inverse: bool = False,
    precision: Precision | None = None,
    out: str | os.PathLike[str] | None = None,
) -> None:
    """Raises AssertionError, with the likely cause, unless `y` is `np.fft.fftn(x, axes=axes, norm=norm)`.

    With `inverse`, the transform is `ifftn`. If one array is real and the other has the shape of its half spectrum, it
    is `rfftn` or `irfftn`. The tolerance follows from the lengths and from the type of `y`, or from `precision` if `y`
    was computed in a narrower one. `out` is a folder for a page of pictures.
    """
    __tracebackhide__ = True  # pytest then shows the caller's line.
    listed = "all" if axes is None else ",".join(map(str, axes if isinstance(axes, Iterable) else [axes]))
    if not listed:
        raise ValueError("axes is empty: expected one to three axes, or None for all")
    options = [f"--axes={listed}", f"--norm={norm or 'backward'}", *(["--inverse"] if inverse else [])]
    diagnosis = run_diagnose(x, y, precision=precision, out=out, options=options)
    if not diagnosis.correct:
        raise AssertionError(str(diagnosis))
