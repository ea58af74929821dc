//! What a path keeps beyond its record, in the methods that trace from the lights.

use bytemuck::{Pod, Zeroable};

use super::{Rivals, Scales};
use crate::bsdf::Transport;
use crate::geometry::Surface;
use crate::integrator::{Flow, rounding, scatter};
use crate::light::sphere;
use crate::math::square;
use crate::stage::{material, stage};
use crate::wave::scratch::{FRAME, HIT, ONWARD, PATH, RAY, REVERSE_PDF, SCATTERED, SURFACE, TRAIL};
use crate::wave::{Class, Group, Lane, queue};
use crate::{NONE, SceneView};

/// One strategy, or all of them.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Pod, Zeroable)]
#[repr(C)]
pub struct Strategy {
    /// Veach's s.
    pub light_vertices: u32,
    /// Veach's t.
    pub camera_vertices: u32,
}

impl Strategy {
    /// All of them.
    pub const ANY: Self = Self { light_vertices: NONE, camera_vertices: NONE };

    /// Whether it includes (s, t).
    #[inline(always)]
    pub fn includes(self, light_vertices: u32, camera_vertices: u32) -> bool {
        (self.light_vertices == NONE)
            | ((self.light_vertices == light_vertices) & (self.camera_vertices == camera_vertices))
    }
}

/// Facts about a path, as bits.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Pod, Zeroable)]
#[repr(transparent)]
pub struct Marks(u32);

impl Marks {
    /// None of them.
    pub const CLEAR: Self = Self(0);
    /// Its light is not infinitely far away.
    pub const NEAR: Self = Self(1);
    /// Its light is sampled by the cone that it subtends.
    pub const CONE: Self = Self(2);
    /// Its light is one that no ray can meet.
    pub const DELTA_LIGHT: Self = Self(4);
    /// It has scattered by deltas alone, since its light or since its final gather.
    pub const SPECULAR: Self = Self(8);
    /// It is a camera path that has yet to make its final gather.
    pub const BEFORE_GATHER: Self = Self(16);

    /// Whether all of these are set.
    #[inline(always)]
    pub fn has(self, marks: Self) -> bool {
        self.0 & marks.0 == marks.0
    }

    /// With these set or cleared.
    #[inline(always)]
    pub fn with(self, marks: Self, set: bool) -> Self {
        Self(self.0 & !marks.0 | if set { marks.0 } else { 0 })
    }
}

/// The rest of a path's state.
#[derive(Clone, Copy, Debug, Pod, Zeroable)]
#[repr(C)]
pub struct Trail {
    /// As its ray left. For a light's own ray, they are the first two arguments of [`Scales::first`], but for the part
    /// of a light sample's density that depends on the receiver.
    pub rivals: Rivals,
    /// The factor on a light path's throughput, which starts at 1 for Russian roulette.
    pub power: f32,
    /// The number of the light path within its round, or of the chain.
    pub number: u32,
    /// The strategies that it serves.
    pub strategy: Strategy,
    /// The light that it left.
    pub light: u32,
    /// Facts about it.
    pub marks: Marks,
}

impl Trail {
    /// Of a path that has no rivals yet.
    #[inline(always)]
    pub fn new(number: u32, strategy: Strategy, final_gather: bool) -> Self {
        Self { number, strategy, marks: Marks::CLEAR.with(Marks::BEFORE_GATHER, final_gather), ..Self::zeroed() }
    }
}

impl SceneView<'_> {
    #[inline(always)]
    pub(super) fn scales(&self) -> Scales {
        Scales { heuristic: self.settings.heuristic, connections: self.round.counts.connections }
    }

    /// The square of a length, in the weights' unit.
    #[inline(always)]
    pub(super) fn area_of(&self, length: f32) -> f32 {
        square(length * (1.0 / self.round.target.radius))
    }

    /// The `merge` of [`Scales`] at a vertex.
    #[inline(always)]
    pub(super) fn merge_area(&self, surface: &Surface) -> f32 {
        let radius = self.round.map.radius * self.round.footprint.side(surface.position);
        let area = core::f32::consts::PI * self.area_of(radius) * self.round.counts.merges;
        if surface.is_in_medium() { 0.0 } else { area }
    }

    /// The lens strategy's count over the density of camera rays, for a unit area at a point that faces them.
    #[inline(always)]
    pub(super) fn lens_area(&self, surface: &Surface) -> f32 {
        self.round.counts.lens * self.area_of(self.round.footprint.side(surface.position))
    }

    /// The weight that a contribution gets.
    #[inline(always)]
    pub(super) fn weigh(&self, trail: &Trail, light_vertices: u32, camera_vertices: u32, weight: f32) -> f32 {
        let weight = if self.settings.unweighted { 1.0 } else { weight };
        if trail.strategy.includes(light_vertices, camera_vertices) { weight } else { 0.0 }
    }
}

