"""The package against the binary: its pixels, its messages, and the command that it carries."""

import os
import signal
import subprocess
import sys
from pathlib import Path

import pytest

import etendue

CARRIED = [sys.executable, "-m", "etendue"]


@pytest.mark.parametrize(
    ("flags", "keywords"),
    [
        ("", {}),
        (
            "--seed 18446744073709551615 --max-bounces 2 --threads 1",
            {"seed": 2**64 - 1, "max_bounces": 2, "threads": 1},
        ),
        ("--integrator bdpt --filter box", {"integrator": "bdpt", "filter": "box"}),
        (
            "--integrator sppm --exposure -1.5 --tone-map agx",
            {"integrator": "sppm", "exposure": -1.5, "tone_map": "agx"},
        ),
        ("--set camera.fov=60.1 --set objects.0=", {"set": {"camera.fov": 60.1, "objects.0": None}}),
        (
            "--alpha --crop 3,2,9,8 --aov depth,normal",
            {"alpha": True, "crop": (3, 2, 9, 8), "aov": ["depth", "normal"]},
        ),
    ],
)
def test_files_are_the_commands(command, cornell_file, cornell, flags, keywords):
    formats = ["exr", "pfm", "hdr", "png", "jpg"]
    outputs = [f"--output=command.{extension}" for extension in formats]
    done = command("render", cornell_file, "--size=24x16", "--spp=5", "--device=cpu", *flags.split(), *outputs)
    assert done.returncode == 0, done.stderr
    for source in (cornell_file, cornell):
        image = etendue.render(source, size=(24, 16), spp=5, device="cpu", **keywords)
        for extension in formats:
            image.save(f"python.{extension}")
            expected = Path(f"command.{extension}").read_bytes()
            assert Path(f"python.{extension}").read_bytes() == expected == image.encode(extension), extension


@pytest.mark.parametrize(
    ("flags", "keywords"),
    [("--frames=2..3", {"frames": [2, 3]}), ("--frames=2..3 --turntable=9", {"frames": (2, 3), "turntable": 9})],
)
def test_frames_are_the_commands(command, root, flags, keywords):
    scene = root / "scenes/motion.toml"
    assert command("render", scene, "--size=24x16", "--spp=2", *flags.split(), "-o", "#.pfm").returncode == 0
    images = {image.frame: image.encode("pfm") for image in etendue.render(scene, size=(24, 16), spp=2, **keywords)}
    assert images == {frame: Path(f"{frame}.pfm").read_bytes() for frame in (2, 3)}


@pytest.mark.parametrize(
    ("text", "error"),
    [
        (None, etendue.MissingFileError),
        ("[camera]\nfvo = 3", etendue.SceneError),
        ("[[objects]]\nmesh = 'gone.ply'", etendue.MissingFileError),
        ("atmosphere = 'fog'\nmedia.fog = {}\nintegrator.type = 'sppm'", etendue.SceneError),
    ],
)
def test_messages_are_the_commands(command, text, error):
    if text:
        Path("scene.toml").write_text(text)
    with pytest.raises(error) as caught:
        etendue.render("scene.toml")
    assert command("render", "scene.toml").stderr == f"error: {caught.value}\n"


@pytest.mark.parametrize("arguments", ["--version", "render --help", "render", "render gone.toml", "schema", b"\xff"])
def test_the_carried_command_answers_as_the_binary(binary, arguments):
    def answer(program):
        done = subprocess.run([*program, *arguments.split()], capture_output=True, check=False)
        return done.returncode, done.stdout, done.stderr

    assert answer(CARRIED) == answer([binary])


@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGTERM])
def test_the_carried_command_saves_its_work_on_a_signal(cornell_file, number):
    arguments = ["render", cornell_file, "--size=24x16", "--time=100", "--update-every=1spp", "-o", "out.pfm"]
    with subprocess.Popen([*CARRIED, *arguments], stderr=subprocess.PIPE, text=True) as process:
        while not Path("out.pfm").exists():
            assert process.poll() is None
            os.sched_yield()
        process.send_signal(number)
        assert "Traceback" not in process.communicate(timeout=60)[1]
    assert process.returncode == 130


def test_the_carried_command_starts_without_numpy():
    check = "import sys, etendue.__main__; assert 'numpy' not in sys.modules"
    subprocess.run([sys.executable, "-c", check], check=True)


def test_jobs_on_a_cluster_run_the_carried_command(cornell_file):
    arguments = [*CARRIED, "farm", cornell_file, "--shards=2", "--dry-run"]
    done = subprocess.run(arguments, capture_output=True, text=True, check=False)
    assert " -m etendue\n" in done.stdout, done.stderr
