//! Ranges of numbers, vectors and matrices.

use glam::Vec3;

use super::{Check, require};
use crate::{Color, Transform};

/// Without an early exit, so that it vectorises.
pub fn are_finite(values: &[f32]) -> bool {
    values.iter().fold(true, |all, value| all & value.is_finite())
}

pub fn finite(values: &[f32]) -> Check {
    require(are_finite(values), || "must be finite, and below 3.4e38 in size".into())
}

pub fn point(point: Vec3) -> Check {
    finite(&point.to_array())
}

pub fn direction(direction: Vec3) -> Check {
    point(direction)?;
    require(direction.try_normalize().is_some(), || format!("{direction} gives no direction"))
}

pub fn positive(value: f32) -> Check {
    finite(&[value])?;
    require(value > 0.0, || format!("must be above 0, not {value}"))
}

pub fn not_negative(value: f32) -> Check {
    finite(&[value])?;
    require(value >= 0.0, || format!("must be 0 or more, not {value}"))
}

pub fn between(value: f32, low: f32, high: f32) -> Check {
    require((low..=high).contains(&value), || format!("must be from {low} to {high}, not {value}"))
}

pub fn color(color: Color) -> Check {
    color.0.into_iter().try_for_each(not_negative)
}

/// Requires that `up` says which way is up when looking along `forward`.
pub fn up(up: Vec3, forward: Vec3) -> Check {
    direction(up)?;
    let sine = up.normalize().cross(forward.normalize()).length();
    require(sine > 1e-6, || format!("{up} lies along the line of sight; choose another direction"))
}

pub fn transform(transform: &Transform) -> Check {
    let matrix = transform.matrix().to_cols_array();
    require(matrix.iter().all(|&entry| (entry as f32).is_finite()), || {
        "is not finite: look for a huge number, a rotation without an axis, or a look-at along its own up".into()
    })
}

pub fn invertible(map: &Transform) -> Check {
    transform(map)?;
    let linear = map.matrix().matrix3;
    let volume_if_square = linear.x_axis.length() * linear.y_axis.length() * linear.z_axis.length();
    require(linear.determinant().abs() > 1e-9 * volume_if_square, || "must not flatten space".into())
}
