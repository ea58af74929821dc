//! The methods that trace from the lights or mutate paths, against the path tracer.

use etendue_render::{InstructionSet, Limit, Options, Renderer};
use etendue_scene::{Filter, Key, Scene};
use glam::DVec3;

use crate::scenes::*;
use crate::support::{assert_close, device, expose, go_on, render};

const UNBIASED: [&str; 4] = ["type=light", "type=bdpt", "type=mlt", "type=mlt mutate=path"];
const MERGING: [&str; 3] = ["type=photon", "type=sppm", "type=vcm"];

/// A floor and two walls, seen from above the open corner.
pub const CORNER: &str = "
    [camera]
    position = [1.6, 1.7, 2.6]
    look_at = [0, 0.35, 0]
    [[objects]]
    rectangle = { size = 3 }
    transform = { rotate_x = -90 }
    material = { color = [0.7, 0.6, 0.5] }
    [[objects]]
    rectangle = { size = [3, 2] }
    transform = { translate = [0, 1, -1.5] }
    [[objects]]
    rectangle = { size = [3, 2] }
    transform = [{ rotate_y = 90 }, { translate = [-1.5, 1, 0] }]
    material = { color = [0.8, 0.2, 0.2] }";

pub const PANEL: &str = "
    [[objects]]
    rectangle = { size = 1.2 }
    transform = [{ rotate_x = 90 }, { translate = [0, 1.9, 0] }]
    emission = 6";

const BALL: &str = "[[objects]]\nsphere = { center = [0, 0.6, 0], radius = 0.55 }";

/// The scene with some keys of its integrator set, as in `type=mlt chains=64`.
pub fn with(scene: &Scene, keys: &str) -> Scene {
    let mut scene = scene.clone();
    (scene.integrator.chains, scene.integrator.bootstrap) = (Some(1024), Some(1 << 15));
    for (key, value) in keys.split(' ').filter_map(|pair| pair.split_once('=')) {
        scene.set(&Key::parse(&format!("integrator.{key}")).unwrap(), value).unwrap();
    }
    scene
}

const SEEDS: u64 = 10;

/// The mean and its squared standard error for each channel of the whole picture, then of each ninth.
fn measure(scene: &Scene, spp: u32) -> Vec<(f64, f64)> {
    let regions = |seed: u64| {
        let mut scene = sized(scene.clone(), 12, 12);
        scene.sampler.seed = seed;
        let (film, mut sums) =
            (expose(&scene, Options { threads: Some(1), ..Options::default() }, Limit::Spp(spp), &go_on), [0.0; 30]);
        for (index, pixel) in film.pixels().iter().enumerate() {
            for (channel, &value) in pixel.iter().enumerate() {
                sums[channel] += f64::from(value) / 144.0;
                sums[3 * (1 + index / 48 * 3 + index % 12 / 4) + channel] += f64::from(value) / 16.0;
            }
        }
        sums
    };
    let (runs, count): (Vec<_>, _) = ((0..SEEDS).map(regions).collect(), SEEDS as f64);
    let statistics = |region: usize| {
        let mean = runs.iter().map(|run| run[region]).sum::<f64>() / count;
        (mean, runs.iter().map(|run| (run[region] - mean).powi(2)).sum::<f64>() / (count * (count - 1.0)))
    };
    (0..30).map(statistics).collect()
}

/// Requires each method to differ from the first by no more than five and a half standard errors, anywhere. Student's
/// distribution exceeds that once in a few thousand. The noise must be small enough for that to mean something.
#[track_caller]
fn assert_agree(scene: &Scene, reference: &str, methods: &[&str]) {
    let expected = measure(&with(scene, reference), 512);
    for method in methods {
        // A multiplexed sample tries one strategy, where the others try them all.
        let spp = if *method == "type=mlt" { 800 } else { 160 };
        for (region, ((found, noise), (expected, their_noise))) in
            measure(&with(scene, method), spp).into_iter().zip(&expected).enumerate()
        {
            let error = (noise + their_noise).sqrt();
            assert!(
                (found - expected).abs() <= 5.5 * error + 1e-6,
                "{method}: {found}, not {expected} ± {error} in {region}"
            );
            assert!(region >= 3 || error < 0.015 * expected, "{method}: {expected} ± {error} is too noisy to tell");
        }
    }
}

#[track_caller]
pub fn all_agree(scene: &Scene) {
    assert_agree(scene, "type=path", &[&UNBIASED[..], &["type=vcm"]].concat());
}

#[test]
fn glass() {
    all_agree(&scene(&[CORNER, PANEL, BALL, "material = { type = 'dielectric', tint = [0.9, 0.6, 0.3] }"]));
}

#[test]
fn rough_glass_and_a_lamp_inside_it() {
    let lamp = "[[objects]]\nsphere = { center = [0, 0.6, 0], radius = 0.3 }\nemission = 4";
    all_agree(&scene(&[CORNER, BALL, "material = { type = 'dielectric', roughness = 0.3 }", lamp]));
}

