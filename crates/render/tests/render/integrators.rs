//! The classic ray tracers and the views, against closed forms.

use std::f64::consts::PI;

use etendue_render::{Limit, Options};
use etendue_scene::Scene;

use crate::support::{assert_close, expose, go_on, integrate, render};

/// One pixel that looks straight down from z = 0.5 at the point (x, 0, 0) of a wide floor.
fn floor(method: &str, x: f64, material: &str, rest: &str) -> Scene {
    let camera =
        format!("{{ type = 'orthographic', view_size = 1e-4, position = [{x}, 0, 0.5], look_at = [{x}, 0, 0] }}");
    let floor = format!("[[objects]]\nrectangle = {{ size = [100, 100] }}\nmaterial = {material}");
    let text = format!(
        "camera = {camera}\nfilm = {{ width = 1, height = 1 }}\nintegrator = {{ type = '{method}' }}\n{floor}\n{rest}"
    );
    Scene::from_toml(&text).unwrap()
}

const GREY: &str = "{ color = 0.5 }";
/// A unit square, two above the floor, that shines down.
const LAMP: &str = "[[objects]]\nrectangle = { size = [1, 1] }\nemission = 1\nflip_normals = true\ntransform = [{ translate = [0, 0, 2] }]\n";
/// Covers x > 0, halfway up.
const SCREEN: &str = "[[objects]]\nrectangle = { size = [20, 40] }\nmaterial = { color = 0 }\ntransform = [{ translate = [10, 0, 1] }]\n";

fn color(scene: &Scene, spp: u32) -> [f64; 3] {
    expose(scene, Options::default(), Limit::Spp(spp), &go_on).pixels()[0].map(f64::from)
}

#[test]
fn whitted_casts_hard_shadows_and_cook_soft_ones() {
    for x in [-0.6, -0.2, -0.01, 0.01, 0.2, 0.6] {
        let from = |lamp_x: f64, lamp_y: f64| {
            let squared_distance = (lamp_x - x).powi(2) + lamp_y * lamp_y + 4.0;
            if lamp_x + x < 0.0 { 0.5 / PI * 4.0 / squared_distance.powi(2) } else { 0.0 }
        };
        let picture = |method, spp| render(&floor(method, x, GREY, &[LAMP, SCREEN].concat()), spp).mean();
        assert_close(picture("whitted", 1), from(0.0, 0.0), 1e-3, x);
        assert_close(picture("distributed", 1 << 14), integrate(500, |u, v| from(u - 0.5, v - 0.5)), 5e-3, x);
    }
}

#[test]
fn whitted_sums_every_light_in_each_sample() {
    let lights: String =
        (1..=3).map(|n| format!("[[lights]]\ntype = 'point'\nposition = [0, 0, {n}]\nintensity = {n}\n")).collect();
    assert_close(
        render(&floor("whitted", 0.0, GREY, &lights), 1).mean(),
        0.5 / PI * (1.0 + 1.0 / 2.0 + 1.0 / 3.0),
        1e-4,
        (),
    );
}

#[test]
fn each_method_follows_only_its_own_lobes() {
    // A white ceiling under a point light: its radiance straight above is 1 / (π · 1²), and the floor gets no direct light.
    let ceiling = "[[objects]]\nrectangle = { size = [100, 100] }\nmaterial = { color = 1 }\ntransform = [{ translate = [0, 0, 2] }]\n\
                   [[lights]]\ntype = 'spot'\nposition = [0, 0, 1]\ndirection = [0, 0, 1]\nangle = 80\n";
    let seen = |method, material| render(&floor(method, 0.0, material, ceiling), 1 << 12).mean();
    let (mirror, glossy) = (
        "{ type = 'mirror', color = 0.5 }",
        "{ type = 'conductor', color = 0.5, roughness = 0.005, distribution = 'beckmann' }",
    );
    assert_close(seen("whitted", mirror), 0.5 / PI, 1e-3, ());
    assert_close(seen("distributed", glossy), 0.5 / PI, 5e-3, ());
    for (method, material) in [("whitted", glossy), ("whitted", GREY), ("distributed", GREY), ("direct", mirror)] {
        assert_eq!(seen(method, material), 0.0, "{method} on {material}");
    }
    assert!(seen("path", GREY) > 0.01);
}

