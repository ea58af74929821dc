"""How many times faster than Cycles is it on the CPU, at equal samples and at equal error? See cycles_peer.py for bpy.

The scenes are generated, and hold only what both draw alike: flat diffuse triangles, a glowing panel and an even sky.
Both take the same samples with two seeds, whose difference gives the noise. Neither is charged for building its tree.
Cycles is taken at its best with and without its light tree and its path guiding.
"""

import argparse
import json
import shlex
import subprocess
import sys
import tempfile
from dataclasses import dataclass
from pathlib import Path

import bpy
import numpy as np
from mathutils import Vector
from numpy.typing import NDArray

import cycles_peer
from pictures import Picture, Render, Speed, relative_error
from waits.geometry import Faces, clutter
from waits.meshes import binary_ply

SEEDS = (1, 2)
WIDTH, HEIGHT = 480, 270
CAMERA, TARGET, FOV = Vector((0, -3.8, 1.3)), Vector((0, 0, 1)), 70
SETTINGS = [{"use_light_tree": tree, "use_guiding": guided} for tree, guided in ((1, 0), (0, 0), (0, 1))]
MOST_BIAS = 0.01


@dataclass
class Part:
    """In Etendue's axes, with y up."""

    points: NDArray[np.float32]
    faces: Faces
    color: tuple[float, float, float] = (0, 0, 0)
    emission: float = 0


def panel(corner: list[float], across: list[float], along: list[float]) -> tuple[NDArray[np.float32], Faces]:
    points = np.array(corner) + np.array([[0, 0], [1, 0], [1, 1], [0, 1]]) @ np.array([across, along])
    return points.astype(np.float32), np.array([[0, 1, 2], [0, 2, 3]], np.int32)


def hall(triangles: int, is_open: bool) -> list[Part]:
    """Walls around a heap of sheets, with a lamp under a ceiling or under half a roof."""
    vertices, faces = clutter(triangles)
    heap = vertices[:, :3] / np.quantile(vertices[:, :3], 0.99) * [5, 2, 3] - [2.5, 0, 3]
    parts = [
        Part(heap.astype(np.float32), faces, (0.7, 0.6, 0.4)),
        Part(*panel([-3, 0, -4], [0, 0, 8], [6, 0, 0]), (0.6, 0.6, 0.6)),
        Part(*panel([-3, 3, -4], [6, 0, 0], [0, 0, 4 if is_open else 8]), (0.7, 0.7, 0.7)),
        *(Part(*panel([-3, 0, z], [6, 0, 0], [0, 3, 0]), (0.7, 0.7, 0.7)) for z in (-4, 4)),
        Part(*panel([-3, 0, -4], [0, 3, 0], [0, 0, 8]), (0.6, 0.2, 0.2)),
        Part(*panel([3, 0, -4], [0, 3, 0], [0, 0, 8]), (0.2, 0.5, 0.3)),
    ]
    return parts if is_open else [*parts, Part(*panel([-0.5, 2.5, 0], [1, 0, 0], [0, 0, 1]), emission=15)]


def write_native(folder: Path, parts: list[Part], sky: float) -> Path:
    tables = [f"[environment]\nradiance = {sky}"] * bool(sky)
    for number, part in enumerate(parts):
        (folder / f"{number}.ply").write_bytes(binary_ply(part.points, part.faces))
        tables.append(f'[[objects]]\nmesh = "{number}.ply"\nshading = "flat"\nmaterial.color = {list(part.color)}')
        tables += [f"emission = {part.emission}\ntwo_sided_emission = true"] * bool(part.emission)
    (folder / "scene.toml").write_text("\n".join(tables), encoding="utf-8")
    return folder / "scene.toml"


