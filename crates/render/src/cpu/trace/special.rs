//! One ray's step at an instance, a quadric or a leaf of cut-outs.

use std::hint::select_unpredictable;

use etendue_kernel::SceneView;
use etendue_kernel::geometry::{Hit, Query, Ray};
use etendue_kernel::math::min;
use etendue_kernel::wave::Column;
use fearless_simd::prelude::*;

use super::block::BLOCK;
use super::forest::{Forest, Special, task};
use super::quadrics::QuadricTests;
use super::steps::Walk;
use super::{Queue, Tasks};
use crate::cpu::columns::{self, Row};

/// What those steps need besides the walk.
pub struct Specials<'a> {
    pub scene: &'a SceneView<'a>,
    pub forest: &'a Forest,
    pub rows: &'a [Row],
    pub rays: Column<Ray>,
    /// The lane of the block's first ray.
    pub first: usize,
    pub query: Query,
}

impl Specials<'_> {
    /// A ray of the block, in the space of an instance.
    #[inline(always)]
    fn ray(&self, ray: usize, instance: u32) -> Ray {
        let world = columns::read(self.rows, self.rays, self.first + ray);
        if instance == 0 { world } else { self.scene.placement(instance, world.time).local_ray(&world) }
    }

    #[inline(always)]
    fn move_to<S: Simd>(&self, walk: &mut Walk<S>, ray: usize, instance: u32) {
        let local = self.ray(ray, instance);
        walk.block.aim(ray, local.origin, local.direction);
        walk.block.inside[ray] = instance;
    }

    /// Gives each of the first `count` rays of a queue its step, and sets their next tasks.
    #[inline(always)]
    pub fn sweep<S: Simd>(
        &self,
        walk: &mut Walk<S>,
        queue: &Queue,
        count: usize,
        tests: &mut QuadricTests,
        next: &mut Tasks,
    ) {
        for (place, (&ray, &task)) in queue.rays[..count].iter().zip(&queue.tasks).enumerate() {
            let (ray, special) = (ray as usize % BLOCK, self.forest.specials[(task & task::INDEX) as usize]);
            if let Special::Quadric(primitive, quadric) = special {
                let quadric = self.scene.quadrics.at(quadric);
                tests.add(
                    place,
                    primitive,
                    quadric.kind,
                    &quadric.placement.local_ray(&self.ray(ray, walk.block.inside[ray])),
                );
            } else {
                next[place] = self.step(walk, ray, special);
            }
        }
        for (place, primitive, distance) in tests.run() {
            let ray = queue.rays[place] as usize % BLOCK;
            next[place] = self.conclude(walk, ray, distance, primitive);
        }
    }

    /// Returns the ray's next task.
    #[inline(always)]
    fn step<S: Simd>(&self, walk: &mut Walk<S>, ray: usize, special: Special) -> u32 {
        let (inside, before) = (walk.block.inside[ray], walk.block.distance[ray]);
        let mut closest = Hit::miss(before);
        match special {
            Special::EnterInstance(instance) => {
                self.move_to(walk, ray, instance);
                walk.block.distance_at_entry[ray] = before;
                walk.push(ray, task::LEAVE_INSTANCE);
                return self.forest.roots[self.scene.instances.at(instance).group as usize];
            }
            Special::LeaveInstance => {
                if before < walk.block.distance_at_entry[ray] {
                    walk.block.instance[ray] = inside;
                }
                self.move_to(walk, ray, 0);
            }
            Special::Quadric(primitive, _) | Special::CutOutQuadric(primitive) => {
                self.scene.hit_quadric(&self.ray(ray, inside), primitive, inside, self.query, &mut closest);
            }
            Special::CutOuts(leaf) => {
                let (distances, met) = walk.test([ray; 2], [leaf; 2]);
                let (leaf, mut slots) = (walk.leaf(leaf), met as u8);
                while slots != 0 {
                    let slot = slots.trailing_zeros() as usize;
                    slots &= slots - 1;
                    let hit = Hit { distance: distances[slot], primitive: leaf.primitives[slot], instance: inside };
                    if hit.distance < closest.distance && self.scene.stops(&self.ray(ray, inside), &hit, self.query) {
                        closest = hit;
                    }
                }
            }
        }
        self.conclude(walk, ray, closest.distance, closest.primitive)
    }

    /// Takes a hit if it is the nearest so far, and returns the ray's next task.
    #[inline(always)]
    fn conclude<S: Simd>(&self, walk: &mut Walk<S>, ray: usize, distance: f32, primitive: u32) -> u32 {
        let before = walk.block.distance[ray];
        let found = distance < before;
        if self.query == Query::Shadow {
            walk.block.distance[ray] = f32::from_bits(select_unpredictable(found, 0, before.to_bits()));
            return select_unpredictable(found, task::DONE, walk.pop(ray));
        }
        walk.block.distance[ray] = min(distance, before);
        walk.block.primitive[ray] = select_unpredictable(found, primitive, walk.block.primitive[ray]);
        walk.pop_within(ray, min(distance, before))
    }
}
