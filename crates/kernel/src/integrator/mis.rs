//! Multiple importance sampling of direct light (Veach and Guibas 1995).

use bytemuck::{Pod, Zeroable};

/// The two strategies' densities for one direction, and the weight of the one that took it.
#[derive(Clone, Copy, Debug, Pod, Zeroable)]
#[repr(C)]
pub struct Weighing {
    /// Of light samples, with the choice of light and the number of shadow rays.
    pub light_pdf_solid_angle: f32,
    /// Of scattering.
    pub scatter_pdf_solid_angle: f32,
    /// The weight.
    pub weight: f32,
}

/// How two strategies share a direction that both can sample.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[repr(u32)]
pub enum Heuristic {
    /// By their squared densities.
    Power,
    /// By their densities.
    Balance,
    /// In halves.
    Uniform,
    /// The light sample takes all.
    LightOnly,
}

impl Heuristic {
    /// The weights of the light sample and of the scattered ray. An infinite density marks a delta.
    #[inline(always)]
    pub fn weights(self, light_pdf: f32, scatter_pdf: f32) -> (f32, f32) {
        let ratio = scatter_pdf / light_pdf;
        let odds = if self == Self::Power { ratio * ratio } else { ratio };
        let odds = if self == Self::Uniform { 1.0 } else { odds };
        let odds =
            if (self == Self::LightOnly) | (scatter_pdf == 0.0) | (light_pdf == f32::INFINITY) { 0.0 } else { odds };
        let out_of_reach = (light_pdf == 0.0) | (scatter_pdf == f32::INFINITY);
        let light = if out_of_reach { 0.0 } else { 1.0 / (1.0 + odds) };
        (light, 1.0 - light)
    }
}
