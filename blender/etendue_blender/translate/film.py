"""The picture's size, filter and display, and the settings of the render."""

from typing import Any

import numpy as np

from ..errors import ExportError
from ..native import Table
from ..notes import Notes

TONE_MAPS = {"Standard": "srgb", "AgX": "agx", "Khronos PBR Neutral": "neutral"}
# The radius of the Gaussian that has the same deviation as each of Cycles' filters, for a width of 1.
FILTER_RADII = {"BLACKMAN_HARRIS": 1.11, "GAUSSIAN": 1.0}


def size(render: Any) -> tuple[int, int]:
    scale = render.resolution_percentage
    return max(render.resolution_x * scale // 100, 1), max(render.resolution_y * scale // 100, 1)


def crop(render: Any) -> list[int]:
    """Blender multiplies in single precision and rounds down, counting from the bottom."""
    width, height = size(render)
    left, right = (int(np.float32(edge) * np.float32(width)) for edge in (render.border_min_x, render.border_max_x))
    bottom, top = (int(np.float32(edge) * np.float32(height)) for edge in (render.border_min_y, render.border_max_y))
    if right <= left or top <= bottom:
        raise ExportError("The render region is empty")
    return [left, height - top, right - left, top - bottom]


def film(scene: Any) -> Table:
    width, height = size(scene.render)
    table: Table = {"width": width, "height": height}
    # Its settings are there only while Cycles is enabled.
    cycles = getattr(scene, "cycles", None)
    if cycles and cycles.pixel_filter_type == "BOX":
        table["filter"] = "box"
    elif cycles:
        table["filter_radius"] = cycles.filter_width * FILTER_RADII[cycles.pixel_filter_type]
    if scene.render.film_transparent:
        table["alpha"] = True
    if scene.render.use_border:
        table["crop"] = crop(scene.render)
    return table


def display(scene: Any, notes: Notes) -> Table:
    """For PNG and JPEG files. Within Blender, its own colour management shows the picture."""
    view = scene.view_settings
    if view.view_transform not in TONE_MAPS:
        notes.add(f"the view transform {view.view_transform} is replaced by AgX")
    if view.look != "None" or view.gamma != 1 or view.use_curve_mapping:
        notes.add("the look, gamma and curves of colour management are left out")
    return {"exposure": view.exposure, "tone_map": TONE_MAPS.get(view.view_transform, "agx")}


def sampling(settings: Any) -> Table:
    limit = {"max_bounces": settings.max_bounces} if settings.limit_bounces else {}
    return {
        "sampler": {"spp": settings.samples, "seed": settings.seed},
        "integrator": {"type": settings.integrator, **limit},
    }
