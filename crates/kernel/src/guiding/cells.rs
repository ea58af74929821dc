//! A kd-tree over where vertices are, which way they face and how matte they are.

use bytemuck::{Pod, Zeroable};

use crate::math::{Vec3, select};

/// The coordinates of a vertex.
#[derive(Clone, Copy, Debug, Pod, Zeroable)]
#[repr(C)]
pub struct Place {
    /// The point.
    pub position: Vec3,
    /// The true normal on the path's side; zero in a medium.
    pub normal: Vec3,
    /// How broadly its model scatters: 1 if diffusely, 0 if like a mirror.
    pub breadth: f32,
}

impl Place {
    /// The number of coordinates.
    pub const AXES: u32 = 7;

    /// One of them.
    #[inline(always)]
    pub fn along(&self, axis: u32) -> f32 {
        let (position, normal, is_odd) = (self.position, self.normal, axis & 1 != 0);
        let even = select(axis & 2 == 0, [position.x, normal.y], [position.z, self.breadth]);
        let [low, high] = select(is_odd, select(axis & 2 == 0, [position.y, normal.z], [normal.x, 0.0]), even);
        select(axis & 4 == 0, low, high)
    }
}

/// A plane: a float, with the axis in its lowest three bits.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Pod, Zeroable)]
#[repr(transparent)]
pub struct Split(pub u32);

impl Split {
    /// Nothing is beyond it.
    pub const NONE: Self = Self(f32::INFINITY.to_bits());

    /// Near a finite coordinate.
    pub fn new(axis: u32, at: f32) -> Self {
        Self(at.to_bits() & !7 | axis)
    }

    /// Whether a vertex is on its far side.
    #[inline(always)]
    pub fn is_passed(self, place: &Place) -> bool {
        place.along(self.0 & 7) > f32::from_bits(self.0)
    }
}

/// Three levels of the tree. A cell is a fork that leads to itself.
#[derive(Clone, Copy, Debug, Pod, Zeroable)]
#[repr(C, align(16))]
pub struct Fork {
    /// Level by level. Those of a cell are [`Split::NONE`], but for the last, which is the cell's number.
    pub splits: [Split; 7],
    /// The first of the eight forks that follow.
    pub first: u32,
}

impl Fork {
    /// The fork at `index` that stands for a cell.
    pub fn of_cell(index: u32, cell: u32) -> Self {
        let mut splits = [Split::NONE; 7];
        splits[6] = Split(cell);
        Self { splits, first: index }
    }

    /// The number of the cell that it stands for.
    #[inline(always)]
    pub fn cell(&self) -> u32 {
        self.splits[6].0
    }

    /// The fork to which a vertex goes on.
    #[inline(always)]
    pub fn next(&self, place: &Place) -> u32 {
        let [top, near, far, a, b, c, d] = self.splits;
        let first = top.is_passed(place);
        let second = select(first, far, near).is_passed(place);
        let third = select(first, select(second, d, c), select(second, b, a)).is_passed(place);
        self.first.wrapping_add(4 * u32::from(first) + 2 * u32::from(second) + u32::from(third))
    }
}
