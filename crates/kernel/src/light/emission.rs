//! Rays that leave a light, for paths that start there.

use core::f32::consts::{PI, TAU};

use super::area::{self, AreaPoint};
use super::{Light, LightKind, LightSample, Target, point};
use crate::SceneView;
use crate::geometry::{ROUNDING, Ray};
use crate::math::{Direction, Frame, Rgb, Vec3, sin_cos_turns, square, warp};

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
    /// The normal on the side that it leaves, or zero.
    pub normal: Vec3,
}

impl Light {
    /// One less the cosine of the half angle within which a point or spot light shines.
    #[inline(always)]
    fn cone_depth(&self) -> f32 {
        let of_spot = 2.0 * square(sin_cos_turns(self.to_world.x.norm() / (2.0 * TAU)).0);
        if self.kind == LightKind::SPOT { of_spot } else { 2.0 }
    }

    /// Whether `uniform` picks the back of its surface.
    #[inline(always)]
    pub fn leaves_behind(&self, uniform: f32) -> bool {
        (self.both_sides != 0) & (uniform < 0.5)
    }

    /// The density of its rays among those of all lights, for a unit area and a unit solid angle that face them.
    /// A delta counts as 1. `normal` is that of its surface, `sky_pdf` the density of the direction in the sky, and
    /// `area_a_ray` that of the [`Target`].
    #[inline(always)]
    pub fn ray_density(&self, normal: Vec3, sky_pdf: f32, area_a_ray: f32) -> f32 {
        let of_surface = area::pdf_area(self, normal) / (PI * (1 + self.both_sides) as i32 as f32);
        let of_near = if self.kind.is_in(LightKind::DELTA) { 1.0 / (TAU * self.cone_depth()) } else { of_surface };
        let of_distant = if self.kind == LightKind::ENVIRONMENT { sky_pdf } else { 1.0 } / area_a_ray;
        self.probability * if self.kind.is_in(LightKind::DISTANT) { of_distant } else { of_near }
    }

    /// A ray from a point of its surface, before its texture.
    #[inline(always)]
    pub fn surface_emission(&self, point: AreaPoint, side: f32, aim: [f32; 2], time: f32) -> Emission {
        let (front, local) = (point.scaled_normal.unit_or(Vec3::Z), warp::cosine_hemisphere(aim));
        let (normal, sides) =
            (if self.leaves_behind(side) { -front } else { front }, (1 + self.both_sides) as i32 as f32);
        let (origin, area) = (self.to_world.point(point.local) + normal * self.error, point.scaled_normal.dot(front));
        Emission {
            ray: Ray { time, ..Ray::new(origin, Frame::around(normal).to_world(local)) },
            weight: self.color * (PI * area * sides),
            pdf_area: 1.0 / area,
            pdf_solid_angle: warp::cosine_hemisphere_pdf_solid_angle(local) / sides,
            normal,
        }
    }
}

impl SceneView<'_> {
    /// Samples a ray of a light's, which is as it is at `time`.
    /// Light from infinitely far away starts on the disk of `target`.
    #[inline(always)]
    pub fn sample_emission(
        &self,
        light: &Light,
        target: &Target,
        time: f32,
        place: [f32; 2],
        side: f32,
        aim: [f32; 2],
    ) -> Emission {
        let ray = |origin, direction| Ray { time, ..Ray::new(origin, direction) };
        if light.kind.is_in(LightKind::DISTANT) {
            let sample = if light.kind == LightKind::ENVIRONMENT {
                let sample = self.environment.sample(&self.textures, aim);
                let turned = self.sky_turn(time).to_world(sample.direction);
                LightSample { direction: if self.sky_motion.is_empty() { sample.direction } else { turned }, ..sample }
            } else {
                point::sample(light, target.center)
            };
            let origin = target.start(sample.direction, place);
            let area = target.area_a_ray(origin, sample.direction);
            Emission {
                ray: ray(origin, -sample.direction),
                weight: sample.weight * area,
                pdf_area: 1.0 / area,
                pdf_solid_angle: sample.pdf_solid_angle,
                normal: Vec3::ZERO,
            }
        } else if light.kind.is_in(LightKind::DELTA) {
            let (is_spot, depth, centre) = (light.kind == LightKind::SPOT, light.cone_depth(), light.to_world.origin);
            let direction = Frame::around(light.to_world.z).to_world(warp::cone(aim, depth));
            let (share, slide) = if is_spot { point::spot_profile(light, direction) } else { (1.0, Vec3::ZERO) };
            Emission {
                // The step keeps a light that lies in a surface from being hidden by it.
                ray: ray(
                    centre + direction * (64.0 * ROUNDING * (centre.abs().max_element() + target.radius)),
                    direction,
                ),
                weight: light.color * self.light_tint(light, slide) * (share * TAU * depth),
                pdf_area: f32::INFINITY,
                pdf_solid_angle: 1.0 / (TAU * depth),
                normal: Vec3::ZERO,
            }
        } else {
            let is_flat = light.kind.is_in(LightKind::FLAT);
            let point = if is_flat { area::flat_point(light, place) } else { area::curved_point(light, place) };
            let emission = light.surface_emission(point, side, aim, time);
            Emission { weight: emission.weight * self.light_tint(light, point.local), ..emission }
        }
    }
}
