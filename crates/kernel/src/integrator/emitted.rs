//! The light that a path's own ray finds.

use super::Weighing;
use crate::geometry::Ray;
use crate::math::Rgb;
use crate::stage::{stage, texture};
use crate::wave::scratch::{FOUND, HIT, OBJECT, PATH, RAY, SURFACE, WEIGHING};
use crate::wave::{Group, Lane};
use crate::{NONE, SceneView};

/// Sets `FOUND` to what radiance along the ray adds to the sample, given the density of a light sample there.
#[inline(always)]
fn find(scene: &SceneView, lane: &mut Lane, radiance: Rgb, pdf_solid_angle: f32) {
    let (path, rays) = (lane.get(PATH), scene.settings.shadow_rays);
    let light_pdf_solid_angle = if rays == 0 { 0.0 } else { pdf_solid_angle * rays as f32 };
    let (_, weight) = scene.settings.heuristic.weights(light_pdf_solid_angle, path.pdf_solid_angle);
    lane.set(WEIGHING, Weighing { light_pdf_solid_angle, scatter_pdf_solid_angle: path.pdf_solid_angle, weight });
    lane.set(FOUND, path.throughput * radiance * weight);
}

stage!(
    #[adds_radiance]
    pub(super) fn AddSurface(scene: &SceneView, lane: &mut Lane) {
        if !lane.get(OBJECT).emits() {
            return;
        }
        let (ray, path, surface) = (lane.get(RAY), lane.get(PATH), lane.get(SURFACE));
        if surface.normal.dot(ray.direction) >= 0.0 || (scene.settings.hide_emitters && path.bounces == 0) {
            return;
        }
        let light = scene.light_when(scene.light_at(&lane.get(OBJECT), &lane.get(HIT)), ray.time);
        let tint = if light.texture == NONE {
            Rgb::WHITE
        } else {
            scene.textures.color(light.texture, texture::point(scene, lane))
        };
        let (from, distance) = (ray.origin - ray.direction * path.passed, lane.get(HIT).distance + path.passed);
        let pdf_solid_angle = light.pdf_solid_angle(from, ray.direction, distance, &surface);
        let light_pdf = if light.probability > 0.0 { light.probability * pdf_solid_angle } else { 0.0 };
        find(scene, lane, light.color * tint, light_pdf);
        lane.add_radiance(path.slot, lane.get(FOUND));
    }
);

/// Adds the sky to paths that leave the scene.
#[inline(always)]
pub(super) fn add_sky(scene: &SceneView, group: &mut impl Group) {
    if scene.environment.is_mapped() {
        if !scene.sky_motion.is_empty() {
            group.run(TurnAgainstSky);
        }
        group.run(FindSkyMap);
    } else {
        group.run(FindPlainSky);
    }
    group.run(AddFound);
}

#[inline(always)]
fn find_sky(scene: &SceneView, lane: &mut Lane, (radiance, pdf_solid_angle): (Rgb, f32)) {
    find(scene, lane, radiance, scene.environment.probability * pdf_solid_angle);
}

stage!(
    fn TurnAgainstSky(scene: &SceneView, lane: &mut Lane) {
        let ray = lane.get(RAY);
        lane.set(RAY, Ray { direction: scene.sky_turn(ray.time).to_local(ray.direction), ..ray });
    }
);

stage!(
    fn FindSkyMap(scene: &SceneView, lane: &mut Lane) {
        let found = scene.environment.look_up(&scene.textures, lane.get(RAY).direction);
        find_sky(scene, lane, found);
    }
);

stage!(
    fn FindPlainSky(scene: &SceneView, lane: &mut Lane) {
        find_sky(scene, lane, scene.environment.look_up_plain());
    }
);

stage!(
    #[adds_radiance]
    pub(super) fn AddFound(_: &SceneView, lane: &mut Lane) {
        lane.add_radiance(lane.get(PATH).slot, lane.get(FOUND));
    }
);
