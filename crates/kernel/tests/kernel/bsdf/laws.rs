//! What holds for any BSDF.

use std::fmt::Debug;

use etendue_kernel::bsdf::Transport::{Importance, Radiance};
use etendue_kernel::bsdf::{BsdfSample, Input, Scatter, Transport};
use etendue_kernel::math::{Direction, ONE_BELOW, Rgb, Vec3};
use fastrand::Rng;

use crate::chi_square;
use crate::support::{assert_close, assert_same_color, direction, even_points, random_direction, random_square};

/// From exactly normal to grazing, on both sides.
pub fn views() -> impl Iterator<Item = Vec3> {
    [(0.0, 0.0), (40.0, 25.0), (70.0, 200.0), (88.0, 110.0), (95.0, 290.0), (145.0, 70.0)]
        .into_iter()
        .map(|(polar, azimuth)| direction(polar, azimuth))
}

pub fn random_sample(bsdf: &impl Scatter, view: Vec3, transport: Transport, rng: &mut Rng) -> BsdfSample {
    bsdf.sample(view, rng.f32(), random_square(rng), transport)
}

/// The share of the light from `view` that is scattered anywhere.
pub fn albedo(bsdf: &impl Scatter, view: Vec3) -> Rgb {
    const POINTS: u32 = 30_000;
    let mut sum = [0.0; 3];
    for [choice, u, v] in even_points(POINTS) {
        let weight = bsdf.sample(view, choice, [u, v], Importance).weight.to_array();
        sum = std::array::from_fn(|channel| sum[channel] + f64::from(weight[channel]));
    }
    sum.map(|sum| (sum / f64::from(POINTS)) as f32).into()
}

pub fn samples_follow_the_density<B: Scatter + Debug>(bsdf: B) {
    for view in views().filter(|view| B::TRANSMITS || view.z > 0.0) {
        let sample = |rng: &mut Rng| {
            let BsdfSample { light, pdf_solid_angle, .. } = random_sample(&bsdf, view, Radiance, rng);
            (pdf_solid_angle > 0.0 && pdf_solid_angle.is_finite()).then_some(light)
        };
        let outcome = chi_square::check(sample, |light| bsdf.eval(view, light, Radiance).pdf_solid_angle);
        assert_eq!(outcome, Ok(()), "{bsdf:?} from {view}");
    }
}

pub fn weight_is_value_over_density<B: Scatter + Debug>(bsdf: B) {
    let mut rng = Rng::with_seed(2);
    for (view, transport) in views().flat_map(|view| [(view, Radiance), (view, Importance)]) {
        for _ in 0..1000 {
            let sample = random_sample(&bsdf, view, transport, &mut rng);
            let context = (bsdf, view, sample);
            if view.z < 0.0 && !B::TRANSMITS {
                assert!(sample.weight.is_black(), "an opaque back is black: {context:?}");
            } else if sample.pdf_solid_angle == 0.0 {
                assert!(sample.weight.is_black(), "{context:?}");
            } else if sample.pdf_solid_angle.is_finite() {
                assert!(!B::ONLY_DELTA, "{context:?}");
                let found = bsdf.eval(view, sample.light, transport);
                assert_close(sample.pdf_solid_angle, found.pdf_solid_angle, 5e-3, context);
                assert_same_color(sample.weight, found.value / found.pdf_solid_angle, 1e-3, context);
                let reverse = bsdf.reverse_pdf_solid_angle(sample.light, view);
                assert_close(reverse, sample.pdf_solid_angle, 5e-3, context);
            }
            // Light from a direction that is never sampled would be lost without notice.
            let anywhere = bsdf.eval(view, random_direction(&mut rng), transport);
            assert!(anywhere.pdf_solid_angle > 0.0 || anywhere.value.max_channel() < 1e-30, "{context:?}");
        }
    }
}

/// Swapping the directions swaps the transport modes, and those differ by η² (Veach 1997, chapter 5).
pub fn is_reciprocal<B: Scatter + Debug>(bsdf: B) {
    let mut rng = Rng::with_seed(3);
    for _ in 0..5000 {
        let view = random_direction(&mut rng);
        let [radiance, importance] =
            [Radiance, Importance].map(|mode| random_sample(&bsdf, view, mode, &mut rng.clone()));
        assert_eq!(radiance.light, importance.light);
        assert_same_color(radiance.weight * radiance.eta.powi(2), importance.weight, 1e-5, (bsdf, view));
        for light in [radiance.light, random_direction(&mut rng)] {
            let forth = bsdf.eval(view, light, Radiance).value * view.z.abs();
            let back = bsdf.eval(light, view, Importance).value * light.z.abs();
            assert_same_color(forth, back, 5e-3, (bsdf, view, light));
        }
    }
}

pub fn gains_no_energy<B: Scatter + Debug>(bsdf: B) {
    for view in views() {
        let albedo = albedo(&bsdf, view);
        assert!(albedo.max_channel() < 1.001, "{bsdf:?} from {view} scatters {albedo:?}");
    }
}

/// Also when textures have set everything to 0, or past 1.
pub fn stays_finite<B: Scatter + Debug>(bsdf: B) {
    let textured = |value: f32| {
        let mut bsdf = bsdf;
        Input::ALL.into_iter().for_each(|input| bsdf.set(input, Rgb::splat(value)));
        bsdf
    };
    let heights = [1.0, ONE_BELOW, 0.745_356, 1e-4, 1e-10, 1e-25, 1e-44, 0.0].into_iter().flat_map(|z| [z, -z]);
    let edges: Vec<_> = heights
        .flat_map(|z: f32| {
            [(1.0, 0.0), (-1.0, 0.0), (0.6, 0.8)].map(|(x, y)| (Vec3::new(x, y, 0.0) * (1.0 - z * z).sqrt()).with_z(z))
        })
        .collect();
    let numbers = [0.0, 1e-30, 0.5, ONE_BELOW];
    let sound = |color: Rgb| color.is_finite() && color.to_array().iter().all(|&channel| channel >= 0.0);
    for bsdf in [bsdf, textured(0.0), textured(3.0)] {
        for &view in &edges {
            let check_value = |light: Vec3| {
                let found = bsdf.eval(view, light, Radiance);
                assert!(
                    sound(found.value) && sound(Rgb::splat(found.pdf_solid_angle)),
                    "{bsdf:?} {view} {light} {found:?}"
                );
            };
            edges.iter().copied().for_each(check_value);
            for index in 0..64 {
                let [choice, u, v] = [index / 16, index / 4 % 4, index % 4].map(|digit| numbers[digit]);
                let sample = bsdf.sample(view, choice, [u, v], Radiance);
                let context = (bsdf, view, choice, u, v, sample);
                assert!(
                    sound(sample.weight) && sample.pdf_solid_angle >= 0.0 && sample.light.is_finite(),
                    "{context:?}"
                );
                if !sample.weight.is_black() {
                    assert!((sample.light.norm() - 1.0).abs() < 1e-3 && sample.pdf_solid_angle > 0.0, "{context:?}");
                    check_value(sample.light);
                }
            }
        }
    }
}
