//! The share of unpolarised light that a smooth boundary reflects, and the directions in which light leaves it.

use crate::math::{Rgb, Vec3, clamp, max, safe_sqrt, sqrt, square};

/// Cosines are raised to this, since equal indices at exactly grazing incidence give 0 / 0.
const LEAST_COSINE: f32 = 1e-6;

/// What happens to a ray at a boundary between clear media.
#[derive(Clone, Copy)]
pub(super) struct Crossing {
    /// The share that is reflected; exactly 1 past the critical angle.
    pub reflected: f32,
    /// The cosine of the refracted ray, which is not negative.
    pub cos_refracted: f32,
}

/// Fresnel's equations, where `eta` is the far side's index over the near side's.
#[inline(always)]
pub(super) fn dielectric(cos: f32, eta: f32) -> Crossing {
    let cos = max(cos, LEAST_COSINE);
    let far = safe_sqrt((eta - 1.0) * (eta + 1.0) + cos * cos);
    let near = eta * eta * cos;
    // The amplitudes of both polarisations, over one denominator.
    let (s, p) = ((cos - far) * (near + far), (near - far) * (cos + far));
    let reflected = 0.5 * (s * s + p * p) / square((cos + far) * (near + far));
    Crossing { reflected: if far > 0.0 { reflected } else { 1.0 }, cos_refracted: far / eta }
}

/// Fresnel's equations for the complex index `eta` + i`k`.
#[inline(always)]
pub(super) fn conductor(cos: f32, eta: Rgb, k: Rgb) -> Rgb {
    let cos = clamp(cos, LEAST_COSINE, 1.0);
    Rgb::new(absorbing(cos, eta.r, k.r), absorbing(cos, eta.g, k.g), absorbing(cos, eta.b, k.b))
}

#[inline(always)]
fn absorbing(cos: f32, eta: f32, k: f32) -> f32 {
    let (cos2, sin2) = (cos * cos, 1.0 - cos * cos);
    let real = eta * eta - k * k - 1.0 + cos2;
    let modulus = sqrt(real * real + square(2.0 * eta * k));
    let cross = cos * safe_sqrt(2.0 * (modulus + real));
    let (s, p) = (modulus + cos2, modulus * cos2 + sin2 * sin2);
    let reflected = max(s - cross, 0.0) * p / max((s + cross) * (p + cross * sin2), f32::MIN_POSITIVE);
    if eta > 0.0 { reflected } else { 1.0 }
}

/// The mirror image of `view` about z.
#[inline(always)]
pub(super) fn mirrored(view: Vec3) -> Vec3 {
    Vec3::new(-view.x, -view.y, view.z)
}

/// The mirror image of `view` about `normal`.
#[inline(always)]
pub(super) fn reflect(view: Vec3, normal: Vec3) -> Vec3 {
    normal * (2.0 * view.dot(normal)) - view
}

/// Snell's law at a `normal` on the side of `view`.
#[inline(always)]
pub(super) fn refract(view: Vec3, normal: Vec3, eta: f32, cos_refracted: f32) -> Vec3 {
    (normal * view.dot(normal) - view) * (1.0 / eta) - normal * cos_refracted
}
