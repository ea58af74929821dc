//! Phong, Ward, Cook-Torrance, weighted surfaces and mirrored reliefs, against their formulas.

use std::f64::consts::PI;

use glam::DVec3;

use crate::scenes::*;
use crate::support::{assert_close, render};

#[test]
fn highlights_follow_their_papers() {
    let light = DVec3::new(0.3, 0.2, 1.0).normalize();
    let half = (light + DVec3::Z).normalize();
    let gaussian =
        |u: f64, v: f64| (-((half.x / u).powi(2) + (half.y / v).powi(2)) / half.z.powi(2)).exp() / (PI * u * v);
    let ward = |u, v| gaussian(u, v) * (light + DVec3::Z).length_squared() / (light.z + 1.0).powi(4);
    let cases = [
        ("type = 'phong'\nexponent = 12", 14.0 / (2.0 * PI) * light.z.powi(12)),
        ("type = 'ward'\nroughness = 0.2", ward(0.2, 0.2)),
        ("type = 'ward'\nroughness = 0.4\nroughness_v = 0.1", ward(0.4, 0.1)),
        ("type = 'ward'\nroughness = { type = 'checkerboard', even = 0.2, odd = 0.2 }", ward(0.2, 0.2)),
        // Ten degrees from head on, nothing is masked and the Fresnel term has hardly moved.
        ("type = 'cook_torrance'\nroughness = 0.3", gaussian(0.3, 0.3) / half.z.powi(4) / (4.0 * light.z)),
    ];
    let sun = "[[lights]]\ntype = 'directional'\ndirection = [-0.3, -0.2, -1]";
    let textured = "color = { type = 'julia', inside = 0.4, outside = 0.4 }
        specular = { type = 'solid_checkerboard', even = 0.25, odd = 0.25 }";
    for (model, highlight) in cases {
        for colors in ["color = 0.4\nspecular = 0.25", textured] {
            let lit = scene(&[PLAN_VIEW, sun, OBJECT, "rectangle = {}", "[objects.material]", model, colors]);
            assert_close(render(&lit, 4).mean(), (0.4 / PI + 0.25 * highlight) * light.z, 1e-3, (model, colors));
        }
    }
}

#[test]
fn weights_share_the_light_and_the_rest_is_absorbed() {
    // Only what is refracted sees the lamp behind the sheet, and only what is reflected sees the sky.
    let lamp = "[[objects]]\nrectangle = { size = 4 }\nemission = 9\ntransform = { translate = [0, 0, -1] }";
    for (keys, expected) in [
        ("", 0.0),
        ("diffuse = 0.3", 0.3),
        ("diffuse = 0.2\nmirror = 0.4\ncolor = 0.5\nreflectance = 0.25", 0.2),
        ("mirror = 0.5\nreflectance = { type = 'checkerboard', even = 0.8 }", 0.2),
        ("diffuse = 0.25\nmirror = 0.125\nrefraction = 0.5\ntransmittance = 0.5", 0.375 + 0.25 * 9.0 / 2.25),
    ] {
        let material = "[objects.material]\ntype = 'weighted'";
        let sheet = scene(&[PLAN_VIEW, WHITE_SKY, lamp, OBJECT, "rectangle = {}", material, keys]);
        assert_close(render(&sheet, 1024).mean(), expected, 3e-3, keys);
    }
}

#[test]
fn weights_that_add_up_to_one_vanish_in_a_furnace() {
    for shape in SOLIDS {
        for weights in ["refraction = 1", "diffuse = 0.1\nmirror = 0.2\nrefraction = 0.7"] {
            let solid = scene(&[PLAN_VIEW, WHITE_SKY, OBJECT, shape, "[objects.material]\ntype = 'weighted'", weights]);
            assert_close(render(&mapped(solid, 0, maps()[1]), 512).mean(), 1.0, 0.01, (shape, weights));
        }
    }
}

#[test]
fn refraction_reflects_nothing_before_the_critical_angle_and_everything_after() {
    // From behind a sheet of index 1.5, whose critical angle is 41.8 degrees, a refracted ray sees the sky.
    // A reflected one meets a black wall.
    let wall = "[[objects]]\nrectangle = { size = 1e3 }\nmaterial.color = 0\ntransform = { translate = [0, 0, 6] }";
    for (angle, expected) in [(41, 2.25), (43, 0.0)] {
        let turn = format!("transform = {{ rotate_y = {} }}", 180 + angle);
        let material = "material = { type = 'weighted', refraction = 1 }";
        let sheet = scene(&[PLAN_VIEW, WHITE_SKY, wall, OBJECT, "rectangle = { size = 4 }", &turn, material]);
        render(&sheet, 16).assert_is(|_, _| expected, 1e-4, angle);
    }
}

/// The front's normal is (−0.6, 0, 0.8). The back's is (0.6, 0, −0.8) or, mirrored, (−0.6, 0, −0.8).
#[test]
fn a_relief_is_reversed_or_mirrored_on_the_back() {
    let ramp = "image = { width = 2, height = 1, pixels = { f32 = [[0, 0, 0, 1], [1, 1, 1, 1]] } }";
    let bump = format!("type = 'bump', scale = 0.75, height = {{ {ramp} }}");
    let shadowing = 2.0 / (1.0 + (1.0 + 0.75_f64.powi(4) / 8.0).sqrt());
    for relief in [&*bump, "type = 'normal_map', normals = [0.2, 0.5, 0.9]"] {
        for (side, mirror_back, cosine) in [(1, false, 1.0), (1, true, 1.0), (-1, false, 0.28), (-1, true, 1.0)] {
            let camera = format!("camera = {{ fov = 2, position = [0, 0, {}] }}", 5 * side);
            let sun = format!("[[lights]]\ntype = 'directional'\nirradiance = {PI}\ndirection = [3, 0, {}]", -4 * side);
            let material = format!("material = {{ color = 1, relief = {{ {relief}, mirror_back = {mirror_back} }} }}");
            let lit = scene(&[&camera, &sun, OBJECT, "rectangle = {}", &material]);
            assert_close(render(&lit, 16).mean(), cosine * shadowing, 1e-4, (side, &material));
        }
    }
}
