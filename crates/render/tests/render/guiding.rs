//! A path tracer that learns gives the same picture with less noise, however its render is cut up.

use std::ops::ControlFlow;

use etendue_render::{Film, Goal, Limit, Run, Shard, State, Stop};
use etendue_scene::Scene;
use glam::DVec3;

use crate::bidirectional::with;
use crate::resuming::{mean, renderer, resumed, shards};
use crate::scenes::{resized, scene, sized};
use crate::support::{assert_close, go_on, render};

/// Many pixels on one point of a floor, 2 below a small lamp that no light sample is taken of.
const UNDER_A_LAMP: &str = "
    camera = { position = [0, 0, 0.5], fov = 0.1 }
    sampler = { type = 'independent' }
    integrator = { nee = false }
    objects = [
        { rectangle = { size = 9 }, material = { color = 0.5 } },
        { disk = { radius = 0.2 }, flip_normals = true, emission = 101, material = { color = 0 }, transform = { translate = [0, 0, 2] } },
    ]";

/// A room that is lit by way of its ceiling, with each kind of lobe in view.
const ROOM: &str = "
    camera = { position = [0, 0.5, 1.9], look_at = [0, -0.6, 0], fov = 60 }
    objects = [
        { cube = { size = [4, 2, 4] }, flip_normals = true, material = { type = 'plastic', color = 0.5 } },
        { rectangle = { size = 0.5 }, emission = 50, transform = [{ rotate_x = -90 }, { translate = [1, 0.8, -1] }] },
        { sphere = { center = [-0.7, -0.6, 0], radius = 0.4 }, material = { type = 'conductor', roughness = 0.5 } },
        { sphere = { center = [0.6, -0.7, 0.3], radius = 0.3 }, material = { type = 'dielectric' } },
        { disk = { radius = 0.3 }, transform = { translate = [0, -0.3, -0.5] }, material = { type = 'dielectric', roughness = 0.7 } },
        { cube = { size = 0.4 }, transform = { translate = [0, -0.8, 0] }, material = { type = 'principled', roughness = 0.4 } },
    ]";

fn error(scene: &Scene, spp: u32, expected: f64) -> f64 {
    let picture = render(scene, spp);
    assert_close(picture.mean(), expected, 0.02, "the mean");
    picture.values.iter().map(|value| (value - expected).powi(2)).sum::<f64>() / picture.values.len() as f64
}

#[test]
fn guiding_finds_a_small_lamp_at_any_scale() {
    // The disk's form factor is 0.2² / (0.2² + 2²) = 1/101.
    let near = sized(scene(&[UNDER_A_LAMP]), 24, 24);
    let unguided = error(&with(&near, "guiding=false"), 4096, 0.5);
    for (scale, offset) in [(1.0, 0.0), (1e-3, 0.0), (1e4, 1e5)] {
        let guided = error(&resized(near.clone(), scale, DVec3::splat(offset)), 4096, 0.5);
        assert!(guided < unguided / 8.0, "{guided} against {unguided}, at a scale of {scale}");
    }
}

#[test]
fn guiding_agrees_with_bidirectional_paths() {
    let fog = "atmosphere = 'haze'\nmedia.haze = { extinction = 0.2, anisotropy = 0.4 }";
    for air in ["", fog] {
        let room = sized(scene(&[air, ROOM]), 6, 4);
        let expected = render(&with(&room, "type=bdpt"), 1 << 15);
        for switches in ["guiding=true", "shadow_rays=2 russian_roulette_start=1 mis=balance"] {
            let found = render(&with(&room, switches), 1 << 16);
            assert_close(found.mean(), expected.mean(), 0.015, (air, switches));
            found.assert_like(&expected, 0.03, (air, switches));
        }
    }
}

