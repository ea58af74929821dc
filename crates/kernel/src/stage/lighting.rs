//! Choosing a light and sampling it.

use super::stage;
use crate::light::{LightKind, LightSample, area, point, search, sphere};
use crate::math::{Vec2, Vec3};
use crate::wave::scratch::{LIGHT, LIGHT_SAMPLE, POINT, SKY_POINT, SURFACE};
use crate::wave::{Group, Lane};
use crate::{SceneView, Span};

stage! {
    /// Sets `LIGHT` from `POINT`.
    pub Choose |scene, lane| {
        let light = search(&scene.light_cdf, Span { first: 0, count: scene.light_cdf.len() }, lane.get(POINT)[2]);
        lane.set(LIGHT, *scene.lights.at(light));
    }
}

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
            group.run(PickSkyPoint);
            group.run(SampleSkyMap);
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

stage! {
    SampleFlat |_, lane| {
        let (light, (from, square)) = (lane.get(LIGHT), inputs(lane));
        keep_for(LightKind::FLAT, lane, area::towards(&light, area::flat_point(&light, square), from));
    }
}

stage! {
    SampleCurved |_, lane| {
        let (light, (from, square)) = (lane.get(LIGHT), inputs(lane));
        keep_for(LightKind::CURVED, lane, area::towards(&light, area::curved_point(&light, square), from));
    }
}

stage! {
    SampleSphere |_, lane| {
        let (light, (from, square)) = (lane.get(LIGHT), inputs(lane));
        keep_for(LightKind::SPHERE.bit(), lane, sphere::sample(&light, from, square));
    }
}

stage! {
    SampleDelta |_, lane| {
        let (light, (from, _)) = (lane.get(LIGHT), inputs(lane));
        keep_for(LightKind::DELTA, lane, point::sample(&light, from));
    }
}

stage! {
    PickSkyPoint |scene, lane| {
        if lane.get(LIGHT).kind == LightKind::ENVIRONMENT {
            let (place, probability) = scene.environment.pick(inputs(lane).1);
            lane.set(SKY_POINT, [place.x, place.y, probability]);
        }
    }
}

stage! {
    SampleSkyMap |scene, lane| {
        let [u, v, probability] = lane.get(SKY_POINT);
        let sample = scene.environment.sample_at(&scene.textures, Vec2::new(u, v), probability);
        keep_for(LightKind::ENVIRONMENT.bit(), lane, sample);
    }
}

stage! {
    SamplePlainSky |scene, lane| {
        let sample = scene.environment.sample_plain(inputs(lane).1);
        keep_for(LightKind::ENVIRONMENT.bit(), lane, sample);
    }
}

stage! {
    Tint |scene, lane| {
        let mut sample = lane.get(LIGHT_SAMPLE);
        sample.weight *= scene.light_tint(&lane.get(LIGHT), sample.local);
        lane.set(LIGHT_SAMPLE, sample);
    }
}
