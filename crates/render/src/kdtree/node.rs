//! The words that a kd-tree is made of.

use std::ops::Range;

use bytemuck::{Pod, Zeroable};

use crate::bvh::Bounds;

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Plane {
    pub axis: usize,
    pub position: f32,
}

impl Plane {
    /// The parts of a box below and above it.
    pub fn halves(self, whole: Bounds) -> [Bounds; 2] {
        let (mut below, mut above) = (whole, whole);
        (below.max[self.axis], above.min[self.axis]) = (self.position, self.position);
        [below, above]
    }

    /// Whether a box reaches below it, and whether above.
    pub fn sides(self, bounds: Bounds) -> [bool; 2] {
        [bounds.min[self.axis] < self.position, bounds.max[self.axis] > self.position]
    }
}

/// An inner node or a leaf, in eight bytes.
#[derive(Clone, Copy, Debug, Pod, Zeroable)]
#[repr(C, align(8))]
pub struct Node {
    /// The position of the plane, or the first reference.
    pub value: u32,
    /// The axis or `LEAF` in the low two bits; above them, the index of the children or the number of references.
    pub tag: u32,
}

impl Node {
    pub const LEAF: u32 = 3;
    pub const EMPTY: Self = Self { value: 0, tag: Self::LEAF };

    pub fn inner(plane: Plane, children: usize) -> Self {
        Self { value: plane.position.to_bits(), tag: (children << 2 | plane.axis) as u32 }
    }

    pub fn leaf(references: Range<usize>) -> Self {
        Self { value: references.start as u32, tag: (references.len() as u32) << 2 | Self::LEAF }
    }

    pub fn is_leaf(self) -> bool {
        self.tag & 3 == Self::LEAF
    }

    /// Of an inner node.
    pub fn plane(self) -> Plane {
        Plane { axis: self.tag as usize & 3, position: f32::from_bits(self.value) }
    }

    /// Of an inner node.
    pub fn children(self) -> usize {
        self.tag as usize >> 2
    }

    /// Of a leaf.
    pub fn references(self) -> Range<usize> {
        self.value as usize..self.value as usize + (self.tag as usize >> 2)
    }

    /// The same node, after so many children and references are put before those of its tree.
    pub fn moved(self, children: usize, references: usize) -> Self {
        if self.is_leaf() {
            Self { value: self.value + references as u32, ..self }
        } else {
            Self::inner(self.plane(), self.children() + children)
        }
    }
}
