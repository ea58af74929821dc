"""Reads Blender's node trees into graphs."""

from typing import Any

import bpy
import numpy as np

from ..notes import Notes
from .arithmetic import converted, folded
from .graph import Link, Node, Value
from .images import Images
from .stand_ins import stand_in

# These say nothing of a node's value.
IGNORED_SETTINGS = {"color_mapping", "image_user", "rna_type", "select"}


def node_tree(owner: Any) -> Any:
    """That of a material, world or light, if it is in use. From Blender 5 on, the first two always use theirs."""
    is_optional = bpy.app.version < (5, 0) or (isinstance(owner, bpy.types.Light) and bpy.app.version < (5, 1))
    return None if is_optional and not owner.use_nodes else owner.node_tree


def is_animated(owner: Any) -> bool:
    return bool(owner and owner.animation_data and (owner.animation_data.action or owner.animation_data.drivers))


def own_value(socket: Any) -> Value:
    if socket.type in ("VALUE", "INT", "BOOLEAN"):
        return float(socket.default_value)
    if socket.type == "RGBA" or (socket.type == "VECTOR" and not socket.hide_value):
        x, y, z = [*socket.default_value, 0.0][:3]
        return (x, y, z)
    return None


def matching(sockets: Any, socket: Any) -> Any:
    return next((other for other in sockets if other.identifier == socket.identifier), None)


class Reader:
    """Reads one tree, as it is used by one group node or by a material, world or light."""

    def __init__(self, tree: Any, images: Images, notes: Notes, outer: "tuple[Reader, Any] | None" = None) -> None:
        self.tree, self.images, self.notes, self.outer = tree, images, notes, outer
        self.is_world: bool = outer[0].is_world if outer else False
        self.links = {link.to_socket: link for link in tree.links if link.is_valid and not link.is_muted}
        self.used_outputs = {link.from_socket for link in self.links.values()}
        self.nodes: dict[str, Node] = {}
        self.groups: dict[str, Reader] = {}

    def output(self, name: str) -> Value:
        """What is linked to the output node that Cycles would use."""
        node = self.tree.get_output_node("CYCLES")
        return self.value(node.inputs[name]) if node and node.inputs[name] in self.links else None

    def value(self, socket: Any) -> Value:
        origin = self.origin(socket)
        if origin is None:
            return own_value(socket)
        value = self.given_by(origin.node, origin)
        return converted(value, origin.type, socket.type)

    def origin(self, socket: Any) -> Any:
        """The output that feeds an input, past reroutes and muted nodes."""
        while link := self.links.get(socket):
            node = link.from_node
            if node.type == "REROUTE":
                socket = node.inputs[0]
            elif node.mute:
                passing = (inner.from_socket for inner in node.internal_links if inner.to_socket == link.from_socket)
                socket = next(passing, None)
            else:
                return link.from_socket if link.from_socket.enabled else None
        return None

    def given_by(self, node: Any, socket: Any) -> Value:
        if node.type == "GROUP_INPUT" and self.outer:
            reader, group = self.outer
            return reader.value(matching(group.inputs, socket))
        if hasattr(node, "node_tree"):
            return self.given_by_group(node, socket)
        if node.type in ("RGB", "VALUE"):
            return own_value(socket)
        notes = self.notes.about("node", node.label or node.name)
        if node.type == "LIGHT_FALLOFF":
            if socket.identifier != "Quadratic" or own_value(node.inputs["Smooth"]):
                notes.add("light always falls off with the square of the distance")
            return self.value(node.inputs["Strength"])
        if (constant := stand_in(node, socket, self.is_world, notes)) is not None:
            return constant
        if node.type in ("TEX_IMAGE", "TEX_ENVIRONMENT") and not self.images.read(node.image, notes):
            return 1.0 if socket.identifier == "Alpha" else (1.0, 0.0, 1.0)
        if node.name not in self.nodes:
            self.nodes[node.name] = self.node(node)
        return folded(Link(self.nodes[node.name], socket.identifier))

    def given_by_group(self, node: Any, socket: Any) -> Value:
        inner = node.node_tree.nodes if node.node_tree else ()
        output = next((each for each in inner if each.type == "GROUP_OUTPUT" and each.is_active_output), None)
        if output is None:
            self.notes.about("node", node.name).add("its group is missing or has no output")
            return own_value(socket)
        if node.name not in self.groups:
            notes = self.notes.about("group", node.node_tree.name)
            self.groups[node.name] = Reader(node.node_tree, self.images, notes, (self, node))
        return self.groups[node.name].value(matching(output.inputs, socket))

    def node(self, node: Any) -> Node:
        kind = node.bl_idname.removeprefix("ShaderNode")
        inputs = {socket.identifier: self.value(socket) for socket in node.inputs if socket.enabled}
        if kind.startswith("Tex") and kind != "TexWhiteNoise" and inputs.get("Vector", 0.0) is None:
            inputs["Vector"] = Link(Node("TexCoord"), "UV" if kind == "TexImage" else "Generated")
        settings = self.settings(node, set(bpy.types.ShaderNode.bl_rna.properties.keys()))
        if kind == "TexImage":
            settings["image"] = settings["image"].as_seen(alpha_is_used=node.outputs["Alpha"] in self.used_outputs)
        return Node(kind, inputs, settings, node.label or node.name)

    def settings(self, struct: Any, skipped: set[str]) -> dict[str, Any]:
        found: dict[str, Any] = {}
        for key, about in struct.bl_rna.properties.items():
            if key in skipped or key in IGNORED_SETTINGS or (value := getattr(struct, key)) is None:
                continue
            if isinstance(value, bpy.types.Image):
                found[key] = self.images.read(value, self.notes)
            elif isinstance(value, bpy.types.Object):
                found[key] = np.array(value.matrix_world)
            elif about.type == "POINTER":
                found[key] = self.settings(value, set())
            elif about.type == "COLLECTION":
                found[key] = [self.settings(item, set()) for item in value]
            elif not about.is_readonly:
                found[key] = tuple(value) if getattr(about, "is_array", False) else value
        return found
