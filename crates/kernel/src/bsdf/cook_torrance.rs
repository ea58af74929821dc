//! Facets in V-shaped grooves (Cook and Torrance 1982, "A Reflectance Model for Computer Graphics").

use bytemuck::{Pod, Zeroable};

use super::microfacet::halfway;
use super::paint::Paint;
use super::{Alpha, Beckmann, BsdfSample, BsdfValue, Input, Microfacets, Scatter, Transport, fresnel, share};
use crate::math::{Rgb, Vec3, max, min, safe_sqrt, warp};

/// A diffuse surface with a highlight of Beckmann's distribution that brightens towards grazing angles.
#[derive(Clone, Copy, Debug, Pod, Zeroable)]
#[repr(C)]
pub struct CookTorrance {
    paint: Paint,
    alpha: f32,
}

impl CookTorrance {
    /// `specular` is the facets' reflectance at normal incidence. Both colours are dimmed where their sum exceeds 1,
    /// and the reflectance rises no further than `diffuse` leaves room for.
    pub fn new(diffuse: Rgb, specular: Rgb, alpha: f32) -> Self {
        Self { paint: Paint::new(diffuse, specular), alpha: Alpha::new([alpha; 2]).u }
    }

    #[inline(always)]
    fn reflectance(&self, cos: f32) -> Rgb {
        let (Rgb { r, g, b }, room) = (self.paint.specular(), self.paint.headroom());
        Rgb::new(capped_fresnel(cos, r, room), capped_fresnel(cos, g, room), capped_fresnel(cos, b, room))
    }

    /// Schlick's curve is close enough for choosing a lobe.
    #[inline(always)]
    fn diffuse_chance(&self, view: Vec3) -> f32 {
        let (head_on, slant) = (self.paint.specular().mean(), 1.0 - view.z.abs());
        let rise = if head_on > 0.0 { (slant * slant) * (slant * slant) * slant } else { 0.0 };
        self.paint.diffuse_chance(Rgb::splat(head_on + min(rise, max(self.paint.headroom() - head_on, 0.0))))
    }
}

/// The Fresnel term of the real index that reflects `head_on` at normal incidence, as in the paper.
#[inline(always)]
fn capped_fresnel(cos: f32, head_on: f32, room: f32) -> f32 {
    let amplitude = min(safe_sqrt(head_on), 0.9999);
    min(fresnel::dielectric(cos, (1.0 + amplitude) / (1.0 - amplitude)).reflected, max(head_on, room))
}

impl Scatter for CookTorrance {
    #[inline(always)]
    fn eval(&self, view: Vec3, light: Vec3, _: Transport) -> BsdfValue {
        let normal = halfway(view, light);
        let (cos, height) = (max(view.dot(normal), 1e-10), max(view.z, 1e-10));
        let lobe = Beckmann::density(Alpha::isotropic(self.alpha), normal) / (4.0 * cos * height);
        // The masking term G, times `cos`.
        let (seen, lit) = (min(2.0 * normal.z * height, cos), 2.0 * normal.z * light.z);
        let highlight =
            BsdfValue { value: self.reflectance(cos) * (lobe * min(seen, lit)), pdf_solid_angle: lobe * seen };
        self.paint.add_diffuse(view, light, highlight, self.diffuse_chance(view))
    }

    /// Picks a groove, then one of its two walls by their areas in view (Heitz and d'Eon 2014, "Importance Sampling
    /// Microfacet-Based BSDFs using the Distribution of Visible Normals").
    #[inline(always)]
    fn sample(&self, view: Vec3, choice: f32, square: [f32; 2], transport: Transport) -> BsdfSample {
        let wall = Beckmann::sample_from_above(Alpha::isotropic(self.alpha), square);
        let (opposite, diffuse_chance) = (fresnel::mirrored(wall), self.diffuse_chance(view));
        let wall_chance = (1.0 - diffuse_chance) * share(view.dot(wall), view.dot(opposite));
        let glossy = fresnel::reflect(view, if choice < diffuse_chance + wall_chance { wall } else { opposite });
        let light = if choice < diffuse_chance { warp::cosine_hemisphere(square) } else { glossy };
        self.eval(view, light, transport).sampled(light)
    }

    #[inline(always)]
    fn set(&mut self, input: Input, value: Rgb) {
        self.paint.set(input, value);
        if input == Input::RoughnessU {
            self.alpha = Alpha::new([value.luminance(); 2]).u;
        }
    }

    #[inline(always)]
    fn without_diffuse(&self) -> Self {
        Self { paint: self.paint.without_diffuse(), ..*self }
    }
}
