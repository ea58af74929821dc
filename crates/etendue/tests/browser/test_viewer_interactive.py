"""`etendue view`: the camera, the integrator, layers and reloading."""

import re
import tomllib

import numpy as np
import pytest
from PIL import Image
from playwright.sync_api import expect
from viewing import ENDLESS, decoded, drag, expect_shown, shown

CAMERA = "[camera]\nposition = [0, 0, 5]\n"
BALLS = """
[film]
width = 64
height = 48
[sampler]
spp = 4
[environment]
radiance = 0.5
[[objects]]
sphere = { radius = 0.3 }
material = { color = 0.2 }
[[objects]]
sphere = { center = [0, 0, 1], radius = 0.15 }
emission = [9, 0, 0]
"""
CAMERAS = {
    "plain": CAMERA,
    "mirrored": CAMERA + "transform = { scale = [-1, 1, 1] }\n",
    "placed": "[camera]\nposition = [0, 0, 0]\nlook_at = [0, 0, -1]\ntransform = { translate = [0, 0, 5] }\n",
    "scaled": "[camera]\nposition = [0, 0, 0.05]\nfov_axis = 'x'\nfov = 50\ntransform = { scale = 100 }\n",
    "flat": CAMERA + "type = 'orthographic'\nview_size = 3\n",
    "lens": CAMERA + "aperture_radius = 0.05\nlook_at = [0, 0, 4]\nup = [0.1, 1, 0]\n",
    "keyed": CAMERA + "keyframes = [{ frame = 0, fov = 35 }, { frame = 9, fov = 60 }]\n[animation]\nshutter = 0\n",
}


def view(commands, text, flags=""):
    (commands.folder / "scene.toml").write_text(text)
    return commands.serve(f"view scene.toml {flags}")


def lamp(picture):
    """The red ball's column, row and area."""
    red = (picture[..., 0] - picture[..., 1] > 1) * picture[..., 0] / 9
    rows, columns = np.indices(red.shape) + 0.5
    return np.array([(columns * red).sum() / red.sum(), (rows * red).sum() / red.sum(), red.sum()])


def assert_pasted_camera_gives(commands, camera, picture):
    (commands.folder / "pasted.toml").write_text(camera + BALLS)
    commands.run("render pasted.toml -o pasted.pfm")
    assert np.array_equal(commands.pfm("pasted.pfm"), picture)


@pytest.mark.parametrize("camera", CAMERAS)
def test_the_scene_follows_the_pointer_with_any_camera(commands, camera):
    served = view(commands, CAMERAS[camera] + BALLS)

    def after(order):
        return served.redrawn(lambda: served.order(order))

    start = after("restart")
    assert lamp(after("move?turn=0")) == pytest.approx(lamp(start), abs=0.3), "the first touch changes nothing"
    assert lamp(after("move?away=-0.5"))[2] > 1.5 * lamp(start)[2]
    assert np.array_equal(after("reset"), start)
    x, y, _ = lamp(after("move?turn=30&tilt=20"))
    assert x > 32 + 4 and y > 24 + 2
    # The lamp is a little nearer than the centre, so it moves a little farther than the pointer.
    panned = after("move?right=-10&down=5")
    assert lamp(panned)[:2] - [x, y] == pytest.approx([-11, 5.5], abs=1.6)
    assert_pasted_camera_gives(commands, served.until(bool)["controls"]["camera"], panned)


def test_no_move_loses_the_camera(commands):
    served = view(commands, CAMERA + BALLS)
    for move in ["turn=NaN", "right=inf", "tilt=500", "tilt=-1e9", "away=-1e3", "away=1e3", "down=1e300"]:
        picture = served.redrawn(lambda move=move: served.order(f"move?{move}"))
        assert served.until(bool)["errors"] == [] and np.isfinite(picture).all(), move


def test_the_camera_is_dragged_and_copied(commands, tabs):
    served = view(commands, CAMERA + BALLS)
    page = tabs.open(served)
    expect(page.locator("#picture")).to_be_visible()
    expect(page.locator("#reset")).to_be_disabled()

    def camera_after(gesture, *arguments):
        """Moves arrive in parts, so this waits for the picture to be finished."""
        before = page.locator("#camera").text_content()
        gesture(*arguments)
        expect(page.locator("#camera")).not_to_have_text(before)
        page.evaluate("import('./camera.js').then(({ moveCamera }) => moveCamera({}))")
        served.redrawn(lambda: served.order("restart"))
        camera = served.until(bool)["controls"]["camera"]
        expect(page.locator("#camera")).to_have_text(camera)
        return {"look_at": [0, 0, 0], **tomllib.loads(camera)["camera"]}

    # 300 pixels are a quarter of a turn, about a centre between the balls.
    turned = camera_after(drag, page, 300, 0)
    arm = np.subtract(turned["position"], turned["look_at"])
    assert arm / np.linalg.norm(arm) == pytest.approx([-1, 0, 0], abs=1e-4)
    nearer = camera_after(page.mouse.wheel, 0, -600)
    assert np.subtract(nearer["position"], nearer["look_at"]) == pytest.approx(arm / 2, abs=1e-4)
    panned = camera_after(drag, page, 0, 50, "right")
    assert panned["look_at"][1] > 0.05 and panned["position"][1] == pytest.approx(panned["look_at"][1])

    page.get_by_role("button", name="Copy camera").click()
    expect(page.locator("#copy")).to_have_text("Copied")
    assert_pasted_camera_gives(commands, page.evaluate("navigator.clipboard.readText()"), served.values())
    page.get_by_role("button", name="Reset camera").click()
    expect(page.locator("#camera")).to_have_text("[camera]")


