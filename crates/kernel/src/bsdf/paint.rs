//! What the classic models share: a Lambertian lobe, and a highlight added to it.

use bytemuck::{Pod, Zeroable};

use super::{BsdfValue, Input, share};
use crate::math::{Rgb, Vec3, max, warp};

/// The colours of the two lobes, as they were given.
#[derive(Clone, Copy, Debug, Pod, Zeroable)]
#[repr(C)]
pub(super) struct Paint {
    diffuse: Rgb,
    specular: Rgb,
    /// 1, or 0 once the diffuse lobe is removed. Its colour stays, since it limits the highlight.
    diffuse_factor: f32,
}

impl Paint {
    pub fn new(diffuse: Rgb, specular: Rgb) -> Self {
        Self { diffuse, specular, diffuse_factor: 1.0 }
    }

    /// Dims both colours alike where their sum exceeds 1 in any channel.
    #[inline(always)]
    fn dimming(&self) -> f32 {
        1.0 / max((self.diffuse + self.specular).max_channel(), 1.0)
    }

    #[inline(always)]
    fn diffuse(&self) -> Rgb {
        self.diffuse * (self.dimming() * self.diffuse_factor)
    }

    /// The highlight's colour.
    #[inline(always)]
    pub fn specular(&self) -> Rgb {
        self.specular * self.dimming()
    }

    /// The share of light that the diffuse lobe leaves in every channel.
    #[inline(always)]
    pub fn headroom(&self) -> f32 {
        1.0 - self.diffuse.max_channel() * self.dimming()
    }

    /// The chance of sampling the diffuse lobe beside a highlight of about this albedo.
    #[inline(always)]
    pub fn diffuse_chance(&self, highlight: Rgb) -> f32 {
        share(self.diffuse().mean(), highlight.mean())
    }

    /// Both lobes, given the highlight by itself.
    #[inline(always)]
    pub fn add_diffuse(&self, view: Vec3, light: Vec3, highlight: BsdfValue, diffuse_chance: f32) -> BsdfValue {
        let cosine = warp::cosine_hemisphere_pdf_solid_angle(light);
        let value = highlight.value + self.diffuse() * cosine;
        let pdf_solid_angle = (1.0 - diffuse_chance) * highlight.pdf_solid_angle + diffuse_chance * cosine;
        if (view.z > 0.0) & (light.z > 0.0) { BsdfValue { value, pdf_solid_angle } } else { BsdfValue::NONE }
    }

    #[inline(always)]
    pub fn set(&mut self, input: Input, value: Rgb) {
        match input {
            Input::Color => self.diffuse = value,
            Input::Specular => self.specular = value,
            _ => {}
        }
    }

    #[inline(always)]
    pub fn without_diffuse(&self) -> Self {
        Self { diffuse_factor: 0.0, ..*self }
    }
}
