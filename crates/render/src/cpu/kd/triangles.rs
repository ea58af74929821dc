//! Tests pairs of a ray and a triangle, sixteen at a time.

use bytemuck::{Pod, Zeroable};
use etendue_kernel::geometry::Ray;
use etendue_kernel::geometry::triangle::{Sheared, rotated};
use fearless_simd::prelude::*;
use fearless_simd::{f32x16, u32x16};
use glam::Vec3;
use rayon::prelude::*;

use crate::bvh::Reference;
use crate::compile::Geometry;
use crate::cpu::columns::{GROUP, ScratchRow, VECTOR};
use crate::cpu::pages::Pages;
use crate::cpu::transpose::fetch;

/// For each primitive and axis, a record of the coordinates of its three corners.
pub struct Triangles(Pages<[[f32; 4]; 3]>);

/// A ray as the test wants it.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub struct Line {
    origin: [f32; 3],
    shear: [f32; 3],
    /// The axes in the order of the shear, a byte each.
    axes: u32,
    padding: u32,
}

const LINE_WORDS: usize = size_of::<Line>() / 4;

impl Line {
    pub fn new(ray: &Ray) -> Self {
        let (Sheared { origin, shear }, axis) = Sheared::new(ray.origin, ray.direction);
        let [first, second, third] = rotated(Vec3::new(0.0, 1.0, 2.0), axis).map(|axis| axis as u32);
        Self { origin, shear, axes: first | second << 8 | third << 16, padding: 0 }
    }
}

/// A group of pairs, with a row for each number.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C, align(64))]
pub struct Bench {
    lines: [ScratchRow; LINE_WORDS],
    records: ScratchRow,
    coordinates: [[ScratchRow; 4]; 3],
    pub distances: [f32; GROUP],
}

impl Triangles {
    pub fn new(geometry: &Geometry) -> Self {
        let mut records = Pages::<[[f32; 4]; 3]>::zeroed(geometry.primitives.len());
        records.par_iter_mut().zip(&geometry.primitives).enumerate().for_each(|(index, (records, primitive))| {
            if primitive.quadric().is_none() {
                let [a, b, c] = geometry.positions(index as u32);
                *records = [0, 1, 2].map(|axis| [a[axis], b[axis], c[axis], 0.0]);
            }
        });
        Self(records)
    }

    pub fn corners(&self, triangle: Reference) -> [Vec3; 3] {
        let [x, y, z] = &self.0[triangle.index() as usize];
        [0, 1, 2].map(|corner| Vec3::new(x[corner], y[corner], z[corner]))
    }

    pub fn bytes(&self) -> usize {
        size_of_val(&self.0[..])
    }

    /// Tests up to a group of pairs, in whole vectors. Returns a bit for each pair that meets, whose distance is
    /// then on the bench.
    #[inline(always)]
    pub fn test<S: Simd>(&self, simd: S, lines: &[Line], rays: &[u32], items: &[Reference], bench: &mut Bench) -> u128 {
        const { assert!(GROUP <= u128::BITS as usize) };
        fetch(simd, bytemuck::cast_slice(lines), LINE_WORDS, rays, &mut bench.lines);
        for (place, rows) in bench.coordinates.iter_mut().enumerate() {
            for ((record, item), axes) in bench.records.iter_mut().zip(items).zip(&bench.lines[6]) {
                *record = 3 * item.index() + (axes >> (8 * place) & 3);
            }
            fetch(simd, bytemuck::cast_slice(&self.0), 4, &bench.records[..items.len()], rows);
        }
        let mut met = 0;
        for first in (0..items.len()).step_by(VECTOR) {
            let sheared = Sheared {
                origin: three(simd, [&bench.lines[0], &bench.lines[1], &bench.lines[2]], first),
                shear: three(simd, [&bench.lines[3], &bench.lines[4], &bench.lines[5]], first),
            };
            let mut corners = [sheared.origin; 3];
            for (corner, coordinates) in corners.iter_mut().enumerate() {
                *coordinates = three(simd, bench.coordinates.each_ref().map(|rows| &rows[corner]), first);
            }
            let ([u, v, w], distance) = (sheared.edges(&corners), sheared.plane_distance(&corners));
            let inside = u.min(v).min(w).simd_ge(0.0) | u.max(v).max(w).simd_le(0.0);
            distance.store_slice(&mut bench.distances[first..][..VECTOR]);
            met |= u128::from((inside & distance.simd_gt(0.0)).to_bitmask()) << first;
        }
        met
    }
}

/// A vector from each of three rows.
#[inline(always)]
fn three<S: Simd>(simd: S, rows: [&ScratchRow; 3], first: usize) -> [f32x16<S>; 3] {
    let mut vectors = [f32x16::splat(simd, 0.0); 3];
    for (vector, row) in vectors.iter_mut().zip(rows) {
        *vector = u32x16::from_slice(simd, &row[first..][..VECTOR]).bitcast();
    }
    vectors
}
