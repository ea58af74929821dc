//! Any blend of metal and plastic.

use bytemuck::{Pod, Zeroable};

use super::albedo::{Albedo, separable};
use super::facets::{Facets, Schlick};
use super::{Base, Lobes, Pick, Substrate};
use crate::bsdf::{Transport, share};
use crate::math::{Rgb, Vec3, max, warp};

/// A highlight, the light that bounces between a metal's facets, and a diffuse lobe under a plastic's.
#[derive(Clone, Copy, Debug, Pod, Zeroable)]
#[repr(transparent)]
pub struct Opaque<const ANISOTROPIC: bool>(());

/// The substrate as seen from one direction.
struct Seen<const ANISOTROPIC: bool> {
    facets: Facets<ANISOTROPIC>,
    fresnel: Schlick,
    albedo: Albedo,
    mean: Albedo,
    /// What leaves the metal of the light that its facets mask.
    rescattered: Rgb,
    /// What leaves the plastic of the light that enters it.
    diffuse: Rgb,
    /// The albedo of those two lobes.
    wide: f32,
    /// That of the highlight.
    narrow: f32,
}

/// The share of light that a plastic's facets do not reflect at once.
#[inline(always)]
fn entering(base: &Base, albedo: Albedo) -> f32 {
    max(1.0 - base.dielectric().reflected(albedo).max_channel(), 0.0)
}

impl<const ANISOTROPIC: bool> Seen<ANISOTROPIC> {
    #[inline(always)]
    fn new(base: &Base, view: Vec3) -> Self {
        let (facets, plastic, metallic) = (base.facets(), base.dielectric(), base.metallic);
        let (albedo, mean) = (facets.albedo(view), facets.mean_albedo().mean);
        let fresnel = Schlick {
            head_on: plastic.head_on * (1.0 - metallic) + base.color * metallic,
            glancing: plastic.glancing * (1.0 - metallic) + metallic,
        };
        // The second and later bounces form a geometric series.
        let each = Schlick { head_on: base.color, glancing: 1.0 }.risen(Schlick::MEAN_RISE);
        let rescattered = each * each * (metallic * (1.0 - mean.lost)) / (Rgb::WHITE - each * mean.lost);
        let diffuse = base.color * ((1.0 - metallic) * base.diffuse_factor);
        let wide = rescattered.mean() * albedo.lost + diffuse.mean() * entering(base, albedo);
        Self { facets, fresnel, albedo, mean, rescattered, diffuse, wide, narrow: fresnel.reflected(albedo).mean() }
    }

    #[inline(always)]
    fn wide_chance(&self) -> f32 {
        share(self.wide, self.narrow)
    }
}

impl<const ANISOTROPIC: bool> Substrate for Opaque<ANISOTROPIC> {
    const TRANSMITS: bool = false;

    #[inline(always)]
    fn lobes(base: &Base, view: Vec3, light: Vec3, _: Transport) -> Lobes {
        let seen = Seen::<ANISOTROPIC>::new(base, view);
        let (highlight, at_light) = (seen.facets.highlight(view, light), seen.facets.albedo(light));
        let cosine = if view.z > 0.0 { warp::cosine_hemisphere_pdf_solid_angle(light) } else { 0.0 };
        let masked = separable(seen.albedo.lost, at_light.lost, seen.mean.lost);
        let entered = separable(entering(base, seen.albedo), entering(base, at_light), entering(base, seen.mean));
        Lobes {
            glossy: seen.fresnel.risen(highlight.rise) * highlight.value + seen.rescattered * (masked * cosine),
            diffuse: seen.diffuse * (entered * cosine),
            pdf_solid_angle: (1.0 - seen.wide_chance()) * highlight.pdf_solid_angle + seen.wide_chance() * cosine,
        }
    }

    #[inline(always)]
    fn pick(base: &Base, view: Vec3, choice: f32, square: [f32; 2], _: Transport) -> Pick {
        let seen = Seen::<ANISOTROPIC>::new(base, view);
        let is_wide = choice < seen.wide_chance();
        Pick {
            light: if is_wide { warp::cosine_hemisphere(square) } else { seen.facets.reflect(view, square) },
            eta: 1.0,
            is_lost: view.z <= 0.0,
            is_delta: seen.facets.is_smooth & !is_wide,
            weight: seen.fresnel.reflected(seen.albedo) * (1.0 / max(1.0 - seen.wide_chance(), 1e-20)),
        }
    }

    #[inline(always)]
    fn spread_chance(base: &Base, view: Vec3) -> f32 {
        let seen = Seen::<ANISOTROPIC>::new(base, view);
        if seen.facets.is_smooth { seen.wide_chance() } else { 1.0 }
    }

    #[inline(always)]
    fn brightness(base: &Base, view: Vec3) -> f32 {
        let seen = Seen::<ANISOTROPIC>::new(base, view);
        seen.wide + seen.narrow
    }

    #[inline(always)]
    fn diffuse_variation(base: &Base) -> f32 {
        let (plastic, albedo) = (base.dielectric(), base.facets::<ANISOTROPIC>().mean_albedo());
        let head_on = plastic.head_on.max_channel();
        // Masking varies by about a fifth of its mean.
        let deviation = (plastic.glancing - head_on) * albedo.glancing_deviation + 0.2 * head_on * albedo.mean.lost;
        deviation / max(entering(base, albedo.mean), 0.1)
    }
}
