//! What happens at the end of a light path's ray.

use super::{adjoint, cache, lens, trail};
use crate::SceneView;
use crate::bsdf::Transport;
use crate::film::Batch;
use crate::integrator::{Flow, next_event, photon, scatter, vertex};
use crate::sampler::Purpose;
use crate::stage::{material, sampling};
use crate::wave::{Class, Group, Step};

/// Leaves a photon and a vertex for camera paths, joins the lens, and scatters.
#[derive(Clone, Copy, Debug)]
pub struct Carry;

impl Step for Carry {
    const NAME: &'static str = "carry";
    const HAS_TRAIL: bool = true;

    #[inline(always)]
    fn run(self, scene: &SceneView, _: &Batch, class: Class, group: &mut impl Group) {
        if class > Class::PASSING {
            return;
        }
        group.arrive();
        vertex::locate(scene, class, group);
        next_event::skip(scene, group);
        if class == Class::PASSING {
            return scatter::pass(scene, group, Flow::Carry);
        }
        trail::arrive(scene, group, Flow::Carry);
        photon::deposit(scene, class, group);
        material::prepare(scene, class, group, Transport::Importance);
        adjoint::arrive(scene, class, group);
        if !class.is_only_delta() {
            cache::keep(scene, class, group);
            lens::join(scene, class, group);
        }
        sampling::draw(scene, group, Purpose::Scatter);
        material::sample(scene, class, group, Transport::Importance);
        adjoint::leave(scene, class, group);
        trail::extend(scene, class, group, Flow::Carry);
    }
}
