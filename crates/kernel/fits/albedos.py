"""The albedos of the principled material's lobes, by quadrature. Views are rows of x, y and z."""

import numpy as np
from numpy.typing import NDArray

Array = NDArray[np.float64]


def lattice(count: int, step: int) -> tuple[Array, Array, Array]:
    """A Fibonacci lattice of the unit square, crowded towards u = 1 where GGX has its tail, and its weights."""
    index = np.arange(count)
    rest = (index + 0.5) / count
    return 1 - rest**2, (index * step % count + 0.5) / count, 2 * rest / count


U, V, WEIGHTS = lattice(1597, 987)


def unit(vector: Array) -> Array:
    return np.asarray(vector / np.sqrt((vector**2).sum(axis=0)))


def stretched(vector: Array, along: Array, across: Array) -> Array:
    return np.stack([vector[0] * along, vector[1] * across, vector[2]])


def facing_area(direction: Array, along: Array, across: Array) -> Array:
    return np.asarray((abs(direction[2]) + np.sqrt((stretched(direction, along, across) ** 2).sum(axis=0))) / 2)


def visible_normals(view: Array, along: Array, across: Array) -> Array:
    """Dupuy and Benyoub 2023, "Sampling Visible GGX Normals with Spherical Caps"."""
    x, y, z = unit(stretched(view, along, across))
    height = 1 - U * (1 + z)
    radius = np.sqrt(1 - height**2)
    half = np.stack([x + radius * np.cos(2 * np.pi * V), y + radius * np.sin(2 * np.pi * V), z + height])
    return unit(stretched(half, along, across))


def escaping(view: Array, light: Array, along: Array, across: Array) -> Array:
    """The share of a reflected ray that height-correlated masking lets out."""
    area, height = facing_area(view, along, across), np.maximum(light[2], 0)
    return np.asarray(area * height / (area * height + (facing_area(light, along, across) - height) * view[2]))


def mirror(view: Array, along: Array, across: Array) -> Array:
    """What mirror facets lose by masking, and what they reflect if Fresnel's term is (1 - cos)^5."""
    view, along, across = view[..., None], along[:, None], across[:, None]
    normal = visible_normals(view, along, across)
    cos = (view * normal).sum(axis=0)
    kept = escaping(view, 2 * cos * normal - view, along, across)
    return np.stack([(1 - kept) @ WEIGHTS, (kept * (1 - cos) ** 5) @ WEIGHTS])


def glass(view: Array, alpha: Array, eta: Array) -> Array:
    """What facets of glass lose by masking. `eta` is the far side's index over the near side's."""
    view, alpha, eta = view[..., None], alpha[:, None], eta[:, None]
    normal = visible_normals(view, alpha, alpha)
    cos = (view * normal).sum(axis=0)
    far = np.sqrt(np.maximum(eta**2 - 1 + cos**2, 0))
    reflected = (((cos - far) / (cos + far)) ** 2 + ((eta**2 * cos - far) / (eta**2 * cos + far)) ** 2) / 2

    def kept(light: Array, side: int) -> Array:
        unmasked = np.maximum(side * light[2], 0) / facing_area(light, alpha, alpha)
        return np.asarray(np.minimum(unmasked * facing_area(view, alpha, alpha) / view[2], 1))

    mirrored, bent = 2 * cos * normal - view, (normal * (cos - far) - view) / eta
    return np.asarray((1 - reflected * kept(mirrored, 1) - (1 - reflected) * kept(bent, -1)) @ WEIGHTS)


def fibre_alpha(roughness: Array) -> Array:
    """The alpha of the GGX facets that mask as much at the horizon as sheen's fibres do."""
    return np.sqrt(2 / np.pi * (roughness**-2 + 1.5))


def sheen(view: Array, roughness: Array) -> Array:
    """What white fibres reflect."""
    view, exponent, alpha = view[..., None], roughness[:, None] ** -2, fibre_alpha(roughness)[:, None]
    height, radius = 1 - U, np.sqrt(U * (2 - U))
    light = np.stack([radius * np.cos(2 * np.pi * V), radius * np.sin(2 * np.pi * V), height])[:, None] + 0 * view
    density = (2 + exponent) / (2 * np.pi) * (1 - unit(view + light)[2] ** 2) ** (exponent / 2)
    value = density * escaping(view, light, alpha, alpha) / (4 * facing_area(view, alpha, alpha))
    return np.asarray(2 * np.pi * value @ WEIGHTS)
