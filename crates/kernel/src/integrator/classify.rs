//! After tracing: banking the light of shadow rays, and deciding what each path needs next.

use super::bidirectional::SplatShadow;
use super::{Flow, View, guided, next_event, view};
use crate::film::Batch;
use crate::geometry::{Object, Query};
use crate::math::ONE_BELOW;
use crate::stage::{stage, surface};
use crate::wave::queue::{CLASS, HIT, PART, PATH, RAY};
use crate::wave::scratch::OBJECT;
use crate::wave::{Class, Group, Lane, Step};
use crate::{NONE, SceneView};

/// Takes in the answers to both kinds of ray.
#[derive(Clone, Copy, Debug)]
pub struct Settle;

impl Step for Settle {
    const NAME: &'static str = "settle";

    #[inline(always)]
    fn run(self, scene: &SceneView, _: &Batch, _: Class, group: &mut impl Group) {
        if scene.settings.flow == Flow::Carry && !scene.is_mutating() {
            if scene.settings.joins_lens {
                group.run(SplatShadow);
            }
        } else {
            for ray in 0..scene.settings.shadow_rays {
                next_event::add_light(group, ray);
            }
            guided::note_shadows(scene, group);
        }
        surface::identify(scene, group, HIT);
        group.run(Classify);
        if scene.features.mixed_materials {
            group.run(ChoosePart);
        }
        if scene.settings.flow == Flow::Show {
            group.run(view::Classify);
        }
    }
}

stage!(
    fn Classify(scene: &SceneView, lane: &mut Lane) {
        let (hit, bounces) = (lane.get(HIT), lane.get(PATH).bounces);
        let object = lane.get(OBJECT);
        let (emits, hidden) = (object.emits(), scene.settings.hide_emitters & (bounces == 0));

        let at_limit = if scene.halts(&object, Query::Closest) { Class::ENDING } else { Class::FINISHED };
        let is_plain = (scene.settings.flow == Flow::Shade) & (scene.settings.view == View::Light);
        let is_absorbed = is_plain & emits & (object.flags & Object::BLACK != 0);
        let goes_on = ((bounces < scene.settings.max_bounces) & !is_absorbed) | (object.class == Class::PASSING.0);
        let on_hit = if goes_on { Class(object.class) } else { at_limit };
        let on_hit = if emits & hidden { Class::PASSING } else { on_hit };
        let has_sky = scene.environment.shines() | (scene.settings.view == View::Backdrop);
        let sees_sky = has_sky & !(scene.settings.hide_sky & (bounces == 0)) & (lane.get(RAY).length > 0.0);
        let on_miss = if sees_sky { Class::ESCAPING } else { Class::FINISHED };
        lane.set(CLASS, if hit.primitive == NONE { on_miss } else { on_hit });
        lane.set(PART, object.parts.first);
    }
);

stage!(
    #[scalar]
    fn ChoosePart(scene: &SceneView, lane: &mut Lane) {
        let (hit, class) = (lane.get(HIT), lane.get(CLASS));
        let object = lane.get(OBJECT);
        let may_pass = object.is_cut_out() & scene.halts(&object, Query::Closest);
        if (object.parts.count == 1 && !may_pass) || !(class.scatters() || class == Class::ENDING) {
            return;
        }
        let ray = scene.placement(hit.instance, lane.get(RAY).time).local_ray(&lane.get(RAY));
        let (surface, path) = (scene.local_surface(&ray, &hit), lane.get(PATH));
        let front = object.is_met_in_front(&surface, ray.direction);
        let point = scene.texture_point(scene.primitives.at(hit.primitive), &surface);

        let [uniform, ..] = scene.draw_encounter(&path);
        // Where the tracer has tested the opacity already, only the choice among the parts is left.
        let total = if may_pass { 1.0 } else { scene.opacity(object.parts, point, front) * ONE_BELOW };
        match scene.part_at(object.parts, point, front, uniform * total) {
            Some(part) if class.scatters() => {
                lane.set(PART, part);
                lane.set(CLASS, Class(scene.parts.at(part).class));
            }
            None => lane.set(CLASS, Class::PASSING),
            Some(_) => {}
        }
    }
);
