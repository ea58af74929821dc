"""Lamps as lights without a surface. Such a light has no size, so a lamp that has one is spread over many."""

import math

import numpy as np

from ..native import Array, Table
from .lamps import Lamp

COUNT = 64
# Suns up to this half angle, as Blender's default one, have shadows so sharp that a quarter as many do.
SMALL_SUN = math.radians(0.5)
DOWN = [0.0, 0.0, -1.0]
GOLDEN = (math.sqrt(5) - 1) / 2


def lattice(count: int) -> tuple[Array, Array]:
    """Even points of the unit square: a Fibonacci lattice."""
    middles = np.arange(count) + 0.5
    return middles / count, middles * GOLDEN % 1


def cap(count: int, depth: float) -> Array:
    """Even directions around -z, whose cosine is at least 1 - `depth`."""
    u, v = lattice(count)
    cosine = 1 - depth * u
    sine = np.sqrt(1 - cosine**2)
    return np.column_stack([sine * np.cos(math.tau * v), sine * np.sin(math.tau * v), -cosine])


def positions(lamp: Lamp) -> Array:
    if lamp.size[0] == 0:
        return np.zeros((1, 3))
    if lamp.kind != "AREA":
        # From any side, points on a sphere of √¾ the radius are spread as widely as the disk that a ball shows.
        return cap(COUNT, 2) * (lamp.size[0] / 2 * math.sqrt(0.75))
    u, v = lattice(COUNT)
    x, y = np.sqrt(u) / 2 * [np.cos(math.tau * v), np.sin(math.tau * v)] if lamp.is_round else (u - 0.5, v - 0.5)
    return np.column_stack([x * lamp.size[0], y * lamp.size[1], np.zeros(COUNT)])


def lights(lamp: Lamp) -> list[Table]:
    power = np.array(lamp.power)
    if lamp.kind == "SUN":
        count = 1 if lamp.angle == 0 else COUNT // 4 if lamp.angle <= SMALL_SUN else COUNT
        directions = cap(count, 1 - math.cos(lamp.angle))
        irradiance = (power / -directions[:, 2].sum()).tolist()
        return [{"type": "directional", "direction": each, "irradiance": irradiance} for each in directions.tolist()]
    places = positions(lamp).tolist()
    if lamp.kind == "AREA":
        return area(lamp, places)
    light: Table = {"type": "point", "intensity": (power / (4 * math.pi * len(places))).tolist()}
    if lamp.kind == "SPOT":
        light |= cone(lamp.angle, lamp.inner_angle) | {"falloff": "smooth"}
    return [light | {"position": place} for place in places]


def cone(angle: float, inner: float) -> Table:
    return {"type": "spot", "direction": DOWN, "angle": math.degrees(angle), "inner_angle": math.degrees(inner)}


def area(lamp: Lamp, places: list[list[float]]) -> list[Table]:
    """With half its spread as h, an area light's intensity goes as sin(h - θ).

    That is concave, and so a mean of spots that fade linearly from an inner angle a to h. Those with an inner angle up
    to a have a share of 1 - (sin r - r cos r) / sin h in it, where r = h - a.
    """
    half = lamp.angle
    rests = np.linspace(0, half, 256)
    shares = (np.sin(rests) - rests * np.cos(rests)) / math.sin(half)
    # A stride that is prime to the count mixes the angles over the surface.
    evenly = (np.arange(COUNT) * 27 % COUNT + 0.5) / COUNT
    inner_angles = half - np.interp(evenly, shares, rests)
    intensity = (np.array(lamp.power) / (math.pi * shares[-1] * COUNT)).tolist()
    return [
        cone(half, inner) | {"position": place, "intensity": intensity}
        for place, inner in zip(places, inner_angles, strict=True)
    ]
