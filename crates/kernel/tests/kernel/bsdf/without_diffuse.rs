//! Removing the diffuse lobe, as the Whitted and distributed ray tracers do.

use std::fmt::Debug;

use etendue_kernel::bsdf::Transport::Radiance;
use etendue_kernel::bsdf::*;
use fastrand::Rng;

use super::laws::{self, albedo, random_sample, views};
use super::{BLACK, CLAY, GOLD_ETA, GOLD_K, SKY};
use crate::support::{assert_same_color, direction, random_direction};

fn adds_up<B: Scatter + Debug>(whole: B, diffuse: impl Scatter) {
    let (glossy, mut rng) = (whole.without_diffuse(), Rng::with_seed(6));
    for view in views() {
        for _ in 0..500 {
            let light = random_direction(&mut rng);
            let parts = glossy.eval(view, light, Radiance).value + diffuse.eval(view, light, Radiance).value;
            assert_same_color(parts, whole.eval(view, light, Radiance).value, 1e-5, (whole, view, light));
        }
        // Delta lobes show only in samples.
        assert_same_color(albedo(&glossy, view) + albedo(&diffuse, view), albedo(&whole, view), 5e-3, (whole, view));
    }
    laws::weight_is_value_over_density(glossy);
}

#[test]
fn the_parts_add_up_to_the_whole() {
    adds_up(Diffuse { albedo: CLAY }, Diffuse { albedo: CLAY });
    adds_up(RoughConductor::<Ggx>::new(GOLD_ETA, GOLD_K, SKY, [0.2; 2]), Diffuse { albedo: BLACK });
    adds_up(Plastic::new(1.5, CLAY, SKY, true), Plastic::new(1.5, CLAY, BLACK, true));
    let rough_plastic = |specular| RoughPlastic::<Ggx>::new(1.5, CLAY, specular, true, 0.2);
    adds_up(rough_plastic(SKY), rough_plastic(BLACK));
    // These colours sum to 1.2 in red.
    let dimmed = Diffuse { albedo: CLAY / 1.2 };
    adds_up(Phong::new(CLAY, SKY, 20.0), dimmed);
    adds_up(Ward::new(CLAY, SKY, [0.1, 0.3]), dimmed);
    adds_up(CookTorrance::new(CLAY, SKY, 0.2), dimmed);
}

#[test]
fn the_diffuse_lobe_is_never_picked() {
    fn check<B: Scatter + Debug>(sharp: B) {
        let mut rng = Rng::with_seed(7);
        for _ in 0..1000 {
            let sample = random_sample(&sharp.without_diffuse(), direction(30.0, 0.0), Radiance, &mut rng);
            assert!(sample.light.dot(direction(30.0, 180.0)) > 0.99 && !sample.weight.is_black(), "{sharp:?}");
        }
    }
    check(Plastic::new(1.5, CLAY, SKY, false));
    check(RoughPlastic::<Beckmann>::new(1.5, CLAY, SKY, false, 0.01));
    check(Phong::new(CLAY, SKY, 1e4));
    check(Ward::new(CLAY, SKY, [0.01; 2]));
    check(CookTorrance::new(CLAY, SKY, 0.01));
}
