"""The tests watch these right uses of three frameworks. Run as `frameworks.py torch|cupy|jax`."""

from __future__ import annotations

import hashlib
import importlib
import sys
from typing import Any

import numpy

draw = numpy.random.default_rng(1)
IMAGES = draw.standard_normal((4, 96, 100)).astype("float32")
SOUND = draw.standard_normal((2, 16000)).astype("float32")


def show(array: Any) -> None:
    print(hashlib.sha256(numpy.ascontiguousarray(array).tobytes()).hexdigest())


def transforms(fft: Any, images: Any) -> list[Any]:
    for _ in range(6):
        spectrum = fft.rfft2(images)
        back = fft.irfft2(spectrum * spectrum)
    return [back, fft.ifft(fft.fft(spectrum, None, 1)), fft.fftn(spectrum), fft.irfft(fft.rfft(images[:, :, :75]), 75)]


def use_torch(torch: Any) -> None:
    images = torch.tensor(IMAGES, device="cuda", requires_grad=True)
    results = transforms(torch.fft, images) + transforms(torch.fft, images.double())
    results[0].square().mean().backward()
    sound = torch.tensor(SOUND, device="cuda", requires_grad=True)
    window = torch.hann_window(400, device="cuda")
    frames = torch.stft(sound, 400, 160, window=window, return_complex=True)
    frames.abs().mean().backward()
    half = torch.fft.irfft(torch.fft.rfft(images.detach()[:, :, :64].half()))
    results += [images.grad, frames, torch.istft(frames, 400, 160, window=window), half]

    graph, stream, still = torch.cuda.CUDAGraph(), torch.cuda.Stream(), images.detach()
    stream.wait_stream(torch.cuda.current_stream())
    with torch.cuda.graph(graph, stream=stream):
        results.append(torch.fft.rfft2(still))
    graph.replay()
    for result in results:
        show(result.detach().cpu().resolve_conj().numpy())


def use_cupy(cupy: Any) -> None:
    for images in (cupy.asarray(IMAGES), cupy.asarray(IMAGES, "float64")):
        for result in transforms(cupy.fft, images):
            show(result.get())


def use_jax(jax: Any) -> None:
    images = jax.numpy.asarray(IMAGES)
    results = jax.jit(lambda x: transforms(jax.numpy.fft, x))(images)
    results.append(jax.grad(lambda x: abs(jax.numpy.fft.rfft2(x)).mean())(images))
    for result in results:
        show(result)


if __name__ == "__main__":
    {"torch": use_torch, "cupy": use_cupy, "jax": use_jax}[sys.argv[1]](importlib.import_module(sys.argv[1]))
