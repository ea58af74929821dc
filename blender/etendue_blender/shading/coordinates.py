"""Texture coordinates that are an affine map of something that the renderer knows."""

from dataclasses import dataclass

import numpy as np
from mathutils import Euler

from ..native import Array
from .graph import Link, Node, Triple, Value, triple


@dataclass
class Coordinates:
    # "UV", "Attribute", "Generated" or "Object".
    origin: str
    matrix: Array
    # Empty for the mesh's default one.
    uv_map: str = ""

    def key(self) -> tuple[str, str, bytes]:
        return self.origin, self.uv_map, self.matrix.tobytes()


def mapping(kind: str, location: Triple, rotation: Triple, scale: Triple) -> Array | None:
    matrix = np.eye(4)
    matrix[:3, :3] = np.array(Euler(rotation).to_matrix()) * scale
    if kind != "VECTOR":
        matrix[:3, 3] = location
    if kind == "TEXTURE":
        return np.linalg.inv(matrix) if all(scale) else None
    return None if kind == "NORMAL" else matrix


def coordinates(value: Value) -> Coordinates | None:
    if not isinstance(value, Link):
        return None
    node = value.node
    if node.kind == "UVMap":
        return Coordinates("UV", np.eye(4), node.settings["uv_map"])
    if node.kind == "Attribute" and value.output == "Vector" and node.settings["attribute_name"]:
        # That is how geometry nodes hand over their UVs.
        return Coordinates("Attribute", np.eye(4), node.settings["attribute_name"])
    if node.kind == "TexCoord" and value.output in ("UV", "Generated", "Object"):
        is_foreign = value.output == "Object" and "object" in node.settings
        return None if is_foreign else Coordinates(value.output, np.eye(4))
    if node.kind != "Mapping" or (inner := coordinates(node.inputs["Vector"])) is None:
        return None
    steps = [node.inputs.get(name, 0.0) for name in ("Location", "Rotation", "Scale")]
    known = [triple(step) for step in steps if isinstance(step, float | tuple)]
    matrix = mapping(node.settings["vector_type"], *known) if len(known) == 3 else None
    return None if matrix is None else Coordinates(inner.origin, matrix @ inner.matrix, inner.uv_map)


def of_texture(node: Node) -> Coordinates | None:
    """Those at which a texture node is read, with the mapping that it has in the sidebar."""
    found, own = coordinates(node.inputs["Vector"]), node.settings["texture_mapping"]
    matrix = mapping(own["vector_type"], own["translation"], own["rotation"], own["scale"])
    swaps_axes = [own[f"mapping_{axis}"] for axis in "xyz"] != ["X", "Y", "Z"]
    if found is None or matrix is None or swaps_axes or own["use_min"] or own["use_max"]:
        return None
    return Coordinates(found.origin, matrix @ found.matrix, found.uv_map)


def of_image(node: Node) -> Coordinates | None:
    """Those of an Image Texture node, if it lies flat on a UV map."""
    found = of_texture(node)
    if found is None or node.settings["projection"] != "FLAT":
        return None
    # Only the x and y of an attribute reach the renderer.
    return found if found.origin == "UV" or (found.origin == "Attribute" and not found.matrix[:2, 2].any()) else None
