import math

import pytest

import pictures
import studio
from studio import image

ABOVE, BEHIND = (-2, -1, 5), (-1, 1.5, 1.5)
LIGHTS = {
    "point": ("POINT", ABOVE, {"energy": 900, "color": (1, 0.6, 0.3)}),
    "ball": ("POINT", ABOVE, {"energy": 900, "shadow_soft_size": 0.6}),
    "spot": ("SPOT", ABOVE, {"energy": 900, "spot_size": 1, "spot_blend": 0.5}),
    "hard_spot": ("SPOT", ABOVE, {"energy": 900, "spot_size": 0.8, "spot_blend": 0}),
    "soft_spot": ("SPOT", ABOVE, {"energy": 900, "spot_size": 1, "shadow_soft_size": 0.5}),
    "sun": ("SUN", (-2, -1, 2), {"energy": 3}),
    "wide_sun": ("SUN", (-2, -1, 2), {"energy": 3, "angle": 0.7}),
    "square": ("AREA", ABOVE, {"energy": 200, "size": 1}),
    "rectangle": ("AREA", ABOVE, {"energy": 200, "shape": "RECTANGLE", "size": 3, "size_y": 0.3}),
    "disk": ("AREA", ABOVE, {"energy": 200, "shape": "DISK", "size": 2}),
    "ellipse": ("AREA", ABOVE, {"energy": 200, "shape": "ELLIPSE", "size": 0.3, "size_y": 2}),
    "spread": ("AREA", ABOVE, {"energy": 100, "size": 1, "spread": 1.2}),
}


@pytest.fixture
def stage(scene):
    studio.primitive("plane", studio.diffuse(), size=12)
    studio.primitive("cube", studio.diffuse((0.8, 0.4, 0.3)), size=1, location=(0, 0, 0.5))
    return scene


@pytest.mark.parametrize("name", LIGHTS)
def test_each_light_alone(stage, tmp_path, name):
    kind, position, values = LIGHTS[name]
    studio.light(kind, position, **values)
    pictures.assert_alike(*pictures.both(tmp_path))


@pytest.mark.parametrize(("name", "scale"), [("rectangle", (0.5, -3, 2)), ("spot", (2, 2, 3)), ("ball", (2, 2, 2))])
def test_scaled_light(stage, tmp_path, name, scale):
    kind, position, values = LIGHTS[name]
    studio.light(kind, position, **values).scale = scale
    pictures.assert_alike(*pictures.both(tmp_path))


@pytest.mark.parametrize("is_seen", [False, True])
@pytest.mark.parametrize(("kind", "values"), [("AREA", {"size": 0.8}), ("POINT", {"shadow_soft_size": 0.3})])
def test_light_in_view(stage, tmp_path, kind, values, is_seen):
    studio.light(kind, BEHIND, energy=40, **values).visible_camera = is_seen
    pictures.assert_alike(*pictures.both(tmp_path, [] if is_seen else ["hidden from the camera"]))


def test_a_light_blocks_neither_the_view_nor_other_light(stage, tmp_path):
    studio.light("AREA", (2, -3, 2), energy=50, size=2)
    studio.light("SUN", (2, -3, 3), energy=2)
    pictures.assert_alike(*pictures.both(tmp_path))


def test_nodes_exposure_and_temperature(stage, tmp_path):
    light = studio.light("AREA", ABOVE, energy=50, size=2).data
    studio.with_nodes(light, "OutputLight", lambda n: n.Emission({"Color": (0.5, 1, 0.7), "Strength": 2}))
    if hasattr(light, "exposure"):
        studio.assign(light, exposure=-1, use_temperature=True, temperature=4000, normalize=False)
    pictures.assert_alike(*pictures.both(tmp_path))


def turned_map(n, **settings):
    turn = n.Mapping({"Vector": n.TexCoord(), "Rotation": (0.3, -0.2, 2)}, **settings)
    return n.Background({"Color": n.TexEnvironment({0: turn}, image=image(studio.sky, (64, 32), floats=True)), 1: 0.7})


WORLDS = {
    "color": lambda n: n.Background({"Color": (0.2, 0.5, 0.9), "Strength": 2}),
    "bytes": lambda n: n.Background({"Color": n.TexEnvironment(image=image(studio.gradient, (32, 32)))}),
    "turned": turned_map,
    "turned_back": lambda n: turned_map(n, vector_type="TEXTURE"),
    "baked": lambda n: n.MixShader(
        {0: n.TexGradient(), 1: turned_map(n), 2: n.Background({0: n.TexSky(sun_disc=False), 1: 0.1})}
    ),
}


@pytest.mark.parametrize("name", WORLDS)
def test_world(scene, tmp_path, name):
    studio.primitive("uv_sphere", studio.material(lambda n: n.BsdfAnisotropic({"Roughness": 0})), True, radius=4)
    scene.camera.data.angle = math.radians(90)
    studio.world(WORLDS[name])
    pictures.assert_alike(*pictures.both(tmp_path))


def test_the_sun_of_a_baked_sky(stage, tmp_path):
    stage.etendue.bake_size = 64
    studio.world(lambda n: n.Background({0: n.TexSky(sun_size=0.25, sun_intensity=100, sun_elevation=0.8), 1: 1}))
    pictures.assert_alike(*pictures.both(tmp_path))


def test_a_softbox_beside_the_view_shows_in_a_mirror(stage, tmp_path):
    studio.primitive("uv_sphere", studio.material(lambda n: n.BsdfAnisotropic({"Roughness": 0})), True, radius=1.5)
    studio.light("AREA", (0, 0, 4), energy=200, size=5)
    pictures.assert_alike(*pictures.both(tmp_path))
