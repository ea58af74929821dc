"""From Normal inputs to reliefs. The renderer takes a relief's directions from the first set of UVs."""

from ..baking.canvas import ATLAS
from ..native import Table
from . import coordinates
from .arithmetic import mix
from .graph import SOURCES, Link, Node, Value, source, upstream
from .images import Image
from .textures import Textures

FLAT = (0.5, 0.5, 1.0)


def is_flat(normal: Value) -> bool:
    return not isinstance(normal, Link) or (normal.node.kind, normal.output) == ("NewGeometry", "Normal")


def uv_map_of(normal: Link) -> str:
    """The UV map along which the renderer can follow a relief. For the atlas, it must be baked."""
    node = normal.node
    numbers = [node.inputs.get(name, 0.0) for name in ("Strength", "Distance")]
    if not all(isinstance(number, float) for number in numbers):
        return ATLAS
    if node.kind == "NormalMap" and node.settings["space"] == "TANGENT":
        return str(node.settings["uv_map"])
    if node.kind != "Bump" or not is_flat(node.inputs["Normal"]):
        return ATLAS
    nodes = upstream(node.inputs["Height"], stop=lambda each: each.kind == "TexImage")
    images = [each for each in nodes if each.kind == "TexImage"]
    # The slope between nearest pixels is 0.
    places = [coordinates.of_image(each) if each.settings["interpolation"] != "Closest" else None for each in images]
    uv_maps = {place.uv_map if place else ATLAS for place in places}
    return uv_maps.pop() if len(uv_maps) == 1 and not any(each.kind in SOURCES for each in nodes) else ATLAS


class Reliefs:
    """Those of one material. Make this before any texture, so that it can choose the first set of UVs."""

    def __init__(self, shader: Value, displacement: Value, textures: Textures) -> None:
        self.textures = textures
        self.default = self.displaced(displacement)
        shaders = [node for node in upstream(shader) if node.kind.startswith(("Bsdf", "Subsurface"))]
        normals = [self.default, *(node.inputs.get(name) for node in shaders for name in ("Normal", "Coat Normal"))]
        uv_maps = {uv_map_of(link) for normal in normals if (link := self.tilting(normal))}
        self.is_baked = ATLAS in uv_maps or len(uv_maps) > 1
        self.known: dict[Link, Table] = {}
        if uv_maps:
            textures.uv_set(ATLAS if self.is_baked else uv_maps.pop())

    def displaced(self, displacement: Value) -> Value:
        if not isinstance(displacement, Link):
            return None
        node = displacement.node
        if node.kind != "Displacement":
            self.textures.notes.about("node", node.name).add("only a Displacement node's displacement is carried")
            return None
        inputs = {"Strength": 1.0, "Distance": node.inputs["Scale"], "Height": node.inputs["Height"], "Normal": None}
        if node.settings["space"] == "OBJECT" and isinstance(inputs["Distance"], float):
            self.textures.is_for_one_mesh = True
            inputs["Distance"] *= self.textures.canvas.scale()
        return Link(Node("Bump", inputs, {"invert": False}, node.name), "Normal")

    def tilting(self, normal: Value) -> Link | None:
        """What is left of a normal without the nodes that do nothing."""
        while node := source(normal, "Bump", "Bevel"):
            if node.kind == "Bevel":
                self.textures.notes.about("node", node.name).add("bevels are left out")
            elif isinstance(node.inputs["Height"], Link):
                break
            normal = node.inputs["Normal"]
        return normal if isinstance(normal, Link) and not is_flat(normal) else None

    def of(self, normal: Value, key: str = "relief") -> Table:
        link = self.tilting(normal) or self.tilting(self.default)
        if link and link not in self.known:
            self.known[link] = self.relief(link)
        return {key: self.known[link]} if link else {}

    def relief(self, link: Link) -> Table:
        node, textures = link.node, self.textures
        if self.is_baked:
            return {"type": "normal_map", "normals": textures.on_atlas(Image(textures.canvas.bake_normal(link)))}
        strength = max(textures.plain(node, "Strength", 1.0), 0.0)
        if node.kind == "NormalMap":
            # Up to a strength of 1, Cycles blends with the flat normal. Past it, it stretches x and y.
            normals = textures.color(mix(min(strength, 1.0), FLAT, node.inputs["Color"]))
            return {"type": "normal_map", "normals": normals, "strength": max(strength, 1.0)}
        scale = strength * textures.plain(node, "Distance", 1.0) * (-1 if node.settings["invert"] else 1)
        height = textures.number(node.inputs["Height"], precise=True)
        return {"type": "bump", "height": height, "scale": scale, "mirror_back": True}
