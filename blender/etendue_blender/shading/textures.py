"""From colour and number expressions to native textures: as they are where the format has the nodes, else baked."""

import numpy as np

from ..baking.canvas import ATLAS, Canvas
from ..baking.oven import Oven
from ..native import Array, Table, Texture, picture, transform
from ..notes import Notes
from . import coordinates
from .arithmetic import as_blend, each, grey, is_all, mix
from .graph import SOURCES, Constant, Link, Node, Value, is_uniform, source, triple, upstream
from .images import LINEAR, Image, compact

# The format allows 8 levels of textures and 8 sets of UVs. A clipped image takes a level, and the atlas a set.
MAX_DEPTH = 7
MAX_UV_SETS = 7
WRAPS = {"REPEAT": "repeat", "MIRROR": "mirror", "EXTEND": "clamp", "CLIP": "clamp"}
# One white pixel in a black frame.
WINDOW = picture(np.pad(np.full((1, 1, 4), 255, np.uint8), ((1, 1), (1, 1), (0, 0))))


def literal(constant: Constant, most: float = np.inf) -> Texture:
    clipped = each(lambda channel: min(max(channel, 0.0), most), constant)
    return clipped if isinstance(clipped, float) else list(clipped)


def uv_steps(matrix: Array) -> Table:
    rows = matrix[:2, [0, 1, 3]]
    return {} if (rows == np.eye(2, 3)).all() else {"uv_transform": {"matrix": rows.tolist()}}


