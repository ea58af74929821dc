//! Layers, alpha, crops and the estimate of the noise.

use std::f32::consts::PI;

use etendue_render::{Film, Goal, Layer, Limit};
use etendue_scene::{SamplePattern, Scene};
use glam::{DAffine3, Vec3};

use crate::bidirectional::with;
use crate::resuming::{renderer, room};
use crate::scenes::*;
use crate::support::{assert_close, go_on};

fn expose(scene: &Scene, spp: u32, layers: &[Layer]) -> Film {
    renderer(scene, 2).render(Goal { layers: layers.into(), ..Limit::Spp(spp).into() }, &go_on).unwrap()
}

fn mean(values: &[f32]) -> f64 {
    values.iter().map(|&value| f64::from(value)).sum::<f64>() / values.len() as f64
}

#[test]
fn a_ball_has_the_layers_of_its_geometry_in_every_method() {
    let ball = "[[objects]]\nsphere = { radius = 0.8 }\nmaterial.color = [0.2, 0.5, 0.7]\nemission = 3";
    let hidden = "[[objects]]\nsphere = { center = [9, 9, 9] }";
    for method in ["type=path", "type=bdpt", "type=mlt", "type=sppm", "type=whitted", "type=normals"] {
        let scene = with(&sized(scene(&[PLAN_VIEW, WHITE_SKY, hidden, ball]), 32, 32), method);
        let film = expose(&scene, 4, &Layer::ALL);
        let [albedo, normal, depth, position, id, _, samples] = Layer::ALL.map(|layer| film.layer(layer).unwrap());
        for index in 0..32 * 32 {
            let (x, y) = (((index % 32) as f32 + 0.5) / 16.0 - 1.0, 1.0 - ((index / 32) as f32 + 0.5) / 16.0);
            let (vector, radius) = (|values: &[f32]| Vec3::from_slice(&values[3 * index..]), x.hypot(y));
            let point = if radius < 0.8 { Vec3::new(x, y, (0.64 - radius * radius).sqrt()) } else { Vec3::ZERO };
            assert!(vector(&position).abs_diff_eq(point, 1e-4), "{method}");
            assert!((depth[index] - if radius < 0.8 { 5.0 - point.z } else { 0.0 }).abs() < 1e-4, "{method}");
            assert_eq!((id[index], samples[index]), (if radius < 0.8 { 2.0 } else { 0.0 }, 4.0), "{method}");
            if (radius - 0.8).abs() > 0.1 {
                let color = if radius < 0.8 { Vec3::new(0.2, 0.5, 0.7) } else { Vec3::ZERO };
                assert!(
                    vector(&albedo).abs_diff_eq(color, 1e-5) && vector(&normal).abs_diff_eq(point / 0.8, 0.04),
                    "{method}"
                );
            }
        }
    }
}

#[test]
fn glass_has_an_albedo_of_one_and_each_instance_an_id_of_its_own() {
    let maps = [-0.5, 0.5].map(|x| DAffine3::from_translation([x, 0.0, 0.0].into()));
    let glass = "[[objects]]\ncube.size = 0.5\nmaterial.type = 'dielectric'";
    let film = expose(&instanced(scene(&[PLAN_VIEW, glass]), 0, &maps), 8, &[Layer::Albedo, Layer::Id]);
    let (albedo, id) = (film.layer(Layer::Albedo).unwrap(), film.layer(Layer::Id).unwrap());
    let (left, right) = (3 * 8 + 1, 3 * 8 + 6);
    assert!(id[left] > 0.0 && id[right] > 0.0 && id[left] != id[right] && id[left] == id[left + 1]);
    assert_close(albedo[3 * left].into(), 1.0, 1e-5, ());
    assert!(film.layer(Layer::Depth).is_none() && film.alpha().is_none());
}

#[test]
fn alpha_is_the_cover_and_the_sky_goes_back_behind_it() {
    let disk = "[[objects]]\ndisk = { radius = 0.9 }\nmaterial.color = 0.4";
    for method in ["type=path", "type=bdpt", "type=vcm", "type=sppm"] {
        let mut scene = with(&scene(&[PLAN_VIEW, WHITE_SKY, disk]), method);
        let opaque = expose(&scene, 100, &[]).pixels();
        scene.film.alpha = true;
        let film = expose(&scene, 100, &[]);
        let alpha = film.alpha().unwrap();
        assert_close(mean(&alpha), (PI * 0.81 / 4.0).into(), 0.003, method);
        for ((over, alpha), opaque) in film.pixels().iter().zip(alpha).zip(opaque) {
            assert!((over[0] + (1.0 - alpha) - opaque[0]).abs() < 1e-5, "{method}");
        }
    }
}

