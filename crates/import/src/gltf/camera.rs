//! The cameras of the scene that is shown.

use etendue_scene::{Animation, Camera, CameraKeyframe, Film, Filter, Keyframe, Projection};
use glam::{DAffine3, DVec3, Vec3};

use super::fault::{Entry, Result, require};
use super::hierarchy::Hierarchy;
use super::json::{self, Document};
use super::objects::shortened;
use crate::imported::View;

pub fn views(json: &Document, hierarchy: &Hierarchy) -> Result<Vec<View>> {
    let mut views = Vec::new();
    for &(index, _) in &hierarchy.shown {
        Entry("nodes", index).read(&json.nodes, |node| {
            let Some(camera) = node.camera else { return Ok(()) };
            let mut view = Entry("cameras", camera.0).read(&json.cameras, lens)?;
            view.camera.name = node.name.as_deref().map(shortened).or(view.camera.name);
            let place = hierarchy.places[index];
            aim(&mut view.camera, place.map, hierarchy.keyframes(place.joint)?)?;
            views.push((camera, view));
            Ok(())
        })?;
    }
    views.sort_by_key(|(camera, _)| *camera);
    Ok(views.into_iter().map(|(_, view)| view).collect())
}

fn lens(json: &json::Camera) -> Result<View> {
    let name = json.name.as_deref().map(shortened);
    let (camera, aspect) = match (json.kind.as_str(), &json.perspective, &json.orthographic) {
        ("perspective", Some(lens), _) => {
            let fov = lens.yfov.to_degrees();
            require(fov > 0.0 && fov < 180.0, || format!("a yfov of {} is not between 0 and π", lens.yfov))?;
            (Camera { name, fov, near: lens.znear, far: lens.zfar, ..Camera::default() }, lens.aspect_ratio)
        }
        ("orthographic", _, Some(lens)) => {
            require(lens.ymag.is_normal(), || "ymag must not be 0".into())?;
            let (projection, view_size) = (Projection::Orthographic, 2.0 * lens.ymag.abs());
            let camera =
                Camera { name, projection, view_size, near: lens.znear, far: Some(lens.zfar), ..Camera::default() };
            (camera, Some((lens.xmag / lens.ymag).abs()))
        }
        _ => return Err("it has no `perspective` or `orthographic` that matches its type".into()),
    };
    require(camera.near >= 0.0 && camera.far.is_none_or(|far| far > camera.near), || {
        "znear must be from 0 to below zfar".into()
    })?;
    Ok(View { camera, film: Some(film(aspect)), sampler: None })
}

/// The usual longer side, and the other to match. Pixels are boxes, as in the rasterisers that glTF is made for, so
/// nothing beyond the camera's frustum shows.
pub fn film(aspect: Option<f32>) -> Film {
    let usual = Film { filter: Filter::Box, ..Film::default() };
    let Some(aspect) = aspect.filter(|&aspect| aspect > 0.0) else { return usual };
    let side = |share: f32| (usual.width as f32 * share.min(1.0)).round().max(1.0) as u32;
    Film { width: side(aspect), height: side(1.0 / aspect), ..usual }
}

/// A camera looks along its node's −z with y up, and is not scaled with it.
fn aim(camera: &mut Camera, map: DAffine3, keyframes: Vec<Keyframe>) -> Result<()> {
    let start = Animation::default().matrix(&keyframes, 0.0);
    let to_world = start * map;
    let back = to_world.z_axis.try_normalize();
    let right = back.and_then(|back| to_world.y_axis.cross(back).try_normalize());
    let (Some(back), Some(right)) = (back, right) else { return Err("its camera is scaled to nothing".into()) };
    let (up, position) = (back.cross(right), to_world.translation);
    // Far from the origin, a point one unit ahead is too coarse a direction.
    if keyframes.is_empty() && position.abs().max_element() < 100.0 {
        [camera.position, camera.look_at, camera.up] = [position, position - back, up].map(DVec3::as_vec3);
        return Ok(());
    }
    (camera.position, camera.look_at) = (Vec3::ZERO, Vec3::NEG_Z);
    camera.transform = (start.inverse() * DAffine3::from_cols(right, up, back, position)).into();
    let keyframe = |Keyframe { frame, time, interpolation, transform }| CameraKeyframe {
        frame,
        time,
        interpolation,
        transform: Some(transform),
        ..CameraKeyframe::default()
    };
    camera.keyframes = keyframes.into_iter().map(keyframe).collect();
    Ok(())
}
