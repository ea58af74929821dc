//! Rough glass (Walter et al. 2007, "Microfacet Models for Refraction through Rough Surfaces").

use core::marker::PhantomData;

use bytemuck::{Pod, Zeroable};

use super::{Alpha, BsdfSample, BsdfValue, Dielectric, Input, Microfacets, Scatter, Transport, fresnel, same_side};
use crate::math::{Direction, Rgb, Vec3, max, square};

/// Facets of a [`Dielectric`], with the distribution `D`.
#[derive(Clone, Copy, Debug, Pod, Zeroable)]
#[repr(transparent)]
pub struct RoughDielectric<D>(Parameters, PhantomData<D>);

#[derive(Clone, Copy, Debug, Pod, Zeroable)]
#[repr(C)]
struct Parameters {
    glass: Dielectric,
    alpha: Alpha,
}

/// The facet that joins two directions.
#[derive(Clone, Copy)]
struct Facet {
    /// On the same side of the surface as `view`.
    normal: Vec3,
    /// Its Fresnel term.
    reflected: f32,
    /// Whether it reflects `view`, or refracts it.
    reflects: bool,
}

impl<D: Microfacets> RoughDielectric<D> {
    /// As [`Dielectric::new`], with the roughness along the tangent and across it. An `ior` of 1 bends no light,
    /// which only the smooth model can express.
    #[inline(always)]
    pub fn new(ior: f32, reflectance: Rgb, transmittance: Rgb, alpha: [f32; 2]) -> Self {
        let glass = Dielectric::new(ior, reflectance, transmittance);
        Self(Parameters { glass, alpha: Alpha::new(alpha) }, PhantomData)
    }

    #[inline(always)]
    fn bounce(&self, view: Vec3, light: Vec3, facet: Facet, transport: Transport) -> BsdfSample {
        let (Parameters { glass, alpha }, Facet { normal, reflected, reflects }) = (self.0, facet);
        let (eta, cos_view, cos_light) = (glass.eta(view), view.dot(normal), light.dot(normal));
        // The chance of the lobe, times cos_view, times the Jacobian from normals to directions (equations 14, 17).
        let spread = max(square(cos_view + eta * cos_light), 1e-14);
        let refraction = (1.0 - reflected) * cos_view * eta * eta * -cos_light / spread;
        let lobe = if reflects { 0.25 * reflected } else { refraction };
        let pdf_solid_angle = lobe * D::density(alpha, normal) / D::facing_area(alpha, view);
        let passes = (cos_view > 0.0) & (reflects == same_side(view, light)) & (pdf_solid_angle > 0.0);
        BsdfSample {
            light,
            weight: glass.weight(reflects, eta, transport) * if passes { D::unmasked(alpha, light) } else { 0.0 },
            pdf_solid_angle: if passes { pdf_solid_angle } else { 0.0 },
            eta: if reflects { 1.0 } else { eta },
        }
    }
}

impl<D: Microfacets> Scatter for RoughDielectric<D> {
    const TRANSMITS: bool = true;

    #[inline(always)]
    fn eval(&self, view: Vec3, light: Vec3, transport: Transport) -> BsdfValue {
        let (reflects, eta) = (same_side(view, light), self.0.glass.eta(view));
        let half = (view + light * if reflects { 1.0 } else { eta }).unit_or(Vec3::Z);
        let normal = if same_side(view, half) { half } else { -half };
        // Near the critical angle, only the ray on the thinner side tells the Fresnel term precisely.
        let (ray, eta) = if reflects | (eta > 1.0) { (view, eta) } else { (-light, 1.0 / eta) };
        let reflected = fresnel::dielectric(ray.dot(normal), eta).reflected;
        self.bounce(view, light, Facet { normal, reflected, reflects }, transport).value()
    }

    #[inline(always)]
    fn sample(&self, view: Vec3, choice: f32, square: [f32; 2], transport: Transport) -> BsdfSample {
        let (side, eta) = (1.0_f32.copysign(view.z), self.0.glass.eta(view));
        let normal = D::sample_visible(self.0.alpha, view * side, square) * side;
        let crossing = fresnel::dielectric(view.dot(normal), eta);
        let reflects = choice < crossing.reflected;
        let refracted = fresnel::refract(view, normal, eta, crossing.cos_refracted);
        let light = if reflects { fresnel::reflect(view, normal) } else { refracted }.unit_or(normal);
        self.bounce(view, light, Facet { normal, reflected: crossing.reflected, reflects }, transport)
    }

    #[inline(always)]
    fn set(&mut self, input: Input, value: Rgb) {
        self.0.glass.set(input, value);
        self.0.alpha.set(input, value);
    }
}