#[test]
fn smoke_covers_by_beers_law_with_or_without_a_sky() {
    let smoke =
        "[media.fog]\nextinction = 0.5\nalbedo = 0.7\n[[objects]]\ncube = { size = [10, 10, 2] }\ninterior = 'fog'";
    for sky in [WHITE_SKY, ""] {
        let mut scene = scene(&[PLAN_VIEW, sky, smoke]);
        scene.film.alpha = true;
        assert_close(mean(&expose(&scene, 256, &[]).alpha().unwrap()), 1.0 - (-1.0_f64).exp(), 0.01, sky);
    }
}

#[test]
fn a_crop_is_that_part_of_the_whole_picture() {
    let part = |film: &Film| -> Vec<[f32; 3]> {
        film.pixels().chunks(24).skip(7).take(9).flat_map(|row| row[11..21].to_vec()).collect()
    };
    let whole = room(24, 18);
    let mut crop = whole.clone();
    crop.film.crop = Some([11, 7, 10, 9]);
    assert!(expose(&crop, 9, &[]).pixels() == part(&expose(&whole, 9, &[])));

    let expected = part(&expose(&whole, 512, &[]));
    for method in ["type=light", "type=bdpt", "type=mlt", "type=vcm"] {
        let found = expose(&with(&crop, method), if method == "type=vcm" { 512 } else { 2048 }, &[]).pixels();
        for (found, expected) in found.chunks(30).zip(expected.chunks(30)) {
            assert_close(mean(found.as_flattened()), mean(expected.as_flattened()), 0.06, method);
        }
    }
}

/// The mean, over pixels and channels, of the variance among seeds; and of its estimate.
fn variances(scene: &Scene, spp: u32) -> [f64; 2] {
    const SEEDS: u64 = 12;
    let render = |seed| {
        let mut scene = scene.clone();
        scene.sampler.seed = seed;
        let film = expose(&scene, spp, &[Layer::Variance]);
        (film.pixels().into_flattened(), mean(&film.layer(Layer::Variance).unwrap()))
    };
    let (pictures, estimates): (Vec<_>, Vec<_>) = (0..SEEDS).map(render).unzip();
    let variance = |at: usize| {
        let values: Vec<f32> = pictures.iter().map(|picture| picture[at]).collect();
        values.iter().map(|&value| (f64::from(value) - mean(&values)).powi(2)).sum::<f64>() / (SEEDS - 1) as f64
    };
    let count = pictures[0].len();
    [(0..count).map(variance).sum::<f64>() / count as f64, estimates.iter().sum::<f64>() / SEEDS as f64]
}

#[test]
fn the_variance_layer_is_the_variance_among_seeds() {
    for method in ["type=path", "type=light"] {
        let mut scene = with(&room(12, 12), method);
        scene.objects.pop();
        scene.sampler.pattern = SamplePattern::Independent;
        let [found, estimated] = variances(&scene, 70);
        assert_close(estimated, found, 0.15, method);
    }
}

#[test]
fn a_render_stops_at_its_noise_level() {
    let mut scene = room(24, 18);
    scene.objects.pop();
    scene.sampler.pattern = SamplePattern::Independent;
    let renderer = renderer(&scene, 2);
    let film = renderer.render(Goal { noise: Some(0.03), ..Limit::NONE.into() }, &go_on).unwrap();
    assert!(!film.interrupted() && film.spp() > 16 && (0.027..=0.03).contains(&film.noise().unwrap()));

    scene.sampler.pattern = SamplePattern::Sobol;
    let (reference, found) = (expose(&scene, 1024, &[]).pixels().into_flattened(), film.pixels().into_flattened());
    let errors: Vec<f32> = found.iter().zip(reference).map(|(a, b)| (a - b).powi(2) / (b * b + 0.01)).collect();
    assert_close(mean(&errors).sqrt(), 0.03, 0.15, ());

    let capped = renderer.render(Goal { noise: Some(1e-4), ..Limit::Spp(21).into() }, &go_on).unwrap();
    assert!(!capped.interrupted() && capped.spp() == 21);
}
