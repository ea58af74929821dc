"""Renders glTF models with Etendue and with Blender's Cycles under one environment map, and prints how they differ.

See cycles_peer.py for bpy.
"""

import argparse
import json
import math
import subprocess
from dataclasses import dataclass
from pathlib import Path

import bpy
import numpy as np
from mathutils import Vector

import cycles_peer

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


def frame_model() -> list[str]:
    meshes = [item for item in bpy.context.scene.objects if item.type == "MESH"]
    points = np.array([item.matrix_world @ vertex.co for item in meshes for vertex in item.data.vertices])
    low, high = Vector(points.min(axis=0)), Vector(points.max(axis=0))
    target, distance = (low + high) / 2, 0.42 * (high - low).length / math.tan(math.radians(FOV / 2))
    return cycles_peer.add_camera(target + TOWARDS_CAMERA * distance, target, FOV)


def render_cycles(shot: Shot, output: Path) -> list[str]:
    """Returns the flags that give Etendue the same camera."""
    cycles_peer.start(shot.size, shot.size)
    bpy.ops.import_scene.gltf(filepath=str(shot.model), loglevel=40)
    add_sky(shot.environment)
    camera = frame_model()
    cycles_peer.render(output, shot.spp)
    return ["--camera=auto", *camera]


def render_etendue(binary: Path, shot: Shot, flags: list[str], output: Path) -> None:
    film = [f"--size={shot.size}x{shot.size}", f"--spp={shot.spp}", "--filter=box", f"--output={output}"]
    subprocess.run([binary, "render", shot.model, f"--environment={shot.environment}", *film, *flags], check=True)


def flip(binary: Path, picture: Path, reference: Path) -> float:
    done = subprocess.run([binary, "compare", picture, reference, "--ldr", "--json"], check=True, capture_output=True)
    return float(json.loads(done.stdout)["flip"])


def mean(picture: Path) -> float:
    return float(cycles_peer.read_picture(picture).mean())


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
