//! Keeping light vertices for camera paths to connect to.

use bytemuck::{Pod, Zeroable};

use super::Rivals;
use crate::bsdf::Scatter;
use crate::material::Tilt;
use crate::math::{Frame, Rgb, Vec3, min, square};
use crate::round::{Counter, Ticket};
use crate::sampler::hash::to_unit;
use crate::stage::material::{self, ModelStage};
use crate::stage::stage;
use crate::wave::scratch::{BSDF, FAR, FRAME, INDEX, PATH, SURFACE, TILT, TRAIL, VIEW};
use crate::wave::{Class, Group, Lane};
use crate::{NONE, SceneView};

/// A vertex of a light path, but for the parameters of its model.
#[derive(Clone, Copy, Debug, Pod, Zeroable)]
#[repr(C, align(16))]
pub struct LightVertex {
    /// The point.
    pub position: Vec3,
    /// As for a surface.
    pub error: f32,
    /// The true normal, or zero in a medium.
    pub normal: Vec3,
    /// The model's frame.
    pub frame: Frame,
    /// Back along the path, in that frame.
    pub view: Vec3,
    /// An estimate of the power of all lights, as shading normals leave it.
    pub power: Rgb,
    /// Its rivals.
    pub rivals: Rivals,
    /// The `merge` of the weights.
    pub merge: f32,
    /// How often its path scattered before it.
    pub bounces: u32,
    /// Its class.
    pub class: Class,
    /// The shading normal before any relief.
    pub untilted: Vec3,
    /// The [sides](Tilt::sides) of its tilt.
    pub sides: u32,
    /// 1, or −1 if the frame's normal is the opposite of the shading normal.
    pub facing: f32,
}

impl LightVertex {
    /// The `bounces` of a chain's vertex if its light path has none.
    pub const ABSENT: u32 = NONE;
}

/// The chance that a vertex or photon is kept after so many bounces. Its sum is finite, which bounds their memory.
#[inline(always)]
pub(in crate::integrator) fn keeping_chance(bounces: u32) -> f32 {
    min(square(12.0 / (bounces as i32 as f32 + 1.0)), 1.0)
}

/// Stores the vertex, if camera paths can use it.
#[inline(always)]
pub(super) fn keep(scene: &SceneView, class: Class, group: &mut impl Group) {
    if scene.round.cache.paths == 0 {
        return;
    }
    group.run(Describe(class, material::has_relief(scene, class)));
    if !scene.is_mutating() {
        group.reserve(&scene.round.counters, Counter::Vertices as u32, INDEX);
    }
    material::for_model(class, group, Store);
}

stage!(
    fn Describe(scene: &SceneView, lane: &mut Lane, class: Class, has_relief: bool) {
        let (surface, path, trail, frame) = (lane.get(SURFACE), lane.get(PATH), lane.get(TRAIL), lane.get(FRAME));
        let tilt = if has_relief { lane.get(TILT) } else { Tilt::flat(surface.shading_normal) };
        let chance = if scene.is_mutating() { 1.0 } else { keeping_chance(path.bounces) };
        let vertex = LightVertex {
            position: surface.position,
            error: surface.error,
            normal: surface.normal,
            frame,
            view: lane.get(VIEW),
            power: path.throughput * (trail.power / chance),
            rivals: trail.rivals,
            merge: scene.merge_area(&surface),
            bounces: path.bounces,
            class,
            untilted: tilt.base,
            sides: tilt.sides,
            facing: 1.0_f32.copysign(frame.normal.dot(surface.shading_normal)),
        };
        lane.set(FAR, vertex);

        let strategy = trail.strategy;
        let is_kept = (to_unit(scene.sampler.noise(path.id, path.bounces)) < chance)
            & strategy.includes(path.bounces + 2, strategy.camera_vertices)
            & (path.bounces + 1 < scene.settings.max_bounces)
            & (trail.number < scene.round.cache.paths)
            & !path.throughput.is_black();
        lane.set(INDEX, if is_kept { trail.number } else { NONE });
    }
);

#[derive(Clone, Copy)]
struct Store;

impl ModelStage for Store {
    const VECTOR: bool = false;

    #[inline(always)]
    fn run<M: Scatter>(self, scene: &SceneView, lane: &mut Lane) {
        let (cache, place, model) = (&scene.round.cache, lane.get(INDEX), lane.get(BSDF.as_type::<M>()));
        cache.vertices.set(place, lane.get(FAR));
        cache.models.update(place, 1, |stored| {
            bytemuck::bytes_of_mut(&mut stored[0])[..size_of::<M>()].copy_from_slice(bytemuck::bytes_of(&model));
        });
        cache.tickets.set(place, Ticket { path: lane.get(TRAIL).number, cell: 0, place });
    }
}
