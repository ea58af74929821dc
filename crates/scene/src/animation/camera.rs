//! The camera's keyframes.

use glam::{DAffine3, DVec3, Vec3};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::curve::Curve;
use super::{Animation, Interpolation, Timed, steps};
use crate::transform::Step;
use crate::{Camera, MAX_FRAME, Transform};

/// Some of the camera's values at one moment.
///
/// Each value is interpolated among the keyframes that give it. The first takes those that it lacks from the camera.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct CameraKeyframe {
    /// The moment, in frames.
    pub frame: Option<f64>,
    /// The moment in seconds, instead.
    pub time: Option<f64>,
    /// The way on to the next keyframe; by default the animation's.
    pub interpolation: Option<Interpolation>,
    /// See [`Camera::position`].
    #[schemars(with = "Option<[f32; 3]>")]
    pub position: Option<Vec3>,
    /// See [`Camera::look_at`].
    #[schemars(with = "Option<[f32; 3]>")]
    pub look_at: Option<Vec3>,
    /// See [`Camera::up`].
    #[schemars(with = "Option<[f32; 3]>")]
    pub up: Option<Vec3>,
    /// See [`Camera::fov`].
    pub fov: Option<f32>,
    /// See [`Camera::view_size`].
    pub view_size: Option<f32>,
    /// See [`Camera::aperture_radius`].
    pub aperture_radius: Option<f32>,
    /// See [`Camera::focus_distance`].
    pub focus_distance: Option<f32>,
    /// A move that applies after [`Camera::transform`], as that of a [`Keyframe`](super::Keyframe).
    pub transform: Option<Transform>,
}

impl Timed for CameraKeyframe {
    fn timing(&self) -> (Option<f64>, Option<f64>, Option<Interpolation>) {
        (self.frame, self.time, self.interpolation)
    }
}

impl Camera {
    /// The still camera that this one is at `frame`.
    pub fn at(&self, animation: &Animation, frame: f64) -> Self {
        let keyed = Keyed { keyframes: &self.keyframes, animation, frame };
        let still = Transform::default();
        let transform = match keyed.curve(Some(&still), |keyframe| keyframe.transform.as_ref()) {
            Some(curve) => (steps::blend(&curve) * self.transform.matrix()).into(),
            None => self.transform.clone(),
        };
        let vector = |own: Vec3, value: fn(&CameraKeyframe) -> Option<Vec3>| {
            keyed.numbers(Some(own.into()), |keyframe| value(keyframe).map(Vec3::into)).map_or(own, Vec3::from)
        };
        let number = |own: Option<f32>, value: fn(&CameraKeyframe) -> Option<f32>| {
            keyed.numbers(own.map(|own| [own]), |keyframe| Some([value(keyframe)?])).map(|[number]| number).or(own)
        };
        let required = |own, value| number(Some(own), value).unwrap_or(own);
        Self {
            name: self.name.clone(),
            position: vector(self.position, |keyframe| keyframe.position),
            look_at: vector(self.look_at, |keyframe| keyframe.look_at),
            up: vector(self.up, |keyframe| keyframe.up),
            fov: required(self.fov, |keyframe| keyframe.fov),
            view_size: required(self.view_size, |keyframe| keyframe.view_size),
            aperture_radius: required(self.aperture_radius, |keyframe| keyframe.aperture_radius),
            focus_distance: number(self.focus_distance, |keyframe| keyframe.focus_distance),
            transform,
            keyframes: Vec::new(),
            medium: self.medium.clone(),
            ..*self
        }
    }

    /// From the camera's space, with x to the right, y up and z forward, to the world. Keyframes are not applied.
    pub fn to_world(&self) -> DAffine3 {
        // Between its keyframes a camera may pass through its target, or look along its own up.
        let forward = (self.look_at.as_dvec3() - self.position.as_dvec3()).normalize_or(DVec3::NEG_Z);
        let right = forward.cross(self.up.as_dvec3()).normalize_or(forward.any_orthonormal_vector());
        self.transform.matrix() * DAffine3::from_cols(right, right.cross(forward), forward, self.position.as_dvec3())
    }

    /// Replaces the keyframes by an even orbit about the line through `center` along `axis`. It leaves
    /// the camera's own place at frame `start`, and is back after every `period` frames.
    pub fn orbit(&mut self, center: DVec3, axis: DVec3, start: f64, period: f64) {
        let keyframe = |frame: f64| CameraKeyframe {
            frame: Some(frame),
            interpolation: Some(Interpolation::Linear),
            transform: Some(Transform::of(vec![
                Step::Translate(-center),
                Step::Rotate { axis, angle: 360.0 * (frame - start) / period },
                Step::Translate(center),
            ])),
            ..CameraKeyframe::default()
        };
        self.keyframes = [start, MAX_FRAME].map(keyframe).into();
        self.keyframes.dedup();
    }
}

/// Keyframes, read at one moment.
struct Keyed<'a> {
    keyframes: &'a [CameraKeyframe],
    animation: &'a Animation,
    frame: f64,
}

impl<'a> Keyed<'a> {
    fn curve<T: Copy>(&self, own: Option<T>, value: impl Fn(&'a CameraKeyframe) -> Option<T>) -> Option<Curve<T>> {
        let value = |index, keyframe| value(keyframe).or(own.filter(|_| index == 0));
        Curve::new(self.animation, self.keyframes, self.frame, value)
    }

    fn numbers<const N: usize>(
        &self,
        own: Option<[f32; N]>,
        value: impl Fn(&CameraKeyframe) -> Option<[f32; N]>,
    ) -> Option<[f32; N]> {
        let curve = self.curve(own, value)?;
        let rows: Vec<_> = curve.values.iter().map(|row| row.map(f64::from)).collect();
        Some(curve.blend(&rows).map(|number| number as f32))
    }
}
