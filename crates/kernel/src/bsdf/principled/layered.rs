//! A substrate under its layers.

use core::marker::PhantomData;

use bytemuck::{Pod, Zeroable};

use super::cover::Passage;
use super::{Base, Cover, Pick, Substrate, decide, trapped};
use crate::bsdf::{BsdfSample, BsdfValue, Input, Scatter, Transport, same_side, share, upper};
use crate::math::{Rgb, Vec3, max, min, warp};

/// The substrate `S` under a [`Cover`], which is on both sides of one that transmits.
///
/// A diffuse lobe gets all the light that the layers pass. Other lobes are dimmed by the lesser passage of their two
/// directions, which is reciprocal, exact for a mirror, and loses a little where they are rough. Glass gets
/// back what is [trapped] in it.
#[derive(Clone, Copy, Debug, Pod, Zeroable)]
#[repr(transparent)]
pub struct Layered<S>(Parameters, PhantomData<S>);

#[derive(Clone, Copy, Debug, Pod, Zeroable)]
#[repr(C)]
struct Parameters {
    base: Base,
    cover: Cover,
}

/// Of sampling each layer.
#[derive(Clone, Copy)]
struct Chances {
    coat: f32,
    sheen: f32,
    substrate: f32,
}

impl<S: Substrate> Layered<S> {
    /// From its parameters.
    pub fn new(base: Base, cover: Cover) -> Self {
        Self(Parameters { base, cover }, PhantomData)
    }

    /// The direction as the layers see it, which is from above unless they are on the other side only.
    #[inline(always)]
    fn facing(direction: Vec3) -> Vec3 {
        if S::TRANSMITS { upper(direction) } else { direction }
    }

    #[inline(always)]
    fn sheen_color(&self) -> Rgb {
        self.0.cover.sheen_color * self.0.base.diffuse_factor
    }

    #[inline(always)]
    fn chances(&self, view: Vec3, passage: Passage) -> Chances {
        let Parameters { base, cover } = &self.0;
        // The floors keep a fit's error from starving a layer of samples.
        let sheen = max(passage.off_sheen * base.diffuse_factor, 0.05 * self.sheen_color().max_channel());
        let substrate = max(S::brightness(base, view) * (1.0 - passage.off_sheen), 1e-3);
        let under = (sheen + substrate) * max(1.0 - passage.off_coat, 1e-3);
        let coat = share(passage.off_coat * cover.coat_gain, under * cover.under_gain);
        let sheen = (1.0 - coat) * share(sheen, substrate);
        Chances { coat, sheen, substrate: max(1.0 - coat - sheen, 0.0) }
    }
}

impl<S: Substrate> Scatter for Layered<S> {
    const TRANSMITS: bool = S::TRANSMITS;

    #[inline(always)]
    fn eval(&self, view: Vec3, light: Vec3, transport: Transport) -> BsdfValue {
        let Parameters { base, cover } = &self.0;
        let (inward, outward) = (cover.passage(upper(view)), cover.passage(upper(light)));
        let (chances, lobes) = (self.chances(view, inward), S::lobes(base, view, light, transport));
        let reflects = f32::from(same_side(view, light) & (Self::facing(view).z > 0.0));
        let (entering, leaving) = (inward.to_substrate(), outward.to_substrate());
        let trapped = if S::REFRACTS { trapped::value(base, cover, view, light, min(entering, leaving)) } else { 0.0 };
        let (view, light) = (upper(view), upper(light));

        let under = lobes.glossy * min(entering, leaving)
            + lobes.diffuse * (entering * leaving / cover.escaping(S::diffuse_variation(base)))
            + self.sheen_color()
                * (cover.sheen(view, light) * (1.0 - max(inward.off_coat, outward.off_coat)) * reflects);
        let under = if S::REFRACTS { under + trapped } else { under };
        let coat = cover.facets().highlight(view, light);
        let layers_pdf =
            chances.coat * coat.pdf_solid_angle + chances.sheen * warp::cosine_hemisphere_pdf_solid_angle(light);
        BsdfValue {
            value: under * cover.under_gain + cover.reflectance(coat.rise) * coat.value * cover.coat_gain * reflects,
            pdf_solid_angle: layers_pdf * reflects + chances.substrate * lobes.pdf_solid_angle,
        }
    }

    #[inline(always)]
    fn sample(&self, view: Vec3, choice: f32, square: [f32; 2], transport: Transport) -> BsdfSample {
        let Parameters { base, cover } = &self.0;
        let inward = cover.passage(upper(view));
        let chances = self.chances(view, inward);
        let (on_coat, (on_layer, choice)) = (choice < chances.coat, decide(choice, chances.coat + chances.sheen));

        let below = S::pick(base, view, choice, square, transport);
        let above = if on_coat { cover.facets().reflect(upper(view), square) } else { warp::cosine_hemisphere(square) };
        let light = if on_layer { above.with_z(above.z.copysign(view.z)) } else { below.light };
        let passing = min(inward.to_substrate(), cover.passage(upper(light)).to_substrate());
        let passing = if S::REFRACTS { passing + trapped::factor(base, cover, view, light, passing) } else { passing };
        let pick = Pick {
            light,
            eta: if on_layer { 1.0 } else { below.eta },
            is_lost: on_layer & ((above.z <= 0.0) | (Self::facing(view).z <= 0.0)) | !on_layer & below.is_lost,
            is_delta: on_coat & cover.facets().is_smooth | !on_layer & below.is_delta,
            weight: if on_coat {
                Rgb::splat(inward.off_coat * cover.coat_gain / max(chances.coat, 1e-20))
            } else {
                below.weight * (passing * cover.under_gain / max(chances.substrate, 1e-10))
            },
        };
        pick.sample(self.eval(view, light, transport))
    }

    #[inline(always)]
    fn set(&mut self, input: Input, value: Rgb) {
        self.0.base.set(input, value);
        self.0.cover.set(input, value);
    }

    #[inline(always)]
    fn spread_chance(&self, view: Vec3) -> f32 {
        let Parameters { base, cover } = &self.0;
        let chances = self.chances(view, cover.passage(upper(view)));
        chances.coat * f32::from(!cover.facets().is_smooth)
            + chances.sheen
            + chances.substrate * S::spread_chance(base, view)
    }

    #[inline(always)]
    fn without_diffuse(&self) -> Self {
        Self(Parameters { base: self.0.base.without_diffuse(), ..self.0 }, PhantomData)
    }
}