#[test]
fn rough_metal_and_a_thin_lens() {
    let mut scene =
        scene(&[CORNER, PANEL, BALL, "material = { type = 'conductor', roughness = 0.15, roughness_v = 0.4 }"]);
    (scene.camera.aperture_radius, scene.camera.focus_distance, scene.film.filter) = (0.3, Some(2.0), Filter::Gaussian);
    assert_agree(&scene, "type=path", &[&UNBIASED[..], &["type=vcm", "type=bdpt mis=balance connections=3"]].concat());
}

#[test]
fn bumps_and_leaning_normals() {
    let dents = "relief = { type = 'bump', scale = 0.5, mirror_back = true, height.image = { width = 2, height = 1, pixels = { u8 = [[0, 0, 0, 0], [255, 255, 255, 0]] } } }";
    let gem = "[[objects]]\nmesh.positions = [[1, 1, 1], [1, -1, -1], [-1, 1, -1], [-1, -1, 1]]
        mesh.triangles = [[0, 1, 2], [0, 3, 1], [0, 2, 3], [1, 3, 2]]
        transform = [{ scale = 0.4 }, { translate = [0.8, 0.5, -0.4] }]";
    let mut scene = scene(&[CORNER, PANEL, BALL, &format!("material = {{ type = 'plastic', {dents} }}"), gem]);
    scene
        .set(&Key::parse("objects.0.material.relief").unwrap(), "{ type = 'normal_map', normals = [0.25, 0.7, 0.9] }")
        .unwrap();
    all_agree(&scene);
}

#[test]
fn an_environment_map_and_an_orthographic_camera() {
    let sky =
        "[environment]\nimage = { width = 2, height = 1, pixels = { f32 = [[2, 1, 0.5, 1], [0.2, 0.3, 0.6, 1]] } }";
    let mut scene = scene(&[CORNER, sky, BALL, "material = { type = 'plastic', roughness = 0.2 }"]);
    scene.camera.projection = etendue_scene::Projection::Orthographic;
    assert_agree(&scene, "type=path", &[&UNBIASED[..], &["type=vcm", "type=bdpt mis=uniform"]].concat());
}

#[test]
fn cut_outs_mixes_and_two_sided_lamps() {
    let veil = "material = { type = 'mix', first = { type = 'mirror' }, second = { color = 0.8 }, opacity = 0.6 }";
    let lamp = "[[objects]]\ndisk = { radius = 0.5 }\ntransform = { translate = [0, 1.4, -0.7] }\nemission = 5
        two_sided_emission = true\nmaterial = { opacity = 0.5 }";
    all_agree(&scene(&[CORNER, BALL, veil, lamp]));
}

#[test]
fn lights_that_no_ray_can_meet() {
    let lights = "[[lights]]\ntype = 'point'\nposition = [0.8, 1.5, 0.8]
        [[lights]]\ntype = 'spot'\nposition = [-0.8, 2, 0.5]\nintensity = 4\nangle = 40\ntexture = { type = 'checkerboard' }
        [[lights]]\ntype = 'directional'\ndirection = [-1, -2, -1]";
    all_agree(&scene(&[CORNER, BALL, "material = { type = 'plastic', roughness = 0.4 }", lights]));
}

#[test]
fn motion_and_hidden_emitters() {
    let keys = "keyframes = [{ time = 0, transform = { translate = [-0.6, 0, 0] } }, { time = 1, transform = { translate = [0.6, 0.2, 0] } }]";
    let mut scene = scene(&["[animation]\nfps = 1\nshutter = 1", CORNER, PANEL, keys, BALL, keys, "emission = 0.5"]);
    assert_agree(&scene, "type=path", &["type=light", "type=bdpt", "type=mlt", "type=vcm"]);
    scene.integrator.hide_emitters = true;
    assert_agree(&scene, "type=path", &["type=bdpt", "type=mlt"]);
}

#[test]
fn the_weighted_strategies_add_up_to_each_bounce() {
    let scene = scene(&[CORNER, PANEL, BALL, "material = { type = 'conductor', roughness = 0.4 }"]);
    let mut renderer =
        Renderer::new(&with(&scene, "type=bdpt"), &Options { device: device(), ..Options::default() }).unwrap();
    let mut mean = |s: u32, t: u32, weighted: bool| {
        renderer.set_strategy(Some([s, t]), weighted);
        let pixels = renderer.render(Limit::Spp(if s == 0 { 16_384 } else { 2048 }), &go_on).unwrap().pixels();
        pixels.iter().map(|pixel| f64::from(pixel[0])).sum::<f64>() / 64.0
    };
    let up_to = |bounces: u32| render(&with(&scene, &format!("max_bounces={bounces}")), 8192).mean();
    for bounces in 1..=3 {
        let expected = up_to(bounces) - up_to(bounces - 1);
        let weighted: Vec<f64> = (0..bounces + 2).map(|s| mean(s, bounces + 2 - s, true)).collect();
        assert!(weighted.iter().all(|&share| share > 0.0 && share < 0.95 * expected), "{weighted:?}");
        assert_close(weighted.iter().sum(), expected, 0.02, bounces);
        // Alone, each finds all of it. Connections between the walls are too noisy to show that.
        for s in [0, 1, bounces + 1] {
            assert_close(mean(s, bounces + 2 - s, false), expected, 0.06, (bounces, s));
        }
    }
}

