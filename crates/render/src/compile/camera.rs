//! The camera, in the kernel's terms.

use etendue_kernel::camera::Camera;
use etendue_kernel::geometry::{Placement, Ray};
use etendue_scene::{self as scene, FovAxis, Projection};
use glam::{DAffine3, Vec2};

use super::single_precision;
use crate::film::PixelOrder;

pub fn compile(camera: &scene::Camera, picture: PixelOrder) -> Camera {
    let (position, target) = (camera.position.as_dvec3(), camera.look_at.as_dvec3());
    let forward = (target - position).normalize();
    let right = forward.cross(camera.up.as_dvec3()).normalize();
    let to_world = camera.transform.matrix() * DAffine3::from_cols(right, right.cross(forward), forward, position);

    let size = Vec2::new(picture.width as f32, picture.height as f32);
    let pixels_spanned = match camera.fov_axis {
        FovAxis::X => size.x,
        FovAxis::Y => size.y,
        FovAxis::Diagonal => size.length(),
        FovAxis::Smaller => size.min_element(),
        FovAxis::Larger => size.max_element(),
    };
    let (perspective, extent) = match camera.projection {
        Projection::Perspective => (1.0, 2.0 * (camera.fov.to_radians() / 2.0).tan()),
        Projection::Orthographic => (0.0, camera.view_size),
    };
    let pitch = extent / pixels_spanned;
    Camera {
        placement: Placement::new(single_precision(to_world)),
        corner: size * pitch * (camera.shift + Vec2::new(-0.5, 0.5)),
        pixel: Vec2::new(pitch, -pitch),
        perspective,
        aperture_radius: camera.aperture_radius,
        focus_distance: camera.focus_distance.unwrap_or(target.distance(position) as f32),
        near: camera.near,
        far: camera.far.unwrap_or(Ray::UNBOUNDED),
    }
}
