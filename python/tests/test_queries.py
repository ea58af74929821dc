"""Rays and BSDFs on arrays, against closed forms."""

import numpy as np
import pytest

import etendue

DOWN = (0, 0, -2)


def test_rays_of_any_shape_meet_a_sphere():
    scene = etendue.Scene(objects=[{"disk": {}, "transform": {"translate": (9, 0, 0)}}, {"sphere": {}}])
    x, y = np.meshgrid(np.linspace(-1.5, 1.5, 20), np.linspace(-1.5, 1.5, 10))
    hits = scene.intersect(np.stack([x, y, np.full_like(x, 5)]).transpose(1, 2, 0), DOWN)
    inside = x**2 + y**2 < 1
    point = np.stack([x, y, np.sqrt(np.abs(1 - x**2 - y**2))], -1) * inside[..., None]
    assert np.array_equal(hits.object, np.where(inside, 1, -1))
    assert np.allclose(hits.distance, np.where(inside, 5 - point[..., 2], np.inf), atol=1e-4)
    for vectors in (hits.position, hits.normal, hits.shading_normal):
        assert np.allclose(vectors, point, atol=1e-4)
    assert np.allclose(hits.uv[inside, 1], np.arccos(point[inside, 2]) / np.pi, atol=1e-4)
    assert np.allclose(
        hits.tangent[inside], (np.stack([-y, x, 0 * x], -1) / np.hypot(x, y)[..., None])[inside], atol=1e-4
    )
    outside = (hits.position + hits.offset[..., None] * hits.normal)[inside]
    assert not scene.intersect(outside, hits.normal[inside]).hit.any()


def test_rays_see_edits_and_instances():
    scene = etendue.Scene(groups={"tile": [{"rectangle": {}}]})
    assert not scene.intersect((0.5, 0.4, 3), DOWN).hit
    scene.instances = [{"group": "tile", "transform": {"translate": (0, 0, z)}} for z in range(3)]
    hits = scene.intersect((0.5, 0.4, 3), DOWN, max_distance=[0.5, 1.5])
    assert [hits.object.tolist(), hits.instance.tolist(), hits.triangle.tolist()] == [[-1, 0], [-1, 2], [-1, 1]]
    assert scene.intersect(np.empty((0, 3)), DOWN).position.shape == (0, 3)


@pytest.mark.parametrize(
    ("origins", "directions", "message"),
    [
        (np.zeros((2, 3)), np.ones((3, 3)), "do not fit"),
        (np.zeros((3, 2)), DOWN, "shape"),
        ("here", DOWN, "real numbers"),
        ((0, 0, 0), [DOWN, (0, 0, 0)], "ray 1 needs a direction"),
        ((1e300, 0, 0), DOWN, "ray 0 needs an origin"),
    ],
)
def test_bad_rays_are_refused(origins, directions, message):
    with pytest.raises(etendue.UsageError, match=message):
        etendue.Scene().intersect(origins, directions)


def test_a_textured_diffuse_bsdf_is_lamberts():
    scene = etendue.Scene(materials={"halves": {"color": {"image": np.array([[0.2, 0.8]]), "interpolate": False}}})
    angles = np.linspace(0, np.pi, 10)
    light = np.stack([np.sin(angles), 0 * angles, np.cos(angles)], -1)
    found = scene.bsdf("halves").eval((0, 0, 1), light, uv=[[(0.25, 0.5)], [(0.75, 0.5)]])
    lobe = np.maximum(np.cos(angles), 0) / np.pi
    assert np.allclose(found.value[..., 0], np.outer((0.2, 0.8), lobe))
    assert np.allclose(found.pdf, lobe)
    with pytest.raises(etendue.SceneError, match="`halves`"):
        scene.bsdf("halfes")


def test_a_rough_mirror_is_ggx():
    alpha, view = 0.3, np.array([0.6, 0, 0.8])
    bsdf = etendue.Bsdf({"type": "conductor", "roughness": alpha})
    samples = bsdf.sample(view, np.random.default_rng(1).random((5000, 4)))
    kept = samples.weight[:, 0] > 0
    light = samples.light[kept].astype(float)
    half = (light + view) / np.linalg.norm(light + view, axis=-1, keepdims=True)
    facets = alpha**2 / (np.pi * (half[:, 2] ** 2 * (alpha**2 - 1) + 1) ** 2)
    hidden = [(np.sqrt(1 + alpha**2 * (1 / z**2 - 1)) - 1) / 2 for z in (view[2], light[:, 2])]
    # Masking and shadowing may be taken apart or together, which bounds the value from both sides.
    least, most = (facets / (4 * view[2] * masks) for masks in ((1 + hidden[0]) * (1 + hidden[1]), 1 + sum(hidden)))
    found = bsdf.eval(view, light)
    assert kept.mean() > 0.8
    assert ((0.999 * least < found.value[:, 0]) & (found.value[:, 0] < 1.001 * most)).all()
    assert np.allclose(found.pdf, samples.pdf[kept], rtol=1e-3)
    assert np.allclose(found.value, samples.weight[kept] * found.pdf[:, None], rtol=1e-3)


def test_glass_refracts_by_a_delta():
    glass = etendue.Bsdf({"type": "dielectric", "ior": 2})
    sample = glass.sample((0.6, 0, 0.8), (0.5, 0.5, 1, 1))
    assert np.allclose([sample.light[0], sample.eta, sample.pdf], [-0.3, 2, np.inf])
    with pytest.raises(etendue.UsageError, match="from 0 to 1"):
        glass.sample((0, 0, 1), (0, 0, 0, 2))
