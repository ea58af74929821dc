//! One ray's step at an instance, a quadric or a leaf of cut-outs.

use etendue_kernel::SceneView;
use etendue_kernel::geometry::{Hit, Query, Ray};
use etendue_kernel::wave::Column;
use fearless_simd::prelude::*;

use super::forest::{Forest, Special, task};
use super::steps::Walk;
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

    /// Returns the ray's next task.
    #[inline(always)]
    pub fn step<S: Simd>(&self, walk: &mut Walk<S>, ray: usize, special: u32) -> u32 {
        let (inside, before) = (walk.block.inside[ray], walk.block.distance[ray]);
        let mut closest = Hit::miss(before);
        match self.forest.specials[special as usize] {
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
            Special::Quadric(primitive) => {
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
        let found = closest.distance < before;
        if self.query == Query::Shadow {
            walk.block.distance[ray] = if found { 0.0 } else { before };
            return if found { task::DONE } else { walk.pop(ray) };
        }
        if found {
            (walk.block.distance[ray], walk.block.primitive[ray]) = (closest.distance, closest.primitive);
        }
        walk.pop_within(ray, closest.distance)
    }
}
