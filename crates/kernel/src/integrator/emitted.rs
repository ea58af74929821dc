//! The light that a path's own ray finds.

use crate::math::Rgb;
use crate::stage::stage;
use crate::wave::scratch::{FOUND, HIT, OBJECT, PATH, RAY, SURFACE};
use crate::wave::{Group, Lane};
use crate::{NONE, SceneView};

/// What radiance along the ray adds to the sample, given the density of a light sample in the same direction.
#[inline(always)]
fn weighted(scene: &SceneView, lane: &Lane, radiance: Rgb, light_pdf_solid_angle: f32) -> Rgb {
    let (path, settings) = (lane.get(PATH), &scene.settings);
    let light_pdf = if settings.shadow_rays == 0 { 0.0 } else { light_pdf_solid_angle * settings.shadow_rays as f32 };
    path.throughput * radiance * settings.heuristic.weights(light_pdf, path.pdf_solid_angle).1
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
        let light = scene.light_at(&lane.get(OBJECT), &lane.get(HIT));
        let tint =
            if light.texture == NONE { Rgb::WHITE } else { scene.textures.color(light.texture, (&surface).into()) };
        let (from, distance) = (ray.origin - ray.direction * path.passed, lane.get(HIT).distance + path.passed);
        let pdf_solid_angle = light.pdf_solid_angle(from, ray.direction, distance, &surface);
        let light_pdf = if light.probability > 0.0 { light.probability * pdf_solid_angle } else { 0.0 };
        lane.add_radiance(path.slot, weighted(scene, lane, light.color * tint, light_pdf));
    }
);

/// Adds the sky to paths that leave the scene.
#[inline(always)]
pub(super) fn add_sky(scene: &SceneView, group: &mut impl Group) {
    if scene.environment.is_mapped() {
        group.run(FindSkyMap);
    } else {
        group.run(FindPlainSky);
    }
    group.run(AddFound);
}

#[inline(always)]
fn find_sky(scene: &SceneView, lane: &mut Lane, (radiance, pdf_solid_angle): (Rgb, f32)) {
    lane.set(FOUND, weighted(scene, lane, radiance, scene.environment.probability * pdf_solid_angle));
}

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
