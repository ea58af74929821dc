//! The camera paths of photon mapping, with and without final gathering.
//!
//! Direct light comes from light samples. Each round has new photons and a smaller radius, so the mean converges
//! (Knaus and Zwicker 2011, "Progressive Photon Mapping: A Probabilistic Approach", which restates Hachisuka and
//! Jensen's stochastic progressive photon mapping).

use super::{WIDE_PDF_SOLID_ANGLE, estimate};
use crate::SceneView;
use crate::bsdf::Transport;
use crate::film::Batch;
use crate::integrator::bidirectional::{Marks, Trail};
use crate::integrator::{Flow, Settings, emitted, next_event, rounding, scatter};
use crate::stage::{material, stage, surface};
use crate::wave::queue::{self, Path};
use crate::wave::scratch::TRAIL;
use crate::wave::{Class, Group, Lane, Step};

/// The path tracer's step, with an estimate from photons in place of the light that wide lobes would find.
#[derive(Clone, Copy, Debug)]
pub struct Gather;

impl Step for Gather {
    const NAME: &'static str = "gather";
    const HAS_TRAIL: bool = true;

    #[inline(always)]
    fn run(self, scene: &SceneView, _: &Batch, class: Class, group: &mut impl Group) {
        group.arrive();
        if class == Class::ESCAPING {
            return emitted::add_sky(scene, group, Flow::Gather);
        }
        surface::find(scene, group);
        emitted::add_surface(scene, class, group, Flow::Gather);
        if class == Class::PASSING {
            next_event::skip(scene, group);
            scatter::pass(scene, group, Flow::Gather);
        } else if class.scatters() {
            rounding::find(scene, class, group);
            material::prepare(scene, class, group, Transport::Radiance);
            next_event::estimate(scene, class, group);
            if !class.is_only_delta() {
                estimate(scene, class, group, Flow::Gather);
            }
            scatter::extend(scene, class, group);
            group.run(Hand);
        }
    }
}

stage!(
    /// Settles what the queued ray may still count, so that nothing counts twice.
    fn Hand(scene: &SceneView, lane: &mut Lane) {
        let (trail, path) = (lane.get(TRAIL), lane.get(queue::PATH));
        let (is_wide, is_delta) = (path.pdf_solid_angle <= WIDE_PDF_SOLID_ANGLE, path.pdf_solid_angle == f32::INFINITY);
        let is_wide = is_wide & !rounding::is_left_to_camera(scene, lane, lane.get(queue::RAY).direction);
        let before_gather = trail.marks.has(Marks::BEFORE_GATHER);
        let is_caustic = trail.marks.has(Marks::SPECULAR) & is_delta;
        let marks = trail.marks.with(Marks::BEFORE_GATHER, before_gather & !is_wide);
        let marks = marks.with(Marks::SPECULAR, is_caustic | (before_gather & is_wide));
        lane.set(queue::TRAIL, Trail { marks, ..trail });

        // At the limit, a ray finds only its share of direct light. With no density, it leaves lamps to the caustic map.
        let bounces = if is_wide & !before_gather { Settings::UNLIMITED } else { path.bounces };
        let pdf_solid_angle = if is_caustic { 0.0 } else { path.pdf_solid_angle };
        lane.set(queue::PATH, Path { bounces, pdf_solid_angle, ..path });
    }
);
