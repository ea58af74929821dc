//! The rays in flight, in the forms that the box and triangle tests want.

use std::mem::offset_of;

use bytemuck::{Pod, Zeroable};
use etendue_kernel::NONE;
use etendue_kernel::geometry::triangle::Sheared;
use etendue_kernel::geometry::{Ray, slab};
use etendue_kernel::wave::Column;
use glam::Vec3;

use super::Forest;
use crate::cpu::columns::{self, Row, VECTOR};

/// The rays in flight.
pub const BLOCK: usize = 256;

/// The size of eight coordinates.
pub const PLANE_BYTES: u32 = 32;

/// A value for each ray. The padding keeps arrays off each other's cache sets.
pub type Values<T> = [T; BLOCK + VECTOR];

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C, align(64))]
pub struct Block {
    pub reciprocal: [Values<f32>; 3],
    /// The origin times the reciprocal.
    pub scaled_origin: [Values<f32>; 3],
    /// The byte offsets, within a node, of the planes by which the ray enters along x, y and z; then its octant.
    pub entry_planes: Values<u32>,
    pub sheared_origin: [Values<f32>; 3],
    pub shear: [Values<f32>; 3],
    /// The byte offsets, within a leaf, of the coordinates in the order that the shear wants.
    pub leaf_axes: Values<u32>,
    /// The first free place of the stack.
    pub top: Values<u32>,
    /// To the nearest hit so far; 0 for a shadow ray that is blocked.
    pub distance: Values<f32>,
    pub primitive: Values<u32>,
    /// The last instance in which the ray found a nearer hit.
    pub instance: Values<u32>,
    /// The instance that the ray is in, and its `distance` when it entered.
    pub inside: Values<u32>,
    pub distance_at_entry: Values<f32>,
}

impl Block {
    /// Takes in `count` rays, and what fills up the last vector.
    #[inline(always)]
    pub fn load(&mut self, rows: &[Row], rays: Column<Ray>, first: usize, count: usize) {
        let count = count.div_ceil(VECTOR).min(BLOCK / VECTOR) * VECTOR;
        let line = columns::lines(rows, rays, first, count);
        for ray in 0..count {
            let (origin, direction) = line(ray);
            self.aim(ray, origin, direction);
        }
        let lengths = &rows[columns::field(rays, offset_of!(Ray, length))][first..][..count];
        self.distance[..count].copy_from_slice(bytemuck::cast_slice(lengths));
        self.primitive[..count].fill(NONE);
        self.inside[..count].fill(0);
    }

    /// Sets a ray's line, and keeps what it has found.
    #[inline(always)]
    pub fn aim(&mut self, ray: usize, origin: Vec3, direction: Vec3) {
        let reciprocal = slab::reciprocal(direction);
        let (sheared, axis) = Sheared::new(origin, direction);
        for axis in 0..3 {
            self.reciprocal[axis][ray] = reciprocal[axis];
            self.scaled_origin[axis][ray] = origin[axis] * reciprocal[axis];
            self.sheared_origin[axis][ray] = sheared.origin[axis];
            self.shear[axis][ray] = sheared.shear[axis];
        }
        let octant = slab::octant(reciprocal);
        let plane = |axis: u32| (2 * axis + (octant >> axis & 1)) * PLANE_BYTES;
        self.entry_planes[ray] = (plane(0) | plane(1) << 8 | plane(2) << 16 | octant << 24).to_le();
        // Three axes in their cyclic order, ending with the ray's own.
        let axes = if axis == 2 { 0x02_01_00 } else { 0x01_00_02_01 >> (8 * axis) & 0xff_ff_ff_u32 };
        self.leaf_axes[ray] = (axes * 3 * PLANE_BYTES).to_le();
    }

    /// Gives instance 0 to the rays whose last hit, if any, is not in an instance.
    pub fn settle_instances(&mut self, forest: &Forest) {
        if forest.roots.len() > 1 {
            for (instance, &primitive) in self.instance.iter_mut().zip(&self.primitive) {
                *instance = if (forest.first_instanced..NONE).contains(&primitive) { *instance } else { 0 };
            }
        }
    }
}
