//! Next-event estimation: light samples, each tested by a shadow ray.

use super::{Follow, Weighing, guided, hemisphere, media, rounding};
use crate::SceneView;
use crate::bsdf::BsdfValue;
use crate::geometry::{ROUNDING, Ray};
use crate::light::{LightKind, LightSample};
use crate::math::{Direction, Rgb, Vec3, floor, max, min, select};
use crate::sampler::Purpose;
use crate::stage::{lighting, material, sampling, stage};
use crate::wave::scratch::{
    LIGHT, LIGHT_SAMPLE, PATH, POINT, RAY, RESPONSE, SURFACE, UNBLOCKED, WEIGHING, WHOLE_VALUE,
};
use crate::wave::{Class, Group, Lane, Moment, shadow};

/// Queues a vertex's shadow rays.
#[inline(always)]
pub(super) fn estimate(scene: &SceneView, class: Class, group: &mut impl Group) {
    if class.is_only_delta() {
        return skip(scene, group);
    }
    let settings = &scene.settings;
    for ray in 0..settings.shadow_rays {
        sampling::draw(scene, group, Purpose::Light(ray));
        if settings.every_light {
            group.run(TakeInTurn(ray));
        }
        lighting::choose_for(scene, class, group);
        if settings.follow == Follow::Mirrors {
            group.run(ShrinkToPoint);
        }
        lighting::sample(scene, group);
        respond(scene, class, group);
        guided::restate_density(scene, class, group);
        group.run(Connect(ray, class.is_opaque()));
        rounding::lift_shadow(scene, group, ray);
        guided::thin_shadow(scene, group, ray);
        if settings.follow == Follow::Mirrors {
            group.run(LetSkyThrough(ray));
        }
        media::immerse_shadow(scene, class, group, ray);
        group.note(Moment::SampledLight(ray));
    }
}

/// Sets `RESPONSE`. Where only some lobes are followed, only those share the light with scattered rays.
#[inline(always)]
fn respond(scene: &SceneView, class: Class, group: &mut impl Group) {
    let in_parts = scene.settings.follow != Follow::All;
    // One loop for both versions of the model, so that the GPU has their code once.
    for pass in 0..=u32::from(in_parts) {
        if pass == 1 {
            group.run(KeepWhole);
        }
        material::evaluate(scene, class, group);
        hemisphere::restate_density(scene, class, group);
        if in_parts {
            group.run(material::SwapModels);
        }
    }
    if in_parts {
        group.run(ShareGlossy);
    }
}

/// How often the light is expected to be chosen at a vertex.
#[inline(always)]
fn expected_picks(scene: &SceneView, lane: &Lane) -> f32 {
    lane.get(LIGHT).probability * scene.settings.shadow_rays as f32
}

/// Weighs the light sample against a scattered ray.
#[inline(always)]
fn weigh(scene: &SceneView, lane: &Lane) -> Weighing {
    let picks = lighting::weighed_chance(scene, lane) * scene.settings.shadow_rays as f32;
    let light_pdf_solid_angle = picks * lane.get(LIGHT_SAMPLE).pdf_solid_angle;
    let scatter_pdf_solid_angle = lane.get(RESPONSE).pdf_solid_angle;
    let (weight, _) = scene.settings.heuristic.weights(light_pdf_solid_angle, scatter_pdf_solid_angle);
    Weighing { light_pdf_solid_angle, scatter_pdf_solid_angle, weight }
}

stage!(
    fn KeepWhole(_: &SceneView, lane: &mut Lane) {
        lane.set(WHOLE_VALUE, lane.get(RESPONSE).value);
    }
);

stage!(
    fn ShareGlossy(scene: &SceneView, lane: &mut Lane) {
        // Whitted's glossy rays see nothing but the sky.
        let is_shared = (scene.settings.follow == Follow::Glossy) | (lane.get(LIGHT).kind == LightKind::ENVIRONMENT);
        let left_to_scattering =
            lane.get(RESPONSE).value * if is_shared { 1.0 - weigh(scene, lane).weight } else { 0.0 };
        let value = (lane.get(WHOLE_VALUE) - left_to_scattering).map(|channel| max(channel, 0.0));
        lane.set(RESPONSE, BsdfValue { value, pdf_solid_angle: 0.0 });
    }
);

stage!(
    fn TakeInTurn(scene: &SceneView, lane: &mut Lane, ray: u32) {
        let [u, v, _, spare] = lane.get(POINT);
        lane.set(POINT, [u, v, (ray as f32 + 0.5) / scene.settings.shadow_rays as f32, spare]);
    }
);

