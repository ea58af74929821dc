"""The world: a colour, an environment map, or else a map that is baked from its nodes."""

from typing import Any

import numpy as np

from ..baking.oven import Oven
from ..native import Y_UP, Array, Table, picture, transform
from ..notes import Notes
from ..shading import coordinates
from ..shading.graph import Link, Value, is_uniform, source
from ..shading.images import Images
from ..shading.reader import Reader, node_tree
from ..shading.shaders import emission
from ..shading.textures import literal

# The middle of the renderer's map is +z and its top +y. In Blender they are +x and +z.
MAP_TO_BLENDER = np.array([[0.0, 0, 1, 0], [1, 0, 0, 0], [0, 1, 0, 0], [0, 0, 0, 1]])


def mapped(pixels: Array, lookup: Array) -> Table:
    """`lookup` takes a direction of the world to that at which the map is read."""
    turn = Y_UP @ lookup.T @ MAP_TO_BLENDER
    return {"image": picture(pixels), "layout": "lat_long", "transform": transform(turn)}


def environment_map(color: Value) -> Table | None:
    """If it is a plain Environment Texture that is at most turned or mirrored."""
    node = source(color, "TexEnvironment")
    if node is None or node.settings["projection"] != "EQUIRECTANGULAR" or not node.settings["image"].is_native:
        return None
    place = coordinates.of_texture(node)
    if place is None or place.origin not in ("Generated", "Object") or place.matrix[:3, 3].any():
        return None
    lookup = np.eye(4)
    lookup[:3, :3] = place.matrix[:3, :3] / (np.linalg.norm(place.matrix[:3, 0]) or 1.0)
    is_rigid = np.allclose(lookup @ lookup.T, np.eye(4), atol=1e-4)
    return mapped(node.settings["image"].linear(), lookup) if is_rigid else None


def environment(world: Any, images: Images, oven: Oven, notes: Notes) -> Table | None:
    if world is None:
        return None
    if (tree := node_tree(world)) is None:
        return {"radiance": list(world.color)}
    notes = notes.about("World", world.name)
    reader = Reader(tree, images, notes)
    reader.is_world = True
    if isinstance(volume := reader.output("Volume"), Link):
        notes.about("node", volume.node.name).add("volumes are left out")
    surface = reader.output("Surface")
    radiance = emission(surface)
    if not isinstance(surface, Link) or is_uniform(radiance):
        constant = literal(oven.constant(radiance))
        return {"radiance": constant} if constant else None
    node = source(surface, "Background", "Emission")
    if node and is_uniform(node.inputs["Strength"]) and (table := environment_map(node.inputs["Color"])):
        return table | {"radiance": literal(oven.constant(node.inputs["Strength"]))}
    return mapped(oven.sky(surface), np.eye(4))
