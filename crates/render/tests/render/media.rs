//! Participating media against closed forms, quadrature and each other.

use std::f64::consts::PI;

use etendue_render::{Options, Renderer};

use crate::bidirectional::{CORNER, PANEL, all_agree, with};
use crate::scenes::*;
use crate::support::{assert_close, expose, go_on, integrate, render};

const WALL: &str = "[[objects]]\nrectangle = { size = 20 }\ntransform = { translate = [0, 0, -2] }\nemission = 1";
const SLAB: &str = "[[objects]]\ncube = { size = [10, 10, 2] }\ninterior = 'fog'";
/// From the unit cube to the slab.
const OVER_SLAB: &str = "transform = [{ translate = [-0.5, -0.5, -0.5] }, { scale = [10, 10, 2] }]";

fn means(scene: &etendue_scene::Scene, spp: u32) -> [f64; 3] {
    let pixels = expose(scene, Options::default(), etendue_render::Limit::Spp(spp), &go_on).pixels();
    [0, 1, 2].map(|channel| pixels.iter().map(|pixel| f64::from(pixel[channel])).sum::<f64>() / pixels.len() as f64)
}

#[test]
fn an_absorber_follows_beers_law_in_every_method() {
    let scene = scene(&[PLAN_VIEW, "[media.fog]\nextinction = [0, 0.5, 1]\nalbedo = 0", WALL, SLAB]);
    for method in ["path", "direct", "whitted", "light", "bdpt", "photon", "sppm", "vcm"] {
        for (found, depth) in means(&with(&scene, &format!("type={method}")), 1).into_iter().zip([0.0_f64, 1.0, 2.0]) {
            assert_close(found, (-depth).exp(), 3e-4, method);
        }
    }
}

#[test]
fn a_grid_dims_by_the_integral_of_its_density() {
    // Along z the voxels are 0, 1, ..., 19 over 20. Blending keeps their mean; fading loses an eighth of the last.
    let values: Vec<f32> = (0..20_u8).map(|voxel| f32::from(voxel) / 20.0).collect();
    for (keys, mean) in
        [("filter = 'nearest'", 0.475), ("edge = 'clamp'", 0.475), ("edge = 'zero'", 0.475 - 0.95 / 160.0)]
    {
        let grid = format!("density = {{ grid = {{ size = [1, 1, 20], values = {values:?} }}, {keys}, {OVER_SLAB} }}");
        let mut scene = scene(&[PLAN_VIEW, "[media.fog]\nextinction = [0.5, 1, 2]\nalbedo = 0", &grid, WALL, SLAB]);
        scene.camera.view_size = 1e-3;
        for (found, extinction) in means(&scene, 4096).into_iter().zip([0.5, 1.0, 2.0]) {
            assert_close(found, f64::exp(-2.0 * extinction * mean), 0.004, keys);
        }
    }
}

#[test]
fn single_scattering_of_a_sun_is_the_closed_form() {
    let (extinction, albedo, g, cosine) = ([0.3, 0.8, 1.5], [0.9, 0.6, 0.4], -0.4_f64, 0.8);
    let medium = format!("[media.fog]\nextinction = {extinction:?}\nalbedo = {albedo:?}\nanisotropy = {g}");
    let sun = "[[lights]]\ntype = 'directional'\ndirection = [0.6, 0, -0.8]";
    let constant = format!("density = {{ grid = {{ size = [1, 1, 1], values = [1] }}, {OVER_SLAB} }}");
    for density in ["", &constant] {
        let found = means(&scene(&[PLAN_VIEW, DIRECT_ONLY, &medium, density, SLAB, sun]), 4096);
        for channel in 0..3 {
            let (phase, slant) =
                ((1.0 - g * g) / (4.0 * PI * (1.0 + g * g + 2.0 * g * cosine).powf(1.5)), 1.0 + 1.0 / cosine);
            let expected = albedo[channel] * phase * (1.0 - f64::exp(-2.0 * extinction[channel] * slant)) / slant;
            assert_close(found[channel], expected, 0.01, (density, channel));
        }
    }
}

