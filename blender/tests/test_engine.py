"""F12, which needs the Python package."""

import bpy
import numpy as np
import pytest

import pictures
import scenes
import studio
from etendue_blender import panels
from etendue_blender.engine import Engine
from studio import assign


@pytest.fixture
def scene(scene):
    studio.primitive("monkey", studio.diffuse((0.8, 0.4, 0.2)), size=3)
    studio.world(lambda n: n.Background({"Color": (0.5, 0.6, 0.9)}))
    scene.render.engine, scene.etendue.device = "ETENDUE", "cpu"
    return scene


def intercept(monkeypatch, **methods):
    """Blender looks its own methods up before a class's, so the engine is given a stand-in for `self`."""
    render = Engine.render

    def intercepted(engine, depsgraph):
        forward = {"__getattr__": lambda _, name: getattr(engine, name), "converge": Engine.converge}
        render(type("StandIn", (), forward | methods)(), depsgraph)

    monkeypatch.setattr(Engine, "render", intercepted)


def test_gives_the_picture_of_the_exported_file(scene, tmp_path):
    scenes.materials(scene)
    assign(scene.etendue, samples=8, seed=5, integrator="bdpt", limit_bounces=True, max_bounces=2, bake_size=32)
    tables, _ = pictures.exported(tmp_path)
    assert (tables["sampler"], tables["integrator"]) == ({"spp": 8, "seed": 5}, {"type": "bdpt", "max_bounces": 2})
    assert pictures.difference(pictures.by_blender(tmp_path), pictures.by_command(tmp_path / "scene.toml")) < 0.002


@pytest.mark.parametrize("is_cropped", [False, True])
def test_transparent_film_and_render_region(scene, tmp_path, is_cropped):
    assign(scene.render, film_transparent=True, use_border=True, use_crop_to_border=is_cropped)
    assign(scene.render, border_min_x=0.26, border_max_x=0.6, border_min_y=0.4, border_max_y=0.9)
    ours = pictures.by_blender(tmp_path)
    scene.render.engine = "CYCLES"
    theirs = pictures.by_blender(tmp_path)
    assert ours.shape == theirs.shape == ((16, 16, 4) if is_cropped else (32, 48, 4))
    assert 0.05 < theirs[..., 3].mean() < 0.9
    pictures.assert_alike(ours, theirs)


def test_shows_the_picture_converging_and_stops_on_escape(scene, tmp_path, monkeypatch):
    reference = pictures.by_blender(tmp_path)
    shown, fractions = [], []

    def update_result(_, result):
        shown.append(np.array(result.layers[0].passes["Combined"].rect[:]).reshape(reference.shape)[::-1])

    intercept(
        monkeypatch,
        update_result=update_result,
        update_progress=lambda _, fraction: fractions.append(fraction),
        test_break=lambda _: len(shown) >= 2,
    )
    scene.etendue.samples = 500_000
    final = pictures.by_blender(tmp_path)
    assert len(shown) == 2 and 0 < fractions[-1] < 1
    assert not np.array_equal(shown[0], shown[1])
    assert all(pictures.difference(each, reference, side=4) < 0.05 for each in [*shown, final])


def test_escape_stops_a_bake(scene, tmp_path, monkeypatch):
    studio.primitive("cube", studio.material(lambda n: n.TexNoise()))
    started, rendered = tmp_path / "started", []
    monkeypatch.setattr("etendue_blender.baking.process.command", lambda _: ["dd", f"of={started}"])
    intercept(monkeypatch, test_break=lambda _: started.exists(), converge=lambda *_: rendered.append(True))
    assert bpy.ops.render.render() == {"FINISHED"}
    assert started.exists() and not rendered


def test_reports_errors_and_what_it_cannot_carry(scene, tmp_path):
    bpy.context.object.visible_shadow = False
    assign(scene.render, resolution_x=65536, resolution_y=4)
    with pytest.raises(RuntimeError, match=r"width.*65535"):
        pictures.by_blender(tmp_path)
    assert Engine.latest_notes == ['Object "Suzanne": it cannot be hidden from shadow rays']


@pytest.mark.parametrize(
    "name",
    [
        "EEVEE_MATERIAL_PT_surface",
        "EEVEE_WORLD_PT_surface",
        "DATA_PT_EEVEE_light",
        "DATA_PT_lens",
        "DATA_PT_camera_dof",
        "RENDER_PT_format",
    ],
)
def test_shows_the_usual_panels(name):
    assert "ETENDUE" in getattr(bpy.types, name).COMPAT_ENGINES


@pytest.mark.parametrize("panel", panels.OWN)
def test_its_panels_draw_what_exists(scene, panel, monkeypatch):
    """Without a window, Blender makes no layouts."""
    rows = []

    class Layout:
        def column(self, **_):
            return self

        def prop(self, owner, key):
            rows.append(getattr(owner, key))

        def label(self, text, **_):
            rows.append(text)

    monkeypatch.setattr(Engine, "latest_notes", ["Place: text"])
    stand_in = assign(panels.RenderPanel(), layout=Layout())
    assert panel.poll(bpy.context)
    panel.draw(stand_in, bpy.context)
    assert rows
    scene.render.engine = "CYCLES"
    assert not panel.poll(bpy.context)
