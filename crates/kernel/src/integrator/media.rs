//! What media do to paths and their shadow rays.

use super::vertex::is_in_medium;
use crate::film::Batch;
use crate::geometry::{Hit, Query, Ray, Surface};
use crate::math::{Direction, Rgb};
use crate::medium::{Tries, UNKNOWN};
use crate::sampler::hash::mix;
use crate::stage::stage;
use crate::wave::queue::{self, Path};
use crate::wave::scratch::{HIT, PART, RAY, SURFACE};
use crate::wave::{Class, Group, Lane, Step, shadow};
use crate::{NONE, SceneView};

/// Flies each path's ray through its medium, in which it may scatter before it reaches its hit.
#[derive(Clone, Copy, Debug)]
pub struct Fly;

impl Step for Fly {
    const NAME: &'static str = "fly";

    #[inline(always)]
    fn run(self, _: &SceneView, _: &Batch, _: Class, group: &mut impl Group) {
        group.run(FlyToHit);
    }
}

/// Dims each shadow ray by its medium. If the scene has boundaries, that is as far as its hit, where it starts again.
#[derive(Clone, Copy, Debug)]
pub struct Dim;

impl Step for Dim {
    const NAME: &'static str = "dim";

    #[inline(always)]
    fn run(self, scene: &SceneView, _: &Batch, _: Class, group: &mut impl Group) {
        for ray in 0..scene.settings.shadow_rays {
            group.run(DimShadow(ray));
        }
    }
}

/// The ray in the space of the instance that it hits, and the surface there in the world.
#[inline(always)]
fn meet(scene: &SceneView, ray: &Ray, hit: &Hit) -> (Ray, Surface) {
    let placement = scene.placement(hit.instance, ray.time);
    let local_ray = placement.local_ray(ray);
    let surface = scene.local_surface(&local_ray, hit);
    (local_ray, if hit.instance == 0 { surface } else { placement.world_surface(&surface) })
}

#[inline(always)]
fn seed_of(ray: &Ray, bits: u32) -> u32 {
    let Ray { origin, direction, .. } = *ray;
    [origin.x, origin.y, origin.z, direction.x].into_iter().fold(bits, |bits, value| mix(bits ^ value.to_bits()))
}

stage!(
    #[scalar]
    fn FlyToHit(scene: &SceneView, lane: &mut Lane) {
        let (mut ray, hit, path) = (lane.get(queue::RAY), lane.get(queue::HIT), lane.get(queue::PATH));
        if ray.length <= 0.0 {
            return;
        }
        if ray.medium == UNKNOWN {
            ray.medium = lane.get_shadow(0, shadow::RAY).medium;
        }
        // Whatever the path has kept track of, a ray that meets tinted glass from behind was in it.
        let part = lane.get(queue::PART);
        if lane.get(queue::CLASS).scatters() && scene.parts.at(part).tint != NONE {
            let inside = scene.medium_beyond(&hit, part, false, ray.medium);
            if inside != ray.medium && meet(scene, &ray, &hit).1.normal.dot(ray.direction) > 0.0 {
                ray.medium = inside;
            }
        }
        lane.set(queue::RAY, ray);
        if ray.medium == NONE {
            return;
        }
        let [_, distance, channel, bits] = scene.draw_encounter(&path);
        let throughput = if path.bounces < scene.settings.max_bounces { path.throughput } else { Rgb::BLACK };
        let tries = Tries { throughput, distance, channel, seed: seed_of(&ray, bits.to_bits()) };
        let flight = scene.media.fly(&Ray { length: hit.distance, ..ray }, tries);
        let throughput = path.throughput * flight.weight;
        lane.set(queue::PATH, Path { throughput, ..path });
        if throughput.is_black() {
            lane.set(queue::CLASS, Class::FINISHED);
        } else if let Some(distance) = flight.scatters_at {
            lane.set(queue::HIT, Hit::miss(distance));
            lane.set(queue::PART, scene.media.all.at(ray.medium).part);
            lane.set(queue::CLASS, Class::IN_MEDIUM);
        }
    }
);

