"""The Glossy, Metallic and Glass shaders."""

import numpy as np

from ..native import Table
from .arithmetic import each, is_all, times
from .graph import Constant, Node, Value
from .principled import mixed
from .textures import Textures

# Up to this roughness, facets mask less than 1% of the light.
NEARLY_SMOOTH = 0.2


def ggx_albedo(alpha: float) -> float:
    """The mean over views of what white GGX facets reflect in one bounce, by the midpoint rule."""
    steps = (np.arange(32) + 0.5) / 32
    view_squared, slope, turn = np.meshgrid(steps, steps, steps * np.pi, sparse=True)
    view = np.sqrt(view_squared)
    facet = 1 / np.sqrt(1 + alpha**2 * slope / (1 - slope))
    along = np.sqrt((1 - view_squared) * (1 - facet**2)) * np.cos(turn) + view * facet
    light = np.maximum(2 * along * facet - view, 1e-9)
    masking = 2 / sum(np.sqrt(1 + alpha**2 * (1 / cosine**2 - 1)) for cosine in (view, light))
    return min(float(np.mean(masking * np.maximum(along, 0) / (view * facet))), 1.0)


def facets(node: Node, textures: Textures) -> Table:
    roughness = node.inputs["Roughness"]
    distribution = "beckmann" if node.settings["distribution"] == "BECKMANN" else "ggx"
    return {"roughness": textures.share(times(roughness, roughness)), "distribution": distribution}


def regains_light(node: Node) -> bool:
    """Whether light that bounces among its facets matters."""
    roughness = node.inputs["Roughness"]
    is_smooth = isinstance(roughness, float) and roughness <= NEARLY_SMOOTH
    return node.settings["distribution"] == "MULTI_GGX" and not is_smooth


def regained(reflectance: Constant, roughness: float) -> Constant:
    """The factor by which further bounces scale the lobe (Turquin 2019), here for the mean view."""
    missing = 1 - ggx_albedo(min(roughness, 1.0) ** 2)
    return each(lambda channel: 1 / (1 - min(channel, 1.0) * missing), reflectance)


def note_anisotropy(node: Node, textures: Textures) -> None:
    if not is_all(node.inputs["Anisotropy"], 0.0):
        textures.notes.about("node", node.name).add("Anisotropy is left out")


def glossy(node: Node, gain: float, textures: Textures) -> Table:
    color: Value = node.inputs["Color"]
    roughness = node.inputs["Roughness"]
    note_anisotropy(node, textures)
    if regains_light(node):
        if not (isinstance(roughness, float) and isinstance(color, float | tuple)):
            return metal(textures.color(times(color, gain)), textures.share(roughness))
        color = times(color, regained(color, roughness))
    return {"type": "conductor", "color": textures.color(times(color, gain)), **facets(node, textures)}


def metal(color: object, roughness: object) -> Table:
    return {"type": "principled", "metallic": 1.0, "color": color, "roughness": roughness}


def metallic(node: Node, gain: float, textures: Textures) -> Table:
    note_anisotropy(node, textures)
    if node.settings["fresnel_type"] == "F82":
        color = textures.color(times(node.inputs["Base Color"], gain))
        return metal(color, textures.share(node.inputs["Roughness"]))
    eta, k, roughness = (node.inputs[name] for name in ("IOR", "Extinction", "Roughness"))
    if not (isinstance(eta, float | tuple) and isinstance(k, float | tuple)):
        textures.notes.about("node", node.name).add("only plain numbers are carried as IOR and Extinction")
        return metal(0.8 * gain, textures.share(node.inputs["Roughness"]))
    factor: Value = gain
    if regains_light(node) and isinstance(roughness, float):
        head_on = each(lambda n, k: ((n - 1) ** 2 + k**2) / ((n + 1) ** 2 + k**2), eta, k)
        factor = times(gain, regained(head_on, roughness))
    constants = {"eta": textures.color(eta), "k": textures.color(k)}
    return {"type": "conductor", "metal": constants, "color": textures.color(factor), **facets(node, textures)}


def glass(node: Node, gain: float, textures: Textures) -> Table:
    color = textures.color(times(node.inputs["Color"], gain))
    ior = max(textures.plain(node, "IOR", 1.5), 1e-3)
    if node.kind == "BsdfRefraction" and is_all(node.inputs["Roughness"], 0.0):
        return {"type": "weighted", "refraction": 1.0, "transmittance": color, "ior": ior}
    if node.kind == "BsdfRefraction":
        textures.notes.about("node", node.name).add("it is drawn as glass, which also reflects")
    once = {"type": "dielectric", "ior": ior, "reflectance": color, "transmittance": color, **facets(node, textures)}
    if not regains_light(node):
        return once
    # Principled glass regains all masked light, but in Cycles the colour dims it. The cube fits a ball in a white sky.
    roughness, tint = textures.share(node.inputs["Roughness"]), node.inputs["Color"]
    lossless = {"type": "principled", "transmission": 1.0, "color": color, "ior": ior, "roughness": roughness}
    return mixed(once, lossless, textures.share(times(tint, times(tint, tint))))
