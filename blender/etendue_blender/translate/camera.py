"""The camera."""

import math
from dataclasses import dataclass
from typing import Any

import numpy as np

from ..errors import ExportError
from ..native import Y_UP, Array, Table, unit
from ..notes import Notes
from .film import size
from .timeline import Timeline

MOVING_KEYS = ("position", "look_at", "up", "fov", "view_size", "aperture_radius", "focus_distance")


@dataclass
class View:
    """The camera at one moment."""

    table: Table
    # From the world to a space in which the camera looks along -z.
    to_camera: Array
    # The left, bottom, right and top of the picture there, at a depth of 1.
    window: Array

    def may_see(self, points: Array, radius: float) -> bool:
        """False if balls around the points, each a row (x, y, z, 1), all lie beyond one side of the view."""
        x, y, z, _ = self.to_camera @ points.T
        reach = radius + self.table["aperture_radius"] * (1 + abs(z) / self.table["focus_distance"])
        outside = np.array([-x, -y, x, y])
        edges = (self.window * [-1, -1, 1, 1])[:, np.newaxis]
        is_flat = self.table["type"] == "orthographic"
        distances = outside - edges if is_flat else (outside + edges * z) / np.hypot(1, edges)
        return bool((z < radius).any() and (distances < reach).any(axis=1).all())


def active(depsgraph: Any, frame: int) -> Any:
    """The scene's camera, or that of the latest marker which has one."""
    scene = depsgraph.scene
    markers = [marker for marker in scene.timeline_markers if marker.camera and not marker.camera.hide_render]
    markers.sort(key=lambda marker: (marker.frame > frame, abs(marker.frame - frame)))
    item = markers[0].camera if markers else scene.camera
    if item is None or item.type != "CAMERA":
        raise ExportError("The scene has no camera")
    return item.evaluated_get(depsgraph)


def focus(item: Any, position: Array, forward: Array) -> float:
    dof = item.data.dof
    if dof.focus_object is None:
        return float(dof.focus_distance)
    matrix = dof.focus_object.matrix_world
    if dof.focus_object.pose and (bone := dof.focus_object.pose.bones.get(dof.focus_subtarget)):
        matrix = matrix @ bone.matrix
    return abs(float(((Y_UP @ np.array(matrix))[:3, 3] - position) @ forward))


def view(item: Any, render: Any, notes: Notes) -> View:
    lens, notes = item.data, notes.about("Camera", item.name)
    note_losses(item, render, notes)
    matrix = Y_UP @ np.array(item.matrix_world)
    position, forward, up = matrix[:3, 3], -unit(matrix[:3, 2]), unit(matrix[:3, 1])
    if not np.cross(forward, up).any():
        raise ExportError(f'The camera "{item.name}" has a scale of 0')
    width, height = size(render)
    is_wide = width >= height if lens.sensor_fit == "AUTO" else lens.sensor_fit == "HORIZONTAL"
    sides = np.array([width, height]) / (width if is_wide else height)
    shift = np.array([lens.shift_x, lens.shift_y]) / sides
    is_flat = lens.type == "ORTHO"
    sensor = lens.sensor_height if lens.sensor_fit == "VERTICAL" else lens.sensor_width
    extent = lens.ortho_scale if is_flat else sensor / lens.lens
    distance = max(focus(item, position, forward), 1e-5) if lens.dof.use_dof else max(math.hypot(*position), 1.0)
    pupil = (1.0 if is_flat else lens.lens / 1000) / max(lens.dof.aperture_fstop, 1e-5)
    table = {
        "name": item.name,
        "type": "orthographic" if is_flat else "perspective",
        "position": position.tolist(),
        # A target far from the lens keeps the direction precise.
        "look_at": (position + forward * max(distance, math.hypot(*position))).tolist(),
        "up": up.tolist(),
        **({"view_size": extent} if is_flat else {"fov": math.degrees(2 * math.atan(extent / 2))}),
        "fov_axis": "x" if is_wide else "y",
        "shift": shift.tolist(),
        "aperture_radius": pupil / 2 if lens.dof.use_dof else 0.0,
        "focus_distance": distance,
        "near": lens.clip_start,
        "far": max(lens.clip_end, lens.clip_start * 1.001),
    }
    to_world = np.eye(4)
    to_world[:3] = np.column_stack([unit(np.cross(forward, up)), up, -forward, position])
    window = np.concatenate([(shift - 0.5) * sides, (shift + 0.5) * sides]) * extent
    return View(table, np.linalg.inv(to_world), window)


def note_losses(item: Any, render: Any, notes: Notes) -> None:
    lens = item.data
    if lens.type not in ("PERSP", "ORTHO"):
        notes.add("it is drawn as a perspective camera")
    if lens.dof.use_dof and (lens.dof.aperture_blades >= 3 or lens.dof.aperture_ratio != 1):
        notes.add("its aperture is drawn round")
    if render.pixel_aspect_x != render.pixel_aspect_y:
        notes.add("pixels are drawn square")
    if item.matrix_world.is_negative:
        notes.add("its negative scale does not mirror the picture")


def camera(views: dict[int, dict[float, View]], timeline: Timeline, notes: Notes) -> Table:
    first = views[timeline.frames[0]][0.0].table
    tables = [view.table for moments in views.values() for view in moments.values()]
    changing = [key for key in first if any(table.get(key) != first[key] for table in tables)]
    for key in changing:
        if key not in (*MOVING_KEYS, "name"):
            notes.about("Camera", first["name"]).add(f"its {key} stays as in the first frame")
    moving = [key for key in changing if key in MOVING_KEYS]
    if not moving:
        return first
    values: dict[int, dict[float, Table]] = {}
    for frame, moments in views.items():
        values[frame] = {at: {key: view.table.get(key, first[key]) for key in moving} for at, view in moments.items()}
        if frame + 1 in views and views[frame + 1][0.0].table["name"] != moments[0.0].table["name"]:
            values[frame][max(moments)]["interpolation"] = "step"
    return first | {"keyframes": timeline.keyframes(values)}
