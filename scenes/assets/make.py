"""Writes knot.obj, studio.hdr and ripples.png beside this file."""

import math
import struct
import zlib
from pathlib import Path

Vector = tuple[float, float, float]


def unit(vector: Vector) -> Vector:
    length = math.hypot(*vector)
    return (vector[0] / length, vector[1] / length, vector[2] / length)


def cross(a: Vector, b: Vector) -> Vector:
    return (a[1] * b[2] - a[2] * b[1], a[2] * b[0] - a[0] * b[2], a[0] * b[1] - a[1] * b[0])


def trefoil(angle: float) -> Vector:
    radius = 2 + math.cos(3 * angle)
    return (radius * math.sin(2 * angle), radius * math.cos(2 * angle), math.sin(3 * angle))


def knot(rings: int = 180, sides: int = 20, thickness: float = 0.62) -> str:
    """A tube around a trefoil, in quads."""
    lines = []
    for ring in range(rings):
        angle = math.tau * ring / rings
        centre, ahead = trefoil(angle), trefoil(angle + 1e-4)
        along = unit((ahead[0] - centre[0], ahead[1] - centre[1], ahead[2] - centre[2]))
        across = unit(cross(along, (0, 0, 1)))
        up = cross(along, across)
        for side in range(sides):
            cos, sin = math.cos(math.tau * side / sides), math.sin(math.tau * side / sides)
            point = (c + thickness * (a * cos + u * sin) for c, a, u in zip(centre, across, up, strict=True))
            lines.append("v " + " ".join(f"{value:.3f}" for value in point))
    for ring in range(rings):
        for side in range(sides):
            corners = [(ring, side), (ring, side + 1), (ring + 1, side + 1), (ring + 1, side)]
            lines.append("f " + " ".join(str(r % rings * sides + s % sides + 1) for r, s in corners))
    return "\n".join(lines) + "\n"


def studio_radiance(azimuth: float, elevation: float) -> Vector:
    """A dim room with a warm softbox, a cool strip and a lamp overhead. Angles are degrees, and azimuth 0 is +z."""

    def panel(at_azimuth: float, at_elevation: float, width: float, height: float) -> float:
        inside = min(width - abs(azimuth - at_azimuth), height - abs(elevation - at_elevation))
        return min(max(inside / 3, 0.0), 1.0)

    room = 0.10 + 0.16 * math.sin(math.radians(elevation)) ** 2
    warm, cool, top = 9 * panel(-50, 32, 20, 16), 7 * panel(115, 22, 8, 26), 1.2 * panel(0, 90, 999, 20)
    return (room + warm + 0.5 * cool + top, room + 0.86 * warm + 0.72 * cool + top, room + 0.7 * warm + cool + top)


def studio(width: int = 256, height: int = 128) -> bytes:
    """A latitude-longitude map as uncompressed Radiance RGBE."""
    data = bytearray(f"#?RADIANCE\nFORMAT=32-bit_rle_rgbe\n\n-Y {height} +X {width}\n".encode())
    for row in range(height):
        for column in range(width):
            color = studio_radiance(360 * (column + 0.5) / width - 180, 90 - 180 * (row + 0.5) / height)
            _, exponent = math.frexp(max(color))
            data += bytes([*(int(math.ldexp(channel, 8 - exponent)) for channel in color), exponent + 128])
    return bytes(data)


def ripples(side: int = 128) -> bytes:
    """The normals of a tile of water, as (n + 1) / 2: a sum of waves that each fit the tile a whole number of times."""
    waves = [(2, 1), (-1, 3), (3, -2), (4, 1), (1, -5), (-4, 3), (6, 2), (3, 6), (-7, 1), (5, -6)]

    def normal(u: float, v: float) -> Vector:
        x = y = 0.0
        for number, (across, up) in enumerate(waves):
            slope = 0.2 * math.cos(math.tau * (across * u + up * v + 0.618 * number**2))
            slope /= math.hypot(across, up) ** 1.3
            x, y = x - slope * across, y - slope * up
        return unit((x, y, 1))

    def row(v: float) -> bytes:
        return b"\0" + bytes(round(127.5 * (value + 1)) for column in range(side) for value in normal(column / side, v))

    header = b"IHDR" + struct.pack(">II5B", side, side, 8, 2, 0, 0, 0)
    pixels = b"IDAT" + zlib.compress(b"".join(row(1 - number / side) for number in range(side)), 9)
    chunks = (struct.pack(f">I{len(c)}sI", len(c) - 4, c, zlib.crc32(c)) for c in (header, pixels, b"IEND"))
    return b"\x89PNG\r\n\x1a\n" + b"".join(chunks)


if __name__ == "__main__":
    Path(__file__).with_name("knot.obj").write_text(knot(), encoding="ascii")
    Path(__file__).with_name("studio.hdr").write_bytes(studio())
    Path(__file__).with_name("ripples.png").write_bytes(ripples())
