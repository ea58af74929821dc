"""Writes the kernel's `bsdf/principled/fits.rs`, and prints the errors. It takes a few minutes.

`bsdf/principled/albedo.rs` must give each network the inputs and factors that it has here.
"""

from collections.abc import Callable
from pathlib import Path

import albedos
import numpy as np
from albedos import Array, stretched, unit
from network import Network

HEAD = """//! Networks of a few units that give albedos. `crates/kernel/fits/fit.py` writes this file.

#![allow(clippy::approx_constant, clippy::excessive_precision)]

use super::albedo::{sum, unit};"""
RANDOM = np.random.default_rng(1)
LEAST_SHEEN_ROUGHNESS = 0.07
functions = [HEAD]


def spread(count: int) -> Array:
    """Uniform numbers, some of which are exactly 0 or 1."""
    return np.clip(RANDOM.random(count) * 1.1 - 0.05, 0, 1)


def directions(cos: Array, azimuth: Array) -> Array:
    sin = np.sqrt(1 - cos**2)
    return np.stack([sin * np.cos(azimuth), sin * np.sin(azimuth), cos])


def random_views(count: int) -> Array:
    return directions(np.maximum(spread(count) ** 1.3, 2e-3), RANDOM.random(count) * np.pi / 2)


def random_alphas(count: int) -> Array:
    return np.maximum(spread(count), 0.01) ** 2


def in_batches(function: Callable[..., Array], *arrays: Array) -> Array:
    starts = range(0, arrays[0].shape[-1], 50)
    return np.concatenate([function(*(array[..., n : n + 50] for array in arrays)) for n in starts], axis=-1)


def fit(name: str, remark: str, hidden: list[int], given: tuple[Array, Array], values: Array) -> Network:
    """The best of a few starts. A fifth of the points are kept out of the fit, to measure its error."""
    (inputs, factors), values, tested = given, np.atleast_2d(values), values.shape[-1] // 5
    data = inputs[:, tested:], values[:, tested:], factors[:, tested:]
    starts = [Network([len(inputs), *hidden, len(values)], seed) for seed in range(2)]
    network = min(starts, key=lambda start: start.fit(*data, 50))
    network.fit(*data, 600)
    errors = (network(inputs) * factors - values)[:, :tested]
    print(f"{name}: rms {np.sqrt((errors**2).mean(axis=1)).round(4)}, most {abs(errors).max(axis=1).round(4)}")
    functions.append(network.rust(name, remark))
    return network


def plain(*inputs: Array, outputs: int = 1) -> tuple[Array, Array]:
    return np.stack(inputs), np.ones((outputs, len(inputs[0])))


def moments(function: Callable[..., Array], *parameters: Array) -> tuple[Array, Array]:
    """The cosine-weighted mean and deviation of a function of the view."""
    nodes, weights = np.polynomial.legendre.leggauss(48)
    root, ones = (nodes + 1) / 2, np.ones_like(parameters[0])
    azimuths = (np.arange(8) + 0.5) * np.pi / 16
    views = [directions(ones * cos, ones * azimuth) for cos in root**2 for azimuth in azimuths]
    values = np.stack([function(view, *parameters) for view in views], axis=-1)
    weights = np.repeat(weights * 2 * root**3, len(azimuths)) / len(azimuths)
    mean = values @ weights
    return mean, np.sqrt((values - mean[..., None]) ** 2 @ weights)


def mirror_inputs(view: Array, along: Array, across: Array) -> tuple[Array, Array]:
    x, y, z = unit(stretched(view, along, across))
    inputs = np.stack([z, view[2] / z, along, across, x * x - y * y, view[2]])
    return inputs, np.stack([z * (1 - z + along), np.ones_like(z)])


