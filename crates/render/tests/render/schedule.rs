//! A picture depends on the scene and the sample count, and on nothing else.

use etendue_render::{Device, Film, InstructionSet, Limit, Options, Renderer, Stop};
use etendue_scene::Scene;

use crate::resuming::{renderer, resumed};
use crate::scenes::*;
use crate::support::{assert_close, device, expose, go_on, render};

pub fn everything() -> Scene {
    let mut scene = sized(scene(&[EVERYTHING]), 61, 43);
    scene.film.filter = etendue_scene::Filter::Gaussian;
    scene
}

/// Lessons trace rays of their own, and cut passes short.
fn unguided(mut scene: Scene) -> Scene {
    scene.integrator.guiding = false;
    scene
}

fn threads(count: usize) -> Options {
    Options { threads: Some(count), ..Options::default() }
}

fn is_same(a: &Film, b: &Film) -> bool {
    a.pixels() == b.pixels() && a.rays() == b.rays()
}

#[test]
fn threads_do_not_change_a_bit() {
    let [one, two, five] = [1, 2, 5].map(|count| expose(&everything(), threads(count), Limit::Spp(150), &go_on));
    assert!(one.pixels().iter().all(|pixel| pixel[0] > 0.0));
    assert!(is_same(&one, &two) && is_same(&one, &five));
}

#[test]
fn instruction_sets_do_not_change_a_bit() {
    let with =
        |instruction_set| expose(&everything(), Options { instruction_set, ..threads(2) }, Limit::Spp(40), &go_on);
    let expected = with(InstructionSet::default());
    for set in InstructionSet::available() {
        assert!(is_same(&with(set), &expected), "{}", set.name());
    }
}

#[test]
fn seeds_change_the_noise_and_not_the_picture() {
    let [first, second, third] = [0, 1, 1 << 32].map(|seed| {
        let mut scene = everything();
        scene.sampler.seed = seed;
        render(&scene, 64)
    });
    for other in [second, third] {
        assert!(first.values != other.values);
        assert_close(other.mean(), first.mean(), 0.01, ());
    }
}

#[test]
fn a_time_limit_gives_the_picture_of_the_count_that_it_reached() {
    for seconds in [0.0, 0.2] {
        let timed = expose(&everything(), threads(2), Limit::Seconds(seconds), &go_on);
        assert!(timed.spp() >= 1 && !timed.interrupted());
        // Its rays may include a last lesson that came too late to be used.
        assert!(timed.pixels() == expose(&everything(), threads(1), Limit::Spp(timed.spp()), &go_on).pixels());
    }
}

#[test]
fn every_pixel_gets_the_count_asked_for() {
    for (width, height, spp) in [(1, 1, 1), (1, 1, 200_001), (3, 17, 7), (300, 1, 65), (1, 300, 129)] {
        let film = expose(&unguided(sized(scene(&[WHITE_SKY]), width, height)), threads(2), Limit::Spp(spp), &go_on);
        assert_eq!((film.spp(), film.rays()), (spp, u64::from(width * height * spp)));
        assert!(!film.interrupted() && film.pixels().iter().all(|&pixel| pixel == [1.0; 3]));
    }
}

#[test]
fn a_render_that_is_stopped_keeps_its_exposure() {
    // A stop drops all that follows the slowest worker's batch, so only the samples of an earlier run are certain.
    let stopped = |renderer: &Renderer, limit: Limit| {
        let film = resumed(renderer, &limit.into(), &renderer.render(Limit::Spp(32), &go_on).unwrap(), 39.9, Stop::Now);
        assert!(film.interrupted() && film.spp() >= 32, "{} samples", film.spp());
        film
    };
    let alone = renderer(&unguided(everything()), 1);
    let film = stopped(&alone, Limit::Spp(u32::MAX));
    assert!(film.spp() <= 64 || device() != Device::Cpu, "{} samples", film.spp());

    // The pass under way is finished in some pixels and not begun in others.
    let [before, after] = [1, 2].map(|times| alone.render(Limit::Spp(times * film.spp()), &go_on).unwrap().pixels());
    assert!(film.pixels().iter().enumerate().all(|(index, pixel)| [before[index], after[index]].contains(pixel)));

    let sky = stopped(&renderer(&sized(scene(&[WHITE_SKY]), 61, 43), 5), Limit::Seconds(1e6));
    assert!(sky.pixels().iter().all(|&pixel| pixel == [1.0; 3]));
}
