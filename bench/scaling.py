"""How fast are meshes read, and how do time and memory grow with the triangles and the instances?

The inputs are generated: a rippled sheet as OBJ and as binary PLY, with and without normals and UVs, and a field of
instances. Each is rendered at one pixel, at two sizes a factor of ten apart. Times are the least of several tries,
with the files cached. "MB/s" is the file's size over `load_seconds`, which includes reading and validating it.
"Total" adds `build_seconds`. A mesh is named by a native scene; a "model" is the file by itself, which is also given
normals, a camera and lights. Memory is the peak of the whole process. Needs a Unix.
"""

import argparse
import json
import math
import resource
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import IO

import numpy as np
from numpy.typing import NDArray

MOST_GROWTH = 12
ROWS_A_WRITE = 1 << 16


@dataclass
class Cost:
    megabytes: float
    load: float
    total: float
    cpu: float
    peak: float


def sheet(triangles: int) -> tuple[NDArray[np.float32], NDArray[np.int32]]:
    """Rows of position, normal and UV; and triangles."""
    cells = round(math.sqrt(triangles / 2))
    u, v = (axis.ravel() for axis in np.meshgrid(*[np.linspace(0, 1, cells + 1)] * 2))
    height = 0.02 * np.sin(40 * u) * np.sin(30 * v)
    normal = np.stack([-0.8 * np.cos(40 * u) * np.sin(30 * v), 1 + 0 * u, -0.6 * np.sin(40 * u) * np.cos(30 * v)])
    vertices = np.column_stack([u, height, v, *(normal / np.linalg.norm(normal, axis=0)), u, v])
    corners = (np.arange(cells)[:, None] * (cells + 1) + np.arange(cells)).reshape(-1, 1)
    faces = corners + np.array([0, cells + 1, 1, 1, cells + 1, cells + 2])
    return vertices.astype(np.float32), faces.reshape(-1, 3).astype(np.int32)


def write_rows(file: IO[str], line: str, rows: NDArray[np.generic]) -> None:
    for start in range(0, len(rows), ROWS_A_WRITE):
        block = rows[start : start + ROWS_A_WRITE]
        file.write(line * len(block) % tuple(block.ravel().tolist()))


def write_obj(folder: Path, triangles: int, full: bool) -> Path:
    vertices, faces = sheet(triangles)
    with (path := folder / "sheet.obj").open("w") as file:
        write_rows(file, "v %.6f %.6f %.6f\n", vertices[:, :3])
        if full:
            write_rows(file, "vn %.4f %.4f %.4f\n", vertices[:, 3:6])
            write_rows(file, "vt %.6f %.6f\n", vertices[:, 6:])
        write_rows(file, "f" + (" %d/%d/%d" if full else " %d") * 3 + "\n", (faces + 1).repeat(3 if full else 1, 1))
    return path


def write_ply(folder: Path, triangles: int, full: bool) -> Path:
    vertices, faces = sheet(triangles)
    names = ["x", "y", "z", "nx", "ny", "nz", "u", "v"][: 8 if full else 3]
    header = ["ply", "format binary_little_endian 1.0", f"element vertex {len(vertices)}"]
    header += [f"property float {name}" for name in names]
    header += [f"element face {len(faces)}", "property list uchar int vertex_indices", "end_header\n"]
    lists = np.empty(len(faces), dtype=[("length", "u1"), ("indices", "<i4", 3)])
    lists["length"], lists["indices"] = 3, faces
    with (path := folder / "sheet.ply").open("wb") as file:
        file.writelines(
            ["\n".join(header).encode(), vertices[:, : len(names)].astype("<f4").tobytes(), lists.tobytes()]
        )
    return path


def write_instances(folder: Path, count: int) -> Path:
    places = np.random.default_rng(1).random((count, 3)) * [360, math.sqrt(count), math.sqrt(count)]
    with (path := folder / "field.toml").open("w") as file:
        file.write("[[groups.box]]\ncube.size = 0.3\n")
        steps = "[{ rotate_y = %.2f }, { translate = [%.4f, 0, %.4f] }]"
        write_rows(file, f'\n[[instances]]\ngroup = "box"\ntransform = {steps}\n', places)
    return path


