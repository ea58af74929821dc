//! The path tracer's switches change the noise, as the theory says, and never the picture.

use etendue_scene::{Key, Scene};

use crate::support::{Picture, assert_close, render};

fn with(scene: &str, settings: &[&str]) -> Scene {
    let mut scene = Scene::from_toml(scene).unwrap();
    for setting in settings {
        let (key, value) = setting.split_once('=').unwrap();
        scene.set(&Key::parse(key).unwrap(), value).unwrap();
    }
    scene
}

/// Lamps of unlike size, shape and power, and a sky, over materials with every kind of lobe. The glass is one sheet,
/// since bounces inside a solid would multiply the weights of blind sampling into unbounded variance.
const STILL_LIFE: &str = "
    camera = { position = [0, 2.5, 3], fov = 35 }
    film = { width = 6, height = 4, filter = 'box' }
    environment = { radiance = 0.2 }
    objects = [
        { rectangle = { size = [9, 9] }, transform = [{ rotate = { axis = [1, 0, 0], angle = -90 } }], material = { type = 'plastic', color = 0.6 } },
        { sphere = { center = [-0.7, 0.4, 0], radius = 0.4 }, material = { type = 'conductor', metal = 'gold', roughness = 0.4 } },
        { disk = { radius = 0.4 }, transform = [{ translate = [0.7, 0.4, 0] }], material = { type = 'dielectric', ior = 2, roughness = 0.6 } },
        { cube = { size = [0.5, 1, 0.5] }, material = { color = 0.8 } },
        { sphere = { center = [2, 3, 0], radius = 0.7 }, emission = 6 },
        { cube = { size = [1, 2, 3] }, transform = [{ translate = [-3, 2, 0] }], emission = 1 },
    ]";

#[test]
fn every_switch_and_mixtures_of_them_converge_to_one_picture() {
    let switches: [&[&str]; 8] = [
        &["integrator.nee=false"],
        &["integrator.guiding=false"],
        &["integrator.russian_roulette=false", "integrator.russian_roulette_start=1"],
        &["integrator.hemisphere=uniform", "integrator.hemisphere=cosine"],
        &["integrator.light_selection=uniform", "integrator.light_selection=area", "integrator.light_selection=power"],
        &["integrator.shadow_rays=3"],
        &["integrator.mis=uniform", "integrator.mis=balance", "integrator.mis=none"],
        &["sampler.type=independent", "sampler.type=stratified"],
    ];
    let mut random = fastrand::Rng::with_seed(4);
    let mut mixture =
        || switches.iter().filter_map(|values| values.get(random.usize(..=values.len())).copied()).collect();
    let mixtures: Vec<Vec<&str>> = (0..8).map(|_| mixture()).collect();
    let expected = render(&with(STILL_LIFE, &[]), 1 << 16);
    for settings in switches.concat().into_iter().map(|setting| vec![setting]).chain(mixtures) {
        let found = render(&with(STILL_LIFE, &settings), 1 << 15);
        assert_close(found.mean(), expected.mean(), 0.01, &settings);
        found.assert_like(&expected, 0.025, &settings);
    }
}

/// The mean squared difference between two seeds, which is twice the variance.
fn noise(scene: &str, settings: &[&str]) -> f64 {
    let picture = |seed| -> Picture { render(&with(scene, &[settings, &["sampler.spp=16", seed]].concat()), 16) };
    let (a, b) = (picture("sampler.seed=1"), picture("sampler.seed=2"));
    a.values.iter().zip(&b.values).map(|(a, b)| (a - b).powi(2)).sum::<f64>() / a.values.len() as f64
}

/// Many pixels on one point of a floor, under `lights`.
fn floor_under(lights: &str) -> String {
    format!(
        "camera = {{ position = [0, 0, 0.5], fov = 0.1 }}\nfilm = {{ width = 48, height = 48 }}\nsampler = {{ type = 'independent' }}\n\
         objects = [{{ rectangle = {{ size = [9, 9] }} }}, {lights}]"
    )
}

#[test]
fn cosine_beats_uniform() {
    // For a disk of form factor F = 3/4, one sample has a variance of (ρL)² times F(1 − F) = 3/16 when drawn by the
    // cosine, and (4/3)(1 − cos³ 60°) − F² = 29/48 when drawn uniformly.
    let scene = floor_under(
        "{ disk = { radius = 1.7320508 }, emission = 2, flip_normals = true, transform = [{ translate = [0, 0, 1] }] }",
    );
    let variance = |hemisphere| 8.0 * noise(&scene, &["integrator.nee=false", hemisphere]);
    assert_close(variance("integrator.hemisphere=cosine"), 3.0 / 16.0, 0.1, ());
    assert_close(variance("integrator.hemisphere=uniform"), 29.0 / 48.0, 0.1, ());
}

const SMALL_LAMP: &str = "{ sphere = { center = [0, 1, 2], radius = 0.2 }, emission = 50 }";

#[test]
fn next_event_estimation_beats_none_and_more_shadow_rays_beat_fewer() {
    let scene = floor_under(SMALL_LAMP);
    assert!(noise(&scene, &["integrator.nee=false"]) > 1000.0 * noise(&scene, &[]));
    let with_rays = |count| noise(&scene, &["integrator.mis=none", count]);
    assert_close(with_rays("integrator.shadow_rays=1") / with_rays("integrator.shadow_rays=4"), 4.0, 0.15, ());
}

