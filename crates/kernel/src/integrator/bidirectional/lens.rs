//! Joining a light path to the camera: the strategies with t = 1.

use super::{Scales, adjoint};
use crate::SceneView;
use crate::bsdf::Transport;
use crate::camera::Camera;
use crate::integrator::{media, next_event, rounding};
use crate::light::LightSample;
use crate::math::{Rgb, Vec3};
use crate::sampler::Purpose;
use crate::stage::{material, sampling, stage};
use crate::wave::scratch::{
    FRAME, LIGHT_SAMPLE, ONWARD, PATH, POINT, RAY, RESPONSE, REVERSE_PDF, SURFACE, TILT, TRAIL,
};
use crate::wave::{Class, Group, Lane, queue, shadow};

/// Queues the shadow ray to the lens.
#[inline(always)]
pub(super) fn join(scene: &SceneView, class: Class, group: &mut impl Group) {
    if !scene.settings.joins_lens {
        return;
    }
    if scene.camera_sweeps.is_empty() {
        if scene.camera.aperture_radius > 0.0 {
            sampling::draw(scene, group, Purpose::Light(0));
        }
        group.run(Sight);
    } else {
        sampling::draw(scene, group, Purpose::Light(0));
        group.run(SightMovingCamera);
    }
    material::respond(class.model(), group, Transport::Importance, false);
    group.run(Connect(class.is_opaque(), material::has_relief(scene, class)));
    rounding::yield_to_camera(scene, class, group);
    media::immerse_shadow(scene, class, group, 0);
    if scene.is_mutating() {
        group.run(TellChain);
    }
}

/// Sets `LIGHT_SAMPLE` as if the camera were a light, whose weight is its importance for one light path a pixel.
#[inline(always)]
fn sight(scene: &SceneView, lane: &mut Lane, camera: &Camera) {
    let ([u, v, ..], size) = (lane.get(POINT), scene.round.splats.size());
    let square = if camera.aperture_radius > 0.0 { [u, v] } else { [0.5; 2] };
    let sight = camera.sight(lane.get(SURFACE).position, square);
    let outside = (sight.film - scene.round.splats.origin() - size * 0.5).abs() - size * 0.5;
    let is_on_film = (outside.x < scene.filter.radius - 0.5) & (outside.y < scene.filter.radius - 0.5);
    let importance = if is_on_film { sight.pixels_per_area / (size.x * size.y) } else { 0.0 };
    let sample = LightSample {
        direction: -sight.ray.direction,
        distance: sight.ray.length,
        weight: Rgb::splat(importance),
        pdf_solid_angle: f32::INFINITY,
        normal: Vec3::ZERO,
        local: Vec3::ZERO,
    };
    lane.set(LIGHT_SAMPLE, sample);
    lane.set(ONWARD, lane.get(FRAME).to_local(sample.direction));
    lane.set_shadow(0, shadow::FILM_POINT, sight.film);
}

stage!(
    fn Sight(scene: &SceneView, lane: &mut Lane) {
        sight(scene, lane, &scene.camera);
    }
);

stage!(
    #[scalar]
    fn SightMovingCamera(scene: &SceneView, lane: &mut Lane) {
        sight(scene, lane, &scene.moving_camera(lane.get(RAY).time));
    }
);

stage!(
    fn Connect(scene: &SceneView, lane: &mut Lane, opaque: bool, has_relief: bool) {
        let (surface, path, trail, sample) =
            (lane.get(SURFACE), lane.get(PATH), lane.get(TRAIL), lane.get(LIGHT_SAMPLE));
        // Equations 46 and 47.
        let pdf_area = surface.cosine(sample.direction) / scene.lens_area(&surface);
        let side = scene.scales().side(trail.rivals, scene.merge_area(&surface), lane.get(REVERSE_PDF), pdf_area);
        let weight = if scene.settings.lens_first { 1.0 } else { Scales::weight(side, 0.0) };
        let weight = scene.weigh(&trail, path.bounces + 2, 1, weight)
            * adjoint::correction(surface.normal, sample.direction, lane.get(ONWARD).z);
        let is_seen = (!has_relief | lane.get(TILT).is_seen_from(sample.direction)) & !sample.weight.is_black();
        let brought = path.throughput * lane.get(RESPONSE).value * sample.weight * (trail.power * weight);
        next_event::queue(lane, 0, &sample, 0.0, opaque, if is_seen { brought } else { Rgb::BLACK });
    }
);

stage!(
    #[scalar]
    fn TellChain(scene: &SceneView, lane: &mut Lane) {
        if lane.get_shadow(0, shadow::RAY).length > 0.0 {
            let film = lane.get_shadow(0, shadow::FILM_POINT);
            scene.round.chains.chains.update(lane.get(TRAIL).number, 1, |chain| chain[0].proposed.film = film);
        }
    }
);

stage!(
    #[scalar]
    /// Adds the light of a shadow ray that has reached the lens.
    pub(in crate::integrator) fn SplatShadow(scene: &SceneView, lane: &mut Lane) {
        if lane.get_shadow(0, shadow::RAY).length != 0.0 {
            let (path, film) = (lane.get(queue::PATH), lane.get_shadow(0, shadow::FILM_POINT));
            scene.splat(0, film, lane.get_shadow(0, shadow::LIGHT), scene.sampler.noise(path.id, film.x.to_bits()));
        }
    }
);
