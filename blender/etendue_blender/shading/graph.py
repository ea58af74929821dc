"""A node tree as plain data, with no groups, reroutes or muted nodes left in it."""

from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any

Triple = tuple[float, float, float]
Constant = float | Triple

# The nodes through which a point or a direction comes into an expression.
SOURCES = {
    "Attribute",
    "Bevel",
    "Bump",
    "Displacement",
    "NewGeometry",
    "NormalMap",
    "ObjectInfo",
    "Tangent",
    "TexCoord",
    "TexSky",
    "UVMap",
    "VectorDisplacement",
    "VectorTransform",
    "VertexColor",
}


@dataclass(eq=False)
class Node:
    # Blender's type without "ShaderNode".
    kind: str
    # By the sockets' identifiers, which unlike their names are unique and stable.
    inputs: dict[str, "Value"] = field(default_factory=dict)
    settings: dict[str, Any] = field(default_factory=dict)
    name: str = ""


@dataclass(frozen=True)
class Link:
    node: Node
    output: str


# None is an empty shader socket, or a vector socket that stands for the surface's own normal or tangent.
Value = Link | Constant | None


def source(value: Value, *kinds: str) -> Node | None:
    """The node that gives a value, if it is of one of these kinds."""
    return value.node if isinstance(value, Link) and value.node.kind in kinds else None


def upstream(value: Value, stop: Callable[[Node], bool] = lambda _: False) -> list[Node]:
    """All nodes that a value depends on, each once, without looking behind those at which to `stop`."""
    found: dict[Node, None] = {}
    waiting = [value]
    while waiting:
        link = waiting.pop()
        if isinstance(link, Link) and link.node not in found:
            found[link.node] = None
            if not stop(link.node):
                waiting.extend(link.node.inputs.values())
    return list(found)


def is_uniform(value: Value) -> bool:
    return not any(node.kind in SOURCES for node in upstream(value))


def depends_on_object(value: Value) -> bool:
    """Whether it differs between two objects that share a mesh."""
    links = (link for node in upstream(value) for link in node.inputs.values() if isinstance(link, Link))
    return any(
        link.node.kind == "ObjectInfo"
        or (link.node.kind == "NewGeometry" and link.output in ("Position", "Normal", "True Normal"))
        or (link.output == "Object" and "object" in link.node.settings)
        for link in links
    )


def triple(constant: Constant) -> Triple:
    return constant if isinstance(constant, tuple) else (constant, constant, constant)
