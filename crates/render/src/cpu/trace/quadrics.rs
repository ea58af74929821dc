//! Quadrics, tested many at a time: one test is a long chain of divisions and branches.

use bytemuck::Zeroable;
use etendue_kernel::geometry::{QuadricKind, Ray};
use glam::Vec3;

use super::block::{BLOCK, Values};
use crate::cpu::columns::VECTOR;

/// Rays, each in the space of the unit shape that it is to be tested against.
#[derive(Zeroable)]
#[repr(C, align(64))]
pub struct QuadricTests {
    origin: [Values<f32>; 3],
    direction: [Values<f32>; 3],
    kind: Values<QuadricKind>,
    distance: Values<f32>,
    /// Whose test it is: a place in the queue, and a primitive.
    owner: Values<(u32, u32)>,
    len: usize,
}

/// The least positive one of a ray's two distances to a shape, or infinity.
#[inline(always)]
pub fn first_crossing([near, far]: [f32; 2]) -> f32 {
    let beyond = if far > 0.0 { far } else { f32::INFINITY };
    if near > 0.0 { near } else { beyond }
}

impl QuadricTests {
    #[inline(always)]
    pub fn add(&mut self, place: usize, primitive: u32, kind: QuadricKind, local: &Ray) {
        let test = self.len % BLOCK;
        for axis in 0..3 {
            (self.origin[axis][test], self.direction[axis][test]) = (local.origin[axis], local.direction[axis]);
        }
        (self.kind[test], self.owner[test]) = (kind, (place as u32, primitive));
        self.len += 1;
    }

    /// Does the tests and forgets them. Returns the place, the primitive and the distance of each.
    #[inline(always)]
    pub fn run(&mut self) -> impl Iterator<Item = (usize, u32, f32)> {
        let len = std::mem::take(&mut self.len);
        for test in 0..len.div_ceil(VECTOR).min(BLOCK / VECTOR) * VECTOR {
            let vector = |[x, y, z]: &[Values<f32>; 3]| Vec3::new(x[test], y[test], z[test]);
            let crossings = self.kind[test].crossings(vector(&self.origin), vector(&self.direction));
            self.distance[test] = first_crossing(crossings);
        }
        let results = self.owner[..len].iter().zip(&self.distance);
        results.map(|(&(place, primitive), &distance)| (place as usize, primitive, distance))
    }
}
