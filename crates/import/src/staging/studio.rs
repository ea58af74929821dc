//! Studio lighting: three soft boxes over a grey backdrop, as an environment map.
//!
//! The boxes are large, so that shadows are soft and noise is low, and have edges, so that gloss shows. They stand
//! above the horizon, where a camera that looks down on a model does not see them.

use std::f32::consts::{PI, TAU};

use etendue_scene::{Camera, Image, Pixels};
use glam::{DAffine3, DVec3, Vec2, Vec3};
use rayon::prelude::*;

const HEIGHT: u32 = 256;

/// A rectangle of light. Angles are degrees, from +z, where the camera stands, towards +x, its right.
struct SoftBox {
    azimuth: f32,
    elevation: f32,
    half_size: Vec2,
    radiance: f32,
}

/// The key, the fill and the rim. A white surface that faces the key comes out at about 1.
const BOXES: [SoftBox; 3] = [
    SoftBox { azimuth: -48.0, elevation: 38.0, half_size: Vec2::new(19.0, 16.0), radiance: 6.8 },
    SoftBox { azimuth: 65.0, elevation: 22.0, half_size: Vec2::new(14.0, 20.0), radiance: 1.5 },
    SoftBox { azimuth: 150.0, elevation: 48.0, half_size: Vec2::new(24.0, 8.0), radiance: 4.0 },
];

impl SoftBox {
    /// Its radiance by the direction.
    fn light(self) -> impl Fn(Vec3) -> f32 {
        let axis = towards(self.azimuth.to_radians(), self.elevation.to_radians());
        let (across, reach) = (Vec3::Y.cross(axis).normalize(), self.half_size.map(|angle| angle.to_radians().tan()));
        move |direction| {
            let depth = direction.dot(axis);
            if depth <= 0.0 {
                return 0.0;
            }
            let on_plane = Vec2::new(direction.dot(across), direction.dot(axis.cross(across))) / depth;
            self.radiance * (on_plane.abs() / reach).map(|share| smoothstep(1.1, 0.9, share)).element_product()
        }
    }
}

/// A latitude-longitude map.
pub fn image() -> Image {
    let (width, height, lights) = (2 * HEIGHT, HEIGHT, BOXES.map(SoftBox::light));
    let pixel = |index: u32| {
        let [u, v] = [(index % width) as f32 + 0.5, (index / width) as f32 + 0.5].map(|at| at / HEIGHT as f32);
        let direction = towards(TAU * (0.5 - u / 2.0), PI * (0.5 - v));
        let backdrop = 0.045 + 0.135 * smoothstep(-0.9, 0.4, direction.y);
        let grey = backdrop + lights.iter().map(|light| light(direction)).sum::<f32>();
        [grey, grey, grey, 1.0]
    };
    Image { width, height, pixels: Pixels::F32((0..width * height).into_par_iter().map(pixel).collect()) }
}

/// Stands the studio upright along `vertical`, with its front towards the camera.
pub fn facing(camera: &Camera, vertical: DVec3) -> DAffine3 {
    let (to_world, up) = (camera.to_world(), vertical.normalize_or(DVec3::Y));
    let level = |direction: DVec3| Some(direction.normalize().reject_from(up)).filter(|flat| flat.length() > 1e-3);
    let front =
        level(-to_world.z_axis).or(level(-to_world.y_axis)).map_or(up.any_orthonormal_vector(), DVec3::normalize);
    DAffine3::from_cols(up.cross(front), up, front, DVec3::ZERO)
}

fn towards(azimuth: f32, elevation: f32) -> Vec3 {
    Vec3::new(azimuth.sin() * elevation.cos(), elevation.sin(), azimuth.cos() * elevation.cos())
}

fn smoothstep(from: f32, to: f32, at: f32) -> f32 {
    let share = ((at - from) / (to - from)).clamp(0.0, 1.0);
    share * share * (3.0 - 2.0 * share)
}
