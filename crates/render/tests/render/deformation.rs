//! Joints and deforming meshes, against still scenes whose vertices were moved by hand.

use etendue_render::{Limit, Options, Renderer};
use etendue_scene::Scene;

use crate::scenes::*;
use crate::support::{assert_close, device, go_on, render};

const FLOOR: &str = "[[objects]]\nrectangle = { size = 9 }\ntransform.translate = [0, 0, -1]";
/// The second turns about x = 1 by a right angle over 2 frames, while its parent rises by 1.
const ARM: &str = "
    [[joints]]
    keyframes = [{ frame = 0 }, { frame = 2, transform.translate = [0, 1, 0] }]
    [[joints]]
    parent = 0
    transform.translate = [-1, 0, 0]
    keyframes = [
        { frame = 0, transform = [{ rotate_z = 0 }, { translate = [1, 0, 0] }] },
        { frame = 2, transform = [{ rotate_z = 90 }, { translate = [1, 0, 0] }] },
    ]";

/// A triangle that lights the floor, so that both its tree and its lamp must follow it.
fn lamp(positions: &str) -> String {
    format!("{OBJECT}\nemission = 3\nmesh = {{ positions = {positions}, triangles = [[0, 2, 1]] }}")
}

fn red(renderer: &Renderer) -> Vec<f32> {
    renderer.render(Limit::Spp(16), &go_on).unwrap().pixels().iter().map(|pixel| pixel[0]).collect()
}

#[test]
fn each_frame_of_a_deforming_lamp_is_that_of_a_still_one() {
    let deformation = "
        deformation.targets = [{ vertices = [1], positions = [[1, 0, 0]] }]
        deformation.keyframes = [{ frame = 0, weights = [0] }, { frame = 2, weights = [1] }]
        deformation.joints = [1, 0]
        deformation.influences = [[0, 0], [0, 0], [0, 1], [1, 0], [0, 2], [1, 2]]";
    let rest = "[[-1, -1, 0], [1, 0, 0], [0, 1, 0]]";
    for structure in ["bvh", "kdtree"] {
        let accelerator = format!("[accelerator]\ntype = '{structure}'");
        let open = |parts: &[&str]| {
            let scene = scene(&[&[DIRECT_ONLY, &accelerator, FLOOR], parts].concat());
            let device = if structure == "bvh" { device() } else { etendue_render::Device::Cpu };
            Renderer::new(&scene, &Options { device, ..Options::default() }).unwrap()
        };
        let mut running = open(&[ARM, &lamp(rest), deformation]);
        for (frame, positions) in [(2.0, "[[-1, -1, 0], [1, 2, 0], [0, 1, 0]]"), (0.0, rest)] {
            running.set_frame(frame).unwrap();
            let (found, expected) = (red(&running), red(&open(&[&lamp(positions)])));
            let difference: f32 = found.iter().zip(&expected).map(|(a, b)| (a - b).abs()).sum();
            assert!(difference < 1e-3 * expected.iter().sum::<f32>(), "{structure}, frame {frame}: {difference}");
        }
    }
}

#[test]
fn joints_carry_an_instance_and_blur_it() {
    let camera = "[camera]\ntype = 'orthographic'\nposition = [1, 2, 5]\nlook_at = [1, 2, 0]\nview_size = 1";
    let card = "[[groups.card]]\nrectangle = { size = 1 }\nemission = 1";
    let mut scene: Scene =
        scene(&[camera, ARM, card, "[[instances]]\ngroup = 'card'\ntransform.translate = [2, 0, 0]"]);
    (scene.instances[0].joint, scene.animation.frame) = (Some(1), 2.0);
    assert_close(render(&scene, 4).mean(), 1.0, 1e-3, "in view at the end");

    // Without the turn, the card slides evenly from out of view into it.
    scene.joints[1].keyframes.clear();
    scene.instances[0].transform = glam::DAffine3::from_translation([2.0, 1.0, 0.0].into()).into();
    (scene.animation.frame, scene.animation.shutter) = (0.0, 2.0);
    assert_close(render(&scene, 256).mean(), 0.5, 1e-2, "blurred");
}
