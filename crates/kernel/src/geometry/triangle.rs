//! Triangles, with the watertight test of Woop, Benthin and Wald 2013, "Watertight Ray/Triangle Intersection".
//!
//! The distance comes from the triangle's plane, not from the edge functions as in the paper. Its error then
//! depends only on the coordinates along the normal, so a huge floor needs no huge ray offset.

use core::ops::{Add, Div, Mul, Sub};

use super::{ROUNDING, Ray, Surface, Vertex};
use crate::math::{Direction, Vec2, Vec3, clamp, max, min, unfused_mul};

/// One number or several side by side, whose operations each round by themselves.
pub trait Number: Copy + Add<Output = Self> + Sub<Output = Self> + Mul<Output = Self> + Div<Output = Self> {}
impl<T: Copy + Add<Output = T> + Sub<Output = T> + Mul<Output = T> + Div<Output = T>> Number for T {}

/// A ray in the space where it runs along the third axis. Coordinates are rotated so that `axis` comes last.
#[derive(Clone, Copy, Debug)]
pub struct Sheared<N> {
    /// The origin.
    pub origin: [N; 3],
    /// The first two components of the direction over the third, and the reciprocal of the third.
    pub shear: [N; 3],
}

/// The coordinates of `vector`, rotated so that `axis` comes last.
#[inline(always)]
pub fn rotated(vector: Vec3, axis: u32) -> [f32; 3] {
    let pick = |on_x: f32, on_y: f32, on_z: f32| {
        let other = if axis == 1 { on_y } else { on_z };
        if axis == 0 { on_x } else { other }
    };
    let Vec3 { x, y, z } = vector;
    [pick(y, z, x), pick(z, x, y), pick(x, y, z)]
}

impl Sheared<f32> {
    /// Returns the axis along which the ray runs fastest, too.
    #[inline(always)]
    pub fn new(origin: Vec3, direction: Vec3) -> (Self, u32) {
        let size = direction.abs();
        let axis = if size.x > max(size.y, size.z) { 0 } else { 2 - u32::from(size.y > size.z) };
        let [x, y, z] = rotated(direction, axis);
        let reciprocal = 1.0 / z;
        (Self { origin: rotated(origin, axis), shear: [x * reciprocal, y * reciprocal, reciprocal] }, axis)
    }

    /// The distance to a triangle with rotated corners; not positive, or NaN, if the ray misses it.
    #[inline(always)]
    pub fn distance(&self, [a, b, c]: [[f32; 3]; 3]) -> f32 {
        let ray = Sheared { origin: Exact::all(self.origin), shear: Exact::all(self.shear) };
        let corners = [Exact::all(a), Exact::all(b), Exact::all(c)];
        let [Exact(u), Exact(v), Exact(w)] = ray.edges(&corners);
        let inside = (min(min(u, v), w) >= 0.0) | (max(max(u, v), w) <= 0.0);
        if inside { ray.plane_distance(&corners).0 } else { 0.0 }
    }
}

impl<N: Number> Sheared<N> {
    /// The [`edges`] of a triangle.
    #[inline(always)]
    pub fn edges(&self, [a, b, c]: &[[N; 3]; 3]) -> [N; 3] {
        edges([self.project(self.offset(a)), self.project(self.offset(b)), self.project(self.offset(c))])
    }

    /// The distance to the triangle's plane; NaN for a triangle without area.
    #[inline(always)]
    pub fn plane_distance(&self, corners: &[[N; 3]; 3]) -> N {
        self.distance_to(plane_normal(corners), self.offset(&corners[0]))
    }

    /// The same from its [`scaled_normal`] and the offset of its first corner.
    #[inline(always)]
    pub fn distance_to(&self, [nx, ny, nz]: [N; 3], [x, y, z]: [N; 3]) -> N {
        (nx * x + ny * y + nz * z) * self.shear[2] / (nx * self.shear[0] + ny * self.shear[1] + nz)
    }

    /// From the origin to a corner.
    #[inline(always)]
    pub fn offset(&self, corner: &[N; 3]) -> [N; 3] {
        difference(corner, &self.origin)
    }

    /// An offset as it is seen along the ray.
    #[inline(always)]
    pub fn project(&self, [x, y, z]: [N; 3]) -> [N; 2] {
        [x - self.shear[0] * z, y - self.shear[1] * z]
    }
}

/// A ray meets the triangle of these projected corners if no two results differ in sign. A shared edge gives the same
/// value on both sides.
#[inline(always)]
pub fn edges<N: Number>([[ax, ay], [bx, by], [cx, cy]]: [[N; 2]; 3]) -> [N; 3] {
    [cx * by - cy * bx, ax * cy - ay * cx, bx * ay - by * ax]
}

#[inline(always)]
fn difference<N: Number>(a: &[N; 3], b: &[N; 3]) -> [N; 3] {
    [a[0] - b[0], a[1] - b[1], a[2] - b[2]]
}

#[inline(always)]
fn plane_normal<N: Number>([a, b, c]: &[[N; 3]; 3]) -> [N; 3] {
    let (e, f) = (difference(b, a), difference(c, a));
    [e[1] * f[2] - e[2] * f[1], e[2] * f[0] - e[0] * f[2], e[0] * f[1] - e[1] * f[0]]
}

