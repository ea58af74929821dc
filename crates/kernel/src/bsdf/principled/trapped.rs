//! The light that comes out of a body of glass and that its cover sends back.
//!
//! It leaves nearer the horizon than it came, where the cover passes less. The difference joins the reflection of the
//! facet that let it out. Its way out is measured from that facet, which is reciprocal, and exact for smooth glass.

use super::{Base, Cover};
use crate::bsdf::microfacet::halfway;
use crate::bsdf::{fresnel, same_side, upper};
use crate::math::{Vec3, max, min, safe_sqrt};

/// What a facet reflects of the light that meets it from the side of `view`, and what it gets back beyond that.
#[inline(always)]
fn shares(base: &Base, cover: &Cover, view: Vec3, cos: f32, passing: f32) -> (f32, f32) {
    /// Reflections are sampled by Fresnel's term alone, so this bounds their weight.
    const MOST: f32 = 4.0;
    let crossing = fresnel::dielectric(cos, if view.z.is_sign_negative() { 1.0 / base.ior } else { base.ior });
    let cos_out = min(crossing.cos_refracted, 1.0);
    let leaving = cover.passage(Vec3::new(safe_sqrt(1.0 - cos_out * cos_out), 0.0, cos_out)).to_substrate();
    (crossing.reflected, min((1.0 - crossing.reflected) * max(passing - leaving, 0.0), MOST * crossing.reflected))
}

/// Its value in rough glass, where `passing` is the cover's factor on a reflection between these directions.
#[inline(always)]
pub(super) fn value(base: &Base, cover: &Cover, view: Vec3, light: Vec3, passing: f32) -> f32 {
    let (facets, cos) = (base.facets::<false>(), upper(view).dot(halfway(upper(view), upper(light))));
    let value = facets.highlight(upper(view), upper(light)).value * shares(base, cover, view, cos, passing).1;
    if same_side(view, light) { value } else { 0.0 }
}

/// What it adds to that factor in smooth glass.
#[inline(always)]
pub(super) fn factor(base: &Base, cover: &Cover, view: Vec3, light: Vec3, passing: f32) -> f32 {
    let (reflected, returned) = shares(base, cover, view, view.z.abs(), passing);
    if same_side(view, light) { returned / max(reflected, 1e-20) } else { 0.0 }
}