def build_in_blender(parts: list[Part], sky: float) -> None:
    scene = bpy.context.scene
    scene.world = bpy.data.worlds.new("sky")
    scene.world.node_tree.nodes["Background"].inputs["Color"].default_value = (sky, sky, sky, 1)
    for part in parts:
        material = bpy.data.materials.new("part")
        nodes = material.node_tree.nodes
        shader = nodes.new("ShaderNodeEmission" if part.emission else "ShaderNodeBsdfDiffuse")
        shader.inputs["Color"].default_value = (*([part.emission] * 3 if part.emission else part.color), 1)
        material.node_tree.links.new(shader.outputs[0], nodes["Material Output"].inputs["Surface"])
        mesh = bpy.data.meshes.new("part")
        mesh.from_pydata((part.points[:, [0, 2, 1]] * [1, -1, 1]).tolist(), [], part.faces.tolist())
        mesh.materials.append(material)
        scene.collection.objects.link(bpy.data.objects.new("part", mesh))


def render_etendue(command: list[str], folder: Path, spp: int, seed: int) -> Render:
    picture, stats = folder / "etendue.exr", folder / "stats.json"
    subprocess.run([*command, f"--spp={spp}", f"--seed={seed}", f"--output={picture}", f"--stats={stats}"], check=True)
    return Render(cycles_peer.read_picture(picture), spp, json.loads(stats.read_bytes())["render_seconds"])


def render_cycles(folder: Path, spp: int, seed: int) -> Render:
    """A render of one sample shows what a call costs by itself, which is taken off."""
    picture = folder / "cycles.exr"
    overhead = min(cycles_peer.render(picture, 1, seed) for _ in range(2))
    seconds = (cycles_peer.render(picture, spp, seed) - overhead) * spp / (spp - 1)
    return Render(cycles_peer.read_picture(picture), spp, seconds)


def measure(renders: list[Render], reference: Picture) -> Speed:
    a, b = renders
    bias = (a.picture + b.picture).mean() / 2 / reference.mean() - 1
    if abs(bias) > MOST_BIAS:
        raise SystemExit(f"the pictures' means differ by {bias:+.1%}")
    seconds, error = (a.seconds + b.seconds) / 2, relative_error((a.picture - b.picture) ** 2 / 2, reference)
    return Speed(a.spp * WIDTH * HEIGHT / seconds, error * seconds)


def race(name: str, parts: list[Part], sky: float, options: argparse.Namespace, folder: Path) -> str:
    cycles_peer.start(WIDTH, HEIGHT)
    build_in_blender(parts, sky)
    command = [str(options.etendue), "render", str(write_native(folder, parts, sky)), "--quiet", "--device=cpu"]
    command += [f"--size={WIDTH}x{HEIGHT}", "--filter=box", *cycles_peer.add_camera(CAMERA, TARGET, FOV)]
    reference = render_etendue(command, folder, 2 * options.spp, 0).picture
    renders = [render_etendue([*command, *options.flags], folder, options.spp, seed) for seed in SEEDS]
    ours, speeds = measure(renders, reference), []
    for settings in SETTINGS:
        for key, value in settings.items():
            setattr(bpy.context.scene.cycles, key, value)
        theirs = [render_cycles(folder, options.spp, seed) for seed in SEEDS]
        speeds.append(measure(theirs, reference))
        print(f"      {name}, Cycles with {settings}: {speeds[-1]}", file=sys.stderr)
    best = Speed.best(speeds)
    rates = f"{ours.samples_per_second / 1e6:.2f} | {best.samples_per_second / 1e6:.2f}"
    ratios = f"{ours.samples_per_second / best.samples_per_second:.1f}x | {best.cost / ours.cost:.1f}x"
    return f"| {name} | {rates} | {ratios} | {reference.mean() / theirs[0].picture.mean():.3f} |"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("etendue", type=lambda text: Path(text).resolve(), help="the path of the binary")
    parser.add_argument("--spp", type=int, choices=range(2, 1 << 16), default=32, metavar="N")
    parser.add_argument("--triangles", type=int, default=200_000)
    parser.add_argument("--flags", type=shlex.split, default=[], help="more flags for etendue: --flags='--threads 1'")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        rows = [
            race(name, hall(options.triangles, is_open=sky > 0), sky, options, Path(folder))
            for name, sky in (("Hall with a lamp", 0), ("Hall open to the sky", 2))
        ]
    print("| Scene | Million samples a second | Cycles | At equal samples | At equal error | Ratio of means |")
    print("\n".join(["|---|--:|--:|--:|--:|--:|", *rows]))


if __name__ == "__main__":
    main()
