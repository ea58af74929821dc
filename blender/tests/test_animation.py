"""One export of all frames, against Cycles at single frames."""

import bpy
import pytest

import pictures
import studio
from studio import assign, primitive


def animate(owner, key, **values):
    """`f3=value` is a keyframe at frame 3."""
    for frame, value in values.items():
        setattr(owner, key, value)
        owner.keyframe_insert(key, frame=int(frame[1:]))


def assert_frames_agree(scene, folder, frames):
    tables, notes = pictures.exported(folder, animation=True)
    assert not notes
    for frame in frames:
        scene.frame_set(frame)
        ours = pictures.by_command(folder / "scene.toml", f"--set=animation.frame={frame}")
        pictures.assert_alike(ours[..., :3], pictures.by_blender(folder)[..., :3])
    return tables


@pytest.fixture
def stage(scene):
    assign(scene, frame_start=1, frame_end=5)
    primitive("plane", studio.diffuse(), size=10, location=(0, 0, -1))
    studio.world(lambda n: n.Background({"Color": (0.1, 0.1, 0.1)}))
    return scene


def test_objects_lights_and_camera(stage, tmp_path):
    cube = primitive("cube", studio.diffuse((0.8, 0.2, 0.1)), size=1)
    animate(cube, "rotation_euler", f1=(0, 0, 0), f5=(0.5, 0, 5))
    animate(cube, "scale", f1=(1, 1, 1), f5=(2, 1, 0.5))
    studio.add("Child", cube.data, parent=cube, location=(1.5, 0, 0))
    animate(studio.light("SPOT", (0, -1, 4), energy=300), "rotation_euler", f1=(0.5, 0, 0), f5=(0, 0.5, 0))
    animate(studio.light("AREA", (0, 0, 5), energy=60, size=2), "location", f1=(-3, 0, 5), f5=(3, 0, 5))
    animate(stage.camera, "location", f1=(4, -6, 4), f5=(5, -5, 3))
    animate(stage.camera.data, "lens", f2=50, f4=30)
    tables = assert_frames_agree(stage, tmp_path, [1, 3, 5])
    assert len(tables["groups"]) == 1
    assert "keyframes" not in tables["objects"][0]


def test_what_appears_deforms_and_is_cut_to(stage, tmp_path):
    animate(primitive("cone", studio.glowing((0, 1, 0)), location=(2, 0, 0)), "hide_render", f1=True, f2=False, f4=True)
    cube = primitive("cube", studio.glowing((1, 0, 0)), size=1)
    cube.shape_key_add()
    stretch = cube.shape_key_add()
    stretch.data[1].co = (-2, -2, 2)
    animate(stretch, "value", f3=0, f5=1)
    stage.timeline_markers.new("", frame=1).camera = stage.camera
    stage.timeline_markers.new("", frame=4).camera = studio.aim(studio.add("Side", stage.camera.data), (-5, -5, 2))
    tables = assert_frames_agree(stage, tmp_path, [1, 2, 3, 4, 5])
    assert len(tables["objects"]) == 2 + 3


@pytest.mark.parametrize("position", ["START", "CENTER", "END"])
def test_motion_blur(stage, tmp_path, position):
    assign(stage.render, use_motion_blur=True, motion_blur_shutter=0.6, motion_blur_position=position)
    stage.cycles.samples = stage.etendue.samples = 256
    animate(primitive("cube", studio.glowing(), size=1), "location", f1=(-6, 0, 0), f5=(6, 0, 0))
    assert_frames_agree(stage, tmp_path, [3])
    pictures.assert_alike(*pictures.both(tmp_path))


def test_says_what_has_no_keyframes(stage, tmp_path):
    animate(studio.light("POINT", (0, 0, 3)).data, "energy", f1=10, f5=20)
    material = studio.glowing(name="Pulse")
    animate(material.node_tree.nodes["Emission"].inputs["Strength"], "default_value", f1=1, f5=2)
    primitive("cube", material)
    assert pictures.exported(tmp_path, animation=True)[1] == [
        'Light "Point": its power, colour and shape stay as in the first frame',
        'Material "Pulse": the animation of its nodes is left out',
    ]


def test_a_change_without_a_keyframe_survives(stage, tmp_path):
    cube = primitive("cube")
    animate(cube, "location", f1=(0, 0, 0), f5=(4, 0, 0))
    stage.frame_set(2)
    cube.location.z = 7
    pictures.exported(tmp_path, animation=True)
    bpy.context.view_layer.update()
    assert (stage.frame_current, cube.location.z, cube.matrix_world[2][3]) == (2, 7, 7)


def test_rigid_bodies(stage, tmp_path):
    stage.render.fps = 6
    primitive("cube", studio.glowing(), location=(0, 0, 2))
    bpy.ops.rigidbody.object_add()
    bpy.ops.ptcache.bake_all()
    stage.frame_set(4)
    pictures.assert_alike(*pictures.both(tmp_path))
    assert len(assert_frames_agree(stage, tmp_path, [5])["objects"][1]["keyframes"]) == 5