/// The normal of the plane that rays are tested against, rounding included. Its length is twice the area.
#[inline(always)]
pub fn scaled_normal([a, b, c]: [Vec3; 3]) -> Vec3 {
    let [x, y, z] = plane_normal(&[Exact::all(a.into()), Exact::all(b.into()), Exact::all(c.into())]);
    Vec3::new(x.0, y.0, z.0)
}

/// 1 if the front is where the corners run counter-clockwise, else −1. Vertex normals outrank the object's `side`.
#[inline(always)]
pub fn front_side([a, b, c]: &[Vertex; 3], counter_clockwise: Vec3, side: f32) -> f32 {
    let agreement = counter_clockwise.dot(a.normal + b.normal + c.normal);
    if agreement == 0.0 { side } else { 1.0_f32.copysign(agreement) }
}

/// The weights of the second and third corner at the point where a ray meets the triangle.
#[inline(always)]
fn barycentric([a, b, c]: &[Vertex; 3], ray: &Ray) -> Vec2 {
    let (to_b, to_c) = (b.position - a.position, c.position - a.position);
    let across = (ray.origin - a.position).cross(ray.direction);
    let scale = 1.0 / to_b.cross(to_c).dot(ray.direction);
    let second = clamp(-to_c.dot(across) * scale, 0.0, 1.0);
    Vec2::new(second, clamp(to_b.dot(across) * scale, 0.0, 1.0 - second))
}

/// The weights of the second and third corner at a point of the triangle's surface.
#[inline(always)]
pub fn weights_at(corners: &[Vertex; 3], surface: &Surface) -> Vec2 {
    barycentric(corners, &Ray::new(surface.position, surface.normal))
}

/// The surface at `distance` along a ray that meets it there.
#[inline(always)]
pub fn hit_surface(corners: &[Vertex; 3], ray: &Ray, distance: f32, side: f32) -> Surface {
    let blended = surface(corners, barycentric(corners, ray), side);
    // A blend of the corners is as coarse as their coordinates, which on a huge floor is coarser than what stands on it.
    let step = ray.direction * distance;
    let (on_ray, normal) = (ray.origin + step, blended.normal);
    let ray_is_finer = 16.0 * (ray.origin.abs() + step.abs()).element_sum() < reach(corners).element_sum();
    let on_plane = on_ray - normal * normal.dot(on_ray - corners[0].position);
    let position = if ray_is_finer { on_plane } else { blended.position };
    Surface { position, error: error(corners, position, normal), ..blended }
}

#[inline(always)]
fn reach([a, b, c]: &[Vertex; 3]) -> Vec3 {
    a.position.abs().max(b.position.abs()).max(c.position.abs())
}

/// How far a point is from the rounded plane, plus what the next test against that plane can be wrong by.
#[inline(always)]
fn error(corners: &[Vertex; 3], position: Vec3, normal: Vec3) -> f32 {
    normal.dot(position - corners[0].position).abs() + 16.0 * ROUNDING * (normal.abs() + 1e-6).dot(reach(corners))
}

/// The surface at the given weights of the second and third corner.
#[inline(always)]
pub fn surface(corners: &[Vertex; 3], weights: Vec2, side: f32) -> Surface {
    let [a, b, c] = corners;
    let (to_b, to_c) = (b.position - a.position, c.position - a.position);
    let position = a.position + (to_b * weights.x + to_c * weights.y);
    let counter_clockwise = scaled_normal([a.position, b.position, c.position]).unit_or(Vec3::Z);
    let normal = counter_clockwise * front_side(corners, counter_clockwise, side);
    let blended = a.normal * (1.0 - weights.x - weights.y) + b.normal * weights.x + c.normal * weights.y;

    let (uv_b, uv_c) = (b.uv - a.uv, c.uv - a.uv);
    // Unfused, so that coordinates on a line give exactly 0.
    let determinant = unfused_mul(uv_b.x, uv_c.y) - unfused_mul(uv_b.y, uv_c.x);
    let (invertible, scale) = (determinant.abs() > 1e-18, 1.0 / determinant);
    Surface {
        position,
        error: error(corners, position, normal),
        normal,
        shading_normal: blended.unit_or(normal),
        along_u: if invertible { (to_b * uv_c.y - to_c * uv_b.y) * scale } else { to_b },
        along_v: if invertible { (to_c * uv_b.x - to_b * uv_c.x) * scale } else { to_c },
        uv: if a.uv.x == Vertex::UNMAPPED.x { weights } else { a.uv + uv_b * weights.x + uv_c * weights.y },
    }
}

/// A number whose products the GPU's compiler may not fuse with sums, which would break the symmetry of edges.
#[derive(Clone, Copy)]
struct Exact(f32);

impl Exact {
    #[inline(always)]
    fn all([x, y, z]: [f32; 3]) -> [Self; 3] {
        [Self(x), Self(y), Self(z)]
    }
}

macro_rules! exact_operators {
    ($($operator:ident $method:ident $function:expr),*) => {$(
        impl $operator for Exact {
            type Output = Self;
            #[inline(always)]
            fn $method(self, other: Self) -> Self {
                Self($function(self.0, other.0))
            }
        }
    )*};
}
exact_operators!(Add add f32::add, Sub sub f32::sub, Mul mul unfused_mul, Div div f32::div);
