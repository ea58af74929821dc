"""Rays and BSDFs on arrays."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from . import _native, arrays
from .errors import UsageError

if TYPE_CHECKING:
    from .scene import Scene

Floats = NDArray[np.float32]
Numbers = NDArray[np.int32]


def _ask(question: Any, answer: np.dtype[Any], **columns: tuple[ArrayLike, int]) -> dict[str, Any]:
    """Broadcasts arguments, each of so many numbers or of one for 0, into rows, and splits up the answers' rows."""
    given = {}
    for name, (value, count) in columns.items():
        array = arrays.numbers(value, name, UsageError)
        if count and array.shape[-1:] != (count,):
            raise UsageError(f"`{name}` must have the shape (..., {count}), not {array.shape}")
        given[name] = array if count else array[..., np.newaxis]
    try:
        shape = np.broadcast_shapes(*(array.shape[:-1] for array in given.values()))
    except ValueError:
        shapes = ", ".join(f"{array.shape[:-1]} of `{name}`" for name, array in given.items())
        raise UsageError(f"the batches do not fit each other: {shapes}") from None
    with np.errstate(over="ignore"):
        spread = [np.broadcast_to(array, (*shape, array.shape[-1])) for array in given.values()]
        rows = np.concatenate(spread, axis=-1, dtype=np.float32)
    answers = np.frombuffer(question(arrays.packed(rows)), answer).reshape(shape)
    return {name: answers[name] for name in answer.names or ()}


@dataclass(frozen=True, eq=False)
class Hits:
    """What each ray meets. For a miss, `distance` is infinite, numbers are -1, and the rest is 0."""

    distance: Floats
    position: Floats
    offset: Floats
    """How far from `position`, along or against `normal`, a ray must start to be sure of missing this surface."""
    normal: Floats
    """The true normal, on the front side."""
    shading_normal: Floats
    tangent: Floats
    """Square to `shading_normal`, towards growing u."""
    uv: Floats
    object: Numbers
    """The index into the scene's `objects` or, in an instance, into that one's group."""
    instance: Numbers
    """The index into the scene's `instances`, or -1."""
    triangle: Numbers

    @property
    def hit(self) -> NDArray[np.bool_]:
        return self.object >= 0


_HIT = np.dtype(list(zip(Hits.__annotations__, ["f4", "3f4", "f4", *["3f4"] * 3, "2f4", *["i4"] * 3], strict=True)))


def intersect(
    renderer: _native.Renderer, origins: ArrayLike, directions: ArrayLike, max_distance: ArrayLike, time: ArrayLike
) -> Hits:
    rays = {
        "origins": (origins, 3),
        "directions": (directions, 3),
        "max_distance": (max_distance, 0),
        "time": (time, 0),
    }
    return Hits(**_ask(renderer.intersect, _HIT, **rays))


@dataclass(frozen=True, eq=False)
class BsdfValues:
    """All lobes but the deltas."""

    value: Floats
    """The BSDF times the absolute cosine at `light`."""
    pdf: Floats
    """The density per solid angle with which `sample` picks `light`."""


@dataclass(frozen=True, eq=False)
class BsdfSamples:
    """Where paths go on."""

    light: Floats
    weight: Floats
    """Value over density; 0 where the path ends."""
    pdf: Floats
    """Per solid angle; infinite for a delta lobe."""
    eta: Floats
    """The index of refraction on the side of `light` over that on the side of `view`."""


_VALUE = np.dtype([("value", "3f4"), ("pdf", "f4")])
_SAMPLE = np.dtype([("light", "3f4"), ("weight", "3f4"), ("pdf", "f4"), ("eta", "f4")])


class Bsdf:
    """How a material scatters, by the renderer's own code: `Bsdf({"type": "conductor", "roughness": 0.2})`.

    It lies in the xy plane with its front towards +z. `view` and `light` both point away from it. Arguments are
    broadcast against each other.
    """

    def __init__(self, material: str | Mapping[str, Any], scene: "Scene | None" = None) -> None:
        holder = _native.Scene({}) if scene is None else scene._scene.copy()
        name = material if isinstance(material, str) else "(given)"
        if not isinstance(material, str):
            holder.set(("materials", name), material)
        self._bsdf = _native.Bsdf(holder, name)

    def eval(self, view: ArrayLike, light: ArrayLike, uv: ArrayLike = (0.5, 0.5)) -> BsdfValues:
        return BsdfValues(**_ask(self._bsdf.eval, _VALUE, uv=(uv, 2), view=(view, 3), light=(light, 3)))

    def sample(self, view: ArrayLike, random: ArrayLike, uv: ArrayLike = (0.5, 0.5)) -> BsdfSamples:
        """`random` has four numbers from 0 to 1 for each sample: two choose the direction, and two the lobe."""
        return BsdfSamples(**_ask(self._bsdf.sample, _SAMPLE, uv=(uv, 2), view=(view, 3), random=(random, 4)))
