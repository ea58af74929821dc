"""Writers of scene files in each format. Each takes a folder and a size, and gives the file to open."""

import json
import struct
from pathlib import Path
from typing import Any

import numpy as np

from waits.geometry import Faces, Vertices, clutter, for_places, lines, places, sheet
from waits.meshes import binary_ply, written

ROOM = """
camera = { position = [0, 1, 3.4], look_at = [0, 1, 0] }
objects = [
    { cube.size = [4, 2, 8], flip_normals = true, transform.translate = [0, 1, 0], material.color = 0.6 },
    { rectangle.size = 0.6, emission = 20, transform = [{ rotate_x = 90 }, { translate = [0, 1.99, 0] }] },
    { sphere = { center = [-1, 0.4, 0.5], radius = 0.4 }, material.type = "dielectric" },
    { sphere = { center = [1, 0.4, 0.5], radius = 0.4 }, material = { type = "conductor", roughness = 0.2 } },
    { mesh = "clutter.ply", material.type = "plastic", transform = [{ scale = 0.25 }, { translate = [-1, 0, -2] }] },
]
"""
MITSUBA_PLACE = '<transform name="to_world"><rotate y="1" angle="%.2f"/><translate x="%.4f" z="%.4f"/></transform>'
NATIVE_PLACE = "transform = [{ rotate_y = %.2f }, { translate = [%.4f, 0, %.4f] }]\n"
PBRT_START = 'Camera "perspective"\nWorldBegin\nLightSource "infinite"\n'
PBRT_PLACE = "AttributeBegin\nTranslate %.4f 0 %.4f\nRotate %.2f 0 1 0\n"
PBRT_QUAD = 'Shape "trianglemesh" "integer indices" [0 1 2 0 2 3] "point3 P" [0 0 0 1 0 0 1 1 0 0 1 0]\n'


def room(folder: Path, _: int = 0) -> Path:
    """A closed room with a lamp, glass, metal and 20,000 triangles."""
    written(folder / "clutter.ply", binary_ply(*clutter(20_000)))
    return written(folder / "room.toml", ROOM)


def native_objects(folder: Path, count: int) -> Path:
    materials = for_places(count, "[materials.m%d]\ncolor = [%.3f, 0.5, 0.5]\n", "ns")
    objects = for_places(count, f'[[objects]]\ncube.size = 0.3\nmaterial = "m%d"\n{NATIVE_PLACE}', "naxz")
    return written(folder / "field.toml", materials, objects)


def native_instances(folder: Path, count: int) -> Path:
    instances = for_places(count, f'[[instances]]\ngroup = "box"\n{NATIVE_PLACE}', "axz")
    return written(folder / "field.toml", "[[groups.box]]\ncube.size = 0.3\n", instances)


def mitsuba(folder: Path, *parts: str) -> Path:
    start = '<scene version="3.0.0">\n<sensor type="perspective"/>\n<emitter type="constant"/>\n'
    return written(folder / "scene.xml", start, *parts, "</scene>\n")


def mitsuba_objects(folder: Path, count: int) -> Path:
    bsdf = '<bsdf type="diffuse" id="m%d"><rgb name="reflectance" value="%.3f, 0.5, 0.5"/></bsdf>\n'
    shape = f'<shape type="cube">{MITSUBA_PLACE}<ref id="m%d"/></shape>\n'
    return mitsuba(folder, for_places(count, bsdf, "ns"), for_places(count, shape, "axzn"))


def mitsuba_instances(folder: Path, count: int) -> Path:
    group = '<shape type="shapegroup" id="box"><shape type="cube"/></shape>\n'
    return mitsuba(
        folder, group, for_places(count, f'<shape type="instance"><ref id="box"/>{MITSUBA_PLACE}</shape>\n', "axz")
    )


def mitsuba_files(folder: Path, count: int) -> Path:
    mesh = binary_ply(*sheet(200))
    for number in range(count):
        written(folder / f"{number}.ply", mesh)
    shape = f'<shape type="ply"><string name="filename" value="%d.ply"/>{MITSUBA_PLACE}</shape>\n'
    return mitsuba(folder, for_places(count, shape, "naxz"))


