//! The compressed wide BVH of Ylitie, Karras and Laine 2017, "Efficient Incoherent Ray Traversal on GPUs Through
//! Compressed Wide BVHs".

use bytemuck::{Pod, Zeroable};

use crate::Table;
use crate::geometry::slab::ENTRY_SLACK;
use crate::math::{Vec3, byte_value, max, min};

/// The trees of all groups.
#[derive(Clone, Copy, Debug)]
#[repr(C)]
pub struct Trees<'a> {
    /// Node `n` is the root of group `n`.
    pub nodes: Table<'a, Node>,
    /// What the leaves hold.
    pub entries: Table<'a, Entry>,
}

/// Eight children in 80 bytes. The child in slot `s` is about the first that a ray of octant `s` comes to.
#[derive(Clone, Copy, Debug, Pod, Zeroable)]
#[repr(C, align(16))]
pub struct Node {
    /// The least corner of the grid on which the children's boxes lie.
    pub origin: Vec3,
    /// Three bytes with the exponents of the grid's steps, and one with a bit for each slot that holds a node.
    pub steps_and_inner: u32,
    /// The first of the children that are nodes; the others follow in the order of their slots.
    pub first_node: u32,
    /// The first entry of the children that are leaves.
    pub first_entry: u32,
    /// A byte for each slot: in the top three bits a 1 for each of its entries, or one for a node; in the low five
    /// where those bits go in the word that [`Node::hits`] returns, before ordering.
    pub slots: [u32; 2],
    /// By axis: a byte for each slot with the grid line below its box, then one with the line above.
    pub planes: [[[u32; 2]; 2]; 3],
}

/// What an [`Entry`] is.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Pod, Zeroable)]
#[repr(transparent)]
pub struct Content(u32);

impl Content {
    /// A triangle that stops every ray.
    pub const TRIANGLE: Self = Self(0);
    /// A triangle that some rays pass through.
    pub const CUT_OUT: Self = Self(1);
    /// A quadric.
    pub const QUADRIC: Self = Self(2);
    /// An instance.
    pub const INSTANCE: Self = Self(3);
}

/// One thing in a leaf.
#[derive(Clone, Copy, Debug, Pod, Zeroable)]
#[repr(C, align(16))]
pub struct Entry {
    /// A triangle's corners.
    pub corners: [Vec3; 3],
    /// Among the primitives, or among the instances.
    pub index: u32,
    /// What it is.
    pub content: Content,
    /// Unused.
    pub padding: u32,
}

impl Node {
    /// The most entries in a leaf.
    pub const LEAF_CAPACITY: usize = 3;
    /// In the word that [`Node::hits`] returns, the first bit that stands for a node.
    pub const FIRST_NODE_BIT: u32 = 24;

    /// A bit for each of the node's entries whose leaf a ray meets within `distance`, and above those one for each
    /// child node that it meets, the nearest highest.
    #[inline(always)]
    pub fn hits(&self, origin: Vec3, reciprocal: Vec3, octant: u32, distance: f32) -> u32 {
        let step = |axis: u32| f32::from_bits((self.steps_and_inner >> (8 * axis) & 0xff) << 23);
        let (scale, offset) = (Vec3::new(step(0), step(1), step(2)) * reciprocal, (self.origin - origin) * reciprocal);
        self.four_hits::<0>(scale, offset, octant, distance) | self.four_hits::<1>(scale, offset, octant, distance)
    }

    #[inline(always)]
    fn four_hits<const HALF: usize>(&self, scale: Vec3, offset: Vec3, octant: u32, distance: f32) -> u32 {
        let sides = |axis: usize| {
            let (low, high) = (self.planes[axis][0][HALF], self.planes[axis][1][HALF]);
            // An exchange by masks, since a choice between fields would put the node in local memory.
            let exchange = (low ^ high) & (octant >> axis & 1).wrapping_neg();
            (low ^ exchange, high ^ exchange)
        };
        let (x, y, z) = (sides(0), sides(1), sides(2));
        // The places of nodes are 24 to 31, the only ones with both of these bits.
        let slots = self.slots[HALF];
        let places = (slots & 0x1f1f_1f1f) ^ (((slots & slots << 1) >> 4 & 0x0101_0101) * (7 - octant));
        let members = slots >> 5 & 0x0707_0707;

        let mut hits = 0;
        for slot in 0..4 {
            let crossing =
                |x, y, z| Vec3::new(byte_value(x, slot), byte_value(y, slot), byte_value(z, slot)) * scale + offset;
            let (near, far) = (crossing(x.0, y.0, z.0), crossing(x.1, y.1, z.1));
            let (entry, exit) =
                (max(max(near.x, near.y), max(near.z, 0.0)), min(min(far.x, far.y), min(far.z, distance)));
            // Twice the slack, since a GPU's divisions are not rounded exactly.
            if entry * (ENTRY_SLACK * ENTRY_SLACK) <= exit {
                hits |= (members >> (8 * slot) & 0xff) << (places >> (8 * slot) & 0x1f);
            }
        }
        hits
    }

    /// A bit for each slot that holds a node.
    #[inline(always)]
    pub fn inner_slots(&self) -> u32 {
        self.steps_and_inner >> 24
    }
}
