"""In the second Blender: makes nodes and meshes from their descriptions."""

from typing import Any

import bpy
import numpy as np
from mathutils import Matrix

from ..native import Array, Table


def socket(sockets: Any, identifier: str) -> Any:
    return next(each for each in sockets if each.identifier == identifier)


def graph(tree: Any, description: Table) -> Any:
    """Returns the socket of its result."""
    nodes = [tree.nodes.new(f"ShaderNode{entry['kind']}") for entry in description["nodes"]]
    for node, entry in zip(nodes, description["nodes"], strict=True):
        restore(node, entry["settings"])
    for node, entry in zip(nodes, description["nodes"], strict=True):
        for identifier, constant in entry["constants"].items():
            fill(socket(node.inputs, identifier), constant)
        for identifier, (number, output) in entry["links"].items():
            tree.links.new(socket(nodes[number].outputs, output), socket(node.inputs, identifier))
    number, output = description["result"]
    return socket(nodes[number].outputs, output)


def fill(target: Any, constant: Any) -> None:
    channels = np.broadcast_to(constant, 3).tolist()
    if target.type in ("RGBA", "VECTOR"):
        target.default_value = [*channels, 1.0][: len(target.default_value)]
    else:
        target.default_value = type(target.default_value)(channels[0])


def restore(struct: Any, settings: Table) -> None:
    for key, value in settings.items():
        if key == "image":
            struct.image = image(*value)
        elif key == "object":
            struct.object = bpy.data.objects.new("", None)
            struct.object.matrix_world = Matrix(value.tolist())
            bpy.context.scene.collection.objects.link(struct.object)
        elif isinstance(value, dict):
            restore(getattr(struct, key), value)
        elif isinstance(value, list):
            restore_items(getattr(struct, key), key, value)
        elif getattr(struct, key) != value:
            setattr(struct, key, value)
    if isinstance(struct, bpy.types.CurveMapping):
        struct.update()


def restore_items(items: Any, key: str, settings: list[Table]) -> None:
    """A ramp's elements and a curve's points. A ramp sorts itself, so its elements start at the far end."""
    while len(items) < len(settings):
        items.new(*([1.0] if key == "elements" else [1.0, 1.0]))
    while len(items) > len(settings):
        items.remove(items[-1])
    for index, each in enumerate(settings):
        restore(items[index], each)


def image(pixels: Array, space: str) -> Any:
    height, width, _ = pixels.shape
    is_float = pixels.dtype != np.uint8
    made = bpy.data.images.new("", width, height, alpha=True, float_buffer=is_float)
    made.colorspace_settings.name, made.alpha_mode = space, "CHANNEL_PACKED"
    made.pixels.foreach_set(pixels.ravel() if is_float else pixels.ravel() / np.float32(255))
    # Cycles would otherwise make a generated image anew.
    made.pack()
    return made


def mesh_object(description: Table) -> Any:
    mesh, vertices = bpy.data.meshes.new(""), description["vertices"]
    mesh.vertices.add(len(description["positions"]))
    mesh.vertices.foreach_set("co", description["positions"].ravel())
    mesh.loops.add(len(vertices))
    mesh.loops.foreach_set("vertex_index", vertices)
    mesh.polygons.add(len(vertices) // 3)
    mesh.polygons.foreach_set("loop_start", np.arange(0, len(vertices), 3, dtype=np.int32))
    mesh.update(calc_edges=True)
    for name, uvs in description["uv_maps"].items():
        mesh.attributes.new(name, "FLOAT2", "CORNER").data.foreach_set("vector", uvs.ravel())
    if description["uv_maps"]:
        mesh.uv_layers[description["default_uv_map"]].active_render = True
    else:
        mesh.attributes.new("UVMap", "FLOAT2", "CORNER")
    mesh.use_auto_texspace = False
    mesh.texspace_location, mesh.texspace_size = description["texture_space"]
    item = bpy.data.objects.new("", mesh)
    restore(item, description["owner"])
    bpy.context.scene.collection.objects.link(item)
    return item
