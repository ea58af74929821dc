//! Pictures of the Mandelbrot and Julia sets.

use etendue_kernel::fractal::{escape_counts, palette};
use etendue_kernel::math::{Rgb, floor};
use fearless_simd::{Level, dispatch};
use rayon::prelude::*;

pub use etendue_kernel::fractal::MAX_ITERATIONS;

use crate::Picture;

/// Orbits that advance together: several vectors' worth, to hide the latency of each step.
const LANES: usize = 32;

/// A view of the Mandelbrot set or of a Julia set. The imaginary axis points up.
#[derive(Clone, Debug, PartialEq)]
pub struct Fractal {
    /// The constant of a Julia set, or `None` for the Mandelbrot set.
    pub julia: Option<[f64; 2]>,
    /// The point in the middle of the picture.
    pub center: [f64; 2],
    /// The magnification. At 1, the picture's shorter side spans 3.
    pub zoom: f64,
    /// The steps after which a point counts as part of the set.
    pub iterations: u32,
    /// Whether colours blend from one count to the next, or form bands.
    pub smooth: bool,
    /// Samples along each side of a pixel; at least 1.
    pub antialias: u32,
    /// Pixels in a row; at least 1.
    pub width: u32,
    /// Rows; at least 1.
    pub height: u32,
}

impl Fractal {
    /// Whether `f64` can tell neighbouring pixels apart. Past that zoom the picture turns into blocks.
    pub fn is_resolved(&self) -> bool {
        // Orbits pass through numbers near 1 wherever they start.
        self.pixel_size() >= f64::EPSILON * self.center[0].abs().max(self.center[1].abs()).max(1.0)
    }

    /// Draws it on all of rayon's threads. `row_done` is called once for each row.
    pub fn render(&self, row_done: impl Fn() + Sync) -> Picture {
        let mut pixels = vec![[0.0; 3]; self.width as usize * self.height as usize];
        pixels.par_chunks_mut(self.width as usize).with_max_len(1).enumerate().for_each(|(row, pixels)| {
            dispatch!(Level::new(), _ => self.render_row(row, pixels));
            row_done();
        });
        Picture::new(self.width, self.height, pixels)
    }

    fn pixel_size(&self) -> f64 {
        3.0 / self.zoom / f64::from(self.width.min(self.height))
    }

    /// A batch is a run of samples in pixel order: close together, so that their orbits end at about the same time.
    #[inline(always)]
    fn render_row(&self, row: usize, pixels: &mut [[f32; 3]]) {
        let side = self.antialias;
        let offset = |step: u32| (f64::from(step) + 0.5) / f64::from(side);
        let grid: Vec<[f64; 2]> = (0..side * side).map(|index| [offset(index / side), offset(index % side)]).collect();
        let (left, top) = (-f64::from(self.width) / 2.0, f64::from(self.height) / 2.0 - row as f64);
        let (pixel_size, weight) = (self.pixel_size(), 1.0 / grid.len() as f32);

        let mut samples = (0..pixels.len()).flat_map(|column| grid.iter().map(move |offset| (column, offset)));
        let (mut columns, mut points) = ([0; LANES], [[0.0; LANES]; 2]);
        loop {
            let mut filled = 0;
            for (column, [right, down]) in samples.by_ref().take(LANES) {
                columns[filled] = column;
                points[0][filled] = self.center[0] + (left + column as f64 + right) * pixel_size;
                points[1][filled] = self.center[1] + (top - down) * pixel_size;
                filled += 1;
            }
            if filled == 0 {
                return;
            }
            let [red, green, blue] = self.colors(points);
            for (lane, &column) in columns[..filled].iter().enumerate() {
                let color = Rgb::new(red[lane], green[lane], blue[lane]);
                pixels[column] = (Rgb::from(pixels[column]) + color * weight).to_array();
            }
        }
    }

    /// One array for each channel, so that the palette vectorises.
    #[inline(always)]
    fn colors(&self, points: [[f64; LANES]; 2]) -> [[f32; LANES]; 3] {
        let counts = escape_counts(points, self.julia, self.iterations);
        let [mut red, mut green, mut blue] = [[0.0; LANES]; 3];
        for lane in 0..LANES {
            let count = if self.smooth | counts[lane].is_infinite() { counts[lane] } else { floor(counts[lane]) };
            [red[lane], green[lane], blue[lane]] = palette(count).to_array();
        }
        [red, green, blue]
    }
}
