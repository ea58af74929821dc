//! Choosing a light and sampling it.

use core::mem::offset_of;

use super::{search, sky, stage};
use crate::SceneView;
use crate::light::{Cluster, Descent, Light, LightKind, LightNode, LightSample, Outline, area, point, sphere};
use crate::math::{Direction, Vec3, max};
use crate::sampler::hash::{derive, mix, to_unit};
use crate::wave::scratch::{
    CHOICE, DESCENT, LIGHT, LIGHT_NODE, LIGHT_SAMPLE, OUTLINE, POINT, POLYGON_EDGE, RAY, SURFACE,
};
use crate::wave::{Class, Group, Lane};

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
    group.run(EnterTree(class.is_opaque()));
    for level in 1..tree.levels {
        group.fetch(&tree.nodes, DESCENT.field(offset_of!(Descent, link)), LIGHT_NODE);
        group.run(DescendTree(class.is_opaque(), level));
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
fn descend(lane: &Lane, node: &LightNode, walk: Descent, opaque: bool) -> Descent {
    let surface = lane.get(SURFACE);
    let normal = surface.shading_normal.facing(surface.normal.facing(-lane.get(RAY).direction));
    node.descend(walk, surface.position, normal * f32::from(opaque))
}

stage!(
    fn EnterTree(scene: &SceneView, lane: &mut Lane, opaque: bool) {
        let share = scene.light_tree.share;
        let walk = Descent { link: 0, uniform: lane.get(POINT)[2] / share, chance: share, blind_chance: share };
        lane.set(DESCENT, descend(lane, scene.light_tree.nodes.at(0), walk, opaque));
    }
);

stage!(
    fn DescendTree(_: &SceneView, lane: &mut Lane, opaque: bool, level: u32) {
        let (walk, [u, v, ..]) = (lane.get(DESCENT), lane.get(POINT));
        // Each choice uses up some of the number's 24 bits, and by now it is no longer stratified anyway.
        let fresh = to_unit(derive(mix(u.to_bits()) ^ v.to_bits(), level));
        let uniform = if walk.chance < 1e-3 { fresh } else { walk.uniform };
        let next = descend(lane, &lane.get(LIGHT_NODE), Descent { uniform, ..walk }, opaque);
        lane.set(DESCENT, if walk.link < Cluster::LIGHT { next } else { walk });
    }
);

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
