"""From NumPy's arrays to a scene's meshes, images and grids, and back."""

import datetime
import os
from collections.abc import Iterable, Mapping
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, DTypeLike, NDArray

from . import _native
from .errors import Error, SceneError

# The numbers for each vertex or triangle.
MESH_COLUMNS = {"positions": 3, "normals": 3, "uvs": 2, "ws": 1, "colors": 4, "triangles": 3}
# Keys under which an array of two dimensions is not a picture.
LISTS_OF_ROWS = {"matrix", "positions", "normals", "influences", "u8", "u16", "f32"}


def numbers(value: ArrayLike, name: str, error: type[Error] = SceneError) -> NDArray[Any]:
    """`value` as an array of real numbers."""
    try:
        array = np.asarray(value)
    except ValueError as cause:
        raise error(f"`{name}` is not an array: {cause}") from None
    if array.dtype.kind not in "biuf":
        raise error(f"`{name}` must hold real numbers, not {array.dtype}")
    return array


def packed(array: NDArray[Any], dtype: DTypeLike = np.float32) -> NDArray[np.uint8]:
    """The bytes of the numbers. What is too large becomes infinite, which the renderer refuses by name."""
    with np.errstate(over="ignore"):
        return np.ascontiguousarray(array, dtype).reshape(-1).view(np.uint8)


def _rows(value: ArrayLike, name: str, columns: int) -> NDArray[np.uint8]:
    array = numbers(value, name)
    if name == "colors" and array.ndim == 2 and array.shape[1] in (3, 4):
        array = _rgba(array / 255 if array.dtype == np.uint8 else array.astype(np.float32), 1)
    if array.size and array.shape[1:] != (columns,) and (array.ndim, columns) != (1, 1):
        raise SceneError(f"`{name}` must have the shape (n, {columns}), not {array.shape}")
    if name != "triangles":
        return packed(array)
    if array.size and not (0 <= float(array.min()) <= float(array.max()) < 2**32 and _is_whole(array)):
        raise SceneError("`triangles` must hold whole numbers from 0 to 4294967295")
    return packed(array, np.uint32)


def _is_whole(array: NDArray[Any]) -> bool:
    return array.dtype.kind != "f" or bool(np.all(array == np.floor(array)))


def _rgba(channels: NDArray[Any], opaque: int) -> NDArray[Any]:
    """From grey, grey and alpha, or RGB."""
    count = channels.shape[-1]
    if count == 4:
        return channels
    rgba = np.empty((*channels.shape[:-1], 4), channels.dtype)
    rgba[..., :3] = channels if count == 3 else channels[..., :1]
    rgba[..., 3] = channels[..., 1] if count == 2 else opaque
    return rgba


def mesh(arrays: Mapping[str, Any]) -> _native.Asset:
    keys = [*MESH_COLUMNS, "more_uvs"]
    for key in arrays.keys() - keys:
        raise SceneError(f"unknown key `{key}`; the choices are `{'`, `'.join(keys)}`")
    for key in ("positions", "triangles"):
        if arrays.get(key) is None:
            raise SceneError(f"missing key `{key}`")
    given = {key: value for key, value in arrays.items() if value is not None}
    columns = {key: _rows(given.get(key, ()), key, count) for key, count in MESH_COLUMNS.items()}
    return _native.Asset.mesh(**columns, more_uvs=[_rows(uvs, "more_uvs", 2) for uvs in given.get("more_uvs", ())])


def image(array: NDArray[Any]) -> _native.Asset:
    pixels = array[..., np.newaxis] if array.ndim == 2 else array
    if pixels.ndim != 3 or not 1 <= pixels.shape[2] <= 4:
        raise SceneError(f"an image has the shape (height, width) or (height, width, 1 to 4), not {array.shape}")
    height, width, _ = pixels.shape
    _native.check_image_size(width, height)
    if pixels.dtype.kind in "fb":
        return _native.Asset.image(width, height, 4, packed(_rgba(pixels, 1)))
    # NumPy's default integers, as arithmetic on bytes leaves them, are taken for bytes.
    dtype = np.dtype("u2" if (pixels.dtype.kind, pixels.itemsize) == ("u", 2) else "u1")
    white = 256**dtype.itemsize - 1
    if pixels.min() < 0 or int(pixels.max()) > white:
        raise SceneError(f"an image of {pixels.dtype} must lie within 0 and 255; use uint16 or floats for more")
    return _native.Asset.image(width, height, dtype.itemsize, packed(_rgba(pixels.astype(dtype), white), dtype))


def grid(array: NDArray[Any]) -> _native.Asset:
    if array.ndim < 3 or array.shape[3:] not in ((), (1,), (3,)):
        raise SceneError(f"a grid has the shape (z, y, x) or (z, y, x, 3), not {array.shape}")
    if array.size > _native.MAX_GRID_VALUES:
        raise SceneError(f"the grid has {array.size} values; the limit is {_native.MAX_GRID_VALUES}")
    depth, height, width, channels = (*array.shape, 1)[:4]
    return _native.Asset.grid((width, height, depth), channels, packed(array))


def adapt(key: str, value: object) -> object:
    """What `value` stands for under `key`, in plainer terms. The native module asks about all but TOML's own types."""
    if hasattr(value, "_plain"):
        return value._plain()
    if isinstance(value, Mapping):
        return mesh(value) if key == "mesh" else dict(value)
    if isinstance(value, os.PathLike):
        return os.fsdecode(value)
    if isinstance(value, datetime.date | datetime.time):
        return value.isoformat()
    if isinstance(value, np.generic) and value.dtype.kind in "biufU":
        return float(value) if isinstance(value, np.floating) else value.item()
    is_array = any(hasattr(value, way) for way in ("__array__", "__array_interface__"))
    is_list = isinstance(value, Iterable) or (hasattr(value, "__len__") and hasattr(value, "__getitem__"))
    if not is_array and (not is_list or isinstance(value, bytes | set | frozenset)):
        raise SceneError(f"a scene cannot hold {type(value).__name__}")
    if not is_array:
        return list(value)  # type: ignore[call-overload]
    return _adapt_array(key, numbers(value, key))  # type: ignore[arg-type]


def _adapt_array(key: str, array: NDArray[Any]) -> object:
    if key in ("grid", "density", "albedo_map"):
        return grid(array) if key == "grid" else {"grid": grid(array)}
    if key in ("transform", "uv_transform") and array.ndim == 2:
        return {"matrix": array.tolist()}
    if key == "image" or array.ndim > 2 or (array.ndim == 2 and key not in LISTS_OF_ROWS):
        return image(array)
    return (array.astype(np.float64) if array.dtype.kind == "f" else array).tolist()


def contents(asset: _native.Asset) -> Any:
    """A mesh as a dict of arrays, or an image or a grid as one. They share its memory, and cannot be written."""
    arrays = [(name, np.asarray(array)) for name, array in asset.arrays()]
    if asset.kind != "mesh":
        return arrays[0][1]
    table: dict[str, Any] = {name: array for name, array in arrays if array.size or name in ("positions", "triangles")}
    if "more_uvs" in table:
        table["more_uvs"] = [array for name, array in arrays if name == "more_uvs"]
    return table


def restore(kind: str, data: Any, path: str) -> _native.Asset:
    """Undoes the pickling of an asset."""
    return (mesh(data) if kind == "mesh" else image(data) if kind == "image" else grid(data)).named(path)
