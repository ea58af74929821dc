//! Batches of rays that a user supplies, through the waves' own tracer.

use std::mem::offset_of;

use bytemuck::Zeroable;
use etendue_kernel::geometry::{self, Hit};
use etendue_kernel::integrator::View;
use etendue_kernel::wave::{queue, shadow};
use etendue_kernel::{NONE, SceneView};
use glam::{Vec2, Vec3};
use rayon::prelude::*;

use super::InstructionSet;
use super::columns::{self, CAPACITY, Row};
use super::tracer::{Index, Tracer};
use crate::Error;
use crate::compile::{Compiled, Geometry, Host};

/// The rays of one task: enough to pay for a tracer's memory.
const TASK: usize = 8 * CAPACITY;
const RAY_WORDS: usize = size_of::<geometry::Ray>() / 4;

/// A ray in the world.
#[derive(Clone, Copy, Debug)]
pub struct Ray {
    /// Where it starts.
    pub origin: Vec3,
    /// Of any length but 0.
    pub direction: Vec3,
    /// How far it reaches, in the scene's units.
    pub max_distance: f32,
    /// From 0, when the shutter opens, to 1, when it closes.
    pub time: f32,
}

/// Rays that are checked and laid out as the tracer reads them, for queries that do nothing but trace.
pub struct RayBatch {
    waves: Vec<[Row; RAY_WORDS]>,
    len: usize,
}

/// Where a ray meets a surface.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Intersection {
    /// From the ray's origin, in the scene's units.
    pub distance: f32,
    /// The point.
    pub position: Vec3,
    /// How far from `position`, along or against `normal`, a ray must start to be sure of missing this surface.
    pub offset: f32,
    /// The true normal, on the front side.
    pub normal: Vec3,
    /// The interpolated normal, on the front side, before any relief.
    pub shading_normal: Vec3,
    /// A unit vector square to `shading_normal`, towards growing u.
    pub tangent: Vec3,
    /// The texture coordinates.
    pub uv: Vec2,
    /// The object's place among the scene's `objects` or, in an instance, in that one's group.
    pub object: u32,
    /// The instance's place among the scene's `instances`.
    pub instance: Option<u32>,
    /// The triangle's place in its mesh; 0 for a sphere, disk or cylinder.
    pub triangle: u32,
}

impl Ray {
    /// A ray without end, as the shutter opens.
    pub fn new(origin: impl Into<Vec3>, direction: impl Into<Vec3>) -> Self {
        Self { origin: origin.into(), direction: direction.into(), max_distance: f32::INFINITY, time: 0.0 }
    }

    fn compile(&self, index: usize) -> Result<geometry::Ray, Error> {
        let refuse = |cause| Err(Error::Query { what: "ray", index, cause });
        if !self.origin.abs().cmple(Vec3::splat(1e15)).all() {
            return refuse("needs an origin within 1e15 of 0");
        }
        if self.max_distance.is_nan() || self.max_distance < 0.0 {
            return refuse("needs a `max_distance` of 0 or more");
        }
        if !(0.0..=1.0).contains(&self.time) {
            return refuse("needs a `time` from 0 to 1");
        }
        let (direction, length) = (unit(self.direction, "ray", index)?, self.max_distance.min(f32::MAX));
        Ok(geometry::Ray { length, time: self.time, ..geometry::Ray::new(self.origin, direction) })
    }
}

impl RayBatch {
    /// Refuses the rays that [`Renderer::intersect`](crate::Renderer::intersect) does.
    pub fn new(rays: &[Ray]) -> Result<Self, Error> {
        let mut waves = bytemuck::zeroed_vec::<[Row; RAY_WORDS]>(rays.len().div_ceil(CAPACITY));
        for (index, ray) in rays.iter().enumerate() {
            let words: [u32; RAY_WORDS] = bytemuck::cast(ray.compile(index)?);
            waves[index / CAPACITY].iter_mut().zip(words).for_each(|(row, word)| row[index % CAPACITY] = word);
        }
        Ok(Self { waves, len: rays.len() })
    }

    pub(crate) fn distances(&self, compiled: &Compiled, index: &Index, instruction_set: InstructionSet) -> Vec<f32> {
        let scene = surfaces(compiled);
        self.answer(index, instruction_set, |tracer, rows, distances: &mut [f32]| {
            tracer.find_hits(&scene, rows, distances.len());
            let row = |offset| &rows[columns::field(queue::HIT, offset)];
            let hits = row(offset_of!(Hit, primitive)).iter().zip(row(offset_of!(Hit, distance)));
            for (distance, (&primitive, &bits)) in distances.iter_mut().zip(hits) {
                *distance = if primitive == NONE { f32::INFINITY } else { f32::from_bits(bits) };
            }
        })
    }

