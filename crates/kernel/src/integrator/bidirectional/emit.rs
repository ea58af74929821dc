//! Starting paths at the lights.

use bytemuck::Zeroable;

use super::cache::LightVertex;
use super::{Marks, Rivals, Trail};
use crate::film::Batch;
use crate::geometry::Ray;
use crate::integrator::metropolis::Side;
use crate::integrator::next_event;
use crate::light::{Light, LightKind};
use crate::math::{max, square};
use crate::medium::{Tries, UNKNOWN};
use crate::sampler::Purpose;
use crate::stage::{lighting, sampling, stage};
use crate::wave::queue::{self, Path};
use crate::wave::scratch::{CHOICE, LIGHT, OTHER_POINT, PATH, POINT, RAY, TRAIL};
use crate::wave::{Class, Group, Lane, Step, shadow};
use crate::{NONE, SceneView};

/// Gives each new light path its ray.
#[derive(Clone, Copy, Debug)]
pub struct Emit;

impl Step for Emit {
    const NAME: &'static str = "emit";

    #[inline(always)]
    fn run(self, scene: &SceneView, batch: &Batch, _: Class, group: &mut impl Group) {
        if scene.is_mutating() {
            group.run(FollowChain(*batch));
        } else {
            group.run(NamePath(*batch));
        }
        sampling::draw(scene, group, Purpose::Aim);
        group.run(KeepAim);
        sampling::draw(scene, group, Purpose::Camera);
        lighting::choose(scene, group);
        let kinds = scene.features.light_kinds;
        if kinds & LightKind::FLAT != 0 {
            group.run(LeaveFlatLight);
        }
        if kinds & !LightKind::FLAT != 0 || scene.features.textured_lights {
            group.run(LeaveAnyLight);
        }
        next_event::skip(scene, group);
        if scene.features.media {
            group.run(FindMedium);
        }
    }
}

#[inline(always)]
fn begin(lane: &mut Lane, path: Path, trail: Trail, time: f32) {
    lane.set(PATH, path);
    lane.set(TRAIL, trail);
    lane.set(RAY, Ray { time, ..Ray::zeroed() });
}

stage!(
    fn NamePath(scene: &SceneView, lane: &mut Lane, batch: Batch) {
        let (slot, round) = (lane.fresh_slot(), &scene.round);
        let number = batch.locate(slot).0;
        let id = scene.sampler.light_path_id(round.first_path + u64::from(number));
        begin(lane, Path::new(slot, id), Trail::new(number, scene.settings.strategy, false), round.time);
    }
);

stage!(
    #[scalar]
    fn FollowChain(scene: &SceneView, lane: &mut Lane, batch: Batch) {
        let slot = lane.fresh_slot();
        let number = batch.locate(slot).0;
        let (id, state) = scene.round.chains.proposed(number, Side::Light);
        scene.round.cache.vertices.update(number, 1, |vertex| vertex[0].bounces = LightVertex::ABSENT);
        begin(lane, Path::new(slot, id), Trail::new(number, state.strategy, false), state.time);
    }
);

stage!(
    fn KeepAim(_: &SceneView, lane: &mut Lane) {
        lane.set(OTHER_POINT, lane.get(POINT));
    }
);

#[inline(always)]
fn leave(scene: &SceneView, lane: &mut Lane, light: &Light, emission: crate::light::Emission) {
    let (path, trail, unit) = (lane.get(PATH), lane.get(TRAIL), square(scene.round.target.radius));
    let (is_near, is_delta) = (!light.kind.is_in(LightKind::DISTANT), light.kind.is_in(LightKind::DELTA));
    let is_cone = light.kind == LightKind::SPHERE;
    let ray_density = light.ray_density(emission.normal, emission.pdf_solid_angle, 1.0 / emission.pdf_area) * unit;
    // A light sample's density without the squared distance, or without the cone's.
    let cosine = emission.normal.dot(emission.ray.direction).abs();
    let near = if is_delta { unit } else { emission.pdf_area * unit / cosine };
    let far = if is_delta { 1.0 } else { emission.pdf_solid_angle };
    let sampled = if is_near { near } else { far };
    let sampled = if is_cone { 1.0 } else { sampled } * light.probability * scene.settings.light_samples as f32;
    let rivals = Rivals { link: sampled / ray_density, rest: if is_delta { 0.0 } else { 1.0 / ray_density } };

    let marks =
        Marks::SPECULAR.with(Marks::NEAR, is_near).with(Marks::CONE, is_cone).with(Marks::DELTA_LIGHT, is_delta);
    let brightest = emission.weight.max_channel();
    let power = brightest / light.probability;
    let is_wanted = (power > 0.0) & (power < f32::INFINITY) & (trail.strategy.light_vertices > 1);
    lane.set(queue::RAY, Ray { length: if is_wanted { Ray::UNBOUNDED } else { 0.0 }, ..emission.ray });
    lane.set(queue::PATH, Path { throughput: emission.weight / max(brightest, f32::MIN_POSITIVE), ..path });
    lane.set(queue::TRAIL, Trail { rivals, power, light: lane.get(CHOICE), marks, ..trail });
}

#[inline(always)]
fn squares(lane: &Lane) -> ([f32; 2], [f32; 2], f32) {
    let ([u, v, _, side], [x, y, ..]) = (lane.get(POINT), lane.get(OTHER_POINT));
    ([u, v], [x, y], side)
}

stage!(
    /// The commonest case, vectorised.
    fn LeaveFlatLight(scene: &SceneView, lane: &mut Lane) {
        let (light, (place, aim, side)) = (lane.get(LIGHT), squares(lane));
        let point = crate::light::area::flat_point(&light, place);
        leave(scene, lane, &light, light.surface_emission(point, side, aim, lane.get(RAY).time));
    }
);

stage!(
    #[scalar]
    fn LeaveAnyLight(scene: &SceneView, lane: &mut Lane) {
        let (light, (place, aim, side)) = (lane.get(LIGHT), squares(lane));
        if !light.kind.is_in(LightKind::FLAT) || light.texture != NONE {
            let emission = scene.sample_emission(&light, &scene.round.target, lane.get(RAY).time, place, side, aim);
            leave(scene, lane, &light, emission);
        }
    }
);

stage!(
    #[scalar]
    /// A light that names no medium, in a scene with boundaries, sends a probe along its ray to find out.
    fn FindMedium(scene: &SceneView, lane: &mut Lane) {
        let (light, mut ray, atmosphere) = (lane.get(LIGHT), lane.get(queue::RAY), scene.media.atmosphere);
        ray.medium = if scene.features.boundaries { UNKNOWN } else { atmosphere };
        if light.kind.is_in(LightKind::DISTANT) {
            // What reaches the start of the ray has come through all the atmosphere behind it.
            ray.medium = atmosphere;
            let behind = Ray { direction: -ray.direction, length: Ray::UNBOUNDED, ..ray };
            let (path, kept) = (lane.get(queue::PATH), scene.media.fly(&behind, Tries::passing(0)).weight);
            lane.set(queue::PATH, Path { throughput: path.throughput * kept, ..path });
        } else if light.primitive != NONE {
            let named = scene.boundary(light.primitive).side(!light.leaves_behind(lane.get(POINT)[3]));
            ray.medium = if named == UNKNOWN { ray.medium } else { named };
        }
        lane.set(queue::RAY, ray);
        if ray.medium == UNKNOWN {
            lane.set_shadow(0, shadow::RAY, ray);
        }
    }
);
