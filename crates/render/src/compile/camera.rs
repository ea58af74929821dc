//! The camera, in the kernel's terms.

use etendue_kernel::camera::Camera;
use etendue_kernel::geometry::{Placement, Ray};
use etendue_kernel::math::Affine;
use etendue_kernel::motion::Sweep;
use etendue_scene::{self as scene, Animation, Projection};
use glam::{DVec3, Vec2};

use super::motion::{MOST_SWEEPS, Sample, follow};
use super::single_precision;
use crate::film::PixelOrder;

/// The camera without its keyframes.
pub fn compile(camera: &scene::Camera, picture: PixelOrder) -> Camera {
    let size = picture.whole_size();
    let pixels_spanned = camera.fov_axis.span(size.as_dvec2()) as f32;
    let (perspective, extent) = match camera.projection {
        Projection::Perspective => (1.0, 2.0 * (camera.fov.to_radians() / 2.0).tan()),
        Projection::Orthographic => (0.0, camera.view_size),
    };
    let target_distance = camera.look_at.as_dvec3().distance(camera.position.as_dvec3()) as f32;
    let pitch = extent / pixels_spanned;
    Camera {
        placement: Placement::new(single_precision(camera.to_world())),
        corner: size * pitch * (camera.shift + Vec2::new(-0.5, 0.5)),
        pixel: Vec2::new(pitch, -pitch),
        perspective,
        aperture_radius: camera.aperture_radius,
        focus_distance: camera.focus_distance.unwrap_or(target_distance.max(1e-15)),
        near: camera.near,
        far: camera.far.unwrap_or(Ray::UNBOUNDED),
    }
}

/// The motion of a camera that has keyframes.
pub fn sweeps(described: &scene::Camera, animation: &Animation, picture: PixelOrder) -> Vec<Sweep<Camera>> {
    let at = |frame| compile(&described.at(animation, frame), picture);
    // Errors are measured in the sharp plane, against the picture's shorter side there.
    let opening = at(animation.frame);
    let depth = f64::from(opening.focus_distance);
    let spread = if opening.perspective == 0.0 { 1.0 } else { depth };
    let keys: Vec<f64> = animation.frames_in_shutter(&described.keyframes).collect();
    follow(animation, &keys, MOST_SWEEPS, |frame| {
        let state = at(frame);
        let Affine { x, y, z, origin } = state.placement.to_world;
        let [x, y, z, origin] = [x, y, z, origin].map(|column| column.as_dvec3());
        let side = f64::from(state.pixel.x) * f64::from(picture.whole_size().min_element()) * spread;
        let view = state.corner.as_dvec2().extend(0.0) * spread;
        let lens = DVec3::new(state.aperture_radius.into(), state.focus_distance.into(), 0.0);
        let marks = [origin, x * depth, y * depth, z * depth, view * x.length(), lens * x.length()];
        Sample { state, marks, size: side * x.length() }
    })
}