#[test]
fn a_point_light_in_an_atmosphere_matches_quadrature() {
    let lamp = "[[lights]]\ntype = 'point'\nposition = [0.5, 0, 0]";
    let mut scene =
        scene(&["atmosphere = 'fog'", PLAN_VIEW, DIRECT_ONLY, "[media.fog]\nextinction = 0.3\nalbedo = 0.5", lamp]);
    (scene.camera.view_size, scene.camera.far) = (0.2, Some(8.0));
    let along = |x: f64, y: f64| {
        let at = |depth: f64| {
            let distance = (0.5 - x).hypot(y).hypot(5.0 - depth);
            0.15 / (4.0 * PI) * (-0.3 * (depth + distance)).exp() / (distance * distance)
        };
        (0..800).map(|step| at((f64::from(step) + 0.5) / 100.0) / 100.0).sum::<f64>()
    };
    let expected = integrate(16, |u, v| along(0.2 * u - 0.1, 0.2 * v - 0.1));
    assert_close(render(&scene, 4096).mean(), expected, 0.01, ());
    assert_close(render(&with(&scene, "type=bdpt"), 4096).mean(), expected, 0.02, ());
}

#[test]
fn coloured_smoke_that_absorbs_nothing_is_invisible_under_a_white_sky() {
    let grid = "density = { grid = { size = [2, 1, 2], channels = 3, values = [1, 0, 2, 0, 1, 1, 3, 1, 0, 1, 2, 1] } }";
    for density in ["", grid] {
        let ball = "[[objects]]\nsphere = { radius = 1.8 }\ninterior = 'fog'";
        let scene =
            scene(&[WHITE_SKY, "[media.fog]\nextinction = [0.5, 1, 2]\nalbedo = 1\nanisotropy = 0.5", density, ball]);
        means(&scene, 2048).into_iter().for_each(|mean| assert_close(mean, 1.0, 0.008, density));
    }
}

#[test]
fn methods_agree_in_fog_around_the_camera() {
    let fog = "[media.fog]\nextinction = [0.15, 0.25, 0.4]\nanisotropy = 0.5";
    let mut scene = scene(&["atmosphere = 'fog'", CORNER, PANEL, fog]);
    // Light tracing has no bound on the weight of a vertex right at the lens.
    scene.camera.near = 0.7;
    all_agree(&scene);
}

#[test]
fn methods_agree_on_smoke_that_holds_half_a_lamp() {
    let smoke = "[media.smoke]\nextinction = [2, 1, 0.5]\nanisotropy = -0.3
        density = { grid = { size = [1, 2, 2], values = [0, 1, 2, 0.5] }, transform = [{ scale = 3 }, { translate = [-1.5, 0, -1.5] }] }
        albedo_map = { grid = { size = [2, 1, 1], channels = 3, values = [1, 0.5, 1, 0.5, 1, 1] } }
        [[objects]]\ncube = { size = [1.2, 2.2, 1.6] }\ntransform = { translate = [0.6, 1.1, 0] }\ninterior = 'smoke'";
    all_agree(&scene(&[CORNER, PANEL, smoke]));
}

#[test]
fn methods_agree_on_juice_in_glass() {
    let juice = "[media.juice]\nextinction = [1, 1.5, 2]
        [[objects]]\nsphere = { center = [0, 0.6, 0], radius = 0.55 }\ninterior = 'juice'\nmaterial = { type = 'dielectric', roughness = 0.2 }";
    all_agree(&scene(&[CORNER, PANEL, juice]));
}

#[test]
fn the_camera_finds_the_shape_that_it_is_in() {
    let room = "[[objects]]\ncube = { size = 12 }\ninterior = 'fog'";
    let scene = scene(&[PLAN_VIEW, "[media.fog]\nextinction = 0.1\nalbedo = 0", WALL, room]);
    assert_close(render(&scene, 1).mean(), (-0.7_f64).exp(), 1e-4, ());
}

#[test]
fn a_boundary_that_lies_in_a_wall_does_not_hide_it() {
    let touching =
        "[[objects]]\ncube = { size = [10, 10, 2] }\ntransform = { translate = [0, 0, -1] }\ninterior = 'fog'";
    let scene = scene(&[PLAN_VIEW, "[media.fog]\nextinction = 0.5\nalbedo = 0", touching, WALL]);
    render(&scene, 4).assert_is(|_, _| (-1.0_f64).exp(), 1e-4, ());
}

#[test]
fn a_method_that_cannot_draw_a_medium_names_one_that_can() {
    let scene = scene(&["[media.fog]", WALL, SLAB]);
    for method in ["whitted", "distributed", "photon", "sppm"] {
        let refusal =
            Renderer::new(&with(&scene, &format!("type={method}")), &Options::default()).err().unwrap().to_string();
        assert!([method, "`fog`", "`path`"].iter().all(|word| refusal.contains(word)), "{refusal}");
    }
}
