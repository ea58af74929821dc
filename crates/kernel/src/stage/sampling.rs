//! Drawing sample points.

use super::stage;
use crate::SceneView;
use crate::sampler::{Pattern, Purpose};
use crate::wave::scratch::{PATH, POINT};
use crate::wave::{Group, Lane};

/// Sets `POINT` from `PATH`.
#[inline(always)]
pub fn draw(scene: &SceneView, group: &mut impl Group, purpose: Purpose) {
    let purpose = purpose.number();
    match scene.sampler.pattern {
        Pattern::Sobol => group.run(DrawSobol(purpose)),
        Pattern::Independent => group.run(DrawIndependent(purpose)),
        Pattern::Stratified => group.run(DrawStratified(purpose)),
        Pattern::Metropolis => group.run(DrawProposed(purpose)),
    }
}

#[inline(always)]
fn draw_point(scene: &SceneView, lane: &mut Lane, pattern: Pattern, purpose: u32) {
    let path = lane.get(PATH);
    lane.set(POINT, scene.sampler.draw(pattern, path.id, path.bounces, purpose));
}

stage!(
    fn DrawSobol(scene: &SceneView, lane: &mut Lane, purpose: u32) {
        draw_point(scene, lane, Pattern::Sobol, purpose);
    }
);
stage!(
    fn DrawIndependent(scene: &SceneView, lane: &mut Lane, purpose: u32) {
        draw_point(scene, lane, Pattern::Independent, purpose);
    }
);
stage!(
    fn DrawStratified(scene: &SceneView, lane: &mut Lane, purpose: u32) {
        draw_point(scene, lane, Pattern::Stratified, purpose);
    }
);
stage!(
    fn DrawProposed(scene: &SceneView, lane: &mut Lane, purpose: u32) {
        lane.set(POINT, scene.draw_proposed(&lane.get(PATH), purpose));
    }
);
