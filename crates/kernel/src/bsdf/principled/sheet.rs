//! Glass too thin to bend light, as in glTF's KHR_materials_transmission.

use bytemuck::{Pod, Zeroable};

use super::albedo::{Albedo, separable};
use super::facets::Schlick;
use super::{Base, Lobes, Pick, Substrate, decide};
use crate::bsdf::{Transport, fresnel, same_side, share, upper};
use crate::math::{Rgb, Vec3, max, warp};

/// What its facets do not reflect goes on in the mirror image of their highlight.
#[derive(Clone, Copy, Debug, Pod, Zeroable)]
#[repr(C)]
pub struct Sheet;

/// The colour of what is reflected, or else of what passes, where Fresnel's term has risen so far.
#[inline(always)]
fn tint(base: &Base, reflects: bool, rise: f32) -> Rgb {
    let reflected = base.dielectric().risen(rise);
    if reflects { reflected } else { base.color * max(1.0 - reflected.max_channel(), 0.0) }
}

#[inline(always)]
fn reflection_chance(base: &Base, albedo: Albedo) -> f32 {
    // The fit's error must not starve either side.
    let margin = if base.is_smooth() { 0.0 } else { 0.01 };
    let rise = margin + (1.0 - 2.0 * margin) * albedo.glancing / (1.0 - albedo.lost);
    share(tint(base, true, rise).mean(), tint(base, false, rise).mean())
}

#[inline(always)]
fn on_side(above: Vec3, view: Vec3, reflects: bool) -> Vec3 {
    above.with_z(above.z.copysign(if reflects { view.z } else { -view.z }))
}

/// The choice of a smooth sheet.
#[inline(always)]
pub(super) fn delta(base: &Base, view: Vec3, choice: f32) -> Pick {
    let rise = Schlick::rise(view.z.abs());
    let chance = share(tint(base, true, rise).mean(), tint(base, false, rise).mean());
    let reflects = choice < chance;
    let weight = tint(base, reflects, rise) * (1.0 / if reflects { max(chance, 1e-20) } else { 1.0 - chance });
    Pick { light: on_side(fresnel::mirrored(view), view, reflects), eta: 1.0, is_lost: false, is_delta: true, weight }
}

impl Substrate for Sheet {
    const TRANSMITS: bool = true;

    #[inline(always)]
    fn lobes(base: &Base, view: Vec3, light: Vec3, _: Transport) -> Lobes {
        let (facets, reflects) = (base.facets::<false>(), same_side(view, light));
        let (view, light) = (upper(view), upper(light));
        let (highlight, albedo) = (facets.highlight(view, light), facets.albedo(view));
        let cosine = warp::cosine_hemisphere_pdf_solid_angle(light);
        let masked = separable(albedo.lost, facets.albedo(light).lost, facets.mean_albedo().mean.lost);
        let chance = reflection_chance(base, albedo);
        Lobes {
            glossy: tint(base, reflects, highlight.rise) * highlight.value
                + tint(base, reflects, Schlick::MEAN_RISE) * (masked * cosine),
            diffuse: Rgb::BLACK,
            pdf_solid_angle: ((1.0 - albedo.lost) * highlight.pdf_solid_angle + albedo.lost * cosine)
                * if reflects { chance } else { 1.0 - chance },
        }
    }

    #[inline(always)]
    fn pick(base: &Base, view: Vec3, choice: f32, square: [f32; 2], _: Transport) -> Pick {
        let (facets, smooth) = (base.facets::<false>(), delta(base, view, choice));
        let albedo = facets.albedo(upper(view));
        let (reflects, choice) = decide(choice, reflection_chance(base, albedo));
        let above =
            if choice < albedo.lost { warp::cosine_hemisphere(square) } else { facets.reflect(upper(view), square) };
        Pick {
            light: if facets.is_smooth { smooth.light } else { on_side(above, view, reflects) },
            is_lost: above.z <= 0.0,
            is_delta: facets.is_smooth,
            ..smooth
        }
    }
}
