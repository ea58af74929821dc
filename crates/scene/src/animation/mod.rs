//! Keyframes, and the stretch of time that a picture shows.

mod camera;
mod curve;
mod deformation;
mod matrices;
mod skeleton;
mod steps;

pub use camera::CameraKeyframe;
pub use deformation::{Deformation, MorphTarget, WeightKeyframe};
use glam::DAffine3;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
pub use skeleton::{Joint, Posture};

use self::curve::Curve;
use crate::Transform;

/// The clock of the keyframes, and the moment of the picture.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct Animation {
    /// Frames in a second. Frame 0 is at time 0.
    pub fps: f64,
    /// The frame at which the shutter opens. It need not be whole.
    pub frame: f64,
    /// How many frames the shutter stays open; 0 gives no motion blur.
    pub shutter: f64,
    /// That of keyframes which name none.
    pub interpolation: Interpolation,
}

impl Default for Animation {
    fn default() -> Self {
        Self { fps: 24.0, frame: 0.0, shutter: 0.0, interpolation: Interpolation::Linear }
    }
}

/// How a value goes from one keyframe to the next.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum Interpolation {
    /// At a constant rate.
    Linear,
    /// From rest at the first keyframe to rest at the last, without a jolt between and without overshooting.
    Smooth,
    /// It stays, then jumps.
    Step,
}

/// A move at one moment. It applies after whatever else places its owner.
#[derive(Clone, Debug, Default, Serialize, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct Keyframe {
    /// The moment, in frames.
    pub frame: Option<f64>,
    /// The moment in seconds, instead.
    pub time: Option<f64>,
    /// The way on to the next keyframe; by default the animation's.
    pub interpolation: Option<Interpolation>,
    /// The move. The numbers of its steps are interpolated, and a matrix by translation, rotation and scale.
    #[serde(skip_serializing_if = "Transform::is_empty")]
    pub transform: Transform,
}

/// The steps count, not only their matrix: one turn and two end alike, but by other ways.
impl PartialEq for Keyframe {
    fn eq(&self, other: &Self) -> bool {
        self.timing() == other.timing() && self.transform.steps() == other.transform.steps()
    }
}

/// What keyframes of all kinds have.
pub trait Timed {
    /// Its `frame`, `time` and `interpolation`.
    fn timing(&self) -> (Option<f64>, Option<f64>, Option<Interpolation>);
}

impl Timed for Keyframe {
    fn timing(&self) -> (Option<f64>, Option<f64>, Option<Interpolation>) {
        (self.frame, self.time, self.interpolation)
    }
}

impl Animation {
    /// The moment of a keyframe, in frames.
    pub fn frame_of(&self, keyframe: &impl Timed) -> f64 {
        let (frame, time, _) = keyframe.timing();
        frame.unwrap_or_else(|| {
            // Seconds are rounded, often to single precision, which must not put off a jump by a whole frame.
            let frame = time.unwrap_or(0.0) * self.fps;
            if (frame - frame.round()).abs() < 1e-6 * frame.abs() { frame.round() } else { frame }
        })
    }

    /// The moments of those keyframes that fall after the shutter opens and before it closes.
    pub fn frames_in_shutter(&self, keyframes: &[impl Timed]) -> impl Iterator<Item = f64> {
        let later = &keyframes[keyframes.partition_point(|keyframe| self.frame_of(keyframe) <= self.frame)..];
        later.iter().map(|keyframe| self.frame_of(keyframe)).take_while(|&frame| frame < self.frame + self.shutter)
    }

    /// The move that `keyframes` make at `frame`. The first holds before them, and the last after them.
    pub fn matrix(&self, keyframes: &[Keyframe], frame: f64) -> DAffine3 {
        Curve::new(self, keyframes, frame, |_, keyframe| Some(&keyframe.transform))
            .map_or(DAffine3::IDENTITY, |curve| steps::blend(&curve))
    }

    pub(crate) fn is_default(&self) -> bool {
        *self == Self::default()
    }
}
