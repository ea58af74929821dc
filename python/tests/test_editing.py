"""Building and editing scenes."""

import copy
import pickle
from operator import attrgetter
from pathlib import Path

import numpy as np
import pytest

import etendue

SQUARE = {"positions": [[-1, -1, 0], [1, -1, 0], [1, 1, 0], [-1, 1, 0]], "triangles": [[0, 1, 2], [0, 2, 3]]}


def plan_view(*objects, **keys):
    """Looks down at the square from -1 to 1."""
    film = {"width": 2, "height": 2, "filter": "box"}
    return etendue.Scene(
        camera={"type": "orthographic"}, film=film, sampler={"type": "center"}, objects=objects, **keys
    )


def pixels(scene, **keywords):
    return np.asarray(etendue.render(scene, **{"spp": 2, "device": "cpu"} | keywords))


def layouts(array):
    """The same numbers in other arrangements of memory."""
    unaligned = np.frombuffer(b"." + array.tobytes(), array.dtype, offset=1).reshape(array.shape)
    swapped = array.astype(array.dtype.newbyteorder())
    return [array, np.asfortranarray(array), np.repeat(array, 2, 0)[::2], array[::-1].copy()[::-1], unaligned, swapped]


@pytest.mark.parametrize("dtype", ["f2", "f4", "f8", "g", "i1", "i8"])
def test_meshes_take_any_dtype_and_strides(dtype):
    positions, triangles = (layouts(np.array(SQUARE[key], dtype)) for key in SQUARE)
    for mesh in map(dict, (zip(SQUARE, pair, strict=True) for pair in zip(positions, triangles, strict=True))):
        scene = plan_view({"mesh": mesh, "emission": 3})
        assert {key: array.tolist() for key, array in scene.objects[0].mesh.items()} == SQUARE
    assert (pixels(scene) == 3).all()


@pytest.mark.parametrize(("dtype", "white"), [("f2", 1), ("f8", 1), ("u1", 255), ("i8", 255), ("u2", 65535)])
@pytest.mark.parametrize("channels", [(), (1,), (2,), (3,), (4,)])
def test_images_keep_their_place_and_encoding(dtype, white, channels):
    grey = np.array([[0, 0.2], [0.6, 1]])
    linear = grey if white == 1 else np.where(grey > 0, ((grey + 0.055) / 1.055) ** 2.4, 0)
    stored = (np.multiply.outer(grey, np.ones(channels)) * white + (white > 1) / 2).astype(dtype)
    for image in layouts(stored):
        scene = plan_view({"rectangle": {}, "emission": {"image": image, "interpolate": False}})
        assert np.allclose(pixels(scene)[..., 1], linear, atol=2e-3)


def test_grids_are_indexed_by_z_y_x():
    density = np.random.default_rng(1).random((3, 2, 2))
    box = [{"scale": 2}, {"translate": [-1, -1, -1]}]
    fog = {"albedo": 0, "density": {"grid": np.asfortranarray(density), "filter": "nearest", "transform": box}}
    scene = plan_view(media={"fog": fog}, atmosphere="fog", environment={})
    assert np.allclose(pixels(scene, spp=4096)[::-1, :, 0], np.exp(-2 * density.mean(axis=0)), atol=0.02)
    assert np.allclose(scene.media.fog.density.grid, density)


def test_arrays_are_copied_once_and_cannot_be_written():
    image = np.ones((2, 2, 3))
    scene = plan_view({"mesh": SQUARE, "emission": image}, {"mesh": SQUARE, "emission": image})
    image[:] = 5
    for version in (scene, pickle.loads(pickle.dumps(scene))):
        first, second = version.objects
        assert np.shares_memory(first.emission.image, second.emission.image)
        assert np.shares_memory(first.mesh.positions, second.mesh.positions)
        assert (first.emission.image == 1).all()
        with pytest.raises(ValueError, match="read-only"):
            first.mesh.positions[0] = 0


def test_names_are_not_taken_for_keys():
    scene = etendue.Scene(materials={"mesh": {"color": 0.1}}, groups={"mesh": [{"sphere": {}}]})
    scene.materials["image"] = {"color": np.array([0.1, 0.2, 0.3])}
    scene.materials["a.b 'c'"] = scene.materials.mesh
    assert {name: material.color for name, material in scene.materials.items()} == {
        "mesh": 0.1,
        "image": (0.1, 0.2, 0.3),
        "a.b 'c'": 0.1,
    }