def fit_mirrors() -> None:
    view, alpha = random_views(3000), random_alphas(3000)
    inputs, factors = mirror_inputs(view, alpha, alpha)
    values = in_batches(albedos.mirror, view, alpha, alpha)
    given = inputs[[0, 1, 2, 5]], factors
    fit("isotropic", "What mirror facets lose, and their glancing albedo.", [6, 5], given, values)

    view, across = random_views(7000), random_alphas(7000)
    along = across + (1 - across) * spread(7000) ** 2
    values = in_batches(albedos.mirror, view, along, across)
    network = fit("anisotropic", "The same for two alphas.", [11, 8], mirror_inputs(view, along, across), values)

    def fitted(view: Array, along: Array, across: Array) -> Array:
        inputs, factors = mirror_inputs(view, along, across)
        return np.maximum(network(inputs) * factors, 0)

    along, across = along[:1500], across[:1500]
    (lost, glancing), (_, deviation) = moments(fitted, along, across)
    values = np.stack([np.sqrt(lost), glancing, deviation])
    fit("mirror_mean", "Their means, and the deviation of the second.", [6], plain(along, across, outputs=3), values)


def fit_sheen() -> None:
    def inputs(view: Array, roughness: Array) -> tuple[Array, Array]:
        return plain(roughness / (view[2] + roughness), roughness)

    view, roughness = random_views(2000), LEAST_SHEEN_ROUGHNESS + (1 - LEAST_SHEEN_ROUGHNESS) * spread(2000)
    values = in_batches(albedos.sheen, view, roughness)
    network = fit("sheen", "The albedo of white fibres.", [4, 2], inputs(view, roughness), values)
    values = np.stack(moments(lambda *given: np.maximum(network(inputs(*given)[0])[0], 0), roughness[:300]))
    fit("sheen_mean", "Its mean and deviation.", [3], plain(roughness[:300], outputs=2), values)


def glass_inputs(view: Array, alpha: Array, critical: Array, inside: bool) -> tuple[Array, Array]:
    """`critical` is the cosine of the critical angle, and stands for the index."""
    height, past = unit(stretched(view, alpha, alpha))[2], view[2] - critical
    edge = past / np.sqrt(past**2 + alpha**2 * (1 - critical**2))
    inputs, factor = [height, view[2], np.sqrt(alpha), critical], 1 - height + alpha
    return (np.stack([*inputs, edge]), (factor + 1 - edge**2)[None]) if inside else (np.stack(inputs), factor[None])


def fit_glass() -> None:
    view, alpha, critical = random_views(9000), random_alphas(9000), 0.05 + 0.92 * spread(9000) ** 0.7
    # Most of the detail is near the critical angle.
    near = np.clip(critical + RANDOM.normal(0, 1, 9000) * alpha * np.sqrt(1 - critical**2), 2e-3, 1)
    view[:, ::4] = directions(near, 0 * near)[:, ::4]
    ior = 1 / np.sqrt(1 - critical**2)

    def mean_loss(name: str, remark: str, hidden: list[int], inside: bool) -> Array:
        values = in_batches(albedos.glass, view, alpha, 1 / ior if inside else ior)
        network = fit(name, remark, hidden, glass_inputs(view, alpha, critical, inside), values)

        def fitted(view: Array, alpha: Array, critical: Array) -> Array:
            inputs, factors = glass_inputs(view, alpha, critical, inside)
            return np.maximum(network(inputs) * factors, 0)

        return np.asarray(moments(fitted, alpha[:1500], critical[:1500])[0][0])

    outside = mean_loss("glass_outside", "What facets of glass lose on the thinner side.", [7, 4], inside=False)
    inside = mean_loss("glass_inside", "The same on the denser side.", [12, 10], inside=True)
    values = np.sqrt(inside + outside / ior[:1500] ** 2)
    fit("glass_mean", "Their means, summed by etendue.", [6, 3], plain(alpha[:1500], critical[:1500]), values)


if __name__ == "__main__":
    fit_mirrors()
    fit_sheen()
    fit_glass()
    target = Path(__file__).parent.parent / "src/bsdf/principled/fits.rs"
    target.write_text("\n\n".join(functions).replace("#[inline", "#[rustfmt::skip]\n#[inline") + "\n")
