//! What a tree is built over.

use bytemuck::{Pod, Zeroable};
use glam::{Vec3A, Vec4};

use super::Bounds;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ItemKind {
    Triangle,
    /// A triangle that some rays pass through.
    CutOut,
    Quadric,
    Instance,
}

impl ItemKind {
    const ALL: [Self; 4] = [Self::Triangle, Self::CutOut, Self::Quadric, Self::Instance];
}

/// A primitive or an instance with its box, in two vector registers.
#[derive(Clone, Copy, Debug)]
pub struct Item {
    /// With the index in the fourth lane.
    min: Vec4,
    /// With the kind in the fourth lane.
    max: Vec4,
}

impl Item {
    /// Indices are below this.
    pub const LIMIT: usize = 1 << 29;
    /// Makes the fourth lanes ordinary floats, since arithmetic on subnormal ones can be slow.
    const EXPONENT: u32 = 1 << 30;

    pub fn new(bounds: Bounds, kind: ItemKind, index: u32) -> Self {
        let tag = |bits: u32| f32::from_bits(bits | Self::EXPONENT);
        Self { min: bounds.min.extend(tag(index)), max: bounds.max.extend(tag(kind as u32)) }
    }

    /// The part of it that lies in a box.
    pub fn within(&self, bounds: Bounds) -> Self {
        Self::new(bounds, self.kind(), self.index())
    }

    pub fn bounds(&self) -> Bounds {
        Bounds { min: Vec3A::from_vec4(self.min), max: Vec3A::from_vec4(self.max) }
    }

    /// Among the primitives, or among the instances.
    pub fn index(&self) -> u32 {
        self.min.w.to_bits() ^ Self::EXPONENT
    }

    pub fn kind(&self) -> ItemKind {
        ItemKind::ALL[self.max.w.to_bits() as usize & 3]
    }

    /// Whether these can be one leaf: a single item, or triangles of one kind.
    pub fn can_share_leaf(items: &[Self]) -> bool {
        let alike = |kind| items.iter().all(|item| item.kind() == kind);
        items.len() == 1 || alike(ItemKind::Triangle) || alike(ItemKind::CutOut)
    }
}

/// An item of a leaf: its kind in the top two bits, and its index.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Pod, Zeroable)]
#[repr(transparent)]
pub struct Reference(u32);

impl Reference {
    /// Equals that of no item.
    pub const NONE: Self = Self(u32::MAX);

    pub fn to(item: &Item) -> Self {
        Self((item.kind() as u32) << 30 | item.index())
    }

    pub fn kind(self) -> ItemKind {
        ItemKind::ALL[(self.0 >> 30) as usize]
    }

    pub fn is(self, kind: ItemKind) -> bool {
        self.0 >> 30 == kind as u32
    }

    pub fn index(self) -> u32 {
        self.0 & (u32::MAX >> 2)
    }
}
