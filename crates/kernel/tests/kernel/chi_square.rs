//! Pearson's test of whether sampled directions follow a density.
//!
//! Each face of a cube around the origin is a quadtree. It is refined wherever samples crowd or the quadrature is
//! unsure, so it resolves narrow lobes and sharp edges, and cells are merged into bins by their expected counts.

use etendue_kernel::math::Vec3;
use fastrand::Rng;
use statrs::distribution::{ChiSquared, ContinuousCDF};

const SAMPLES: usize = 200_000;
/// The chance that a correct sampler fails anywhere in a suite of `SUITE_SIZE` tests.
const SUITE_SIGNIFICANCE: f64 = 0.01;
const SUITE_SIZE: f64 = 1000.0;
/// The expected count at which cells become a bin.
const BIN_COUNT: f64 = 1000.0;
/// A cell with more samples is split, whatever the quadrature says.
const CROWD: usize = 64;
const DEPTH: u32 = 20;

/// Checks that `sample` gives directions with `pdf_solid_angle`, and `None` as often as that falls short of 1.
pub fn check(
    mut sample: impl FnMut(&mut Rng) -> Option<Vec3>,
    pdf_solid_angle: impl Fn(Vec3) -> f32,
) -> Result<(), String> {
    let mut rng = Rng::with_seed(1);
    let mut keys: Vec<u64> = (0..SAMPLES).filter_map(|_| sample(&mut rng)).map(key).collect();
    keys.sort_unstable();

    let mut tree = Tree { pdf_solid_angle, bins: Vec::new() };
    let mut rest = Bin::default();
    for face in 0..6 {
        let cell = Cell { face, depth: 0, x: 0, y: 0 };
        rest.add(tree.visit(cell, tree.estimate(cell), cell.select(&keys)));
    }
    let mut bins = tree.bins;
    match bins.last_mut() {
        Some(last) => last.add(rest),
        None => bins.push(rest),
    }
    check_total(keys.len() as f64, bins.iter().map(|bin| bin.expected).sum())?;
    check_shape(&bins)
}

/// Five standard deviations of a binomial count, and 0.1% for the quadrature.
fn check_total(observed: f64, expected: f64) -> Result<(), String> {
    let deviation = (expected * (1.0 - expected / SAMPLES as f64)).max(0.0).sqrt();
    if (observed - expected).abs() <= 5.0 * deviation + 1e-3 * expected {
        return Ok(());
    }
    Err(format!("{observed} of {SAMPLES} samples gave a direction, but the density predicts {expected:.0}"))
}

fn check_shape(bins: &[Bin]) -> Result<(), String> {
    if bins.len() < 2 {
        return Ok(());
    }
    let statistic: f64 = bins.iter().map(|bin| (bin.observed - bin.expected).powi(2) / bin.expected).sum();
    // The total is not fixed where samples can fail, so no degree of freedom is lost.
    let p_value = ChiSquared::new(bins.len() as f64).expect("there are bins").sf(statistic);
    let sidak_level = 1.0 - (1.0 - SUITE_SIGNIFICANCE).powf(1.0 / SUITE_SIZE);
    if p_value > sidak_level {
        return Ok(());
    }
    Err(format!("chi-square is {statistic:.0} over {} bins: p = {p_value:.1e}", bins.len()))
}

#[derive(Clone, Copy, Default)]
struct Bin {
    observed: f64,
    expected: f64,
}

impl Bin {
    fn add(&mut self, other: Self) {
        self.observed += other.observed;
        self.expected += other.expected;
    }
}

struct Tree<Pdf> {
    pdf_solid_angle: Pdf,
    bins: Vec<Bin>,
}

impl<Pdf: Fn(Vec3) -> f32> Tree<Pdf> {
    /// Makes bins within a cell, and returns what is too little to fill one.
    fn visit(&mut self, cell: Cell, estimate: f64, keys: &[u64]) -> Bin {
        let parts = cell.children().map(|child| (child, self.estimate(child)));
        let mut rest = Bin { observed: keys.len() as f64, expected: parts.iter().map(|part| part.1).sum() };
        let missed_something = rest.observed > 10.0 * rest.expected;
        let unsure = (rest.expected - estimate).abs() > 0.25 || missed_something;
        if (keys.len() > CROWD || unsure) && cell.depth + 1 < DEPTH {
            rest = Bin::default();
            for (child, estimate) in parts {
                rest.add(self.visit(child, estimate, child.select(keys)));
            }
        }
        if rest.expected >= BIN_COUNT {
            self.bins.push(std::mem::take(&mut rest));
        }
        rest
    }

    /// The expected count in a cell, by Gauss-Legendre quadrature with two points each way.
    fn estimate(&self, cell: Cell) -> f64 {
        const NODES: [f64; 2] = [0.211_324_865_405_187, 0.788_675_134_594_813];
        let side = 2.0 / f64::from(1 << cell.depth);
        let mut sum = 0.0;
        for u in NODES.map(|node| (f64::from(cell.x) + node) * side - 1.0) {
            for v in NODES.map(|node| (f64::from(cell.y) + node) * side - 1.0) {
                let scale = 1.0 / (1.0 + u * u + v * v).sqrt();
                let mut point = [if cell.face < 3 { 1.0 } else { -1.0 }, u, v].map(|x| (x * scale) as f32);
                point.rotate_right(cell.face % 3);
                sum += f64::from((self.pdf_solid_angle)(Vec3::from(point))) * scale.powi(3);
            }
        }
        sum * 0.25 * side * side * SAMPLES as f64
    }
}

/// A square on a face of the cube. Faces 0 to 2 lie along +x, +y and +z, and the rest opposite.
#[derive(Clone, Copy)]
struct Cell {
    face: usize,
    depth: u32,
    x: u32,
    y: u32,
}

impl Cell {
    fn children(self) -> [Self; 4] {
        [0, 1, 2, 3].map(|i| Self { depth: self.depth + 1, x: 2 * self.x + i / 2, y: 2 * self.y + i % 2, ..self })
    }

    /// The face and the path down its quadtree, so that sorting keeps each cell's samples together.
    fn code(self) -> u64 {
        let quadrant = |level: u32| u64::from((self.x >> level & 1) << 1 | self.y >> level & 1);
        (0..self.depth).rev().fold(self.face as u64, |code, level| code << 2 | quadrant(level))
    }

    fn select(self, sorted_keys: &[u64]) -> &[u64] {
        let start = |code: u64| sorted_keys.partition_point(|key| key >> (2 * (DEPTH - self.depth)) < code);
        &sorted_keys[start(self.code())..start(self.code() + 1)]
    }
}

fn key(direction: Vec3) -> u64 {
    assert!((direction.length_squared() - 1.0).abs() < 1e-4, "{direction} is not a unit vector");
    let axis = direction.abs().max_position();
    let cells = f64::from(1 << DEPTH);
    let [x, y] = [1, 2].map(|offset| {
        let coordinate = f64::from(direction[(axis + offset) % 3]) / f64::from(direction[axis].abs());
        (0.5 * (coordinate + 1.0) * cells).min(cells - 1.0) as u32
    });
    Cell { face: if direction[axis] > 0.0 { axis } else { axis + 3 }, depth: DEPTH, x, y }.code()
}
