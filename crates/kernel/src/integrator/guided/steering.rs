//! Drawing a bounce from the cell's mixture or from the model, with the density of both.

use super::{ASKED, SHARE, steers};
use crate::SceneView;
use crate::bsdf::{BsdfSample, BsdfValue};
use crate::math::{ONE_BELOW, Rgb, clamp, select};
use crate::stage::{material, stage};
use crate::wave::scratch::{FRAME, MIXTURE, MODEL_PDF, POINT, RESPONSE, SCATTERED, UNIFORM};
use crate::wave::{Class, Group, Lane};

/// The density of `ASKED`, given the model's own.
#[inline(always)]
fn mixed_pdf(lane: &Lane, model_pdf: f32) -> f32 {
    (1.0 - lane.get(SHARE)) * model_pdf + lane.get(SHARE) * lane.get(MIXTURE).pdf_solid_angle(lane.get(ASKED))
}

/// Gives `RESPONSE` the density with which the direction of `LIGHT_SAMPLE` is really drawn.
#[inline(always)]
pub fn restate_density(scene: &SceneView, class: Class, group: &mut impl Group) {
    if steers(scene, class) {
        group.run(Restate);
    }
}

stage!(
    fn Restate(_: &SceneView, lane: &mut Lane) {
        let response = lane.get(RESPONSE);
        lane.set(RESPONSE, BsdfValue { pdf_solid_angle: mixed_pdf(lane, response.pdf_solid_angle), ..response });
    }
);

/// Leaves the model what the mixture does not take of the third number of `POINT`.
#[inline(always)]
pub fn share_choice(scene: &SceneView, class: Class, group: &mut impl Group) {
    if steers(scene, class) {
        group.run(ShareChoice);
    }
}

/// Draws `SCATTERED` anew where the mixture was chosen, and gives it the density of both.
#[inline(always)]
pub fn redraw(scene: &SceneView, class: Class, group: &mut impl Group) {
    if steers(scene, class) {
        group.run(Aim);
        material::evaluate(scene, class, group);
        group.run(Weigh);
    }
}

stage!(
    fn ShareChoice(_: &SceneView, lane: &mut Lane) {
        let ([u, v, choice, spare], share) = (lane.get(POINT), lane.get(SHARE));
        lane.set(UNIFORM, choice);
        lane.set(POINT, [u, v, clamp((choice - share) / (1.0 - share), 0.0, ONE_BELOW), spare]);
    }
);

stage!(
    fn Aim(_: &SceneView, lane: &mut Lane) {
        let ([u, v, ..], choice, share) = (lane.get(POINT), lane.get(UNIFORM), lane.get(SHARE));
        let guided = lane.get(MIXTURE).sample(choice / share, [u, v]);
        lane.set(ASKED, if choice < share { guided } else { lane.get(FRAME).to_world(lane.get(SCATTERED).light) });
    }
);

stage!(
    fn Weigh(_: &SceneView, lane: &mut Lane) {
        let (own, response, share) = (lane.get(SCATTERED), lane.get(RESPONSE), lane.get(SHARE));
        let is_guided = lane.get(UNIFORM) < share;
        let is_delta = !is_guided & (own.pdf_solid_angle == f32::INFINITY);
        let model_pdf = select(is_guided, response.pdf_solid_angle, own.pdf_solid_angle);
        let pdf_solid_angle = mixed_pdf(lane, model_pdf);
        let value = select(is_guided, response.value, own.weight);
        let density = if is_guided { pdf_solid_angle } else { pdf_solid_angle / model_pdf };
        let density = if is_delta { 1.0 - share } else { density };
        let weight = if density > 1e-20 { value * (1.0 / density) } else { Rgb::BLACK };
        let light = select(is_guided, lane.get(FRAME).to_local(lane.get(ASKED)), own.light);
        lane.set(SCATTERED, BsdfSample { light, weight, pdf_solid_angle, eta: if is_guided { 1.0 } else { own.eta } });
        lane.set(MODEL_PDF, model_pdf);
    }
);
