"""Measures the figures of docs/blender.md: the tests' three scenes against Cycles, and the export of a large mesh.

`ETENDUE` names the renderer. Needs `pip install bpy`.
"""

import argparse
import sys
import time
from collections.abc import Iterator
from importlib import import_module
from pathlib import Path
from typing import Any

import bpy
import numpy as np

import etendue_blender
from etendue_blender.exporter import export
from etendue_blender.files.formats import png
from etendue_blender.shading.images import encode_srgb, quantized

sys.path.append(str(Path(__file__).with_name("tests")))
pictures, scenes, studio = map(import_module, ("pictures", "scenes", "studio"))


def agreement(folder: Path, width: int, spp: int) -> Iterator[str]:
    yield "| Scene | Mean over that of Cycles | Difference of 8 x 8 blocks |\n|---|---|---|"
    columns = []
    for name, build in scenes.SCENES.items():
        scene = studio.new_scene(width, width // 32 * 24, spp)
        scene.etendue.bake_size = 1024
        build(scene)
        ours, theirs = pictures.both(folder)
        columns.append(np.vstack([ours, theirs]))
        yield f"| {name} | {ours.mean() / theirs.mean():.3f} | {pictures.difference(ours, theirs, 8):.1%} |"
    sheet = np.insert(encode_srgb(np.hstack(columns).clip(0, 1)), 3, 1, axis=2)
    (folder / "blender.png").write_bytes(png(quantized(sheet, np.uint8)))


def large_mesh(shading: str) -> Any:
    scene = studio.new_scene()
    mesh = studio.primitive("torus", studio.diffuse(), shading != "flat", major_segments=250, minor_segments=250).data
    bpy.ops.object.modifier_add(type="ARRAY")
    bpy.context.object.modifiers[0].count = 8
    bpy.ops.object.modifier_apply(modifier="Array")
    if shading == "sharp edges":
        mesh.edges.foreach_set("use_edge_sharp", np.arange(len(mesh.edges)) % 3 == 0)
    bpy.context.view_layer.update()
    return scene


def speed(folder: Path) -> Iterator[str]:
    yield "| A million triangles with UVs | CPU seconds |\n|---|---|"
    for shading in ("smooth", "flat", "sharp edges"):
        large_mesh(shading)
        start = time.process_time()
        export(bpy.context, folder / "large.toml")
        yield f"| {shading} | {time.process_time() - start:.2f} |"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--width", type=int, default=256, help="a multiple of 32")
    parser.add_argument("--spp", type=int, default=128)
    parser.add_argument("--keep", type=Path, default=Path("target/blender"), help="the folder for what it writes")
    options = parser.parse_args()
    folder = options.keep.resolve()
    folder.mkdir(parents=True, exist_ok=True)
    etendue_blender.register()
    print("\n".join([*agreement(folder, options.width, options.spp), "", *speed(folder)]))
    etendue_blender.unregister()


if __name__ == "__main__":
    main()