def test_every_scene_of_the_gallery_survives_copying(root):
    for file in root.glob("scenes/*.toml"):
        scene = etendue.load(file)
        assert pickle.loads(pickle.dumps(scene)) == scene == copy.deepcopy(scene), file
    scene = etendue.load(root / "scenes/knot.toml", size=(16, 8))
    scene.save("knot.toml")
    for other in (etendue.load("knot.toml"), scene.to_dict()):
        assert np.array_equal(pixels(other), pixels(scene))


EDITS = [
    ("scene.camera.position = np.array([0.2, 1, 3.5])", False),
    ("scene['camera']['fov'] += 10", False),
    ("scene.materials.red.color = np.full((2, 2, 3), 0.3)", False),
    ("scene.materials.red.update(type='plastic', roughness=0.25)", False),
    ("scene.objects[0].material = 'mirror'", False),
    ("scene.lights.append({'type': 'point', 'position': (0, 1, 2)})", False),
    ("scene.environment = {'image': np.ones((2, 4, 3))}", False),
    ("scene.environment.radiance = 2", False),
    ("scene.integrator.type = 'bdpt'", False),
    ("del scene.environment", False),
    ("scene.objects.insert(1, {'mesh': SQUARE, 'transform': np.diag([0.5, 0.5, 0.5, 1])})", True),
    ("scene.objects[1].emission = (1, 2, 3)", False),
    ("scene.objects[1].mesh.positions = scene.objects[1].mesh.positions + 0.5", True),
    ("scene.objects[1].transform.append({'translate': (0, 0.5, 0)})", True),
    ("scene.groups['one'] = [scene.objects.pop(1)]", True),
    ("scene.instances += [{'group': 'one'}]", True),
    ("del scene.objects[:2]", True),
]


def test_edits_give_the_picture_of_a_new_scene_and_spare_its_trees(cornell):
    before = pixels(cornell)
    for edit, builds in EDITS:
        built = cornell._idle[0][1].tree_seconds()
        exec(edit, globals(), {"scene": cornell})  # noqa: S102
        now = pixels(cornell)
        assert builds or cornell._idle[0][1].tree_seconds() == built, edit
        assert np.array_equal(now, pixels(cornell.to_dict())), edit
        assert not np.array_equal(now, before), edit
        before = now


def test_keywords_and_copies_leave_a_scene_alone(cornell):
    earlier, position = cornell.copy(), cornell.camera.position
    pixels(cornell, size=(3, 3), set={"camera.fov": 5})
    assert cornell == earlier
    cornell.camera.position = (0, 0, 9)
    assert cornell != earlier
    cornell.camera.position = position
    assert cornell == earlier


@pytest.mark.parametrize("key", ["objects", "groups.g", "cameras"])
def test_lists_behave_as_lists(key):
    def entry(name):
        return {"name": name} | ({} if key == "cameras" else {"disk": {}})

    scene, plain = etendue.Scene(groups={"g": []}), []
    steps = "append(e('a')); extend(map(e, 'bcd')); insert(-1, e('e')); insert(99, e('f')); reverse(); pop(1); pop()"
    steps += "; __setitem__(-1, e('g')); __setitem__(slice(0, 1), [e('h'), e('i')]); __delitem__(-2); clear()"
    for step in steps.split("; "):
        view = attrgetter(key)(scene)
        found, expected = (eval(f"items.{step}", {"items": items, "e": entry}) for items in (view, plain))
        assert (found and found["name"]) == (expected and expected["name"]), step
        assert [item.name for item in view] == [item["name"] for item in plain], step
    with pytest.raises(IndexError):
        view[0]


def test_keys_that_are_not_set_differ_from_keys_that_do_not_exist(cornell):
    floor = cornell.objects[0]
    assert (floor.emission, cornell.environment, list(floor.keyframes), cornell.animation.frame) == (None, None, [], 0)
    for owner, name, hint in [
        (floor, "emision", "emission"),
        (cornell, "camra", "camera"),
        (cornell.materials, "rde", "red"),
    ]:
        with pytest.raises(AttributeError, match=f"`{hint}`"):
            getattr(owner, name)
    with pytest.raises(KeyError):
        floor["emission"]


