//! Russian roulette by the cell's prospect, for paths and for shadow rays.

use super::applies;
use crate::SceneView;
use crate::geometry::Ray;
use crate::math::{max, min};
use crate::stage::stage;
use crate::wave::queue::Path;
use crate::wave::scratch::{IMPORTANCE, OFFERED, PATH, POINT, PROSPECT};
use crate::wave::{Group, Lane, shadow};

/// The chance with which a path is best continued, if that has been learned.
#[inline(always)]
pub fn survival(scene: &SceneView, lane: &Lane, path: &Path) -> Option<f32> {
    let learned = lane.get(IMPORTANCE) * lane.get(PATH).throughput.mean() * lane.get(PROSPECT).onward;
    let cautious = scene.guidance.caution * path.throughput.max_channel();
    (scene.guidance.caution > 0.0).then_some(max(learned, max(cautious, 0.05)))
}

/// Plays roulette with a shadow ray.
#[inline(always)]
pub fn thin_shadow(scene: &SceneView, group: &mut impl Group, ray: u32) {
    if applies(scene) {
        group.run(ThinShadow(ray));
    }
}

stage!(
    fn ThinShadow(scene: &SceneView, lane: &mut Lane, number: u32) {
        let (ray, light) = (lane.get_shadow(number, shadow::RAY), lane.get_shadow(number, shadow::LIGHT));
        let is_at_risk = (scene.guidance.caution > 0.0) & (lane.get(PATH).bounces + 1 >= scene.settings.roulette_start);
        let learned = light.max_channel() * lane.get(IMPORTANCE) * lane.get(PROSPECT).shadow;
        let chance = if is_at_risk { max(min(learned, 1.0), 0.02) } else { 1.0 };
        lane.set(OFFERED, lane.get(OFFERED) + if ray.length > 0.0 { light.mean() } else { 0.0 });
        let length = if lane.get(POINT)[3] < chance { ray.length } else { 0.0 };
        lane.set_shadow(number, shadow::RAY, Ray { length, ..ray });
        lane.set_shadow(number, shadow::LIGHT, light * (1.0 / chance));
    }
);
