"""Pictures as arrays, and the verdicts on them."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from suite import Entry, Failure

Picture = NDArray[np.float64]

BLOCK = 20  # pixels on a side of the squares whose means are compared
LUMINANCE = np.array([[0.2126], [0.7152], [0.0722]])


@dataclass
class Render:
    picture: Picture
    spp: float
    seconds: float


@dataclass
class Speed:
    samples_per_second: float
    cost: float  # relative MSE times seconds

    def __str__(self) -> str:
        return f"{self.samples_per_second / 1e6:.2f} Msamples/s, relMSE x s {self.cost:.3g}"

    @staticmethod
    def best(speeds: list["Speed"]) -> "Speed":
        """The highest rate and the lowest cost."""
        return Speed(max(speed.samples_per_second for speed in speeds), min(speed.cost for speed in speeds))


def relative_error(squared: Picture, reference: Picture) -> float:
    """The relative MSE, from the squared errors. The worst 0.1% of pixels are left out."""
    errors = np.sort((squared / (reference**2 + 0.01)).mean(axis=2), axis=None)
    return float(errors[: int(errors.size * 0.999)].mean())


def shrink(picture: Picture, factor: int) -> Picture:
    height, width, _ = picture.shape
    return np.asarray(picture.reshape(height // factor, factor, width // factor, factor, 3).mean(axis=(1, 3)))


def enlarge(picture: Picture, factor: int) -> Picture:
    return picture.repeat(factor, axis=0).repeat(factor, axis=1)


def judge_blocks(picture: Picture, reference: Picture, entry: Entry, slack: float = 1) -> str:
    """Compares block means: their signed mean shows a bias, their tail a wrong object."""
    ours, theirs = shrink(picture, BLOCK), shrink(reference, BLOCK)
    if entry.spectral:
        ours, theirs = ours @ LUMINANCE, theirs @ LUMINANCE
    error = (ours - theirs) / (theirs + 0.1 * np.median(theirs) + 1e-3)
    bias = max(error.mean(axis=(0, 1)), key=abs)
    tail = np.quantile(np.abs(error).mean(axis=2), 0.98)
    bias_limit, tail_limit = slack * entry.bias, slack * entry.tail
    verdict = f"bias {bias:+.2%} (limit {bias_limit:.1%}), tail {tail:.1%} (limit {tail_limit:.0%})"
    if not (abs(bias) <= bias_limit and tail <= tail_limit):
        raise Failure(verdict)
    return verdict


def judge_mean(picture: Picture, entry: Entry) -> str:
    if entry.mean is None:
        raise Failure("the entry expects nothing")
    height, width, _ = picture.shape
    left, top, right, bottom = entry.region
    mean = picture[int(top * height) : int(bottom * height), int(left * width) : int(right * width)].mean(axis=(0, 1))
    verdict = f"mean {np.round(mean, 6).tolist()}, expected {entry.mean}"
    if not np.allclose(mean, entry.mean, rtol=entry.tolerance, atol=1e-7):
        raise Failure(verdict)
    return verdict
