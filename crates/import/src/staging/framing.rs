//! Places a camera so that a scene fills its picture.

use etendue_scene::{Projection, Scene};
use glam::{DMat3, DVec2, DVec3};

use super::outline::Outline;

/// Degrees to the right of the front, and above the horizon.
pub const THREE_QUARTERS: [f64; 2] = [35.0, 20.0];
pub const HEAD_ON: [f64; 2] = [0.0, 0.0];
/// The share of the picture's width or height that the scene spans.
const FILL: f64 = 0.86;
/// A scene is flat if it is thinner than this share of its width.
const FLAT: f64 = 0.01;
/// The last tenth of the points may be strays, if they are this many times as far out as all before them.
const GAP: f64 = 8.0;

/// Keeps the camera's projection and field of view, and takes its `up` for the scene's vertical.
pub fn frame(scene: &mut Scene, angles: [f64; 2]) {
    let Outline { points, facing } = Outline::of(scene);
    let Some((center, points)) = without_strays(points.iter().map(|point| point.as_dvec3()).collect()) else { return };
    let camera = &mut scene.camera;
    let (back, up) = viewpoint(&points, facing, camera.up.as_dvec3().normalize(), angles);
    let right = up.cross(back).normalize();
    let to_world = DMat3::from_cols(right, back.cross(right), back);
    let points: Vec<DVec3> = points.into_iter().map(|point| to_world.transpose() * point).collect();
    let most = |value: &dyn Fn(DVec3) -> DVec3| points.iter().map(|&point| value(point)).fold(DVec3::MIN, DVec3::max);
    let (low, high) = (-most(&|point| -point), most(&|point| point));
    let (middle, size) = (low.midpoint(high), low.distance(high));
    if size == 0.0 {
        return;
    }

    let film = DVec2::new(scene.film.width.into(), scene.film.height.into());
    let span = camera.fov_axis.span(film);
    let usable = FILL * film / span;
    let eye = if camera.projection == Projection::Orthographic {
        camera.view_size = ((high - low).truncate() / usable).max_element() as f32;
        middle.with_z(high.z + size)
    } else {
        // Each side of the view's pyramid is pushed in until it touches a point. Opposite sides meet at the eye.
        let sides =
            |slope: DVec2| [1.0, -1.0].map(|side| most(&|point| side * point + slope.extend(0.0) * point.z).truncate());
        let slope = usable * (f64::from(camera.fov) / 2.0).to_radians().tan();
        let [ahead, behind] = sides(slope);
        let distance = ((ahead + behind) / (2.0 * slope)).max_element().max(high.z + 0.1 * size);
        // Along the axis that has room to spare, the pyramid narrows until the scene is in the middle.
        (0..3).fold(((ahead - behind) / 2.0).extend(distance), |eye, _| {
            let [a, b] = [1.0, -1.0].map(|side| most(&|point| side * (point - eye) / (distance - point.z)).truncate());
            let [ahead, behind] = sides((a + b) / 2.0);
            ((ahead - behind) / 2.0).extend(distance)
        })
    };
    camera.position = (center + to_world * eye).as_vec3();
    camera.look_at = (center + to_world * eye.with_z(middle.z)).as_vec3();
    camera.up = up.as_vec3();
}

/// The median of the points, and those that are no strays, as seen from it and from the nearest to the farthest.
fn without_strays(mut points: Vec<DVec3>) -> Option<(DVec3, Vec<DVec3>)> {
    let half = points.len().checked_sub(1)? / 2;
    let median = |axis: usize| points.select_nth_unstable_by(half, |a, b| a[axis].total_cmp(&b[axis])).1[axis];
    let center = DVec3::from([0, 1, 2].map(median));
    points.iter_mut().for_each(|point| *point -= center);
    points.sort_unstable_by(|a, b| a.length_squared().total_cmp(&b.length_squared()));
    let is_gap = |&at: &usize| points[at - 1] != DVec3::ZERO && points[at].length() > GAP * points[at - 1].length();
    let first_stray = ((points.len() * 9 / 10).max(4)..points.len()).find(is_gap);
    points.truncate(first_stray.unwrap_or(points.len()));
    Some((center, points))
}

/// The direction towards the camera, and its up.
fn viewpoint(points: &[DVec3], facing: DVec3, vertical: DVec3, angles: [f64; 2]) -> (DVec3, DVec3) {
    // Where z is up, the front is −y.
    let front = if vertical.z.abs() > 0.9 { DVec3::NEG_Y } else { DVec3::Z }.reject_from(vertical).normalize();
    let [azimuth, elevation] = angles.map(f64::to_radians);
    let level = front * azimuth.cos() + vertical.cross(front) * azimuth.sin();
    let chosen = level * elevation.cos() + vertical * elevation.sin();
    let Some(normal) = plane_of(points) else { return (chosen, vertical) };
    let side = if normal.dot(facing).abs() > 1e-3 { facing } else { chosen };
    let back = normal * normal.dot(side).signum();
    (back, if back.dot(vertical).abs() > 0.99 { -front } else { vertical }.reject_from(back).normalize())
}

/// The normal of the plane in which all points lie, if there is one.
fn plane_of(points: &[DVec3]) -> Option<DVec3> {
    let origin = *points.last()?;
    let farthest = |measure: &dyn Fn(DVec3) -> f64| {
        points.iter().map(|&point| point - origin).max_by(|a, b| measure(*a).total_cmp(&measure(*b)))
    };
    let along = farthest(&DVec3::length_squared)?;
    let across = farthest(&|point| point.cross(along).length_squared())?;
    let normal = along.cross(across).try_normalize()?;
    let thickness = farthest(&|point| point.dot(normal).abs())?.dot(normal).abs();
    // A rod is thin in every direction.
    (thickness < FLAT * across.reject_from(along).length()).then_some(normal)
}
