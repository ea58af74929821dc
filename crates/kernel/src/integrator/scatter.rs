//! Giving a path its next ray, or ending it.

use super::{Flow, Follow, guided, hemisphere, media, rounding};
use crate::SceneView;
use crate::bsdf::Transport;
use crate::geometry::Ray;
use crate::math::{Direction, clamp, max, min, square};
use crate::sampler::Purpose;
use crate::stage::{material, sampling, stage};
use crate::wave::queue::{self, Path};
use crate::wave::scratch::{FRAME, HIT, PATH, POINT, RAY, SCATTERED, SURFACE, SURVIVAL, TRAIL};
use crate::wave::{Class, Group, Lane, Moment};

/// Samples the BSDF and queues the ray.
#[inline(always)]
pub(super) fn extend(scene: &SceneView, class: Class, group: &mut impl Group) {
    if scene.settings.follow != Follow::All {
        group.run(material::SwapModels);
    }
    sampling::draw(scene, group, Purpose::Scatter);
    guided::share_choice(scene, class, group);
    material::sample(scene, class, group, Transport::Radiance);
    hemisphere::redraw(scene, class, group);
    guided::redraw(scene, class, group);
    launch(scene, class, group);
    group.note(Moment::Scattered);
}

/// Queues the ray of `SCATTERED`.
#[inline(always)]
pub(super) fn launch(scene: &SceneView, class: Class, group: &mut impl Group) {
    rounding::fold(scene, class, group);
    group.run(Extend(class.is_opaque() & !rounding::applies(scene)));
    media::immerse(scene, class, group);
    rounding::lift_ray(scene, class, group);
}

/// Queues the ray again, beyond the surface that it passes.
#[inline(always)]
pub(super) fn pass(scene: &SceneView, group: &mut impl Group, flow: Flow) {
    group.run(PassThrough);
    media::immerse(scene, Class::PASSING, group);
    if flow.has_trail() {
        group.run(KeepTrail);
    }
}

/// The chance that Russian roulette lets a path go on (Arvo and Kirk 1990).
#[inline(always)]
fn survival(scene: &SceneView, lane: &Lane, path: &Path) -> f32 {
    /// Dimmer paths are at risk, and those that survive are brought up to this.
    const WORTH_KEEPING: f32 = 0.5;
    /// From here on every path is at risk, so that even one that loses no light ends.
    const LONG: u32 = 256;
    // Refraction's scaling of radiance is undone on the way out, so it says nothing of a path's worth.
    let worth = path.throughput.max_channel() * square(path.eta);
    // Light samples do little for a sharp lobe, so this ray has to find that light as well.
    let sharpness = clamp(path.pdf_solid_angle, 1.0, 8.0);
    let chance = guided::survival(scene, lane, path).unwrap_or(worth * sharpness / WORTH_KEEPING);
    let chance = if path.bounces >= scene.settings.roulette_start { chance } else { 1.0 };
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
        let chance = survival(scene, lane, &path);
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
    fn PassThrough(_: &SceneView, lane: &mut Lane) {
        let (ray, path, distance) = (lane.get(RAY), lane.get(PATH), lane.get(HIT).distance);
        let origin = lane.get(SURFACE).origin_towards(ray.direction);
        lane.set(queue::RAY, Ray { origin, length: ray.length - distance, ..ray });
        lane.set(queue::PATH, Path { passed: path.passed + distance, ..path });
    }
);

stage!(
    fn KeepTrail(_: &SceneView, lane: &mut Lane) {
        lane.set(queue::TRAIL, lane.get(TRAIL));
    }
);