def test_a_move_is_drafted_small(commands):
    served = view(commands, CAMERA + BALLS, "--size 800x600 --crop 100,100,600,400 --spp 100")
    served.until(lambda status: served.order("move?turn=1") or (status["picture"] or {}).get("draft"))
    assert served.until(bool)["picture"]["size"] == [600, 400]


def test_integrators_and_layers_come_on_demand(commands, tabs):
    served = view(commands, CAMERA + BALLS)
    page = tabs.open(served)
    expect(page.locator("#picture")).to_be_visible()
    refusal = commands.run("render scene.toml --integrator none", check=False).stderr
    offered = page.locator("#integrator option").all_text_contents()
    assert set(offered) == set(re.findall(r"`(\w+)`", refusal)) - {"none", "ao"}
    for integrator in ["normals", "bdpt"]:
        commands.run(f"render scene.toml --integrator {integrator} -o out.png")
        page.select_option("#integrator", integrator)
        expect_shown(page, commands.png("out.png"))

    for layer in page.locator("#layer option").all_text_contents()[1:]:
        before = shown(page)
        served.redrawn(lambda layer=layer: page.select_option("#layer", layer))
        after = decoded(served.ask(f"picture.png?layer={layer}&exposure=0&tone_map=srgb").body)
        assert not np.array_equal(after, before), layer
        expect_shown(page, after)
    assert served.values("depth")[24, 32, 0] == pytest.approx(5 - 1 - 0.15, abs=0.02)
    assert (served.values("samples") == 4).all()


def test_it_stops_and_restarts(commands, tabs):
    page = tabs.open(commands.serve(f"view room.xml {ENDLESS}"))
    expect(page.locator("#picture")).to_be_visible()
    page.get_by_role("button", name="Stop").click()
    expect(page.locator("#phase")).to_have_text("Stopped")
    page.get_by_role("button", name="Restart").click()
    expect(page.locator("#phase")).to_have_text("Rendering")
    assert [path.name for path in commands.folder.iterdir()] == ["room.xml"]


def test_edits_are_followed_and_errors_shown(commands, tabs):
    served, scene = view(commands, CAMERA + BALLS), commands.folder / "scene.toml"
    page = tabs.open(served)
    moved = served.redrawn(lambda: served.order("move?turn=40"))
    brighter = served.redrawn(lambda: scene.write_text(CAMERA + BALLS.replace("radiance = 0.5", "radiance = 0.75")))
    assert brighter[0, 0] == pytest.approx(0.75) and lamp(brighter)[:2] == pytest.approx(lamp(moved)[:2], abs=0.3)

    scene.write_text(CAMERA + '"<img src=x onerror=alert(1)>" = 1' + BALLS)
    expect(page.locator("#errors")).to_contain_text(re.compile(r"scene\.toml.*3.*<img src=x"))
    assert np.array_equal(served.redrawn(lambda: served.order("restart")), brighter)

    # The cure is a file that no good scene has named.
    scene.write_text(CAMERA + "fov = 30" + BALLS.replace("radiance = 0.5", "image = 'sky.png'"))
    expect(page.locator("#errors")).to_contain_text("sky.png")
    for color in [(0, 255, 0), (0, 0, 255)]:
        picture = served.redrawn(lambda color=color: Image.new("RGB", (4, 2), color).save(commands.folder / "sky.png"))
        assert picture[0, 0] == pytest.approx(np.divide(color, 255))
    expect(page.locator("#errors")).to_be_hidden()
    assert lamp(picture)[:2] == pytest.approx([32, 24], abs=0.3), "the file's new camera wins"


def test_a_models_materials_are_followed(commands):
    (commands.folder / "a.obj").write_text("mtllib a.mtl\nusemtl a\nv 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 3\n")
    (commands.folder / "a.mtl").write_text("newmtl a\nKd 0.1 0 0\n")
    served = commands.serve("view a.obj --size 32x24 --spp 4")
    served.finished()
    before = served.values()
    after = served.redrawn(lambda: (commands.folder / "a.mtl").write_text("newmtl a\nKd 0.95 0 0\n"))
    assert after[..., 0].sum() > before[..., 0].sum()
