//! How evenly sample points are spread within a pixel, and how unrelated they are otherwise.

use etendue_kernel::sampler::{Pattern, Purpose, Sampler, sobol, stratified};
use statrs::distribution::{ChiSquared, ContinuousCDF};

const PATTERNS: [Pattern; 3] = [Pattern::Sobol, Pattern::Independent, Pattern::Stratified];

/// How many points lie in each cell of a grid with the given number of steps along each axis.
fn histogram<const N: usize>(points: impl IntoIterator<Item = [f32; N]>, steps: [u32; N]) -> Vec<u32> {
    let mut counts = vec![0; steps.iter().product::<u32>() as usize];
    for point in points {
        assert!(point.iter().all(|x| (0.0..1.0).contains(x)), "{point:?}");
        let step = |axis: usize| (f64::from(point[axis]) * f64::from(steps[axis])) as u32;
        counts[(0..N).fold(0, |cell, axis| cell * steps[axis] + step(axis)) as usize] += 1;
    }
    counts
}

#[track_caller]
fn assert_uniform(counts: &[u32], context: impl std::fmt::Debug) {
    let expected = f64::from(counts.iter().sum::<u32>()) / counts.len() as f64;
    let statistic: f64 = counts.iter().map(|&count| (f64::from(count) - expected).powi(2) / expected).sum();
    let p_value = ChiSquared::new(counts.len() as f64 - 1.0).unwrap().sf(statistic);
    assert!(p_value > 1e-6, "chi-square is {statistic:.0} over {} cells: {context:?}", counts.len());
}

/// Several aligned blocks of `2^log2` points, from several sequences.
fn blocks(log2: u32) -> impl Iterator<Item = Vec<[f32; 4]>> {
    [(0, 0), (0, 1), (1, 0x9e37_79b9), (5, u32::MAX), (1001, 0x1234_5678)]
        .into_iter()
        .map(move |(block, seed)| (block << log2..(block + 1) << log2).map(|index| sobol::point(index, seed)).collect())
}

#[test]
fn each_pair_is_a_zero_two_sequence() {
    for log2 in 0..=12 {
        for (points, along_x) in blocks(log2).flat_map(|points| (0..=log2).map(move |x| (points.clone(), x))) {
            for first in [0, 2] {
                let pairs = points.iter().map(|point| [point[first], point[first + 1]]);
                let counts = histogram(pairs, [1 << along_x, 1 << (log2 - along_x)]);
                assert!(counts.iter().all(|&count| count == 1), "2^{log2} points, axis {first}, 2^{along_x} columns");
            }
        }
    }
}

#[test]
fn all_four_are_a_net_in_base_four() {
    for digits in 1..=6_u32 {
        let splits = (0..7_u32.pow(4)).map(|n| [n % 7, n / 7 % 7, n / 49 % 7, n / 343]);
        let splits: Vec<_> = splits.filter(|split| split.iter().sum::<u32>() == digits).collect();
        for points in blocks(2 * digits) {
            for split in &splits {
                let counts = histogram(points.iter().copied(), split.map(|digits| 4_u32.pow(digits)));
                assert!(counts.iter().all(|&count| count == 1), "{split:?}");
            }
        }
    }
}

fn sampler(pattern: Pattern, seed: [u32; 2]) -> Sampler {
    Sampler { pattern, seed, grid: [3, 2] }
}

fn draw(sampler: Sampler, pixel: u32, index: u32, bounce: u32, purpose: Purpose) -> [f32; 4] {
    sampler.draw(sampler.pattern, sampler.id(pixel, index), bounce, purpose.number())
}

