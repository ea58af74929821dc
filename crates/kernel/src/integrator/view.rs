//! Pictures of the geometry that camera rays meet.

use super::View;
use crate::bsdf::Transport;
use crate::film::Batch;
use crate::geometry::Ray;
use crate::math::{Direction, Frame, Rgb, clamp, floor, ln, warp};
use crate::sampler::Purpose;
use crate::stage::{material, sampling, stage, surface};
use crate::wave::scratch::{FOUND, HIT, PATH, POINT, RAY, SURFACE};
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
        if scene.features.relief && scene.settings.view == View::Normals {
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
            _ => Rgb::splat(distance / scene.settings.distance),
        };
        lane.set(FOUND, color);
        lane.add_radiance(lane.get(PATH).slot, color);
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
