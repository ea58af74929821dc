//! Choosing a light and sampling it.

use super::{search, stage};
use crate::SceneView;
use crate::light::{LightKind, LightSample, area, point, sphere};
use crate::math::Vec3;
use crate::wave::scratch::{CHOICE, LIGHT, LIGHT_SAMPLE, POINT, RAY, SKY_ROW, SURFACE};
use crate::wave::{Group, Lane};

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
    if features.has_light(LightKind::FLAT) {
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
        if scene.environment.is_mapped() {
            let sky = &scene.environment;
            group.run(SeekSkyRow);
            search::finish(group, &sky.rows, &sky.branches);
            group.run(SeekSkyColumn);
            search::finish(group, &sky.columns, &sky.branches);
            group.run(SampleSkyMap);
            if !scene.sky_motion.is_empty() {
                group.run(TurnWithSky);
            }
        } else {
            group.run(SamplePlainSky);
        }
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
    fn SeekSkyRow(_: &SceneView, lane: &mut Lane) {
        search::begin(lane, 0, lane.get(POINT)[1]);
    }
);

stage!(
    fn SeekSkyColumn(scene: &SceneView, lane: &mut Lane) {
        let row = lane.get(CHOICE);
        lane.set(SKY_ROW, row);
        search::begin(lane, scene.environment.root_of_row(row), lane.get(POINT)[0]);
    }
);

stage!(
    fn SampleSkyMap(scene: &SceneView, lane: &mut Lane) {
        let sample =
            scene.environment.sample_cell(&scene.textures, lane.get(SKY_ROW), lane.get(CHOICE), inputs(lane).1);
        keep_for(LightKind::ENVIRONMENT.bit(), lane, sample);
    }
);

stage!(
    fn TurnWithSky(scene: &SceneView, lane: &mut Lane) {
        let sample = lane.get(LIGHT_SAMPLE);
        let direction = scene.sky_turn(lane.get(RAY).time).to_world(sample.direction);
        keep_for(LightKind::ENVIRONMENT.bit(), lane, LightSample { direction, ..sample });
    }
);

stage!(
    fn SamplePlainSky(scene: &SceneView, lane: &mut Lane) {
        let sample = scene.environment.sample_plain(inputs(lane).1);
        keep_for(LightKind::ENVIRONMENT.bit(), lane, sample);
    }
);

stage!(
    fn Tint(scene: &SceneView, lane: &mut Lane) {
        let mut sample = lane.get(LIGHT_SAMPLE);
        sample.weight *= scene.light_tint(&lane.get(LIGHT), sample.local);
        lane.set(LIGHT_SAMPLE, sample);
    }
);
