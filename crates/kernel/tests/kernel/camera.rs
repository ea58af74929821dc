//! A camera's importance against its rays.

use etendue_kernel::camera::Camera;
use etendue_kernel::geometry::Placement;
use etendue_kernel::math::{Affine, Direction, Vec2, Vec3};
use fastrand::Rng;

use crate::support::{assert_close, random_square};

const NEAR: f32 = 0.5;
const FAR: f32 = 9.0;

/// Pinhole, thin-lens and orthographic cameras; centred and shifted; turned, mirrored and sheared.
fn cameras() -> Vec<Camera> {
    let (x, y, z) = (Vec3::new(0.6, 0.0, 0.8), Vec3::Y, Vec3::new(0.8, 0.0, -0.6));
    let origin = Vec3::new(1.0, -2.0, 0.5);
    let mut cameras = Vec::new();
    for [x, y, z] in [[x, y, z], [-x, y, z], [2.0 * x, 0.7 * y + 0.3 * x, 1.5 * z - 0.2 * y]] {
        for (perspective, aperture_radius) in [(1.0, 0.0), (1.0, 0.3), (0.0, 0.0), (0.0, 0.3)] {
            cameras.extend([Vec2::new(-0.8, 0.6), Vec2::new(0.1, 1.0)].map(|corner| Camera {
                placement: Placement::new(Affine { x, y, z, origin }),
                corner,
                pixel: Vec2::new(0.01, -0.01),
                perspective,
                aperture_radius,
                focus_distance: 4.0,
                near: NEAR,
                far: FAR,
            }));
        }
    }
    cameras
}

/// Calls `check` with a film position, a lens sample and a point on their ray.
fn for_points_in_view(check: impl Fn(&Camera, Vec2, [f32; 2], Vec3)) {
    let mut rng = Rng::with_seed(1);
    for camera in cameras() {
        for _ in 0..100 {
            let (film, lens) = (Vec2::from(random_square(&mut rng)) * Vec2::new(160.0, 120.0), random_square(&mut rng));
            let ray = camera.ray(film, lens);
            check(&camera, film, lens, ray.origin + ray.direction * ray.length * (0.05 + 0.9 * rng.f32()));
        }
    }
}

#[test]
fn sight_inverts_ray() {
    for_points_in_view(|camera, film, lens, point| {
        let sight = camera.sight(point, lens);
        assert!(sight.film.abs_diff_eq(film, 1e-3), "{film} came back as {}: {camera:?}", sight.film);
        assert!((sight.ray.origin + sight.ray.direction * sight.ray.length).abs_diff_eq(point, 1e-4), "{camera:?}");
    });
}

#[test]
fn importance_is_the_reciprocal_of_a_pixels_footprint() {
    for_points_in_view(|camera, film, lens, point| {
        let facing = camera.ray(film, lens).direction;
        let on_plane = |film: Vec2| {
            let ray = camera.ray(film, lens);
            ray.origin + ray.direction * ((point - ray.origin).dot(facing) / ray.direction.dot(facing))
        };
        let [across, down] = [Vec2::X, Vec2::Y].map(|step| (on_plane(film + step) - on_plane(film - step)) / 2.0);
        assert_close(camera.sight(point, lens).pixels_per_area, 1.0 / across.cross(down).norm(), 1e-3, camera);
    });
}

#[test]
fn rays_run_from_near_to_far_and_nothing_else_is_seen() {
    for_points_in_view(|camera, film, lens, _| {
        let ray = camera.ray(film, lens);
        let at = |share: f32| ray.origin + ray.direction * (ray.length * share);
        assert_close(camera.placement.local_point(at(0.0)).z, NEAR, 1e-5, camera);
        assert_close(camera.placement.local_point(at(1.0)).z, FAR, 1e-5, camera);
        for share in [-1.0, -0.01, 1.01] {
            assert_eq!(camera.sight(at(share), lens).pixels_per_area, 0.0);
        }
    });
}

#[test]
fn rays_of_one_film_position_meet_in_the_sharp_plane() {
    for_points_in_view(|camera, film, lens, _| {
        let focus = |lens| {
            let ray = camera.ray(film, lens);
            ray.origin + ray.direction * (ray.length * (camera.focus_distance - NEAR) / (FAR - NEAR))
        };
        assert!(focus(lens).abs_diff_eq(focus([0.5; 2]), 1e-4), "{camera:?}");
    });
}
