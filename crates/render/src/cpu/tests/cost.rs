//! The work that tracers do, as the view of traversal cost counts it, and the size of their trees.

use etendue_kernel::geometry::Ray;
use etendue_scene::{Accelerator, Scene, Split, Structure};
use fastrand::Rng;
use glam::{DAffine3, Vec3};

use super::scenes::*;
use super::{Built, InstructionSet, compile, of};

fn showing_cost(triangles: &[[Vec3; 3]]) -> Scene {
    Scene { objects: vec![mesh(triangles)], ..parse("integrator.type = 'traversal_cost'") }
}

fn steps(scene: &Scene, settings: Accelerator, rays: &[Ray]) -> f32 {
    let answers = Built::new(&compile(scene), settings).trace(InstructionSet::default(), rays);
    answers.iter().map(|(hit, _)| hit.distance).sum::<f32>() / rays.len() as f32
}

#[test]
fn trees_take_few_steps_and_brute_force_one_for_each_primitive() {
    let rng = &mut Rng::with_seed(5);
    let mut scene = showing_cost(&soup(rng, 5000, 0.03));
    let rays: Vec<_> = (0..500).map(|_| Ray::new(point(rng), point(rng).normalize())).collect();
    for entering in [0.0, 1.0] {
        assert_eq!(steps(&scene, of(Structure::None), &rays), 5000.0 + entering);
        let kd = |split| steps(&scene, Accelerator { split, ..of(Structure::Kdtree) }, &rays);
        let bvh = steps(&scene, of(Structure::Bvh), &rays);
        for steps in [bvh, kd(Split::Sah), kd(Split::Median), kd(Split::Overlap)] {
            assert!((5.0..250.0).contains(&steps), "{steps}");
        }
        if entering == 0.0 {
            let objects = std::mem::take(&mut scene.objects);
            place(&mut scene, objects, [DAffine3::IDENTITY]);
        }
    }
}

/// The ray passes a row of specks in four cells, beside two rails that run through them all.
#[test]
fn with_a_mailbox_a_ray_tests_each_primitive_once() {
    let speck = |n| [Vec3::ZERO, Vec3::Y, Vec3::Z].map(|corner| corner * 0.1 + Vec3::X * n as f32);
    let rail = [Vec3::new(-20.0, 0.0, 0.0), Vec3::new(60.0, 0.0, 0.1), Vec3::new(-20.0, 0.1, 0.0)];
    let scene = showing_cost(&(0..16).map(speck).chain([rail; 2]).collect::<Vec<_>>());
    let ray = [Ray::new(Vec3::new(-30.0, 0.09, 0.09), Vec3::X)];
    let settings = Accelerator { split: Split::Median, max_depth: Some(2), leaf_size: 1, ..of(Structure::Kdtree) };
    let nodes = 3.0 + 4.0;
    assert_eq!(steps(&scene, settings, &ray), nodes + 18.0);
    // Each of the three planes cuts a speck and both rails.
    assert_eq!(steps(&scene, Accelerator { mailboxing: false, ..settings }, &ray), nodes + 18.0 + 3.0 * 3.0);
}

#[test]
fn depth_and_leaf_size_bound_a_tree() {
    let scene = compile(&holding([mesh(&soup(&mut Rng::with_seed(6), 2000, 0.02))]));
    for split in [Split::Sah, Split::Median, Split::Overlap] {
        let build = |max_depth, leaf_size| {
            Built::new(&scene, Accelerator { split, max_depth, leaf_size, ..of(Structure::Kdtree) }).summary
        };
        let shallow = build(Some(3), 1);
        assert_eq!((shallow.depth, shallow.nodes, shallow.leaves), (3, 7, 8));
        assert_eq!([2000, 1999].map(|leaf_size| build(None, leaf_size).nodes), [0, 1]);
        assert!(build(None, 4).sah_cost < shallow.sah_cost / 4.0);
    }
}
