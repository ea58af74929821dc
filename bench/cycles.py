"""Renders glTF models with Etendue and with Blender's Cycles under one environment map, and prints how they differ.

Needs `pip install bpy==5.0.1`, which runs on Python 3.11.
"""

import argparse
import json
import math
import subprocess
import sys
from dataclasses import dataclass
from pathlib import Path

import numpy as np

# Blender's own module has this file's name.
sys.path = [folder for folder in sys.path if Path(folder).resolve() != Path(__file__).resolve().parent]

import bpy  # noqa: E402
from mathutils import Vector  # noqa: E402

FOV = 30
TOWARDS_CAMERA = Vector((0.3, -1, 0.3)).normalized()


@dataclass
class Shot:
    model: Path
    environment: Path
    size: int
    spp: int


def add_sky(environment: Path) -> None:
    world = bpy.context.scene.world = bpy.data.worlds.new("sky")
    nodes, links = world.node_tree.nodes, world.node_tree.links
    direction, turn, picture = (nodes.new(f"ShaderNode{kind}") for kind in ("TexCoord", "Mapping", "TexEnvironment"))
    picture.image = bpy.data.images.load(str(environment))
    # The middle of Blender's map is +x; that of Etendue's is glTF's +z, which is Blender's -y.
    turn.inputs["Rotation"].default_value = (0, 0, math.pi / 2)
    links.new(direction.outputs["Generated"], turn.inputs["Vector"])
    links.new(turn.outputs[0], picture.inputs["Vector"])
    links.new(picture.outputs[0], nodes["Background"].inputs["Color"])


def add_camera() -> tuple[Vector, Vector]:
    """Frames the model, and returns where the camera stands and what it looks at."""
    scene = bpy.context.scene
    meshes = [item for item in scene.objects if item.type == "MESH"]
    points = np.array([item.matrix_world @ vertex.co for item in meshes for vertex in item.data.vertices])
    low, high = Vector(points.min(axis=0)), Vector(points.max(axis=0))
    target, distance = (low + high) / 2, 0.42 * (high - low).length / math.tan(math.radians(FOV / 2))
    scene.camera = bpy.data.objects.new("camera", bpy.data.cameras.new("camera"))
    scene.collection.objects.link(scene.camera)
    lens = scene.camera.data
    lens.angle, lens.clip_start, lens.clip_end = math.radians(FOV), distance / 100, distance * 100
    scene.camera.location = target + TOWARDS_CAMERA * distance
    scene.camera.rotation_euler = TOWARDS_CAMERA.to_track_quat("Z", "Y").to_euler()
    return scene.camera.location, target


def render_cycles(shot: Shot, output: Path) -> list[str]:
    """Turns off all that trades bias for noise. Returns the flags that give Etendue the same camera."""
    bpy.ops.wm.read_factory_settings(use_empty=True)
    bpy.ops.import_scene.gltf(filepath=str(shot.model), loglevel=40)
    add_sky(shot.environment)
    position, target = add_camera()
    render, cycles = bpy.context.scene.render, bpy.context.scene.cycles
    render.engine, render.filepath, render.image_settings.file_format = "CYCLES", str(output), "OPEN_EXR"
    render.resolution_x = render.resolution_y = shot.size
    cycles.samples, cycles.pixel_filter_type = shot.spp, "BOX"
    cycles.use_denoising = cycles.use_adaptive_sampling = False
    cycles.sample_clamp_indirect = cycles.blur_glossy = 0
    for kind in ("max", "diffuse", "glossy", "transmission", "transparent_max"):
        setattr(cycles, f"{kind}_bounces", 128)
    bpy.ops.render.render(write_still=True)
    keys = {"position": y_up(position), "look_at": y_up(target), "up": [0, 1, 0], "fov": FOV}
    return ["--camera=auto", *(f"--set=camera.{key}={value}" for key, value in keys.items())]


def y_up(point: Vector) -> list[float]:
    return [point.x, point.z, -point.y]


def render_etendue(binary: Path, shot: Shot, flags: list[str], output: Path) -> None:
    film = [f"--size={shot.size}x{shot.size}", f"--spp={shot.spp}", "--filter=box", f"--output={output}"]
    subprocess.run([binary, "render", shot.model, f"--environment={shot.environment}", *film, *flags], check=True)


def flip(binary: Path, picture: Path, reference: Path) -> float:
    done = subprocess.run([binary, "compare", picture, reference, "--ldr", "--json"], check=True, capture_output=True)
    return float(json.loads(done.stdout)["flip"])


def mean(picture: Path) -> float:
    return float(np.array(bpy.data.images.load(str(picture)).pixels).reshape(-1, 4)[:, :3].mean())


def compare(binary: Path, shot: Shot, folder: Path) -> str:
    theirs, ours, again = (folder / f"{shot.model.stem}-{name}.exr" for name in ("cycles", "etendue", "etendue-again"))
    camera = render_cycles(shot, theirs)
    render_etendue(binary, shot, camera, ours)
    render_etendue(binary, shot, [*camera, "--seed=1"], again)
    figures = flip(binary, ours, theirs), flip(binary, ours, again), mean(ours) / mean(theirs)
    return f"| {shot.model.stem} | {' | '.join(f'{figure:.3f}' for figure in figures)} |"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("binary", type=Path)
    parser.add_argument("environment", type=Path, help="a latitude-longitude map")
    parser.add_argument("models", type=Path, nargs="+")
    parser.add_argument("--size", type=int, default=256)
    parser.add_argument("--spp", type=int, default=64)
    parser.add_argument("--keep", type=Path, default=Path("target/cycles"), help="the folder for the pictures")
    options = parser.parse_args()
    options.keep.mkdir(parents=True, exist_ok=True)
    shots = [
        Shot(model.resolve(), options.environment.resolve(), options.size, options.spp) for model in options.models
    ]
    rows = [compare(options.binary.resolve(), shot, options.keep.resolve()) for shot in shots]
    print("| Model | FLIP against Cycles | FLIP between two seeds | Mean over that of Cycles |\n|---|---|---|---|")
    print("\n".join(rows))


if __name__ == "__main__":
    main()
