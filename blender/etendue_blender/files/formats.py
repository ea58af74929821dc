"""Meshes as PLY, and pictures as PNG or PFM. Saving through Blender would add images to the user's file."""

import struct
import zlib

import numpy as np

from ..native import Array, Table

PROPERTIES = {"positions": "x y z", "normals": "nx ny nz", "uvs": "u v", "colors": "red green blue alpha"}


def ply(mesh: Table) -> bytes:
    columns = {names: mesh[key] for key, names in PROPERTIES.items() if key in mesh}
    columns |= {f"u{number} v{number}": uvs for number, uvs in enumerate(mesh.get("more_uvs", []), 1)}
    faces = np.empty(len(mesh["triangles"]), [("count", "u1"), ("vertices", "<u4", 3)])
    faces["count"], faces["vertices"] = 3, mesh["triangles"]
    header = [
        "ply",
        "format binary_little_endian 1.0",
        f"element vertex {len(mesh['positions'])}",
        *(f"property float {name}" for names in columns for name in names.split()),
        f"element face {len(faces)}",
        "property list uchar uint vertex_indices",
        "end_header\n",
    ]
    vertices = np.hstack(list(columns.values()), dtype="<f4")
    return b"".join(["\n".join(header).encode(), vertices.tobytes(), faces.tobytes()])


def picture(rows: Array) -> tuple[bytes, str]:
    """The file, and its extension."""
    return (pfm(rows), "pfm") if rows.dtype == np.float32 else (png(rows), "png")


def pfm(rows: Array) -> bytes:
    return f"PF\n{rows.shape[1]} {rows.shape[0]}\n-1.0\n".encode() + rows[::-1, :, :3].astype("<f4").tobytes()


def png(rows: Array) -> bytes:
    def chunk(kind: bytes, data: bytes) -> bytes:
        return struct.pack(">I", len(data)) + kind + data + struct.pack(">I", zlib.crc32(data, zlib.crc32(kind)))

    height, width, _ = rows.shape
    rgba, up_filter = 6, 2
    header = struct.pack(">IIBBBBB", width, height, 8 * rows.itemsize, rgba, 0, 0, 0)
    plain = rows.astype(rows.dtype.newbyteorder(">"), order="C").view(np.uint8).reshape(height, -1)
    filtered = np.insert(plain, 0, up_filter, axis=1)
    filtered[1:, 1:] -= plain[:-1]
    chunks = [chunk(b"IHDR", header), chunk(b"IDAT", zlib.compress(filtered.data, 1)), chunk(b"IEND", b"")]
    return b"\x89PNG\r\n\x1a\n" + b"".join(chunks)
