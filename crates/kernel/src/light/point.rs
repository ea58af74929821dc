//! Point, spot and directional lights, which no ray can meet.

use super::{Light, LightKind, LightSample};
use crate::geometry::Ray;
use crate::math::{Direction, Rgb, Vec2, Vec3, atan2, clamp, max, sin_cos_turns, square};

/// How a spot light fades, as its [`Light::side`] tells. Below, t is linear in the cosine, from 0 at the rim to 1.
pub mod falloff {
    /// Linearly in the angle.
    pub const LINEAR: f32 = 1.0;
    /// As t².
    pub const QUADRATIC: f32 = 2.0;
    /// As 3t² − 2t³.
    pub const SMOOTH: f32 = 3.0;
    /// As t⁴.
    pub const QUARTIC: f32 = 4.0;
}

/// The share of a spot light's intensity that leaves in a direction, and the point of its slide there.
#[inline(always)]
pub fn spot_profile(light: &Light, leaving: Vec3) -> (f32, Vec3) {
    let axes = &light.to_world;
    let (outer, inner) = (axes.x.norm(), axes.y.norm());
    let right = axes.x.unit_or(Vec3::X);
    let (across, along) = (Vec2::new(leaving.dot(right), leaving.dot(right.cross(axes.z))), leaving.dot(axes.z));
    let angle = atan2(across.extend(0.0).norm(), along);
    let (sin, cos) = sin_cos_turns(outer / core::f32::consts::TAU);
    let slide = across * clamp(0.5 * cos / (along * sin), -1e6, 1e6) + 0.5;
    let by_angle = clamp((outer - angle) / max(outer - inner, 1e-9), 0.0, 1.0);
    let (rim, here) = (haversine(outer), (leaving - axes.z).length_squared() / 4.0);
    let t = clamp((rim - here) / max(rim - haversine(inner), 1e-18), 0.0, 1.0);
    let beyond_square = if light.side == falloff::SMOOTH { 3.0 - 2.0 * t } else { t * t };
    let by_cosine = t * t * if light.side == falloff::QUADRATIC { 1.0 } else { beyond_square };
    (if light.side == falloff::LINEAR { by_angle } else { by_cosine }, slide.extend(0.0))
}

/// (1 − cos) / 2, which stays precise in a narrow cone.
#[inline(always)]
fn haversine(angle: f32) -> f32 {
    square(sin_cos_turns(angle / (2.0 * core::f32::consts::TAU)).0)
}

/// The light that reaches `from`.
#[inline(always)]
pub fn sample(light: &Light, from: Vec3) -> LightSample {
    let parallel = light.kind == LightKind::DIRECTIONAL;
    let offset = if parallel { -light.to_world.z } else { light.to_world.origin - from };
    let direction = offset.unit_or(Vec3::Z);
    let distance = offset.dot(direction);
    let (share, local) =
        if light.kind == LightKind::SPOT { spot_profile(light, -direction) } else { (1.0, Vec3::ZERO) };
    LightSample {
        direction,
        distance: if parallel { Ray::UNBOUNDED } else { distance },
        weight: if distance > 1e-15 { light.color * (share / (distance * distance)) } else { Rgb::BLACK },
        pdf_solid_angle: f32::INFINITY,
        normal: Vec3::ZERO,
        local,
    }
}
