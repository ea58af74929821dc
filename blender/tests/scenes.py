"""Scenes that use much at once."""

import math

import bpy

import studio
from studio import assign, image, light, material, primitive


def lights(scene):
    primitive("plane", studio.diffuse(), size=16)
    primitive("cube", studio.diffuse((0.8, 0.8, 0.8)), size=1.2, location=(-1.6, -0.5, 0.6), rotation=(0, 0, 0.4))
    primitive("uv_sphere", material(lambda n: n.BsdfPrincipled({"Roughness": 0.3})), True, location=(0.5, 1, 1))
    head = primitive("monkey", material(lambda n: n.BsdfPrincipled({"Metallic": 1})), True, size=1.3)
    assign(head, location=(1.3, -1, 0.6), rotation_euler=(-0.4, 0, 0.5)).modifiers.new("", "SUBSURF")
    light("POINT", (-4, -2, 4), energy=300, color=(1, 0.4, 0.2), shadow_soft_size=0.2)
    light("SPOT", (3, -3, 5), (1, -1, 0), energy=700, color=(0.5, 1, 0.5), spot_size=0.6, shadow_soft_size=0.1)
    light("SUN", (1, 2, 2), energy=0.7, angle=0.1)
    light("AREA", (-1, 4, 5), energy=200, color=(0.3, 0.5, 1), shape="RECTANGLE", size=3, size_y=1)


def materials(scene):
    def tiles(n):
        uv = n.Mapping({"Vector": n.TexCoord().outputs["UV"], "Scale": (5, 5, 1), "Rotation": (0, 0, 0.3)})
        paint = n.TexImage({"Vector": uv}, image=image(studio.gradient))
        return n.BsdfPrincipled({"Base Color": paint, "Roughness": 0.4})

    def stone(n):
        noise = n.TexNoise({"Scale": 4})
        ramp = n.ValToRGB({0: noise})
        assign(ramp.color_ramp.elements[0], position=0.4, color=(0.1, 0.03, 0.01, 1))
        assign(ramp.color_ramp.elements[1], position=0.6, color=(0.9, 0.7, 0.4, 1))
        return n.BsdfPrincipled({"Base Color": ramp, "Normal": n.Bump({"Height": noise, "Distance": 0.1})})

    primitive("plane", material(tiles), size=14)
    primitive(
        "uv_sphere", material(lambda n: n.BsdfGlass({"Roughness": 0})), True, location=(0.8, -1.2, 0.8), radius=0.8
    )
    primitive("uv_sphere", material(stone), True, location=(-1.6, -0.6, 0.9), radius=0.9, calc_uvs=False)
    amber = {"Base Color": (1, 0.6, 0.2), "Transmission Weight": 1, "Roughness": 0.15}
    primitive("cube", material(lambda n: n.BsdfPrincipled(amber)), size=1.2, location=(1.8, 0.8, 0.61))
    gold = material(lambda n: n.BsdfAnisotropic({"Color": (0.9, 0.7, 0.3), "Roughness": 0.2}))
    primitive("torus", gold, True, location=(-0.4, 1.5, 1), rotation=(1.2, 0, 0.5), major_radius=0.8)
    studio.world(lambda n: n.Background({"Color": n.TexEnvironment(image=image(studio.sky, (64, 32), floats=True))}))


def scatter(item, model):
    """Geometry nodes that put a model on each vertex."""
    tree = bpy.data.node_groups.new("Scatter", "GeometryNodeTree")
    for side in ("INPUT", "OUTPUT"):
        tree.interface.new_socket("Geometry", in_out=side, socket_type="NodeSocketGeometry")
    n = studio.Nodes(tree)
    source = n.GeometryNodeObjectInfo({"Object": model}).outputs["Geometry"]
    copies = n.GeometryNodeInstanceOnPoints({"Points": n.NodeGroupInput(), "Instance": source})
    n.NodeGroupOutput({0: copies})
    item.modifiers.new("", "NODES").node_group = tree
    return item


def instances(scene):
    primitive("plane", material(lambda n: n.BsdfDiffuse({"Color": n.TexChecker({"Scale": 30})})), size=40)
    head = primitive("monkey", studio.diffuse((0.8, 0.3, 0.1)), size=0.9, location=(0, 0, 0.5))
    heads = bpy.data.collections.new("Heads")
    heads.objects.link(head)
    for step in range(-2, 5):
        place = {"location": (-1.2 * step + 1, 1.3 * step + 0.6, 0), "scale": ((-1) ** step, 1, 1.3)}
        studio.add("Head", instance_type="COLLECTION", instance_collection=heads, **place)
    cone = primitive("cone", studio.diffuse((0.1, 0.5, 0.2)), radius1=0.2, depth=0.8)
    cone.hide_render = True
    scatter(primitive("grid", size=4, x_subdivisions=5, y_subdivisions=5, location=(-3, -1, 0.4)), cone)
    light("SUN", (2, -1, 2), energy=2.5)
    studio.world(lambda n: n.Background({"Color": (0.3, 0.4, 0.6)}))
    studio.aim(scene.camera, (4, -5, 2), (0, 0, 0.5))
    assign(scene.camera.data, angle=math.radians(45), shift_x=0.05)
    assign(scene.camera.data.dof, use_dof=True, focus_object=head, aperture_fstop=0.15)


SCENES = {"lights": lights, "materials": materials, "instances": instances}
