//! Traces rays in blocks, without branching on data.
//!
//! Each ray has a stack of tasks, and waits in the queue for its next kind of task. The longest queue is swept,
//! giving each of its rays one step, so the processor overlaps the steps of different rays. A small scene has a
//! [`tour`] instead.

mod block;
mod forest;
mod packet;
mod quadrics;
mod special;
mod steps;
mod tour;

use std::mem::offset_of;

use etendue_kernel::SceneView;
use etendue_kernel::geometry::{Hit, Query, Ray};
use etendue_kernel::integrator::View;
use etendue_kernel::wave::{Column, queue, shadow};
use fearless_simd::dispatch;
use fearless_simd::prelude::*;
pub use forest::Forest;

use self::block::{BLOCK, Block};
use self::forest::task;
use self::special::Specials;
use self::steps::Walk;
use super::InstructionSet;
use super::columns::{self, Row};
use super::pages::Pages;

pub struct Tracer<'a> {
    forest: &'a Forest,
    instruction_set: InstructionSet,
    block: Pages<Block>,
    stacks: steps::Stacks,
    queues: Box<[Queue; 3]>,
    hits: Box<steps::Hits>,
    quadric_tests: Box<quadrics::QuadricTests>,
}

/// A task for each ray, and room to write a vector past the last.
type Tasks = [u32; BLOCK + 16];

/// The rays that wait for one kind of task.
#[derive(Clone, Copy)]
#[repr(C, align(64))]
struct Queue {
    rays: [u32; BLOCK + 16],
    tasks: Tasks,
}

impl<'a> Tracer<'a> {
    pub fn new(forest: &'a Forest, instruction_set: InstructionSet) -> Self {
        let queues = Box::new([Queue { rays: [0; BLOCK + 16], tasks: [0; BLOCK + 16] }; 3]);
        Self {
            forest,
            instruction_set,
            block: Pages::zeroed(1),
            stacks: steps::Stacks::new(forest),
            queues,
            hits: bytemuck::zeroed_box(),
            quadric_tests: bytemuck::zeroed_box(),
        }
    }

    /// Sets the hits of the first `len` paths of a queue, and returns how many had a ray.
    pub fn find_hits(&mut self, scene: &SceneView, rows: &mut [Row], len: usize) -> u64 {
        self.trace::<false>(scene, rows, queue::RAY, len, |block, rows, first, count| {
            let mut write = |offset, values: &[u32]| {
                rows[columns::field(queue::HIT, offset)][first..][..count].copy_from_slice(&values[..count]);
            };
            write(offset_of!(Hit, distance), bytemuck::cast_slice(&block.distance));
            write(offset_of!(Hit, primitive), &block.primitive);
            write(offset_of!(Hit, instance), &block.instance);
        })
    }

    /// Gives the blocked ones among the first `len` shadow rays length 0, and returns how many were traced.
    pub fn drop_blocked(&mut self, scene: &SceneView, rows: &mut [Row], len: usize) -> u64 {
        self.trace::<true>(scene, rows, shadow::RAY, len, |block, rows, first, count| {
            let lengths = &mut rows[columns::field(shadow::RAY, offset_of!(Ray, length))][first..][..count];
            lengths.copy_from_slice(bytemuck::cast_slice(&block.distance[..count]));
        })
    }

    fn trace<const SHADOW: bool>(
        &mut self,
        scene: &SceneView,
        rows: &mut [Row],
        rays: Column<Ray>,
        len: usize,
        finish: impl Fn(&Block, &mut [Row], usize, usize),
    ) -> u64 {
        let (level, mut traced) = (self.instruction_set.0, 0);
        let tour = self.forest.tour.as_ref().filter(|_| scene.settings.view != View::TraversalCost);
        for first in (0..len).step_by(BLOCK) {
            let count = BLOCK.min(len - first);
            let query = if SHADOW { Query::Shadow } else { Query::Closest };
            let specials = Specials { scene, forest: self.forest, rows, rays, first, query };
            traced += match tour {
                Some(tour) => {
                    dispatch!(level, simd => tour.trace::<_, SHADOW>(simd, &mut self.block[0], &specials, count))
                }
                None => dispatch!(level, simd => self.trace_block::<_, SHADOW>(simd, &specials, count)),
            };
            self.block[0].settle_instances(self.forest);
            finish(&self.block[0], rows, first, count);
        }
        traced as u64
    }

