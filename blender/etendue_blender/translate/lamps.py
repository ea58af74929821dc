"""Reads Blender's lights."""

import math
from dataclasses import dataclass
from typing import Any

import numpy as np

from ..baking.oven import Oven
from ..native import Array, unit
from ..notes import Notes
from ..shading.graph import Triple, is_uniform, triple
from ..shading.images import Images
from ..shading.reader import Reader, node_tree
from ..shading.shaders import emission


@dataclass(frozen=True)
class Lamp:
    """A light in its own space, without scale, where it shines along -z."""

    name: str
    kind: str
    # Watts, or for a sun watts for each square metre.
    power: Triple
    is_seen_by_camera: bool
    # The sides of an area light, and the diameter of a ball.
    size: tuple[float, float]
    is_round: bool
    # Half the angle of a spot's cone, a sun's disk or an area light's spread.
    angle: float
    # That up to which a spot is at full strength.
    inner_angle: float


def rigid(matrix: Array) -> Array:
    """A light's matrix without its scale."""
    z = unit(matrix[:3, 2])
    x = unit(matrix[:3, 0] - z * (matrix[:3, 0] @ z))
    result = matrix.copy()
    result[:3, :3] = np.column_stack([x, np.cross(z, x), z]) if x.any() and z.any() else np.eye(3)
    return result


def tint(light: Any, images: Images, oven: Oven, notes: Notes) -> Triple:
    """The factor that its nodes give."""
    if (tree := node_tree(light)) is None:
        return triple(1.0)
    value = emission(Reader(tree, images, notes).output("Surface"))
    if is_uniform(value):
        return triple(oven.constant(value))
    notes.add("its nodes are left out, as they vary with direction")
    return triple(1.0)


def read(item: Any, matrix: Array, tint: Triple, notes: Notes) -> Lamp:
    light = item.data
    # Rounded, so that a light that only turns is seen to stay the same.
    scale = [float(f"{length:.5g}") for length in np.linalg.norm(matrix[:3, :3], axis=0)]
    is_round, angle, inner_angle = True, 0.0, 0.0
    if light.type == "SUN":
        size, angle = (0.0, 0.0), min(light.angle, math.pi) / 2
        area = math.pi * math.sin(angle) ** 2 or 1.0
    elif light.type == "AREA":
        is_round, angle = light.shape in ("DISK", "ELLIPSE"), min(max(light.spread, 1e-3), math.pi) / 2
        size = (light.size * scale[0], (light.size if light.shape in ("SQUARE", "DISK") else light.size_y) * scale[1])
        area = size[0] * size[1] * (math.pi / 4 if is_round else 1)
    else:
        size = (2 * light.shadow_soft_size,) * 2
        area = math.pi * size[0] ** 2 or 4.0
    if light.type == "SPOT":
        angle, inner_angle = cone(light, scale, notes)
    red, green, blue = power(light, area, tint, notes).tolist()
    return Lamp(item.name, light.type, (red, green, blue), item.visible_camera, size, is_round, angle, inner_angle)


def cone(light: Any, scale: list[float], notes: Notes) -> list[float]:
    """The outer and inner half angles of a spot, which its scale widens."""
    if not math.isclose(scale[0], scale[1], rel_tol=1e-3):
        notes.add("its cone is drawn round")
    widening = math.sqrt(scale[0] * scale[1]) / (scale[2] or 1.0)
    rim = math.cos(light.spot_size / 2)
    cosines = rim, min(rim + (1 - rim) * light.spot_blend, 1.0)
    return [max(math.atan2(math.sqrt(1 - cosine**2) * widening, cosine), 1e-4) for cosine in cosines]


def power(light: Any, area: float, tint: Triple, notes: Notes) -> Array:
    # Blender 4.5 added exposure, temperature and lights that are not normalised.
    watts: Array = np.array(light.color) * tint * light.energy * 2 ** getattr(light, "exposure", 0.0)
    if getattr(light, "use_temperature", False):
        watts *= light.temperature_color
    if not getattr(light, "normalize", True):
        watts *= area
    if area == 0 or getattr(getattr(light, "cycles", None), "is_portal", False):
        watts *= 0
    if watts.min() < 0:
        notes.add("negative light is left out")
    if not light.use_shadow:
        notes.add("it casts shadows")
    return watts.clip(min=0)
