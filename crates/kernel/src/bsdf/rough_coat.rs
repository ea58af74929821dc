//! How much light a rough clear coat lets through, integrated once for each material.

use core::array;

use bytemuck::{Pod, Zeroable};

use super::{Alpha, Microfacets, fresnel};
use crate::math::{Vec3, clamp, max, polynomial, safe_sqrt};

const TERMS: usize = 6;
/// The views lie at even steps of their cosine, from 0 to 1. Mitsuba averages over the same ones, which makes
/// `escaping` 2% higher than its integral; scenes are made for that darker base.
const VIEWS: usize = 64;
const FACETS_PER_VIEW: usize = 64;

/// The share of light from a direction that the coat refracts and does not mask, as a polynomial.
#[derive(Clone, Copy, Debug, Pod, Zeroable)]
#[repr(C)]
pub(super) struct Transmittance {
    coefficients: [f32; TERMS],
    /// The cosine of the critical angle, for an index below 1, or else 0. No polynomial could follow the kink there.
    critical: f32,
}

impl Transmittance {
    /// The value at an angle of this cosine.
    #[inline(always)]
    pub fn at(self, cos: f32) -> f32 {
        clamp(polynomial(Self::variable(cos, self.critical), self.coefficients), 0.0, 1.0)
    }

    /// This gives the polynomial room near the horizon, where transmittance changes fastest.
    #[inline(always)]
    fn variable(cos: f32, critical: f32) -> f32 {
        let height = max(cos - critical, 0.0);
        height / (height + 0.4)
    }

    /// The least-squares fit to a value for each view, by Gauss-Jordan elimination of the normal equations.
    fn fit(critical: f32, values: [f32; VIEWS]) -> Self {
        let mut rows = [[0.0_f64; TERMS + 1]; TERMS];
        for (view, value) in values.into_iter().enumerate() {
            let (x, weight) = (f64::from(Self::variable(cosine(view), critical)), f64::from(cosine(view)) + 0.001);
            let mut terms = [1.0; TERMS + 1];
            (1..TERMS).for_each(|power| terms[power] = terms[power - 1] * x);
            terms[TERMS] = f64::from(value);
            for (row, term) in rows.iter_mut().zip(terms) {
                *row = array::from_fn(|column| row[column] + weight * term * terms[column]);
            }
        }
        for pivot in 0..TERMS {
            // Under a very low index, fewer views pass than there are terms.
            rows[pivot][pivot] += 1e-14;
            let unit = rows[pivot].map(|entry| entry / rows[pivot][pivot]);
            rows = rows.map(|row| array::from_fn(|column| row[column] - row[pivot] * unit[column]));
            rows[pivot] = unit;
        }
        Self { coefficients: rows.map(|row| row[TERMS] as f32), critical }
    }
}

/// A coat's transmittance, and what becomes of diffuse light.
pub(super) struct RoughCoat {
    pub transmittance: Transmittance,
    /// The share from above that is refracted.
    pub entering: f32,
    /// The share from above that is reflected.
    pub reflected: f32,
    /// The share from below that is not reflected.
    pub escaping: f32,
}

impl RoughCoat {
    pub fn measure<D: Microfacets>(ior: f32, alpha: Alpha) -> Self {
        let albedos: [Albedos; VIEWS] = array::from_fn(|view| Albedos::at_view::<D>(ior, alpha, view));
        let diffuse = |part: fn(&Albedos) -> f32| {
            (0..VIEWS).map(|view| 2.0 * cosine(view) * part(&albedos[view])).sum::<f32>() / VIEWS as f32
        };
        // Tilted facets let light in past the smooth coat's critical angle.
        let critical = max(safe_sqrt(1.0 - ior * ior) - 1.5 * alpha.u * ior, 0.0);
        let coat = Self {
            transmittance: Transmittance::fit(critical, albedos.map(|albedos| albedos.refracted)),
            entering: diffuse(|albedos| albedos.refracted),
            reflected: diffuse(|albedos| albedos.reflected),
            escaping: 1.0 - diffuse(|albedos| albedos.reflected_inside),
        };
        if ior < 1.0 { coat.without_gain(ior, &albedos) } else { coat }
    }

    /// Around a critical angle the fit is coarse, so it is lowered until no view scatters more than it receives.
    fn without_gain(mut self, ior: f32, albedos: &[Albedos; VIEWS]) -> Self {
        const STEPS: usize = 4096;
        let cosines = || (0..STEPS).map(|step| (step as f32 + 0.5) / STEPS as f32);
        let reflected = |cos: f32| albedos[(cos * (VIEWS - 1) as f32 + 0.99) as usize].reflected;
        let excess = cosines().map(|cos| self.transmittance.at(cos) + reflected(cos) - 1.0).fold(0.0, max);
        self.transmittance.coefficients[0] -= excess;
        let entering = cosines().map(|cos| 2.0 * cos * self.transmittance.at(cos)).sum::<f32>() / STEPS as f32;
        Self { escaping: max(self.escaping, entering / (ior * ior)), ..self }
    }
}

fn cosine(view: usize) -> f32 {
    view as f32 / (VIEWS - 1) as f32
}

/// The shares of the light from one direction that leave the coat unmasked.
#[derive(Clone, Copy, Default)]
struct Albedos {
    refracted: f32,
    reflected: f32,
    /// Were the light to come from below.
    reflected_inside: f32,
}

impl Albedos {
    /// The mean over visible facets. Each view takes other points, so the fit averages out their errors.
    fn at_view<D: Microfacets>(ior: f32, alpha: Alpha, index: usize) -> Self {
        let view = Vec3::new(safe_sqrt(1.0 - cosine(index) * cosine(index)), 0.0, cosine(index));
        let mut facets = [Self::default(); FACETS_PER_VIEW];
        for (facet, albedos) in facets.iter_mut().enumerate() {
            let u = (facet as f32 + golden(index as u32 + 1)) / FACETS_PER_VIEW as f32;
            let square = [u, 0.5 * golden((index * FACETS_PER_VIEW + facet) as u32 + 1)];
            *albedos = Self::at_facet::<D>(ior, alpha, view, D::sample_visible(alpha, view, square));
        }
        let mean = |part: fn(&Self) -> f32| facets.iter().map(part).sum::<f32>() / FACETS_PER_VIEW as f32;
        Self {
            refracted: mean(|facet| facet.refracted),
            reflected: mean(|facet| facet.reflected),
            reflected_inside: mean(|facet| facet.reflected_inside),
        }
    }

    #[inline(always)]
    fn at_facet<D: Microfacets>(ior: f32, alpha: Alpha, view: Vec3, normal: Vec3) -> Self {
        let crossing = fresnel::dielectric(view.dot(normal), ior);
        let (up, down) = (fresnel::reflect(view, normal), fresnel::refract(view, normal, ior, crossing.cos_refracted));
        let unmasked_up = if up.z > 0.0 { D::unmasked(alpha, up) } else { 0.0 };
        let unmasked_down = if down.z < 0.0 { D::unmasked(alpha, down) } else { 0.0 };
        Self {
            refracted: (1.0 - crossing.reflected) * unmasked_down,
            reflected: crossing.reflected * unmasked_up,
            reflected_inside: fresnel::dielectric(view.dot(normal), 1.0 / ior).reflected * unmasked_up,
        }
    }
}

/// The fractional part of `n` times the golden ratio.
#[inline(always)]
fn golden(n: u32) -> f32 {
    (n.wrapping_mul(0x9e37_79b9) >> 8) as f32 / (1 << 24) as f32
}
