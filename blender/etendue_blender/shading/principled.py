"""The Principled BSDF, whose inputs differ a little from those of glTF, which the renderer follows."""

import math

from ..native import Table, Texture
from .arithmetic import is_all, square_root, times
from .graph import Node
from .relief import Reliefs
from .textures import Textures

# Inputs that are left out: their neutral value, and the input without which they have no effect.
LEFT_OUT = {
    "Subsurface Weight": (0.0, None),
    "Diffuse Roughness": (0.0, None),
    "Thin Film Thickness": (0.0, None),
    "Coat IOR": (1.5, "Coat Weight"),
    "Coat Tint": (1.0, "Coat Weight"),
    "Specular Tint": (1.0, "Metallic"),
}


def mixed(first: Table, second: Table, weight: Texture) -> Table:
    if weight in (0.0, 1.0):
        return second if weight else first
    return {"type": "mix", "first": first, "second": second, "weight": weight}


def principled(node: Node, gain: float, textures: Textures, reliefs: Reliefs) -> Table:
    inputs, notes = node.inputs, textures.notes.about("node", node.name)
    for name, (neutral, switch) in LEFT_OUT.items():
        if not is_all(inputs.get(name, neutral), neutral) and not (switch and is_all(inputs[switch], 0.0)):
            notes.add(f"{name} is left out" + (" of the metal" if switch == "Metallic" else ""))

    ior = max(textures.plain(node, "IOR", 1.5), 1e-3)
    shared = {"type": "principled", "roughness": textures.share(inputs["Roughness"]), "ior": ior}
    shared |= cover(node, textures, reliefs) | reliefs.of(inputs["Normal"])
    color, metallic = textures.color(times(inputs["Base Color"], gain)), textures.share(inputs["Metallic"])
    material = shared | {"color": color, "metallic": metallic} | specular(node, ior, gain, textures)
    material |= anisotropy(node, textures)
    if (transmission := textures.share(inputs["Transmission Weight"])) != 0.0:
        # In Cycles the colour is that of two passages, in and out.
        tint = textures.color(times(square_root(inputs["Base Color"]), gain))
        clear = mixed(shared | {"color": tint, "transmission": 1.0}, material | {"metallic": 1.0}, metallic)
        material = mixed(material, clear, transmission)
    opacity = textures.share(inputs["Alpha"])
    return material if opacity == 1.0 else material | {"opacity": opacity}


def specular(node: Node, ior: float, gain: float, textures: Textures) -> Table:
    """A level of 0.5 leaves the reflectance head on as the index gives it."""
    level, tint = node.inputs["Specular IOR Level"], times(node.inputs["Specular Tint"], gain)
    if not isinstance(level, float):
        return {"specular_color": textures.color(times(times(level, 2.0), tint))}
    if level <= 0 or ior == 1:
        return {"specular": 0.0}
    # Cycles changes the index, which dims grazing light less than light head on. This keeps the mean of both.
    strength = min(math.sqrt(2 * level), 1.0)
    return {"specular": strength, "specular_color": textures.color(times(tint, 2 * level / strength))}


def cover(node: Node, textures: Textures, reliefs: Reliefs) -> Table:
    inputs, layers = node.inputs, Table()
    if not is_all(inputs["Coat Weight"], 0.0):
        layers["clearcoat"] = textures.share(inputs["Coat Weight"])
        layers["clearcoat_roughness"] = textures.share(inputs["Coat Roughness"])
        layers |= reliefs.of(inputs["Coat Normal"], "clearcoat_relief")
    if not is_all(inputs["Sheen Weight"], 0.0):
        layers["sheen_color"] = textures.color(times(inputs["Sheen Tint"], inputs["Sheen Weight"]))
        layers["sheen_roughness"] = textures.share(inputs["Sheen Roughness"])
    return layers


def anisotropy(node: Node, textures: Textures) -> Table:
    if is_all(node.inputs["Anisotropic"], 0.0):
        return {}
    textures.notes.about("node", node.name).add("anisotropy follows the UV map, whatever the Tangent")
    textures.uv_set("")
    aspect = math.sqrt(1 - 0.9 * min(max(textures.plain(node, "Anisotropic", 0.5), 0.0), 1.0))
    alpha = min(textures.plain(node, "Roughness", 0.5), 1.0) ** 2
    wide, narrow = min(alpha / aspect, 1.0), alpha * aspect
    return {
        "roughness": math.sqrt(narrow),
        "anisotropy": math.sqrt((wide - narrow) / max(1 - narrow, 1e-6)),
        "anisotropy_rotation": 360 * textures.plain(node, "Anisotropic Rotation", 0.0),
    }
