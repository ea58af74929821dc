//! One ray's way through the trees, a step at a time.

#![allow(unsafe_code)]

use core::mem::MaybeUninit;

use super::{Content, Launch, Node};
use crate::NONE;
use crate::geometry::triangle::{Sheared, rotated};
use crate::geometry::{Hit, Query, Ray, slab};
use crate::math::Vec3;

/// The most bundles that can wait: one for each level, and three more for an instance.
pub const STACK_DEPTH: usize = 64;

/// Children or entries of one node that the ray has yet to visit.
#[derive(Clone, Copy)]
#[repr(C, align(8))]
pub(super) struct Bundle {
    first: u32,
    /// For entries, a bit for each. For nodes, a bit for each in the top byte and the inner slots in the lowest.
    bits: u32,
}

impl Bundle {
    const EMPTY: Self = Self { first: 0, bits: 0 };
    const LEAVE_INSTANCE: Self = Self { first: NONE, bits: 0 };

    #[inline(always)]
    fn root(group: u32) -> Self {
        Self { first: group, bits: 1 << 31 }
    }

    #[inline(always)]
    fn has_nodes(self) -> bool {
        self.bits >> Node::FIRST_NODE_BIT != 0
    }

    #[inline(always)]
    fn take_highest(&mut self) -> u32 {
        let bit = 31 - (self.bits | 1).leading_zeros();
        self.bits ^= 1 << bit;
        bit
    }
}

/// Apart from the [`Walk`], so that only the stack is in local memory.
pub(super) type Stack = [MaybeUninit<Bundle>; STACK_DEPTH];

/// A ray's line in the forms that the box and triangle tests want.
#[derive(Clone, Copy)]
struct Line {
    origin: Vec3,
    reciprocal: Vec3,
    octant: u32,
    shear: [f32; 3],
    axis: u32,
}

impl Line {
    #[inline(always)]
    fn of(ray: &Ray) -> Self {
        let (reciprocal, (sheared, axis)) = (slab::reciprocal(ray.direction), Sheared::new(ray.origin, ray.direction));
        Self { origin: ray.origin, reciprocal, octant: slab::octant(reciprocal), shear: sheared.shear, axis }
    }

    #[inline(always)]
    fn distance_to(&self, [a, b, c]: [Vec3; 3]) -> f32 {
        let sheared = Sheared { origin: rotated(self.origin, self.axis), shear: self.shear };
        sheared.distance([rotated(a, self.axis), rotated(b, self.axis), rotated(c, self.axis)])
    }
}

/// A ray under way. `GENERAL` adds the code for cut-outs, quadrics and instances, which costs registers.
pub(super) struct Walk<const SHADOW: bool, const GENERAL: bool> {
    line: Line,
    nodes: Bundle,
    entries: Bundle,
    stacked: usize,
    instance: u32,
    /// The nearest hit so far.
    pub hit: Hit,
    /// The nodes and entries tested.
    pub visits: u32,
}

impl<const SHADOW: bool, const GENERAL: bool> Walk<SHADOW, GENERAL> {
    const QUERY: Query = if SHADOW { Query::Shadow } else { Query::Closest };

    #[inline(always)]
    pub fn new(ray: &Ray) -> Self {
        let (line, hit) = (Line::of(ray), Hit::miss(ray.length));
        Self { line, nodes: Bundle::root(0), entries: Bundle::EMPTY, stacked: 0, instance: 0, hit, visits: 0 }
    }

    /// Tests at most one node and two entries, so that the threads of a warp stay in step. Returns whether to go on.
    /// `world` reads the ray again, for the rare cases that need all of it.
    #[inline(always)]
    pub fn step(&mut self, launch: &Launch, stack: &mut Stack, world: impl Fn() -> Ray) -> bool {
        if self.entries.bits == 0 && self.nodes.has_nodes() {
            self.test_node(launch, stack);
        }
        let mut budget = 2;
        while self.entries.bits != 0 && budget > 0 {
            self.test_entry(launch, stack, &world);
            budget -= 1;
        }
        if SHADOW && self.hit.primitive != NONE {
            return false;
        }
        if self.entries.bits == 0 && !self.nodes.has_nodes() {
            if self.stacked == 0 {
                return false;
            }
            self.stacked -= 1;
            // SAFETY: this walk has pushed an entry there; a walk is always given the same stack.
            let bundle = unsafe { stack[self.stacked % STACK_DEPTH].assume_init() };
            if !GENERAL || bundle.has_nodes() {
                self.nodes = bundle;
            } else if bundle.bits != 0 {
                self.entries = bundle;
            } else {
                (self.line, self.instance) = (Line::of(&world()), 0);
            }
        }
        true
    }

    #[inline(always)]
    fn push(&mut self, stack: &mut Stack, bundle: Bundle) {
        stack[self.stacked % STACK_DEPTH].write(bundle);
        self.stacked += 1;
    }

    #[inline(always)]
    fn test_node(&mut self, launch: &Launch, stack: &mut Stack) {
        let slot = (self.nodes.take_highest() & 7) ^ (7 - self.line.octant);
        let node = *launch.trees.nodes.at(self.nodes.first + (self.nodes.bits & ((1 << slot) - 1)).count_ones());
        if self.nodes.has_nodes() {
            self.push(stack, self.nodes);
        }
        let hits = node.hits(self.line.origin, self.line.reciprocal, self.line.octant, self.hit.distance);
        self.entries = Bundle { first: node.first_entry, bits: hits & ((1 << Node::FIRST_NODE_BIT) - 1) };
        self.nodes = Bundle { first: node.first_node, bits: (hits ^ self.entries.bits) | node.inner_slots() };
        self.visits += 1;
    }

    #[inline(always)]
    fn test_entry(&mut self, launch: &Launch, stack: &mut Stack, world: &impl Fn() -> Ray) {
        let entry = *launch.trees.entries.at(self.entries.first + self.entries.take_highest());
        let hit =
            Hit { distance: self.line.distance_to(entry.corners), primitive: entry.index, instance: self.instance };
        let is_nearer = hit.distance > 0.0 && hit.distance < self.hit.distance;
        self.visits += 1;
        if !GENERAL || entry.content == Content::TRIANGLE {
            if is_nearer {
                self.hit = hit;
            }
        } else if is_nearer || entry.content != Content::CUT_OUT {
            let (scene, world) = (&launch.scene, world());
            let instance = if entry.content == Content::INSTANCE { entry.index } else { self.instance };
            let ray = if instance == 0 { world } else { scene.placement(instance, world.time).local_ray(&world) };
            match entry.content {
                Content::INSTANCE => self.enter(stack, instance, scene.instances.at(instance).group, &ray),
                Content::QUADRIC => scene.hit_quadric(&ray, entry.index, instance, Self::QUERY, &mut self.hit),
                _ if scene.stops(&ray, &hit, Self::QUERY) => self.hit = hit,
                _ => {}
            }
        }
    }

    #[inline(always)]
    fn enter(&mut self, stack: &mut Stack, instance: u32, group: u32, local: &Ray) {
        if self.nodes.has_nodes() {
            self.push(stack, self.nodes);
        }
        if self.entries.bits != 0 {
            self.push(stack, self.entries);
        }
        self.push(stack, Bundle::LEAVE_INSTANCE);
        (self.line, self.instance) = (Line::of(local), instance);
        (self.nodes, self.entries) = (Bundle::root(group), Bundle::EMPTY);
    }
}
