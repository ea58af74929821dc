//! Next-event estimation: light samples, each tested by a shadow ray.

use crate::SceneView;
use crate::bsdf::{Bsdf, Transport};
use crate::geometry::{ROUNDING, Ray};
use crate::math::{Direction, Rgb};
use crate::sampler::Purpose;
use crate::stage::{lighting, material, sampling, stage};
use crate::wave::scratch::{LIGHT, LIGHT_SAMPLE, PATH, RAY, RESPONSE, SURFACE};
use crate::wave::{Class, Group, Lane, queue, shadow};

/// Queues a vertex's shadow rays.
#[inline(always)]
pub(super) fn estimate(scene: &SceneView, class: Class, group: &mut impl Group) {
    for ray in 0..scene.settings.shadow_rays {
        sampling::draw(scene, group, Purpose::Light(ray));
        lighting::choose(scene, group);
        lighting::sample(scene, group);
        material::evaluate(scene, class, group, Transport::Radiance);
        group.run(Connect(ray, Bsdf::is_opaque(class.model())));
    }
}

/// Leaves a vertex's places in the shadow queues empty.
#[inline(always)]
pub(super) fn skip(scene: &SceneView, group: &mut impl Group) {
    for ray in 0..scene.settings.shadow_rays {
        group.run(ClearShadow(ray));
    }
}

stage!(
    fn ClearShadow(_: &SceneView, lane: &mut Lane, ray: u32) {
        lane.set_shadow(ray, shadow::RAY, bytemuck::Zeroable::zeroed());
    }
);

stage!(
    fn Connect(scene: &SceneView, lane: &mut Lane, number: u32, opaque: bool) {
        /// Keeps a point light that lies in a surface from being hidden by it.
        const SHORTENING: f32 = 1.0 - 1e-5;
        let (light, sample, response) = (lane.get(LIGHT), lane.get(LIGHT_SAMPLE), lane.get(RESPONSE));
        let expected_picks = light.probability * scene.settings.shadow_rays as f32;
        let (weight, _) =
            scene.settings.heuristic.weights(expected_picks * sample.pdf_solid_angle, response.pdf_solid_angle);
        let brought = lane.get(PATH).throughput * response.value * sample.weight * (weight / expected_picks);

        let surface = lane.get(SURFACE);
        let origin = surface.origin_towards(sample.direction);
        let clearance = light.error + 16.0 * ROUNDING * (sample.distance + sample.normal.abs().dot(origin.abs()));
        let span = (surface.position - origin) + sample.direction * sample.distance + sample.normal * clearance;
        let (direction, length) = if sample.distance == Ray::UNBOUNDED {
            (sample.direction, Ray::UNBOUNDED)
        } else {
            let direction = span.unit_or(sample.direction);
            (direction, span.dot(direction) * SHORTENING)
        };
        let leaks = opaque & surface.is_crossed(lane.get(RAY).direction, sample.direction);
        let length = if brought.is_black() | leaks { 0.0 } else { length };
        lane.set_shadow(number, shadow::RAY, Ray { origin, direction, length, ..lane.get(RAY) });
        lane.set_shadow(number, shadow::LIGHT, brought);
    }
);

stage!(
    #[adds_radiance]
    pub(super) fn AddLight(_: &SceneView, lane: &mut Lane, ray: u32) {
        // All bits or none, since a branch here could not be predicted.
        let mask = u32::from(lane.get_shadow(ray, shadow::RAY).length > 0.0).wrapping_neg();
        let light: Rgb = lane.get_shadow(ray, shadow::LIGHT).map(|value| f32::from_bits(value.to_bits() & mask));
        lane.add_radiance(lane.get(queue::PATH).slot, light);
    }
);