#[test]
fn paths_are_split_where_the_noise_is() {
    // Only the middle sixteenth of the picture shows the floor, where a sample is 0 or 1 by an even chance.
    let patch = "
        camera = { type = 'orthographic', view_size = 4, position = [0, 0, 0.5] }
        sampler = { type = 'independent' }
        integrator = { nee = false }
        objects = [
            { rectangle = { size = 1 }, material = { color = 1 } },
            { rectangle = { size = 1e4 }, flip_normals = true, emission = 1, material = { color = 0 }, transform = { translate = [5e3, 0, 50] } },
        ]";
    let variance = |switches: &str| {
        let picture = render(&with(&sized(scene(&[patch]), 64, 64), switches), 512);
        let lit: Vec<f64> = picture.values.into_iter().filter(|&value| value > 0.1).collect();
        assert_eq!(lit.len(), 256);
        assert_close(lit.iter().sum::<f64>() / 256.0, 0.5, 0.01, switches);
        lit.iter().map(|value| (value - 0.5).powi(2)).sum::<f64>() / 256.0
    };
    assert_close(variance("guiding=false"), 0.25 / 512.0, 0.25, ());
    assert!(variance("guiding=true") < 0.25 / 512.0 / 4.0);
}

#[test]
fn a_lesson_that_there_is_no_time_for_ends_the_render() {
    // The first lesson is due after 32 samples.
    let renderer = renderer(&sized(scene(&[UNDER_A_LAMP]), 64, 64), 1);
    let mut run = Run::new(&renderer, Limit::Seconds(1e-9).into()).unwrap();
    run.resume(renderer.render(Limit::Spp(32), &go_on).unwrap()).unwrap();
    assert_eq!(run.advance(&|_| ControlFlow::Break(Stop::Soon)).unwrap(), State::Finished);
    assert_eq!(run.film().spp(), 32);
}

#[test]
fn a_shard_goes_on_from_the_lessons_before_its_first_sample() {
    let renderer = renderer(&sized(scene(&[UNDER_A_LAMP]), 64, 64), 2);
    let goal = Goal { shard: Shard { index: 7, count: 8 }, ..Limit::Spp(64).into() };
    let mut film = Run::new(&renderer, goal.clone()).unwrap().into_film();
    assert!(!film.is_begun());
    film = resumed(&renderer, &goal, &film, -1.0, Stop::Soon);
    assert!(film.is_begun() && film.is_empty());
    film = resumed(&renderer, &goal, &film, f64::INFINITY, Stop::Now);
    let whole = renderer.render(goal, &go_on).unwrap();
    assert!(film.pixels() == whole.pixels() && film.rays() == whole.rays());
}

#[test]
fn a_guided_render_is_the_same_however_it_is_cut_up() {
    let (room, goal) = (sized(scene(&[ROOM]), 70, 45), Goal::from(Limit::Spp(150)));
    let [one, three] = [1, 3].map(|threads| renderer(&room, threads));
    let whole = three.render(goal.clone(), &go_on).unwrap();
    let unguided = renderer(&with(&room, "guiding=false"), 3).render(goal.clone(), &go_on).unwrap();
    assert!(whole.pixels() != unguided.pixels());

    // The first lessons come before sample 48.
    let mut film = Run::new(&one, goal.clone()).unwrap().into_film();
    for (spp, stop) in
        [(47.99, Stop::Soon), (47.99, Stop::Now), (47.99, Stop::Soon), (70.0, Stop::Now), (110.0, Stop::Soon)]
    {
        film = resumed(&one, &goal, &film, spp, stop);
        assert!(film.interrupted());
    }
    assert!(resumed(&three, &goal, &film, f64::INFINITY, Stop::Now).pixels() == whole.pixels());

    let merged = Film::merge(shards(&three, &goal, 3)).unwrap();
    for (found, expected) in merged.pixels().into_flattened().into_iter().zip(whole.pixels().into_flattened()) {
        assert_close(found.into(), expected.into(), 1e-6, ());
    }
    assert_close(mean(&whole), mean(&unguided), 0.03, ());
}
