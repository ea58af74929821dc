//! Each tree finds what brute force finds.

use etendue_kernel::NONE;
use etendue_kernel::geometry::{Hit, Ray};
use etendue_scene::{Scene, Structure};
use fastrand::Rng;
use glam::{DAffine3, Vec3};

use super::scenes::*;
use super::{Built, InstructionSet, compile, of, trees};
use crate::gpu::probe;

/// Rays in any direction, along an axis and across one, some from grid points, some short and some absent.
fn rays(rng: &mut Rng) -> Vec<Ray> {
    let ray = |n: usize| {
        let origin = if n.is_multiple_of(3) { grid_point(rng) } else { point(rng) * 1.5 };
        let (aim, axis) = (point(rng), Vec3::AXES[rng.usize(..3)]);
        let direction = [aim - origin + point(rng) * 0.1, aim, aim * axis, aim * (1.0 - axis)][n % 4].normalize();
        let length = [Ray::UNBOUNDED, Ray::UNBOUNDED, Ray::UNBOUNDED, 2.0 * rng.f32(), 0.0][n % 5];
        Ray { length, ..Ray::new(origin, direction) }
    };
    (0..2500).map(ray).collect()
}

/// A BVH may take any of the primitives that are equally near.
fn is_tie((found, blocked): &(Hit, bool), (expected, is_blocked): &(Hit, bool)) -> bool {
    (found.distance, found.primitive == NONE, blocked) == (expected.distance, expected.primitive == NONE, is_blocked)
}

/// Returns how many rays met something.
#[track_caller]
fn check_rays(scene: &Scene, rays: &[Ray]) -> usize {
    let scene = compile(scene);
    let expected = Built::new(&scene, of(Structure::None)).trace(InstructionSet::default(), rays);
    for ((found, expected), ray) in probe::trace(&scene, rays).iter().zip(&expected).zip(rays) {
        assert!(is_tie(found, expected), "{found:?} on the GPU, not {expected:?}: {ray:?}");
    }
    for settings in trees() {
        let built = Built::new(&scene, settings);
        for set in InstructionSet::available() {
            for ((found, expected), ray) in built.trace(set, rays).iter().zip(&expected).zip(rays) {
                let tied = settings.structure == Structure::Bvh && is_tie(found, expected);
                assert!(found == expected || tied, "{found:?}, not {expected:?}: {ray:?}, {settings:?}, {set:?}");
            }
        }
    }
    expected.iter().filter(|(hit, _)| hit.primitive != NONE).count()
}

#[track_caller]
fn check(make: impl Fn(&mut Rng) -> Scene) {
    for seed in 0..3 {
        let rng = &mut Rng::with_seed(seed);
        assert!(check_rays(&make(rng), &rays(rng)) > 100);
    }
}

#[test]
fn brute_force_finds_what_geometry_says() {
    let scene = compile(&parse(
        "objects = [{ rectangle = {} }, { sphere = { center = [0, 0, -3] } }]
        groups.box = [{ cube = {} }]
        instances = [{ group = 'box', transform = [{ scale = 2 }, { translate = [9, 0, 0] }] }]",
    ));
    let down = |x, y, z| Ray::new(Vec3::new(x, y, z), Vec3::NEG_Z);
    let rays = [down(0.5, 0.2, 2.0), down(0.0, 0.0, -0.5), down(9.0, 1.0, 5.0), down(4.0, 0.0, 1.0)];
    let found = Built::new(&scene, of(Structure::None)).trace(InstructionSet::default(), &rays);
    let found: Vec<_> = found.iter().map(|&(hit, blocked)| (hit.distance, hit.instance, blocked)).collect();
    assert_eq!(found, [(2.0, 0, true), (1.5, 0, true), (3.0, 1, true), (Ray::UNBOUNDED, 0, false)]);
}

#[test]
fn random_triangles() {
    check(|rng| holding([mesh(&soup(rng, 1500, 0.1)), mesh(&soup(rng, 20, 1.0))]));
}

#[test]
fn enough_triangles_for_several_threads() {
    let rng = &mut Rng::with_seed(1);
    assert!(check_rays(&holding([mesh(&soup(rng, 70_000, 0.01))]), &rays(rng)[..200]) > 20);
}

#[test]
fn coincident_triangles() {
    check(|rng| holding([mesh(&soup(rng, 20, 1.0).repeat(40))]));
}

#[test]
fn triangles_whose_boxes_have_one_centre() {
    let triangle = |rng: &mut Rng| {
        let (corner, [s, t, u]) = (point(rng), point(rng).to_array());
        [corner, corner * Vec3::new(-1.0, -1.0, s), corner * Vec3::new(t, u, -1.0)]
    };
    check(|rng| holding([mesh(&(0..300).map(|_| triangle(rng)).collect::<Vec<_>>())]));
}

