"""Renders the current scene with Cycles and, through the exporter, with the command that `ETENDUE` names."""

import os
import subprocess
import tomllib
from pathlib import Path

import bpy
import numpy as np

from etendue_blender.exporter import export

ETENDUE = os.environ.get("ETENDUE", Path(__file__).parents[2] / "target/debug/etendue")


def load(path):
    """Rows of RGBA from the top."""
    image = bpy.data.images.load(str(path))
    pixels = np.empty((image.size[1], image.size[0], 4), np.float32)
    image.pixels.foreach_get(pixels.ravel())
    bpy.data.images.remove(image)
    return pixels[::-1]


def by_blender(folder):
    render = bpy.context.scene.render
    render.filepath, render.image_settings.file_format = str(folder / f"{render.engine}.exr"), "OPEN_EXR"
    render.image_settings.color_mode, render.image_settings.color_depth = "RGBA", "32"
    bpy.ops.render.render(write_still=True)
    return load(render.filepath)


def by_command(path, *flags):
    output = path.with_name("command.exr")
    command = [ETENDUE, "render", path, "--quiet", "-o", output, *flags]
    done = subprocess.run(command, capture_output=True, text=True, check=False)
    assert (done.returncode, done.stderr) == (0, "")
    return load(output)


def exported(folder, animation=False):
    """The file's tables, and the notes."""
    notes = export(bpy.context, folder / "scene.toml", animation)
    return tomllib.loads((folder / "scene.toml").read_text("utf-8")), notes


def both(folder, noted=()):
    """Etendue's picture and that of Cycles. Each note must contain the text that is given for it."""
    _, notes = exported(folder)
    assert len(notes) == len(noted) and all(text in note for text, note in zip(noted, notes, strict=True)), notes
    return by_command(folder / "scene.toml")[..., :3], by_blender(folder)[..., :3]


def blocks(picture, side):
    height, width, _ = picture.shape
    return picture.reshape(height // side, side, width // side, side, -1).mean(axis=(1, 3))


def difference(ours, theirs, side=1):
    """The mean difference of blocks, as a share of the mean."""
    assert theirs.mean() > 0.005
    return np.abs(blocks(ours, side) - blocks(theirs, side)).mean() / theirs.mean()


def assert_alike(ours, theirs, side=2, within=0.04):
    """Moving the view by a pixel gives a far larger difference."""
    ratios = ours.mean(axis=(0, 1)) / theirs.mean(axis=(0, 1))
    assert np.abs(ratios - 1).max() < 0.03
    assert difference(ours, theirs, side) < within
