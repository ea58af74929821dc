//! Directions drawn with no regard for the BSDF, to show what importance sampling gains.

use core::f32::consts::{FRAC_1_PI, TAU};

use super::Hemisphere;
use crate::SceneView;
use crate::bsdf::{BsdfSample, BsdfValue, Scatter};
use crate::light::LightSample;
use crate::math::{Rgb, Vec3, warp};
use crate::stage::material::{self, ModelStage, for_model};
use crate::stage::stage;
use crate::wave::scratch::{BSDF, FRAME, LIGHT_SAMPLE, POINT, RESPONSE, SCATTERED, SPREAD_CHANCE, VIEW};
use crate::wave::{Class, Group, Lane};

#[inline(always)]
fn applies(scene: &SceneView, class: Class) -> bool {
    scene.settings.hemisphere != Hemisphere::Bsdf && !class.is_only_delta()
}

/// Gives `RESPONSE` the density with which the direction of `LIGHT_SAMPLE` is really drawn.
#[inline(always)]
pub(super) fn restate_density(scene: &SceneView, class: Class, group: &mut impl Group) {
    if applies(scene, class) {
        for_model(class, group, FindSpreadChance);
        group.run(Restate(class.is_opaque()));
    }
}

/// Draws `SCATTERED` anew, unless it comes from a delta lobe.
#[inline(always)]
pub(super) fn redraw(scene: &SceneView, class: Class, group: &mut impl Group) {
    if applies(scene, class) {
        group.run(Aim(class.is_opaque()));
        material::evaluate(scene, class, group);
        restate_density(scene, class, group);
        group.run(Weigh);
    }
}

#[derive(Clone, Copy)]
struct FindSpreadChance;

impl ModelStage for FindSpreadChance {
    #[inline(always)]
    fn run<M: Scatter>(self, _: &SceneView, lane: &mut Lane) {
        lane.set(SPREAD_CHANCE, lane.get(BSDF.as_type::<M>()).spread_chance(lane.get(VIEW)));
    }
}

stage!(
    fn Aim(scene: &SceneView, lane: &mut Lane, opaque: bool) {
        let [u, v, ..] = lane.get(POINT);
        // The third number has chosen between deltas and other lobes, so the first picks the side too.
        let (is_above, u) = if opaque { (true, u) } else { (u < 0.5, 2.0 * u - f32::from(u >= 0.5)) };
        let is_uniform = scene.settings.hemisphere == Hemisphere::Uniform;
        let Vec3 { x, y, z } = if is_uniform { warp::cone([u, v], 1.0) } else { warp::cosine_hemisphere([u, v]) };
        let local = Vec3::new(x, y, if is_above { z } else { -z });
        lane.set(LIGHT_SAMPLE, LightSample { direction: lane.get(FRAME).to_world(local), ..lane.get(LIGHT_SAMPLE) });
    }
);

stage!(
    fn Restate(scene: &SceneView, lane: &mut Lane, opaque: bool) {
        let cosine = lane.get(FRAME).normal.dot(lane.get(LIGHT_SAMPLE).direction);
        let density =
            if scene.settings.hemisphere == Hemisphere::Uniform { 1.0 / TAU } else { cosine.abs() * FRAC_1_PI };
        let side_chance = if opaque { f32::from(cosine > 0.0) } else { 0.5 };
        let pdf_solid_angle = density * side_chance * lane.get(SPREAD_CHANCE);
        lane.set(RESPONSE, BsdfValue { pdf_solid_angle, ..lane.get(RESPONSE) });
    }
);

stage!(
    fn Weigh(_: &SceneView, lane: &mut Lane) {
        let BsdfValue { value, pdf_solid_angle } = lane.get(RESPONSE);
        let light = lane.get(FRAME).to_local(lane.get(LIGHT_SAMPLE).direction);
        let weight = if pdf_solid_angle > 0.0 { value * (1.0 / pdf_solid_angle) } else { Rgb::BLACK };
        if lane.get(SCATTERED).pdf_solid_angle != f32::INFINITY {
            lane.set(SCATTERED, BsdfSample { light, weight, pdf_solid_angle, eta: 1.0 });
        }
    }
);