#[test]
fn cook_counts_a_lamp_once_on_a_surface_of_two_lobes() {
    for roughness in [0.0, 0.05, 0.4] {
        let plastic = format!("{{ type = 'plastic', color = 0.2, roughness = {roughness} }}");
        let seen = |method| render(&floor(method, 0.3, &plastic, LAMP), 1 << 16).mean();
        assert_close(seen("distributed"), seen("direct"), 2e-3, roughness);
    }
}

#[test]
fn the_sky_is_ambient_for_whitted_and_casts_shadows_for_cook() {
    let seen =
        |method| render(&floor(method, 0.0, GREY, &[SCREEN, "[environment]\nradiance = 1"].concat()), 1 << 14).mean();
    assert_close(seen("whitted"), 0.5, 2e-3, ());
    assert_close(seen("distributed"), 0.25, 1e-2, ());
}

#[test]
fn whitted_gives_a_narrow_highlight_its_ambient_light_without_speckles() {
    let glossy = "{ type = 'conductor', color = 0.5, roughness = 0.01, distribution = 'beckmann' }";
    let scene = floor("whitted", 5.0, glossy, &[SCREEN, "[environment]\nradiance = 1"].concat());
    assert_close(render(&scene, 16).mean(), 0.5, 1e-2, ());
}

#[test]
fn views_show_the_geometry() {
    let ball = "[[objects]]\nsphere = { radius = 0.25 }";
    let (normal, depth) = (color(&floor("normals", 0.15, GREY, ball), 4), {
        let mut scene = floor("depth", 0.15, GREY, ball);
        scene.integrator.distance = Some(2.0);
        color(&scene, 4)
    });
    let uv = color(&floor("uv", 25.0, GREY, ""), 4);
    for (found, expected) in [(normal, [0.8, 0.5, 0.9]), (depth, [0.15; 3]), (uv, [0.75, 0.5, 0.0])] {
        assert!(found.iter().zip(expected).all(|(a, b)| (a - b).abs() < 1e-3), "{found:?}, not {expected:?}");
    }
}

#[test]
fn ambient_occlusion_is_one_less_the_form_factor_within_reach() {
    let disk = "[[objects]]\ndisk = { radius = 1 }\ntransform = [{ translate = [0, 0, 1] }]";
    // Within a reach r of the floor's point, the ceiling fills the directions whose cosine exceeds 1 / r.
    for (reach, open) in [(10.0, 0.5), (1.25, 0.64), (0.9, 1.0)] {
        let mut scene = floor("ambient_occlusion", 0.0, GREY, disk);
        (scene.integrator.distance, scene.integrator.shadow_rays) = (Some(reach), 3);
        assert_close(render(&scene, 1 << 12).mean(), open, 5e-3, reach);
    }
}

#[test]
fn traversal_cost_rises_with_the_geometry_along_the_ray() {
    // The ray passes through the boxes of these rings, and through their holes.
    let rings: String = (0..40)
        .map(|n| format!("[[objects]]\ncylinder = {{ start = [0, 0, 0.{n:02}], end = [0, 0, 0.{n:02}5] }}\n"))
        .collect();
    let (bare, crowded) =
        (color(&floor("traversal_cost", 0.0, GREY, ""), 1), color(&floor("traversal_cost", 0.0, GREY, &rings), 1));
    assert!(bare[0] == 0.0 && bare[2] > 0.0, "under four steps are blue: {bare:?}");
    assert!(crowded[0] == 1.0 && crowded[1] > 0.6, "over forty steps are nearly yellow: {crowded:?}");
}
