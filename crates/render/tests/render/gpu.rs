//! The GPU's layout, traversal and scheduling against the CPU's results.

use std::ops::ControlFlow;

use etendue_render::{Device, Emulator, Film, Limit, Options, Renderer, Stop};
use etendue_scene::{Key, Scene};

use crate::schedule::everything;
use crate::support::{expose, go_on};

fn on(emulator: Emulator) -> Options {
    Options { device: Device::Emulated { emulator, fall_back: false }, ..Options::default() }
}

fn cpu() -> Options {
    Options { device: Device::Cpu, ..Options::default() }
}

fn film(scene: &Scene, options: Options, spp: u32) -> Film {
    expose(scene, options, Limit::Spp(spp), &go_on)
}

/// The scene that has everything, under each of the settings that choose other entry points or other code.
fn variants() -> impl Iterator<Item = (&'static str, Scene)> {
    let settings = [
        "integrator.type=path",
        "integrator.type=whitted",
        "integrator.type=distributed",
        "integrator.type=normals",
        "integrator.type=ambient_occlusion",
        "integrator.shadow_rays=3",
        "integrator.nee=false",
        "integrator.hemisphere=uniform",
        "sampler.type=stratified",
    ];
    settings.into_iter().map(|setting| {
        let (mut scene, (key, value)) = (everything(), setting.split_once('=').unwrap());
        scene.set(&Key::parse(key).unwrap(), value).unwrap();
        (setting, scene)
    })
}

/// The emulator does the CPU's arithmetic, so only the rare ray that meets two surfaces at one distance can differ.
#[track_caller]
fn assert_same_samples(found: &Film, expected: &Film, context: &str) {
    let (found_pixels, expected_pixels) = (found.pixels(), expected.pixels());
    let different = found_pixels.iter().zip(&expected_pixels).filter(|(a, b)| a != b).count();
    assert!(different * 200 <= expected_pixels.len(), "{different} pixels differ: {context}");
    assert!(found.rays().abs_diff(expected.rays()) * 1000 <= expected.rays(), "the rays differ in number: {context}");
}

#[test]
fn the_gpu_takes_the_same_samples_as_the_cpu() {
    for (setting, scene) in variants() {
        assert_same_samples(&film(&scene, on(Emulator::default()), 7), &film(&scene, cpu(), 7), setting);
    }
}

#[test]
fn the_tracer_for_plain_triangles_agrees_too() {
    let mut text = String::from("film = { width = 32, height = 24 }\nenvironment = {}\n");
    text += "[[lights]]\ntype = 'point'\nposition = [1, 3, 4]\n";
    let mut random = fastrand::Rng::with_seed(1);
    for _ in 0..300 {
        let [x, y, z, turn] = [(); 4].map(|()| 3.0 * random.f32() - 1.5);
        let size = 0.02 + 0.4 * random.f32().powi(3);
        text += &format!("[[objects]]\ncube = {{}}\ntransform = [{{ scale = {size} }}, ");
        text += &format!(
            "{{ rotate = {{ axis = [{x}, {y}, 1], angle = {} }} }}, {{ translate = [{x}, {y}, {z}] }}]\n",
            100.0 * turn
        );
    }
    let scene = Scene::from_toml(&text).unwrap();
    assert_same_samples(&film(&scene, on(Emulator::default()), 8), &film(&scene, cpu(), 8), "cubes");
}

#[test]
fn the_picture_does_not_depend_on_the_number_or_size_of_cards() {
    let expected = film(&everything(), on(Emulator::default()), 5);
    for (cards, resident_threads) in [(1, 16), (3, 100), (2, 40_000)] {
        let found = film(&everything(), on(Emulator { cards, resident_threads, ..Emulator::default() }), 5);
        assert!(
            found.pixels() == expected.pixels() && found.rays() == expected.rays(),
            "{cards} of {resident_threads}"
        );
    }
}

