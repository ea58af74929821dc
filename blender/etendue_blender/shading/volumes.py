"""From volume shaders to media, if they are the same throughout."""

import numpy as np

from ..baking.oven import Oven
from ..native import Array, Table
from ..notes import Notes
from .graph import Link, Value, is_uniform, triple


def coefficients(shader: Value, oven: Oven, notes: Notes) -> Array:
    """Rows of red, green and blue: absorption, scattering, and scattering times its anisotropy."""
    if not isinstance(shader, Link):
        return np.zeros((3, 3))
    node, nothing = shader.node, np.zeros(3)

    def given(name: str) -> Array:
        return np.array(triple(oven.constant(node.inputs.get(name))))

    if node.kind in ("AddShader", "MixShader") and is_uniform(node.inputs.get("Fac")):
        first, second = (coefficients(node.inputs[name], oven, notes) for name in ("Shader", "Shader_001"))
        return first + second if node.kind == "AddShader" else first + (second - first) * given("Fac").clip(0, 1)
    if node.kind not in ("VolumeAbsorption", "VolumeScatter", "VolumePrincipled") or not is_uniform(shader):
        notes.about("node", node.name).add("only even absorption and scattering are carried of a volume")
        return np.zeros((3, 3))
    if given("Emission Strength").any() or given("Blackbody Intensity").any():
        notes.about("node", node.name).add("its emission is left out")
    color, density = given("Color").clip(min=0), given("Density").clip(min=0)
    absorption = (1 - color).clip(min=0) * (1 - np.sqrt(given("Absorption Color").clip(0, 1)))
    scattering = nothing if node.kind == "VolumeAbsorption" else color
    rows = [nothing if node.kind == "VolumeScatter" else absorption, scattering, scattering * given("Anisotropy")]
    return np.array([row * density for row in rows])


def medium(shader: Value, oven: Oven, notes: Notes) -> Table | None:
    absorption, scattering, forward = coefficients(shader, oven, notes)
    extinction = absorption + scattering
    if not extinction.any():
        return None
    return {
        "extinction": extinction.tolist(),
        "albedo": (scattering / np.where(extinction > 0, extinction, 1)).tolist(),
        "anisotropy": float(np.clip(forward.sum() / (scattering.sum() or 1), -0.99, 0.99)),
    }