#[test]
fn power_beats_uniform_and_area_among_unequal_lights() {
    let dim = (-2..=2).map(|x| format!(", {{ sphere = {{ center = [{x}, -1, 2], radius = 0.3 }}, emission = 0.05 }}"));
    let scene = floor_under(&dim.fold(SMALL_LAMP.to_owned(), |all, lamp| all + &lamp));
    let by = |selection| noise(&scene, &[selection]);
    assert!(by("integrator.light_selection=uniform") > 100.0 * by("integrator.light_selection=power"));
    assert!(by("integrator.light_selection=area") > 1.5 * by("integrator.light_selection=uniform"));
}

#[test]
fn the_tree_beats_power_among_many_lights() {
    let mut random = fastrand::Rng::with_seed(6);
    let places: Vec<[f64; 3]> =
        (0..2000).map(|_| [60.0 * random.f64() - 30.0, 60.0 * random.f64() - 30.0, 1.0 + random.f64()]).collect();
    let lights: Vec<_> =
        places.iter().map(|at| format!("{{ type = 'point', position = {at:?}, intensity = 1 }}")).collect();
    let scene = format!(
        "{}\nlights = [{}, {{ type = 'directional', direction = [0, 0, -1], irradiance = 0.01 }}]",
        floor_under(""),
        lights.join(", ")
    );
    let irradiance: f64 = places.iter().map(|&at| at[2] / glam::DVec3::from(at).length().powi(3)).sum();
    assert_close(render(&with(&scene, &[]), 32).mean(), 0.5 * (irradiance + 0.01) / std::f64::consts::PI, 0.02, ());
    assert!(noise(&scene, &["integrator.light_selection=power"]) > 15.0 * noise(&scene, &[]));
}

#[test]
fn a_rough_metal_chooses_the_light_in_its_highlight() {
    // The lamps are alike and equally far, and only the first is mirrored to the camera.
    let lamps = (0..12).map(|number| {
        let (x, y) = (f64::from(number) * std::f64::consts::TAU / 12.0).sin_cos();
        format!("{{ type = 'point', position = [{x}, {y}, 1], intensity = 1 }}")
    });
    let scene = format!(
        "camera = {{ position = [0, -1, 1], up = [0, 0, 1], fov = 0.01 }}
        film = {{ width = 32, height = 32 }}
        sampler = {{ type = 'independent' }}
        objects = [{{ rectangle = {{}}, material = {{ type = 'conductor', roughness = 0.2 }} }}]
        lights = [{}]",
        lamps.collect::<Vec<_>>().join(", ")
    );
    let by_power = ["integrator.light_selection=power"];
    let expected = render(&with(&scene, &["integrator.light_selection=power", "sampler.type=sobol"]), 256).mean();
    assert_close(render(&with(&scene, &[]), 64).mean(), expected, 0.01, ());
    assert!(noise(&scene, &by_power) > 10.0 * noise(&scene, &[]));

    // Where that lamp is hidden, the others are still chosen often enough.
    let shaded = scene.replace("objects = [", "objects = [{ sphere = { center = [0, 0.8, 0.8], radius = 0.05 } }, ");
    assert!(noise(&shaded, &[]) < 20.0 * noise(&shaded, &by_power));
}

/// A slanted edge between radiance 1 and 0 through a row of pixels.
const EDGE: &str = "
    camera = { type = 'orthographic', view_size = 1 }
    film = { width = 400, height = 1, filter = 'box' }
    objects = [{ rectangle = { size = [1000, 2] }, emission = 1, transform = [{ translate = [0, -1, 0] }, { rotate = { axis = [0, 0, 1], angle = 0.1 } }] }]";

#[test]
fn stratified_beats_independent() {
    assert!(noise(EDGE, &["sampler.type=independent"]) > 3.0 * noise(EDGE, &["sampler.type=stratified"]));
    assert!(noise(EDGE, &["sampler.type=stratified"]) > noise(EDGE, &["sampler.type=sobol"]));
}

#[test]
fn centre_sampling_does_not_antialias() {
    for spp in [1, 5] {
        render(&with(EDGE, &["sampler.type=center"]), spp).assert_is(|column, _| f64::from(column >= 200), 0.0, spp);
    }
}

#[test]
fn russian_roulette_starts_at_its_bounce() {
    // Every sample of this furnace is 1 + 1/2 + 1/4 + 1/8, unless roulette has a hand in it.
    let furnace = "film = { width = 16, height = 16 }\nintegrator = { nee = false, max_bounces = 3 }\n\
                   objects = [{ sphere = { radius = 9 }, flip_normals = true, emission = 1, material = { color = 0.5 } }]";
    assert!(noise(furnace, &["integrator.russian_roulette_start=3", "sampler.type=independent"]) > 1e-5);
    for setting in ["integrator.russian_roulette_start=4", "integrator.russian_roulette=false"] {
        render(&with(furnace, &[setting]), 1).assert_is(|_, _| 1.875, 1e-5, setting);
    }
}