#[test]
fn points_lines_and_needles() {
    check(|rng| {
        let flatten = |[a, b, c]: [Vec3; 3]| [[a, a, a], [a, b, b], [a, b, b + (c - b) * 1e-3], [a, b, c]];
        holding([mesh(&soup(rng, 100, 0.5).into_iter().flat_map(flatten).collect::<Vec<_>>())])
    });
}

#[test]
fn sheets_in_the_planes_that_rays_run_in() {
    check(|rng| {
        let sheet = |n: usize| {
            let (axis, level) = (Vec3::AXES[n % 3], grid_point(rng));
            [point(rng); 3].map(|centre| (centre + point(rng) * 0.3) * (1.0 - axis) + level * axis)
        };
        holding([mesh(&(0..600).map(sheet).collect::<Vec<_>>())])
    });
}

#[test]
fn huge_with_tiny() {
    let rng = &mut Rng::with_seed(2);
    let scaled = |triangles: Vec<[Vec3; 3]>, scale: f32| {
        mesh(&triangles.iter().map(|corners| corners.map(|corner| corner * scale)).collect::<Vec<_>>())
    };
    let scene = holding([1e-4, 1.0, 1e5].map(|scale| scaled(soup(rng, 200, 0.3), scale)));
    for scale in [1e-4, 1.0, 1e5] {
        let rays: Vec<_> = rays(rng).iter().map(|ray| Ray { origin: ray.origin * scale, ..*ray }).collect();
        assert!(check_rays(&scene, &rays) > 100);
    }
}

fn mixture(rng: &mut Rng) -> Scene {
    let mut scene = holding([mesh(&soup(rng, 50, 0.2)), cut_out(mesh(&soup(rng, 100, 0.5)))]);
    scene.objects.extend(quadrics(rng, 12));
    scene.objects.extend(quadrics(rng, 12).into_iter().map(cut_out));
    scene
}

#[test]
fn quadrics_and_cut_outs() {
    check(mixture);
}

/// With coincident triangles, some without area, and a floor that makes the boxes nest.
fn few_things(rng: &mut Rng) -> Scene {
    let floor = [[-40.0, -40.0, -1.0], [40.0, -40.0, -1.0], [0.0, 40.0, -1.0]].map(Vec3::from);
    let mut scene = holding([mesh(&soup(rng, 15, 0.6).repeat(2)), mesh(&[floor, [point(rng); 3]])]);
    scene.objects.extend(quadrics(rng, 24));
    scene
}

#[test]
fn packets_in_a_small_scene() {
    check(|rng| {
        let scene = few_things(rng);
        assert!(Built::new(&compile(&scene), of(Structure::Bvh)).has_tour());
        scene
    });
}

#[test]
fn a_ray_finds_the_same_in_any_packet() {
    let rng = &mut Rng::with_seed(7);
    let (scene, mut rays) = (compile(&few_things(rng)), rays(rng));
    let built = Built::new(&scene, of(Structure::Bvh));
    let forwards = built.trace(InstructionSet::default(), &rays);
    rays.reverse();
    for set in InstructionSet::available() {
        assert!(built.trace(set, &rays).iter().rev().eq(&forwards), "{set:?}");
    }
}

#[test]
fn packets_leave_cut_outs_and_crowds_to_the_queues() {
    let rng = &mut Rng::with_seed(8);
    let (see_through, crowd) = (cut_out(quadrics(rng, 1).remove(0)), mesh(&soup(rng, 60, 1.0)));
    for object in [see_through, cut_out(mesh(&soup(rng, 1, 1.0))), crowd] {
        assert!(!Built::new(&compile(&holding([object])), of(Structure::Bvh)).has_tour());
    }
}

#[test]
fn instances() {
    check(|rng| {
        let mut scene = mixture(rng);
        place(&mut scene, mixture(rng).objects, (0..12).map(|_| map(rng, 0.4)));
        place(&mut scene, vec![mesh(&soup(rng, 1, 1.0))], (0..60).map(|_| map(rng, 0.2)));
        place(&mut scene, quadrics(rng, 3), [DAffine3::IDENTITY; 5]);
        place(&mut scene, Vec::new(), [DAffine3::IDENTITY]);
        scene
    });
}

#[test]
fn nothing() {
    for scene in [parse(""), holding([mesh(&[[Vec3::ONE; 3]])])] {
        assert_eq!(check_rays(&scene, &rays(&mut Rng::with_seed(3))), 0);
    }
}
