//! Rough metal (Walter et al. 2007, "Microfacet Models for Refraction through Rough Surfaces").

use core::marker::PhantomData;

use bytemuck::{Pod, Zeroable};

use super::microfacet::{Reflection, halfway};
use super::{Alpha, BsdfSample, BsdfValue, Conductor, Input, Microfacets, Scatter, Transport, fresnel};
use crate::math::{Rgb, Vec3, max};

/// Facets of a [`Conductor`], with the distribution `D`.
#[derive(Clone, Copy, Debug, Pod, Zeroable)]
#[repr(transparent)]
pub struct RoughConductor<D>(Parameters, PhantomData<D>);

#[derive(Clone, Copy, Debug, Pod, Zeroable)]
#[repr(C)]
struct Parameters {
    metal: Conductor,
    alpha: Alpha,
}

impl<D: Microfacets> RoughConductor<D> {
    /// As [`Conductor::new`], with the roughness along the tangent and across it.
    pub fn new(eta: Rgb, k: Rgb, color: Rgb, alpha: [f32; 2]) -> Self {
        Self(Parameters { metal: Conductor::new(eta, k, color), alpha: Alpha::new(alpha) }, PhantomData)
    }

    #[inline(always)]
    fn bounce(&self, view: Vec3, light: Vec3, normal: Vec3) -> BsdfSample {
        let Reflection { weight, pdf_solid_angle } = Reflection::new::<D>(self.0.alpha, view, light, normal);
        BsdfSample { light, weight: self.0.metal.reflectance(view.dot(normal)) * weight, pdf_solid_angle, eta: 1.0 }
    }
}

impl<D: Microfacets> Scatter for RoughConductor<D> {
    const ONLY_HIGHLIGHT: bool = true;

    #[inline(always)]
    fn eval(&self, view: Vec3, light: Vec3, _: Transport) -> BsdfValue {
        self.bounce(view, light, halfway(view, light)).value()
    }

    #[inline(always)]
    fn sample(&self, view: Vec3, _: f32, square: [f32; 2], _: Transport) -> BsdfSample {
        let normal = D::sample_reflecting(self.0.alpha, view, square);
        self.bounce(view, fresnel::reflect(view, normal), normal)
    }

    #[inline(always)]
    fn highlight_width(&self) -> f32 {
        2.0 * max(self.0.alpha.u, self.0.alpha.v)
    }

    #[inline(always)]
    fn set(&mut self, input: Input, value: Rgb) {
        self.0.metal.set(input, value);
        self.0.alpha.set(input, value);
    }
}
