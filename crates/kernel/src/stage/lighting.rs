//! Choosing a light and sampling it.

use core::mem::offset_of;

use super::material::{ModelStage, for_model};
use super::{search, sky, stage};
use crate::SceneView;
use crate::bsdf::{Bsdf, Scatter};
use crate::light::{
    Cluster, Descent, Highlight, Light, LightKind, LightSample, Outline, Receiver, area, point, sphere,
};
use crate::math::{Direction, Vec3, max, square};
use crate::sampler::hash::{derive, mix, to_unit};
use crate::wave::scratch::{
    BSDF, CHOICE, DESCENT, HIGHLIGHT, LIGHT, LIGHT_NODE, LIGHT_SAMPLE, OUTLINE, POINT, POLYGON_EDGE, RAY, SURFACE,
};
use crate::wave::{Class, Group, Lane, Stage};

/// Sets `LIGHT` from `POINT`, as it is at the time of `RAY`.
#[inline(always)]
pub fn choose(scene: &SceneView, group: &mut impl Group) {
    group.run(SeekLight);
    search::finish(group, &scene.light_choice, &scene.light_branches);
    group.fetch(&scene.lights, CHOICE, LIGHT);
    if scene.features.moving_lights {
        group.run(MoveLight);
    }
}

/// The same for the point of `SURFACE`, by the tree if there is one.
#[inline(always)]
pub fn choose_for(scene: &SceneView, class: Class, group: &mut impl Group) {
    let tree = &scene.light_tree;
    if tree.levels == 0 {
        return choose(scene, group);
    }
    if tree.share < 1.0 {
        group.run(SeekLight);
        search::finish(group, &scene.light_choice, &scene.light_branches);
    }
    if Bsdf::is_only_highlight(class.model()) {
        for_model(class, group, FindHighlight);
        walk_tree(scene, group, Metal);
    } else {
        walk_tree(scene, group, Matte { opaque: class.is_opaque() });
    }
    group.run(LeaveTree);
    group.fetch(&scene.lights, CHOICE, LIGHT);
    group.run(RestateChance);
}

/// The chance of `LIGHT` by which light samples are weighed against scattered rays.
#[inline(always)]
pub fn weighed_chance(scene: &SceneView, lane: &Lane) -> f32 {
    let (blind_chance, chance) = (lane.get(DESCENT).blind_chance, lane.get(LIGHT).probability);
    if scene.light_tree.levels == 0 { chance } else { blind_chance }
}

#[inline(always)]
fn walk_tree(scene: &SceneView, group: &mut impl Group, vertex: impl Vertex) {
    group.run(EnterTree(vertex));
    for level in 1..scene.light_tree.levels {
        group.fetch(&scene.light_tree.nodes, DESCENT.field(offset_of!(Descent, link)), LIGHT_NODE);
        group.run(DescendTree(vertex, level));
    }
}

/// A kind of vertex, with loops of its own: one that chose between the kinds would not be vectorised.
trait Vertex: Copy {
    fn receiver(self, lane: &Lane) -> impl Receiver;
}

#[derive(Clone, Copy)]
struct Matte {
    opaque: bool,
}

/// The shading normal on the side from which the ray came.
#[inline(always)]
fn seen_normal(lane: &Lane) -> Vec3 {
    let surface = lane.get(SURFACE);
    surface.shading_normal.facing(surface.normal.facing(-lane.get(RAY).direction))
}

impl Vertex for Matte {
    #[inline(always)]
    fn receiver(self, lane: &Lane) -> impl Receiver {
        seen_normal(lane) * f32::from(self.opaque)
    }
}

#[derive(Clone, Copy)]
struct Metal;

impl Vertex for Metal {
    #[inline(always)]
    fn receiver(self, lane: &Lane) -> impl Receiver {
        lane.get(HIGHLIGHT)
    }
}

#[derive(Clone, Copy)]
struct FindHighlight;

impl ModelStage for FindHighlight {
    #[inline(always)]
    fn run<M: Scatter>(self, _: &SceneView, lane: &mut Lane) {
        if M::ONLY_HIGHLIGHT {
            let (view, normal) = (-lane.get(RAY).direction, seen_normal(lane));
            let squared_width = square(lane.get(BSDF.as_type::<M>()).highlight_width());
            lane.set(HIGHLIGHT, Highlight { normal, arrival: view - normal * (2.0 * view.dot(normal)), squared_width });
        }
    }
}

#[derive(Clone, Copy)]
struct EnterTree<V>(V);

impl<V: Vertex> Stage for EnterTree<V> {
    #[inline(always)]
    fn run(self, scene: &SceneView, lane: &mut Lane) {
        let (share, root) = (scene.light_tree.share, scene.light_tree.nodes.at(0));
        let walk = Descent { link: 0, uniform: lane.get(POINT)[2] / share, chance: share, blind_chance: share };
        lane.set(DESCENT, root.descend(walk, lane.get(SURFACE).position, self.0.receiver(lane)));
    }
}

/// With the level.
#[derive(Clone, Copy)]
struct DescendTree<V>(V, u32);

