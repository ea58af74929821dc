//! Sixteen rays against one box, one quadric, or a few triangles.

use etendue_kernel::geometry::slab::ENTRY_SLACK;
use etendue_kernel::geometry::triangle::{self, Sheared};
use etendue_kernel::geometry::{Quadric, Ray};
use fearless_simd::prelude::*;
use fearless_simd::{f32x4, f32x16, mask32x16, u32x16};
use glam::Vec3;

use super::block::{Block, PLANE_BYTES, Values};
use super::quadrics::first_crossing;
use super::special::Specials;
use crate::bvh::{Bounds, Reference};
use crate::compile::Geometry;
use crate::cpu::columns::{self, VECTOR};

/// Triangles, with each of their corners once. Vectors are padded to four numbers.
#[derive(Default)]
pub struct Patch {
    corners: Vec<[f32; 4]>,
    faces: Vec<Face>,
}

struct Face {
    corners: [usize; 3],
    normal: [f32; 4],
    primitive: u32,
}

impl Patch {
    /// Enough for a cube.
    pub const MOST_FACES: usize = 12;

    pub fn new(geometry: &Geometry, items: &[Reference]) -> Self {
        let (mut patch, padded) = (Self::default(), |vector: Vec3| vector.extend(0.0).to_array());
        for primitive in items.iter().map(|item| item.index()) {
            let positions = geometry.positions(primitive);
            let corners = positions.map(padded).map(|position| {
                patch.corners.iter().position(|&corner| corner == position).unwrap_or_else(|| {
                    patch.corners.push(position);
                    patch.corners.len() - 1
                })
            });
            patch.faces.push(Face { corners, normal: padded(triangle::scaled_normal(positions)), primitive });
        }
        patch
    }

    pub fn len(&self) -> usize {
        self.faces.len()
    }
}

/// Room for a patch's corners as a packet sees them.
pub struct Corners<S: Simd>([Corner<S>; 3 * Patch::MOST_FACES]);

#[derive(Clone, Copy)]
struct Corner<S: Simd> {
    offset: [f32x16<S>; 3],
    projected: [f32x16<S>; 2],
}

impl<S: Simd> Corners<S> {
    #[inline(always)]
    pub fn new(simd: S) -> Self {
        let zero = f32x16::splat(simd, 0.0);
        Self([Corner { offset: [zero; 3], projected: [zero; 2] }; 3 * Patch::MOST_FACES])
    }
}

/// Consecutive rays of a block.
pub struct Packet<S: Simd, const SHADOW: bool> {
    first: usize,
    reciprocal: [f32x16<S>; 3],
    scaled_origin: [f32x16<S>; 3],
    sheared: Sheared<f32x16<S>>,
    /// For each of a ray's rotated axes, the four bytes of a padded vector that hold it.
    axes: [u32x16<S>; 3],
    distance: f32x16<S>,
    primitive: u32x16<S>,
    has_length: mask32x16<S>,
    is_blocked: mask32x16<S>,
}

#[inline(always)]
fn vector<S: Simd>(simd: S, values: &Values<f32>, first: usize) -> f32x16<S> {
    f32x16::from_slice(simd, &values[first..][..VECTOR])
}

#[inline(always)]
fn vectors<S: Simd>(simd: S, [x, y, z]: &[Values<f32>; 3], first: usize) -> [f32x16<S>; 3] {
    [vector(simd, x, first), vector(simd, y, first), vector(simd, z, first)]
}

/// From the lowest byte of [`Block::leaf_axes`] to an entry of [`Packet::axes`].
#[inline(always)]
fn bytes_of_axis<S: Simd>(leaf_axes: u32x16<S>) -> u32x16<S> {
    const OVER_AXIS_BYTES: u32 = 256_u32.div_ceil(3 * PLANE_BYTES);
    (((leaf_axes & 0xff) * OVER_AXIS_BYTES) >> 8) * 0x0404_0404 + 0x0302_0100
}

impl<S: Simd, const SHADOW: bool> Packet<S, SHADOW> {
    #[inline(always)]
    pub fn load(simd: S, block: &Block, first: usize) -> Self {
        let axes = u32x16::from_slice(simd, &block.leaf_axes[first..][..VECTOR]);
        let distance = vector(simd, &block.distance, first);
        Self {
            first,
            reciprocal: vectors(simd, &block.reciprocal, first),
            scaled_origin: vectors(simd, &block.scaled_origin, first),
            sheared: Sheared {
                origin: vectors(simd, &block.sheared_origin, first),
                shear: vectors(simd, &block.shear, first),
            },
            axes: [bytes_of_axis(axes), bytes_of_axis(axes >> 8), bytes_of_axis(axes >> 16)],
            distance,
            primitive: u32x16::from_slice(simd, &block.primitive[first..][..VECTOR]),
            has_length: distance.simd_gt(0.0),
            is_blocked: mask32x16::splat(simd, false),
        }
    }

