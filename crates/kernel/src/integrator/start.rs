//! Starting paths at the camera.

use super::{absorption, next_event};
use crate::SceneView;
use crate::film::{Batch, Filter, FilterShape};
use crate::geometry::Ray;
use crate::math::{Rgb, Vec2};
use crate::sampler::Purpose;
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
        group.run(NameSample(*batch));
        let camera_moves = !scene.camera_sweeps.is_empty();
        let anything_moves = camera_moves || !scene.sweeps.is_empty();
        if anything_moves {
            sampling::draw(scene, group, Purpose::Time);
            group.run(KeepTime);
        }
        sampling::draw(scene, group, Purpose::Camera);
        match scene.filter.shape {
            FilterShape::Box => group.run(FilterByBox),
            FilterShape::Tent => group.run(FilterByTent),
            FilterShape::Gaussian => group.run(FilterByGaussian),
        }
        if camera_moves {
            group.run(LeaveMovingCamera);
        } else {
            group.run(LeaveCamera);
        }
        if anything_moves {
            group.run(StampTime);
        }
        if scene.features.absorption {
            group.run(absorption::Immerse);
        }
        next_event::skip(scene, group);
    }
}

stage!(
    fn NameSample(scene: &SceneView, lane: &mut Lane, batch: Batch) {
        let slot = lane.fresh_slot();
        let (place, index) = batch.locate(slot);
        let pixel = *scene.pixels.at(place);
        let id = scene.sampler.id(pixel, index);
        let path = Path {
            slot,
            id,
            bounces: 0,
            throughput: Rgb::WHITE,
            pdf_solid_angle: f32::INFINITY,
            eta: 1.0,
            passed: 0.0,
        };
        lane.set(FILM_POINT, Vec2::new((pixel & 0xffff) as i32 as f32, (pixel >> 16) as i32 as f32) + 0.5);
        lane.set(PATH, path);
        lane.set(queue::PATH, path);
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
