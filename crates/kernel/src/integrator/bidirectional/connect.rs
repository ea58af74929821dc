//! Connecting a camera vertex to a light vertex of the cache.

use bytemuck::{Pod, Zeroable};

use super::cache::LightVertex;
use super::{Scales, adjoint};
use crate::SceneView;
use crate::bsdf::{Bsdf, BsdfValue, Transport};
use crate::integrator::{next_event, rounding};
use crate::light::LightSample;
use crate::material::Tilt;
use crate::math::{Direction, Rgb, Vec3, max, square};
use crate::stage::{material, stage};
use crate::wave::scratch::{
    FAR, FRAME, INDEX, LIGHT_SAMPLE, NEAR_SIDE, ONWARD, OTHER_BSDF, OTHER_VIEW, PATH, RESPONSE, REVERSE_PDF, SURFACE,
    TRAIL, VIEW,
};
use crate::wave::{Class, Group, Lane};

/// What the camera vertex of a connection does to its light.
#[derive(Clone, Copy, Debug, Pod, Zeroable)]
#[repr(C)]
pub struct NearSide {
    response: BsdfValue,
    reverse_pdf: f32,
}

/// Sets `FAR` and `OTHER_BSDF` to a light vertex, and `LIGHT_SAMPLE` and `ONWARD` to the way there.
#[inline(always)]
pub(super) fn choose(scene: &SceneView, group: &mut impl Group, ray: u32) {
    let cache = &scene.round.cache;
    if scene.is_mutating() {
        group.run(PickOwn);
    } else {
        group.run(PickAny(ray));
    }
    group.fetch(&cache.vertices.table(), INDEX, FAR);
    group.fetch(&cache.models.table(), INDEX, OTHER_BSDF);
    group.run(Aim);
}

/// Queues the shadow ray, given the camera vertex's `RESPONSE` and `REVERSE_PDF`.
#[inline(always)]
pub(super) fn finish(scene: &SceneView, class: Class, group: &mut impl Group, ray: u32) {
    group.run(TurnToFar);
    group.run(material::SwapModels);
    // A group's light vertices are of any model, so each model is tried on all of them.
    let mut models = scene.features.spread_models;
    while models != 0 {
        material::respond(models.trailing_zeros(), group, Transport::Importance, true);
        models &= models - 1;
    }
    group.run(material::SwapModels);
    group.run(Connect(ray, class.is_opaque()));
}

stage!(
    fn PickOwn(_: &SceneView, lane: &mut Lane) {
        lane.set(INDEX, lane.get(TRAIL).number);
    }
);

stage!(
    fn PickAny(scene: &SceneView, lane: &mut Lane, ray: u32) {
        let (path, tickets) = (lane.get(PATH), scene.round.cache.tickets.table());
        let noise = scene.sampler.noise(path.id, (path.bounces << 12).wrapping_add(ray));
        lane.set(INDEX, tickets.at(((u64::from(noise) * u64::from(tickets.len())) >> 32) as u32).place);
    }
);

stage!(
    fn Aim(_: &SceneView, lane: &mut Lane) {
        let far = lane.get(FAR);
        let offset = far.position - lane.get(SURFACE).position;
        let direction = offset.unit_or(Vec3::Z);
        let (distance, normal) = (offset.dot(direction), far.normal.facing(-direction));
        let sample =
            LightSample { direction, distance, weight: far.power, pdf_solid_angle: 0.0, normal, local: Vec3::ZERO };
        lane.set(LIGHT_SAMPLE, sample);
        lane.set(ONWARD, lane.get(FRAME).to_local(direction));
    }
);

stage!(
    /// Sets the camera vertex's part aside, and readies the light vertex's.
    fn TurnToFar(_: &SceneView, lane: &mut Lane) {
        let far = lane.get(FAR);
        lane.set(NEAR_SIDE, NearSide { response: lane.get(RESPONSE), reverse_pdf: lane.get(REVERSE_PDF) });
        lane.set(OTHER_VIEW, lane.get(VIEW));
        lane.set(VIEW, far.view);
        lane.set(ONWARD, far.frame.to_local(-lane.get(LIGHT_SAMPLE).direction));
    }
);

/// Whether a camera path that arrived from this direction would be shaded as the vertex is, and not through a wall.
#[inline(always)]
fn is_seen_from(far: &LightVertex, direction: Vec3) -> bool {
    let tilt = Tilt { base: far.untilted, tilted: far.frame.normal * far.facing, sides: far.sides, chance: 1.0 };
    let crosses = far.normal.dot(far.frame.to_world(far.view)) * far.normal.dot(direction) < 0.0;
    tilt.is_seen_from(direction) & !(crosses & Bsdf::is_opaque(far.class.model()))
}

stage!(
    fn Connect(scene: &SceneView, lane: &mut Lane, number: u32, opaque: bool) {
        lane.set(VIEW, lane.get(OTHER_VIEW));
        let (far, near, sample) = (lane.get(FAR), lane.get(NEAR_SIDE), lane.get(LIGHT_SAMPLE));
        let (surface, path, trail, response) = (lane.get(SURFACE), lane.get(PATH), lane.get(TRAIL), lane.get(RESPONSE));
        let (scales, cache) = (scene.scales(), &scene.round.cache);

        let per_area = 1.0 / (scene.area_of(sample.distance) * scales.connections);
        let far_cosine = crate::geometry::cosine(far.normal, sample.direction);
        let far_pdf_area = near.response.pdf_solid_angle * far_cosine * per_area;
        let near_pdf_area = response.pdf_solid_angle * surface.cosine(sample.direction) * per_area;
        let light_side = scales.side(far.rivals, far.merge, lane.get(REVERSE_PDF), far_pdf_area);
        let camera_side = scales.side(trail.rivals, scene.merge_area(&surface), near.reverse_pdf, near_pdf_area);
        let (s, t) = (far.bounces.wrapping_add(2), path.bounces + 2);
        let weight = scene.weigh(&trail, s, t, Scales::weight(light_side, camera_side));

        // One vertex of the cache stands for all those of a light path.
        let tries = cache.paths * (scene.settings.shadow_rays - scene.settings.light_samples);
        let share = if scene.is_mutating() { 1.0 } else { cache.tickets.len() as f32 / tries as f32 };
        let geometry = adjoint::correction(far.normal, sample.direction, lane.get(ONWARD).z)
            / max(square(sample.distance), f32::MIN_POSITIVE);
        let brought =
            path.throughput * near.response.value * response.value * (sample.weight * (weight * share * geometry));
        let counts = (far.bounces < scene.settings.max_bounces.wrapping_sub(path.bounces + 1))
            & (weight > 0.0)
            & (sample.distance > 0.0)
            & !rounding::is_left_to_camera(scene, lane, sample.direction)
            & is_seen_from(&far, -sample.direction);
        next_event::queue(lane, number, &sample, far.error, opaque, if counts { brought } else { Rgb::BLACK });
    }
);
