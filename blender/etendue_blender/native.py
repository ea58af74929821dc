"""The native scene as plain data: the tables of docs/scene-format.md, with NumPy arrays for meshes and pictures."""

from collections.abc import Container
from itertools import count
from typing import Any

import numpy as np
from numpy.typing import NDArray

Table = dict[str, Any]
Array = NDArray[Any]
Texture = float | list[float] | Table

# The tables whose keys are the user's names, which may be anything.
NAMED = ("materials", "media", "groups")
# Blender has z up, and Etendue has y up.
Y_UP = np.array([[1.0, 0, 0, 0], [0, 0, 1, 0], [0, -1, 0, 0], [0, 0, 0, 1]])


def transform(matrix: Array) -> Table:
    return {"matrix": matrix[:3].tolist()}


def picture(pixels: Array) -> Array:
    """Blender has the bottom row first, and Etendue the top one."""
    return pixels[::-1]


def unit(vector: Array) -> Array:
    return vector / (float(np.linalg.norm(vector)) or 1.0)


def free_name(wanted: str, taken: Container[str]) -> str:
    names = (wanted if number == 1 else f"{wanted} {number}" for number in count(1))
    return next(name for name in names if name not in taken)
