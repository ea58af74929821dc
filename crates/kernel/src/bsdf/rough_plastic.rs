//! Rough plastic, as in Mitsuba.

use core::marker::PhantomData;

use bytemuck::{Pod, Zeroable};

use super::layers::Layers;
use super::microfacet::{Reflection, halfway};
use super::rough_coat::{RoughCoat, Transmittance};
use super::{Alpha, BsdfSample, BsdfValue, Input, Microfacets, Scatter, Transport, fresnel};
use crate::math::{Rgb, Vec3, max, warp};

/// A diffuse base under a clear coat whose facets have the distribution `D`.
#[derive(Clone, Copy, Debug, Pod, Zeroable)]
#[repr(transparent)]
pub struct RoughPlastic<D>(Parameters, PhantomData<D>);

#[derive(Clone, Copy, Debug, Pod, Zeroable)]
#[repr(C)]
struct Parameters {
    layers: Layers,
    ior: f32,
    alpha: f32,
    transmittance: Transmittance,
    /// Turns (1 − T) / T at a view into the ratio of the coat's albedo to the base's, were both white.
    coat_odds: f32,
}

impl<D: Microfacets> RoughPlastic<D> {
    /// As [`Plastic::new`](super::Plastic::new), with the coat's roughness. It integrates over the coat, so a
    /// texture cannot drive `alpha`. Under an `ior` below 1 the base is only approximate, and errs towards dark.
    pub fn new(ior: f32, color: Rgb, specular: Rgb, nonlinear: bool, alpha: f32) -> Self {
        let alpha = Alpha::new([alpha; 2]);
        let RoughCoat { transmittance, entering, reflected, escaping } = RoughCoat::measure::<D>(ior, alpha);
        let layers = Layers::new(ior, escaping, color, specular, nonlinear);
        let coat_odds = reflected / max((1.0 - entering) * entering, 1e-6);
        Self(Parameters { layers, ior, alpha: alpha.u, transmittance, coat_odds }, PhantomData)
    }

    #[inline(always)]
    fn base_chance(&self, view: Vec3) -> f32 {
        let entering = self.0.transmittance.at(view.z);
        // The floor keeps the fit's error from starving a faint highlight of samples.
        self.0.layers.base_chance(entering, self.0.coat_odds * max(1.0 - entering, 1e-3))
    }
}

impl<D: Microfacets> Scatter for RoughPlastic<D> {
    #[inline(always)]
    fn eval(&self, view: Vec3, light: Vec3, _: Transport) -> BsdfValue {
        let Parameters { layers, ior, transmittance, .. } = self.0;
        let normal = halfway(view, light);
        let coat = Reflection::new::<D>(Alpha::isotropic(self.0.alpha), view, light, normal);
        let off_coat = fresnel::dielectric(view.dot(normal), ior).reflected * coat.weight * coat.pdf_solid_angle;
        let cosine = if view.z > 0.0 { warp::cosine_hemisphere_pdf_solid_angle(light) } else { 0.0 };
        let through_base = transmittance.at(view.z) * transmittance.at(light.z) * cosine;
        let base_chance = self.base_chance(view);
        BsdfValue {
            value: layers.specular * off_coat + layers.base * through_base,
            pdf_solid_angle: (1.0 - base_chance) * coat.pdf_solid_angle + base_chance * cosine,
        }
    }

    #[inline(always)]
    fn sample(&self, view: Vec3, choice: f32, square: [f32; 2], transport: Transport) -> BsdfSample {
        let glossy = fresnel::reflect(view, D::sample_reflecting(Alpha::isotropic(self.0.alpha), view, square));
        let light = if choice < self.base_chance(view) { warp::cosine_hemisphere(square) } else { glossy };
        self.eval(view, light, transport).sampled(light)
    }

    #[inline(always)]
    fn set(&mut self, input: Input, value: Rgb) {
        self.0.layers.set(input, value);
    }

    #[inline(always)]
    fn without_diffuse(&self) -> Self {
        Self(Parameters { layers: self.0.layers.without_base(), ..self.0 }, PhantomData)
    }
}
