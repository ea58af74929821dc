//! Traces rays through kd-trees, a block at a time.
//!
//! As in the BVH's tracer, the rays at nodes or those at leaves, whichever are more, each take one step that does not
//! branch on data. Leaves yield pairs of a ray and an item. Those that pass the ray's mailbox are tested together:
//! triangles side by side in vectors, and instances as a block of rays of their own.

mod descent;
mod queue;
mod triangles;
mod walk;

use etendue_kernel::SceneView;
use etendue_scene::Accelerator;

use self::triangles::Triangles;
use self::walk::{CHUNK, Context, Walk};
use super::InstructionSet;
use super::pages::Pages;
use super::search::Search;
use crate::TreeSummary;
use crate::bvh::Reference;
use crate::compile::Geometry;
use crate::kdtree::{Node, Root, Trees};

/// The rays in flight.
const BLOCK: usize = 1024;

/// The trees of all groups.
pub struct Forest {
    roots: Vec<Root>,
    children: Pages<[Node; 2]>,
    /// With room to read a whole chunk from the last.
    references: Pages<Reference>,
    triangles: Triangles,
    mailboxing: bool,
}

impl Forest {
    pub fn new(geometry: &Geometry, settings: Accelerator, summary: &mut TreeSummary) -> Self {
        let trees = Trees::new(geometry, settings, summary);
        let mut children = Pages::zeroed(trees.children.len());
        children.copy_from_slice(&trees.children);
        let mut references = Pages::zeroed(trees.references.len() + CHUNK);
        references[..trees.references.len()].copy_from_slice(&trees.references);
        let triangles = Triangles::new(geometry);
        summary.bytes = (size_of_val(&children[..]) + size_of_val(&references[..]) + triangles.bytes()) as u64;
        Self { roots: trees.roots, children, references, triangles, mailboxing: settings.mailboxing }
    }
}

pub struct Tracer<'a> {
    forest: &'a Forest,
    instruction_set: InstructionSet,
    /// One for the world, and one for instances.
    walks: Pages<Walk>,
}

impl<'a> Tracer<'a> {
    pub fn new(forest: &'a Forest, instruction_set: InstructionSet) -> Self {
        Self { forest, instruction_set, walks: Pages::zeroed(2) }
    }

    pub fn search(&mut self, scene: &SceneView, searches: &mut [Search]) {
        let context = Context { scene, forest: self.forest, instruction_set: self.instruction_set };
        searches.chunks_mut(BLOCK).for_each(|block| context.search(&mut self.walks, block));
    }
}
