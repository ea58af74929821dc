//! A render that is stopped, stored and resumed, or cut into shards, against the render made in one go.

use std::ops::ControlFlow;

use etendue_render::{Error, Film, Goal, Layer, Limit, Merger, Options, Progress, Renderer, Run, Shard, State, Stop};
use etendue_scene::{Filter, SamplePattern, Scene};

use crate::bidirectional::{CORNER, PANEL, with};
use crate::scenes::*;
use crate::support::{assert_close, device, go_on};

const METHODS: [&str; 8] = [
    "type=path",
    "type=light",
    "type=bdpt",
    "type=mlt",
    "type=mlt mutate=path",
    "type=photon",
    "type=sppm",
    "type=vcm",
];

pub fn room(width: u32, height: u32) -> Scene {
    let glass = "[[objects]]\nsphere = { center = [0, 0.6, 0], radius = 0.55 }\nmaterial.type = 'dielectric'";
    let mut scene = sized(scene(&[CORNER, PANEL, glass]), width, height);
    scene.film.filter = Filter::Gaussian;
    scene
}

pub fn renderer(scene: &Scene, threads: usize) -> Renderer {
    Renderer::new(scene, &Options { device: device(), threads: Some(threads), ..Options::default() }).unwrap()
}

fn bytes(film: &Film) -> Vec<u8> {
    let mut bytes = Vec::new();
    film.write(&mut bytes).unwrap();
    bytes
}

fn stored(film: &Film) -> Film {
    Film::read(&bytes(film)[..]).unwrap()
}

pub fn resumed(renderer: &Renderer, goal: &Goal, film: &Film, stop_at: f64, stop: Stop) -> Film {
    let mut run = Run::new(renderer, goal.clone()).unwrap();
    run.resume(stored(film)).unwrap();
    let watch = |progress: Progress| if progress.spp > stop_at { ControlFlow::Break(stop) } else { go_on(progress) };
    run.advance(&watch).unwrap();
    run.into_film()
}

pub fn mean(film: &Film) -> f64 {
    film.pixels().as_flattened().iter().map(|&value| f64::from(value)).sum::<f64>()
        / f64::from(film.width() * film.height())
}

#[test]
fn a_stopped_render_resumes_to_the_same_bits() {
    for method in METHODS {
        // Its passes take several batches, so that stops fall within them.
        let mut scene = with(&room(113, 83), method);
        scene.film.alpha = true;
        let spp = if method == "type=path" { 40 } else { 5 };
        let goal = Goal { layers: vec![Layer::Albedo, Layer::Id], measure_noise: true, ..Limit::Spp(spp).into() };
        let [one, three] = [1, 3].map(|threads| renderer(&scene, threads));
        let whole = three.render(goal.clone(), &go_on).unwrap();

        let mut film = Run::new(&one, goal.clone()).unwrap().into_film();
        for (share, stop, renderer) in [(0.0, Stop::Now, &one), (0.21, Stop::Soon, &one), (0.45, Stop::Now, &one)] {
            film = resumed(renderer, &goal, &film, share * f64::from(spp), stop);
            assert!(film.interrupted(), "{method}");
        }
        film = resumed(&three, &goal, &film, 0.7 * f64::from(spp), Stop::Now);
        film = resumed(&three, &goal, &film, f64::INFINITY, Stop::Now);
        assert!(!film.interrupted() && film.spp() == spp && film.pixels() == whole.pixels(), "{method}");
        assert!(film.alpha() == whole.alpha() && film.layer(Layer::Albedo) == whole.layer(Layer::Albedo), "{method}");
        assert_eq!(film.noise(), whole.noise(), "{method}");
    }
}

#[test]
fn a_finished_render_goes_on_to_the_bits_of_a_longer_one() {
    for method in METHODS {
        let renderer = renderer(&with(&room(16, 12), method), 2);
        let [short, long] = [5, 19].map(|spp| renderer.render(Limit::Spp(spp), &go_on).unwrap());
        let extended = resumed(&renderer, &Limit::Spp(19).into(), &short, f64::INFINITY, Stop::Now);
        assert_eq!(extended.spp(), 19);
        // On a GPU, `bdpt` has rounds of several samples, which the first count cuts short.
        if device() == etendue_render::Device::Cpu || method == "type=path" {
            assert!(extended.pixels() == long.pixels(), "{method}");
        }
        assert_close(mean(&extended), mean(&long), 0.1, method);
    }
}

