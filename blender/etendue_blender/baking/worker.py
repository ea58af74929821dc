"""The second Blender's program. It answers requests until its input ends."""

import math
import pickle
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import bpy
import numpy as np

from ..native import Array, Table, free_name
from . import rebuild
from .process import DONE

# The pixels by which each island of an atlas is continued past its edge.
MARGIN = 4


def pixels_of(image: Any) -> Array:
    pixels = np.empty((image.size[1], image.size[0], 4), np.float32)
    image.pixels.foreach_get(pixels.ravel())
    return np.nan_to_num(pixels, posinf=65504)


def empty_tree(owner: Any) -> Any:
    if owner.node_tree is None:
        owner.use_nodes = True
    owner.node_tree.nodes.clear()
    return owner.node_tree


def choose(item: Any) -> None:
    bpy.context.view_layer.update()
    for other in bpy.context.scene.objects:
        other.hide_render = other != item and other.type == "MESH"
        other.select_set(other == item)
    bpy.context.view_layer.objects.active = item


def bake(item: Any, graph: Table, kind: str, width: int, height: int) -> Array:
    """Onto the object's active UV map."""
    material = bpy.data.materials.new("")
    item.data.materials.clear()
    item.data.materials.append(material)
    tree = empty_tree(material)
    shader = tree.nodes.new("ShaderNodeEmission" if kind == "EMIT" else "ShaderNodeBsdfDiffuse")
    tree.links.new(rebuild.graph(tree, graph), shader.inputs["Color" if kind == "EMIT" else "Normal"])
    tree.links.new(shader.outputs[0], tree.nodes.new("ShaderNodeOutputMaterial").inputs["Surface"])
    # Else Cycles takes each triangle for a lamp.
    material.cycles.emission_sampling = "NONE"
    target = tree.nodes.active = tree.nodes.new("ShaderNodeTexImage")
    target.image = bpy.data.images.new("", width, height, alpha=True, float_buffer=True, is_data=True)
    target.image.generated_color = (0, 0, 0, 0)
    choose(item)
    uv_map = item.data.uv_layers.active.name
    bpy.ops.object.bake(type=kind, margin=MARGIN, margin_type="EXTEND", use_clear=False, uv_layer=uv_map)
    pixels = pixels_of(target.image)
    # A triangle that is smaller than a pixel may have been missed.
    is_baked = pixels[..., 3] > 0
    if is_baked.any():
        pixels[~is_baked] = np.median(pixels[is_baked][::16], axis=0)
    pixels[..., 3] = 1
    bpy.data.batch_remove([material, *bpy.data.images])
    return pixels


@contextmanager
def renamed(item: Any) -> Iterator[None]:
    if item:
        name, item.name = item.name, "Etendue's spare"
    yield
    if item:
        item.name = name


class Worker:
    def __init__(self, folder: Path) -> None:
        bpy.data.batch_remove(bpy.data.objects)
        self.folder, self.scene = folder, bpy.context.scene
        self.scene.render.engine = "CYCLES"
        self.scene.cycles.use_denoising = self.scene.cycles.use_adaptive_sampling = False
        self.scene.cycles.samples = 1
        bpy.ops.mesh.primitive_plane_add()
        self.plane = bpy.context.object.data
        bpy.data.objects.remove(bpy.context.object)
        self.item: Any = None

    def square(self, graph: Table, width: int, height: int, owner: Table | None = None) -> Array:
        item = bpy.data.objects.new("Etendue's square", self.plane)
        self.scene.collection.objects.link(item)
        # The mesh that is being baked may have the same name, and must get it back.
        with renamed(self.item):
            rebuild.restore(item, owner or {})
            pixels = bake(item, graph, "EMIT", width, height)
            bpy.data.objects.remove(item)
        return pixels

    def unwrap(self, description: Table, size: int) -> Array:
        """Takes the mesh for the following calls of `surface`, and returns its atlas."""
        if self.item:
            bpy.data.batch_remove([self.item.data, self.item])
        self.item = rebuild.mesh_object(description)
        mesh = self.item.data
        name = free_name("atlas", mesh.attributes)
        mesh.attributes.new(name, "FLOAT2", "CORNER")
        mesh.uv_layers.active = mesh.uv_layers[name]
        choose(self.item)
        bpy.ops.object.mode_set(mode="EDIT")
        bpy.ops.mesh.select_all(action="SELECT")
        bpy.ops.uv.smart_project(island_margin=MARGIN / size, correct_aspect=False, scale_to_bounds=True)
        bpy.ops.object.mode_set(mode="OBJECT")
        atlas = np.empty((len(mesh.loops), 2), np.float32)
        mesh.attributes[name].data.foreach_get("vector", atlas.ravel())
        if description["normals"] is None:
            mesh.shade_flat()
        else:
            mesh.shade_smooth()
            mesh.normals_split_custom_set(description["normals"])
        return atlas

    def surface(self, graph: Table, attributes: dict[str, Array], kind: str, size: int) -> Array:
        mesh = self.item.data
        for name, values in attributes.items():
            if (stored := name or "Etendue's default colours") not in mesh.attributes:
                mesh.attributes.new(stored, "FLOAT_COLOR", "CORNER").data.foreach_set("color", values.ravel())
            if not name:
                mesh.attributes.default_color_name = stored
        return bake(self.item, graph, kind, size, size)

    def sky(self, graph: Table, height: int, samples: int) -> Array:
        scene, render = self.scene, self.scene.render
        scene.world = bpy.data.worlds.new("")
        scene.world.cycles.sampling_method = "NONE"
        tree = empty_tree(scene.world)
        tree.links.new(rebuild.graph(tree, graph), tree.nodes.new("ShaderNodeOutputWorld").inputs["Surface"])
        scene.camera = bpy.data.objects.new("", bpy.data.cameras.new(""))
        scene.collection.objects.link(scene.camera)
        scene.camera.data.type, scene.camera.data.panorama_type = "PANO", "EQUIRECTANGULAR"
        scene.camera.rotation_euler = (math.pi / 2, 0, -math.pi / 2)
        choose(scene.camera)
        render.resolution_x, render.resolution_y = 2 * height, height
        render.filepath, render.image_settings.file_format = str(self.folder / "sky.exr"), "OPEN_EXR"
        # A sun is too bright for half floats.
        render.image_settings.exr_codec, render.image_settings.color_depth = "NONE", "32"
        scene.cycles.samples, scene.cycles.pixel_filter_type = samples, "BOX"
        bpy.ops.render.render(write_still=True)
        scene.cycles.samples, scene.world = 1, None
        return pixels_of(bpy.data.images.load(render.filepath))


def serve(path: str) -> None:
    mailbox = Path(path)
    worker = Worker(mailbox.parent)
    for _ in sys.stdin:
        name, arguments = pickle.loads(mailbox.read_bytes())
        function: Callable[..., Array] = getattr(worker, name)
        mailbox.write_bytes(pickle.dumps(function(*arguments)))
        print(DONE, flush=True)