#[test]
fn the_error_of_photon_methods_falls_as_they_run() {
    let scene = sized(scene(&[CORNER, PANEL, BALL, "material = { type = 'dielectric' }"]), 24, 24);
    let expected = render(&scene, 8192);
    for method in MERGING {
        let error = |spp: u32| {
            let picture = render(&with(&scene, &format!("{method} radius=1")), spp);
            assert!(spp < 512 || (picture.mean() / expected.mean() - 1.0).abs() < 0.01, "{method}: {}", picture.mean());
            picture.values.iter().zip(&expected.values).map(|(found, expected)| (found - expected).powi(2)).sum::<f64>()
        };
        let errors = [8, 64, 512].map(error);
        assert!(errors[1] < errors[0] / 3.0 && errors[2] < errors[1] / 3.0, "{method}: {errors:?}");
    }
}

#[test]
fn threads_and_instruction_sets_do_not_change_a_bit() {
    let scene = sized(scene(&[EVERYTHING]), 150, 120);
    for method in UNBIASED.iter().chain(&MERGING) {
        let scene = with(&scene, method);
        let pixels = |options| expose(&scene, options, Limit::Spp(3), &go_on).pixels();
        let expected = pixels(Options { threads: Some(1), ..Options::default() });
        let sets = InstructionSet::available();
        for (threads, instruction_set) in [(2, sets[sets.len() - 1]), (5, sets[sets.len() / 4])] {
            assert!(
                pixels(Options { threads: Some(threads), instruction_set, ..Options::default() }) == expected,
                "{method}"
            );
        }
    }
}

#[test]
fn a_floor_far_larger_than_the_view_does_not_starve_it_of_light_paths() {
    let mut scene = scene(&[CORNER, WHITE_SKY, "[[lights]]\ntype = 'directional'\ndirection = [-1, -2, -1]", BALL]);
    scene.set(&Key::parse("objects.0.rectangle.size").unwrap(), "200").unwrap();
    assert_agree(&scene, "type=path", &["type=bdpt", "type=vcm"]);
    let expected = render(&scene, 1024).mean();
    assert_close(render(&with(&scene, "type=light"), 16_384).mean(), expected, 0.02, ());
    assert_close(render(&with(&scene, "type=photon"), 1024).mean(), expected, 0.02, ());
}

#[test]
fn the_size_of_the_scene_does_not_matter() {
    let scene = scene(&[CORNER, PANEL, BALL, "material = { type = 'dielectric' }"]);
    for method in ["type=bdpt", "type=vcm", "type=sppm"] {
        let expected = render(&with(&scene, method), 64);
        for scale in [1e-6, 1e9] {
            render(&with(&resized(scene.clone(), scale, DVec3::ZERO), method), 64).assert_like(
                &expected,
                0.01,
                (method, scale),
            );
        }
    }
}

#[test]
fn the_brightness_of_metropolis_is_stable() {
    // The bulb outshines the rest of the picture together, and few of a million samples meet it.
    let bulb = "[[objects]]\nsphere = { center = [0, 0.6, 0], radius = 0.002 }\nemission = 4e5";
    let shade = "[[objects]]\nsphere = { center = [0, 0.6, 0], radius = 0.1 }\nmaterial = { type = 'dielectric' }";
    let mut scene = sized(scene(&[CORNER, bulb, shade]), 32, 32);
    let left_side =
        |scene: &Scene, spp: u32| render(scene, spp).values.chunks(32).flat_map(|row| &row[..10]).sum::<f64>();
    let expected = left_side(&with(&scene, "type=bdpt"), 256);
    scene.integrator.method = etendue_scene::Method::Mlt;
    for seed in 0..4 {
        scene.sampler.seed = seed;
        assert_close(left_side(&scene, 1024), expected, 0.05, seed);
    }
}

#[test]
fn long_paths_outgrow_the_first_room_for_vertices_and_photons() {
    let furnace = scene(&[
        "[camera]\nposition = [0, 0, 0.1]",
        OBJECT,
        "sphere = {}\nflip_normals = true\nemission = 1\nmaterial = { color = 0.95 }",
    ]);
    for method in UNBIASED.iter().chain(&MERGING) {
        assert_close(render(&with(&sized(furnace.clone(), 128, 64), method), 4).mean(), 20.0, 0.05, method);
    }
}
