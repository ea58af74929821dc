//! Where paths take a mesh for [round](Rounding).
//!
//! That depends on the viewer, whom a light path knows only as it joins the lens. So it holds for what is in view: what
//! camera paths meet before their first bounce that a light path could have made too. Every method has those paths,
//! and leaves the light that rounding alters to their light samples and scattered rays.

use bytemuck::Zeroable;

use super::{Flow, next_event, vertex};
use crate::SceneView;
use crate::bsdf::BsdfSample;
use crate::geometry::{Ray, Rounding, Surface};
use crate::math::{Vec3, min};
use crate::stage::{material, stage};
use crate::wave::scratch::{
    CORNERS, FRAME, HIT, LIFT, LIGHT, LIGHT_SAMPLE, OBJECT, PATH, PLACEMENT, RAY, ROUNDED, SCATTERED, SURFACE, TILT,
    VIEW,
};
use crate::wave::{Class, Group, Lane, queue, shadow};

/// Whether `ROUNDED` is set.
#[inline(always)]
pub(super) fn applies(scene: &SceneView) -> bool {
    scene.features.rounding & (scene.settings.flow != Flow::Carry)
}

/// Whether photons and light vertices do not count for the light that comes to the vertex from a direction.
#[inline(always)]
pub(super) fn is_left_to_camera(scene: &SceneView, lane: &Lane, direction: Vec3) -> bool {
    applies(scene) && lane.get(ROUNDED).alters(direction)
}

/// Sets `ROUNDED` and `LIFT` for a camera path, and turns the shading normal of `SURFACE`.
#[inline(always)]
pub(super) fn find(scene: &SceneView, class: Class, group: &mut impl Group) {
    if !applies(scene) {
        return;
    }
    if vertex::is_in_medium(scene, class) {
        return group.run(Clear);
    }
    place_corners(scene, group);
    group.run(Find(class.is_opaque()));
}

/// Queues a light sample's shadow ray again, if it is lifted.
#[inline(always)]
pub(super) fn lift_shadow(scene: &SceneView, group: &mut impl Group, ray: u32) {
    if applies(scene) {
        group.run(LiftShadow(ray));
    }
}

/// Keeps a smooth reflection in `SCATTERED` from entering glass, and makes a refraction cross it.
#[inline(always)]
pub(super) fn fold(scene: &SceneView, class: Class, group: &mut impl Group) {
    if applies(scene) && !class.is_opaque() {
        group.run(Fold);
    }
}

/// Lifts the queued ray, or else ends it if it goes through an opaque surface.
#[inline(always)]
pub(super) fn lift_ray(scene: &SceneView, class: Class, group: &mut impl Group) {
    if applies(scene) {
        group.run(LiftRay(class.is_opaque()));
    }
}

/// Drops a light path's shadow ray to the lens, if camera paths bring its light.
#[inline(always)]
pub(super) fn yield_to_camera(scene: &SceneView, class: Class, group: &mut impl Group) {
    if scene.features.rounding && !vertex::is_in_medium(scene, class) {
        place_corners(scene, group);
        if material::has_relief(scene, class) {
            group.run(Untilt);
        }
        group.run(YieldToCamera(class.is_opaque()));
    }
}

#[inline(always)]
fn place_corners(scene: &SceneView, group: &mut impl Group) {
    if scene.instances.len() > 1 {
        group.run(PlaceCorners);
    }
}

stage!(
    /// Takes `CORNERS` to the world.
    fn PlaceCorners(_: &SceneView, lane: &mut Lane) {
        let ([a, b, c], placement) = (lane.get(CORNERS), lane.get(PLACEMENT));
        lane.set(CORNERS, [placement.world_vertex(&a), placement.world_vertex(&b), placement.world_vertex(&c)]);
    }
);

stage!(
    fn Clear(_: &SceneView, lane: &mut Lane) {
        lane.set(ROUNDED, Rounding::zeroed());
    }
);

