"""What a scene stores for Etendue, as `scene.etendue`."""

import bpy
from bpy.props import BoolProperty, EnumProperty, IntProperty

# A file stores an item's place in its list, so new ones go at the end.
INTEGRATORS = [
    ("path", "Path Tracing", "The best choice for most scenes"),
    ("bdpt", "Bidirectional", "For hidden lamps and caustics"),
    ("vcm", "Vertex Connection and Merging", "For caustics that are seen in glass or mirrors"),
    ("mlt", "Metropolis", "For light that comes through narrow gaps"),
    ("light", "Light Tracing", "Follows paths from the lights only"),
    ("sppm", "Progressive Photon Mapping", "Stochastic progressive photon mapping"),
    ("photon", "Photon Mapping", "Photon mapping with a fixed radius"),
    ("direct", "Direct Light", "One bounce"),
    ("whitted", "Whitted", "Classic ray tracing"),
    ("distributed", "Distributed", "Cook's ray tracing, with soft shadows and gloss"),
    ("ambient_occlusion", "Ambient Occlusion", "How open each point is"),
    ("normals", "Normals", "Shading normals as colours"),
    ("depth", "Depth", "Distance as grey"),
    ("uv", "UV", "Texture coordinates as colours"),
    ("traversal_cost", "Traversal Cost", "The work of tracing each ray"),
]
DEVICES = [
    ("auto", "Automatic", "The GPU if there is one, else the CPU"),
    ("cpu", "CPU", "The processor"),
    ("cuda", "CUDA", "NVIDIA GPUs"),
]


class Settings(bpy.types.PropertyGroup):
    integrator: EnumProperty(name="Integrator", description="How light is followed", items=INTEGRATORS)
    device: EnumProperty(name="Device", description="Where to render", items=DEVICES)
    samples: IntProperty(name="Samples", description="Samples for each pixel", default=64, min=1)
    seed: IntProperty(name="Seed", description="Chooses the noise pattern", min=0)
    limit_bounces: BoolProperty(name="Limit Bounces", description="End paths early, which darkens the picture")
    max_bounces: IntProperty(name="Bounces", description="0 shows emitters only; 1 is direct light", default=12, min=0)
    bake_size: IntProperty(
        name="Bake Size",
        description="The side of the pictures into which procedural textures are baked",
        default=1024,
        min=16,
        max=8192,
        subtype="PIXEL",
    )