#[test]
fn the_threads_of_a_warp_share_out_rays_and_places_without_loss() {
    let mut scene = everything();
    (scene.film.width, scene.film.height, scene.integrator.shadow_rays) = (9, 7, 2);
    let expected = film(&scene, on(Emulator::default()), 1);
    let found = film(&scene, on(Emulator { warp_size: 8, resident_threads: 16, ..Emulator::default() }), 1);
    assert!(found.pixels() == expected.pixels() && found.rays() == expected.rays());
}

#[test]
fn a_card_short_of_memory_gets_smaller_waves() {
    let roomy = Emulator { resident_threads: 20_000, ..Emulator::default() };
    let tight = Emulator { bytes: 16 << 20, ..roomy };
    assert!(film(&everything(), on(tight), 2).pixels() == film(&everything(), on(roomy), 2).pixels());
}

#[test]
fn a_scene_too_large_for_the_card_is_refused_or_rendered_on_the_cpu() {
    let emulator = Emulator { bytes: 1 << 20, resident_threads: 20_000, ..Emulator::default() };
    let refusal = Renderer::new(&everything(), &on(emulator)).err().unwrap().to_string();
    assert!(refusal.contains("the scene needs") && refusal.contains("an emulated GPU"), "{refusal}");

    let options = Options { device: Device::Emulated { emulator, fall_back: true }, ..Options::default() };
    let renderer = Renderer::new(&everything(), &options).unwrap();
    assert_eq!(renderer.device().kind, "cpu");
    assert!(renderer.summary().warnings.iter().any(|warning| warning.contains("rendering on the CPU")));
}

#[test]
fn a_stopped_render_leaves_the_card_fit_for_the_next() {
    let renderer = Renderer::new(&everything(), &on(Emulator::default())).unwrap();
    let stop = |progress: etendue_render::Progress| {
        if progress.spp > 1.5 { ControlFlow::Break(Stop::Now) } else { ControlFlow::Continue(()) }
    };
    let stopped = renderer.render(Limit::Spp(1 << 20), &stop).unwrap();
    assert!(stopped.interrupted() && stopped.spp() < 64);
    assert!(
        renderer.render(Limit::Spp(3), &go_on).unwrap().pixels()
            == film(&everything(), on(Emulator::default()), 3).pixels()
    );
}

#[test]
#[ignore = "needs an NVIDIA card and a build with the GPU code"]
fn a_real_card_agrees_with_the_cpu() {
    let cuda = || Options { device: Device::Cuda, ..Options::default() };
    for (setting, scene) in variants() {
        let (found, expected) = (film(&scene, cuda(), 1024).pixels(), film(&scene, cpu(), 1024).pixels());
        let other_seed = Scene { sampler: etendue_scene::Sampler { seed: 1, ..scene.sampler }, ..scene.clone() };
        let distance = |pixels: &[[f32; 3]]| -> f32 {
            pixels.as_flattened().iter().zip(expected.as_flattened()).map(|(a, b)| (a - b).abs()).sum()
        };
        // The two take the same sample points, so they are closer than two seeds are.
        assert!(distance(&found) <= distance(&film(&other_seed, cpu(), 1024).pixels()), "{setting}");
        assert!(film(&scene, cuda(), 1024).pixels() == found, "two renders differ: {setting}");
    }
}

#[test]
fn procedural_textures_and_tinted_glass_agree_too() {
    for (key, value) in [
        ("objects.0.material", "{ color = { type = 'mandelbrot' } }"),
        ("objects.0.material", "{ opacity = { type = 'solid_checkerboard' } }"),
        ("objects.0.material", "{ type = 'weighted', diffuse = 0.5, refraction = 0.5, tint = 0.5 }"),
    ] {
        let mut scene = everything();
        scene.set(&Key::parse(key).unwrap(), value).unwrap();
        assert_same_samples(&film(&scene, on(Emulator::default()), 3), &film(&scene, cpu(), 3), value);
    }
}
