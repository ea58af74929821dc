//! Boxes around runs of consecutive primitives. They serve the few rays that are followed before any tree exists.

use std::ops::Range;

use etendue_kernel::geometry::{Ray, slab};
use glam::Vec3A;
use rayon::prelude::*;

use super::Geometry;
use crate::bvh::Bounds;

const RUN: usize = 128;

impl Geometry {
    pub(super) fn primitives_of(&self, object: usize) -> Range<usize> {
        let start = |object: usize| self.objects.get(object).map(|object| object.first_primitive as usize);
        start(object).unwrap_or_default()..start(object + 1).unwrap_or(self.primitives.len())
    }

    /// Those of `primitives` that a ray in their space may meet.
    pub(super) fn along(&self, primitives: Range<usize>, ray: &Ray) -> impl Iterator<Item = u32> {
        let (bounds, Range { start, end }) = (self.run_bounds.get_or_init(|| self.measure_runs()), primitives);
        let met = (start / RUN..end.div_ceil(RUN)).filter(move |&run| entry(bounds[run], ray).is_some());
        met.flat_map(move |run| start.max(run * RUN) as u32..end.min((run + 1) * RUN) as u32)
    }

    fn measure_runs(&self) -> Vec<Bounds> {
        let around = |run: usize| {
            let primitives = run * RUN..self.primitives.len().min((run + 1) * RUN);
            let items = primitives.filter_map(|primitive| self.primitive_item(primitive as u32));
            items.map(|item| item.bounds()).fold(Bounds::EMPTY, Bounds::union)
        };
        (0..self.primitives.len().div_ceil(RUN)).into_par_iter().map(around).collect()
    }
}

/// How far along a ray it enters a box, if it comes near.
pub fn entry(bounds: Bounds, ray: &Ray) -> Option<f32> {
    let (origin, reciprocal) = (Vec3A::from(ray.origin), Vec3A::from(slab::reciprocal(ray.direction)));
    let Bounds { min, max } = bounds.padded();
    let [low, high] = [min - f32::MIN_POSITIVE, max + f32::MIN_POSITIVE].map(|corner| (corner - origin) * reciprocal);
    let (near, far) = (low.min(high).max_element().max(0.0), low.max(high).min_element());
    (!bounds.is_empty() && near <= 1.001 * far).then_some(near)
}
