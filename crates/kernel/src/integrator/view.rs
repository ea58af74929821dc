//! Pictures of the geometry that camera rays meet.

use super::View;
use crate::bsdf::Transport;
use crate::film::Batch;
use crate::geometry::Ray;
use crate::math::{Direction, Frame, Rgb, clamp, floor, ln, square, warp};
use crate::sampler::Purpose;
use crate::stage::{material, sampling, stage, surface};
use crate::wave::scratch::{FOUND, HIT, PATH, POINT, PRIMITIVE, RAY, SURFACE};
use crate::wave::{Class, Group, Lane, Moment, Step, queue, shadow};
use crate::{NONE, SceneView};

/// Takes the place of shading, for any [`View`] but that of light.
#[derive(Clone, Copy, Debug)]
pub struct Show;

impl Step for Show {
    const NAME: &'static str = "show";

    #[inline(always)]
    fn run(self, scene: &SceneView, _: &Batch, class: Class, group: &mut impl Group) {
        group.arrive();
        surface::find(scene, group);
        if scene.features.relief && matches!(scene.settings.view, View::Normals | View::Facing) {
            group.run(material::TiltNormal(Transport::Radiance, true));
        }
        if class == Class::ENDING {
            group.run(Paint);
            group.note(Moment::Arrived);
        } else {
            group.note(Moment::Arrived);
            for ray in 0..scene.settings.shadow_rays {
                sampling::draw(scene, group, Purpose::Light(ray));
                group.run(Probe(ray));
            }
            group.run(Wait);
        }
    }
}

stage!(
    /// Paths end at their first hit; for ambient occlusion they stay in the queue until their probes are traced.
    pub(super) fn Classify(scene: &SceneView, lane: &mut Lane) {
        let view = scene.settings.view;
        let has_ray = lane.get(queue::RAY).length > 0.0;
        let shows = (lane.get(queue::HIT).primitive != NONE) | (has_ray & (view == View::TraversalCost));
        let shown = if view == View::AmbientOcclusion { Class::PASSING } else { Class::ENDING };
        lane.set(queue::CLASS, if shows { shown } else { Class::FINISHED });
    }
);

/// Black, blue, red, yellow and white for 1, 4, 16, 64 and 256 steps.
#[inline(always)]
fn heat(steps: f32) -> Rgb {
    let level = ln(steps) / ln(4.0);
    let ramp = |start: f32| clamp(level - start, 0.0, 1.0);
    Rgb::new(ramp(1.0), ramp(2.0), ramp(0.0) - ramp(1.0) + ramp(3.0))
}

stage!(
    #[scalar]
    fn Paint(scene: &SceneView, lane: &mut Lane) {
        let (surface, distance) = (lane.get(SURFACE), lane.get(HIT).distance);
        let (u, v) = (surface.uv.x, surface.uv.y);
        let color = match scene.settings.view {
            View::Normals => Rgb::from((surface.shading_normal * 0.5 + 0.5).to_array()),
            View::Uv => Rgb::new(u - floor(u), v - floor(v), 0.0),
            View::TraversalCost => heat(distance),
            View::Facing => {
                Rgb::from(surface.shading_normal.facing(surface.normal.facing(-lane.get(RAY).direction)).to_array())
            }
            View::Position => Rgb::from(surface.position.to_array()),
            View::Object => Rgb::new(number_of(scene, lane) as f32, depth_of(scene, lane), 0.0),
            _ => Rgb::splat(distance / scene.settings.distance),
        };
        lane.set(FOUND, color);
        lane.add_radiance(lane.get(PATH).slot, color);
    }
);

/// The world's own objects count from 1, and each instance has one number after them.
#[inline(always)]
fn number_of(scene: &SceneView, lane: &Lane) -> u32 {
    match lane.get(HIT).instance {
        0 => lane.get(PRIMITIVE).object + 1,
        instance => scene.objects.len() + instance,
    }
}

#[inline(always)]
fn depth_of(scene: &SceneView, lane: &Lane) -> f32 {
    let camera = if scene.camera_sweeps.is_empty() { scene.camera } else { scene.moving_camera(lane.get(RAY).time) };
    let axes = camera.placement.to_world;
    (lane.get(SURFACE).position - axes.origin).dot(axes.z.unit())
}

stage!(
    #[scalar]
    pub(super) fn PaintBackdrop(_: &SceneView, lane: &mut Lane) {
        let path = lane.get(PATH);
        lane.add_radiance(path.slot, path.throughput);
    }
);

stage!(
    #[scalar]
    /// Shows the weight of the ray that was just queued, without refraction's scaling, and ends the path.
    pub(super) fn PaintAlbedo(_: &SceneView, lane: &mut Lane) {
        let (path, ray) = (lane.get(queue::PATH), lane.get(queue::RAY));
        if ray.length > 0.0 {
            lane.add_radiance(path.slot, path.throughput * square(path.eta));
        }
        lane.set(queue::RAY, Ray { length: 0.0, ..ray });
    }
);

stage!(
    fn Probe(scene: &SceneView, lane: &mut Lane, number: u32) {
        let (surface, ray, [u, v, ..]) = (lane.get(SURFACE), lane.get(RAY), lane.get(POINT));
        let outward = surface.normal.facing(-ray.direction);
        let direction = Frame::around(surface.shading_normal.facing(outward)).to_world(warp::cosine_hemisphere([u, v]));
        // A leaning shading normal sends some probes into the surface; they are mirrored out of it.
        let direction = direction - outward * (outward.dot(direction) - outward.dot(direction).abs());
        let origin = surface.origin_towards(outward);
        lane.set_shadow(number, shadow::RAY, Ray { origin, direction, length: scene.settings.distance, ..ray });
        lane.set_shadow(number, shadow::LIGHT, Rgb::splat(1.0 / scene.settings.shadow_rays as f32));
    }
);

stage!(
    fn Wait(_: &SceneView, lane: &mut Lane) {
        lane.set(queue::RAY, Ray { length: 0.0, ..lane.get(RAY) });
        lane.set(queue::PATH, lane.get(PATH));
    }
);
