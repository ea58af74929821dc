//! Path tracing with next-event estimation and multiple importance sampling. Direct lighting, Whitted's ray tracer
//! and Cook's are the same step under other [`Settings`](super::Settings).

use super::{Flow, Follow, View, emitted, guided, next_event, rounding, scatter, vertex, view};
use crate::SceneView;
use crate::bsdf::Transport;
use crate::film::Batch;
use crate::stage::material;
use crate::wave::{Class, Group, Moment, Step};

/// Everything that happens at the end of a ray.
#[derive(Clone, Copy, Debug)]
pub struct Shade;

impl Step for Shade {
    const NAME: &'static str = "shade";

    #[inline(always)]
    fn run(self, scene: &SceneView, batch: &Batch, class: Class, group: &mut impl Group) {
        group.arrive();
        let shown = scene.settings.view;
        if class == Class::ESCAPING {
            match shown {
                View::Light => emitted::add_sky(scene, group, Flow::Shade),
                View::Backdrop => group.run(view::PaintBackdrop),
                _ => {}
            }
            return group.note(Moment::Arrived);
        }
        vertex::locate(scene, class, group);
        if shown == View::Light {
            emitted::add_surface(scene, class, group, Flow::Shade);
        }
        group.note(Moment::Arrived);
        if class == Class::PASSING {
            next_event::skip(scene, group);
            scatter::pass(scene, group, Flow::Shade);
        } else if class.scatters() {
            let class = class.narrowed(scene.features.principled);
            rounding::find(scene, class, group);
            material::prepare(scene, class, group, Transport::Radiance);
            if scene.settings.follow != Follow::All {
                material::for_model(class, group, material::SetGlossyAside);
            }
            guided::look_up(scene, batch, class, group);
            next_event::estimate(scene, class, group);
            scatter::extend(scene, class, group);
            guided::note(scene, class, group);
            if shown == View::Albedo {
                group.run(view::PaintAlbedo);
            }
        }
    }
}
