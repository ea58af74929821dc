"""Finds what is in the scene, and where, frame by frame."""

from dataclasses import dataclass, field
from typing import Any

import numpy as np

from ..baking.oven import Oven
from ..native import Y_UP, Array
from ..notes import Notes
from ..shading.graph import Triple
from ..shading.images import Images
from . import lamps
from .geometry import Geometries, Geometry
from .lamps import Lamp
from .timeline import Poses

# The surfaces of curves, text and metaballs come as instances of meshes.
LEFT_OUT = {
    "CURVES": "hair curves",
    "POINTCLOUD": "point clouds",
    "VOLUME": "volumes",
    "GPENCIL": "Grease Pencil strokes",
    "GREASEPENCIL": "Grease Pencil strokes",
}
RAYS = ("camera", "diffuse", "glossy", "transmission", "shadow")


@dataclass
class Actor:
    """An object or instance, for as long as it keeps its shape."""

    name: str
    body: Geometry | Lamp
    poses: Poses = field(default_factory=dict)


def identity(instance: Any) -> object:
    if not instance.is_instance:
        return instance.object.name_full
    return instance.object.name_full, instance.parent.name_full, instance.persistent_id[:]


def pose(instance: Any) -> Array:
    matrix: Array = Y_UP @ np.array(instance.matrix_world)
    return matrix


class Census:
    def __init__(self, geometries: Geometries, images: Images, oven: Oven, notes: Notes) -> None:
        self.geometries, self.images, self.oven, self.notes = geometries, images, oven, notes
        self.actors: dict[object, Actor] = {}
        # Those of the latest frame, by their identity.
        self.present: dict[object, Actor] = {}
        self.tints: dict[str, Triple] = {}
        self.inspected: set[str] = set()

    def take(self, depsgraph: Any, frame: int) -> None:
        self.geometries.next_frame()
        self.present.clear()
        override = depsgraph.view_layer_eval.material_override
        for instance in depsgraph.object_instances:
            self.oven.check()
            item, matrix = instance.object, pose(instance)
            self.inspect(item)
            if not instance.show_self or item.type not in ("MESH", "LIGHT"):
                continue
            if not np.isfinite(matrix).all():
                self.notes.about("Object", item.name).add("it is left out, as its transform is not finite")
                continue
            who = identity(instance)
            if item.type == "MESH":
                geometry = self.geometries.of(instance, override)
                actor = self.actors.setdefault((who, geometry), Actor(item.name, geometry))
            else:
                actor, matrix = self.lamp(who, item, matrix), lamps.rigid(matrix)
            actor.poses[frame] = {0.0: matrix}
            self.present[who] = actor

    def follow(self, depsgraph: Any, frame: int, offset: float) -> None:
        """Notes where those of the latest frame are at another moment of its shutter."""
        for instance in depsgraph.object_instances:
            if (actor := self.present.get(identity(instance))) and np.isfinite(matrix := pose(instance)).all():
                actor.poses[frame][offset] = lamps.rigid(matrix) if isinstance(actor.body, Lamp) else matrix

    def lamp(self, who: object, item: Any, matrix: Array) -> Actor:
        notes, name = self.notes.about("Light", item.name), item.data.name_full
        if name not in self.tints:
            self.tints[name] = lamps.tint(item.data, self.images, self.oven, notes)
        lamp = lamps.read(item, matrix, self.tints[name], notes)
        actor = self.actors.setdefault(who, Actor(item.name, lamp))
        if actor.body != lamp:
            notes.add("its power, colour and shape stay as in the first frame")
        return actor

    def inspect(self, item: Any) -> None:
        """Notes what is lost of an object."""
        if (key := f"{item.type} {item.name_full}") in self.inspected:
            return
        self.inspected.add(key)
        notes = self.notes.about("Object", item.name)
        if item.type in LEFT_OUT:
            notes.add(f"{LEFT_OUT[item.type]} are left out")
        if any(each.settings.type == "HAIR" and each.settings.render_type == "PATH" for each in item.particle_systems):
            notes.add("its hair is left out")
        rays = {"MESH": RAYS, "LIGHT": RAYS[1:-1]}.get(item.type, ())
        if hidden := [ray for ray in rays if not getattr(item, f"visible_{ray}")]:
            notes.add(f"it cannot be hidden from {', '.join(hidden)} rays")
        if item.type == "MESH" and (item.is_holdout or item.is_shadow_catcher):
            notes.add("it is drawn as any other, not as a holdout or shadow catcher")
        if item.light_linking.receiver_collection or item.light_linking.blocker_collection:
            notes.add("its light linking is left out")
