//! The irradiance from emitting shapes, against quadrature over their surfaces.

use std::f64::consts::{PI, TAU};

use glam::{DAffine3, DVec3};

use crate::scenes::*;
use crate::support::{assert_close, integrate, render};

/// A shape's point at given texture coordinates.
type Patch = fn(f64, f64) -> DVec3;

/// Each shape as the scene format defines it, and 1 if its front is on the side of ∂p/∂u × ∂p/∂v.
const SHAPES: [(&str, Patch, f64); 5] = [
    ("rectangle = {}", |u, v| DVec3::new(2.0 * u - 1.0, 2.0 * v - 1.0, 0.0), 1.0),
    ("disk = {}", |u, v| around(v) * u, 1.0),
    ("sphere = {}", |u, v| (around(u) * (PI * v).sin()).with_z((PI * v).cos()), -1.0),
    ("cylinder = { end = [0, 0, 1] }", |u, v| around(u).with_z(v), 1.0),
    (
        "mesh.positions = [[0, 0, 0], [2, 0, 0], [0, 1, 0], [2, 1, 0]]
        mesh.uvs = [[0, 0], [0, 1], [1, 0], [1, 1]]
        mesh.triangles = [[0, 1, 2], [3, 2, 1]]",
        |u, v| DVec3::new(2.0 * v, u, 0.0),
        -1.0,
    ),
];

/// Nearest pixels, with v = 0 in the bottom row.
const SLIDE: &str = "emission.interpolate = false
    emission.image = { width = 2, height = 2, pixels = { f32 = [[1, 1, 1, 1], [8, 8, 8, 1], [3, 3, 3, 1], [0, 0, 0, 1]] } }";

fn slide(u: f64, v: f64) -> f64 {
    [[3.0, 0.0], [1.0, 8.0]][usize::from(v > 0.5)][usize::from(u > 0.5)]
}

fn around(turns: f64) -> DVec3 {
    DVec3::new((TAU * turns).cos(), (TAU * turns).sin(), 0.0)
}

/// What [`METER`] reads, if no part of the lamp's front is hidden.
fn reading(patch: Patch, side: f64, map: DAffine3, radiance: fn(f64, f64) -> f64) -> f64 {
    let point = |u, v| map.transform_point3(patch(u, v));
    integrate(200, |u, v| {
        let (at, step) = (point(u, v), 1e-6);
        let area = (point(u + step, v) - at).cross(point(u, v + step) - at) / (step * step);
        let front = area * side * map.matrix3.determinant().signum();
        radiance(u, v) * (-front.dot(at)).max(0.0) * at.z.max(0.0) / (PI * at.length_squared().powi(2))
    })
}

fn overhead() -> DAffine3 {
    DAffine3::from_translation(DVec3::new(0.3, -0.4, 2.4)) * DAffine3::from_rotation_x(2.1)
}

#[test]
fn every_shape_shines_from_its_front() {
    for (shape, patch, side) in SHAPES {
        for map in maps().map(|map| overhead() * map) {
            for (emission, radiance) in [("emission = 2", (|_, _| 2.0) as fn(f64, f64) -> f64), (SLIDE, slide)] {
                let lamp = scene(&[METER, DIRECT_ONLY, OBJECT, shape, emission]);
                let expected = reading(patch, side, map, radiance);
                assert!(expected > 1e-3);
                for placed in [mapped(lamp.clone(), 1, map), instanced(lamp, 1, &[map])] {
                    assert_close(render(&placed, 1024).mean(), expected, 5e-3, (shape, map, emission));
                }
            }
        }
    }
}

#[test]
fn flipped_shapes_shine_from_their_backs() {
    let beside = DAffine3::from_translation(DVec3::new(0.1, 0.2, 0.3)) * DAffine3::from_rotation_x(0.3);
    for (shape, patch, side) in SHAPES {
        for map in maps().map(|map| beside * map) {
            let lamp = mapped(scene(&[METER, DIRECT_ONLY, OBJECT, shape, SLIDE, "flip_normals = true"]), 1, map);
            assert_close(render(&lamp, 4096).mean(), reading(patch, -side, map, slide), 5e-3, (shape, map));
        }
    }
}

#[test]
fn backs_are_dark() {
    for shape in SOLIDS {
        let lamp = scene(&[METER, OBJECT, shape, "emission = 1"]);
        render(&lamp, 64).assert_is(|_, _| 0.0, 0.0, shape);
        let inward = scene(&[METER, OBJECT, shape, "emission = 1", "flip_normals = true"]);
        render(&mapped(inward, 1, overhead()), 64).assert_is(|_, _| 0.0, 0.0, shape);
    }
}

#[test]
fn spheres_from_touching_to_far_away() {
    for (radius, distance) in [(1.0, 1.001), (1e-3, 1.0), (1.0, 1e4), (1e3, 1001.0)] {
        let sphere = format!("sphere = {{ center = [0, 0, {distance}], radius = {radius} }}");
        let picture = render(&scene(&[METER, DIRECT_ONLY, OBJECT, &sphere, "emission = 1"]), 256);
        assert_close(picture.mean(), f64::powi(radius / distance, 2), 2e-3, sphere);
    }
}

const DISK_ABOVE: &str = "[[objects]]\ndisk = {}\nflip_normals = true\ntransform = { translate = [0, 0, 2] }";

#[test]
fn a_see_through_lamp_shines_in_full_and_lets_the_rest_pass() {
    let hood = "[[objects]]\nsphere = { radius = 5 }\nflip_normals = true\nemission = 3";
    for opacity in [0.0, 0.25, 1.0] {
        let material = format!("material = {{ color = 0, opacity = {opacity} }}");
        for behind in [hood, "[environment]\nradiance = 3"] {
            let lamp = scene(&[METER, DIRECT_ONLY, DISK_ABOVE, &material, "emission = 7", behind]);
            // The disk covers a fifth of the projected hemisphere.
            let expected = 0.2 * 7.0 + 3.0 * (1.0 - 0.2 * opacity);
            assert_close(render(&lamp, 1024).mean(), expected, 3e-3, (opacity, behind));
        }
        let stack = scene(&[PLAN_VIEW, WHITE_SKY, OBJECT, "rectangle = {}", &material, "emission = 1"]);
        let layers = [0.0, 1.0, 2.0].map(|z| DAffine3::from_translation(DVec3::Z * z));
        let expected = (0..4).map(|layer| f64::powi(1.0 - opacity, layer)).sum();
        assert_close(render(&instanced(stack, 0, &layers), 1024).mean(), expected, 5e-3, opacity);
    }
}

#[test]
fn hidden_emitters_still_light_and_reflect() {
    let hidden = "[integrator]\nhide_emitters = true\nmax_bounces = 1";
    let view = "[camera]\ntype = 'orthographic'\nview_size = 1e-3";
    for (floor, expected) in [("material = { color = 1 }", 0.2 * 7.0 + 0.8), ("material = { type = 'mirror' }", 7.0)] {
        let lit = scene(&[hidden, view, WHITE_SKY, DISK_ABOVE, "emission = 7", OBJECT, "disk = {}", floor]);
        assert_close(render(&lit, 256).mean(), expected, 3e-3, floor);
    }
    for shape in SOLIDS {
        render(&scene(&[hidden, WHITE_SKY, OBJECT, shape, "emission = 7"]), 4).assert_is(|_, _| 0.0, 0.0, shape);
    }
}