/// Turns the rivals in `TRAIL` into those of the vertex.
#[inline(always)]
pub(super) fn arrive(scene: &SceneView, group: &mut impl Group, flow: Flow) {
    if flow == Flow::Carry && scene.features.has_light(crate::light::LightKind::SPHERE.bit()) {
        group.run(SeeSphere);
    }
    group.run(Arrive(flow));
}

stage!(
    #[scalar]
    fn SeeSphere(scene: &SceneView, lane: &mut Lane) {
        let (mut trail, ray) = (lane.get(TRAIL), lane.get(RAY));
        if lane.get(PATH).bounces == 0 && trail.marks.has(Marks::CONE) {
            let light = scene.light_when(scene.lights.at(trail.light), ray.time);
            trail.rivals.link *= sphere::pdf_solid_angle(&light, lane.get(SURFACE).position, -ray.direction);
            lane.set(TRAIL, trail);
        }
    }
);

stage!(
    fn Arrive(scene: &SceneView, lane: &mut Lane, flow: Flow) {
        let (trail, path, surface) = (lane.get(TRAIL), lane.get(PATH), lane.get(SURFACE));
        let (cosine, distance) = (surface.cosine(lane.get(RAY).direction), lane.get(HIT).distance + path.passed);
        let spreading =
            if trail.marks.has(Marks::NEAR) & !trail.marks.has(Marks::CONE) { scene.area_of(distance) } else { 1.0 };
        let joining = if flow == Flow::Carry { trail.rivals.link * spreading } else { scene.lens_area(&surface) };
        let first = scene.scales().first(joining, trail.rivals.rest, cosine);
        let later = scene.scales().arriving(trail.rivals, scene.area_of(distance), cosine);
        lane.set(TRAIL, Trail { rivals: if path.bounces == 0 { first } else { later }, ..trail });
    }
);

/// Queues the ray of `SCATTERED`, and its trail.
#[inline(always)]
pub(super) fn extend(scene: &SceneView, class: Class, group: &mut impl Group, flow: Flow) {
    if !class.is_only_delta() {
        group.run(TurnOnward);
        material::respond(class.model(), group, Transport::Radiance, false);
    }
    scatter::launch(scene, class, group);
    group.run(Leave(flow));
}

stage!(
    fn TurnOnward(_: &SceneView, lane: &mut Lane) {
        lane.set(ONWARD, lane.get(SCATTERED).light);
    }
);

stage!(
    fn Leave(scene: &SceneView, lane: &mut Lane, flow: Flow) {
        let (trail, surface, scattered) = (lane.get(TRAIL), lane.get(SURFACE), lane.get(SCATTERED));
        let (pdf, cosine) = (scattered.pdf_solid_angle, surface.cosine(lane.get(FRAME).to_world(scattered.light)));
        let rivals =
            scene.scales().leaving(trail.rivals, scene.merge_area(&surface), pdf, lane.get(REVERSE_PDF), cosine);
        let is_unrivalled = rounding::is_left_to_camera(scene, lane, lane.get(queue::RAY).direction);
        let rivals = if is_unrivalled { Rivals::zeroed() } else { rivals };
        let is_delta = pdf == f32::INFINITY;
        let marks = trail.marks.with(Marks::SPECULAR, trail.marks.has(Marks::SPECULAR) & is_delta);
        lane.set(queue::TRAIL, Trail { rivals, marks, ..trail });

        let (bounces, Strategy { light_vertices, camera_vertices }) = (lane.get(PATH).bounces, trail.strategy);
        let is_wanted = if flow == Flow::Carry {
            (bounces + 2 < light_vertices) & (bounces + 1 < scene.settings.max_bounces)
        } else {
            (bounces + 2 < camera_vertices) & !(scene.settings.lens_first & (bounces == 0) & !is_delta & !is_unrivalled)
        };
        let ray = lane.get(queue::RAY);
        lane.set(queue::RAY, crate::geometry::Ray { length: if is_wanted { ray.length } else { 0.0 }, ..ray });
    }
);
