"""Each shader is on a ball, under a sky that is brighter to one side."""

import bpy
import numpy as np
import pytest

import board
import pictures
import studio
from studio import image

RED, BLUE = (0.8, 0.3, 0.2), (0.2, 0.4, 0.9)


def principled(**inputs):
    named = {key.replace("_", " "): value for key, value in inputs.items()}
    return lambda n: n.BsdfPrincipled({"Base Color": RED} | {k: v(n) if callable(v) else v for k, v in named.items()})


def data(n, paint):
    return n.TexImage(image=image(paint, (64, 64), "Non-Color", floats=True))


def waves(n):
    return data(n, lambda u, v: [0.5 + 0.25 * (np.sin(4 * np.pi * u) + np.sin(2 * np.pi * v))] * 3)


def normals(n, **inputs):
    tilted = data(n, lambda u, v: (0.5 + 0.2 * np.sin(2 * np.pi * u), 0.5 + 0.2 * np.cos(2 * np.pi * v), 0.9))
    return n.NormalMap({"Color": tilted, **inputs})


def noise(n):
    return n.TexNoise({"Scale": 2, "Detail": 0})


def matte(n, color=RED, **inputs):
    return n.BsdfDiffuse({"Color": color, **inputs})


def glossy(roughness, **settings):
    return lambda n: n.BsdfAnisotropic({"Color": RED, "Roughness": roughness}, **settings)


BALLS = {
    "diffuse": matte,
    "translucent": lambda n: n.BsdfTranslucent({"Color": RED}),
    "mirror": glossy(0),
    "glossy": glossy(0.3),
    "rough_glossy": glossy(0.7),
    "ggx": glossy(0.6, distribution="GGX"),
    "beckmann": glossy(0.4, distribution="BECKMANN"),
    "glass": lambda n: n.BsdfGlass({"Color": RED, "Roughness": 0, "IOR": 1.4}),
    "frosted": lambda n: n.BsdfGlass({"Color": (0.9, 0.8, 0.7), "Roughness": 0.4}),
    "refraction": lambda n: n.BsdfRefraction({"Color": BLUE, "Roughness": 0}),
    "transparent": lambda n: n.BsdfTransparent({"Color": (0.7, 0.7, 0.7)}),
    "emission": lambda n: n.Emission({"Color": BLUE, "Strength": 0.5}),
    "mix": lambda n: n.MixShader({0: 0.3, 1: matte(n), 2: glossy(0.1)(n)}),
    "textured_mix": lambda n: n.MixShader({0: waves(n), 1: n.Emission({"Color": BLUE}), 2: n.BsdfTransparent()}),
    "add": lambda n: n.AddShader({0: matte(n, (0.7, 0.1, 0.1)), 1: n.BsdfAnisotropic({"Color": (0.1, 0.2, 0.6)})}),
    "add_emission": lambda n: n.AddShader({0: matte(n), 1: n.Emission({"Color": BLUE, "Strength": 0.2})}),
    "sides": lambda n: n.MixShader({0: n.NewGeometry().outputs["Backfacing"], 1: n.BsdfTransparent(), 2: matte(n)}),
    "plastic": principled(),
    "polished": principled(Roughness=0.1),
    "dull": principled(Specular_IOR_Level=0.15),
    "no_specular": principled(Specular_IOR_Level=0),
    "shiny": principled(Specular_IOR_Level=1, Specular_Tint=BLUE),
    "metal": principled(Metallic=1, Roughness=0.3),
    "textured": principled(Metallic=waves, Roughness=waves),
    "transmission": principled(Transmission_Weight=1, Roughness=0),
    "half_transmission": principled(Transmission_Weight=0.5, Metallic=0.3, Roughness=0.2),
    "absorption": lambda n: {"Surface": n.BsdfGlass({"Roughness": 0}), "Volume": n.VolumeAbsorption({"Color": RED})},
    "scatter": lambda n: {"Volume": n.VolumeScatter({"Color": BLUE, "Density": 2, "Anisotropy": 0.5})},
    "smoke": lambda n: {"Volume": n.VolumePrincipled({"Color": BLUE, "Absorption Color": RED})},
    "coat": principled(Coat_Weight=1),
    "alpha": principled(Alpha=0.4, Emission_Color=BLUE, Emission_Strength=0.3),
}
if hasattr(bpy.types, "ShaderNodeBsdfMetallic"):
    BALLS["metallic"] = lambda n: n.BsdfMetallic()
    BALLS["conductor"] = lambda n: n.BsdfMetallic(fresnel_type="PHYSICAL_CONDUCTOR")
# On squares, where only the relief makes one point differ from another.
RELIEFS = {
    "normal_map": lambda n: matte(n, Normal=normals(n)),
    "weak_normal_map": lambda n: matte(n, Normal=normals(n, Strength=0.5)),
    "bump": lambda n: matte(n, Normal=n.Bump({"Height": waves(n), "Distance": 0.3})),
    "dent": lambda n: matte(n, Normal=n.Bump({"Height": waves(n), "Distance": 0.3, "Strength": 0.6}, invert=True)),
    "baked_bump": lambda n: matte(n, Normal=n.Bump({"Height": noise(n), "Distance": 0.4})),
    "bump_on_normal_map": lambda n: matte(
        n, Normal=n.Bump({"Height": waves(n), "Distance": 0.2, "Normal": normals(n)})
    ),
    "displacement": lambda n: {"Surface": matte(n), "Displacement": n.Displacement({"Height": waves(n), "Scale": 0.2})},
    "mirrored": lambda n: matte(n, Normal=normals(n)),
}


@pytest.fixture(scope="module")
def balls(tmp_path_factory):
    def ball(name, build):
        return studio.primitive("uv_sphere", studio.material(build, name), smooth=True, radius=0.95)

    def sky():
        # Turned, since the renderers differ at the very pole, which is the whole background here.
        paint = image(studio.sky, (32, 16), floats=True)
        studio.world(lambda n: n.TexEnvironment({0: n.Mapping({0: n.TexCoord(), 2: (0.8, 0, 0)})}, image=paint))

    return board.render(BALLS, ball, tmp_path_factory.mktemp("balls"), side=12, samples=128, prepare=sky)


@pytest.fixture(scope="module")
def squares(tmp_path_factory):
    def square(name, build):
        item = studio.primitive("plane", studio.material(build, name), size=1)
        return studio.assign(item, scale=(-2 if name == "mirrored" else 2, 2, 2))

    def sun():
        studio.light("SUN", (1, 0.7, 1.2), energy=3, angle=0)

    return board.render(RELIEFS, square, tmp_path_factory.mktemp("reliefs"), side=32, samples=4, prepare=sun)


@pytest.mark.parametrize("name", BALLS)
def test_scatters_as_in_cycles(balls, name):
    ours, theirs = balls[name]
    assert ours.mean() / theirs.mean() == pytest.approx(1, abs=0.03)
    assert pictures.difference(ours, theirs, side=3) < 0.06


@pytest.mark.parametrize("name", RELIEFS)
def test_tilts_as_in_cycles(squares, name):
    ours, theirs = squares[name]
    flat = np.broadcast_to(theirs.mean(axis=(0, 1)), theirs.shape)
    assert pictures.difference(ours, theirs, side=2) < 0.25 * pictures.difference(flat, theirs, side=2)
