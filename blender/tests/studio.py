"""Short ways to build Blender scenes."""

import bpy
import numpy as np
from mathutils import Vector


def new_scene(width=48, height=32, samples=64):
    """With all that trades bias for noise in Cycles turned off."""
    bpy.data.batch_remove([each for each in bpy.data.user_map() if each.id_type not in KEPT])
    old, scene = bpy.context.scene, bpy.data.scenes.new("")
    bpy.context.window.scene = scene
    bpy.data.scenes.remove(old)
    render, cycles = scene.render, scene.cycles
    render.engine, render.resolution_x, render.resolution_y = "CYCLES", width, height
    cycles.samples = scene.etendue.samples = samples
    cycles.use_denoising = cycles.use_adaptive_sampling = False
    cycles.sample_clamp_indirect = cycles.blur_glossy = 0
    for kind in ("max", "diffuse", "glossy", "transmission", "volume", "transparent_max"):
        setattr(cycles, f"{kind}_bounces", 64)
    scene.etendue.bake_size, scene.view_settings.view_transform = 128, "Standard"
    scene.camera = add("Camera", bpy.data.cameras.new("Camera"))
    aim(scene.camera, (4, -6, 4))
    return scene


KEPT = {"SCENE", "SCREEN", "WINDOWMANAGER", "WORKSPACE"}


def assign(target, **values):
    for key, value in values.items():
        setattr(target, key, value)
    return target


def add(name, data=None, **values):
    item = bpy.data.objects.new(name, data)
    bpy.context.scene.collection.objects.link(item)
    return assign(item, **values)


def aim(item, position, target=(0, 0, 0)):
    item.location = position
    item.rotation_euler = (Vector(position) - Vector(target)).to_track_quat("Z", "Y").to_euler()
    return item


def primitive(kind, material=None, smooth=False, **options):
    getattr(bpy.ops.mesh, f"primitive_{kind}_add")(**options)
    item = bpy.context.object
    if material:
        item.data.materials.append(material)
    if smooth:
        item.data.shade_smooth()
    return item


def light(kind, position, target=(0, 0, 0), **values):
    return aim(add(kind.title(), assign(bpy.data.lights.new(kind.title(), kind), **values)), position, target)


class Nodes:
    """`nodes.Mix({"A": 1}, data_type="FLOAT")` adds a node. Its inputs are constants, sockets or nodes."""

    def __init__(self, tree):
        self.tree = tree

    def __getattr__(self, kind):
        def node(inputs=None, **settings):
            made = assign(self.tree.nodes.new(kind if "Node" in kind else f"ShaderNode{kind}"), **settings)
            for key, value in (inputs or {}).items():
                self.feed(made.inputs[key], value)
            return made

        return node

    def feed(self, socket, value):
        if isinstance(value, bpy.types.Node):
            value = next(output for output in value.outputs if output.enabled)
        if isinstance(value, bpy.types.NodeSocket):
            self.tree.links.new(value, socket)
        else:
            socket.default_value = (*value, 1) if socket.type == "RGBA" else value


def with_nodes(owner, output, build):
    if owner.node_tree is None:
        owner.use_nodes = True
    owner.node_tree.nodes.clear()
    nodes = Nodes(owner.node_tree)
    made = build(nodes)
    getattr(nodes, output)(made if isinstance(made, dict) else {"Surface": made})
    return owner


def material(build, name="Material"):
    return with_nodes(bpy.data.materials.new(name), "OutputMaterial", build)


def diffuse(color=(0.6, 0.6, 0.6), name="Material"):
    return material(lambda n: n.BsdfDiffuse({"Color": color}), name)


def glowing(color=(1, 1, 1), name="Material"):
    return material(lambda n: n.Emission({"Color": color}), name)


def world(build):
    bpy.context.scene.world = with_nodes(bpy.data.worlds.new("World"), "OutputWorld", build)
    # Cycles' own choice takes longer to prepare than these pictures take to render.
    assign(bpy.context.scene.world.cycles, sampling_method="MANUAL", sample_map_resolution=64)


def image(paint, size=(32, 32), space=None, floats=False, pack=True):
    """`paint` takes arrays of u and v, and returns RGB or RGBA."""
    u, v = np.meshgrid(*((np.arange(side) + 0.5) / side for side in size))
    made = bpy.data.images.new("Image", *size, alpha=True, float_buffer=floats)
    if space:
        made.colorspace_settings.name = space
    channels = np.broadcast_arrays(u, *paint(u, v), 1)[1:5]
    made.pixels.foreach_set(np.dstack(channels).astype(np.float32).ravel())
    if pack:
        made.pack()
    return made


def gradient(u, v):
    """It has no seam, at which it would matter that Cycles blends pixels before it decodes sRGB."""
    return [0.5 + 0.4 * np.sin(2 * np.pi * phase) for phase in (u + 0.1, v + 0.2, u - v)]


def sky(u, v):
    """Blue above, with a warm glow to one side."""
    glow = 6 * np.exp(-60 * ((u - 0.3) ** 2 + (v - 0.7) ** 2))
    return 0.2 + glow, 0.2 + 0.3 * v + 0.7 * glow, 0.1 + 0.8 * v
