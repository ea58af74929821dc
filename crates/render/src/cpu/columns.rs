//! The sizes of a thread's wave, and its stores as the host sees them.

use std::mem::offset_of;

use bytemuck::Pod;
use etendue_kernel::geometry::Ray;
use etendue_kernel::wave::Column;
use glam::Vec3;

/// The paths in a wave: enough for each class to fill its loops, few enough to stay in the second-level cache.
pub const CAPACITY: usize = 1024;
/// The paths that go through a step's stages together, so that their scratch stays in the first-level cache.
pub const GROUP: usize = 128;
/// The lanes of the widest vector. Loops are rounded up to it, so that none ends in scalar code.
pub const VECTOR: usize = 16;

/// One word of each path of a wave. The spare lanes take what loops write past their end, and also keep
/// rows from falling on the same cache sets.
pub type Row = [u32; CAPACITY + VECTOR];
/// The same for a group.
pub type ScratchRow = [u32; GROUP + VECTOR];

/// One path's value in a column.
#[inline(always)]
pub fn read<T: Pod, const LANES: usize>(rows: &[[u32; LANES]], column: Column<T>, lane: usize) -> T {
    let mut value = T::zeroed();
    let words: &mut [u32] = bytemuck::cast_slice_mut(std::slice::from_mut(&mut value));
    for (word, row) in words.iter_mut().zip(&rows[column.first_word()..][..size_of::<T>() / 4]) {
        *word = row[lane];
    }
    value
}

/// Sets one path's value in a column.
#[inline(always)]
pub fn write<T: Pod, const LANES: usize>(rows: &mut [[u32; LANES]], column: Column<T>, lane: usize, value: T) {
    for (&word, row) in bytemuck::cast_slice(&[value]).iter().zip(&mut rows[column.first_word()..]) {
        row[lane] = word;
    }
}

/// The rows of a column, from the field at a byte offset on.
#[inline(always)]
pub fn field<T: Pod>(column: Column<T>, offset: usize) -> usize {
    column.first_word() + offset / 4
}

/// The origin and direction of each of `count` rays, counted from lane `first`, in a form that loops can vectorise.
#[inline(always)]
pub fn lines(rows: &[Row], rays: Column<Ray>, first: usize, count: usize) -> impl Fn(usize) -> (Vec3, Vec3) {
    let row = |offset: usize, axis: usize| -> &[f32] {
        bytemuck::cast_slice(&rows[field(rays, offset) + axis][first..][..count])
    };
    let (origin, direction) = (offset_of!(Ray, origin), offset_of!(Ray, direction));
    let (x, y, z) = (row(origin, 0), row(origin, 1), row(origin, 2));
    let (dx, dy, dz) = (row(direction, 0), row(direction, 1), row(direction, 2));
    #[inline(always)]
    move |ray| (Vec3::new(x[ray], y[ray], z[ray]), Vec3::new(dx[ray], dy[ray], dz[ray]))
}