def pbrt_objects(folder: Path, count: int) -> Path:
    material = 'MakeNamedMaterial "m%d" "string type" "diffuse" "rgb reflectance" [%.3f 0.5 0.5]\n'
    shapes = for_places(count, f'{PBRT_PLACE}NamedMaterial "m%d"\n{PBRT_QUAD}AttributeEnd\n', "xzan")
    return written(folder / "scene.pbrt", PBRT_START, for_places(count, material, "ns"), shapes)


def pbrt_instances(folder: Path, count: int) -> Path:
    instances = for_places(count, f'{PBRT_PLACE}ObjectInstance "quad"\nAttributeEnd\n', "xza")
    return written(folder / "scene.pbrt", PBRT_START, f'ObjectBegin "quad"\n{PBRT_QUAD}ObjectEnd\n', instances)


def pbrt_shape(folder: Path, shape: str, vertices: Vertices, faces: Faces) -> Path:
    indices, points = lines("%d %d %d\n", faces), lines("%.6f %.6f %.6f\n", vertices[:, :3])
    return written(
        folder / "scene.pbrt", PBRT_START, f'Shape {shape} "integer indices" [{indices}] "point3 P" [{points}]'
    )


def pbrt_mesh(folder: Path, triangles: int) -> Path:
    return pbrt_shape(folder, '"trianglemesh"', *sheet(triangles))


def pbrt_subdivision(folder: Path, triangles: int) -> Path:
    return pbrt_shape(folder, '"loopsubdiv" "integer levels" 3', *sheet(triangles // 4**3))


def glb(folder: Path, mesh: tuple[Vertices, Faces], copies: int, nodes: list[dict[str, Any]]) -> Path:
    """Has so many copies of the mesh, each with its own data and material."""
    vertices, faces = mesh[0].astype("<f4"), mesh[1].astype("<u4")
    bounds = {"min": vertices[:, :3].min(axis=0).tolist(), "max": vertices[:, :3].max(axis=0).tolist()}
    data = vertices.tobytes() + faces.tobytes()
    views: list[dict[str, Any]] = []
    accessors: list[dict[str, Any]] = []
    meshes = []
    for copy in range(copies):
        start, first = copy * len(data), len(accessors)
        floats = {"bufferView": len(views), "componentType": 5126, "count": len(vertices)}
        accessors += [
            floats | {"type": "VEC3"} | bounds,
            floats | {"type": "VEC3", "byteOffset": 12},
            floats | {"type": "VEC2", "byteOffset": 24},
            {"bufferView": len(views) + 1, "componentType": 5125, "count": faces.size, "type": "SCALAR"},
        ]
        views += [
            {"buffer": 0, "byteOffset": start, "byteLength": vertices.nbytes, "byteStride": 32},
            {"buffer": 0, "byteOffset": start + vertices.nbytes, "byteLength": faces.nbytes},
        ]
        attributes = {"POSITION": first, "NORMAL": first + 1, "TEXCOORD_0": first + 2}
        meshes.append({"primitives": [{"attributes": attributes, "indices": first + 3, "material": copy}]})
    document = {
        "asset": {"version": "2.0"},
        "scenes": [{"nodes": list(range(len(nodes)))}],
        "nodes": nodes,
        "meshes": meshes,
        "materials": [{"pbrMetallicRoughness": {"roughnessFactor": shade}} for shade in places(copies)["s"].tolist()],
        "accessors": accessors,
        "bufferViews": views,
        "buffers": [{"byteLength": copies * len(data)}],
    }
    text, data = json.dumps(document).encode(), copies * data
    text += b" " * (-len(text) % 4)
    header = struct.pack("<4sIII4s", b"glTF", 2, 28 + len(text) + len(data), len(text), b"JSON")
    return written(folder / "scene.glb", header, text, struct.pack("<I4s", len(data), b"BIN"), data)


def gltf_nodes(count: int, meshes: int) -> list[dict[str, Any]]:
    spots = np.column_stack([places(count)["x"], np.zeros(count), places(count)["z"]]).round(4).tolist()
    return [{"mesh": number % meshes, "translation": spot} for number, spot in enumerate(spots)]


def gltf_mesh(folder: Path, triangles: int) -> Path:
    return glb(folder, sheet(triangles), 1, [{"mesh": 0}])


def gltf_objects(folder: Path, count: int) -> Path:
    return glb(folder, sheet(8), count, gltf_nodes(count, count))


def gltf_instances(folder: Path, count: int) -> Path:
    return glb(folder, sheet(8), 1, gltf_nodes(count, 1))
