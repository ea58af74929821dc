//! An updated renderer against a new one.

use etendue_render::{Device, Emulator, Limit, Options, Renderer};
use etendue_scene::{Key, Scene};

use crate::scenes::*;
use crate::support::{device, go_on};

/// Each edit, in the notation of `--set` with `;` between keys, and whether it may build trees.
const EDITS: &[(&str, bool)] = &[
    ("camera.position=[1, 2, 5]", false),
    ("film.width=20; film.height=9", false),
    ("film.width=9; film.height=20; film.filter=tent", false),
    ("sampler.seed=5; sampler.type=stratified", false),
    ("integrator.light_selection=uniform; integrator.shadow_rays=3", false),
    ("materials.tiles.color.even=0.2", false),
    ("materials.tiles.color={ image = { width = 1, height = 1, pixels = { u8 = [[9, 200, 9, 255]] } } }", false),
    ("materials.dents.color.image.pixels.u8.0=[9, 9, 250, 255]", false),
    ("materials.dents={ type = 'principled', metallic = 0.5, color = { type = 'solid_checkerboard' } }", false),
    ("objects.3.material=brushed", false),
    ("objects.3.emission=2", false),
    ("objects.5.emission=", false),
    ("lights.0.intensity=9", false),
    ("lights.1=", false),
    ("environment.transform={ rotate_y = 100 }", false),
    ("environment.image.pixels.f32.0=[3, 0, 0, 1]", false),
    ("integrator.type=bdpt", false),
    ("camera.position=[0.3, 0.9, 2.5]; camera.fov=10", false),
    ("environment={ radiance = 0.5 }; camera.fov=60", false),
    ("integrator.type=path", false),
    ("environment.daylight={}", false),
    ("integrator.type=whitted", false),
    ("integrator.type=vcm; environment=", false),
    ("objects.2.material.tint=[0.9, 0.2, 0.2]; integrator.type=path", false),
    ("camera.position=[0, 0.4, 1.25]; camera.aperture_radius=0", false),
    ("media.fog={ extinction = 0.2 }; atmosphere=fog; camera.position=[0, 2, 6]", false),
    ("integrator.type=normals", false),
    ("integrator.type=mlt; integrator.bootstrap=999; integrator.chains=64", false),
    ("integrator.type=path; atmosphere=; objects.2.interior=fog", false),
    ("camera.medium=vacuum; media.fog.extinction=3", false),
    ("objects.2.material=", true),
    ("materials.tiles.opacity=0.5", true),
    ("materials.tiles.opacity=0.8", false),
    ("objects.1.sphere.radius=0.9", true),
    ("objects.0.flip_normals=true; materials.tiles.two_sided=false", true),
    ("instances.0.transform={ translate = [1, 0, 1] }", true),
    ("groups.tree.1.mesh.positions.2=[0, 3, 0]", true),
    ("objects.0=", true),
    ("objects.2.keyframes=[{ frame = 0 }, { frame = 8, transform = { rotate_y = 360 } }]; animation.frame=1", true),
    ("objects.2.keyframes.1.transform={ rotate_y = -360 }", true),
    ("animation.frame=2; animation.shutter=0.5", true),
    ("camera.position=[1, 2, 6]", false),
    ("lights.0.keyframes=[{ frame = 0 }, { frame = 8, transform = { translate = [3, 0, 0] } }]", false),
    ("materials.brushed.metal=copper", false),
    (MORPH, true),
    ("animation.frame=5", true),
    ("groups.tree.1.emission=4", false),
    ("accelerator.type=kdtree", true),
    ("lights.0.intensity=1", false),
];

const MORPH: &str = "groups.tree.1.deformation={ targets = [{ vertices = [0, 1, 2, 3], \
    positions = [[0, 0, 1], [1, 0, 0], [0, 0, 0], [0, 1, 0]] }], \
    keyframes = [{ frame = 0, weights = [0] }, { frame = 8, weights = [1] }] }";

fn edited(scene: &Scene, edit: &str) -> Scene {
    let mut scene = scene.clone();
    for (key, value) in edit.split(';').map(|pair| pair.split_once('=').unwrap()) {
        scene.set(&Key::parse(key).unwrap(), value).unwrap();
    }
    scene
}

fn bits(renderer: &Renderer) -> Vec<[u32; 3]> {
    renderer.render(Limit::Spp(2), &go_on).unwrap().pixels().iter().map(|pixel| pixel.map(f32::to_bits)).collect()
}

fn emulated(emulator: Emulator, fall_back: bool) -> Options {
    Options { device: Device::Emulated { emulator, fall_back }, ..Options::default() }
}

