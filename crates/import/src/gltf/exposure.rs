//! Brings a file's lights to a strength that suits a picture.
//!
//! glTF has no exposure. Most files count a luminance of 1 cd/m² as white; Blender multiplies its lights by 683 lm/W
//! as it exports them; and a few files have the sun's true 100,000 lux.

use std::f64::consts::PI;

use etendue_scene::{Color, Light, Object, Posture, Scene};
use glam::{DAffine3, DVec3};

const LUMENS_PER_WATT: f64 = 683.0;
/// White paper is white under π lux.
const TOO_BRIGHT: f64 = 10.0 * PI;
/// About how many parts are metered, and how many vertices stand for each.
const SAMPLES: usize = 256;

/// Dims the lights if they need it, and tells by what they were divided.
pub fn expose(scene: &mut Scene) -> Option<f64> {
    let lux = meter(scene).filter(|&lux| lux > TOO_BRIGHT)?;
    let divisor = if (1.0..4.0 * PI).contains(&(lux / LUMENS_PER_WATT)) { LUMENS_PER_WATT } else { (lux / PI).round() };
    for light in &mut scene.lights {
        let (Light::Point { intensity, .. }
        | Light::Spot { intensity, .. }
        | Light::Directional { irradiance: intensity, .. }) = light;
        *intensity = Color(intensity.0.map(|value| (f64::from(value) / divisor) as f32));
    }
    Some(divisor)
}

/// The median over the scene's parts of the illuminance, were every light to face them and none to be shaded.
fn meter(scene: &Scene) -> Option<f64> {
    if scene.lights.is_empty() {
        return None;
    }
    let posture = Posture::new(&scene.joints, &scene.animation);
    let instanced = scene.instances.iter().filter_map(|it| Some((scene.groups[&it.group].first()?, Some(it))));
    let parts = scene.objects.iter().map(|object| (object, None)).chain(instanced);
    let parts = parts.step_by((scene.objects.len() + scene.instances.len()) / SAMPLES + 1);
    let spheres = parts.filter_map(|(object, instance)| {
        sphere(object, &posture, instance.map_or(DAffine3::IDENTITY, |instance| posture.instance(instance)))
    });
    let lux = |(center, radius): (DVec3, f64)| {
        let from = |light: &Light| {
            let (color, spread) = match light {
                Light::Directional { irradiance, .. } => (irradiance, 1.0),
                Light::Point { position, intensity, .. } | Light::Spot { position, intensity, .. } => {
                    let position = scene.animation.matrix(light.keyframes(), 0.0).transform_point3(position.as_dvec3());
                    (intensity, position.distance(center).max(radius).powi(2))
                }
            };
            color.0.into_iter().map(f64::from).sum::<f64>() / 3.0 / spread
        };
        scene.lights.iter().map(from).sum::<f64>()
    };
    let mut readings: Vec<f64> = spheres.map(lux).filter(|lux| lux.is_finite()).collect();
    readings.sort_by(f64::total_cmp);
    readings.get(readings.len().checked_sub(1)? / 2).copied()
}

/// Roughly the centre and radius of an object.
fn sphere(object: &Object, posture: &Posture, outer: DAffine3) -> Option<(DVec3, f64)> {
    let (mesh, map) = (posture.mesh(object)?, outer * object.transform.matrix());
    let points = mesh.positions.iter().step_by(mesh.positions.len() / SAMPLES + 1);
    let points = points.map(|point| map.transform_point3(point.as_dvec3()));
    let (low, high) = (points.clone().reduce(DVec3::min)?, points.reduce(DVec3::max)?);
    Some((low.midpoint(high), low.distance(high) / 2.0))
}
