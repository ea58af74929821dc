//! Shading normals on light paths (Veach 1997, section 5.3).
//!
//! A camera path sees the BSDF times the shading cosine towards the light, so a light path must see the same: its
//! throughput takes that cosine over the true one as it arrives, and the reciprocal ratio as it leaves.

use crate::SceneView;
use crate::bsdf::BsdfSample;
use crate::math::{Vec3, max};
use crate::stage::{material, stage};
use crate::wave::queue::Path;
use crate::wave::scratch::{FRAME, PATH, RAY, SCATTERED, SURFACE, TILT, VIEW};
use crate::wave::{Class, Group, Lane};

/// The true cosine of a direction over its shading cosine; 1 in a medium, whose normal is zero.
#[inline(always)]
pub(super) fn correction(normal: Vec3, direction: Vec3, shading_cosine: f32) -> f32 {
    const GRAZING: f32 = 1e-6;
    let ratio = max(normal.dot(direction).abs(), GRAZING) / max(shading_cosine.abs(), GRAZING);
    if normal.length_squared() == 0.0 { 1.0 } else { ratio }
}

/// Puts the part that depends on where the light came from into the throughput of `PATH`.
#[inline(always)]
pub(super) fn arrive(scene: &SceneView, class: Class, group: &mut impl Group) {
    group.run(Arrive);
    if material::has_relief(scene, class) {
        group.run(ArriveOnRelief);
    }
}

/// Puts the rest into the weight of `SCATTERED`.
#[inline(always)]
pub(super) fn leave(scene: &SceneView, class: Class, group: &mut impl Group) {
    group.run(Leave);
    if material::has_relief(scene, class) {
        group.run(LeaveRelief);
    }
}

#[inline(always)]
fn scale_throughput(lane: &mut Lane, factor: f32) {
    let path = lane.get(PATH);
    lane.set(PATH, Path { throughput: path.throughput * factor, ..path });
}

stage!(
    fn Arrive(_: &SceneView, lane: &mut Lane) {
        let ratio = correction(lane.get(SURFACE).normal, lane.get(RAY).direction, lane.get(VIEW).z);
        scale_throughput(lane, 1.0 / ratio);
    }
);

stage!(
    fn ArriveOnRelief(_: &SceneView, lane: &mut Lane) {
        let tilt = lane.get(TILT);
        scale_throughput(lane, tilt.visibility(-lane.get(RAY).direction) / tilt.chance);
    }
);

stage!(
    fn Leave(_: &SceneView, lane: &mut Lane) {
        let scattered = lane.get(SCATTERED);
        let ratio = correction(lane.get(SURFACE).normal, lane.get(FRAME).to_world(scattered.light), scattered.light.z);
        // Refraction does not scale what a light path carries, so roulette has nothing to undo.
        lane.set(SCATTERED, BsdfSample { weight: scattered.weight * ratio, eta: 1.0, ..scattered });
    }
);

stage!(
    fn LeaveRelief(_: &SceneView, lane: &mut Lane) {
        let mut scattered = lane.get(SCATTERED);
        scattered.weight *= f32::from(lane.get(TILT).is_seen_from(lane.get(FRAME).to_world(scattered.light)));
        lane.set(SCATTERED, scattered);
    }
);
