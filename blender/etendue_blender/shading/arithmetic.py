"""Builds expressions, and works out at once the commonest of those that are constant."""

import operator
from collections.abc import Callable
from dataclasses import dataclass

from .graph import Constant, Link, Node, Value, triple

LUMINANCE = (0.2126, 0.7152, 0.0722)

OPERATIONS: dict[str, Callable[[float, float], float]] = {
    "ADD": operator.add,
    "SUBTRACT": operator.sub,
    "MULTIPLY": operator.mul,
    "DIVIDE": lambda a, b: a / b if b else 0.0,
    "MINIMUM": min,
    "MAXIMUM": max,
}


@dataclass
class Blend:
    """What Blender's two Mix nodes have in common."""

    mode: str
    factor: Value
    first: Value
    second: Value


def as_blend(node: Node) -> Blend | None:
    inputs, settings = node.inputs, node.settings
    if settings.get("use_clamp") or settings.get("clamp_result") or not settings.get("clamp_factor", True):
        return None
    match node.kind, settings.get("data_type"), settings.get("operation"):
        case "MixRGB", _, _:
            return Blend(settings["blend_type"], inputs["Fac"], inputs["Color1"], inputs["Color2"])
        case "Mix", "RGBA", _:
            return Blend(settings["blend_type"], inputs["Factor_Float"], inputs["A_Color"], inputs["B_Color"])
        case "Mix", "FLOAT", _:
            return Blend("MIX", inputs["Factor_Float"], inputs["A_Float"], inputs["B_Float"])
        case "Math", _, "MULTIPLY":
            return Blend("MULTIPLY", 1.0, inputs["Value"], inputs["Value_001"])
    return None


def grey(constant: Constant) -> float:
    if isinstance(constant, float):
        return constant
    return constant[0] if len(set(constant)) == 1 else sum(map(operator.mul, constant, LUMINANCE))


def each(function: Callable[..., float], *constants: Constant) -> Constant:
    red, green, blue = map(function, *map(triple, constants))
    return red if red == green == blue else (red, green, blue)


def folded(link: Link) -> Value:
    node = link.node
    if (blend := as_blend(node)) and isinstance(blend.factor, float):
        share = min(max(blend.factor, 0.0), 1.0)
        if share == 0 or (share == 1 and blend.mode == "MIX"):
            return blend.second if share else blend.first
        combine = (lambda _, b: b) if blend.mode == "MIX" else OPERATIONS.get(blend.mode)
        if combine and isinstance(blend.first, float | tuple) and isinstance(blend.second, float | tuple):
            return each(lambda a, b: a + share * (combine(a, b) - a), blend.first, blend.second)
    match node.kind, list(node.inputs.values()):
        case "Math", [float(a), float(b), *_] if node.settings["operation"] in OPERATIONS:
            result = OPERATIONS[node.settings["operation"]](a, b)
            return min(max(result, 0.0), 1.0) if node.settings.get("use_clamp") else result
        case "CombineXYZ", [float(x), float(y), float(z)]:
            return (x, y, z)
        case "RGBToBW", [float() | tuple() as color]:
            return grey(color)
        case "Gamma", [float() | tuple() as color, float(power)]:
            return each(lambda channel: channel**power if channel > 0 else channel, color)
    return link


def is_all(value: Value, number: float) -> bool:
    return isinstance(value, float | tuple) and triple(value) == triple(number)


def blended(mode: str, factor: Value, first: Value, second: Value) -> Value:
    node = Node("MixRGB", {"Fac": factor, "Color1": first, "Color2": second}, {"blend_type": mode})
    return folded(Link(node, "Color"))


def mix(factor: Value, first: Value, second: Value) -> Value:
    return first if first == second else blended("MIX", factor, first, second)


def times(first: Value, second: Value) -> Value:
    for one, other in ((first, second), (second, first)):
        if is_all(one, 0.0) or is_all(other, 1.0):
            return one
    return blended("MULTIPLY", 1.0, first, second)


def plus(first: Value, second: Value) -> Value:
    if is_all(first, 0.0) or is_all(second, 0.0):
        return second if is_all(first, 0.0) else first
    return blended("ADD", 1.0, first, second)


def square_root(color: Value) -> Value:
    return folded(Link(Node("Gamma", {"Color": color, "Gamma": 0.5}), "Color"))


def converted(value: Value, given: str, wanted: str) -> Value:
    """Spells out what Blender does where a link joins sockets of two types."""
    if wanted == "SHADER" and given != "SHADER":
        return Link(Node("Emission", {"Color": value, "Strength": 1.0}), "Emission")
    if given == "SHADER" and wanted != "SHADER":
        return 0.0
    if value is None or wanted not in ("VALUE", "INT", "BOOLEAN") or given not in ("RGBA", "VECTOR"):
        return value
    if given == "RGBA":
        return folded(Link(Node("RGBToBW", {"Color": value}), "Val"))
    if not isinstance(value, Link):
        return sum(triple(value)) / 3
    mean = Node("VectorMath", {"Vector": value, "Vector_001": triple(1 / 3)}, {"operation": "DOT_PRODUCT"})
    return Link(mean, "Value")
