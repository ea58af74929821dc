//! `KHR_lights_punctual`.

use std::f32::consts::FRAC_PI_4;

use etendue_scene::{Color, Falloff, Light};
use glam::{DVec3, Vec3};

use super::fault::{Entry, Notes, Result, require};
use super::hierarchy::{Hierarchy, Place};
use super::json::{self, Document, LightKind};

const LIST: &str = "extensions/KHR_lights_punctual/lights";

/// In candela and lux. Those that are dark are left out.
pub fn lights(json: &Document, hierarchy: &Hierarchy, notes: &mut Notes) -> Result<Vec<Light>> {
    let mut lights = Vec::new();
    for &(index, _) in hierarchy.shown.iter().filter(|(_, is_visible)| *is_visible) {
        Entry("nodes", index).read(&json.nodes, |node| {
            let Some(entry) = node.extensions.light.as_ref().map(|own| Entry(LIST, own.light.0)) else { return Ok(()) };
            entry.read(&json.extensions.lights.lights, |light| {
                if light.range.is_some_and(|range| range > 0.0) {
                    notes.add(entry, "a light's range is ignored: it goes on fading with the square of the distance");
                }
                convert(light, hierarchy.places[index], hierarchy).map(|light| lights.extend(light))
            })
        })?;
    }
    Ok(lights)
}

fn convert(json: &json::Light, Place { joint, map }: Place, hierarchy: &Hierarchy) -> Result<Option<Light>> {
    let intensity = Color(json.color.unwrap_or([1.0; 3])) * Color::grey(json.intensity.unwrap_or(1.0));
    require(intensity.0.iter().all(|value| (0.0..f32::INFINITY).contains(value)), || {
        "its colour and intensity must be finite, and 0 or more".into()
    })?;
    let (position, direction) = (map.translation.as_vec3(), -map.z_axis.normalize_or(DVec3::Z).as_vec3());
    let keyframes = hierarchy.keyframes(joint)?;
    let light = match json.kind {
        LightKind::Point => Light::Point { position, intensity, keyframes },
        LightKind::Directional => Light::Directional { direction, irradiance: intensity, keyframes },
        LightKind::Spot => {
            let angle = json.spot.outer_cone_angle.unwrap_or(FRAC_PI_4).to_degrees().min(90.0);
            require(angle > 0.0, || "its outerConeAngle must be above 0".into())?;
            let inner_angle = Some(json.spot.inner_cone_angle.to_degrees().clamp(0.0, angle));
            let (falloff, texture, up) = (Falloff::Quadratic, None, Vec3::Y);
            Light::Spot { position, direction, intensity, angle, inner_angle, falloff, texture, up, keyframes }
        }
    };
    Ok((intensity != Color::grey(0.0)).then_some(light))
}
