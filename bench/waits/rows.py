"""The rows of the table: for each, its inputs and its job."""

import math
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

from waits import meshes, scenes
from waits.interfaces import Interfaces
from waits.job import Job

Writer = Callable[[Path, int], Path]

INTEGRATORS = ("path", "direct", "whitted", "distributed", "light", "bdpt", "mlt", "photon", "sppm", "vcm")
FORMATS = ("exr", "pfm", "hdr", "png", "jpg")
SHARDS = 3
HD = 1280 * 720
ONE_RAY: dict[str, object] = {"film.width": 1, "film.height": 1, "sampler.spp": 1, "integrator.max_bounces": 0}


@dataclass
class Row:
    name: str
    usual: int
    unit: str
    step: str  # the one of bench/rust/src/job.rs that the row is about
    inputs: str  # rows with the same share a folder
    write: Callable[[Path, int, Interfaces], Path]
    job: Callable[[Path, int], Job]  # of the file that `write` gave, and the size

    def prepare(self, folder: Path, size: int, interfaces: Interfaces) -> Job:
        """Writes the inputs unless they are there."""
        note = folder / "complete"
        if not note.exists():
            folder.mkdir(parents=True, exist_ok=True)
            note.write_text(self.write(folder, size, interfaces).name, encoding="utf-8")
        return self.job(folder / note.read_text(encoding="utf-8"), size)


def sides(pixels: int) -> tuple[int, int]:
    height = max(1, round(math.sqrt(pixels * 9 / 16)))
    return round(pixels / height), height


def film(pixels: int) -> dict[str, object]:
    return dict(zip(("film.width", "film.height"), sides(pixels), strict=True))


def on_scene(name: str, usual: int, unit: str, step: str, write: Writer, job: Callable[[str, int], Job]) -> Row:
    return Row(name, usual, unit, step, write.__name__, lambda *to: write(*to[:2]), lambda at, size: job(str(at), size))


def integrator(name: str) -> Row:
    def job(scene: str, pixels: int) -> Job:
        return Job("render", [scene], keys=film(pixels) | {"integrator.type": name, "sampler.spp": 1})

    return on_scene(f"integrator {name}", 480 * 270, "pixels", "render", scenes.room, job)


def importer(name: str, write: Writer, usual: int, unit: str) -> Row:
    keys = ONE_RAY | {"accelerator.type": "none"}
    return on_scene(f"import {name}", usual, unit, "load", write, lambda scene, _: Job("render", [scene], keys=keys))


def builder(name: str, write: Writer, usual: int, unit: str, **accelerator: str) -> Row:
    keys = ONE_RAY | {f"accelerator.{key}": value for key, value in accelerator.items()}
    return on_scene(f"tree {name}", usual, unit, "build", write, lambda scene, _: Job("render", [scene], keys=keys))


def converter(name: str, write: Writer, usual: int, unit: str) -> Row:
    return on_scene(
        f"convert {name}", usual, unit, "write", write, lambda scene, _: Job("convert", [scene], "out.toml")
    )


def write_pictures(folder: Path, pixels: int, interfaces: Interfaces) -> Path:
    """Noisy renders: one in each format and as a checkpoint, another to compare it with, and shards."""
    render = ["render", scenes.room(folder).name, "--size={}x{}".format(*sides(pixels)), "--max-bounces=1", "--restart"]
    outputs = [f"--output=one.{extension}" for extension in FORMATS]
    interfaces.command(folder, [*render, "--spp=1", *outputs, "--checkpoint=one.checkpoint"])
    interfaces.command(folder, [*render, "--spp=1", "--seed=1", "--output=other.exr", "--output=other.png"])
    for index in range(SHARDS):
        shard = [f"--spp={SHARDS}", f"--shard={index}/{SHARDS}", f"--checkpoint={index}.checkpoint"]
        interfaces.command(folder, [*render, *shard])
    for extension in FORMATS:
        meshes.written(folder / f"{extension}.toml", f'[[objects]]\nsphere = {{}}\nmaterial.color = "one.{extension}"')
    return meshes.written(folder / "sky.toml", '[environment]\nimage = "one.exr"')


