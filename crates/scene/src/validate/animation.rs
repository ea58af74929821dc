//! The clock and keyframes.

use super::{Check, Validator, number, require, view};
use crate::key::Within;
use crate::{Animation, Camera, Keyframe, Timed, Transform};

/// The furthest that a frame is from frame 0.
pub const MAX_FRAME: f64 = 1e9;

fn within_limit(frame: f64) -> Check {
    require(frame.abs() <= MAX_FRAME, || format!("must be within {MAX_FRAME:e} frames of 0, not {frame:?} frames"))
}

pub fn clock(animation: &Animation) -> Check {
    number::positive(animation.fps as f32).within("fps")?;
    within_limit(animation.frame).within("frame")?;
    number::not_negative(animation.shutter as f32).and(within_limit(animation.shutter)).within("shutter")
}

impl Validator<'_> {
    /// Checks keyframes whose transforms must pass `check`.
    pub(super) fn moves(&self, keyframes: &[Keyframe], check: fn(&Transform) -> Check) -> Check {
        self.keyframes(keyframes, |keyframe| check(&keyframe.transform).within("transform"))
    }

    pub(super) fn camera_keyframes(&self, camera: &Camera) -> Check {
        let animation = &self.scene.animation;
        // A bad value would spoil those that are interpolated from it, so each is first checked alone.
        self.keyframes(&camera.keyframes, |keyframe| {
            let vectors = [("position", keyframe.position), ("look_at", keyframe.look_at), ("up", keyframe.up)];
            for (name, vector) in vectors {
                vector.into_iter().try_for_each(number::point).within(name)?;
            }
            let plain = Camera::default();
            view::camera(&Camera {
                fov: keyframe.fov.unwrap_or(plain.fov),
                view_size: keyframe.view_size.unwrap_or(plain.view_size),
                aperture_radius: keyframe.aperture_radius.unwrap_or(plain.aperture_radius),
                focus_distance: keyframe.focus_distance,
                transform: keyframe.transform.clone().unwrap_or_default(),
                ..plain
            })
        })?;
        self.keyframes(&camera.keyframes, |keyframe| {
            view::camera(&Camera {
                transform: Transform::default(),
                ..camera.at(animation, animation.frame_of(keyframe))
            })
        })
    }

    pub(super) fn keyframes<K: Timed>(&self, keyframes: &[K], check: impl Fn(&K) -> Check) -> Check {
        let mut last = f64::NEG_INFINITY;
        let mut timing = |keyframe: &K| {
            let (frame, time, _) = keyframe.timing();
            require(frame.is_some() != time.is_some(), || "a keyframe needs either a `frame` or a `time`".into())?;
            let now = self.scene.animation.frame_of(keyframe);
            let before = std::mem::replace(&mut last, now);
            let in_order = || require(now > before, || format!("must be after the keyframe before, at frame {before}"));
            within_limit(now).and_then(|()| in_order()).within(if frame.is_some() { "frame" } else { "time" })
        };
        let mut numbered = keyframes.iter().enumerate();
        numbered.try_for_each(|(n, key)| timing(key).and_then(|()| check(key)).within(n)).within("keyframes")
    }
}