class Textures:
    """Those of one material, and what they need of a mesh."""

    def __init__(self, oven: Oven, canvas: Canvas, notes: Notes) -> None:
        self.oven, self.canvas, self.notes = oven, canvas, notes
        self.uv_maps: list[str] = []
        self.color_attribute: str | None = None
        self.is_for_one_mesh = False
        self.baked: dict[tuple[Link, bool], Table] = {}

    def color(self, value: Value) -> Texture:
        return self.texture(value, np.inf)

    def share(self, value: Value) -> Texture:
        return self.number(value, 1.0)

    def number(self, value: Value, most: float = np.inf, precise: bool = False) -> Texture:
        # Where the renderer needs a number it takes the luminance itself.
        to_grey = source(value, "RGBToBW")
        return self.texture(to_grey.inputs["Color"] if to_grey else value, most, precise=precise)

    def plain(self, node: Node, name: str, usual: float) -> float:
        """An input for which the format has no texture."""
        value = node.inputs[name]
        if is_uniform(value):
            return grey(self.oven.constant(value))
        self.notes.about("node", node.name).add(f"{name} cannot vary over a surface, and is taken to be {usual}")
        return usual

    def texture(self, value: Value, most: float, depth: int = 0, precise: bool = False) -> Texture:
        if not isinstance(value, Link) or is_uniform(value):
            return literal(self.oven.constant(value), most)
        if {node.kind for node in upstream(value)} & SOURCES == {"ObjectInfo"}:
            self.is_for_one_mesh = True
            return literal(self.oven.constant(value, self.canvas.owner()), most)
        if table := self.direct(value) or (depth < MAX_DEPTH and self.formula(value, most, depth + 1, precise)):
            return table
        if (value, precise) not in self.baked:
            self.baked[value, precise] = self.bake(value, precise)
        return self.baked[value, precise]

    def uv_set(self, uv_map: str) -> Table:
        if uv_map not in self.uv_maps:
            self.uv_maps.append(uv_map)
        return {"uv_set": index} if (index := self.uv_maps.index(uv_map)) else {}

    def direct(self, link: Value, channel: str = "rgb") -> Table | None:
        """An image or a colour attribute, or one channel of it."""
        if not isinstance(link, Link):
            return None
        node, channel = link.node, "a" if link.output == "Alpha" else channel
        if node.kind == "SeparateColor" and node.settings["mode"] == "RGB":
            return self.direct(node.inputs["Color"], link.output[0].lower())
        if node.kind == "RGBToBW" and (image := source(node.inputs["Color"], "TexImage")):
            return self.direct(node.inputs["Color"]) if image.settings["image"].is_grey else None
        if node.kind == "TexImage" and node.settings["image"].is_native:
            return self.mapped(node.settings["image"], node, channel)
        if node.kind == "VertexColor" and self.color_attribute in (None, node.settings["layer_name"]):
            self.color_attribute = node.settings["layer_name"]
            return {"type": "vertex_color", "channel": channel}
        return None

    def mapped(self, image: Image, node: Node, channel: str = "rgb") -> Table | None:
        """An image, laid on as an Image Texture node lays its own."""
        place = coordinates.of_image(node)
        if place is None or len({*self.uv_maps, place.uv_map}) > MAX_UV_SETS:
            return None
        if channel == "a" and image.pixels.dtype != np.uint8:
            image, channel = image.alpha, "r"
        uv_set, extension = self.uv_set(place.uv_map), node.settings["extension"]
        table = {"image": image.native, "raw": image.space == LINEAR, "wrap": WRAPS[extension], **uv_set}
        table |= uv_steps(place.matrix) | ({} if channel == "rgb" else {"channel": channel})
        if node.settings["interpolation"] == "Closest":
            table["interpolate"] = False
        if extension != "CLIP":
            return table
        to_window = np.array([[1, 0, 0, 1], [0, 1, 0, 1]]) / 3 @ place.matrix
        window = {"image": WINDOW, "wrap": "clamp", "interpolate": False, **uv_set, **uv_steps(to_window)}
        return {"type": "product", "first": table, "second": window}

    def formula(self, link: Link, most: float, depth: int, precise: bool) -> Table | None:
        node = link.node

        def part(value: Value, most: float = most) -> Texture:
            return self.texture(value, most, depth, precise)

        if node.kind == "TexChecker" and (board := self.checkerboard(node)):
            odd, even = (node.inputs["Color1"], node.inputs["Color2"]) if link.output == "Color" else (1.0, 0.0)
            return {**board, "even": part(even), "odd": part(odd)}
        # Baking the parts of a formula one by one pays only if some of them need none.
        keeps_detail = any(each.kind in ("TexImage", "TexChecker", "VertexColor") for each in upstream(link))
        if not keeps_detail or any(min(triple(v)) < 0 for v in node.inputs.values() if isinstance(v, float | tuple)):
            return None
        if node.kind == "Invert" and is_all(node.inputs["Fac"], 1.0):
            return {"type": "mix", "first": 1.0, "second": 0.0, "weight": part(node.inputs["Color"], 1.0)}
        blend = as_blend(node)
        if blend and blend.mode == "MIX":
            first, second, weight = part(blend.first), part(blend.second), part(blend.factor, 1.0)
            return {"type": "mix", "first": first, "second": second, "weight": weight}
        if blend and blend.mode == "MULTIPLY":
            factor = mix(blend.factor, 1.0, blend.second)
            return {"type": "product", "first": part(blend.first, np.inf), "second": part(factor, np.inf)}
        return None

    def checkerboard(self, node: Node) -> Table | None:
        place, scale = coordinates.of_texture(node), node.inputs["Scale"]
        if place is None or place.origin == "Attribute" or not isinstance(scale, float):
            return None
        # Like Cycles, this moves the cells a little, so that a face between two layers lies in one of them.
        cells = np.diag([*triple(scale * (1 - 2e-5)), 1.0]) @ place.matrix
        cells[:3, 3] += 1e-5
        if place.origin == "UV":
            if cells[2, :2].any():
                return None
            cells[0, 3] += np.floor(cells[2, 3])
            return {"type": "checkerboard", **uv_steps(cells / 2)} if not self.uv_set(place.uv_map) else None
        if place.origin == "Generated":
            self.is_for_one_mesh = True
            cells = cells @ self.canvas.to_generated()
        if np.linalg.det(cells) == 0:
            return None
        return {"type": "solid_checkerboard", "transform": transform(np.linalg.inv(cells))}

    def bake(self, link: Link, precise: bool) -> Table:
        store = Image if precise else compact
        # Baked in its images' own space, it keeps their detail however often they repeat.
        images = alike_images(link)
        if images and (table := self.mapped(store(self.oven.over_images(link, images)), images[0])):
            return table
        return self.on_atlas(store(self.canvas.bake(link)))

    def on_atlas(self, image: Image) -> Table:
        self.is_for_one_mesh = True
        return {"image": image.native, "raw": image.space == LINEAR, "wrap": "clamp", **self.uv_set(ATLAS)}


def alike_images(link: Link) -> list[Node]:
    """The Image Texture nodes of an expression, if it depends on nothing else and they all lie in the same way."""
    nodes = upstream(link, stop=lambda node: node.kind == "TexImage")
    images = [node for node in nodes if node.kind == "TexImage"]
    places = [coordinates.of_image(image) for image in images]
    ways = {(place and place.key(), image.settings["extension"]) for place, image in zip(places, images, strict=True)}
    is_alike = len(ways) == 1 and all(places) and images[0].settings["extension"] != "CLIP"
    return images if is_alike and not any(node.kind in SOURCES for node in nodes) else []
