"""The triangles of a mesh that have one material, as something to bake on."""

from typing import Any

import numpy as np

from ..mesh import Mesh
from ..native import Array, Table
from ..shading.graph import Link, upstream
from .oven import Oven, describe

# Stands for the UVs that are made for baking, since a mesh's own may overlap or be missing.
ATLAS = "Etendue's atlas"


class Canvas:
    def __init__(self, oven: Oven, item: Any, mesh: Mesh, corners: Array, identity: object) -> None:
        """`identity` is the same for canvases that can share a bake."""
        self.oven, self.item, self.mesh, self.corners, self.identity = oven, item, mesh, corners.ravel(), identity
        self.name: str = item.name
        self.atlas: Array | None = None

    def scale(self) -> float:
        return float(self.item.matrix_world.median_scale)

    def to_generated(self) -> Array:
        """From the object's space to Generated coordinates."""
        center, size = np.array(self.item.data.texspace_location), np.array(self.item.data.texspace_size)
        matrix = np.diag([*(0.5 / np.where(size == 0, 1, size)), 1.0])
        matrix[:3, 3] = 0.5 - matrix[:3, :3] @ center
        return matrix

    def bake(self, link: Link, kind: str = "EMIT") -> Array:
        if self.atlas is None:
            self.atlas = self.oven.call("unwrap", self.description(), self.oven.size)
        settings = [node.settings for node in upstream(link)]
        names = {each[key] for each in settings for key in ("attribute_name", "layer_name") if key in each}
        found = {name: self.mesh.attribute(name or self.mesh.default_colors) for name in names}
        attributes = {name: values[self.corners] for name, values in found.items() if values is not None}
        pixels: Array = self.oven.call("surface", describe(link), attributes, kind, self.oven.size)
        return pixels.clip(min=0)

    def bake_normal(self, link: Link) -> Array:
        return self.bake(link, "NORMAL").clip(max=1)

    def description(self) -> dict[str, object]:
        mesh, item = self.mesh, self.item
        used, vertices = np.unique(mesh.corner_vertices[self.corners], return_inverse=True)
        return {
            "positions": mesh.positions[used],
            "vertices": vertices.astype(np.int32),
            "normals": None if mesh.normals is None else mesh.normals[self.corners],
            "uv_maps": {name: mesh.uvs(name)[self.corners] for name in mesh.uv_maps},
            "default_uv_map": mesh.default_uv_map,
            "texture_space": (tuple(item.data.texspace_location), tuple(item.data.texspace_size)),
            "owner": self.owner(),
        }

    def owner(self) -> Table:
        """What the Object Info node tells. Its random number is a hash of the name."""
        item = self.item
        columns = tuple(map(tuple, item.matrix_world.col))
        return {"name": item.name, "color": tuple(item.color), "pass_index": item.pass_index, "matrix_world": columns}
