//! What happens at the end of a camera path's ray, in the methods that weigh it against light paths.

use super::{Rivals, Scales, connect, trail};
use crate::SceneView;
use crate::bsdf::Transport;
use crate::film::Batch;
use crate::integrator::{Flow, emitted, media, next_event, photon, rounding, scatter, vertex};
use crate::light::LightKind;
use crate::math::{Rgb, square};
use crate::sampler::Purpose;
use crate::stage::{lighting, material, sampling, stage};
use crate::wave::scratch::{FRAME, LIGHT, LIGHT_SAMPLE, ONWARD, PATH, RESPONSE, REVERSE_PDF, SURFACE, TRAIL, WEIGHING};
use crate::wave::{Class, Group, Lane, Step};

/// Adds the light that the ray finds, samples a light, connects to light vertices, merges with photons, and scatters.
#[derive(Clone, Copy, Debug)]
pub struct Join;

impl Step for Join {
    const NAME: &'static str = "join";
    const HAS_TRAIL: bool = true;

    #[inline(always)]
    fn run(self, scene: &SceneView, _: &Batch, class: Class, group: &mut impl Group) {
        group.arrive();
        if class == Class::ESCAPING {
            return emitted::add_sky(scene, group, Flow::Join);
        }
        vertex::locate(scene, class, group);
        emitted::add_surface(scene, class, group, Flow::Join);
        if class == Class::PASSING {
            next_event::skip(scene, group);
            scatter::pass(scene, group, Flow::Join);
        } else if class.scatters() {
            trail::arrive(scene, group, Flow::Join);
            rounding::find(scene, class, group);
            material::prepare(scene, class, group, Transport::Radiance);
            if class.is_only_delta() {
                next_event::skip(scene, group);
            } else {
                photon::estimate(scene, class, group, Flow::Join);
                for ray in 0..scene.settings.shadow_rays {
                    join(scene, class, group, ray);
                }
            }
            sampling::draw(scene, group, Purpose::Scatter);
            material::sample(scene, class, group, Transport::Radiance);
            trail::extend(scene, class, group, Flow::Join);
        }
    }
}

/// Queues one shadow ray: the first ones go to the lights, the others to light vertices.
#[inline(always)]
fn join(scene: &SceneView, class: Class, group: &mut impl Group, ray: u32) {
    let to_light = ray < scene.settings.light_samples;
    if to_light {
        sampling::draw(scene, group, Purpose::Light(ray));
        lighting::choose(scene, group);
        lighting::sample(scene, group);
        group.run(TurnToLight);
    } else if scene.round.cache.paths > 0 {
        connect::choose(scene, group, ray);
    } else {
        return next_event::clear(group, ray);
    }
    material::respond(class.model(), group, Transport::Radiance, false);
    material::shade_response(scene, class, group);
    if to_light {
        group.run(JoinLight(ray, class.is_opaque()));
        rounding::lift_shadow(scene, group, ray);
    } else {
        connect::finish(scene, class, group, ray);
    }
    media::immerse_shadow(scene, class, group, ray);
}

stage!(
    fn TurnToLight(_: &SceneView, lane: &mut Lane) {
        lane.set(ONWARD, lane.get(FRAME).to_local(lane.get(LIGHT_SAMPLE).direction));
    }
);

stage!(
    fn JoinLight(scene: &SceneView, lane: &mut Lane, number: u32, opaque: bool) {
        let (light, sample, response) = (lane.get(LIGHT), lane.get(LIGHT_SAMPLE), lane.get(RESPONSE));
        let (surface, path, trail, target) = (lane.get(SURFACE), lane.get(PATH), lane.get(TRAIL), &scene.round.target);
        let picks = light.probability * scene.settings.light_samples as f32;
        let is_delta = light.kind.is_in(LightKind::DELTA);
        let of_delta = if light.kind == LightKind::DIRECTIONAL { 1.0 } else { square(sample.distance) };
        let light_pdf = picks * if is_delta { of_delta } else { sample.pdf_solid_angle };
        let area_a_ray = target.area_a_ray(surface.position, sample.direction);
        let ray_density = light.ray_density(sample.normal, sample.pdf_solid_angle, area_a_ray) * square(target.radius);

        let (scales, pdf_area) = (scene.scales(), ray_density * surface.cosine(sample.direction) / light_pdf);
        let camera_side = scales.side(trail.rivals, scene.merge_area(&surface), lane.get(REVERSE_PDF), pdf_area);
        let is_unrivalled = rounding::is_left_to_camera(scene, lane, sample.direction);
        let camera_side = if is_unrivalled { 0.0 } else { camera_side };
        let weight = scales.light_sample(light_pdf, if is_delta { 0.0 } else { response.pdf_solid_angle }, camera_side);
        let weight = scene.weigh(&trail, 1, path.bounces + 2, weight) / picks;
        let brought = path.throughput * response.value * sample.weight * weight;
        let is_left_to_lens = scene.settings.lens_first & (path.bounces == 0) & !is_unrivalled;
        next_event::queue(
            lane,
            number,
            &sample,
            light.error,
            opaque,
            if is_left_to_lens { Rgb::BLACK } else { brought },
        );
    }
);

/// The weight of the light that a camera ray finds, given `WEIGHING` and the density of the light's own rays.
#[inline(always)]
pub(in crate::integrator) fn weight_of_found(scene: &SceneView, lane: &Lane, ray_density: f32) -> f32 {
    let (trail, weighing) = (lane.get(TRAIL), lane.get(WEIGHING));
    let (pdf, light_pdf) = (weighing.scatter_pdf_solid_angle, weighing.light_pdf_solid_angle);
    let weight = scene.scales().found(trail.rivals, pdf, light_pdf, ray_density * square(scene.round.target.radius));
    scene.weigh(&trail, 0, lane.get(PATH).bounces + 2, weight)
}

/// The weight of a merge at the vertex, from the densities of scattering towards the photon's path and away from it.
#[inline(always)]
pub(in crate::integrator) fn merge_weight(
    scene: &SceneView,
    lane: &Lane,
    photon: Rivals,
    pdf: f32,
    reverse_pdf: f32,
) -> f32 {
    let (scales, own, merge) = (scene.scales(), lane.get(TRAIL).rivals, scene.merge_area(&lane.get(SURFACE)));
    Scales::weight(scales.merged_side(photon, merge, pdf), scales.merged_side(own, merge, reverse_pdf))
}
