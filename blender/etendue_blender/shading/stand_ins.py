"""Constants for the nodes that no texture can hold, as they depend on the ray or on the rest of the scene."""

from typing import Any

from ..notes import Notes
from .graph import Constant

# What a ball shows on average, at the nodes' default settings.
BY_RAY: dict[tuple[str, str], Constant] = {
    ("FRESNEL", "Fac"): 0.09,
    ("LAYER_WEIGHT", "Fresnel"): 0.16,
    ("LAYER_WEIGHT", "Facing"): 0.33,
    ("NEW_GEOMETRY", "Incoming"): (0.0, 0.0, 1.0),
    ("TEX_COORD", "Camera"): 0.0,
    ("TEX_COORD", "Window"): 0.5,
    ("TEX_COORD", "Reflection"): (0.0, 0.0, 1.0),
}
OF_WHOLE_NODE = {
    "AMBIENT_OCCLUSION": 1.0,
    "CAMERA": 1.0,
    "HAIR_INFO": 0.0,
    "LIGHT_PATH": 0.0,
    "PARTICLE_INFO": 0.0,
    "POINT_INFO": 0.0,
    "SCRIPT": 0.0,
    "SHADERTORGB": 0.5,
    "TEX_IES": 1.0,
    "TEX_POINTDENSITY": 0.0,
    "VOLUME_INFO": 0.0,
    "WIREFRAME": 0.0,
}


def stand_in(node: Any, socket: Any, is_world: bool, notes: Notes) -> Constant | None:
    constant = BY_RAY.get((node.type, socket.identifier), OF_WHOLE_NODE.get(node.type))
    # A surface should look as the camera sees it, and a world should shine as surfaces see it.
    if node.type == "LIGHT_PATH" and socket.identifier == ("Is Diffuse Ray" if is_world else "Is Camera Ray"):
        constant = 1.0
    if node.type == "ATTRIBUTE" and node.attribute_type != "GEOMETRY":
        constant = 0.0
    if not node.bl_idname.startswith("ShaderNode") and socket.type != "SHADER":
        constant = 0.0
    if constant is not None:
        notes.add(f"{socket.name} cannot be carried, and is taken to be {constant}")
    return constant
