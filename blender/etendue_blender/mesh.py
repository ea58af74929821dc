"""A Blender mesh as arrays, each read in one call and only if it is needed."""

from functools import cached_property
from typing import Any

import numpy as np

from .native import Array

# For each type of attribute: the name of its value, and how many numbers of which type that has.
LAYOUTS: dict[str, tuple[str, int, type]] = {
    "FLOAT": ("value", 1, np.float32),
    "INT": ("value", 1, np.int32),
    "BOOLEAN": ("value", 1, np.bool_),
    "FLOAT2": ("vector", 2, np.float32),
    "FLOAT_VECTOR": ("vector", 3, np.float32),
    "FLOAT_COLOR": ("color", 4, np.float32),
    "BYTE_COLOR": ("color", 4, np.float32),
}


def read(items: Any, key: str, width: int, kind: type) -> Array:
    values: Array = np.empty((len(items), width), kind)
    items.foreach_get(key, values.ravel())
    return values


class Mesh:
    """What is not said to belong to vertices or triangles has a row for each corner of each face."""

    def __init__(self, data: Any) -> None:
        self.data = data
        self.uv_maps: list[str] = data.uv_layers.keys()
        defaults = [layer.name for layer in data.uv_layers if layer.active_render]
        self.default_uv_map: str = [*defaults, *self.uv_maps, ""][0]
        self.default_colors: str = data.attributes.default_color_name
        self.known: dict[str, Array] = {}

    def stored(self, name: str) -> Array:
        if name not in self.known:
            attribute = self.data.attributes[name]
            self.known[name] = read(attribute.data, *LAYOUTS[attribute.data_type])
        return self.known[name]

    @property
    def positions(self) -> Array:
        """Of the vertices."""
        return self.stored("position")

    @property
    def corner_vertices(self) -> Array:
        return self.stored(".corner_vert").ravel()

    @cached_property
    def normals(self) -> Array | None:
        """None if all faces are flat."""
        if self.data.normals_domain == "FACE" and not self.data.has_custom_normals:
            return None
        if self.data.normals_domain == "POINT":
            return read(self.data.vertex_normals, "vector", 3, np.float32).take(self.corner_vertices, axis=0)
        return read(self.data.corner_normals, "vector", 3, np.float32)

    def uvs(self, name: str) -> Array:
        name = name or self.default_uv_map
        if name in self.uv_maps:
            return self.stored(name)
        other = self.attribute(name)
        return np.zeros((len(self.corner_vertices), 2), np.float32) if other is None else other[:, :2]

    def attribute(self, name: str) -> Array | None:
        """As RGBA, whatever its type and domain."""
        attribute = self.data.attributes.get(name)
        if attribute is None or attribute.data_type not in LAYOUTS or attribute.domain == "EDGE":
            return None
        values = self.stored(name)
        colors = np.tile(np.array([0, 0, 0, 1], np.float32), (len(values), 1))
        colors[:, : 3 if values.shape[1] == 1 else values.shape[1]] = values
        if attribute.domain == "FACE":
            return colors.repeat(read(self.data.polygons, "loop_total", 1, np.int32).ravel(), axis=0)
        return colors.take(self.corner_vertices, axis=0) if attribute.domain == "POINT" else colors

    def triangles_by_slot(self, slots: int) -> dict[int, Array]:
        """The corners of the triangles that have each material slot."""
        triangles = read(self.data.loop_triangles, "loops", 3, np.uint32).view(np.int32)
        if slots < 2 or "material_index" not in self.data.attributes:
            return {0: triangles}
        faces = read(self.data.loop_triangle_polygons, "value", 1, np.int32).ravel()
        indices = self.stored("material_index").ravel().clip(0, slots - 1)[faces]
        return {int(slot): triangles[indices == slot] for slot in np.flatnonzero(np.bincount(indices))}
