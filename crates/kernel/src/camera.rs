//! Pinhole, thin-lens and orthographic cameras.
//!
//! Camera space has x to the right, y up and z forward. Film positions are in pixels from the top left corner.

use bytemuck::Zeroable;

use crate::geometry::{Placement, Ray};
use crate::math::{Direction, Vec2, Vec3, min, warp};

/// A camera.
#[derive(Clone, Copy, Debug, Zeroable)]
#[repr(C)]
pub struct Camera {
    /// From camera space to the world.
    pub placement: Placement,
    /// The film's top left corner, as the point of camera space that it sees at depth 1.
    pub corner: Vec2,
    /// The step from one pixel to the next there; y is negative.
    pub pixel: Vec2,
    /// 1 if the view widens with depth, 0 if it is orthographic.
    pub perspective: f32,
    /// The radius of the lens.
    pub aperture_radius: f32,
    /// The depth of the sharp plane.
    pub focus_distance: f32,
    /// The depth at which rays start.
    pub near: f32,
    /// The depth at which rays end.
    pub far: f32,
}

/// How a point of the world is seen through one point of the lens.
#[derive(Clone, Copy, Debug)]
pub struct Sight {
    /// Where on the film it appears.
    pub film: Vec2,
    /// The camera ray that meets it, ending there.
    pub ray: Ray,
    /// The film area, in pixels, of a unit area at the point that faces the ray; 0 if the point is clipped.
    /// It is both the camera's importance and the area density of its rays, for a film sampled once in each pixel.
    pub pixels_per_area: f32,
}

impl Camera {
    /// The ray through a film position and the point of the lens that `square` picks.
    #[inline(always)]
    pub fn ray(&self, film: Vec2, square: [f32; 2]) -> Ray {
        let (view, lens) = (self.corner + film * self.pixel, warp::disk(square) * self.aperture_radius);
        let slope = (view * self.perspective - lens / self.focus_distance).extend(1.0);
        let start = (view * (1.0 - self.perspective) + lens).extend(0.0) + slope * self.near;
        let step = self.placement.to_world.vector(slope);
        let direction = step.unit_or(Vec3::Z);
        let length = min((self.far - self.near) * step.dot(direction), Ray::UNBOUNDED);
        Ray { length, ..Ray::new(self.placement.to_world.point(start), direction) }
    }

    /// The inverse of [`Camera::ray`], for paths that start at a light.
    #[inline(always)]
    pub fn sight(&self, point: Vec3, square: [f32; 2]) -> Sight {
        let (local, lens) = (self.placement.local_point(point), warp::disk(square) * self.aperture_radius);
        let width = 1.0 + self.perspective * (local.z - 1.0);
        let view = (local.truncate() - lens * (1.0 - local.z / self.focus_distance)) / width;
        let film = (view - self.corner) / self.pixel;
        let ray = self.ray(film, square);
        let to_world = &self.placement.to_world;
        let footprint = to_world.x.cross(to_world.y).dot(ray.direction) * self.pixel.x * self.pixel.y * width * width;
        let seen = (local.z > self.near) & (local.z < self.far);
        Sight {
            film,
            ray: Ray { length: (point - ray.origin).norm(), ..ray },
            pixels_per_area: if seen { 1.0 / footprint.abs() } else { 0.0 },
        }
    }
}
