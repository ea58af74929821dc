"""Prints mitsuba.txt, the values that mitsuba.rs compares with. Needs `pip install mitsuba==3.9.1`."""

import math

import mitsuba as mi

mi.set_variant("scalar_rgb")


def rgb(*channels):
    return {"type": "rgb", "value": channels}


def direction(polar, azimuth):
    polar, azimuth = math.radians(polar), math.radians(azimuth)
    return mi.Vector3f(math.sin(polar) * math.cos(azimuth), math.sin(polar) * math.sin(azimuth), math.cos(polar))


CLAY, SKY = rgb(0.7, 0.4, 0.1), rgb(0.5, 0.7, 0.9)
GOLD = {"eta": rgb(0.143, 0.375, 1.442), "k": rgb(3.983, 2.386, 1.603), "specular_reflectance": SKY}
CLEAR = {"int_ior": 1.5, "ext_ior": 1.0, "specular_reflectance": SKY}
GLASS = CLEAR | {"specular_transmittance": CLAY}
PLASTIC = CLEAR | {"diffuse_reflectance": CLAY}
BRUSHED = {"alpha_u": 0.2, "alpha_v": 0.4}

MODELS = {
    "diffuse": {"type": "diffuse", "reflectance": CLAY},
    "conductor": {"type": "conductor"} | GOLD,
    "plastic": {"type": "plastic"} | PLASTIC,
    "nonlinear-plastic": {"type": "plastic", "nonlinear": True} | PLASTIC,
}
for name in ["ggx", "beckmann"]:
    facets = {"distribution": name}
    MODELS[f"{name}-conductor"] = {"type": "roughconductor"} | facets | BRUSHED | GOLD
    MODELS[f"{name}-dielectric"] = {"type": "roughdielectric"} | facets | BRUSHED | GLASS
    MODELS[f"{name}-plastic"] = {"type": "roughplastic", "alpha": 0.1} | facets | PLASTIC
    MODELS[f"{name}-nonlinear-plastic"] = {"type": "roughplastic", "alpha": 0.4, "nonlinear": True} | facets | PLASTIC

REFLECTED = [(0, 0, 10, 40), (45, 30, 50, 200), (75, 100, 65, 275), (30, 0, 60, 70)]
FROM_BEHIND_OR_THROUGH = [(40, 20, 152, 205), (150, 80, 45, 255), (130, 10, 125, 185)]

print("# model; polar and azimuthal degrees of view and light; value, or a mirror lobe's weight")
for name, description in MODELS.items():
    bsdf = mi.load_dict(description)
    for angles in REFLECTED + (FROM_BEHIND_OR_THROUGH if "dielectric" in name else []):
        hit = mi.SurfaceInteraction3f()
        hit.wi = direction(*angles[:2])
        if name == "conductor":
            value = bsdf.sample(mi.BSDFContext(), hit, 0.5, [0.5, 0.5])[1]
        else:
            value = bsdf.eval(mi.BSDFContext(), hit, direction(*angles[2:]))
        print(name, *angles, *(f"{channel:.6g}" for channel in value))
