//! GGX facets with height-correlated masking (Heitz 2014) and Schlick's Fresnel term, as glTF has them.

use super::albedo::{self, Albedo, MeanAlbedo};
use crate::bsdf::microfacet::halfway;
use crate::bsdf::{Alpha, Ggx, Microfacets, fresnel};
use crate::math::{Rgb, Vec2, Vec3, clamp, square};

/// Reflectance that rises towards the horizon.
#[derive(Clone, Copy)]
pub struct Schlick {
    pub head_on: Rgb,
    /// It is at least `head_on`.
    pub glancing: f32,
}

impl Schlick {
    /// The cosine-weighted mean of [`Schlick::rise`].
    pub const MEAN_RISE: f32 = 1.0 / 21.0;

    /// How far reflectance has risen at an angle of this cosine.
    #[inline(always)]
    pub fn rise(cos: f32) -> f32 {
        let rest = clamp(1.0 - cos, 0.0, 1.0);
        square(square(rest)) * rest
    }

    #[inline(always)]
    pub fn risen(self, rise: f32) -> Rgb {
        self.head_on * (1.0 - rise) + self.glancing * rise
    }

    /// What facets of this albedo reflect in one bounce.
    #[inline(always)]
    pub fn reflected(self, albedo: Albedo) -> Rgb {
        self.head_on * (1.0 - albedo.lost - albedo.glancing) + self.glancing * albedo.glancing
    }
}

/// One bounce off mirror facets.
#[derive(Clone, Copy)]
pub struct Highlight {
    pub value: f32,
    pub pdf_solid_angle: f32,
    /// Of the Fresnel term.
    pub rise: f32,
}

/// A rough or smooth surface. Directions are above it.
#[derive(Clone, Copy)]
pub struct Facets<const ANISOTROPIC: bool> {
    pub alpha: Alpha,
    /// If so, its reflection is a delta.
    pub is_smooth: bool,
    grain: Vec2,
}

impl<const ANISOTROPIC: bool> Facets<ANISOTROPIC> {
    /// `along` is the alpha along `grain`, and is at least `across`.
    #[inline(always)]
    pub fn new(along: f32, across: f32, grain: Vec2) -> Self {
        Self { alpha: Alpha::new([along, across]), is_smooth: along < 1e-4, grain }
    }

    #[inline(always)]
    fn turned(turn: Vec2, direction: Vec3) -> Vec3 {
        if ANISOTROPIC { turn.rotate(direction.truncate()).extend(direction.z) } else { direction }
    }

    #[inline(always)]
    fn along_grain(&self, direction: Vec3) -> Vec3 {
        Self::turned(self.grain.with_y(-self.grain.y), direction)
    }

    /// Nothing, if it is smooth.
    #[inline(always)]
    pub fn highlight(&self, view: Vec3, light: Vec3) -> Highlight {
        let (view, light) = (self.along_grain(view), self.along_grain(light));
        let normal = halfway(view, light);
        let density = 0.25 * Ggx::density(self.alpha, normal);
        let passes = !self.is_smooth & (view.z > 0.0) & (light.z > 0.0);
        Highlight {
            value: if passes { density / hiding_area(self.alpha, view, light) } else { 0.0 },
            pdf_solid_angle: if passes { density / Ggx::reflecting_area(self.alpha, view) } else { 0.0 },
            rise: Schlick::rise(view.dot(normal)),
        }
    }

    /// A reflected direction, which may point below the surface.
    #[inline(always)]
    pub fn reflect(&self, view: Vec3, square: [f32; 2]) -> Vec3 {
        let normal = Self::turned(self.grain, Ggx::sample_reflecting(self.alpha, self.along_grain(view), square));
        if self.is_smooth { fresnel::mirrored(view) } else { fresnel::reflect(view, normal) }
    }

    #[inline(always)]
    pub fn albedo(&self, direction: Vec3) -> Albedo {
        let smooth = Albedo { lost: 0.0, glancing: Schlick::rise(direction.z) };
        let rough = albedo::mirrors::<ANISOTROPIC>(self.alpha, self.along_grain(direction));
        if self.is_smooth { smooth } else { rough }
    }

    #[inline(always)]
    pub fn mean_albedo(&self) -> MeanAlbedo {
        albedo::mean_of_mirrors(self.alpha)
    }
}

/// The cosine at `view` over the masking and shadowing term G₂.
#[inline(always)]
pub fn hiding_area(alpha: Alpha, view: Vec3, light: Vec3) -> f32 {
    Ggx::facing_area(alpha, view) + (Ggx::facing_area(alpha, light) - light.z) * (view.z / light.z)
}
