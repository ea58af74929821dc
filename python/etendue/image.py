"""Rendered pictures."""

import json
import os
from collections.abc import Iterable
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import DTypeLike, NDArray

from . import _native, arrays
from .denoising import denoiser
from .errors import CheckpointError, SceneError, UsageError
from .options import PathLike, thread_count


class Image:
    """A render's picture, in linear RGB. `numpy.asarray` gives its `pixels`.

    Its arrays share its memory and cannot be written; `numpy.array` makes a copy that can.
    """

    def __init__(self, film: _native.Film, picture: _native.Picture | None = None) -> None:
        self._film = film
        self._denoised = picture
        self._picture = picture or film.picture

    @cached_property
    def pixels(self) -> NDArray[np.float32]:
        """Of the shape (height, width, 3), with the top row first, and multiplied by any alpha."""
        return np.asarray(self._picture.pixels)

    @cached_property
    def alpha(self) -> NDArray[np.float32] | None:
        """Of the shape (height, width), if the background is transparent."""
        alpha = self._picture.alpha
        return None if alpha is None else np.asarray(alpha)

    @cached_property
    def layers(self) -> dict[str, NDArray[np.float32]]:
        """Those that `aov` asked for, by name, of the shape (height, width, 3) or (height, width)."""
        return {name: np.asarray(layer) for name, layer in self._film.picture.layers}

    @cached_property
    def settings(self) -> dict[str, Any]:
        """The version, device, camera, film, sampler, integrator, animation and display that made it."""
        return dict(json.loads(self._film.settings))

    @property
    def width(self) -> int:
        return int(self.pixels.shape[1])

    @property
    def height(self) -> int:
        return int(self.pixels.shape[0])

    @property
    def spp(self) -> int:
        """The samples in each pixel; under a noise level, in the noisiest."""
        return self._film.spp

    @property
    def rays(self) -> int:
        return self._film.rays

    @property
    def seconds(self) -> float:
        """The time that sampling took; that of shards is added up."""
        return self._film.seconds

    @property
    def noise(self) -> float | None:
        """An estimate of the relative RMS error, if `noise` or the layer `variance` was asked for."""
        return self._film.noise

    @property
    def interrupted(self) -> bool:
        """Whether it is short of what was asked for."""
        return self._film.interrupted

    @property
    def frame(self) -> float:
        """The animation's frame, as an int if it is whole."""
        frame = float(self.settings["animation"]["frame"])
        return int(frame) if frame.is_integer() else frame

    @property
    def raw(self) -> "Image":
        """The picture before denoising."""
        return Image(self._film) if self._denoised else self

    def denoised(self, *, threads: int | None = None) -> "Image":
        """The picture through Open Image Denoise, guided by the layers `albedo` and `normal` if it has them."""
        return Image(self._film, denoiser()(self._film, thread_count(threads)))

    def save(self, path: PathLike, *, exposure: float | None = None, tone_map: str | None = None) -> None:
        """Replaces a file atomically: .exr, which holds the layers too, .pfm, .hdr, .png or .jpg."""
        self._shown(exposure, tone_map).save(path)

    def encode(self, format: str = "png", *, exposure: float | None = None, tone_map: str | None = None) -> bytes:
        """The bytes of such a file."""
        return self._shown(exposure, tone_map).encode(f"picture.{format.lstrip('.')}")

    def save_checkpoint(self, path: PathLike) -> None:
        """Writes its samples, for `resume` or `merge`."""
        self._film.save(path)

    def _shown(self, exposure: float | None, tone_map: str | None) -> _native.Picture:
        changes = {key: value for key, value in (("exposure", exposure), ("tone_map", tone_map)) if value is not None}
        if not changes:
            return self._picture
        try:
            holder = _native.Scene({"display": self.settings["display"] | changes})
            holder.validate()
        except SceneError as error:
            raise UsageError(str(error)) from None
        return self._picture.shown(holder)

    def __array__(self, dtype: DTypeLike | None = None, copy: bool | None = None) -> NDArray[Any]:
        return np.asarray(self.pixels, dtype) if copy is None else np.array(self.pixels, dtype, copy=copy)

    def _repr_png_(self) -> bytes:
        return self.encode("png")

    def __repr__(self) -> str:
        notes = ", denoised" * bool(self._denoised) + ", interrupted" * self.interrupted
        return f"<etendue.Image: {self.width}x{self.height}, {self.spp} spp{notes}>"

    def __reduce__(self) -> tuple[Any, ...]:
        return _restore, (self._film.to_bytes(), self.pixels if self._denoised else None)


def _restore(samples: bytes, denoised: NDArray[np.float32] | None) -> Image:
    film = _native.Film.from_bytes(samples)
    return Image(film, None if denoised is None else film.picture.denoised(arrays.packed(denoised)))


def merge(shards: Iterable[Image | PathLike]) -> Image:
    """Joins all shards of a render, given in any order as images or as checkpoint files."""
    merger = _native.Merger()
    for shard in [shards] if isinstance(shards, str | os.PathLike) else shards:
        if isinstance(shard, Image):
            merger.add(shard._film)
        else:
            merger.add_file(shard)
    if missing := merger.missing():
        raise CheckpointError(f"these shards are missing: {', '.join(missing)}")
    return Image(merger.finish())
