"""Each expression is the emission of a square, so that the pictures show its values."""

from functools import reduce

import bpy
import numpy as np
import pytest

import board
import pictures
import studio
from studio import gradient, image


def picture(n, vector=None, source=None, **settings):
    return n.TexImage({"Vector": vector} if vector else {}, image=source or image(gradient), **settings)


def mapping(n, output="UV", **settings):
    steps = {"Rotation": (0, 0, 0.5), "Scale": (1.7, 0.8, 1)}
    steps |= {} if settings.get("vector_type") == "VECTOR" else {"Location": (-0.3, -0.4, 0)}
    return n.Mapping({"Vector": n.TexCoord().outputs[output], **steps}, **settings)


def ramp(n, value):
    node = n.ValToRGB({0: value})
    node.color_ramp.interpolation = "EASE"
    for position, color in ((0.6, (0, 1, 0, 1)), (0.3, (1, 0, 0, 1))):
        node.color_ramp.elements.new(position).color = color
    return node


def curves(n):
    node = n.RGBCurve({"Color": picture(n)})
    node.mapping.curves[3].points.new(0.3, 0.7)
    node.mapping.update()
    return node


def blend(n, mode, factor, first, second):
    return n.Mix({0: factor, 6: first, 7: second}, data_type="RGBA", blend_type=mode)


def group(n, value):
    """Within another, it turns a colour into a number and halves it."""

    def tree(build):
        made = bpy.data.node_groups.new("Group", "ShaderNodeTree")
        made.interface.new_socket("In", in_out="INPUT", socket_type="NodeSocketFloat")
        made.interface.new_socket("Out", in_out="OUTPUT", socket_type="NodeSocketColor")
        inner = studio.Nodes(made)
        inner.NodeGroupOutput({0: build(inner, inner.NodeGroupInput())})
        return made

    halve = tree(lambda inner, given: inner.Math({0: given, 1: 0.5}, operation="MULTIPLY"))
    outer = tree(lambda inner, given: inner.Group({0: inner.Group({0: given}, node_tree=halve)}, node_tree=halve))
    return n.Group({0: value}, node_tree=outer)


def muted(n):
    node = n.Invert({"Color": n.NodeReroute({0: picture(n)})})
    node.mute = True
    return node


def fading(u, v):
    return 0.9, v, 0.4, 0.2 + 0.8 * u


def uses_alpha(n, **options):
    node = picture(n, source=image(fading, **options))
    return blend(n, "MIX", node.outputs["Alpha"], (0, 0, 1), node)


def colors(n, name):
    return n.VertexColor(layer_name=name)


def location(n):
    return n.VectorMath({0: n.ObjectInfo(), 1: (0.1, -0.1, 0)}, operation="MULTIPLY")


def noise(n, vector=None):
    return n.TexNoise({"Scale": 2, "Detail": 1} | ({"Vector": vector} if vector else {})).outputs["Color"]


