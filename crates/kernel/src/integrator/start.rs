//! Starting paths at the camera.

use super::metropolis::Side;
use super::{LightVertex, Trail, next_event};
use crate::SceneView;
use crate::film::{Batch, Filter, FilterShape};
use crate::geometry::Ray;
use crate::math::Vec2;
use crate::sampler::{Purpose, SampleId};
use crate::stage::{sampling, stage};
use crate::wave::queue::{self, Path};
use crate::wave::scratch::{FILM_POINT, PATH, POINT, TIME};
use crate::wave::{Class, Group, Lane, Step};

/// Gives each new path its camera ray.
#[derive(Clone, Copy, Debug)]
pub struct Start;

impl Step for Start {
    const NAME: &'static str = "start";

    #[inline(always)]
    fn run(self, scene: &SceneView, batch: &Batch, _: Class, group: &mut impl Group) {
        let camera_moves = !scene.camera_sweeps.is_empty();
        let anything_moves = camera_moves || !scene.sweeps.is_empty();
        if scene.is_mutating() {
            group.run(FollowChain(*batch));
            sampling::draw(scene, group, Purpose::Camera);
        } else {
            sample_pixel(scene, batch, group, anything_moves);
        }
        if camera_moves {
            group.run(LeaveMovingCamera);
        } else {
            group.run(LeaveCamera);
        }
        if anything_moves {
            group.run(StampTime);
        }
        if scene.features.media {
            group.run(Immerse);
        }
        if scene.is_mutating() && scene.round.chains.multiplexed {
            group.run(SpareNeedless);
        }
        next_event::skip(scene, group);
    }
}

/// Sets `PATH`, `FILM_POINT`, the lens's `POINT`, and `TIME` if it is needed.
#[inline(always)]
fn sample_pixel(scene: &SceneView, batch: &Batch, group: &mut impl Group, anything_moves: bool) {
    if scene.guidance.visits.is_empty() {
        group.run(NameSample(*batch));
    } else {
        group.run(NameVisit(*batch));
    }
    if scene.settings.flow.has_trail() {
        group.run(JoinRound);
    } else if anything_moves {
        sampling::draw(scene, group, Purpose::Time);
        group.run(KeepTime);
    }
    sampling::draw(scene, group, Purpose::Camera);
    if scene.settings.view.is_unfiltered() {
        return group.run(TakeMiddle);
    }
    match scene.filter.shape {
        FilterShape::Box => group.run(FilterByBox),
        FilterShape::Tent => group.run(FilterByTent),
        FilterShape::Gaussian => group.run(FilterByGaussian),
    }
}

stage!(
    #[scalar]
    /// Of the lens and of the exposure.
    fn TakeMiddle(_: &SceneView, lane: &mut Lane) {
        lane.set(POINT, [0.5; 4]);
        lane.set(TIME, 0.5);
    }
);

stage!(
    fn JoinRound(scene: &SceneView, lane: &mut Lane) {
        lane.set(queue::TRAIL, Trail::new(0, scene.settings.strategy, scene.settings.final_gather));
        lane.set(TIME, scene.round.time);
    }
);

stage!(
    #[scalar]
    fn FollowChain(scene: &SceneView, lane: &mut Lane, batch: Batch) {
        let slot = lane.fresh_slot();
        let number = batch.locate(slot).0;
        let (id, state) = scene.round.chains.proposed(number, Side::Camera);
        lane.set(PATH, Path::new(slot, id));
        lane.set(queue::PATH, Path::new(slot, id));
        lane.set(queue::TRAIL, Trail::new(number, state.strategy, false));
        lane.set(FILM_POINT, state.film);
        lane.set(TIME, state.time);
    }
);

stage!(
    #[scalar]
    /// Ends a chain's camera path if its strategy has none, or its light path has fallen short.
    fn SpareNeedless(scene: &SceneView, lane: &mut Lane) {
        let Trail { number, strategy, .. } = lane.get(queue::TRAIL);
        let is_alone =
            strategy.light_vertices > 1 && scene.round.cache.vertices.get(number).bounces == LightVertex::ABSENT;
        if strategy.camera_vertices == 1 || is_alone {
            lane.set(queue::RAY, Ray { length: 0.0, ..lane.get(queue::RAY) });
        }
    }
);

stage!(
    fn Immerse(scene: &SceneView, lane: &mut Lane) {
        lane.set(queue::RAY, Ray { medium: scene.media.at_camera, ..lane.get(queue::RAY) });
    }
);

#[inline(always)]
fn name(lane: &mut Lane, pixel: u32, id: SampleId) {
    let path = Path::new(lane.fresh_slot(), id);
    lane.set(FILM_POINT, Vec2::new((pixel & 0xffff) as i32 as f32, (pixel >> 16) as i32 as f32) + 0.5);
    lane.set(PATH, path);
    lane.set(queue::PATH, path);
}

stage!(
    fn NameSample(scene: &SceneView, lane: &mut Lane, batch: Batch) {
        let (place, index) = batch.locate(lane.fresh_slot());
        let pixel = *scene.pixels.at(place);
        name(lane, pixel, scene.sampler.id(pixel, index));
    }
);

stage!(
    fn NameVisit(scene: &SceneView, lane: &mut Lane, batch: Batch) {
        let (place, index) = batch.locate(lane.fresh_slot());
        let visit = scene.guidance.visits.at(place);
        name(lane, visit.pixel, scene.sampler.id(visit.pixel, index).varied(visit.variation));
    }
);

#[inline(always)]
fn filter(scene: &SceneView, lane: &mut Lane, shape: FilterShape) {
    let ([x, y, ..], filter) = (lane.get(POINT), Filter { shape, ..scene.filter });
    lane.set(FILM_POINT, lane.get(FILM_POINT) + Vec2::new(filter.offset(x), filter.offset(y)));
}

stage!(
    fn FilterByBox(scene: &SceneView, lane: &mut Lane) {
        filter(scene, lane, FilterShape::Box);
    }
);
stage!(
    fn FilterByTent(scene: &SceneView, lane: &mut Lane) {
        filter(scene, lane, FilterShape::Tent);
    }
);
stage!(
    fn FilterByGaussian(scene: &SceneView, lane: &mut Lane) {
        filter(scene, lane, FilterShape::Gaussian);
    }
);

stage!(
    fn LeaveCamera(scene: &SceneView, lane: &mut Lane) {
        let [.., u, v] = lane.get(POINT);
        lane.set(queue::RAY, scene.camera.ray(lane.get(FILM_POINT), [u, v]));
    }
);

stage!(
    fn KeepTime(_: &SceneView, lane: &mut Lane) {
        lane.set(TIME, lane.get(POINT)[0]);
    }
);

stage!(
    fn LeaveMovingCamera(scene: &SceneView, lane: &mut Lane) {
        let [.., u, v] = lane.get(POINT);
        lane.set(queue::RAY, scene.moving_camera(lane.get(TIME)).ray(lane.get(FILM_POINT), [u, v]));
    }
);

stage!(
    fn StampTime(_: &SceneView, lane: &mut Lane) {
        lane.set(queue::RAY, Ray { time: lane.get(TIME), ..lane.get(queue::RAY) });
    }
);
