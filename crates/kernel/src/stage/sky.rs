//! Sampling and reading the sky's map. The loads are scalar stages, which take a fraction of the time of gathers.

use super::{search, stage};
use crate::SceneView;
use crate::light::{LightKind, LightSample};
use crate::math::Rgb;
use crate::wave::scratch::{
    CHOICE, FLOAT_TEXELS, FOOTPRINT, LIGHT, LIGHT_SAMPLE, ONWARD, POINT, RAY, SKY_CELL, SKY_SHARE, SKY_SINE,
};
use crate::wave::{Group, Lane};

/// Sets `LIGHT_SAMPLE` from `POINT`, where `LIGHT` is the sky.
#[inline(always)]
pub fn sample(scene: &SceneView, group: &mut impl Group) {
    let sky = &scene.environment;
    if !sky.is_mapped() {
        return group.run(SamplePlain);
    }
    group.run(SeekRow);
    search::finish(group, &sky.rows, &sky.branches);
    group.run(SeekColumn);
    search::finish(group, &sky.columns, &sky.branches);
    group.run(ReadChosenShare);
    group.run(SampleCell);
    group.run(ReadTexels);
    group.run(Shine);
    if !scene.sky_motion.is_empty() {
        group.run(TurnWithSky);
    }
}

/// Readies the map in the direction of `RAY` for [`found`].
#[inline(always)]
pub fn look_up(scene: &SceneView, group: &mut impl Group) {
    group.run(Aim);
    if !scene.sky_motion.is_empty() {
        group.run(TurnAgainstSky);
    }
    group.run(Locate);
    group.run(ReadShare);
    group.run(ReadTexels);
}

/// The radiance there, and the density with which it is sampled.
#[inline(always)]
pub fn found(scene: &SceneView, lane: &Lane) -> (Rgb, f32) {
    (radiance(scene, lane), scene.environment.density(lane.get(SKY_SHARE), lane.get(SKY_SINE)))
}

#[inline(always)]
fn radiance(scene: &SceneView, lane: &Lane) -> Rgb {
    lane.get(FOOTPRINT).blend(lane.get(FLOAT_TEXELS)) * scene.environment.color
}

#[inline(always)]
fn keep(lane: &mut Lane, sample: LightSample) {
    if lane.get(LIGHT).kind == LightKind::ENVIRONMENT {
        lane.set(LIGHT_SAMPLE, sample);
    }
}

stage!(
    fn SamplePlain(scene: &SceneView, lane: &mut Lane) {
        let [u, v, ..] = lane.get(POINT);
        keep(lane, scene.environment.sample_plain([u, v]));
    }
);

stage!(
    fn SeekRow(_: &SceneView, lane: &mut Lane) {
        search::begin(lane, 0, lane.get(POINT)[1]);
    }
);

stage!(
    fn SeekColumn(scene: &SceneView, lane: &mut Lane) {
        let row = lane.get(CHOICE);
        lane.set(SKY_CELL, [row, 0]);
        search::begin(lane, scene.environment.root_of_row(row), lane.get(POINT)[0]);
    }
);

stage!(
    #[scalar]
    fn ReadChosenShare(scene: &SceneView, lane: &mut Lane) {
        lane.set(SKY_SHARE, scene.environment.share_of([lane.get(SKY_CELL)[0], lane.get(CHOICE)]));
    }
);

stage!(
    fn SampleCell(scene: &SceneView, lane: &mut Lane) {
        let ([u, v, ..], cell) = (lane.get(POINT), [lane.get(SKY_CELL)[0], lane.get(CHOICE)]);
        let (place, white) = scene.environment.sample_cell(cell, lane.get(SKY_SHARE), [u, v]);
        lane.set(FOOTPRINT, scene.environment.footprint(place));
        keep(lane, white);
    }
);

stage!(
    #[scalar]
    fn ReadTexels(scene: &SceneView, lane: &mut Lane) {
        lane.set(FLOAT_TEXELS, lane.get(FOOTPRINT).floats(&scene.textures));
    }
);

stage!(
    fn Shine(scene: &SceneView, lane: &mut Lane) {
        let white = lane.get(LIGHT_SAMPLE);
        keep(lane, LightSample { weight: white.weight * radiance(scene, lane), ..white });
    }
);

stage!(
    fn TurnWithSky(scene: &SceneView, lane: &mut Lane) {
        let sample = lane.get(LIGHT_SAMPLE);
        keep(lane, LightSample { direction: scene.sky_turn(lane.get(RAY).time).to_world(sample.direction), ..sample });
    }
);

stage!(
    fn Aim(_: &SceneView, lane: &mut Lane) {
        lane.set(ONWARD, lane.get(RAY).direction);
    }
);

stage!(
    fn TurnAgainstSky(scene: &SceneView, lane: &mut Lane) {
        lane.set(ONWARD, scene.sky_turn(lane.get(RAY).time).to_local(lane.get(ONWARD)));
    }
);

stage!(
    fn Locate(scene: &SceneView, lane: &mut Lane) {
        let (place, sine) = scene.environment.place(lane.get(ONWARD));
        lane.set(SKY_CELL, scene.environment.cell_at(place));
        lane.set(SKY_SINE, sine);
        lane.set(FOOTPRINT, scene.environment.footprint(place));
    }
);

stage!(
    #[scalar]
    fn ReadShare(scene: &SceneView, lane: &mut Lane) {
        lane.set(SKY_SHARE, scene.environment.share_of(lane.get(SKY_CELL)));
    }
);
