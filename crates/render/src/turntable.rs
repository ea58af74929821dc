//! An orbit of the camera around any scene.

use etendue_scene::{Camera, Scene};
use glam::DVec3;

use crate::Error;
use crate::compile::subject;

/// Makes the camera circle what it shows, once in `period` frames. It starts at frame `first`, from where it was then.
///
/// The orbit takes the place of the camera's keyframes. The scene's assets must be loaded.
pub fn turntable(scene: &mut Scene, first: f64, period: f64) -> Result<(), Error> {
    let shown = std::mem::replace(&mut scene.animation.frame, first);
    let center = scene.validate().map_err(|invalid| Error::Scene(invalid.to_string())).and_then(|()| {
        scene.camera = scene.camera.at(&scene.animation, first);
        subject(scene)
    });
    scene.animation.frame = shown;
    scene.camera.orbit(center?.as_dvec3(), vertical(&scene.camera), first, period);
    Ok(())
}

/// The axis that is up in the camera's world. An imported camera's own up leans as the camera tilts.
fn vertical(camera: &Camera) -> DVec3 {
    let axes = [DVec3::Y, DVec3::Z, DVec3::X, DVec3::NEG_Y, DVec3::NEG_Z, DVec3::NEG_X];
    let stated = camera.transform.matrix().transform_vector3(camera.up.as_dvec3()).normalize();
    let to_world = camera.to_world();
    let [right, up, forward] = [to_world.x_axis, to_world.y_axis, to_world.z_axis].map(DVec3::normalize);
    // Cameras are mostly level, look down more often than up, and stand in worlds where y or z is up.
    let likelihood = |axis: DVec3| {
        let upright = if stated.dot(axis) > 1.0 - 1e-9 { 2.0 } else { up.dot(axis) - forward.dot(axis).max(0.0) };
        let custom = if axis == DVec3::Y || axis == DVec3::Z { 1.0 } else { 0.2 };
        upright * custom - right.dot(axis).abs()
    };
    axes.into_iter().max_by(|a, b| likelihood(*a).total_cmp(&likelihood(*b))).unwrap_or(DVec3::Y)
}
