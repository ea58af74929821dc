//! The stages by which the path tracer follows its [`Guidance`](crate::guiding::Guidance). These find the vertex's cell.

mod notes;
mod roulette;
mod steering;

use core::f32::consts::{FRAC_1_SQRT_2, PI, SQRT_2};
use core::mem::offset_of;

pub(super) use notes::{note, note_shadows};
pub(super) use roulette::{survival, thin_shadow};
pub(super) use steering::{redraw, restate_density, share_choice};

use crate::SceneView;
use crate::film::Batch;
use crate::guiding::{Place, Prospect};
use crate::light::LightSample;
use crate::math::{Direction, Vec2, Vec3, clamp, sqrt};
use crate::stage::{material, stage};
use crate::wave::scratch::*;
use crate::wave::{Class, Column, Group, Lane};

/// The direction for which the model is evaluated.
const ASKED: Column<Vec3> = LIGHT_SAMPLE.field(offset_of!(LightSample, direction));
/// The chance that the mixture draws the direction, once `PROSPECT` is fitted to the vertex.
const SHARE: Column<f32> = PROSPECT.field(offset_of!(Prospect, share));

#[inline(always)]
fn applies(scene: &SceneView) -> bool {
    !scene.guidance.forks.is_empty()
}

#[inline(always)]
fn steers(scene: &SceneView, class: Class) -> bool {
    !scene.guidance.mixtures.is_empty() && !class.is_only_delta()
}

/// Sets `CELL`, what is known of it, and `IMPORTANCE`.
#[inline(always)]
pub(super) fn look_up(scene: &SceneView, batch: &Batch, class: Class, group: &mut impl Group) {
    let guidance = &scene.guidance;
    if !applies(scene) {
        return;
    }
    if !class.is_only_delta() {
        group.run(AskBackwards);
        material::evaluate(scene, class, group);
    }
    group.run(Describe(*batch, class.is_only_delta()));
    for _ in 1..guidance.levels {
        group.fetch(&guidance.forks, INDEX, FORK);
        group.run(TakeFork);
    }
    group.run(NameCell);
    group.fetch(&guidance.prospects, CELL, PROSPECT);
    if steers(scene, class) {
        group.fetch(&guidance.mixtures, CELL, MIXTURE);
        group.run(TurnLobes);
    }
}

stage!(
    /// Halfway between the normal and the viewer's horizon is far from any highlight.
    fn AskBackwards(_: &SceneView, lane: &mut Lane) {
        let view = lane.get(VIEW);
        let squared = view.truncate().length_squared();
        let level = if squared > 1e-12 { view.truncate() * (1.0 / sqrt(squared)) } else { Vec2::X };
        lane.set(ASKED, lane.get(FRAME).to_world(level.extend(1.0_f32.copysign(view.z)) * FRAC_1_SQRT_2));
    }
);

stage!(
    fn Describe(scene: &SceneView, lane: &mut Lane, batch: Batch, only_delta: bool) {
        let (surface, path, guidance) = (lane.get(SURFACE), lane.get(PATH), &scene.guidance);
        let breadth = clamp(lane.get(RESPONSE).pdf_solid_angle * (PI * SQRT_2), 0.0, f32::from(!only_delta));
        let normal = surface.normal.facing(-lane.get(RAY).direction);
        let place = Place { position: surface.position, normal, breadth };
        lane.set(PLACE, place);
        lane.set(INDEX, guidance.forks.at(0).next(&place));
        lane.set(IMPORTANCE, guidance.visits.at(batch.locate(path.slot).0).importance);
        lane.set(OFFERED, 0.0);
    }
);

stage!(
    fn TakeFork(_: &SceneView, lane: &mut Lane) {
        lane.set(INDEX, lane.get(FORK).next(&lane.get(PLACE)));
    }
);

stage!(
    fn NameCell(scene: &SceneView, lane: &mut Lane) {
        lane.set(CELL, scene.guidance.forks.at(lane.get(INDEX)).cell());
    }
);

stage!(
    fn TurnLobes(_: &SceneView, lane: &mut Lane) {
        let place = lane.get(PLACE);
        lane.set(MIXTURE, lane.get(MIXTURE).seen_from(place.position));
        lane.set(SHARE, lane.get(SHARE) * place.breadth);
    }
);