def test_files_are_found_here_or_beside_the_scene():
    Path("model").mkdir()
    Path("model/scene.toml").write_text("version = 1")
    Path("model/Beside.obj").write_text("v 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 3\n")
    Path("here.obj").write_text("v 0 0 0\nv 2 0 0\nv 0 2 0\nf 1 2 3\n")
    scene = etendue.load("model/scene.toml")
    scene.objects = [{"mesh": "beside.obj"}, {"mesh": Path("here.obj")}]
    Path("here.obj").unlink()
    scene.objects[1].name = "it needs its file no more"
    assert [each.mesh.positions.max() for each in scene.objects] == [1, 2]
    with pytest.raises(FileNotFoundError, match=r"here\.obj"):
        scene.objects[0].mesh = "here.obj"
    assert scene.objects[0].mesh.positions.max() == 1


def holding_itself():
    texture = {"type": "checkerboard"}
    texture["even"] = texture
    return texture


@pytest.mark.parametrize(
    ("key", "value", "message"),
    [
        ("objects.2.shpere", {}, r"objects\.2.*`sphere`"),
        ("objects.99.name", "x", "not an index"),
        ("camera.position", (1, 2), r"camera\.position"),
        ("camera.fov", object(), "cannot hold object"),
        ("camera.fov", 1j, "cannot hold complex"),
        ("camera.fov", 10**400, "expected a number"),
        ("camera.fov", float("nan"), r"camera\.fov"),
        ("camera.name", "\ud800", "not Unicode"),
        ("camera.name", np.ones((2, 2)), "takes no image"),
        ("camera", {1: 2}, "not a string"),
        ("materials.rde.color", 1, "`red`"),
        ("materials.red.color", holding_itself(), "nested"),
        ("materials.red.color", np.ones((2, 2, 5)), "shape"),
        ("materials.red.color", np.ones((0, 2, 3)), "size"),
        ("materials.red.color", np.broadcast_to(1.0, (60_000, 60_000, 3)), "size"),
        ("materials.red.color", np.full((2, 2), 256), "255"),
        ("materials.red.color", np.full((2, 2), 1e300), "finite"),
        ("materials.red.color", np.array([["a"]]), "real numbers"),
        ("media.fog", {"density": np.ones((2, 2))}, "shape"),
        ("media.fog", {"density": np.broadcast_to(1.0, (2000,) * 3)}, "limit"),
        ("media.fog", {"density": -np.ones((2, 2, 2))}, "density"),
        ("objects.0", {"mesh": np.ones((3, 3))}, "takes no image"),
        ("objects.0", {"mesh": {"positions": []}}, "`triangles`"),
        ("objects.0", {"mesh": SQUARE | {"normal": []}}, "`normal`"),
        ("objects.0", {"mesh": SQUARE | {"uvs": np.ones((3, 2))}}, "3 for 4"),
        ("objects.0", {"mesh": SQUARE | {"positions": np.ones((3, 4))}}, "shape"),
        ("objects.0", {"mesh": SQUARE | {"positions": [[1], [1, 2]]}}, "not an array"),
        ("objects.0", {"mesh": SQUARE | {"triangles": [[0, 1, 4]]}}, "vertex 4"),
        ("objects.0", {"mesh": SQUARE | {"triangles": [[0, 1, -1]]}}, "whole numbers"),
        ("objects.0", {"mesh": SQUARE | {"triangles": [[0, 1, 2**32 + 2]]}}, "whole numbers"),
        ("objects.0", {"mesh": SQUARE | {"triangles": [[0, 1, 1.5]]}}, "whole numbers"),
    ],
    ids=lambda value: type(value).__name__,
)
def test_bad_values_are_refused_and_the_renderer_lives_on(cornell, key, value, message):
    good, before = cornell.to_dict(), pixels(cornell)
    with pytest.raises(etendue.SceneError, match=message):
        cornell.set(key, value)
        pixels(cornell)
    cornell.update(good | {"media": {}})
    assert np.array_equal(pixels(cornell), before)


def test_an_image_that_is_too_short_is_never_read():
    scene = etendue.Scene(environment={"image": {"width": 999, "height": 400, "pixels": {"u8": [[1, 2, 3, 4]]}}})
    with pytest.raises(etendue.SceneError, match="there are 1 for"):
        _ = scene.environment.image


def test_warnings_point_at_the_caller():
    with pytest.warns(etendue.RenderWarning, match="not drawn") as caught:
        pixels(plan_view({"sphere": {"radius": 0}}))
    assert caught[0].filename == __file__
