//! What every tracer asks of the scene: does this ray stop at this primitive?

use bytemuck::{Pod, Zeroable};

use super::{Primitive, Ray, Surface, Vertex, triangle};
use crate::sampler::hash::{mix, to_unit};
use crate::{NONE, SceneView};

/// Where a ray ends.
#[derive(Clone, Copy, Debug, PartialEq, Pod, Zeroable)]
#[repr(C)]
pub struct Hit {
    /// Along the ray; its whole length if it meets nothing.
    pub distance: f32,
    /// What it meets, or [`NONE`].
    pub primitive: u32,
    /// The instance in which it meets that; 0 is the world.
    pub instance: u32,
}

impl Hit {
    /// A ray of this length meets nothing.
    #[inline(always)]
    pub fn miss(length: f32) -> Self {
        Self { distance: length, primitive: NONE, instance: 0 }
    }
}

/// What a tracer is asked about a ray.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Query {
    /// The first thing that it meets.
    Closest,
    /// Whether anything blocks it.
    Shadow,
}

impl SceneView<'_> {
    /// The corners of a triangle.
    #[inline(always)]
    pub fn corners(&self, primitive: &Primitive) -> [Vertex; 3] {
        let [a, b, c] = primitive.corners;
        [*self.vertices.at(a), *self.vertices.at(b), *self.vertices.at(c)]
    }

    /// The surface at a hit, in the space of its instance, which `ray` is in too.
    #[inline(always)]
    pub fn local_surface(&self, ray: &Ray, hit: &Hit) -> Surface {
        let primitive = self.primitives.at(hit.primitive);
        let side = self.objects.at(primitive.object).side;
        match primitive.quadric() {
            Some(quadric) => self.quadrics.at(quadric).surface(ray, hit.distance, side),
            None => triangle::hit_surface(&self.corners(primitive), ray, hit.distance, side),
        }
    }

    /// Whether a ray, in the space of the instance, stops at a hit rather than passing through a cut-out.
    ///
    /// The choice hashes the ray, the object and the rounded distance. So it is the same however often and in whatever
    /// order it is asked, and a ray through an edge that two triangles share is tested once.
    #[inline(always)]
    pub fn stops(&self, ray: &Ray, hit: &Hit, query: Query) -> bool {
        let number = self.primitives.at(hit.primitive).object;
        let object = self.objects.at(number);
        if !object.is_cut_out() || self.halts(object, query) {
            return true;
        }
        let surface = self.local_surface(ray, hit);
        let front = object.is_met_in_front(&surface, ray.direction);
        let mut bits = mix(number ^ mix(hit.instance ^ mix(hit.distance.to_bits() >> 3 << 1 | u32::from(front))));
        for value in [ray.origin.x, ray.origin.y, ray.origin.z, ray.direction.x, ray.direction.y, ray.direction.z] {
            bits = mix(bits ^ value.to_bits());
        }
        to_unit(bits)
            < self.opacity(object.parts, self.texture_point(self.primitives.at(hit.primitive), &surface), front)
    }

    /// Moves `closest` to a quadric if the ray, in the space of `instance`, stops there first.
    #[inline(always)]
    pub fn hit_quadric(&self, ray: &Ray, primitive: u32, instance: u32, query: Query, closest: &mut Hit) {
        for distance in self.quadrics.at(self.primitives.at(primitive).corners[0]).crossings(ray) {
            let hit = Hit { distance, primitive, instance };
            if distance > 0.0 && distance < closest.distance && self.stops(ray, &hit, query) {
                *closest = hit;
            }
        }
    }
}