    #[inline(always)]
    fn trace_block<S: Simd, const SHADOW: bool>(&mut self, simd: S, specials: &Specials, count: usize) -> usize {
        let (block, queues) = (&mut self.block[0], &mut *self.queues);
        block.load(specials.rows, specials.rays, specials.first, count);
        let mut walk = Walk::new(simd, self.forest, block, &mut self.stacks);

        let mut next = [task::DONE; BLOCK + 16];
        for (ray, next) in next[..count].iter_mut().enumerate() {
            queues[0].rays[ray] = ray as u32;
            *next = if walk.block.distance[ray] > 0.0 { task::NODE } else { task::DONE };
        }
        let mut lens = [0; 3];
        route::<S, 0>(simd, queues, &mut lens, &mut next, count);
        let traced = lens[0];

        let mut visits = (!SHADOW && specials.scene.settings.view == View::TraversalCost).then(|| vec![0.0; BLOCK]);
        loop {
            let [nodes, leaves, rest] = lens;
            let longest = if nodes >= leaves.max(rest) { 0 } else { 2 - usize::from(leaves >= rest) };
            let count = nodes.max(leaves).max(rest);
            if let Some(visits) = &mut visits {
                queues[longest].rays[..count].iter().for_each(|&ray| visits[ray as usize] += 1.0);
            }
            match longest {
                _ if count == 0 => break,
                0 => {
                    for ((next, &ray), &node) in next[..count].iter_mut().zip(&queues[0].rays).zip(&queues[0].tasks) {
                        *next = walk.node::<SHADOW>(ray as usize % BLOCK, node);
                    }
                    route::<S, 0>(simd, queues, &mut lens, &mut next, count);
                }
                1 => {
                    walk.leaves::<SHADOW>(&mut queues[1], count, &mut self.hits, &mut next);
                    route::<S, 1>(simd, queues, &mut lens, &mut next, count);
                }
                _ => {
                    specials.sweep(&mut walk, &queues[2], count, &mut self.quadric_tests, &mut next);
                    route::<S, 2>(simd, queues, &mut lens, &mut next, count);
                }
            }
        }
        if let Some(visits) = visits {
            block.distance[..BLOCK].copy_from_slice(&visits);
        }
        traced
    }
}

/// Moves the first `count` rays of queue `FROM`, which are all that it has, to the queues of their `next` tasks.
#[inline(always)]
fn route<S: Simd, const FROM: usize>(
    simd: S,
    queues: &mut [Queue; 3],
    lens: &mut [usize; 3],
    next: &mut Tasks,
    count: usize,
) {
    let width = S::u32s::LEN;
    lens[FROM] = 0;
    next[count..][..width].fill(task::DONE);
    for first in (0..count.min(BLOCK)).step_by(width) {
        let rays = S::u32s::from_slice(simd, &queues[FROM].rays[first..][..width]);
        let tasks = S::u32s::from_slice(simd, &next[first..][..width]);
        for (kind, (queue, len)) in (0..).zip(queues.iter_mut().zip(lens.iter_mut())) {
            let (chosen, end) = ((tasks >> 30).simd_eq(kind), (*len).min(BLOCK));
            rays.compress(chosen).store_slice(&mut queue.rays[end..][..width]);
            tasks.compress(chosen).store_slice(&mut queue.tasks[end..][..width]);
            *len += chosen.to_bitmask().count_ones() as usize;
        }
    }
}
