"""The same glowing shapes, seen through each kind of camera."""

import bpy
import pytest

import pictures
import studio
from studio import assign

LENSES = {
    "auto": {"lens": 30},
    "horizontal": {"sensor_fit": "HORIZONTAL", "sensor_width": 50, "shift_x": 0.1, "shift_y": -0.15},
    "vertical": {"sensor_fit": "VERTICAL", "sensor_height": 30, "shift_x": -0.1, "shift_y": 0.15},
    "shifted": {"shift_x": 0.2, "shift_y": 0.1},
    "orthographic": {"type": "ORTHO", "ortho_scale": 7, "shift_x": 0.1, "shift_y": 0.1},
    "clipped": {"clip_start": 7, "clip_end": 9},
}


@pytest.fixture
def shapes(scene):
    studio.primitive("plane", studio.material(lambda n: n.TexChecker({"Color2": (0, 0, 0.2), "Scale": 7})), size=8)
    studio.primitive("monkey", studio.glowing((1, 0.2, 0)), location=(1, -1, 1))
    return scene


@pytest.mark.parametrize("size", [(48, 32), (32, 48)], ids=["wide", "tall"])
@pytest.mark.parametrize("name", LENSES)
def test_frames_the_same_view(shapes, tmp_path, name, size):
    assign(shapes.render, resolution_x=2 * size[0], resolution_y=2 * size[1] + 1, resolution_percentage=50)
    assign(shapes.camera.data, **LENSES[name])
    pictures.assert_alike(*pictures.both(tmp_path), side=1)


@pytest.mark.parametrize(("kind", "stop"), [("PERSP", 0.05), ("ORTHO", 1)])
def test_depth_of_field(shapes, tmp_path, kind, stop):
    shapes.cycles.samples = shapes.etendue.samples = 256
    assign(shapes.camera.data, type=kind)
    assign(shapes.camera.data.dof, use_dof=True, focus_distance=6, aperture_fstop=stop)
    pictures.assert_alike(*pictures.both(tmp_path), side=1)


def test_a_parent_and_a_scale(shapes, tmp_path):
    assign(shapes.camera, parent=studio.add("Rig", rotation_euler=(0.1, 0, 1), scale=(1.2, 1.2, 1.2)), scale=(3, 3, 3))
    pictures.assert_alike(*pictures.both(tmp_path), side=1)


def test_no_camera_is_an_error(scene, tmp_path):
    bpy.data.objects.remove(scene.camera)
    with pytest.raises(RuntimeError, match="has no camera"):
        bpy.ops.export_scene.etendue(filepath=str(tmp_path / "scene.toml"))
    assert not list(tmp_path.iterdir())
