"""Blender's images as arrays. Blender decodes them, so that packed, painted and generated ones need no case."""

from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

import numpy as np

from ..native import Array, picture
from ..notes import Notes

LINEAR = "Non-Color"


def decode_srgb(values: Array) -> Array:
    return np.where(values <= 0.04045, values / 12.92, ((values + 0.055) / 1.055) ** 2.4)


def encode_srgb(values: Array) -> Array:
    return np.where(values <= 0.0031308, values * 12.92, 1.055 * values ** (1 / 2.4) - 0.055)


def quantized(values: Array, kind: type[np.unsignedinteger[Any]]) -> Array:
    return (values * np.float32(np.iinfo(kind).max) + np.float32(0.5)).astype(kind)


@dataclass(eq=False)
class Image:
    # Rows of RGBA from the bottom: bytes in the colour `space`, or linear floats.
    pixels: Array
    space: str = LINEAR
    # Whether alpha is coverage, and not just a fourth channel.
    covers: bool = False

    def as_seen(self, alpha_is_used: bool) -> "Image":
        """Cycles multiplies colour by alpha, unless a node's Alpha output is linked. Blender's floats already are."""
        is_multiplied = self.pixels.dtype != np.uint8
        return self._other if self.covers and alpha_is_used == is_multiplied else self

    @cached_property
    def _other(self) -> "Image":
        pixels = self.pixels.copy()
        color, alpha = pixels[..., :3], pixels[..., 3:]
        if pixels.dtype == np.uint8:
            color[:] = color.astype(np.uint16) * alpha // 255
        else:
            np.divide(color, alpha, out=color, where=alpha > 0)
        return replace(self, pixels=pixels)

    @property
    def is_native(self) -> bool:
        return self.space in (LINEAR, "sRGB")

    @cached_property
    def is_grey(self) -> bool:
        return bool((self.pixels[..., :2] == self.pixels[..., 1:3]).all())

    @cached_property
    def native(self) -> Array:
        if self.pixels.dtype == np.uint8 or self.pixels.max() > 1:
            return picture(self.pixels)
        return picture(quantized(self.pixels, np.uint16))

    @cached_property
    def alpha(self) -> "Image":
        """As a picture of its own, since files of floats hold none."""
        return Image(self.pixels[..., [3, 3, 3, 3]].clip(0, 1))

    def linear(self) -> Array:
        if self.pixels.dtype != np.uint8:
            return self.pixels
        levels = np.arange(256, dtype=np.float32) / 255
        return np.take(decode_srgb(levels) if self.space == "sRGB" else levels, self.pixels).astype(np.float32)


def compact(pixels: Array) -> Image:
    """Linear floats as sRGB bytes, if they fit."""
    return Image(pixels) if pixels.max() > 1 else Image(quantized(encode_srgb(pixels), np.uint8), "sRGB")


class Images:
    """Reads each image once."""

    def __init__(self) -> None:
        self.known: dict[str, Image | None] = {}

    def read(self, image: Any, notes: Notes) -> Image | None:
        if image is None:
            notes.add("it has no image, and is pink")
            return None
        if image.name_full not in self.known:
            self.known[image.name_full] = decode(image.original)
        if self.known[image.name_full] is None:
            notes.add(f'the image "{image.filepath or image.name}" cannot be read, and is pink')
        elif image.source in ("MOVIE", "SEQUENCE", "TILED"):
            notes.add(f'only one frame or tile of "{image.name}" is carried')
        return self.known[image.name_full]


def decode(image: Any) -> Image | None:
    width, height = image.size
    if width * height == 0:
        return None
    stored = np.empty(width * height * image.channels, np.float32)
    image.pixels.foreach_get(stored)
    pixels = stored.reshape(height, width, -1)
    if image.channels < 4:
        pixels = np.dstack([np.broadcast_to(pixels, (height, width, 3)), np.ones((height, width), np.float32)])
    if image.alpha_mode == "NONE":
        pixels[..., 3] = 1
    colors = image.colorspace_settings
    covers = image.alpha_mode != "CHANNEL_PACKED" and not colors.is_data and bool(pixels[..., 3].min() < 1)
    if image.is_float:
        return Image(np.nan_to_num(pixels, posinf=65504).clip(min=0), LINEAR, covers)
    space = LINEAR if colors.is_data or colors.name == "Linear Rec.709" else colors.name
    return Image(quantized(pixels, np.uint8), space, covers)
