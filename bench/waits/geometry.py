"""Seeded shapes and places, and rows of numbers as text."""

import math

import numpy as np
from numpy.typing import NDArray

Vertices = NDArray[np.float32]  # rows of position, normal and UV
Faces = NDArray[np.int32]

ROWS_A_BLOCK = 1 << 16


def sheet(triangles: int) -> tuple[Vertices, Faces]:
    """A rough, rippled square of side 1."""
    cells = max(1, round(math.sqrt(triangles / 2)))
    u, v = (axis.ravel() for axis in np.meshgrid(*[np.linspace(0, 1, cells + 1)] * 2))
    height = 0.02 * np.sin(40 * u) * np.sin(30 * v)
    position = np.column_stack([u, height, v]) + np.random.default_rng(1).normal(0, 0.1 / cells, (len(u), 3))
    normal = np.stack([-0.8 * np.cos(40 * u) * np.sin(30 * v), 1 + 0 * u, -0.6 * np.sin(40 * u) * np.cos(30 * v)])
    vertices = np.column_stack([position, *(normal / np.linalg.norm(normal, axis=0)), u, v])
    corners = (np.arange(cells)[:, None] * (cells + 1) + np.arange(cells)).reshape(-1, 1)
    faces = corners + np.array([0, cells + 1, 1, 1, cells + 1, cells + 2])
    return vertices.astype(np.float32), faces.reshape(-1, 3).astype(np.int32)


def clutter(triangles: int) -> tuple[Vertices, Faces]:
    """Sheets of many sizes at all angles, some of them long and thin, which a grid's order does not help to sort."""
    part, faces = sheet(200)
    count, random = max(1, round(triangles / len(faces))), np.random.default_rng(2)
    turns = np.linalg.qr(random.normal(size=(count, 3, 3))).Q
    sizes = random.lognormal(-0.5, 0.6, (count, 1, 3))
    vertices = np.tile(part, (count, 1, 1))
    vertices[..., :3] = (part[:, :3] * sizes) @ turns + count ** (1 / 3) * random.random((count, 1, 3))
    vertices[..., 3:6] = part[:, 3:6] @ turns
    return vertices.reshape(-1, 8), (faces + len(part) * np.arange(count, dtype=np.int32)[:, None, None]).reshape(-1, 3)


def places(count: int) -> dict[str, NDArray[np.float64]]:
    """For each of so many things in a field: a number, a place, an angle and a shade."""
    x, z, angle, shade = np.random.default_rng(3).random((4, count))
    side = math.sqrt(count)
    return {"n": np.arange(count, dtype=np.float64), "x": x * side, "z": z * side, "a": angle * 360, "s": shade}


def lines(line: str, rows: NDArray[np.generic]) -> str:
    """A %-format, filled from each row in turn."""
    blocks = (rows[start : start + ROWS_A_BLOCK] for start in range(0, len(rows), ROWS_A_BLOCK))
    return "".join(line * len(block) % tuple(block.ravel().tolist()) for block in blocks)


def for_places(count: int, line: str, columns: str) -> str:
    """A %-format, filled for each of the `places` with the values that the letters of `columns` name."""
    values = places(count)
    return lines(line, np.column_stack([values[letter] for letter in columns]))
