//! Lights sampled by the area of their unit shape. The density accounts for how the map stretches it.

use core::f32::consts::{PI, TAU};

use super::{Light, LightKind, LightSample};
use crate::math::{Direction, Rgb, Vec2, Vec3, sin_cos_turns, warp};

/// A sampled point of a light's surface.
#[derive(Clone, Copy, Debug)]
pub struct AreaPoint {
    /// On the unit shape.
    pub local: Vec3,
    /// The normal on the side that shines, with the reciprocal of the density by area as its length.
    pub scaled_normal: Vec3,
}

#[inline(always)]
fn unit_area(kind: LightKind) -> f32 {
    let flat = if kind == LightKind::DISK { PI } else { 1.0 };
    let flat = if kind == LightKind::TRIANGLE { 0.5 } else { flat };
    let curved = if kind == LightKind::CYLINDER { TAU } else { 2.0 * TAU };
    if kind.is_in(LightKind::FLAT) { flat } else { curved }
}

/// A uniform point of a triangle, a parallelogram or a disk.
#[inline(always)]
pub fn flat_point(light: &Light, square: [f32; 2]) -> AreaPoint {
    let local = if light.kind == LightKind::DISK { warp::disk(square) } else { Vec2::from(square) };
    let local = if light.kind == LightKind::TRIANGLE { warp::triangle(square) } else { local };
    let scaled_normal = light.to_world.x.cross(light.to_world.y) * (light.side * unit_area(light.kind));
    AreaPoint { local: local.extend(0.0), scaled_normal }
}

/// A point of a sphere or a cylinder.
#[inline(always)]
pub fn curved_point(light: &Light, square: [f32; 2]) -> AreaPoint {
    let (sin, cos) = sin_cos_turns(square[1]);
    let (local, outward) = if light.kind == LightKind::CYLINDER {
        (Vec3::new(cos, sin, square[0]), Vec3::new(cos, sin, 0.0))
    } else {
        (warp::cone(square, 2.0), warp::cone(square, 2.0))
    };
    let scale = light.to_world.determinant().abs() * light.side * unit_area(light.kind);
    AreaPoint { local, scaled_normal: light.to_world.dual().vector(outward) * scale }
}

/// The density of those points where the light's surface has this unit normal.
#[inline(always)]
pub fn pdf_area(light: &Light, normal: Vec3) -> f32 {
    let to_world = &light.to_world;
    let shrinkage = if light.kind.is_in(LightKind::FLAT) {
        1.0 / to_world.x.cross(to_world.y).dot(normal).abs()
    } else {
        to_world.transposed_vector(normal).norm() / to_world.determinant().abs()
    };
    shrinkage / unit_area(light.kind)
}

/// The light that a sampled point sends to `from`.
#[inline(always)]
pub fn towards(light: &Light, point: AreaPoint, from: Vec3) -> LightSample {
    let offset = light.to_world.point(point.local) - from;
    let direction = offset.unit_or(Vec3::Z);
    let distance = offset.dot(direction);
    let scaled_normal =
        if light.both_sides != 0 { point.scaled_normal.facing(-direction) } else { point.scaled_normal };
    let pdf_solid_angle = distance * distance / -scaled_normal.dot(direction);
    let lit = (pdf_solid_angle > 1e-20) & (pdf_solid_angle < 1e30);
    LightSample {
        direction,
        distance,
        weight: if lit { light.color * (1.0 / pdf_solid_angle) } else { Rgb::BLACK },
        pdf_solid_angle: if lit { pdf_solid_angle } else { 0.0 },
        normal: scaled_normal.unit_or(Vec3::Z),
        local: point.local,
    }
}
