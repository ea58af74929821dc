"""The zip, as a user installs it. `ETENDUE_WHEEL` may name a real wheel to bundle."""

import os
import re
import subprocess
import sys
import sysconfig
import tomllib
from importlib.util import find_spec
from pathlib import Path
from zipfile import ZipFile

import bpy
import pytest

import pictures

ROOT = Path(__file__).parents[2]
# A new Blender, in which only the zip can provide the Python package.
USER = """
import sys
import bpy

zip_file, folder = sys.argv[1:]
bpy.ops.extensions.package_install_files(filepath=zip_file, repo="user_default", enable_on_install=True)
scene = bpy.context.scene
scene.render.engine, scene.render.resolution_percentage, scene.etendue.samples = "ETENDUE", 2, 4
nodes, links = bpy.data.materials["Material"].node_tree.nodes, bpy.data.materials["Material"].node_tree.links
ember = nodes.new("ShaderNodeBlackbody")
ember.inputs[0].default_value = 1500
links.new(ember.outputs[0], nodes["Principled BSDF"].inputs["Base Color"])
scene.render.filepath, scene.render.image_settings.file_format = folder + "/engine.exr", "OPEN_EXR"
bpy.ops.render.render(write_still=True)
assert sys.modules["etendue"].__file__.startswith(folder)
assert bpy.ops.export_scene.etendue(filepath=folder + "/scene") == {"FINISHED"}
bpy.ops.preferences.addon_disable(module="bl_ext.user_default.etendue")
assert not hasattr(scene, "etendue")
assert "ETENDUE" not in bpy.types.DATA_PT_lens.COMPAT_ENGINES
"""


def debug_wheel(folder):
    """Of the package that the other tests import, so that the renderer is not compiled again."""
    package = Path(find_spec("etendue").origin).parent
    tag = f"cp311-abi3-{re.sub('[-.]', '_', sysconfig.get_platform())}"
    with ZipFile(folder / f"etendue-0-{tag}.whl", "w") as wheel:
        for file in (*package.glob("*.py"), *package.glob("_native.*so")):
            wheel.write(file, f"etendue/{file.name}")
        wheel.writestr("etendue-0.dist-info/RECORD", "".join(f"{name},,\n" for name in wheel.namelist()))
    return wheel.filename


@pytest.fixture(scope="module")
def archive(tmp_path_factory):
    wheel = os.environ.get("ETENDUE_WHEEL") or debug_wheel(tmp_path_factory.mktemp("wheel"))
    folder = tmp_path_factory.mktemp("zip")
    subprocess.run([sys.executable, ROOT / "blender/build.py", "--output", folder, "--wheel", wheel], check=True)
    (path,) = folder.iterdir()
    return path


def test_passes_blenders_validation(archive):
    tool = Path(bpy.utils.system_resource("SCRIPTS"), "addons_core/bl_pkg/cli/blender_ext.py")
    subprocess.run([sys.executable, tool, "validate", archive], check=True)


def test_has_the_projects_version(archive):
    version = tomllib.loads((ROOT / "Cargo.toml").read_text())["workspace"]["package"]["version"]
    assert archive.name.startswith(f"etendue-{version}-")


def test_installs_renders_bakes_and_exports(archive, tmp_path):
    environment = os.environ | {"BLENDER_USER_RESOURCES": str(tmp_path), "PYTHONPATH": ""}
    subprocess.run([sys.executable, "-c", USER, archive, tmp_path], env=environment, check=True)
    rendered = pictures.load(tmp_path / "engine.exr")
    assert rendered[10, 19, 0] > 5 * rendered[10, 19, 2]
    assert pictures.difference(rendered, pictures.by_command(tmp_path / "scene.toml")) < 0.002