stage!(
    /// Makes a lamp shine from its centre. A tube or a dome, whose centre is not on it, shines from a few points.
    fn ShrinkToPoint(_: &SceneView, lane: &mut Lane) {
        let ([u, v, choice, spare], kind) = (lane.get(POINT), lane.get(LIGHT).kind);
        let centre = if kind == LightKind::TRIANGLE { [2.0 / 3.0; 2] } else { [0.5; 2] };
        let centre = if kind == LightKind::SPHERE { [0.0; 2] } else { centre };
        let few = [(floor(2.0 * u) + 0.5) / 2.0, (floor(6.0 * v) + 0.5) / 6.0];
        let point = if kind.is_in(LightKind::CURVED) { few } else { centre };
        let [u, v] = if kind == LightKind::ENVIRONMENT { [u, v] } else { point };
        lane.set(POINT, [u, v, choice, spare]);
    }
);

stage!(
    /// Makes the sky an ambient light, which casts no shadows.
    fn LetSkyThrough(_: &SceneView, lane: &mut Lane, number: u32) {
        let ray = lane.get_shadow(number, shadow::RAY);
        if lane.get(LIGHT).kind == LightKind::ENVIRONMENT {
            lane.set_shadow(number, shadow::RAY, Ray { length: min(ray.length, f32::MIN_POSITIVE), ..ray });
        }
    }
);

/// Leaves a vertex's places in the shadow queues empty.
#[inline(always)]
pub(super) fn skip(scene: &SceneView, group: &mut impl Group) {
    for ray in 0..scene.settings.shadow_rays {
        clear(group, ray);
    }
}

/// Leaves one of them empty.
#[inline(always)]
pub(super) fn clear(group: &mut impl Group, ray: u32) {
    group.run(ClearShadow(ray));
}

stage!(
    fn ClearShadow(_: &SceneView, lane: &mut Lane, ray: u32) {
        lane.set_shadow(ray, shadow::RAY, bytemuck::Zeroable::zeroed());
    }
);

stage!(
    fn Connect(scene: &SceneView, lane: &mut Lane, number: u32, opaque: bool) {
        let (light, sample, response) = (lane.get(LIGHT), lane.get(LIGHT_SAMPLE), lane.get(RESPONSE));
        let weighing = weigh(scene, lane);
        lane.set(WEIGHING, weighing);
        let brought = lane.get(PATH).throughput
            * response.value
            * sample.weight
            * (weighing.weight / expected_picks(scene, lane));
        queue(lane, number, &sample, light.error, opaque, brought);
    }
);

/// Queues the shadow ray from the vertex to a sample whose surface is known to within `error`.
#[inline(always)]
pub(super) fn queue(lane: &mut Lane, number: u32, sample: &LightSample, error: f32, opaque: bool, brought: Rgb) {
    let surface = lane.get(SURFACE);
    let ray = aim(lane, surface.origin_towards(sample.direction), sample, error);
    let leaks = opaque & surface.is_crossed(lane.get(RAY).direction, sample.direction);
    lane.set_shadow(
        number,
        shadow::RAY,
        Ray { length: if brought.is_black() | leaks { 0.0 } else { ray.length }, ..ray },
    );
    lane.set_shadow(number, shadow::LIGHT, brought);
}

/// The shadow ray to such a sample of the vertex, from a point near it.
#[inline(always)]
pub(super) fn aim(lane: &Lane, origin: Vec3, sample: &LightSample, error: f32) -> Ray {
    /// Keeps a point light that lies in a surface from being hidden by it.
    const SHORTENING: f32 = 1.0 - 1e-5;
    let surface = lane.get(SURFACE);
    let clearance = error + 16.0 * ROUNDING * (sample.distance + sample.normal.abs().dot(origin.abs()));
    let span = (surface.position - origin) + sample.direction * sample.distance + sample.normal * clearance;
    let (direction, length) = if sample.distance == Ray::UNBOUNDED {
        (sample.direction, Ray::UNBOUNDED)
    } else {
        let direction = span.unit_or(sample.direction);
        (direction, span.dot(direction) * SHORTENING)
    };
    Ray { origin, direction, length, ..lane.get(RAY) }
}

/// Adds to each sample what one of its shadow rays has brought.
#[inline(always)]
pub(super) fn add_light(group: &mut impl Group, ray: u32) {
    // In one scalar stage, the compiler would branch on whether the ray was blocked.
    group.run(KeepUnblocked(ray));
    group.run(AddLight);
}

stage!(
    fn KeepUnblocked(_: &SceneView, lane: &mut Lane, ray: u32) {
        let (light, arrives) = (lane.get_shadow(ray, shadow::LIGHT), lane.get_shadow(ray, shadow::RAY).length != 0.0);
        lane.set(UNBLOCKED, select(arrives, light, Rgb::BLACK));
    }
);

stage!(
    #[scalar]
    fn AddLight(_: &SceneView, lane: &mut Lane) {
        lane.add_radiance(lane.get(crate::wave::queue::PATH).slot, lane.get(UNBLOCKED));
    }
);
