"""From lamps to native lights and glowing objects, in the units of Cycles."""

import math

import numpy as np

from ..native import Array, Table, transform
from ..notes import Notes
from ..shading.shaders import CLEAR
from . import clusters
from .camera import View
from .lamps import Lamp
from .timeline import Poses, Timeline


def is_in_view(lamp: Lamp, matrix: Array, view: View) -> bool:
    width, height = lamp.size
    if lamp.kind != "AREA":
        return view.may_see(matrix.T[3:], width / 2)
    is_flat = view.table["type"] == "orthographic"
    to_camera = np.subtract(view.table["position"], view.table["look_at"] if is_flat else matrix[:3, 3])
    corners = np.array([[x * width, y * height, 0, 1] for x in (-0.5, 0.5) for y in (-0.5, 0.5)])
    return bool(to_camera @ matrix[:3, 2] < 0) and view.may_see(corners @ matrix.T, 0)


def surface(lamp: Lamp) -> tuple[Table, Array]:
    """An object that glows but, like a lamp in Cycles, blocks no light; and its matrix in the lamp's space."""
    width, height = lamp.size
    shape: Table
    if lamp.kind == "POINT":
        shape, area, matrix = {"sphere": {"radius": width / 2}}, math.pi * width**2, np.eye(4)
    else:
        shape = {"disk": {"radius": 0.5}} if lamp.is_round else {"rectangle": {"size": 1.0}}
        area, matrix = width * height * (math.pi / 4 if lamp.is_round else 1), np.diag([width, -height, -1, 1])
    radiance = [power / (math.pi * area) for power in lamp.power]
    return {"name": lamp.name, **shape, "emission": radiance, "material": CLEAR}, matrix


def can_have_surface(lamp: Lamp) -> bool:
    """A surface shines evenly in all directions."""
    return lamp.size[0] > 0 and (lamp.kind == "POINT" or (lamp.kind == "AREA" and lamp.angle > math.pi / 2 - 1e-3))


def moved(light: Table, matrix: Array) -> Table:
    turned = {key: matrix[:3, :3] @ light[key] for key in ("position", "direction") if key in light}
    if "position" in turned:
        turned["position"] += matrix[:3, 3]
    return light | {key: vector.tolist() for key, vector in turned.items()}


def add(
    scene: Table, lamp: Lamp, poses: Poses, views: dict[int, dict[float, View]], timeline: Timeline, notes: Notes
) -> None:
    if not any(lamp.power):
        return
    notes, rest = notes.about("Light", lamp.name), timeline.rest(poses)
    if can_have_surface(lamp):
        # The camera sees every surface that glows.
        sightings = (is_in_view(lamp, moments[0.0], views[frame][0.0]) for frame, moments in poses.items())
        if lamp.is_seen_by_camera or not any(sightings):
            table, own = surface(lamp)
            placement = timeline.placement(poses)
            scene["objects"].append(table | placement | {"transform": transform(own if rest is None else rest @ own)})
            return
        notes.add("it is in view but hidden from the camera, so mirrors and clear glass do not show it either")
    elif lamp.is_seen_by_camera and lamp.size[0] > 0:
        notes.add("the camera does not see it")
    if len(poses) < len(timeline.frames):
        notes.add("it shines in all frames")
    for light in clusters.lights(lamp):
        scene["lights"].append(
            light | timeline.placement(poses, can_hide=False) if rest is None else moved(light, rest)
        )
