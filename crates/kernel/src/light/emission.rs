//! Rays that leave a light, for paths that start there.

use core::f32::consts::{PI, TAU};

use super::{Light, LightKind, LightSample, area, point};
use crate::SceneView;
use crate::geometry::Ray;
use crate::math::{Direction, Frame, Rgb, Vec3, sin_cos_turns, square, warp};

/// A sphere around everything in the scene.
#[derive(Clone, Copy, Debug)]
#[repr(C)]
pub struct Bounds {
    /// Its centre.
    pub center: Vec3,
    /// Its radius.
    pub radius: f32,
}

/// A sampled ray of light.
#[derive(Clone, Copy, Debug)]
pub struct Emission {
    /// The ray.
    pub ray: Ray,
    /// The power that it carries: an estimate of the light's whole power.
    pub weight: Rgb,
    /// The density of its origin; infinite for a point.
    pub pdf_area: f32,
    /// The density of its direction; infinite for parallel light.
    pub pdf_solid_angle: f32,
}

impl SceneView<'_> {
    /// Samples a ray of a light's. Light from infinitely far away starts on a disk that covers `bounds`.
    #[inline(always)]
    pub fn sample_emission(
        &self,
        light: &Light,
        bounds: Bounds,
        time: f32,
        place: [f32; 2],
        aim: [f32; 2],
    ) -> Emission {
        let light = &self.light_when(light, time);
        let ray = |origin, direction| Ray { time, ..Ray::new(origin, direction) };
        if light.kind.is_in(LightKind::DIRECTIONAL.bit() | LightKind::ENVIRONMENT.bit()) {
            let sample = if light.kind == LightKind::ENVIRONMENT {
                let sample = self.environment.sample(&self.textures, aim);
                let turned = self.sky_turn(time).to_world(sample.direction);
                LightSample { direction: if self.sky_motion.is_empty() { sample.direction } else { turned }, ..sample }
            } else {
                point::sample(light, bounds.center)
            };
            let offset = Frame::around(sample.direction).to_world(warp::disk(place).extend(1.0));
            let area = PI * square(bounds.radius);
            Emission {
                ray: ray(bounds.center + offset * bounds.radius, -sample.direction),
                weight: sample.weight * area,
                pdf_area: 1.0 / area,
                pdf_solid_angle: sample.pdf_solid_angle,
            }
        } else if light.kind.is_in(LightKind::DELTA) {
            let is_spot = light.kind == LightKind::SPOT;
            let depth =
                if is_spot { 2.0 * square(sin_cos_turns(light.to_world.x.norm() / (2.0 * TAU)).0) } else { 2.0 };
            let direction = Frame::around(light.to_world.z).to_world(warp::cone(aim, depth));
            let (share, slide) = if is_spot { point::spot_profile(light, direction) } else { (1.0, Vec3::ZERO) };
            Emission {
                ray: ray(light.to_world.origin, direction),
                weight: light.color * self.light_tint(light, slide) * (share * TAU * depth),
                pdf_area: f32::INFINITY,
                pdf_solid_angle: 1.0 / (TAU * depth),
            }
        } else {
            let is_flat = light.kind.is_in(LightKind::FLAT);
            let point = if is_flat { area::flat_point(light, place) } else { area::curved_point(light, place) };
            let (normal, local) = (point.scaled_normal.unit_or(Vec3::Z), warp::cosine_hemisphere(aim));
            let area = point.scaled_normal.dot(normal);
            let origin = light.to_world.point(point.local) + normal * light.error;
            Emission {
                ray: ray(origin, Frame::around(normal).to_world(local)),
                weight: light.color * self.light_tint(light, point.local) * (PI * area),
                pdf_area: 1.0 / area,
                pdf_solid_angle: warp::cosine_hemisphere_pdf_solid_angle(local),
            }
        }
    }
}