    /// Gives the block what the rays have found.
    #[inline(always)]
    pub fn store(&self, block: &mut Block) {
        let distance = self.is_blocked.select(self.splat(0.0), self.distance);
        distance.store_slice(&mut block.distance[self.first..][..VECTOR]);
        self.primitive.store_slice(&mut block.primitive[self.first..][..VECTOR]);
    }

    /// How many rays have a length.
    #[inline(always)]
    pub fn len(&self) -> usize {
        self.has_length.to_bitmask().count_ones() as usize
    }

    #[inline(always)]
    fn splat(&self, value: f32) -> f32x16<S> {
        f32x16::splat(self.distance.simd, value)
    }

    /// The rays that a hit in a box could matter to.
    #[inline(always)]
    pub fn meets(&self, bounds: &Bounds) -> mask32x16<S> {
        let (mut entry, mut exit) = (self.splat(0.0), self.distance);
        for axis in 0..3 {
            let low = self.splat(bounds.min[axis]).mul_sub(self.reciprocal[axis], self.scaled_origin[axis]);
            let high = self.splat(bounds.max[axis]).mul_sub(self.reciprocal[axis], self.scaled_origin[axis]);
            (entry, exit) = (entry.max(low.min(high)), exit.min(low.max(high)));
        }
        (entry * ENTRY_SLACK).simd_le(exit) & self.has_length & !self.is_blocked
    }

    /// As [`triangle::rotated`], by each ray's own axis.
    #[inline(always)]
    fn rotated(&self, padded: &[f32; 4]) -> [f32x16<S>; 3] {
        let (all, [x, y, z]) = (f32x16::block_splat(f32x4::load_array_ref(self.distance.simd, padded)), self.axes);
        [
            all.swizzle_dyn_within_blocks(x.to_bytes()),
            all.swizzle_dyn_within_blocks(y.to_bytes()),
            all.swizzle_dyn_within_blocks(z.to_bytes()),
        ]
    }

    #[inline(always)]
    pub fn test_patch(&mut self, rays: mask32x16<S>, patch: &Patch, Corners(corners): &mut Corners<S>) {
        for (corner, position) in corners.iter_mut().zip(&patch.corners) {
            let offset = self.sheared.offset(&self.rotated(position));
            *corner = Corner { offset, projected: self.sheared.project(offset) };
        }
        for &Face { corners: [a, b, c], ref normal, primitive } in &patch.faces {
            let [u, v, w] = triangle::edges([corners[a].projected, corners[b].projected, corners[c].projected]);
            let inside = u.min(v).min(w).simd_ge(0.0) | u.max(v).max(w).simd_le(0.0);
            self.take(rays & inside, self.sheared.distance_to(self.rotated(normal), corners[a].offset), primitive);
        }
    }

    #[inline(always)]
    pub fn test_quadric(&mut self, rays: mask32x16<S>, primitive: u32, &shape: &Quadric, queue: &Specials) {
        let line = columns::lines(queue.rows, queue.rays, queue.first + self.first, VECTOR);
        let mut distances = [0.0; VECTOR];
        for (lane, distance) in distances.iter_mut().enumerate() {
            let (origin, direction) = line(lane);
            *distance = first_crossing(shape.crossings(&Ray::new(origin, direction)));
        }
        self.take(rays, f32x16::load_array(self.distance.simd, distances), primitive);
    }

    /// Gives some rays a hit, if it is their nearest so far. Only a minimum has to wait for the hit before.
    #[inline(always)]
    fn take(&mut self, rays: mask32x16<S>, distance: f32x16<S>, primitive: u32) {
        let distance = (rays & distance.simd_gt(0.0)).select(distance, self.splat(f32::INFINITY));
        let is_nearer = distance.simd_lt(self.distance);
        if SHADOW {
            self.is_blocked |= is_nearer;
        } else {
            self.primitive = is_nearer.select(u32x16::splat(distance.simd, primitive), self.primitive);
            self.distance = distance.min(self.distance);
        }
    }
}