    pub(crate) fn blocked(&self, compiled: &Compiled, index: &Index, instruction_set: InstructionSet) -> Vec<bool> {
        let scene = surfaces(compiled);
        let length = columns::field(shadow::RAY, offset_of!(geometry::Ray, length));
        self.answer(index, instruction_set, |tracer, rows, blocked: &mut [bool]| {
            // A ray that has no length to begin with meets nothing.
            let before = rows[length];
            tracer.drop_blocked(&scene, rows, blocked.len());
            for (blocked, (&before, &after)) in blocked.iter_mut().zip(before.iter().zip(&rows[length])) {
                *blocked = f32::from_bits(after) < f32::from_bits(before);
            }
        })
    }

    /// Puts each wave in a queue, where a shadow queue has its rays too, and lets `trace` fill in its answers.
    fn answer<T: Zeroable + Send>(
        &self,
        index: &Index,
        instruction_set: InstructionSet,
        trace: impl Fn(&mut Tracer, &mut [Row], &mut [T]) + Sync,
    ) -> Vec<T> {
        let mut answers = bytemuck::zeroed_vec(self.len);
        let start = || (Tracer::new(index, instruction_set), vec![Row::zeroed(); queue::WORDS]);
        let waves = self.waves.par_iter().zip(answers.par_chunks_mut(CAPACITY)).with_min_len(TASK / CAPACITY);
        waves.for_each_init(start, |(tracer, rows), (wave, answers)| {
            rows[queue::RAY.first_word()..][..RAY_WORDS].copy_from_slice(wave);
            trace(tracer, rows, answers);
        });
        answers
    }
}

/// The scene as a user's rays see it.
fn surfaces(compiled: &Compiled) -> SceneView<'_> {
    let mut scene = compiled.view(&mut Host::default());
    (scene.settings.view, scene.features.boundaries) = (View::Light, false);
    scene
}

pub(super) fn unit(direction: Vec3, what: &'static str, index: usize) -> Result<Vec3, Error> {
    let unit = direction.as_dvec3().try_normalize().map(|unit| unit.as_vec3());
    unit.ok_or(Error::Query { what, index, cause: "needs a direction that is finite and not 0" })
}

pub fn intersect(
    compiled: &Compiled,
    index: &Index,
    instruction_set: InstructionSet,
    rays: &[Ray],
) -> Result<Vec<Option<Intersection>>, Error> {
    let scene = surfaces(compiled);
    let mut found = vec![None; rays.len()];
    let work = |(task, (rays, found)): (usize, (&[Ray], &mut [Option<Intersection>]))| {
        let (mut tracer, mut rows) = (Tracer::new(index, instruction_set), vec![Row::zeroed(); queue::WORDS]);
        let firsts = (task * TASK..).step_by(CAPACITY);
        for (first, (rays, found)) in firsts.zip(rays.chunks(CAPACITY).zip(found.chunks_mut(CAPACITY))) {
            for (lane, ray) in rays.iter().enumerate() {
                columns::write(&mut rows, queue::RAY, lane, ray.compile(first + lane)?);
            }
            tracer.find_hits(&scene, &mut rows, rays.len());
            for (lane, found) in found.iter_mut().enumerate() {
                let (ray, hit) = (columns::read(&rows, queue::RAY, lane), columns::read(&rows, queue::HIT, lane));
                *found = (hit.primitive != NONE).then(|| describe(&scene, &compiled.geometry, &ray, &hit));
            }
        }
        Ok(())
    };
    let outcomes = rays.par_chunks(TASK).zip(found.par_chunks_mut(TASK)).enumerate().map(work);
    outcomes.find_first(Result::is_err).unwrap_or(Ok(())).map(|()| found)
}

fn describe(scene: &SceneView, geometry: &Geometry, ray: &geometry::Ray, hit: &Hit) -> Intersection {
    let surface = if hit.instance == 0 {
        scene.local_surface(ray, hit)
    } else {
        let placement = scene.placement(hit.instance, ray.time);
        placement.world_surface(&scene.local_surface(&placement.local_ray(ray), hit))
    };
    let origin = geometry.origin_of(hit);
    Intersection {
        distance: hit.distance,
        position: surface.position,
        offset: surface.error,
        normal: surface.normal,
        shading_normal: surface.shading_normal,
        tangent: etendue_kernel::math::Frame::along(surface.shading_normal, surface.along_u).tangent,
        uv: surface.uv,
        object: origin.object,
        instance: origin.instance,
        triangle: hit.primitive - scene.objects.at(scene.primitives.at(hit.primitive).object).first_primitive,
    }
}
