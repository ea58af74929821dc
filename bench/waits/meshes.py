"""Writers of mesh files. Each takes a folder and a size, and gives the file to open."""

import struct
import zlib
from pathlib import Path

import numpy as np

from waits.geometry import Faces, Vertices, clutter, for_places, lines, sheet


def written(path: Path, *parts: str | bytes) -> Path:
    with path.open("wb") as file:
        file.writelines(part.encode() if isinstance(part, str) else part for part in parts)
    return path


def in_scene(mesh: Path, more: str = "") -> Path:
    """A mesh that a scene names is only parsed. One that is opened by itself also gets normals, a camera and lights."""
    return written(mesh.with_name("scene.toml"), f'[[objects]]\nmesh = "{mesh.name}"\n{more}')


def obj(folder: Path, triangles: int) -> Path:
    vertices, faces = sheet(triangles)
    return written(folder / "sheet.obj", lines("v %.6f %.6f %.6f\n", vertices[:, :3]), lines("f %d %d %d\n", faces + 1))


def full_obj(folder: Path, triangles: int) -> Path:
    vertices, faces = sheet(triangles)
    corners = lines("v %.6f %.6f %.6f\nvn %.4f %.4f %.4f\nvt %.6f %.6f\n", vertices)
    return in_scene(
        written(folder / "sheet.obj", corners, lines("f" + " %d/%d/%d" * 3 + "\n", (faces + 1).repeat(3, 1)))
    )


def obj_of_parts(folder: Path, count: int) -> Path:
    written(folder / "parts.mtl", for_places(count, "newmtl m%d\nKd %.3f 0.5 0.5\n", "ns"))
    part = "o part%d\nusemtl m%d\nv %.4f 0 %.4f\nv %.4f 1 %.4f\nv %.4f 1 0\nv %.4f 0 0\nf -4 -3 -2 -1\n"
    return written(folder / "parts.obj", "mtllib parts.mtl\n", for_places(count, part, "nnxzxzxx"))


def ply_header(encoding: str, vertices: Vertices, faces: Faces) -> str:
    names = ["x", "y", "z", "nx", "ny", "nz", "u", "v"][: vertices.shape[1]]
    header = ["ply", f"format {encoding} 1.0", f"element vertex {len(vertices)}"]
    header += [f"property float {name}" for name in names]
    return "\n".join([*header, f"element face {len(faces)}", "property list uchar int vertex_indices", "end_header\n"])


def binary_ply(vertices: Vertices, faces: Faces) -> bytes:
    lists = np.empty(len(faces), dtype=[("length", "u1"), ("indices", "<i4", 3)])
    lists["length"], lists["indices"] = 3, faces
    header = ply_header("binary_little_endian", vertices, faces).encode()
    return header + vertices.astype("<f4").tobytes() + lists.tobytes()


def ply(folder: Path, triangles: int) -> Path:
    vertices, faces = sheet(triangles)
    return written(folder / "sheet.ply", binary_ply(vertices[:, :3], faces))


def full_ply(folder: Path, triangles: int) -> Path:
    return in_scene(written(folder / "sheet.ply", binary_ply(*sheet(triangles))))


def text_ply(folder: Path, triangles: int) -> Path:
    vertices, faces = sheet(triangles)
    body = lines("%.6f " * 7 + "%.6f\n", vertices), lines("3 %d %d %d\n", faces)
    return in_scene(written(folder / "sheet.ply", ply_header("ascii", vertices, faces), *body))


def serialized(folder: Path, triangles: int) -> Path:
    vertices, faces = sheet(triangles)
    normals_uvs_and_floats = 0x1003
    header = struct.pack("<I6sQQ", normals_uvs_and_floats, b"sheet", len(vertices), len(faces))
    arrays = [*(part.astype("<f4") for part in np.hsplit(vertices, [3, 6])), faces.astype("<u4")]
    packed = zlib.compress(header + b"".join(array.tobytes() for array in arrays), 1)
    return in_scene(
        written(folder / "sheet.serialized", struct.pack("<HH", 0x041C, 4), packed, struct.pack("<QI", 0, 1))
    )


def cluttered(folder: Path, triangles: int) -> Path:
    return in_scene(written(folder / "clutter.ply", binary_ply(*clutter(triangles))))


def glowing(folder: Path, triangles: int) -> Path:
    return in_scene(written(folder / "clutter.ply", binary_ply(*clutter(triangles))), "emission = 1\n")


def grid(folder: Path, voxels: int) -> Path:
    side = max(1, round(voxels ** (1 / 3)))
    header = struct.pack("<3sB5I6f", b"VOL", 3, 1, side, side, side, 1, 0, 0, 0, 1, 1, 1)
    written(folder / "smoke.vol", header, np.random.default_rng(4).random(side**3, np.float32).astype("<f4").tobytes())
    return written(
        folder / "scene.toml", '[media.smoke]\ndensity.grid = "smoke.vol"\n[[objects]]\ncube = {}\ninterior = "smoke"'
    )