NATIVE = {
    "srgb": picture,
    "non_color": lambda n: picture(n, source=image(gradient, space="Non-Color")),
    "floats": lambda n: picture(n, source=image(lambda u, v: (3 * u, v, 0.01), floats=True)),
    "dim_floats": lambda n: picture(n, source=image(gradient, floats=True)),
    "generated": lambda n: picture(
        n, source=studio.assign(bpy.data.images.new("", 8, 8), generated_color=(1, 0.5, 0, 1))
    ),
    "nearest": lambda n: picture(n, source=image(gradient, (3, 2)), interpolation="Closest"),
    "repeat": lambda n: picture(n, mapping(n)),
    "extend": lambda n: picture(n, mapping(n), extension="EXTEND"),
    "mirror": lambda n: picture(n, mapping(n), extension="MIRROR"),
    "clip": lambda n: picture(n, mapping(n), image(gradient, (256, 256)), extension="CLIP"),
    "texture_mapping": lambda n: picture(n, mapping(n, vector_type="TEXTURE")),
    "vector_mapping": lambda n: picture(n, mapping(n, vector_type="VECTOR")),
    "second_uv_map": lambda n: blend(n, "MULTIPLY", 1, picture(n), picture(n, n.UVMap(uv_map="Second"))),
    "attribute_as_uvs": lambda n: picture(n, n.Attribute(attribute_name="Points").outputs["Vector"]),
    "alpha_unused": lambda n: picture(n, source=image(fading)),
    "alpha_used": uses_alpha,
    "float_alpha_used": lambda n: uses_alpha(n, floats=True),
    "channel": lambda n: n.SeparateColor({0: picture(n)}).outputs["Green"],
    "half_multiply": lambda n: blend(n, "MULTIPLY", 0.5, (0.9, 0.5, 0.2), picture(n)),
    "invert": lambda n: n.Invert({"Color": picture(n)}),
    "muted": muted,
    "vertex_colors": lambda n: colors(n, ""),
    "corner_colors": lambda n: colors(n, "Corners"),
    "checker": lambda n: n.TexChecker({"Color1": (1, 0, 0), "Scale": 3}),
    "uv_checker": lambda n: n.TexChecker({"Vector": mapping(n), "Color1": (1, 0, 0), "Scale": 2}),
    "object_checker": lambda n: n.TexChecker({"Vector": mapping(n, "Object"), "Scale": 1}).outputs[1],
    "constant_group": lambda n: group(n, n.Math({0: 1, 1: 2})),
}
BAKED = {
    "ramp": lambda n: ramp(n, picture(n, mapping(n), image(gradient, (64, 64)))),
    "curves": curves,
    "group": lambda n: group(n, picture(n)),
    "other_space": lambda n: picture(n, source=image(lambda u, v: np.add(gradient(u, v), 1) / 2, space="Display P3")),
    "deep": lambda n: reduce(lambda inner, _: blend(n, "MULTIPLY", 0.9, (1, 1, 0.9), inner), range(9), picture(n)),
    "blackbody": lambda n: n.Blackbody({0: 2500}),
    "noise": noise,
    "noise_without_uvs": lambda n: noise(n, mapping(n, "Object")),
    "noise_by_uv": lambda n: noise(n, n.UVMap(uv_map="Second")),
    "noise_by_position": lambda n: noise(n, n.NewGeometry().outputs["Position"]),
    "noise_over_image": lambda n: blend(n, "MIX", noise(n), picture(n), (0, 0, 0)),
    "generated_image": lambda n: picture(n, n.TexCoord().outputs["Generated"], extension="EXTEND"),
    "two_colors": lambda n: blend(n, "SCREEN", 1, colors(n, ""), n.Attribute(attribute_name="Corners")),
    "object_location": lambda n: blend(
        n, "MIX", blend(n, "MULTIPLY", 1, noise(n), picture(n)), n.ObjectInfo().outputs["Random"], location(n)
    ),
    "object_random": lambda n: n.ObjectInfo().outputs["Random"],
}


def square(name, build):
    material = studio.material(lambda n: n.Emission({"Color": build(n)}), name)
    item = studio.primitive("plane", material, calc_uvs=name != "noise_without_uvs")
    item.name, mesh = name, item.data
    if mesh.uv_layers:
        mesh.uv_layers.new(name="Second").data.foreach_set("uv", [0.9, 0.1, 0.9, 0.9, 0.1, 0.9, 0.1, 0.1])
    values = np.array([[1, 0, 0, 1], [0, 0.5, 0, 1], [0, 0, 1, 1], [0.3, 0.3, 0.3, 1]])
    mesh.color_attributes.new("Points", "FLOAT_COLOR", "POINT").data.foreach_set("color", values.ravel())
    mesh.color_attributes.new("Corners", "BYTE_COLOR", "CORNER").data.foreach_set("color", values[::-1].ravel())
    mesh.attributes.default_color_name = "Points"
    return item


@pytest.fixture(scope="module")
def tiles(tmp_path_factory):
    return board.render(NATIVE | BAKED, square, tmp_path_factory.mktemp("textures"), side=16, samples=64)


@pytest.mark.parametrize("name", NATIVE | BAKED)
def test_has_the_values_that_cycles_gives(tiles, name):
    assert pictures.difference(*tiles[name], side=2) < 0.02


def test_what_the_format_has_is_not_baked(scene, tmp_path, monkeypatch):
    monkeypatch.setattr("etendue_blender.baking.oven.Process", None)
    for name, build in NATIVE.items():
        square(name, build)
    assert len(pictures.exported(tmp_path)[0]["materials"]) == len(NATIVE)


def test_reads_a_file_by_its_relative_path(scene, tmp_path):
    source = image(gradient, pack=False)
    source.save(filepath=str(tmp_path / "ä b.png"))
    bpy.ops.wm.save_as_mainfile(filepath=str(tmp_path / "scene.blend"))
    loaded = bpy.data.images.load("//ä b.png")
    studio.primitive("plane", studio.material(lambda n: picture(n, source=loaded)), size=5)
    pictures.assert_alike(*pictures.both(tmp_path))