/// This is what makes a render of any sample count unbiased.
#[test]
fn any_one_sample_is_uniform_over_the_pixels() {
    for pattern in PATTERNS {
        for index in [0, 1, 6, 1000] {
            let points: Vec<_> =
                (0..200_000).map(|pixel| draw(sampler(pattern, [0; 2]), pixel, index, 0, Purpose::Camera)).collect();
            for steps in [[8; 4], [4096, 1, 1, 1], [1, 4096, 1, 1], [1, 1, 4096, 1], [1, 1, 1, 4096]] {
                assert_uniform(&histogram(points.iter().copied(), steps), (pattern, index, steps));
            }
        }
    }
}

/// Pairs of draws that must tell nothing about each other.
fn unrelated(pattern: Pattern, pixel: u32, index: u32) -> impl Iterator<Item = ([f32; 4], [f32; 4])> {
    let usual = sampler(pattern, [0; 2]);
    let scatter = |sampler, pixel, bounce| draw(sampler, pixel, index, bounce, Purpose::Scatter);
    let purposes = [Purpose::Camera, Purpose::Time, Purpose::Material, Purpose::Light(0), Purpose::Light(1)];
    let others = [
        scatter(usual, pixel, 1),
        scatter(usual, pixel + (1 << 20), 0),
        scatter(sampler(pattern, [1, 0]), pixel, 0),
        scatter(sampler(pattern, [0, 1]), pixel, 0),
        usual.draw(pattern, usual.id(pixel, index).varied(1), 0, Purpose::Scatter.number()),
    ];
    let first = scatter(usual, pixel, 0);
    purposes.map(|purpose| draw(usual, pixel, index, 0, purpose)).into_iter().chain(others).map(move |b| (first, b))
}

fn assert_unrelated(pattern: Pattern, samples: impl Iterator<Item = (u32, u32)>) {
    let draws: Vec<Vec<_>> = samples.map(|(pixel, index)| unrelated(pattern, pixel, index).collect()).collect();
    for pair in 0..draws[0].len() {
        for (a, b) in (0..16).map(|n| (n / 4, n % 4)) {
            let points = draws.iter().map(|draws| [draws[pair].0[a], draws[pair].1[b]]);
            assert_uniform(&histogram(points, [8, 8]), (pattern, pair, a, b));
        }
    }
}

#[test]
fn purposes_bounces_pixels_and_seeds_are_unrelated() {
    for pattern in PATTERNS {
        assert_unrelated(pattern, (0..10_000).map(|pixel| (pixel, 3)));
    }
}

/// A pixel converges only if its own samples fill the joint space. Any two draws that are stratified at every count
/// put samples 2k and 2k + 1 in opposite halves, so a product can have twice the variance of random points.
#[test]
fn sobol_draws_are_unrelated_within_a_pixel() {
    const SAMPLES: u32 = 1024;
    const PIXELS: u32 = 500;
    for (a, b) in (0..16).map(|n| (n / 4, n % 4)) {
        let squared_error = |pixel| {
            let number =
                |index, purpose, axis: usize| draw(sampler(Pattern::Sobol, [0; 2]), pixel, index, 0, purpose)[axis];
            let product =
                |index| (number(index, Purpose::Camera, a) - 0.5) * (number(index, Purpose::Scatter, b) - 0.5);
            ((0..SAMPLES).map(product).sum::<f32>() / SAMPLES as f32).powi(2)
        };
        let ratio = (0..PIXELS).map(squared_error).sum::<f32>() / PIXELS as f32 * (144 * SAMPLES) as f32;
        assert!(ratio < 2.0, "axes {a} and {b} have {ratio} times the variance of random points");
    }
}

#[test]
fn stratified_points_visit_every_cell_in_each_round() {
    for grid in [[1, 1], [1, 2], [3, 1], [3, 2], [4, 4], [5, 7], [33, 31]] {
        let cells = grid[0] * grid[1];
        for (round, seed) in [(0, 0), (0, 7), (1, 7), (40, u32::MAX)] {
            let points = (round * cells..(round + 1) * cells).map(|index| stratified::point(index, seed, grid));
            assert!(histogram(points, grid).iter().all(|&count| count == 1), "{grid:?}");
        }
    }
}
