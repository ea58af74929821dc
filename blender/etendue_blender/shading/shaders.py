"""Splits a tree of shaders into what it scatters, a native material, and what it emits."""

from ..native import Table
from . import microfacets
from .arithmetic import is_all, mix, plus, times
from .graph import Link, Node, Value, triple
from .principled import mixed, principled
from .relief import Reliefs
from .textures import Textures

BLACK: Table = {"type": "diffuse", "color": 0.0}
CLEAR: Table = {**BLACK, "opacity": 0.0}
GLOSSY = {
    "BsdfAnisotropic": microfacets.glossy,
    "BsdfMetallic": microfacets.metallic,
    "BsdfGlass": microfacets.glass,
    "BsdfRefraction": microfacets.glass,
}


def emission(shader: Value) -> Value:
    if not isinstance(shader, Link):
        return 0.0
    inputs = shader.node.inputs
    match shader.node.kind:
        case "Emission" | "Background":
            return times(inputs["Color"], inputs["Strength"])
        case "BsdfPrincipled":
            return times(times(inputs["Emission Color"], inputs["Emission Strength"]), inputs["Alpha"])
        case "MixShader":
            return mix(inputs["Fac"], emission(inputs["Shader"]), emission(inputs["Shader_001"]))
        case "AddShader":
            return plus(emission(inputs["Shader"]), emission(inputs["Shader_001"]))
    return 0.0


def scatters(shader: Value) -> bool:
    if not isinstance(shader, Link) or shader.node.kind in ("Emission", "Background"):
        return False
    is_nest = shader.node.kind in ("MixShader", "AddShader")
    return not is_nest or any(scatters(shader.node.inputs[name]) for name in ("Shader", "Shader_001"))


def is_backfacing(value: Value) -> bool:
    return isinstance(value, Link) and value.output == "Backfacing"


class Shaders:
    def __init__(self, textures: Textures, reliefs: Reliefs) -> None:
        self.textures, self.reliefs = textures, reliefs

    def material(self, shader: Value, gain: float = 1.0) -> Table:
        """`gain` is a factor on all that it scatters."""
        if not isinstance(shader, Link) or not scatters(shader):
            return BLACK
        node = shader.node
        if gain != 1 and node.kind in ("BsdfPrincipled", "BsdfTransparent"):
            self.textures.notes.about("node", node.name).add("adding it to another BSDF is approximate")
        match node.kind:
            case "MixShader":
                return self.mix(node, gain)
            case "AddShader":
                return self.add(node, gain)
            case "BsdfPrincipled":
                return principled(node, gain, self.textures, self.reliefs)
            case "BsdfTransparent":
                return self.transparent(node)
        model = GLOSSY[node.kind](node, gain, self.textures) if node.kind in GLOSSY else self.matte(node, gain)
        return model | self.reliefs.of(node.inputs.get("Normal"))

    def mix(self, node: Node, gain: float) -> Table:
        factor, first, second = (node.inputs[name] for name in ("Fac", "Shader", "Shader_001"))
        if is_backfacing(factor):
            return {"type": "sides", "front": self.material(first, gain), "back": self.material(second, gain)}
        weight = self.textures.share(factor)
        if weight in (0.0, 1.0):
            return self.material(second if weight else first, gain)
        return mixed(self.material(first, gain), self.material(second, gain), weight)

    def add(self, node: Node, gain: float) -> Table:
        """A sum is the even mix of its doubled terms."""
        terms = [term for term in node.inputs.values() if scatters(term)]
        materials = [self.material(term, gain * len(terms)) for term in terms]
        return mixed(materials[0], materials[-1], 0.5 * (len(terms) - 1))

    def transparent(self, node: Node) -> Table:
        color = node.inputs["Color"]
        if isinstance(color, float | tuple) and len(set(triple(color))) == 1:
            return {**BLACK, "opacity": self.textures.share(1 - triple(color)[0])}
        self.textures.notes.about("node", node.name).add("only lights that have a surface shine through its colour")
        return {"type": "thin_dielectric", "ior": 1.0, "transmittance": self.textures.color(color)}

    def matte(self, node: Node, gain: float) -> Table:
        notes = self.textures.notes.about("node", node.name)
        color = self.textures.color(times(node.inputs.get("Color", 0.0 if node.kind == "Holdout" else 0.8), gain))
        if node.kind == "BsdfTranslucent":
            return {"type": "translucent", "reflectance": 0.0, "transmittance": color}
        if node.kind != "BsdfDiffuse":
            notes.add("this shader cannot be carried, and is drawn as diffuse")
        elif not is_all(node.inputs["Roughness"], 0.0):
            notes.add("Roughness is left out")
        return {"type": "diffuse", "color": color}
