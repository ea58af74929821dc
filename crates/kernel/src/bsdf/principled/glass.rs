//! The boundary of a body of glass.

use bytemuck::{Pod, Zeroable};

use super::albedo::{GlassLoss, separable};
use super::{Base, Lobes, Pick, Substrate, decide};
use crate::bsdf::{Dielectric, Ggx, Microfacets, RoughDielectric, Scatter, Transport, same_side, upper};
use crate::math::{Rgb, Vec3, max, min, square, warp};

/// A [`RoughDielectric`] that loses no light.
///
/// Only the more masked of the two directions counts, which leaves least to make up for. What is masked leaves on
/// either side in proportion to that side's own loss and étendue, which is reciprocal.
#[derive(Clone, Copy, Debug, Pod, Zeroable)]
#[repr(C)]
pub struct Glass;

/// The substrate as seen from one direction.
struct Seen {
    smooth: Dielectric,
    rough: RoughDielectric<Ggx>,
    /// The étendue of the thinner side over that of the denser.
    ratio: f32,
    loss: GlassLoss,
    lost: f32,
}

#[inline(always)]
fn is_in_denser(base: &Base, direction: Vec3) -> bool {
    direction.z.is_sign_negative() == (base.ior > 1.0)
}

impl Seen {
    #[inline(always)]
    fn new(base: &Base, view: Vec3) -> Self {
        let (alpha, ratio) = (base.facets::<false>().alpha.u, square(min(base.ior, 1.0 / base.ior)));
        let loss = GlassLoss::new(alpha, ratio);
        Self {
            smooth: Dielectric::new(base.ior, Rgb::WHITE, base.color),
            rough: RoughDielectric::new(base.ior, Rgb::WHITE, base.color, [alpha; 2]),
            ratio,
            loss,
            lost: loss.at(view, is_in_denser(base, view)),
        }
    }

    #[inline(always)]
    fn wide_chance(&self) -> f32 {
        min(self.lost, 0.7)
    }

    /// The chance that the wide lobe leaves on the thinner side.
    #[inline(always)]
    fn thinner_chance(&self) -> f32 {
        0.4 * self.ratio
    }
}

impl Substrate for Glass {
    const TRANSMITS: bool = true;
    const REFRACTS: bool = true;

    #[inline(always)]
    fn lobes(base: &Base, view: Vec3, light: Vec3, transport: Transport) -> Lobes {
        let (seen, alpha, to_denser) = (Seen::new(base, view), base.facets::<false>().alpha, is_in_denser(base, light));
        let once = seen.rough.eval(view, light, transport);
        let less_masked = max(max(Ggx::unmasked(alpha, view), Ggx::unmasked(alpha, light)), 1e-10);

        let cosine = warp::cosine_hemisphere_pdf_solid_angle(upper(light));
        let (etendue, side_chance) =
            if to_denser { (1.0, 1.0 - seen.thinner_chance()) } else { (seen.ratio, seen.thinner_chance()) };
        let masked = separable(seen.lost, seen.loss.at(light, to_denser), seen.loss.mean()) * etendue * cosine;
        let tint = seen.smooth.weight(same_side(view, light), seen.smooth.eta(view), transport);
        let pdf_solid_angle =
            (1.0 - seen.wide_chance()) * once.pdf_solid_angle + seen.wide_chance() * side_chance * cosine;
        Lobes {
            glossy: if base.is_smooth() { Rgb::BLACK } else { once.value * (1.0 / less_masked) + tint * masked },
            diffuse: Rgb::BLACK,
            pdf_solid_angle: if base.is_smooth() { 0.0 } else { pdf_solid_angle },
        }
    }

    #[inline(always)]
    fn pick(base: &Base, view: Vec3, choice: f32, square: [f32; 2], transport: Transport) -> Pick {
        let (seen, is_delta) = (Seen::new(base, view), base.is_smooth());
        let smooth = seen.smooth.sample(view, choice, square, transport);
        let (is_wide, choice) = decide(choice, seen.wide_chance());
        let once = seen.rough.sample(view, choice, square, transport);
        let above = warp::cosine_hemisphere(square);
        let wide = if (choice < seen.thinner_chance()) == (base.ior > 1.0) { above } else { -above };
        let rough = if is_wide { wide } else { once.light };
        let light = if is_delta { smooth.light } else { rough };
        Pick {
            light,
            eta: if same_side(view, light) { 1.0 } else { seen.smooth.eta(view) },
            is_lost: !is_delta & !is_wide & (once.pdf_solid_angle == 0.0),
            is_delta,
            weight: smooth.weight,
        }
    }
}
