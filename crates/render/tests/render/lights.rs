//! The irradiance from lights without a surface, and from the sky.

use std::f64::consts::{PI, TAU};

use etendue_scene::{Image, Pixels};
use glam::{DAffine3, DVec3};

use crate::scenes::*;
use crate::support::{assert_close, integrate, render};

const LIGHT: &str = "[[lights]]";
const POINT: &str = "[[lights]]\ntype = 'point'\nposition = [3, 0, 4]\nintensity = 50";
const SUN: &str = "[[lights]]\ntype = 'directional'\ndirection = [0, 8, -6]\nirradiance = 5";

#[test]
fn lights_add_up() {
    let bulb = "[[objects]]\nsphere = { center = [0, 0, 4] }\nemission = 16";
    let dark = "[[lights]]\ntype = 'point'\nintensity = 0";
    let cases: [(&[&str], f64); 4] = [
        (&[POINT], 1.6 / PI),
        (&[SUN], 3.0 / PI),
        (&[dark, POINT, dark, SUN, dark], 4.6 / PI),
        (&[POINT, SUN, bulb, WHITE_SKY], 4.6 / PI + 1.0 + 15.0 / 16.0),
    ];
    for (lights, expected) in cases {
        assert_close(render(&scene(&[&[METER], lights].concat()), 512).mean(), expected, 2e-3, lights);
    }
}

#[test]
fn a_spot_fades_linearly_in_angle_and_projects_its_slide_upright() {
    let spot = "type = 'spot'\nposition = [0, 0, 1]\ndirection = [0, 0, -1]\nangle = 45\ninner_angle = 20";
    let slide = "texture.interpolate = false
        texture.image = { width = 2, height = 2, pixels = { f32 = [[1, 0, 0, 1], [2, 0, 0, 1], [3, 0, 0, 1], [4, 0, 0, 1]] } }";
    let lit = scene(&[PLAN_VIEW, OBJECT, "rectangle = {}", "material = { color = 1 }", LIGHT, spot, slide]);
    let expected = |column: usize, row: usize| {
        let tint = (1 + column / 4 + row / 4 * 2) as f64;
        integrate(32, |x, y| {
            let angle = ((column as f64 + x) / 4.0 - 1.0).hypot((row as f64 + y) / 4.0 - 1.0).atan();
            tint * ((45.0 - angle.to_degrees()) / 25.0).clamp(0.0, 1.0) * angle.cos().powi(3) / PI
        })
    };
    render(&lit, 256).assert_is(expected, 2e-3, ());
}

#[test]
fn the_other_falloffs_of_a_spot_follow_the_cosine() {
    let spot = "type = 'spot'\nposition = [0, 0, 1]\ndirection = [0, 0, -1]\nangle = 45\ninner_angle = 20";
    let (outer, inner) = (45.0_f64.to_radians().cos(), 20.0_f64.to_radians().cos());
    type Falloff = fn(f64) -> f64;
    let falloffs: [(_, Falloff); 3] =
        [("smooth", |t| 3.0 * t * t - 2.0 * t.powi(3)), ("quadratic", |t| t * t), ("quartic", |t| t.powi(4))];
    for (name, falloff) in falloffs {
        let key = format!("falloff = '{name}'");
        let lit = scene(&[PLAN_VIEW, OBJECT, "rectangle = {}", "material = { color = 1 }", LIGHT, spot, &key]);
        let expected = |column: usize, row: usize| {
            integrate(32, |x, y| {
                let cosine = ((column as f64 + x) / 4.0 - 1.0).hypot((row as f64 + y) / 4.0 - 1.0).atan().cos();
                falloff(((cosine - outer) / (inner - outer)).clamp(0.0, 1.0)) * cosine.powi(3) / PI
            })
        };
        render(&lit, 1024).assert_is(expected, 2e-3, name);
    }
}

/// Bilinear interpolation gives each pixel a tent of weight.
#[test]
fn a_sun_of_one_pixel_shines_from_its_place() {
    let (width, height, sun) = (64, 32, (27, 9));
    let pixels = (0..width * height).map(|n| [if (n % width, n / width) == sun { 1e4 } else { 0.0 }; 4]);
    let image = Image { width, height, pixels: Pixels::F32(pixels.collect()) };
    let turns = [
        DAffine3::from_rotation_y(0.7),
        DAffine3::from_rotation_x(0.4) * DAffine3::from_scale([-1.0, 1.0, 1.0].into()),
    ];
    for (rows_on_poles, turn) in [false, true].into_iter().flat_map(|poles| turns.map(|turn| (poles, turn))) {
        let mut lit = scene(&[METER, WHITE_SKY]);
        let sky = lit.environment.as_mut().unwrap();
        (sky.image, sky.rows_on_poles, sky.transform) = (Some(image.clone().into()), rows_on_poles, turn.into());
        let (rows, offset) = if rows_on_poles { (f64::from(height - 1), 0.0) } else { (f64::from(height), 0.5) };
        let expected = integrate(100, |x, y| {
            let (x, y) = (2.0 * x - 1.0, 2.0 * y - 1.0);
            let (azimuth, polar) =
                (TAU * (f64::from(sun.0) + 0.5 + x) / f64::from(width), PI * (f64::from(sun.1) + offset + y) / rows);
            let direction = DVec3::new(polar.sin() * azimuth.sin(), polar.cos(), -polar.sin() * azimuth.cos());
            let solid_angle = 4.0 * polar.sin() * TAU / f64::from(width) * PI / rows;
            1e4 * (1.0 - x.abs()) * (1.0 - y.abs()) * turn.transform_vector3(direction).z * solid_angle / PI
        });
        assert_close(render(&lit, 2048).mean(), expected, 1e-3, (rows_on_poles, turn));
    }
}

#[test]
fn layers_of_one_mesh_mask_by_themselves() {
    let layers = "mesh.triangles = [[0, 1, 2], [3, 4, 5]]
        mesh.positions = [[-9, -9, 0], [9, -9, 0], [0, 9, 0], [-9, -9, 1e-4], [9, -9, 1e-4], [0, 9, 1e-4]]";
    let view = scene(&[WHITE_SKY, OBJECT, layers, "material = { color = 0, opacity = 0.3 }"]);
    assert_close(render(&view, 4096).mean(), 0.49, 0.01, ());
}

/// The rays run so close to the rectangle's diagonal that many meet both of its triangles.
#[test]
fn stacked_masks_multiply_in_shadows_and_in_view() {
    let layers = [1.0, 1.001, 2.0].map(|z| DAffine3::from_translation(DVec3::Z * z));
    let veil = "material = { color = 0, opacity = 0.3 }";
    for (shape, crossings) in
        [("rectangle = { size = 99 }", 3), ("disk = { radius = 99 }", 3), ("sphere = { radius = 0.2 }", 6)]
    {
        let sun = "[[lights]]\ntype = 'directional'\ndirection = [0, 0, -1]";
        let shadow = instanced(scene(&[METER, sun, OBJECT, shape, veil]), 1, &layers);
        assert_close(render(&shadow, 4096).mean(), 0.7_f64.powi(crossings) / PI, 0.015, shape);
        let view = scene(&["camera.fov = 0.1", WHITE_SKY, OBJECT, shape, veil]);
        assert_close(render(&instanced(view, 0, &layers), 4096).mean(), 0.7_f64.powi(crossings), 0.015, shape);
    }
}
