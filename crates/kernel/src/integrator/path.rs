//! Path tracing with next-event estimation and multiple importance sampling. Direct lighting, Whitted's ray tracer
//! and Cook's are the same step under other [`Settings`](super::Settings).

use super::{Follow, absorption, emitted, next_event, scatter};
use crate::SceneView;
use crate::bsdf::Bsdf;
use crate::film::Batch;
use crate::stage::{material, surface};
use crate::wave::{Class, Group, Moment, Step};

/// Everything that happens at the end of a ray.
#[derive(Clone, Copy, Debug)]
pub struct Shade;

impl Step for Shade {
    const NAME: &'static str = "shade";

    #[inline(always)]
    fn run(self, scene: &SceneView, _: &Batch, class: Class, group: &mut impl Group) {
        group.arrive();
        if class == Class::ESCAPING {
            emitted::add_sky(scene, group);
            return group.note(Moment::Arrived);
        }
        surface::find(scene, group);
        if scene.features.absorption {
            group.run(absorption::Absorb);
        }
        if scene.features.emitters {
            group.run(emitted::AddSurface);
        }
        group.note(Moment::Arrived);
        if class == Class::PASSING {
            next_event::skip(scene, group);
            group.run(scatter::PassThrough);
        } else if class.scatters() {
            material::prepare(scene, class, group);
            if scene.settings.follow != Follow::All {
                material::for_model(class, group, material::SetGlossyAside);
            }
            if Bsdf::is_only_delta(class.model()) {
                next_event::skip(scene, group);
            } else {
                next_event::estimate(scene, class, group);
            }
            scatter::extend(scene, class, group);
        }
    }
}
