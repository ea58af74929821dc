"""What the export does to the user's files, and what it tells."""

import errno
import os
import re
from pathlib import Path

import bpy
import pytest

import pictures
import scenes
import studio
from etendue_blender.errors import ExportError
from studio import assign, primitive

# Caches, bulk and the interface. Reading the paint tools' slots crashes Blender 4.2.
UNREAD = {"rna_type", "depsgraph", "pixels", "loops", "edges", "screens", "workspaces", "window_managers", "tool_slots"}
# Deprecated.
UNREAD.add("use_nodes")


def export(path, **options):
    return bpy.ops.export_scene.etendue(filepath=str(path), **options)


def contents(folder):
    return {path.relative_to(folder): path.read_bytes() for path in folder.rglob("*") if path.is_file()}


def state(struct, seen, path=""):
    """The path and value of every property that can be reached."""
    yield path, repr(struct)
    if struct is None or (type(struct), struct.as_pointer()) in seen:
        return
    seen.add((type(struct), struct.as_pointer()))
    for key, about in struct.bl_rna.properties.items():
        if key in UNREAD:
            continue
        value = getattr(struct, key)
        if about.type == "POINTER":
            yield from state(value, seen, f"{path}.{key}")
        elif about.type == "COLLECTION":
            yield f"{path}.{key}", len(value)
            for number, each in enumerate(value.values()[:20]):
                yield from state(each, seen, f"{path}.{key}[{number}]")
        else:
            yield f"{path}.{key}", str(value[:] if getattr(about, "is_array", False) else value)


@pytest.mark.parametrize("has_render", [False, True])
def test_leaves_the_blend_file_as_it_was(scene, tmp_path, has_render):
    if has_render and bpy.app.version < (5, 0):
        pytest.xfail("its `Scene.copy` counts each object's new user twice")
    if has_render:
        pictures.by_blender(tmp_path)
        scenes.instances(scene)
    else:
        scenes.materials(scene)
    assign(scene, frame_end=2)
    bpy.context.view_layer.update()
    # Reading a property can create it.
    dict(state(bpy.data, set()))
    before = dict(state(bpy.data, set()))
    assert export(tmp_path / "scene.toml", animation=True) == {"FINISHED"}
    assert dict(state(bpy.data, set())) == before


@pytest.mark.parametrize("has_physics", [False, True])
def test_keeps_the_last_render(scene, tmp_path, has_physics):
    primitive("cube", studio.glowing())
    if has_physics:
        bpy.ops.rigidbody.object_add()
    rendered = pictures.by_blender(tmp_path)
    export(tmp_path / "scene.toml")
    bpy.data.images["Render Result"].save_render(str(tmp_path / "after.exr"))
    assert (pictures.load(tmp_path / "after.exr") == rendered).all()


def test_the_manuals_example(scene, tmp_path, monkeypatch):
    manual = (Path(__file__).parents[2] / "docs/blender.md").read_text("utf-8")
    (example,) = re.findall(r"^    (bpy\..*)", manual, re.MULTILINE)
    primitive("cube", studio.glowing())
    monkeypatch.chdir(tmp_path)
    assert eval(example) == {"FINISHED"}
    assert pictures.by_command(tmp_path / "room.toml", "--set=animation.frame=250")[16, 24, 0] == pytest.approx(1)


def test_any_name_is_safe(scene, tmp_path):
    names = ['a "b" \\', "../../up", "Été", "été", "ÉTÉ", "mesh", "image", "name", "CON", "a.b]\n#\x7f", "球"]
    for number, name in enumerate(names):
        paint = studio.image(lambda u, v, shade=number / 10: (shade, u, 1 - shade))
        material = studio.material(lambda n, paint=paint: n.TexImage(image=paint), name)
        item = assign(primitive("cube", material, size=0.4 + number / 50, location=(number / 2 - 3, 0, 0)), name=name)
        studio.add("Copy", item.data, location=(number / 2 - 3, 2, 0), visible_shadow=number != 9).name = f"{name}2"
    scene.camera.name = names[0]
    path = tmp_path / "out" / "Zoë's 100%25 #1.v2.toml"
    path.parent.mkdir()
    export(path)
    files = [str(file).casefold() for file in contents(tmp_path)]
    assert len(set(files)) == len(files) == 1 + 2 * len(names)
    pictures.assert_alike(pictures.by_command(path)[..., :3], pictures.by_blender(tmp_path)[..., :3])


@pytest.mark.parametrize("failing_write", [1, 2, 3])
def test_a_full_disk_leaves_the_old_scene(scene, tmp_path, monkeypatch, failing_write):
    cube = primitive("cube")
    export(tmp_path / "scene.toml")
    good, writes = contents(tmp_path), []

    def fsync(_):
        writes.append(None)
        if len(writes) == failing_write:
            raise OSError(errno.ENOSPC, "No space left on device")

    cube.data.vertices[0].co.x = 5
    primitive("cone")
    monkeypatch.setattr(os, "fsync", fsync)
    with pytest.raises(RuntimeError, match=r"scene\.toml: No space left"):
        export(tmp_path / "scene.toml")
    assert contents(tmp_path) == good


def test_a_new_export_removes_only_what_the_old_one_wrote(scene, tmp_path):
    cube = primitive("cube")
    export(tmp_path / "scene.toml")
    (old,) = (tmp_path / "scene_files").iterdir()
    own = old.with_name("mine.ply")
    own.write_text("mine")
    cube.data.vertices[0].co.x = 5
    export(tmp_path / "scene.toml")
    assert (old.exists(), own.exists(), len(contents(tmp_path))) == (False, True, 3)


def test_a_failed_bake_is_an_error(scene, tmp_path, monkeypatch):
    primitive("cube", studio.material(lambda n: n.TexNoise()))
    monkeypatch.setattr("etendue_blender.baking.process.command", lambda _: ["sh", "-c", "read line; echo Broken"])
    with pytest.raises(ExportError, match="Baking failed:\nBroken"):
        pictures.exported(tmp_path)
    assert not contents(tmp_path)
    assert len(bpy.data.scenes) == 1


def test_lists_what_it_cannot_carry(scene, tmp_path):
    def skin(n):
        lost = assign(bpy.data.images.new("Lost", 1, 1), source="FILE", filepath="/nowhere/lost.png")
        base = n.BsdfPrincipled({"Subsurface Weight": 1, "Base Color": n.TexImage(image=lost, label="Photo")})
        return {
            "Surface": n.MixShader({0: n.Fresnel(), 1: base, 2: n.BsdfToon()}),
            "Volume": n.VolumeScatter({"Density": n.TexNoise()}),
        }

    assign(primitive("cube", studio.material(skin, "Skin")), visible_camera=False)
    studio.add("Fur", bpy.data.hair_curves.new(""))
    tables, notes = pictures.exported(tmp_path)
    assert [note.split(":")[0] for note in notes] == [
        'Object "Cube"',
        *(f'Material "Skin", node "{node}"' for node in ("Fresnel", "Photo", "Volume Scatter")),
        *(f'Material "Skin", node "{node}"' for node in ("Principled BSDF", "Toon BSDF")),
        'Object "Fur"',
    ]
    assert (tmp_path / "scene.toml").read_text().startswith("".join(f"# {note}\n" for note in notes))
    assert tables["materials"]["Skin"]["first"]["color"] == [1, 0, 1]
    pictures.by_command(tmp_path / "scene.toml")
