//! A camera that circles a point.

use crate::scene::{Camera, Film, Projection, Transform};
use crate::{RenderError, Scene};
use glam::{DAffine3, DQuat, DVec2, DVec3};

use crate::command::view::order::Move;

/// The camera stays this far, in radians, from looking along the vertical.
const POLE: f64 = 0.01;
/// Any nearer, as a share of its coordinates, and single precision could not tell where it looks.
const NEAREST: f64 = 1e-4;
const FARTHEST: f64 = 1e12;

/// A still camera whose `look_at` is the centre of its orbit.
#[derive(Clone)]
pub struct Orbit {
    pub camera: Camera,
    vertical: DVec3,
}

impl Orbit {
    /// Has the scene's own view, and circles the same axis as `--turntable`.
    pub fn of(scene: &Scene) -> Result<Self, RenderError> {
        let mut camera = scene.camera.at(&scene.animation, scene.animation.frame);
        let (foot, vertical) = turntable_axis(scene)?;
        let [eye, target, up] = in_world(&camera);
        if camera.aperture_radius > 0.0 {
            camera.focus_distance.get_or_insert(camera.position.distance(camera.look_at));
        }
        // A transform that mirrors or scales is part of the view. Any other can go into the three keys.
        let linear = camera.transform.matrix().matrix3;
        if linear.determinant() > 0.0 && linear.inverse().abs_diff_eq(linear.transpose(), 1e-5) {
            camera.transform = Transform::default();
        }
        // The centre is where the line of sight comes nearest to the axis.
        let forward = (target - eye).normalize();
        let level = forward.reject_from(vertical);
        let depth = (foot - eye).dot(level) / level.length_squared();
        let is_ahead = level.length() > 0.1 && depth > NEAREST * eye.length();
        let mut orbit = Self { camera, vertical };
        orbit.place([eye, if is_ahead { eye + depth * forward } else { target }, up]);
        Ok(orbit)
    }

    /// Ignores a move that leads to no camera.
    pub fn apply(&mut self, step: Move, film: &Film) {
        let mut moved = self.clone();
        moved.go(step, film);
        if (Scene { camera: Camera { medium: None, ..moved.camera.clone() }, ..Scene::default() }).validate().is_ok() {
            *self = moved;
        }
    }

    fn go(&mut self, step: Move, film: &Film) {
        let ([eye, centre, up], frame) = (in_world(&self.camera), self.camera.to_world());
        let centre_moved = centre + (frame.y_axis * step.down - frame.x_axis * step.right) * self.pixel_size(film);

        // In a mirrored picture, the scene must turn the other way to follow the pointer.
        let handedness = self.camera.transform.matrix().matrix3.determinant().signum();
        let (arm, side) = (eye - centre, frame.x_axis.normalize() * handedness);
        let hinge = self.vertical.cross(arm).reject_from(self.vertical);
        let hinge = if hinge.length() > 1e-4 * arm.length() { hinge.normalize() } else { side };
        let polar = arm.angle_between(self.vertical);
        let tilt = (polar - step.tilt.to_radians()).clamp(POLE, std::f64::consts::PI - POLE) - polar;
        let rotation = DQuat::from_axis_angle(self.vertical, -handedness * step.turn.to_radians())
            * DQuat::from_axis_angle(hinge, if step.tilt == 0.0 { 0.0 } else { tilt });

        let mut factor = step.away.exp2();
        if self.camera.projection == Projection::Orthographic {
            self.camera.view_size *= std::mem::replace(&mut factor, 1.0) as f32;
        }
        let nearest = (NEAREST * centre_moved.length()).max(1e-9);
        let factor = factor.max((nearest / arm.length()).min(1.0)).min((FARTHEST / arm.length()).max(1.0));
        self.camera.focus_distance = self.camera.focus_distance.map(|distance| distance * factor as f32);
        self.place([centre_moved + rotation * arm * factor, centre_moved, rotation * up]);
    }

    /// The size of a pixel at the centre, in the camera's own units.
    fn pixel_size(&self, film: &Film) -> f64 {
        let (camera, size) = (&self.camera, DVec2::new(film.width.into(), film.height.into()));
        let extent = match camera.projection {
            Projection::Perspective => {
                2.0 * (camera.fov.to_radians() / 2.0).tan() * camera.position.distance(camera.look_at)
            }
            Projection::Orthographic => camera.view_size,
        };
        let pixels = camera.fov_axis.span(size);
        f64::from(extent) / pixels
    }

    fn place(&mut self, [eye, centre, up]: [DVec3; 3]) {
        // The vertical is a plainer `up` wherever it gives the same picture.
        let [right, level] = [up, self.vertical].map(|up| (centre - eye).cross(up).normalize_or_zero());
        let up = if right.abs_diff_eq(level, 1e-4) { self.vertical } else { up };
        let inverse = self.camera.transform.matrix().inverse();
        self.camera.position = inverse.transform_point3(eye).as_vec3();
        self.camera.look_at = inverse.transform_point3(centre).as_vec3();
        // Adding zero drops the sign of a zero, which would be written.
        self.camera.up = inverse.transform_vector3(up).as_vec3() + 0.0;
    }
}

/// The camera's position, target and up.
fn in_world(camera: &Camera) -> [DVec3; 3] {
    let map = camera.transform.matrix();
    let [eye, target] = [camera.position, camera.look_at].map(|point| map.transform_point3(point.as_dvec3()));
    [eye, target, map.transform_vector3(camera.up.as_dvec3())]
}

/// A point on the axis and its direction, read from a quarter of a turn.
fn turntable_axis(scene: &Scene) -> Result<(DVec3, DVec3), RenderError> {
    let mut scene = scene.clone();
    scene.camera = scene.camera.at(&scene.animation, scene.animation.frame);
    let frame = scene.animation.frame;
    crate::turntable(&mut scene, frame, 4.0)?;
    let [start, later] = [frame, frame + 1.0].map(|frame| scene.camera.at(&scene.animation, frame).transform.matrix());
    let quarter: DAffine3 = later * start.inverse();
    Ok(((quarter * quarter).translation / 2.0, DQuat::from_mat3(&quarter.matrix3).to_axis_angle().0.round()))
}
