//! What the coat of pbrt-v4's layered materials takes from a diffuse base.
//!
//! Unlike our plastic's, pbrt's coat absorbs, and its walk is cut short. So the base is darkened until as much light
//! comes out.

use std::collections::HashMap;
use std::f32::consts::TAU;

use glam::Vec3;

#[derive(Clone, Copy)]
pub struct Coat {
    pub ior: f32,
    pub alpha: f32,
    /// Straight across it.
    pub optical_depth: f32,
    /// The most times that light meets the base.
    pub base_hits: u32,
}

/// What becomes of light that leaves the base evenly, as shares of it.
#[derive(Clone, Copy, Default)]
struct Fates {
    /// Out through the coat, were it clear.
    escaping: f32,
    /// Out through it.
    surviving: f32,
    /// Back to the base, were the coat clear.
    reflected: f32,
    /// Back to the base.
    returning: f32,
}

/// The coats that have been measured.
#[derive(Default)]
pub struct Coats(HashMap<[u32; 3], Fates>);

impl Coats {
    /// From the albedo of pbrt's base to that of ours.
    pub fn darkening(&mut self, coat: Coat) -> impl Fn(f32) -> f32 + Copy + use<> {
        let key = [coat.ior, coat.alpha, coat.optical_depth].map(f32::to_bits);
        let Fates { escaping, surviving, reflected, returning } = *self.0.entry(key).or_insert_with(|| coat.measure());
        move |albedo| {
            let again = (albedo * returning).min(0.9999);
            let hits = (1.0 - again.powf(coat.base_hits as f32)) / (1.0 - again);
            let gathered = albedo * hits * (surviving / escaping.max(1e-6)).powi(2);
            // Plastic of albedo c gathers c / (1 − c · reflected).
            gathered / (1.0 + gathered * reflected)
        }
    }
}

impl Coat {
    /// By the midpoint rule over the direction from the base and a lattice of GGX's normals (Walter et al. 2007).
    fn measure(self) -> Fates {
        const DIRECTIONS: u16 = 48;
        let facets: u16 = if self.alpha > 0.0 { 89 } else { 1 };
        let lambda = |cos: f32| ((1.0 + self.alpha.powi(2) * (cos.powi(-2) - 1.0).max(0.0)).sqrt() - 1.0) / 2.0;
        let passing = |cos: f32| (-self.optical_depth / cos).exp();
        let mut fates = Fates::default();
        for (step, facet) in (0..DIRECTIONS).flat_map(|step| (0..facets).map(move |facet| (step, facet))) {
            let cos = (f32::from(step) + 0.5) / f32::from(DIRECTIONS);
            let rising = Vec3::new((1.0 - cos * cos).sqrt(), 0.0, cos);
            let share = (f32::from(facet) + 0.5) / f32::from(facets);
            let slope = self.alpha * (share / (1.0 - share)).sqrt();
            let (sin_turn, cos_turn) = (TAU * 0.618_034 * f32::from(facet + step * facets)).sin_cos();
            let normal = Vec3::new(slope * cos_turn, slope * sin_turn, 1.0).normalize();
            let weight = 2.0 * rising.dot(normal).max(0.0) / normal.z / f32::from(DIRECTIONS * facets);
            let unmasked = |leaving: f32| if leaving > 0.0 { 1.0 / (1.0 + lambda(cos) + lambda(leaving)) } else { 0.0 };
            let (back, out) = (-rising.reflect(normal).z, rising.refract(-normal, self.ior));
            let reflected = fresnel(rising.dot(normal), out.dot(normal), self.ior);
            let escaping = weight * (1.0 - reflected) * unmasked(out.z);
            fates.escaping += escaping;
            fates.surviving += escaping * passing(cos);
            fates.reflected += weight * reflected * unmasked(back);
            fates.returning += weight * reflected * unmasked(back) * passing(cos) * passing(back.max(1e-6));
        }
        fates
    }
}

/// The reflectance between the cosines inside and outside, of which the latter is 0 past the critical angle.
fn fresnel(inside: f32, outside: f32, ior: f32) -> f32 {
    let amplitude = |a: f32, b: f32| if a > 0.0 && b > 0.0 { (a - b) / (a + b) } else { 1.0 };
    (amplitude(ior * inside, outside).powi(2) + amplitude(inside, ior * outside).powi(2)) / 2.0
}
