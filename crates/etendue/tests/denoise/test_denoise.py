"""`--denoise` with the real Open Image Denoise."""

import ctypes.util
import os
import subprocess
from pathlib import Path

import numpy as np
import pytest

CORNELL = Path(__file__).parents[4] / "scenes/cornell.toml"
ROOM = Path(__file__).parents[1] / "room.xml"
LIBRARY = "libOpenImageDenoise.so.2"
TINY = [ROOM, "--size=24x16", "--spp=4"]


@pytest.fixture
def run(etendue, oidn, tmp_path):
    def run(*arguments, status=0, **variables):
        environment = {**os.environ, **{name: str(value) for name, value in variables.items()}}
        command = [*etendue, *arguments]
        done = subprocess.run(command, cwd=tmp_path, env=environment, capture_output=True, text=True, check=False)
        assert done.returncode == status, done.stderr
        return done.stderr

    return run


def relative_mse(picture, reference):
    return np.mean((picture - reference) ** 2 / (reference**2 + 0.01))


def test_the_error_falls_and_the_raw_picture_is_the_plain_render(run, tmp_path, read_pfm):
    scene = [CORNELL, "--size=96x96"]
    run("render", *scene, "--spp=256", "--seed=1", "-o", "reference.pfm")
    run("render", *scene, "--spp=4", "-o", "plain.pfm", "-o", "plain.exr")
    run("render", *scene, "--spp=4", "-o", "out.pfm", "-o", "out.exr", "--denoise")
    for extension in ("pfm", "exr"):
        assert (tmp_path / f"out-raw.{extension}").read_bytes() == (tmp_path / f"plain.{extension}").read_bytes()
    reference, plain, denoised = (read_pfm(tmp_path / f"{name}.pfm") for name in ("reference", "plain", "out"))
    assert relative_mse(denoised, reference) < relative_mse(plain, reference) / 4
    assert denoised.max() > 2, "the lamp is clipped"


def test_merge_is_guided_by_the_shards_layers_and_warns_without_them(run, tmp_path, read_pfm):
    run("render", *TINY, "--denoise", "-o", "single.pfm")
    for name, flags in [("guided", ["--denoise"]), ("bare", [])]:
        for index in range(2):
            run("render", *TINY, *flags, f"--shard={index}/2", f"--checkpoint={name}{index}")
        messages = run("merge", f"{name}0", f"{name}1", "--denoise", "-o", f"{name}.pfm")
        assert ("warning" in messages) == (name == "bare")
    single, guided, bare = (read_pfm(tmp_path / f"{name}.pfm") for name in ("single", "guided", "bare"))
    np.testing.assert_allclose(guided, single, rtol=1e-3)
    assert not np.allclose(bare, single, rtol=1e-2)
    assert (tmp_path / "bare-raw.pfm").read_bytes() == (tmp_path / "guided-raw.pfm").read_bytes()


def test_each_frame_has_its_raw_picture_and_the_layers_asked_for(run, tmp_path):
    run("render", *TINY, "--turntable=2", "--denoise", "--aov=depth", "--crop=1,2,9,1", "-o", "f#.exr")
    assert sorted(path.name for path in tmp_path.iterdir()) == ["f0-raw.exr", "f0.exr", "f1-raw.exr", "f1.exr"]
    denoised, raw = (tmp_path / "f1.exr").read_bytes(), (tmp_path / "f1-raw.exr").read_bytes()
    assert denoised != raw
    assert all(b"depth.Z" in file and b"albedo.R" not in file for file in (denoised, raw))


def test_the_raw_picture_is_guarded_like_any_output(run, tmp_path):
    run("render", *TINY, "-o", "sky-raw.exr")
    before = (tmp_path / "sky-raw.exr").read_bytes()
    assert "input" in run("render", *TINY, "--denoise", "--environment=sky-raw.exr", "-o", "sky.exr", status=1)
    assert "raw picture" in run("render", *TINY, "--denoise", "-o", "sky.exr", "-o", "./sky-raw.exr", status=2)
    assert [path.read_bytes() for path in tmp_path.iterdir()] == [before]


def test_the_library_is_found_where_it_is_installed(run, oidn):
    for variables in [
        {"ETENDUE_OIDN": oidn / "lib" / LIBRARY},
        {"ETENDUE_OIDN": "", "CONDA_PREFIX": oidn},
        {"ETENDUE_OIDN": "", "LD_LIBRARY_PATH": oidn / "lib"},
    ]:
        run("render", *TINY, "--denoise", "-o", "out.pfm", **variables)


@pytest.mark.skipif(ctypes.util.find_library("OpenImageDenoise") is not None, reason="the system has the library")
def test_the_library_is_never_taken_from_the_current_folder(run, oidn, tmp_path):
    for file in [*(oidn / "lib").glob("libOpenImageDenoise*"), *(oidn / "lib").glob("libtbb.*")]:
        (tmp_path / file.name).symlink_to(file)
    variables = {"ETENDUE_OIDN": "", "CONDA_PREFIX": ".", "LD_LIBRARY_PATH": ":."}
    messages = run("render", *TINY, "--denoise", status=1, **variables)
    assert "conda install" in messages
    assert "Rendering" not in messages
