"""The manual's commands and Rust programs. Its Python and its scenes are run by the tests of those."""

import base64
import json
import os
import re
import shlex
import shutil
import struct
import subprocess
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[4]
PAGES = {page.name: page.read_text(encoding="utf-8") for page in [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))]}
# tests/command/guide.rs runs these, and looks at their pictures.
GALLERY = {"guide.md", "hard-light.md", "integrators.md"}
COMMANDS = {name: re.findall(r"^    etendue (.*)", text, re.MULTILINE) for name, text in PAGES.items()}
SIZE = "--size 16x12"


def blocks(text, language):
    return re.findall(rf"^```{language}\n(.*?)^```", text, re.MULTILINE | re.DOTALL)


def model():
    """A binary glTF file: a triangle with three cameras and an animation."""
    numbers = struct.pack("<17f", 0, 0, 0, 1, 0, 0, 0, 1, 0, 0, 1, 0, 0, 0, 1, 0, 0)
    arrays = [(0, 3, "VEC3", [0, 0, 0], [1, 1, 0]), (36, 2, "SCALAR", [0], [1]), (44, 2, "VEC3", [0, 0, 0], [1, 0, 0])]
    text = json.dumps(
        {
            "asset": {"version": "2.0"},
            "buffers": [
                {"byteLength": 68, "uri": "data:application/octet-stream;base64," + base64.b64encode(numbers).decode()}
            ],
            "bufferViews": [{"buffer": 0, "byteLength": 68}],
            "accessors": [
                {
                    "bufferView": 0,
                    "componentType": 5126,
                    "byteOffset": at,
                    "count": count,
                    "type": kind,
                    "min": low,
                    "max": high,
                }
                for at, count, kind, low, high in arrays
            ],
            "meshes": [{"primitives": [{"attributes": {"POSITION": 0}}]}],
            "cameras": [{"type": "perspective", "perspective": {"yfov": 1, "znear": 0.1}}],
            "nodes": [{"mesh": 0}] + [{"camera": 0, "translation": [0, 0, z]} for z in (2, 3, 4)],
            "scenes": [{"nodes": [0, 1, 2, 3]}],
            "animations": [
                {
                    "name": "Run",
                    "samplers": [{"input": 1, "output": 2}],
                    "channels": [{"sampler": 0, "target": {"node": 0, "path": "translation"}}],
                }
            ],
        }
    ).encode()
    text += b" " * (-len(text) % 4)
    return struct.pack("<4sIII4s", b"glTF", 2, 20 + len(text), len(text), b"JSON") + text


@pytest.fixture(scope="module")
def props(etendue, tmp_path_factory):
    """A folder with a stand-in for each file that the manual names."""
    folder = tmp_path_factory.mktemp("props")
    (folder / "scenes").symlink_to(ROOT / "scenes")
    (folder / "living-room").mkdir()
    for names, content in {
        ("room.xml", "living-room/scene.xml"): (ROOT / "crates/etendue/tests/room.xml").read_bytes(),
        ("room.toml", "scene.toml"): (ROOT / "scenes/cornell.toml").read_bytes(),
        ("cube.toml",): blocks(PAGES["animation.md"], "toml")[0].encode(),
        ("car.glb", "fox.glb"): model(),
        ("statue.obj", "teapot.obj"): b"v 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 3\n",
        ("scan.ply",): (ROOT / "crates/etendue/tests/cases/ply-big-endian/mesh.ply").read_bytes(),
    }.items():
        for name in names:
            (folder / name).write_bytes(content)
    pictures = [word for name in ("sky.exr", "park.hdr", "reference.exr") for word in ("-o", name)]
    subprocess.run([*etendue, "render", "room.xml", *SIZE.split(), *pictures], cwd=folder, check=True)
    return folder


def lightened(command):
    """The same command with less work."""
    command = re.sub(r"--spp (\d+)", lambda spp: f"--spp {int(spp[1]).bit_length()}", command.split("  #")[0])
    command = re.sub(r"--time \S+", "--time 0.01", re.sub(r"--size \S+", "", command))
    command = re.sub(r"--turntable\b(?!=)", "--turntable=12", re.sub(r"--frames \S+", "--frames 0..1", command))
    name = command.split()[0]
    if name in ("render", "study", "farm") and not re.search("--spp|--time |--noise", command):
        command += " --spp 1"
    if name in ("render", "study", "farm", "fractal", "view") and "--crop" not in command:
        command += f" {SIZE}"
    # tests/slurm runs the scripts, and tests/browser the pages.
    return command + {"farm": " --dry-run"}.get(name, "")


@pytest.mark.parametrize("page", [page for page, commands in COMMANDS.items() if commands and page not in GALLERY])
def test_commands_run_in_their_order(etendue, props, tmp_path, page, request):
    folder = shutil.copytree(props, tmp_path / "work", symlinks=True)
    for command in map(lightened, COMMANDS[page]):
        if "--denoise" in command:
            request.getfixturevalue("oidn")
        if "shard-*" in command:
            (folder / "cornell.farm").mkdir(exist_ok=True)
            shard = f"render scenes/cornell.toml {SIZE} --shard 0/16 --checkpoint cornell.farm/shard-0.checkpoint"
            subprocess.run([*etendue, *shard.split()], cwd=folder, check=True)
        line, home = f"exec {shlex.join(map(str, etendue))} {command}", {**os.environ, "HOME": str(folder)}
        pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.STDOUT, "text": True}
        with subprocess.Popen(["bash", "-c", line], cwd=folder, env=home, **pipes) as process:
            if command.startswith("view "):
                assert any("http://127.0.0.1:" in said for said in process.stdout), command
                process.terminate()
            else:
                said = process.stdout.read()
                assert process.wait() == 0, f"{command}: {said}"


def test_rust_is_quoted_from_source_that_is_built_and_run():
    sources = [
        path.read_text(encoding="utf-8")
        for path in ROOT.glob("crates/*/*/**/*.rs")
        if "target" not in path.relative_to(ROOT).parts
    ]
    quoted = [block for text in PAGES.values() for block in blocks(text, "rust")]
    assert len(quoted) >= 5
    for block in quoted:
        assert any(block in source for source in sources), block


def test_rust_examples_give_the_commands_picture_and_a_balls_depth(etendue, tmp_path):
    (tmp_path / "scenes").symlink_to(ROOT / "scenes")

    def run(name):
        built = [Path(etendue[0]).parent / "examples" / name]
        command = built if len(etendue) == 1 else [*etendue[:-1], "--example", name]
        return subprocess.run(command, cwd=tmp_path, check=True, stdout=subprocess.PIPE, text=True).stdout

    said = {path.stem: run(path.stem) for path in ROOT.glob("crates/etendue/examples/*.rs")}
    flags = ["--size", "200x200", "--spp", "16", "-o", "command.png"]
    subprocess.run([*etendue, "render", "scenes/cornell.toml", *flags], cwd=tmp_path, check=True)
    assert len({(tmp_path / f"{name}.png").read_bytes() for name in ("command", "cornell", "resumed")}) == 1
    assert re.fullmatch(r"Stopped at \d+ spp\nFinished at 16 spp\n", said["resume"])
    assert said["build"] == "radiance 0.50 at depth 4.00\nradiance 0.50 at depth 2.00\n"