#[test]
fn pauses_come_at_the_multiples_of_a_count() {
    let renderer = renderer(&room(16, 12), 2);
    let (mut run, mut pauses) = (Run::new(&renderer, Limit::Spp(23).into()).unwrap(), Vec::new());
    run.pause_every(7);
    while run.advance(&go_on).unwrap() == State::Paused {
        pauses.push(run.film().spp());
    }
    assert_eq!(pauses, [7, 14, 21]);
    assert!(run.film().pixels() == renderer.render(Limit::Spp(23), &go_on).unwrap().pixels());
}

pub fn shards(renderer: &Renderer, goal: &Goal, count: u32) -> Vec<Film> {
    let render = |index| renderer.render(Goal { shard: Shard { index, count }, ..goal.clone() }, &go_on).unwrap();
    (0..count).rev().map(|index| stored(&render(index))).collect()
}

#[test]
fn shards_merge_to_the_whole_render() {
    for method in METHODS {
        let mut scene = with(&room(16, 12), method);
        (scene.sampler.pattern, scene.film.alpha) = (SamplePattern::Stratified, true);
        let (renderer, is_mutated) = (renderer(&scene, 2), method.contains("mlt"));
        let goal = Goal { layers: Layer::ALL.into(), ..Limit::Spp(if is_mutated { 2002 } else { 18 }).into() };
        let (whole, shards) = (renderer.render(goal.clone(), &go_on).unwrap(), shards(&renderer, &goal, 4));
        assert!(shards[0].pixels() != shards[2].pixels(), "{method}");
        let merged = Film::merge(shards).unwrap();
        assert!(merged.spp() == whole.spp() && !merged.interrupted(), "{method}");
        assert_close(mean(&merged), mean(&whole), 0.03, method);
        if !is_mutated {
            let parts = |film: &Film| {
                let layers = Layer::ALL.into_iter().flat_map(|layer| film.layer(layer).unwrap());
                film.pixels()
                    .into_flattened()
                    .into_iter()
                    .chain(film.alpha().unwrap())
                    .chain(layers)
                    .collect::<Vec<_>>()
            };
            for (found, expected) in parts(&merged).into_iter().zip(parts(&whole)) {
                assert!((found - expected).abs() <= 1e-6 * expected.abs() + 1e-12, "{found}, not {expected}: {method}");
            }
        }
    }
}

#[test]
fn there_may_be_more_shards_than_samples() {
    let renderer = renderer(&room(4, 4), 1);
    let merged = Film::merge(shards(&renderer, &Limit::Spp(2).into(), 5)).unwrap();
    assert!(merged.pixels() == renderer.render(Limit::Spp(2), &go_on).unwrap().pixels());
}

#[test]
fn twins_strangers_and_gaps_among_shards_are_named() {
    let (scene, goal) = (room(4, 4), &Limit::Spp(8).into());
    let own = shards(&renderer(&scene, 1), goal, 4);
    let refusal = |other: &Film| {
        let mut merger = Merger::default();
        merger.add(&own[0]).unwrap();
        merger.add(other).unwrap_err().to_string()
    };
    assert!(refusal(&own[0]).contains("shard 3/4 is given twice"));
    assert!(refusal(&shards(&renderer(&scene, 1), goal, 3)[1]).contains("shard 1/3 of 8 spp"));
    assert!(refusal(&shards(&renderer(&scene, 1), &Limit::Spp(9).into(), 4)[1]).contains("of 9 spp"));
    assert!(
        refusal(&shards(&renderer(&with(&scene, "max_bounces=2"), 1), goal, 4)[1]).contains("`integrator.max_bounces`")
    );
    assert!(Film::merge(own[1..3].to_vec()).unwrap_err().to_string().ends_with("missing: 0/4, 3/4"));
}

