"""The whole translation."""

import math
from collections import defaultdict
from contextlib import closing
from typing import Any

from ..baking.oven import Oven
from ..errors import Cancelled
from ..native import Table, free_name
from ..notes import Notes
from ..shading.images import Images
from ..shading.materials import Materials
from ..shading.reader import is_animated
from . import camera, film, lights, world
from .census import Actor, Census
from .geometry import Geometries, Geometry
from .lamps import Lamp
from .timeline import Timeline


def translate(engine: Any, depsgraph: Any, notes: Notes, animation: bool = False) -> Table:
    """Call it from a render engine's `render`, whose graph has been evaluated with the render's settings."""

    def check() -> None:
        if engine.test_break():
            raise Cancelled

    scene = depsgraph.scene
    timeline, current, subframe = Timeline.of(scene, animation), scene.frame_current, scene.frame_subframe
    native = {"version": 1, "film": film.film(scene), **film.sampling(scene.etendue), "objects": [], "lights": []}
    views: dict[int, dict[float, camera.View]] = defaultdict(dict)
    with closing(Oven(scene.etendue.bake_size, check)) as oven:
        images = Images()
        materials = Materials(images, oven, notes)
        census = Census(Geometries(materials, oven, notes), images, oven, notes)
        if sky := world.environment(depsgraph.scene_eval.world, images, oven, notes):
            native["environment"] = sky
        try:
            for frame in timeline.frames:
                for offset in timeline.offsets():
                    if animation or timeline.shutter:
                        engine.frame_set(frame + math.floor(offset), offset % 1)
                    views[frame][offset] = camera.view(camera.active(depsgraph, frame), scene.render, notes)
                    if offset == 0:
                        census.take(depsgraph, frame)
                    else:
                        census.follow(depsgraph, frame, offset)
        finally:
            if animation or timeline.shutter:
                engine.frame_set(current, subframe)

    native |= {"camera": camera.camera(views, timeline, notes), "materials": materials.tables, "media": materials.media}
    place_geometry(native, list(census.actors.values()), timeline)
    for actor in census.actors.values():
        if isinstance(actor.body, Lamp):
            lights.add(native, actor.body, actor.poses, views, timeline, notes)
    if animation or timeline.shutter:
        shown = current if current in timeline.frames else timeline.frames[0]
        fps = scene.render.fps / scene.render.fps_base
        native["animation"] = {"fps": fps, "frame": shown, "shutter": timeline.shutter}
    if animation:
        note_animated_nodes(depsgraph, notes)
        if scene.rigidbody_world and not scene.rigidbody_world.point_cache.is_baked:
            notes.add("rigid bodies are not baked, so they move only in the frames that have been played")
    return {key: value for key, value in native.items() if value}


def place_geometry(native: Table, actors: list[Actor], timeline: Timeline) -> None:
    """What is shown once becomes objects, and what is shown more often a group with instances."""
    users: dict[Geometry, list[Actor]] = defaultdict(list)
    for actor in actors:
        if isinstance(actor.body, Geometry) and actor.body.parts:
            users[actor.body].append(actor)
    groups, instances = native.setdefault("groups", {}), native.setdefault("instances", [])
    for geometry, sharers in users.items():
        placements = [timeline.placement(actor.poses) for actor in sharers]
        if len(placements) == 1:
            native["objects"] += [part | placements[0] for part in geometry.parts]
        else:
            name = free_name(geometry.name, groups)
            groups[name] = geometry.parts
            instances += [{"group": name, **placement} for placement in placements]


def note_animated_nodes(depsgraph: Any, notes: Notes) -> None:
    kinds = {"MATERIAL": "Material", "WORLD": "World", "LIGHT": "Light"}
    for owner in depsgraph.ids:
        if owner.id_type in kinds and is_animated(owner.node_tree):
            notes.about(kinds[owner.id_type], owner.name).add("the animation of its nodes is left out")
