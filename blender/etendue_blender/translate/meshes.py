"""From Blender's corners to the renderer's vertices, which have one normal, UV and colour each."""

import numpy as np

from ..baking.canvas import ATLAS
from ..mesh import Mesh
from ..native import Array, Table
from ..shading.materials import Look

# A vertex with more kinds of corner than this, such as the tip of a cone, leaves the rest unshared.
MAX_KINDS = 6


def weld(vertices: Array, columns: list[Array]) -> Array:
    """For each corner, the one that stands for all those of its vertex with the same values. It needs no sorting."""
    leaders = np.arange(len(vertices), dtype=np.int32)
    waiting = leaders.copy()
    chosen = np.empty(vertices.max() + 1, np.int32)
    for _ in range(MAX_KINDS):
        own = vertices[waiting]
        chosen[own] = waiting
        candidates = chosen[own]
        differs = np.zeros(len(waiting), bool)
        for values in columns:
            for unequal in (values.take(waiting, axis=0) != values.take(candidates, axis=0)).T:
                differs |= unequal
        leaders[waiting[~differs]] = candidates[~differs]
        waiting = waiting[differs]
    return leaders


def shape(mesh: Mesh, triangles: Array, look: Look) -> Table:
    """`triangles` has the corners of each."""
    corners = triangles.ravel()
    columns: dict[str | int, Array] = {}
    if mesh.normals is not None:
        columns["normals"] = mesh.normals.take(corners, axis=0)
    # The default UVs come along even if unused, for whoever edits the material afterwards.
    for index, name in enumerate(look.uv_maps or [""] * bool(mesh.uv_maps)):
        atlas = look.atlas if name == ATLAS else None
        columns[index or "uvs"] = mesh.uvs(name).take(corners, axis=0) if atlas is None else atlas
    if look.color_attribute is not None:
        colors = mesh.attribute(look.color_attribute or mesh.default_colors)
        columns["colors"] = np.zeros((len(corners), 4), np.float32) if colors is None else colors[corners].clip(min=0)

    vertices = mesh.corner_vertices[corners]
    leaders = weld(vertices, list(columns.values()))
    is_leader = leaders == np.arange(len(leaders), dtype=np.int32)
    kept, numbers = np.flatnonzero(is_leader), np.cumsum(is_leader, dtype=np.uint32) - np.uint32(1)
    table: Table = {"positions": mesh.positions.take(vertices[kept], axis=0)}
    table["triangles"] = numbers[leaders].reshape(-1, 3)
    for key, values in columns.items():
        finite = np.nan_to_num(values.take(kept, axis=0), copy=False, posinf=0, neginf=0)
        if isinstance(key, str):
            table[key] = finite
        else:
            table.setdefault("more_uvs", []).append(finite)
    return {"mesh": table, "shading": "flat" if mesh.normals is None else "smooth"}
