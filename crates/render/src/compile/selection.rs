//! How likely each light is to be chosen.

use std::f64::consts::PI;

use etendue_kernel::NONE;
use etendue_scene::LightSelection;

use super::lamp::Lamp;
use crate::bvh::Bounds;

/// A weight for each lamp, in a scene within `bounds`; 0 for those that give no light.
pub fn weights(lamps: &[Lamp], selection: LightSelection, bounds: Bounds) -> Vec<f64> {
    if matches!(selection, LightSelection::Power | LightSelection::Tree) {
        let cross_section = if bounds.is_empty() { 1.0 } else { PI * f64::from(bounds.size().length_squared()) / 4.0 };
        let mut weights: Vec<f64> = lamps.iter().map(|lamp| lamp.power(cross_section)).collect();
        limit_distant_share(lamps, &mut weights);
        return weights;
    }
    let objects = || lamps.chunk_by(|_, next| next.continues);
    let has_surface = |lamp: &Lamp| lamp.light.primitive != NONE;
    let area_of = |object: &[Lamp]| object.iter().map(Lamp::area).sum::<f64>();
    let areas: Vec<f64> = objects().filter(|object| has_surface(&object[0])).map(area_of).collect();
    let mean_area = Some(areas.iter().sum::<f64>() / areas.len() as f64).filter(|area| *area > 0.0).unwrap_or(1.0);
    let mut weights = Vec::with_capacity(lamps.len());
    for object in objects() {
        let scale = if selection == LightSelection::Area {
            1.0
        } else {
            mean_area / area_of(object).max(f64::MIN_POSITIVE.sqrt())
        };
        let weight = |lamp: &Lamp| if has_surface(lamp) { lamp.area() * scale } else { mean_area };
        weights.extend(object.iter().map(|lamp| if lamp.brightness > 0.0 { weight(lamp) } else { 0.0 }));
    }
    weights
}

/// How much of a distant light's power reaches what the camera sees is a guess, which a wide floor throws far off.
/// So neither distant lights nor near ones are left with too few samples.
fn limit_distant_share(lamps: &[Lamp], weights: &mut [f64]) {
    let sum = |distant: bool| {
        lamps.iter().zip(&*weights).filter(move |(lamp, _)| lamp.is_distant() == distant).map(|(_, w)| w)
    };
    let (distant, near): (f64, f64) = (sum(true).sum(), sum(false).sum());
    if distant > 0.0 && near > 0.0 {
        let share = (distant / (distant + near)).clamp(0.1, 0.75);
        for (lamp, weight) in lamps.iter().zip(weights) {
            *weight *= if lamp.is_distant() { share / distant } else { (1.0 - share) / near };
        }
    }
}
