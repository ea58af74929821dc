"""The scene's distinct meshes, each translated once however many objects, instances and frames show it."""

from collections import Counter
from dataclasses import dataclass
from hashlib import sha1
from typing import Any

import numpy as np

from ..baking.canvas import Canvas
from ..baking.oven import Oven
from ..mesh import Mesh
from ..native import Array, Table
from ..notes import Notes
from ..shading.materials import Materials
from .meshes import shape


@dataclass(eq=False)
class Geometry:
    name: str
    # A native object for each material.
    parts: list[Table]


def digest(values: Array) -> bytes:
    return sha1(values.data, usedforsecurity=False).digest()


class Geometries:
    def __init__(self, materials: Materials, oven: Oven, notes: Notes) -> None:
        self.materials, self.oven, self.notes = materials, oven, notes
        self.by_content: dict[object, Geometry] = {}
        self.by_address: dict[object, Geometry] = {}
        self.namesakes: Counter[object] = Counter()
        self.is_placed: dict[object, bool] = {}

    def next_frame(self) -> None:
        """Addresses last for one evaluation."""
        self.by_address.clear()
        self.namesakes.clear()

    def of(self, instance: Any, override: Any) -> Geometry:
        item = instance.object
        materials = [override or slot.material for slot in item.material_slots] or [override]
        names = tuple(material and material.name_full for material in materials)
        if names not in self.is_placed:
            self.is_placed[names] = any(map(self.materials.depends_on_object, materials))
        owner = item.name_full if self.is_placed[names] else None
        address = (item.data.as_pointer(), names, owner)
        if address not in self.by_address:
            try:
                self.by_address[address] = self.find(item, Mesh(item.to_mesh()), materials, (names, owner))
            finally:
                item.to_mesh_clear()
        elif owner and instance.is_instance:
            self.notes.about("Object", item.name).add("all its instances have the textures of the first")
        return self.by_address[address]

    def find(self, item: Any, mesh: Mesh, materials: list[Any], dress: object) -> Geometry:
        if not mesh.data.polygons:
            return Geometry(item.name, [])
        # A mesh that only bends keeps its lineage from frame to frame, and with that what was baked for it.
        kin = (item.name_full, dress, digest(mesh.corner_vertices))
        self.namesakes[kin] += 1
        lineage = (kin, self.namesakes[kin])
        content = (lineage, digest(mesh.positions))
        if content not in self.by_content:
            self.by_content[content] = Geometry(item.name, self.parts(item, mesh, materials, lineage))
        return self.by_content[content]

    def parts(self, item: Any, mesh: Mesh, materials: list[Any], lineage: object) -> list[Table]:
        if not np.isfinite(mesh.positions).all():
            self.notes.about("Object", item.name).add("it is left out, as some of its coordinates are not finite")
            return []
        parts = []
        for slot, triangles in mesh.triangles_by_slot(len(materials)).items():
            canvas = Canvas(self.oven, item, mesh, triangles, (lineage, slot, len(triangles)))
            look = self.materials.look(materials[slot], canvas)
            parts.append({"name": item.name, **shape(mesh, triangles, look), **look.keys})
        return parts
