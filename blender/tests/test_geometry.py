import bpy
import numpy as np
import pytest

import pictures
import scenes
import studio
from etendue_blender.evaluation import evaluate
from etendue_blender.notes import Notes
from studio import assign, primitive


@pytest.fixture
def lit(scene):
    studio.light("SUN", (3, -2, 4), energy=2, angle=0)
    studio.world(lambda n: n.Background({"Color": (0.1, 0.1, 0.1)}))
    return scene


def native(scene):
    return evaluate(scene, bpy.context.view_layer, Notes())


def triangles(scene):
    return [len(each["mesh"]["triangles"]) for each in native(scene).get("objects", [])]


def test_takes_the_render_settings(scene):
    cube = primitive("cube")
    assign(cube.modifiers.new("", "SUBSURF"), levels=1, render_levels=3)
    cube.modifiers.new("", "ARRAY").show_render = False
    primitive("plane").hide_viewport = True
    primitive("cone").hide_render = True
    assert sorted(triangles(scene)) == [2, 12 * 4**3]


def test_takes_the_current_view_layer(scene):
    collection = bpy.data.collections.new("Extra")
    scene.collection.children.link(collection)
    collection.objects.link(bpy.data.objects.new("Copy", primitive("cube").data))
    layer = scene.view_layers.new("Without")
    layer.layer_collection.children["Extra"].exclude = True
    assert len(native(scene)["instances"]) == 2
    layer.use = False
    assert "instances" not in evaluate(scene, layer, Notes())


def test_takes_what_is_being_edited(scene):
    primitive("cube")
    bpy.ops.object.mode_set(mode="EDIT")
    bpy.ops.mesh.subdivide()
    assert triangles(scene) == [48]
    assert bpy.context.mode == "EDIT_MESH"
    bpy.ops.object.mode_set(mode="OBJECT")


def test_curves_text_and_metaballs(lit, tmp_path):
    bpy.ops.curve.primitive_bezier_circle_add(radius=2)
    bpy.context.object.data.bevel_depth = 0.2
    bpy.ops.object.text_add(radius=2, location=(-2, 0, 1))
    assign(bpy.context.object.data, extrude=0.1).materials.append(studio.diffuse((0.8, 0.1, 0.1)))
    bpy.ops.object.metaball_add(location=(2, 1, 0))
    studio.add("Empty mesh", bpy.data.meshes.new(""))
    pictures.assert_alike(*pictures.both(tmp_path))
    assert len(triangles(lit)) == 3


def test_material_slots(lit, tmp_path):
    item = primitive("cube", studio.diffuse((0.8, 0.1, 0.1)), size=2)
    for material in (None, studio.glowing((0, 0.5, 0)), studio.diffuse((0.1, 0.1, 0.8))):
        item.data.materials.append(material)
    item.data.polygons.foreach_set("material_index", [0, 0, 1, 2, 0, 9])
    other = studio.add("Other", item.data, location=(-2.5, 0, 0))
    assign(other.material_slots[2], link="OBJECT", material=studio.glowing((0.5, 0.5, 0)))
    pictures.assert_alike(*pictures.both(tmp_path))


@pytest.mark.parametrize("kind", ["flat", "smooth", "sharp_edges", "custom"])
@pytest.mark.parametrize("scale", [(2, 2, 1.5), (-2, 2, 1.5)], ids=["plain", "mirrored"])
def test_normals(scene, tmp_path, kind, scale):
    mirror = studio.material(lambda n: n.BsdfAnisotropic({"Roughness": 0}))
    mesh = assign(primitive("cylinder", mirror, kind != "flat", vertices=12), scale=scale).data
    if kind == "sharp_edges":
        mesh.set_sharp_from_angle(angle=1)
    if kind == "custom":
        mesh.set_sharp_from_angle(angle=0.1)
        mesh.normals_split_custom_set([np.add(each.vector, (0.1, 0, 0.1)) for each in mesh.corner_normals])
    if kind == "smooth":
        bpy.context.object.modifiers.new("", "SUBSURF")
    studio.world(lambda n: n.TexEnvironment(image=studio.image(studio.gradient)))
    pictures.assert_alike(*pictures.both(tmp_path))


@pytest.mark.parametrize("smooth", [False, True])
def test_mirrored_glass_keeps_its_inside(scene, tmp_path, smooth):
    glass = studio.material(lambda n: n.BsdfGlass({"Roughness": 0}))
    ball = assign(primitive("uv_sphere", glass, smooth), scale=(-1.5, 1.5, 1.5), location=(1.5, 1, 0))
    studio.add("Copy", ball.data, scale=(1.2, 1.2, -1.2), location=(-1.5, -1, 0))
    studio.world(lambda n: n.TexEnvironment(image=studio.image(studio.gradient)))
    pictures.assert_alike(*pictures.both(tmp_path))


def test_vertices_are_split_only_at_seams(scene):
    primitive("grid", smooth=True, x_subdivisions=9, y_subdivisions=9, calc_uvs=False)
    primitive("cube")
    primitive("cylinder", smooth=True, vertices=12, calc_uvs=False).data.set_sharp_from_angle(angle=1)
    assert sorted(len(each["mesh"]["positions"]) for each in native(scene)["objects"]) == [14, 48, 100]


def test_instances_share_their_geometry(lit, tmp_path):
    model = primitive("ico_sphere", studio.diffuse(), radius=0.3, location=(0, 0, 2))
    studio.add("Linked", model.data, location=(1, 0, 2))
    emitter = primitive("plane", size=4)
    emitter.show_instancer_for_render = False
    particles = emitter.modifiers.new("", "PARTICLE_SYSTEM").particle_system.settings
    assign(particles, count=20, frame_end=1, render_type="OBJECT", instance_object=model, particle_size=1)
    scenes.scatter(primitive("cube", size=3), assign(primitive("cone", radius1=0.3, depth=1), hide_render=True))
    pictures.assert_alike(*pictures.both(tmp_path))
    scene = native(lit)
    assert (len(scene["groups"]), len(scene["instances"]), scene.get("objects")) == (2, 2 + 20 + 8, None)