def on_pictures(name: str, step: str, job: Job) -> Row:
    def beside(file: Path, _: int) -> Job:
        return Job(job.verb, [str(file.with_name(name)) for name in job.inputs], job.output, job.keys)

    return Row(name, HD, "pixels", step, "pictures", write_pictures, beside)


def move(scene: str, moves: int) -> Job:
    return Job("move", [scene], keys={"film.width": 64, "film.height": 64, "sampler.spp": 1}, moves=moves)


ROWS = [
    *map(integrator, INTEGRATORS),
    importer("native objects", scenes.native_objects, 10_000, "objects"),
    importer("native instances", scenes.native_instances, 20_000, "copies"),
    importer("mitsuba objects", scenes.mitsuba_objects, 10_000, "objects"),
    importer("mitsuba instances", scenes.mitsuba_instances, 20_000, "copies"),
    importer("mitsuba files", scenes.mitsuba_files, 1000, "files"),
    importer("serialized", meshes.serialized, 200_000, "faces"),
    importer("pbrt objects", scenes.pbrt_objects, 10_000, "objects"),
    importer("pbrt instances", scenes.pbrt_instances, 20_000, "copies"),
    importer("pbrt mesh", scenes.pbrt_mesh, 200_000, "faces"),
    importer("pbrt subdivision", scenes.pbrt_subdivision, 200_000, "faces"),
    importer("gltf objects", scenes.gltf_objects, 10_000, "objects"),
    importer("gltf instances", scenes.gltf_instances, 20_000, "copies"),
    importer("gltf mesh", scenes.gltf_mesh, 200_000, "faces"),
    importer("obj model", meshes.obj, 200_000, "faces"),
    importer("obj mesh", meshes.full_obj, 200_000, "faces"),
    importer("obj objects", meshes.obj_of_parts, 10_000, "objects"),
    importer("ply model", meshes.ply, 200_000, "faces"),
    importer("ply mesh", meshes.full_ply, 200_000, "faces"),
    importer("ply text", meshes.text_ply, 200_000, "faces"),
    importer("vol", meshes.grid, 128**3, "voxels"),
    *(on_pictures(f"import {kind}", "load", Job("render", [f"{kind}.toml"], keys=ONE_RAY)) for kind in FORMATS),
    builder("bvh", meshes.cluttered, 200_000, "faces"),
    builder("bvh of objects", scenes.native_objects, 10_000, "objects"),
    builder("bvh of instances", scenes.pbrt_instances, 20_000, "copies"),
    *(
        builder(f"kd {split}", meshes.cluttered, 50_000, "faces", type="kdtree", split=split)
        for split in ("sah", "median", "overlap")
    ),
    builder("of lights", meshes.glowing, 50_000, "faces", type="none"),
    on_pictures("tree of a sky", "build", Job("render", ["sky.toml"], keys=ONE_RAY)),
    *(on_pictures(f"write {kind}", "write", Job("merge", ["one.checkpoint"], f"out.{kind}")) for kind in FORMATS),
    converter("objects", scenes.pbrt_objects, 200, "objects"),
    converter("instances", scenes.pbrt_instances, 20_000, "copies"),
    converter("mesh", meshes.full_ply, 200_000, "faces"),
    on_pictures("compare linear", "compare", Job("compare", ["one.exr", "other.exr"])),
    on_pictures("compare srgb", "compare", Job("compare", ["one.png", "other.png"])),
    on_pictures("merge", "merge", Job("merge", [f"{index}.checkpoint" for index in range(SHARDS)])),
    on_scene("fractal", HD, "pixels", "draw", scenes.room, lambda _, size: Job("fractal", [], size=sides(size))),
    on_scene("camera moves", 10, "moves", "move", scenes.room, move),
]