#[test]
fn each_edit_gives_a_new_renderers_picture() {
    for options in [Options { device: device(), ..Options::default() }, emulated(Emulator::default(), false)] {
        let mut scene = sized(scene(&[EVERYTHING]), 16, 16);
        let mut renderer = Renderer::new(&scene, &options).unwrap();
        let mut before = bits(&renderer);
        let on_cpu = renderer.device().kind == "cpu";
        for &(edit, builds) in EDITS.iter().filter(|(edit, _)| on_cpu || !edit.contains("kdtree")) {
            // Any build would leave another time in the summary.
            let built = renderer.summary().tree.build_seconds;
            scene = edited(&scene, edit);
            renderer.update(&scene).unwrap();
            assert!(builds || renderer.summary().tree.build_seconds == built, "{edit} builds trees");

            let (new, now) = (Renderer::new(&scene, &options).unwrap(), bits(&renderer));
            assert!(now == bits(&new), "{edit} on {:?}", options.device);
            assert!(now != before || edit.contains("kdtree"), "{edit} shows nothing");
            let [found, expected] = [&renderer, &new].map(|it| (it.summary().triangles, it.summary().lights));
            assert_eq!((found, renderer.summary().bounds), (expected, new.summary().bounds), "{edit}");
            before = now;
        }
    }
}

#[test]
fn any_of_those_scenes_can_follow_any_other() {
    let step = |scene: &mut Scene, (edit, _): &(&str, bool)| {
        *scene = edited(scene, edit);
        Some(scene.clone())
    };
    let scenes: Vec<Scene> = EDITS.iter().scan(sized(scene(&[EVERYTHING]), 16, 16), step).collect();
    let scenes: Vec<_> = scenes.iter().filter(|it| it.environment.iter().all(|sky| sky.daylight.is_none())).collect();
    let (options, mut random) = (emulated(Emulator::default(), false), fastrand::Rng::with_seed(1));
    let mut renderer = Renderer::new(scenes[0], &options).unwrap();
    for _ in 0..40 {
        let number = random.usize(..scenes.len() - 2);
        renderer.update(scenes[number]).unwrap();
        assert!(bits(&renderer) == bits(&Renderer::new(scenes[number], &options).unwrap()), "scene {number}");
    }
}

#[test]
fn a_refused_edit_leaves_the_scene_before() {
    let refused = [
        ("camera.fov=200", "camera.fov"),
        ("integrator.type=sppm", "cannot draw"),
        ("integrator.type=sppm; lights.0.intensity=5", "cannot draw"),
        ("objects.0.material=missing", "no material"),
        ("groups.tree.1.mesh.triangles.0=[0, 1, 9]", "names vertex 9"),
        ("objects.0.transform={ scale = 1e13 }", "reaches beyond"),
        ("animation.frame=1", "reaches beyond"),
        ("accelerator.type=kdtree; camera.medium=missing", ""),
    ];
    let leaves = "objects.1.keyframes=[{ frame = 0 }, { frame = 1, transform = { translate = [1e20, 0, 0] } }]";
    let scene = edited(&scene(&[EVERYTHING]), &format!("media.fog={{ extinction = 0.1 }}; atmosphere=fog; {leaves}"));
    let next = edited(&scene, "materials.tiles.color=0.1");
    for options in [Options { device: device(), ..Options::default() }, emulated(Emulator::default(), false)] {
        let mut renderer = Renderer::new(&scene, &options).unwrap();
        let (first, second) = (bits(&renderer), bits(&Renderer::new(&next, &options).unwrap()));
        for (edit, cause) in refused {
            let message = renderer.update(&edited(&scene, edit)).unwrap_err().to_string();
            assert!(message.contains(cause), "{edit}: {message}");
            assert!(bits(&renderer) == first && *renderer.scene() == scene, "{edit}");
            renderer.update(&next).unwrap();
            assert!(bits(&renderer) == second, "{edit}");
            renderer.update(&scene).unwrap();
        }
    }
}

#[test]
fn a_scene_that_outgrows_its_card_is_refused_or_goes_to_the_cpu() {
    let (small, card) = (scene(&[EVERYTHING]), Emulator { bytes: 4 << 20, ..Emulator::default() });
    let large = sized(small.clone(), 1100, 1000);
    let mut renderer = Renderer::new(&small, &emulated(card, false)).unwrap();
    let first = bits(&renderer);
    assert!(renderer.update(&large).unwrap_err().to_string().contains("MiB to spare"));
    assert!(bits(&renderer) == first);

    let mut renderer = Renderer::new(&small, &emulated(card, true)).unwrap();
    assert_eq!(renderer.device().kind, "cuda");
    renderer.update(&large).unwrap();
    assert_eq!(renderer.device().kind, "cpu");
}
