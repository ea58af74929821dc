//! One ray's search for what it meets, as the kd-tree and brute force keep it.

use etendue_kernel::geometry::{Hit, Query, Ray, slab};
use etendue_kernel::math::max;
use etendue_kernel::{NONE, SceneView};
use glam::{Vec3, Vec3A};

use crate::bvh::Reference;
use crate::bvh::{Bounds, ItemKind};
use crate::kdtree::thickened;

#[derive(Clone, Copy, Debug)]
pub struct Search {
    /// In the space of `instance`.
    pub ray: Ray,
    pub instance: u32,
    pub query: Query,
    /// The nearest so far.
    pub hit: Hit,
    /// The nodes visited and the primitives tested. A tracer need count them only for the view that shows them.
    pub steps: u32,
}

impl Search {
    pub fn new(ray: Ray, query: Query) -> Self {
        Self { ray, instance: 0, query, hit: Hit::miss(ray.length), steps: 0 }
    }

    /// The same search, carried on in an instance.
    pub fn enter(&self, scene: &SceneView, instance: u32) -> Self {
        Self { ray: scene.placement(instance, self.ray.time).local_ray(&self.ray), instance, steps: 0, ..*self }
    }

    /// Takes over what it found there.
    pub fn leave(&mut self, inner: &Self) {
        self.steps = self.steps.saturating_add(inner.steps);
        self.keep_nearer(inner.hit);
    }

    pub fn group(&self, scene: &SceneView) -> usize {
        scene.instances.at(self.instance).group as usize
    }

    /// Whether no further hit can change the answer.
    pub fn is_over(&self) -> bool {
        (self.query == Query::Shadow) & (self.hit.primitive != NONE)
    }

    /// How far along the ray a hit can still matter; negative if nowhere.
    pub fn limit(&self) -> f32 {
        if self.is_over() { -1.0 } else { self.hit.distance }
    }

    /// Where the ray enters a box, early by the slack, and where it leaves.
    #[inline]
    pub fn span(&self, bounds: Bounds) -> (f32, f32) {
        let (origin, reciprocal) = (Vec3A::from(self.ray.origin), Vec3A::from(slab::reciprocal(self.ray.direction)));
        let [low, high] = [bounds.min, bounds.max].map(|corner| (corner - origin) * reciprocal);
        (max(low.min(high).max_element() * slab::ENTRY_SLACK, 0.0), low.max(high).min_element())
    }

    /// Notes that the kernel's test has the ray cross a triangle.
    ///
    /// That test is for triangles near the ray. Of one that is small and far to the side, rounding can leave nothing
    /// but its plane, so the ray must meet its box too.
    pub fn cross(&mut self, scene: &SceneView, triangle: Reference, corners: [Vec3; 3], distance: f32) {
        let hit = Hit { distance, primitive: triangle.index(), instance: self.instance };
        if self.is_nearer(&hit) {
            let (entry, exit) = self.span(thickened(Bounds::around(corners)));
            if entry <= exit && (triangle.is(ItemKind::Triangle) || scene.stops(&self.ray, &hit, self.query)) {
                self.hit = hit;
            }
        }
    }

    pub fn test_quadric(&mut self, scene: &SceneView, primitive: u32) {
        let mut hit = Hit::miss(self.ray.length);
        scene.hit_quadric(&self.ray, primitive, self.instance, self.query, &mut hit);
        self.keep_nearer(hit);
    }

    fn keep_nearer(&mut self, hit: Hit) {
        if self.is_nearer(&hit) {
            self.hit = hit;
        }
    }

    /// Ties go to the lower numbers, so that the order of the tests does not matter.
    fn is_nearer(&self, hit: &Hit) -> bool {
        let rank = |hit: &Hit| (hit.distance, hit.primitive, hit.instance);
        hit.distance < self.ray.length && rank(hit) < rank(&self.hit)
    }
}
