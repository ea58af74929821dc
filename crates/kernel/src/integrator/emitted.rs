//! The light that a path's own ray finds.

use super::bidirectional::weight_of_found;
use super::{Flow, Weighing, vertex};
use crate::light::{Light, Outline};
use crate::math::Rgb;
use crate::stage::{sky, stage, texture};
use crate::wave::scratch::{FOUND, HIT, OBJECT, PATH, RAY, SKY_PDF, SURFACE, WEIGHING};
use crate::wave::{Class, Group, Lane};
use crate::{NONE, SceneView};

/// Sets `FOUND` to the radiance along the ray that reaches the sample, and `WEIGHING` from the density of a light sample there.
#[inline(always)]
fn find(scene: &SceneView, lane: &mut Lane, radiance: Rgb, pdf_solid_angle: f32) {
    let (path, rays) = (lane.get(PATH), scene.settings.light_samples);
    let light_pdf_solid_angle = if rays == 0 { 0.0 } else { pdf_solid_angle * rays as f32 };
    let (_, weight) = scene.settings.heuristic.weights(light_pdf_solid_angle, path.pdf_solid_angle);
    lane.set(WEIGHING, Weighing { light_pdf_solid_angle, scatter_pdf_solid_angle: path.pdf_solid_angle, weight });
    lane.set(FOUND, path.throughput * radiance);
}

/// Weighs `FOUND` and adds it to the sample. `ray_density` is that of the light's own rays.
#[inline(always)]
fn add(scene: &SceneView, lane: &mut Lane, flow: Flow, ray_density: impl FnOnce() -> f32) {
    let weight =
        if flow == Flow::Join { weight_of_found(scene, lane, ray_density()) } else { lane.get(WEIGHING).weight };
    lane.set(FOUND, lane.get(FOUND) * weight);
    lane.add_radiance(lane.get(PATH).slot, lane.get(FOUND));
}

/// Adds the light of the surface that a path has met, if it is on one.
#[inline(always)]
pub(super) fn add_surface(scene: &SceneView, class: Class, group: &mut impl Group, flow: Flow) {
    if scene.features.emitters && !vertex::is_in_medium(scene, class) {
        group.run(AddSurface(flow));
    }
}

/// The density by which a light sample of the hit is weighed, with the choice of its light.
#[inline(always)]
fn sampled_pdf(scene: &SceneView, lane: &Lane, number: u32, light: &Light) -> f32 {
    let (ray, passed, tree) = (lane.get(RAY), lane.get(PATH).passed, &scene.light_tree);
    let (from, distance) = (ray.origin - ray.direction * passed, lane.get(HIT).distance + passed);
    let chance = if tree.levels == 0 { light.probability } else { tree.blind_chance(number, from) };
    let of_polygon = if scene.samples_polygons() { Outline::new(light, from).pdf_solid_angle() } else { None };
    match of_polygon {
        Some(pdf_solid_angle) => chance * pdf_solid_angle,
        None => chance * light.pdf_solid_angle(from, ray.direction, distance, &lane.get(SURFACE)),
    }
}

stage!(
    #[scalar]
    fn AddSurface(scene: &SceneView, lane: &mut Lane, flow: Flow) {
        if !lane.get(OBJECT).emits() {
            return;
        }
        let (ray, path, surface) = (lane.get(RAY), lane.get(PATH), lane.get(SURFACE));
        let number = scene.light_at(&lane.get(OBJECT), &lane.get(HIT));
        let light = scene.lights.at(number);
        let is_dark = surface.normal.dot(ray.direction) >= 0.0 && light.both_sides == 0;
        if is_dark || (scene.settings.hide_emitters && path.bounces == 0) {
            return;
        }
        let light = scene.light_when(light, ray.time);
        let tint = if light.texture == NONE {
            Rgb::WHITE
        } else {
            scene.textures.color(light.texture, texture::point(scene, lane))
        };
        let is_rivalled = light.probability > 0.0 && (path.pdf_solid_angle < f32::INFINITY || flow == Flow::Join);
        let light_pdf = if is_rivalled { sampled_pdf(scene, lane, number, &light) } else { 0.0 };
        find(scene, lane, light.color * tint, light_pdf);
        add(scene, lane, flow, || light.ray_density(surface.normal, 0.0, 1.0));
    }
);

/// Adds the sky to paths that leave the scene.
#[inline(always)]
pub(super) fn add_sky(scene: &SceneView, group: &mut impl Group, flow: Flow) {
    if scene.environment.is_mapped() {
        sky::look_up(scene, group);
        group.run(FindSkyMap);
    } else {
        group.run(FindPlainSky);
    }
    group.run(AddSky(flow));
}

#[inline(always)]
fn find_sky(scene: &SceneView, lane: &mut Lane, (radiance, pdf_solid_angle): (Rgb, f32)) {
    lane.set(SKY_PDF, scene.environment.probability * pdf_solid_angle);
    find(scene, lane, radiance, lane.get(SKY_PDF));
}

stage!(
    fn FindSkyMap(scene: &SceneView, lane: &mut Lane) {
        find_sky(scene, lane, sky::found(scene, lane));
    }
);

stage!(
    fn FindPlainSky(scene: &SceneView, lane: &mut Lane) {
        find_sky(scene, lane, scene.environment.look_up_plain());
    }
);

stage!(
    #[scalar]
    fn AddSky(scene: &SceneView, lane: &mut Lane, flow: Flow) {
        let (pdf_solid_angle, ray) = (lane.get(SKY_PDF), lane.get(RAY));
        add(scene, lane, flow, || pdf_solid_angle / scene.round.target.area_a_ray(ray.origin, ray.direction));
    }
);
