//! Spheres and ellipsoids, sampled by the cone that they subtend (Shirley and Wang 1994).
//!
//! The cone is found where the light is a unit sphere. A linear map M takes a unit direction ω to Mω, and
//! multiplies its density by |Mω|³ / |det M|.

use core::f32::consts::TAU;

use super::{Light, LightSample};
use crate::geometry::Placement;
use crate::math::{Direction, Frame, Rgb, Vec3, safe_sqrt, sqrt, warp};

/// One less the cosine of the cone's half angle, without cancellation for a far sphere.
#[inline(always)]
fn cone_depth(squared_distance: f32) -> f32 {
    let squared_sine = 1.0 / squared_distance;
    squared_sine / (1.0 + safe_sqrt(1.0 - squared_sine))
}

#[inline(always)]
fn density(light: &Light, placement: &Placement, squared_distance: f32, stretch: f32) -> f32 {
    // Points of the light itself, which rounding may put just outside it, get none of its light.
    let skin = 4.0 * light.error * placement.dual.abs().transposed_vector(Vec3::ONE).max_element();
    let to_world = stretch * stretch * stretch / light.to_world.determinant().abs();
    if squared_distance > 1.0 + skin { to_world / (TAU * cone_depth(squared_distance)) } else { 0.0 }
}

/// The light that reaches `from` along a direction of the cone.
#[inline(always)]
pub fn sample(light: &Light, from: Vec3, square: [f32; 2]) -> LightSample {
    let placement = Placement::new(light.to_world);
    let start = placement.local_point(from);
    let squared_distance = start.length_squared();
    let centre_distance = sqrt(squared_distance);
    let frame = Frame::around((-start).unit_or(Vec3::Z));
    let aim = warp::cone(square, cone_depth(squared_distance));

    // The hit is built from the point of closest approach, since a step from a far `start` would lose its digits.
    let squared_miss = aim.truncate().length_squared() * squared_distance;
    let half_chord = safe_sqrt(1.0 - squared_miss);
    let closest = (aim.truncate() * (centre_distance * aim.z)).extend(-squared_miss / centre_distance);
    let local = frame.to_world(closest - aim * half_chord);

    let step = light.to_world.vector(frame.to_world(aim));
    let direction = step.unit_or(Vec3::Z);
    let stretch = step.dot(direction);
    let pdf_solid_angle = density(light, &placement, squared_distance, stretch);
    let lit = (pdf_solid_angle > 0.0) & (pdf_solid_angle < 1e30);
    LightSample {
        direction,
        distance: (centre_distance * aim.z - half_chord) * stretch,
        weight: if lit { light.color * (1.0 / pdf_solid_angle) } else { Rgb::BLACK },
        pdf_solid_angle: if lit { pdf_solid_angle } else { 0.0 },
        normal: placement.dual.vector(local).unit_or(Vec3::Z),
        local,
    }
}

/// The density of [`sample`] for a direction that meets the light.
#[inline(always)]
pub fn pdf_solid_angle(light: &Light, from: Vec3, direction: Vec3) -> f32 {
    let placement = Placement::new(light.to_world);
    let stretch = 1.0 / placement.dual.transposed_vector(direction).norm();
    density(light, &placement, placement.local_point(from).length_squared(), stretch)
}