impl<V: Vertex> Stage for DescendTree<V> {
    #[inline(always)]
    fn run(self, _: &SceneView, lane: &mut Lane) {
        let (Self(vertex, level), walk, [u, v, ..]) = (self, lane.get(DESCENT), lane.get(POINT));
        // Each choice uses up some of the number's 24 bits, and by now it is no longer stratified anyway.
        let fresh = to_unit(derive(mix(u.to_bits()) ^ v.to_bits(), level));
        let from = Descent { uniform: if walk.chance < 1e-3 { fresh } else { walk.uniform }, ..walk };
        let next = lane.get(LIGHT_NODE).descend(from, lane.get(SURFACE).position, vertex.receiver(lane));
        lane.set(DESCENT, if walk.link < Cluster::LIGHT { next } else { walk });
    }
}

stage!(
    fn LeaveTree(scene: &SceneView, lane: &mut Lane) {
        if lane.get(POINT)[2] < scene.light_tree.share {
            lane.set(CHOICE, lane.get(DESCENT).link & !Cluster::LIGHT);
        }
    }
);

stage!(
    fn RestateChance(_: &SceneView, lane: &mut Lane) {
        let (light, walk) = (lane.get(LIGHT), lane.get(DESCENT));
        let is_distant = light.kind.is_in(LightKind::DISTANT);
        let (chance, blind_chance) =
            if is_distant { (light.probability, light.probability) } else { (walk.chance, walk.blind_chance) };
        lane.set(LIGHT.field(offset_of!(Light, probability)), max(chance, 1e-30));
        lane.set(DESCENT.field(offset_of!(Descent, blind_chance)), blind_chance);
    }
);

stage!(
    fn MoveLight(scene: &SceneView, lane: &mut Lane) {
        let light = lane.get(LIGHT);
        let moved = light.posed(&scene.pose(light.motion, lane.get(RAY).time));
        if !light.motion.is_empty() {
            lane.set(LIGHT, moved);
        }
    }
);

stage!(
    fn SeekLight(_: &SceneView, lane: &mut Lane) {
        search::begin(lane, 0, lane.get(POINT)[2]);
    }
);

/// Sets `LIGHT_SAMPLE` from `LIGHT`, `SURFACE` and `POINT`. Each kind of light in the scene has a stage of its own.
#[inline(always)]
pub fn sample(scene: &SceneView, group: &mut impl Group) {
    let features = &scene.features;
    if scene.samples_polygons() {
        // In one stage, the chain of roots and divisions would be too long for the processor to overlap two of them.
        group.run(TraceOutline);
        group.run(SweepOutline);
        group.run(SamplePolygon);
    } else if features.has_light(LightKind::FLAT) {
        group.run(SampleFlat);
    }
    if features.has_light(LightKind::SPHERE.bit()) {
        group.run(SampleSphere);
    }
    if features.has_light(LightKind::CURVED) {
        group.run(SampleCurved);
    }
    if features.has_light(LightKind::DELTA) {
        group.run(SampleDelta);
    }
    if features.has_light(LightKind::ENVIRONMENT.bit()) {
        sky::sample(scene, group);
    }
    if features.textured_lights {
        group.run(Tint);
    }
}

#[inline(always)]
fn inputs(lane: &Lane) -> (Vec3, [f32; 2]) {
    let [u, v, ..] = lane.get(POINT);
    (lane.get(SURFACE).position, [u, v])
}

#[inline(always)]
fn keep_for(kinds: u32, lane: &mut Lane, sample: LightSample) {
    if lane.get(LIGHT).kind.is_in(kinds) {
        lane.set(LIGHT_SAMPLE, sample);
    }
}

stage!(
    fn SampleFlat(_: &SceneView, lane: &mut Lane) {
        let (light, (from, square)) = (lane.get(LIGHT), inputs(lane));
        keep_for(LightKind::FLAT, lane, area::towards(&light, area::flat_point(&light, square), from));
    }
);

stage!(
    fn TraceOutline(_: &SceneView, lane: &mut Lane) {
        lane.set(OUTLINE, Outline::new(&lane.get(LIGHT), inputs(lane).0));
    }
);

stage!(
    fn SweepOutline(_: &SceneView, lane: &mut Lane) {
        lane.set(POLYGON_EDGE, lane.get(OUTLINE).sweep(inputs(lane).1[0]));
    }
);

stage!(
    fn SamplePolygon(_: &SceneView, lane: &mut Lane) {
        let (light, (from, square)) = (lane.get(LIGHT), inputs(lane));
        keep_for(LightKind::FLAT, lane, lane.get(OUTLINE).sample(&light, from, lane.get(POLYGON_EDGE), square));
    }
);

stage!(
    fn SampleCurved(_: &SceneView, lane: &mut Lane) {
        let (light, (from, square)) = (lane.get(LIGHT), inputs(lane));
        keep_for(LightKind::CURVED, lane, area::towards(&light, area::curved_point(&light, square), from));
    }
);

stage!(
    fn SampleSphere(_: &SceneView, lane: &mut Lane) {
        let (light, (from, square)) = (lane.get(LIGHT), inputs(lane));
        keep_for(LightKind::SPHERE.bit(), lane, sphere::sample(&light, from, square));
    }
);

stage!(
    fn SampleDelta(_: &SceneView, lane: &mut Lane) {
        let (light, (from, _)) = (lane.get(LIGHT), inputs(lane));
        keep_for(LightKind::DELTA, lane, point::sample(&light, from));
    }
);

stage!(
    fn Tint(scene: &SceneView, lane: &mut Lane) {
        let mut sample = lane.get(LIGHT_SAMPLE);
        sample.weight *= scene.light_tint(&lane.get(LIGHT), sample.local);
        lane.set(LIGHT_SAMPLE, sample);
    }
);
