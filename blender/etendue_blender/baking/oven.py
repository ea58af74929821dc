"""What can be asked of the second Blender, which starts when it is first needed."""

from collections.abc import Callable
from typing import Any

from ..native import Array, Table
from ..shading.graph import Constant, Link, Node, Value, upstream
from ..shading.images import Image
from .process import Process


def describe(link: Link, unmapped: list[Node] | None = None) -> Table:
    """A graph in builtin types. The `unmapped` image nodes are read at the plain UVs."""
    unmapped = unmapped or []
    nodes = upstream(link, stop=unmapped.__contains__)
    numbers = {node: number for number, node in enumerate(nodes)}

    def entry(node: Node) -> Table:
        inputs = {} if node in unmapped else node.inputs
        settings = {key: value for key, value in node.settings.items() if key != "texture_mapping" or inputs}
        if isinstance(image := settings.get("image"), Image):
            settings["image"] = (image.pixels, image.space)
        return {
            "kind": node.kind,
            "settings": settings,
            "constants": {key: value for key, value in inputs.items() if isinstance(value, float | tuple)},
            "links": {key: (numbers[to.node], to.output) for key, to in inputs.items() if isinstance(to, Link)},
        }

    return {"nodes": [entry(node) for node in nodes], "result": (0, link.output)}


class Oven:
    """`check` is called while it waits, and may raise. Pictures are rows of linear RGBA, from the bottom."""

    def __init__(self, size: int, check: Callable[[], None]) -> None:
        self.size, self.check = size, check
        self.process: Process | None = None
        self.constants: dict[Link, Constant] = {}

    def call(self, function: str, *arguments: object) -> Any:
        self.process = self.process or Process(self.check)
        return self.process.call(function, *arguments)

    def close(self) -> None:
        if self.process:
            self.process.close()

    def constant(self, value: Value, owner: Table | None = None) -> Constant:
        """The value of an expression that is the same everywhere, or all over the object that `owner` describes."""
        if not isinstance(value, Link):
            return value or 0.0
        if owner or value not in self.constants:
            red, green, blue, _ = self.call("square", describe(value), 1, 1, owner)[0, 0].tolist()
            self.constants[value] = (red, green, blue)
        return self.constants[value]

    def over_images(self, link: Link, images: list[Node]) -> Array:
        height, width = (max(node.settings["image"].pixels.shape[axis] for node in images) for axis in (0, 1))
        pixels: Array = self.call("square", describe(link, images), width, height)
        return pixels.clip(min=0)

    def sky(self, link: Link) -> Array:
        """A map by latitude and longitude, laid out as Blender's own."""
        # A sun is a few pixels wide, and needs several samples in each to keep its strength.
        has_sun = any(node.settings.get("sun_disc") for node in upstream(link))
        pixels: Array = self.call("sky", describe(link), self.size, 16 if has_sun else 1)
        return pixels.clip(min=0)
