//! Giving a path its next ray, or ending it.

use super::{Follow, absorption, hemisphere};
use crate::SceneView;
use crate::bsdf::{Bsdf, Transport};
use crate::geometry::Ray;
use crate::math::{Direction, clamp, max, min, square};
use crate::sampler::Purpose;
use crate::stage::{material, sampling, stage};
use crate::wave::queue::{self, Path};
use crate::wave::scratch::{FRAME, HIT, PATH, POINT, RAY, SCATTERED, SURFACE, SURVIVAL};
use crate::wave::{Class, Group, Lane, Moment};

/// Samples the BSDF and queues the ray.
#[inline(always)]
pub(super) fn extend(scene: &SceneView, class: Class, group: &mut impl Group) {
    if scene.settings.follow != Follow::All {
        group.run(material::SwapModels);
    }
    sampling::draw(scene, group, Purpose::Scatter);
    material::sample(scene, class, group, Transport::Radiance);
    hemisphere::redraw(scene, class, group);
    group.run(Extend(Bsdf::is_opaque(class.model())));
    if scene.features.absorption {
        group.run(absorption::Cross);
    }
    group.note(Moment::Scattered);
}

/// The chance that Russian roulette lets a path go on (Arvo and Kirk 1990).
#[inline(always)]
fn survival(scene: &SceneView, path: &Path) -> f32 {
    /// Dimmer paths are at risk, and those that survive are brought up to this.
    const WORTH_KEEPING: f32 = 0.5;
    /// From here on every path is at risk, so that even one that loses no light ends.
    const LONG: u32 = 256;
    // Refraction's scaling of radiance is undone on the way out, so it says nothing of a path's worth.
    let worth = path.throughput.max_channel() * square(path.eta);
    // Light samples do little for a sharp lobe, so this ray has to find that light as well.
    let sharpness = clamp(path.pdf_solid_angle, 1.0, 8.0);
    let chance = if path.bounces >= scene.settings.roulette_start { worth * sharpness / WORTH_KEEPING } else { 1.0 };
    min(chance, if path.bounces > LONG { 0.98 } else { 1.0 })
}

stage!(
    fn Extend(scene: &SceneView, lane: &mut Lane, opaque: bool) {
        let (arrived, scattered) = (lane.get(PATH), lane.get(SCATTERED));
        let mut path = Path {
            bounces: arrived.bounces + 1,
            throughput: arrived.throughput * scattered.weight,
            pdf_solid_angle: scattered.pdf_solid_angle,
            eta: arrived.eta * scattered.eta,
            passed: 0.0,
            ..arrived
        };
        let chance = survival(scene, &path);
        lane.set(SURVIVAL, chance);
        let followed = (scene.settings.follow != Follow::Mirrors) | (scattered.pdf_solid_angle == f32::INFINITY);
        let goes_on = (lane.get(POINT)[3] < chance) & !path.throughput.is_black();
        path.throughput *= 1.0 / max(chance, 1e-20);

        let direction = lane.get(FRAME).to_world(scattered.light).unit();
        let (surface, ray) = (lane.get(SURFACE), lane.get(RAY));
        let (origin, leaks) =
            (surface.origin_towards(direction), opaque & surface.is_crossed(ray.direction, direction));
        // A ray too short to meet anything sees the sky, which is how a highlight gets its share of ambient light.
        let reach = if followed { Ray::UNBOUNDED } else { f32::MIN_POSITIVE };
        let length = if goes_on & !leaks { reach } else { 0.0 };
        lane.set(queue::RAY, Ray { origin, direction, length, ..ray });
        lane.set(queue::PATH, path);
    }
);

stage!(
    pub(super) fn PassThrough(_: &SceneView, lane: &mut Lane) {
        let (ray, path, distance) = (lane.get(RAY), lane.get(PATH), lane.get(HIT).distance);
        let origin = lane.get(SURFACE).origin_towards(ray.direction);
        lane.set(queue::RAY, Ray { origin, length: ray.length - distance, ..ray });
        lane.set(queue::PATH, Path { passed: path.passed + distance, ..path });
    }
);