stage!(
    fn Find(_: &SceneView, lane: &mut Lane, opaque: bool) {
        let (corners, surface, view) = (lane.get(CORNERS), lane.get(SURFACE), -lane.get(RAY).direction);
        let rounding = Rounding::new(&corners, &surface, view, opaque);
        // Only as far as the ray has come is its way known to be free.
        lane.set(LIFT, view * min(rounding.retreat(&corners, &surface, view), 0.9 * lane.get(HIT).distance));
        let counts = lane.get(OBJECT).is_rounded() & lane.get(PATH).is_in_view();
        let shading_normal = if counts { rounding.shading_normal(&surface) } else { surface.shading_normal };
        lane.set(ROUNDED, if counts { rounding } else { Rounding::zeroed() });
        lane.set(SURFACE, Surface { shading_normal, ..surface });
    }
);

stage!(
    fn LiftShadow(_: &SceneView, lane: &mut Lane, number: u32) {
        let (rounding, sample) = (lane.get(ROUNDED), lane.get(LIGHT_SAMPLE));
        let origin = rounding.origin(&lane.get(SURFACE), lane.get(LIFT), sample.direction);
        let lifted = next_event::aim(lane, origin, &sample, lane.get(LIGHT).error);
        if rounding.lifts(sample.direction) & !lane.get_shadow(number, shadow::LIGHT).is_black() {
            lane.set_shadow(number, shadow::RAY, lifted);
        }
    }
);

stage!(
    fn Fold(_: &SceneView, lane: &mut Lane) {
        let (scattered, frame) = (lane.get(SCATTERED), lane.get(FRAME));
        let direction = frame.to_world(scattered.light);
        let folded = lane.get(ROUNDED).folded(direction, scattered.light.z * lane.get(VIEW).z > 0.0);
        let moves = (scattered.pdf_solid_angle == f32::INFINITY) & (folded.distance_squared(direction) > 0.0);
        lane.set(
            SCATTERED,
            BsdfSample { light: if moves { frame.to_local(folded) } else { scattered.light }, ..scattered },
        );
    }
);

stage!(
    fn LiftRay(_: &SceneView, lane: &mut Lane, opaque: bool) {
        let (rounding, surface, arrived) = (lane.get(ROUNDED), lane.get(SURFACE), lane.get(RAY));
        let (ray, path) = (lane.get(queue::RAY), lane.get(queue::PATH));
        let origin = rounding.origin(&surface, lane.get(LIFT), ray.direction);
        let leaks = opaque & surface.is_crossed(arrived.direction, ray.direction);
        let (lifted, plain) = (Ray { origin, ..ray }, Ray { length: if leaks { 0.0 } else { ray.length }, ..ray });
        lane.set(queue::RAY, if rounding.lifts(ray.direction) { lifted } else { plain });
        let stays_in_view = (path.pdf_solid_angle == f32::INFINITY) | rounding.alters(ray.direction);
        lane.set(queue::PATH, if stays_in_view { path } else { path.out_of_view() });
    }
);

stage!(
    fn Untilt(_: &SceneView, lane: &mut Lane) {
        lane.set(SURFACE, Surface { shading_normal: lane.get(TILT).base, ..lane.get(SURFACE) });
    }
);

stage!(
    fn YieldToCamera(_: &SceneView, lane: &mut Lane, opaque: bool) {
        let (surface, ray) = (lane.get(SURFACE), lane.get_shadow(0, shadow::RAY));
        let rounding = Rounding::new(&lane.get(CORNERS), &surface, lane.get(LIGHT_SAMPLE).direction, opaque);
        let yields = lane.get(OBJECT).is_rounded() & rounding.alters(-lane.get(RAY).direction);
        lane.set_shadow(0, shadow::RAY, Ray { length: if yields { 0.0 } else { ray.length }, ..ray });
    }
);
