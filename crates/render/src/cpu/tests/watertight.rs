//! No ray from inside a closed mesh gets out.

use etendue_kernel::NONE;
use etendue_kernel::geometry::Ray;
use etendue_scene::{Object, Structure};
use fastrand::Rng;
use glam::{DAffine3, DVec3, Vec3};

use super::scenes::*;
use super::{Built, InstructionSet, compile, of, trees};
use crate::gpu::probe;

/// The cube from −1 to 1, with each face a grid of so many squares a side.
fn cube(side: usize) -> Vec<[Vec3; 3]> {
    let mut triangles = Vec::new();
    for (face, square) in (0..6).flat_map(|face| (0..side * side).map(move |square| (face, square))) {
        let [out, across, up] = [0, 1, 2].map(|turn| Vec3::AXES[(face + turn) % 3]);
        let [a, b, c, d] = [(0, 0), (1, 0), (1, 1), (0, 1)].map(|(x, y)| {
            let [x, y] = [square % side + x, square / side + y].map(|line| (2 * line) as f32 / side as f32 - 1.0);
            out * [1.0, -1.0][face / 3] + across * x + up * y
        });
        triangles.extend([[a, b, c], [a, c, d]]);
    }
    triangles
}

/// At every vertex and at a point of every edge: from the centre, from anywhere, and along the axes.
fn rays(triangles: &[[Vec3; 3]], map: DAffine3, rng: &mut Rng) -> Vec<Ray> {
    let mut rays = Vec::new();
    for &[a, b, c] in triangles {
        for target in [a, b, c, a.lerp(b, rng.f32()), b.lerp(c, rng.f32()), c.midpoint(a)] {
            let nearest = target.clamp(Vec3::splat(-0.5), Vec3::splat(0.5));
            let origin = [Vec3::ZERO, point(rng) * 0.5, grid_point(rng) * 0.5, nearest][rng.usize(..4)];
            let [origin, target] = [origin, target].map(|point| map.transform_point3(point.as_dvec3()).as_vec3());
            rays.push(Ray::new(origin, (target.as_dvec3() - origin.as_dvec3()).normalize().as_vec3()));
        }
    }
    rays
}

fn check(triangles: &[[Vec3; 3]], instanced: bool) {
    let rng = &mut Rng::with_seed(4);
    for scale in [1e-3, 1.0, 37.0, 1e4] {
        let moved = DAffine3::from_translation(DVec3::new(700.0, -1.0, 33.3));
        for outer in [DAffine3::IDENTITY, moved, map(rng, 1.0), moved * map(rng, 1.0)] {
            let map = DAffine3::from_scale(DVec3::splat(scale)) * outer;
            let mut scene = parse("");
            if instanced {
                place(&mut scene, vec![mesh(triangles)], [map]);
            } else {
                scene.objects.push(Object { transform: map.into(), ..mesh(triangles) });
            }
            let (scene, rays) = (compile(&scene), rays(triangles, map, rng));
            for ((hit, blocked), ray) in probe::trace(&scene, &rays).into_iter().zip(&rays) {
                assert!(hit.primitive != NONE && blocked, "{ray:?} escapes on the GPU: {map}");
            }
            for settings in trees().into_iter().chain([of(Structure::None)]) {
                // Without splits there is only the triangle test, which a sample of the rays tries well enough.
                let unsplit = settings.structure == Structure::None || settings.max_depth == Some(0);
                let (built, rays) =
                    (Built::new(&scene, settings), &rays[..rays.len().min(if unsplit { 300 } else { usize::MAX })]);
                for set in InstructionSet::available() {
                    for ((hit, blocked), ray) in built.trace(set, rays).into_iter().zip(rays) {
                        assert!(hit.primitive != NONE && blocked, "{ray:?} escapes: {map}, {settings:?}, {set:?}");
                    }
                }
            }
        }
    }
}

fn ball() -> Vec<[Vec3; 3]> {
    cube(8).iter().map(|corners| corners.map(Vec3::normalize)).collect()
}

#[test]
fn a_cube() {
    check(&cube(8), false);
}

#[test]
fn a_cube_that_is_traced_in_packets() {
    assert!(Built::new(&compile(&holding([mesh(&cube(1))])), of(Structure::Bvh)).has_tour());
    check(&cube(1), false);
}

#[test]
fn a_ball() {
    check(&ball(), false);
}

#[test]
fn an_instance_of_a_cube() {
    check(&cube(8), true);
}

#[test]
fn an_instance_of_a_ball() {
    check(&ball(), true);
}