stage!(
    #[scalar]
    fn DimShadow(scene: &SceneView, lane: &mut Lane, number: u32) {
        let mut ray = lane.get_shadow(number, shadow::RAY);
        if ray.length <= 0.0 {
            return;
        }
        let hit = if scene.features.boundaries { lane.get_shadow(number, shadow::HIT) } else { Hit::miss(ray.length) };
        let (stretch, is_probe) = (Ray { length: hit.distance, ..ray }, ray.medium == UNKNOWN);
        if hit.primitive == NONE {
            ray = if is_probe {
                Ray { length: 0.0, medium: scene.media.atmosphere, ..ray }
            } else {
                Ray { length: shadow::ARRIVED, ..ray }
            };
        } else {
            ray = cross(scene, &ray, &hit);
        }
        lane.set_shadow(number, shadow::RAY, ray);
        if ray.length != 0.0 && !is_probe && stretch.medium != NONE {
            let seed = seed_of(&stretch, scene.sampler.noise(lane.get(queue::PATH).id, number));
            let kept = scene.media.fly(&stretch, Tries::passing(seed)).weight;
            lane.set_shadow(number, shadow::LIGHT, lane.get_shadow(number, shadow::LIGHT) * kept);
        }
    }
);

/// What is left of a shadow ray after its hit. One of unknown medium is a probe: it passes through everything up to
/// the first boundary, and ends there with the medium on that side.
#[inline(always)]
fn cross(scene: &SceneView, ray: &Ray, hit: &Hit) -> Ray {
    let object = scene.objects.at(scene.primitives.at(hit.primitive).object);
    let (is_probe, ended) = (ray.medium == UNKNOWN, Ray { length: 0.0, ..*ray });
    if !is_probe && !object.is_cut_out() {
        return ended;
    }
    let (local_ray, surface) = meet(scene, ray, hit);
    let to_front = surface.normal.dot(ray.direction) > 0.0;
    if is_probe && object.is_boundary() {
        return Ray { medium: scene.boundary(hit.primitive).side(!to_front), ..ended };
    }
    if !is_probe && scene.stops(&local_ray, hit, Query::Shadow) {
        return ended;
    }
    let origin = surface.origin_towards(ray.direction);
    let medium = if is_probe { UNKNOWN } else { scene.medium_beyond(hit, NONE, to_front, ray.medium) };
    if ray.length == Ray::UNBOUNDED {
        return Ray { origin, medium, ..*ray };
    }
    // It is aimed again, so that it still ends just short of its target.
    let span = (ray.origin - origin) + ray.direction * ray.length;
    let direction = span.unit_or(ray.direction);
    let goes_on = direction.dot(surface.normal) * ray.direction.dot(surface.normal) > 0.0;
    Ray { origin, direction, length: if goes_on { span.dot(direction) } else { shadow::ARRIVED }, medium, ..*ray }
}

/// The medium of a ray that leaves the vertex.
#[inline(always)]
fn medium_towards(scene: &SceneView, lane: &Lane, leaving: &Ray, passes: bool) -> u32 {
    let (arriving, surface) = (lane.get(RAY), lane.get(SURFACE));
    if !surface.is_crossed(arriving.direction, leaving.direction) {
        return arriving.medium;
    }
    let (part, front) = (if passes { NONE } else { lane.get(PART) }, surface.normal.dot(leaving.direction) > 0.0);
    scene.medium_beyond(&lane.get(HIT), part, front, arriving.medium)
}

#[inline(always)]
fn may_change(scene: &SceneView, class: Class) -> bool {
    scene.features.media && !is_in_medium(scene, class) && !(class.scatters() && class.is_opaque())
}

/// Gives a queued shadow ray its medium.
#[inline(always)]
pub(super) fn immerse_shadow(scene: &SceneView, class: Class, group: &mut impl Group, number: u32) {
    if may_change(scene, class) {
        group.run(ImmerseShadow(number));
    }
}

/// Gives the queued ray its medium.
#[inline(always)]
pub(super) fn immerse(scene: &SceneView, class: Class, group: &mut impl Group) {
    if may_change(scene, class) {
        group.run(Immerse(class == Class::PASSING));
    }
}

stage!(
    #[scalar]
    fn ImmerseShadow(scene: &SceneView, lane: &mut Lane, number: u32) {
        let ray = lane.get_shadow(number, shadow::RAY);
        lane.set_shadow(number, shadow::RAY, Ray { medium: medium_towards(scene, lane, &ray, false), ..ray });
    }
);

stage!(
    #[scalar]
    fn Immerse(scene: &SceneView, lane: &mut Lane, passes: bool) {
        let ray = lane.get(queue::RAY);
        lane.set(queue::RAY, Ray { medium: medium_towards(scene, lane, &ray, passes), ..ray });
    }
);
