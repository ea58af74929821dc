//! Skies that are drawn into a latitude-longitude map before the render.

pub mod daylight;
pub mod preetham;
pub mod probe;
pub mod sun;
pub mod sun_position;

use std::f64::consts::{PI, TAU};

use glam::Vec3;

/// The sines and cosines from which the directions of a map's pixels, or of finer cells, are put together.
struct Grid {
    around: Vec<(f32, f32)>,
    down: Vec<(f32, f32)>,
}

impl Grid {
    fn new(columns: u32, rows: u32) -> Self {
        let angles = |count: u32, span: f64| {
            let sin_cos = |n| ((f64::from(n) + 0.5) * span / f64::from(count)).sin_cos();
            (0..count).map(sin_cos).map(|(sin, cos)| (sin as f32, cos as f32)).collect()
        };
        Self { around: angles(columns, TAU), down: angles(rows, PI) }
    }

    /// The directions of the centres of a row's cells.
    #[inline(always)]
    fn row(&self, row: usize) -> impl Iterator<Item = Vec3> {
        let (sine, cosine) = self.down[row];
        self.around.iter().map(move |&(sin, cos)| Vec3::new(sine * sin, cosine, -sine * cos))
    }
}
