"""Runs Blender's Cycles, which also reads the pictures. Needs `pip install bpy==5.0.1`, which runs on Python 3.11."""

import math
import time
from pathlib import Path

import bpy
import numpy as np
from mathutils import Vector

from pictures import Picture


def start(width: int, height: int) -> None:
    """Begins an empty scene with a box filter, and turns off all that trades bias for noise."""
    bpy.ops.wm.read_factory_settings(use_empty=True)
    render, cycles = bpy.context.scene.render, bpy.context.scene.cycles
    render.engine, render.image_settings.file_format, render.use_persistent_data = "CYCLES", "OPEN_EXR", True
    render.resolution_x, render.resolution_y = width, height
    cycles.pixel_filter_type = "BOX"
    cycles.use_denoising = cycles.use_adaptive_sampling = False
    cycles.sample_clamp_indirect = cycles.blur_glossy = 0
    for kind in ("max", "diffuse", "glossy", "transmission", "transparent_max"):
        setattr(cycles, f"{kind}_bounces", 128)


def add_camera(position: Vector, target: Vector, fov: float) -> list[str]:
    """With the field of view along the picture's width. Returns the flags that give Etendue the same camera."""
    scene, distance = bpy.context.scene, (position - target).length
    scene.camera = bpy.data.objects.new("camera", bpy.data.cameras.new("camera"))
    scene.collection.objects.link(scene.camera)
    lens = scene.camera.data
    lens.angle, lens.clip_start, lens.clip_end = math.radians(fov), distance / 100, distance * 100
    scene.camera.location = position
    scene.camera.rotation_euler = (position - target).to_track_quat("Z", "Y").to_euler()
    keys = {"position": y_up(position), "look_at": y_up(target), "up": [0, 1, 0], "fov": fov, "fov_axis": "x"}
    return [f"--set=camera.{key}={value}" for key, value in keys.items()]


def y_up(point: Vector) -> list[float]:
    return [point.x, point.z, -point.y]


def render(output: Path, spp: int, seed: int = 0) -> float:
    """Gives the seconds of the whole call. The first one of a scene also builds its tree."""
    scene = bpy.context.scene
    scene.cycles.samples, scene.cycles.seed, scene.render.filepath = spp, seed, str(output)
    start = time.perf_counter()
    bpy.ops.render.render(write_still=True)
    return time.perf_counter() - start


def read_picture(path: Path) -> Picture:
    image = bpy.data.images.load(str(path))
    width, height = image.size
    return np.array(image.pixels[:], dtype=np.float64).reshape(height, width, 4)[::-1, :, :3]