#[test]
fn a_film_of_another_scene_is_refused_with_what_differs() {
    let scene = scene(&[EVERYTHING, OBJECT, TETRAHEDRON]);
    let film = stored(&renderer(&scene, 1).render(Limit::Spp(1), &go_on).unwrap());
    let check = |change: &dyn Fn(&mut Scene)| {
        let mut scene = scene.clone();
        change(&mut scene);
        Run::new(&renderer(&scene, 1), Limit::Spp(2).into()).unwrap().check(&film)
    };
    let differs = |key: &str, change: &dyn Fn(&mut Scene)| match check(change) {
        Err(Error::Mismatch(reason)) => assert!(reason.ends_with(&format!("differs in `{key}`")), "{reason}"),
        other => panic!("{other:?} for {key}"),
    };
    differs("sampler.seed", &|scene| scene.sampler.seed = 1);
    differs("camera.fov", &|scene| scene.camera.fov += 0.001);
    differs("film.crop", &|scene| scene.film.crop = Some([0, 0, 5, 5]));
    differs("animation.frame", &|scene| scene.animation.frame += 1.0);
    differs("lights", &|scene| scene.lights.clear());
    differs("objects", &|scene| {
        let mesh = scene.objects.iter_mut().find_map(|object| match &mut object.shape {
            etendue_scene::Shape::Mesh { mesh, .. } => mesh.data.as_mut(),
            _ => None,
        });
        std::sync::Arc::make_mut(mesh.unwrap()).positions[0].x += 1e-3;
    });
    check(&|scene| {
        (scene.sampler.spp, scene.display.exposure) = (999, 2.0);
        scene.assets_mut().iter_mut().for_each(|(_, asset)| *asset.path_mut() = "elsewhere".into());
    })
    .unwrap();
}

#[test]
fn any_damage_to_a_checkpoint_is_noticed() {
    let goal = Goal { layers: Layer::ALL.into(), ..Limit::Spp(2).into() };
    let good = bytes(&renderer(&with(&room(2, 2), "type=bdpt"), 1).render(goal, &go_on).unwrap());
    let mut random = fastrand::Rng::with_seed(1);
    for at in 0..good.len() {
        let mut changed = good.clone();
        changed[at] ^= 1 << random.u8(..8);
        assert!(Film::read(&changed[..]).is_err() && Film::read(&good[..at]).is_err(), "at byte {at}");
    }
    assert!(Film::read(&[&good[..], &[0]].concat()[..]).is_err());
}

#[test]
fn a_checkpoint_of_version_2_opens_with_what_it_has_learned() {
    let renderer = renderer(&sized(scene(&[include_str!("checkpoints/1.toml")]), 4, 3), 1);
    let film = Film::read(&include_bytes!("checkpoints/2-path.checkpoint")[..]).unwrap();
    assert_eq!(film.spp(), 20_000);
    let longer = resumed(&renderer, &Limit::Spp(20_001).into(), &film, f64::INFINITY, Stop::Now);
    assert!(longer.rays() - film.rays() < 1000, "it takes no lesson again");
    assert_close(mean(&longer), mean(&renderer.render(Limit::Spp(4096), &go_on).unwrap()), 0.03, ());
}

/// If a new key changes the scene's hash, leave the key out when it has its default. If the layout changes, raise
/// the version, and keep reading this one.
#[test]
fn checkpoints_of_version_1_open_and_resume() {
    let stored: [(&str, &[u8]); 2] = [
        ("type=bdpt", include_bytes!("checkpoints/1-bdpt.checkpoint")),
        ("type=mlt chains=4", include_bytes!("checkpoints/1-mlt.checkpoint")),
    ];
    for (method, bytes) in stored {
        let scene = with(&sized(scene(&[include_str!("checkpoints/1.toml")]), 4, 3), method);
        let (renderer, goal) =
            (renderer(&scene, 1), |spp| Goal { layers: Layer::ALL.into(), ..Limit::Spp(spp).into() });
        let (film, expected) = (Film::read(bytes).unwrap(), renderer.render(goal(1024), &go_on).unwrap());
        assert_eq!((film.spp(), film.layers()), (1024, &Layer::ALL[..]));
        assert_eq!(film.layer(Layer::Id), expected.layer(Layer::Id));
        assert_close(mean(&film), mean(&expected), 0.1, method);
        let film = resumed(&renderer, &goal(1100), &film, f64::INFINITY, Stop::Now);
        assert_eq!(film.spp(), 1100);
        assert_close(mean(&film), mean(&expected), 0.1, method);
    }
}
