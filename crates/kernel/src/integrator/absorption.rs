//! Glass that absorbs with distance (the Beer-Lambert law). A ray's medium is the part whose glass it is in.

use crate::geometry::Ray;
use crate::math::{Rgb, exp};
use crate::stage::stage;
use crate::wave::queue::{self, Path};
use crate::wave::scratch::{HIT, OBJECT, PART, PATH, RAY, SURFACE};
use crate::wave::{Lane, shadow};
use crate::{NONE, SceneView};

#[inline(always)]
fn transmittance(scene: &SceneView, medium: u32, distance: f32) -> Rgb {
    // A ray without end has left through a hole in the glass.
    let distance = if (medium == NONE) | (distance == Ray::UNBOUNDED) { 0.0 } else { distance };
    let depth = scene.parts.at(medium).absorption * -distance;
    Rgb::new(exp(depth.r), exp(depth.g), exp(depth.b))
}

/// The medium of a ray that leaves the hit.
#[inline(always)]
fn medium_towards(scene: &SceneView, lane: &Lane, leaving: &Ray) -> u32 {
    let (part, arriving, surface) = (lane.get(PART), lane.get(RAY), lane.get(SURFACE));
    let beyond = if surface.normal.dot(leaving.direction) < 0.0 { part } else { NONE };
    let is_boundary = !scene.parts.at(part).absorption.is_black();
    if is_boundary & surface.is_crossed(arriving.direction, leaving.direction) { beyond } else { arriving.medium }
}

stage!(
    /// Gives a camera ray its medium.
    pub(super) fn Immerse(scene: &SceneView, lane: &mut Lane) {
        lane.set(queue::RAY, Ray { medium: scene.camera_medium, ..lane.get(queue::RAY) });
    }
);

stage!(
    /// Dims the path by the glass that its ray went through.
    pub(super) fn Absorb(scene: &SceneView, lane: &mut Lane) {
        let (ray, path, part) = (lane.get(RAY), lane.get(PATH), lane.get(PART));
        // Whatever the path has kept track of, a ray that meets the glass from behind was in it.
        let from_behind = (lane.get(SURFACE).normal.dot(ray.direction) > 0.0) & (lane.get(OBJECT).parts.count > 0);
        let medium = if from_behind & !scene.parts.at(part).absorption.is_black() { part } else { ray.medium };
        lane.set(RAY, Ray { medium, ..ray });
        lane.set(
            PATH,
            Path { throughput: path.throughput * transmittance(scene, medium, lane.get(HIT).distance), ..path },
        );
    }
);

stage!(
    /// Dims what a queued shadow ray brings.
    pub(super) fn AbsorbShadow(scene: &SceneView, lane: &mut Lane, number: u32) {
        let ray = lane.get_shadow(number, shadow::RAY);
        let kept = transmittance(scene, medium_towards(scene, lane, &ray), ray.length);
        lane.set_shadow(number, shadow::LIGHT, lane.get_shadow(number, shadow::LIGHT) * kept);
    }
);

stage!(
    /// Gives the queued ray its medium.
    pub(super) fn Cross(scene: &SceneView, lane: &mut Lane) {
        let ray = lane.get(queue::RAY);
        lane.set(queue::RAY, Ray { medium: medium_towards(scene, lane, &ray), ..ray });
    }
);
