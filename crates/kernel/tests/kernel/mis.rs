//! The weights of multiple importance sampling.

use etendue_kernel::integrator::Heuristic::{self, Balance, LightOnly, Power, Uniform};

use crate::support::assert_close;

const HEURISTICS: [Heuristic; 4] = [Power, Balance, Uniform, LightOnly];
const DENSITIES: [f32; 7] = [1e-38, 1e-20, 0.3, 1.0, 7.0, 1e20, 1e38];

#[test]
fn weights_are_those_of_the_papers() {
    for (heuristic, expected) in HEURISTICS.into_iter().zip([0.9, 0.75, 0.5, 1.0]) {
        for scale in [1e-30, 1.0, 1e30] {
            assert_close(heuristic.weights(3.0 * scale, scale).0, expected, 1e-6, heuristic);
        }
    }
}

#[test]
fn weights_sum_to_one() {
    let densities = || DENSITIES.into_iter().chain([0.0, f32::INFINITY]);
    for heuristic in HEURISTICS {
        for (light_pdf, scatter_pdf) in densities().flat_map(|a| densities().map(move |b| (a, b))) {
            let (light, scatter) = heuristic.weights(light_pdf, scatter_pdf);
            assert!(light >= 0.0 && scatter >= 0.0, "{heuristic:?}, {light_pdf}, {scatter_pdf}");
            assert_close(light + scatter, 1.0, 1e-6, (heuristic, light_pdf, scatter_pdf));
        }
    }
}

#[test]
fn the_only_strategy_that_can_find_a_direction_takes_all() {
    for heuristic in HEURISTICS {
        for pdf in DENSITIES {
            assert_eq!([heuristic.weights(pdf, 0.0), heuristic.weights(f32::INFINITY, pdf)], [(1.0, 0.0); 2]);
            assert_eq!([heuristic.weights(0.0, pdf), heuristic.weights(pdf, f32::INFINITY)], [(0.0, 1.0); 2]);
        }
    }
}