def cpu_seconds() -> float:
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    return usage.ru_utime + usage.ru_stime


def measure(command: list[str], scene: Path, size: int, tries: int) -> Cost:
    stats_file, costs = scene.with_name("stats.json"), []
    flags = ["-o", str(scene.with_name("out.pfm")), "--stats", str(stats_file), "--size", "1x1", "--spp", "1"]
    for _ in range(tries):
        before = cpu_seconds()
        subprocess.run([*command, "render", str(scene), "--device", "cpu", *flags], check=True)
        stats = json.loads(stats_file.read_text(encoding="utf-8"))
        load, peak = stats["load_seconds"], stats["peak_memory_bytes"] or math.nan
        costs.append(Cost(size / 1e6, load, load + stats["build_seconds"], cpu_seconds() - before, peak / 1e6))
    return Cost(*map(min, zip(*(vars(cost).values() for cost in costs), strict=True)))


def costs_of(command: list[str], path: Path, tries: int) -> dict[str, Cost]:
    """Of each way to use a file."""
    size = path.stat().st_size
    if path.suffix != ".toml":
        path.with_name("scene.toml").write_text(f'[[objects]]\nmesh = "{path.name}"\n', encoding="utf-8")
        scenes = {"mesh": path.with_name("scene.toml"), "model": path}
        return {use: measure(command, scene, size, tries) for use, scene in scenes.items()}
    converted, start = path.with_name("converted.toml"), time.perf_counter()
    subprocess.run([*command, "convert", str(path), str(converted)], check=True)
    print(f"      converting {size / 1e6:.0f} MB of instances took {time.perf_counter() - start:.2f} s")
    return {"native": measure(command, path, size, tries)}


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("etendue", type=lambda text: Path(text).resolve(), help="the path of the binary")
    parser.add_argument("names", nargs="*", help="only the inputs whose names hold one of these words")
    parser.add_argument("--triangles", type=int, default=10_000_000, help="the larger number of triangles")
    parser.add_argument("--instances", type=int, default=1_000_000, help="the larger number of instances")
    parser.add_argument("--threads", default="2")
    parser.add_argument("--tries", type=int, choices=range(1, 100), default=3, metavar="N")
    options = parser.parse_args()
    command = [str(options.etendue), "--quiet", "--threads", options.threads]
    inputs: list[tuple[str, Callable[[Path, int], Path], int, int]] = [
        ("obj", partial(write_obj, full=False), options.triangles, 200),
        ("obj, normals, UVs", partial(write_obj, full=True), options.triangles, 200),
        ("ply", partial(write_ply, full=False), options.triangles, 500),
        ("ply, normals, UVs", partial(write_ply, full=True), options.triangles, 500),
        ("instances", write_instances, options.instances, 0),
    ]
    print(f"      {'input':26} {'count':>9} {'MB':>6}  load s   MB/s  total s   CPU s  peak MB")
    failed = 0
    for name, write, most, least_rate in inputs:
        if options.names and not any(word in name for word in options.names):
            continue
        costs = {}
        for count in (most // 10, most):
            with tempfile.TemporaryDirectory() as folder:
                costs[count] = costs_of(command, write(Path(folder), count), options.tries)
        for use, large in costs[most].items():
            small = costs[most // 10][use]
            for count, cost in ((most // 10, small), (most, large)):
                print(
                    f"      {f'{name} ({use})':26} {count:9} {cost.megabytes:6.0f} {cost.load:7.3f} "
                    f"{cost.megabytes / cost.load:6.0f} {cost.total:8.3f} {cost.cpu:7.2f} {cost.peak:8.0f}"
                )
            slower, larger = large.total / small.total, large.peak / small.peak
            is_quick = use != "mesh" or large.megabytes / large.load >= least_rate
            passed = is_quick and slower <= MOST_GROWTH and not larger > MOST_GROWTH
            failed += not passed
            growth = f"{slower:.1f} times the time, {large.cpu / small.cpu:.1f} the CPU time, {larger:.1f} the memory"
            print(
                f"{'ok  ' if passed else 'FAIL'}  {growth}{'' if is_quick else f'; under {least_rate} MB/s'}",
                flush=True,
            )
    return int(failed > 0)


if __name__ == "__main__":
    sys.exit(main())
