//! Triangles and parallelograms, sampled by the solid angle that they subtend (Arvo 1995, "Stratified Sampling of
//! Spherical Triangles"; in the form of Peters 2021, "BRDF Importance Sampling for Polygonal Lights").

use core::f32::consts::PI;

use bytemuck::{Pod, Zeroable};

use super::{Light, LightKind, LightSample, area};
use crate::math::{Direction, Vec3, atan2, clamp, safe_sqrt, select, sin_cos_turns};

/// Below this solid angle, sampling by area is as good, and more precise.
const SMALLEST: f32 = 0.05;

/// The light's outline as a point sees it: a fan of two triangles around the light's origin, of which a triangle has one.
#[derive(Clone, Copy, Debug, Pod, Zeroable)]
#[repr(C)]
pub struct Outline {
    apex: Vec3,
    rim: [Vec3; 3],
    /// That of the first triangle.
    first_solid_angle: f32,
    /// That of both; 0 if the light is to be sampled by area.
    solid_angle: f32,
    /// On the side that shines, and how far the point is in front of that.
    normal: Vec3,
    height: f32,
}

/// Van Oosterom and Strackee 1983, "The Solid Angle of a Plane Triangle".
#[inline(always)]
fn solid_angle(a: Vec3, b: Vec3, c: Vec3) -> f32 {
    2.0 * atan2(a.dot((b - a).cross(c - a)).abs(), 1.0 + a.dot(b) + a.dot(c) + b.dot(c))
}

impl Outline {
    /// Of a flat light.
    #[inline(always)]
    pub fn new(light: &Light, from: Vec3) -> Self {
        let (x, y, offset) = (light.to_world.x, light.to_world.y, light.to_world.origin - from);
        let is_triangle = light.kind == LightKind::TRIANGLE;
        let middle = y + x * f32::from(!is_triangle);
        let (apex, rim) = (offset.unit(), [(offset + x).unit(), (offset + middle).unit(), (offset + y).unit()]);
        let first_solid_angle = solid_angle(apex, rim[0], rim[1]);
        let whole = first_solid_angle + if is_triangle { 0.0 } else { solid_angle(apex, rim[1], rim[2]) };
        let front = x.cross(y).unit_or(Vec3::Z) * light.side;
        let normal = if light.both_sides != 0 { front.facing(-offset) } else { front };
        let height = -normal.dot(offset);
        // Rounding can lift a point of the light's own plane off it, from where the light would fill half the view.
        let is_clear = (height > 4.0 * light.error) & (whole < 1.95 * PI);
        let applies = (is_triangle | (light.kind == LightKind::PARALLELOGRAM)) & is_clear & (whole > SMALLEST);
        Self { apex, rim, first_solid_angle, solid_angle: if applies { whole } else { 0.0 }, normal, height }
    }

    /// The density of [`Outline::sample`], unless that goes by area.
    #[inline(always)]
    pub fn pdf_solid_angle(&self) -> Option<f32> {
        (self.solid_angle > 0.0).then_some(1.0 / self.solid_angle)
    }

    /// The point of the rim at which a line from the apex has swept this share of the solid angle.
    #[inline(always)]
    pub fn sweep(&self, share: f32) -> Vec3 {
        let ([a, b, c], apex, swept) = (self.rim, self.apex, share * self.solid_angle);
        let is_first = swept <= self.first_solid_angle;
        let [start, end] = select(is_first, [a, b], [b, c]);
        let (sin, cos) = sin_cos_turns(if is_first { swept } else { swept - self.first_solid_angle } / (4.0 * PI));
        let volume = apex.dot((start - apex).cross(end - apex)).abs();
        let halfway = start * (volume * cos - (start + apex).dot(end) * sin) + end * ((1.0 + start.dot(apex)) * sin);
        halfway * (2.0 * start.dot(halfway) / halfway.length_squared()) - start
    }

    /// The light that reaches `from`, given the `edge` that the first number of the square sweeps to.
    #[inline(always)]
    pub fn sample(&self, light: &Light, from: Vec3, edge: Vec3, square: [f32; 2]) -> LightSample {
        let (apex, normal, map) = (self.apex, self.normal, &light.to_world);
        let depth = square[1] * 0.5 * (edge - apex).length_squared();
        let across = edge - apex * apex.dot(edge);
        let direction = apex * (1.0 - depth) + across * safe_sqrt(depth * (2.0 - depth) / across.length_squared());
        let distance = -self.height / normal.dot(direction);
        let (within, across_x, across_y) =
            (direction * distance - (map.origin - from), normal.cross(map.x), normal.cross(map.y));
        let per_area = 1.0 / map.x.dot(across_y);
        let u = clamp(within.dot(across_y) * per_area, 0.0, 1.0);
        let v =
            clamp(-within.dot(across_x) * per_area, 0.0, if light.kind == LightKind::TRIANGLE { 1.0 - u } else { 1.0 });
        let (weight, pdf_solid_angle, local) =
            (light.color * self.solid_angle, 1.0 / self.solid_angle, Vec3::new(u, v, 0.0));
        let even = LightSample { direction, distance, weight, pdf_solid_angle, normal, local };
        let by_area = area::towards(light, area::flat_point(light, square), from);
        select((self.solid_angle > 0.0) & (distance > 0.0) & (distance < 1e30), even, by_area)
    }
}
