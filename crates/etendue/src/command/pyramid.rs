//! The picture of each bidirectional strategy, as in figure 10.3 of Veach's thesis.

use crate::scene::{MAX_FILM_PIXELS, Method};
use crate::{Limit, Picture};

use crate::command::failure::Failure;
use crate::command::job::Job;

/// The bounces of the last row, unless the scene's limit is lower.
const MOST_BOUNCES: u32 = 4;

/// A row for each number of bounces, with s rising from left to right. Each weighted picture is above its unweighted.
pub struct Pyramid {
    bounces: u32,
    cell: [u32; 2],
}

impl Pyramid {
    pub fn of(job: &Job) -> Result<Self, Failure> {
        if job.integrator.method != Method::Bdpt {
            return Err(Failure::Usage("--pyramid needs --integrator bdpt".into()));
        }
        let bounces = job.integrator.max_bounces.unwrap_or(MOST_BOUNCES).min(MOST_BOUNCES);
        let pyramid = Self { bounces, cell: job.size() };
        let [width, height] = pyramid.size();
        if u64::from(width) * u64::from(height) > MAX_FILM_PIXELS {
            return Err(Failure::Usage(format!("the pyramid would be {width}x{height}; use a smaller --size")));
        }
        Ok(pyramid)
    }

    fn size(&self) -> [u32; 2] {
        [self.cell[0] * (self.bounces + 2), self.cell[1] * 2 * (self.bounces + 1)]
    }

    /// Renders each strategy with so many samples. After an interruption, the rest stay black.
    pub fn render(&self, job: &mut Job, spp: u32) -> Result<Picture, Failure> {
        let ([width, height], [cell_width, cell_height]) = (self.size(), self.cell);
        let mut pixels = vec![[0.0; 3]; width as usize * height as usize];
        // Lamps that are seen directly are left to the camera's rays.
        let strategies = |bounces: u32| if bounces == 0 { 1 } else { bounces + 2 };
        let cells = (0..=self.bounces).flat_map(|bounces| (0..strategies(bounces)).map(move |s| (bounces, s)));
        for ((bounces, s), weighted) in cells.flat_map(|cell| [(cell, true), (cell, false)]) {
            let t = bounces + 2 - s;
            job.renderer.set_strategy(Some([s, t]), weighted);
            let (film, _) = job.render(&format!("Strategy s = {s}, t = {t}"), Limit::Spp(spp))?;
            let left = (width - strategies(bounces) * cell_width) / 2 + s * cell_width;
            let top = (2 * bounces + u32::from(!weighted)) * cell_height;
            for (row, from) in (top as usize..).zip(film.pixels().chunks(cell_width as usize)) {
                pixels[row * width as usize + left as usize..][..from.len()].copy_from_slice(from);
            }
            if film.interrupted() {
                break;
            }
        }
        Ok(Picture::new(width, height, pixels))
    }
}
