//! Learning, as a render goes, where light comes from and which work is worth its cost.
//!
//! Between passes come lessons: paths that count for no pixel, and leave notes. When a lesson is due follows from the
//! index of the next sample alone, so a resumed render and every shard learn just what the whole render does.

mod briefing;
mod cell;
mod lesson;
mod lobes;
mod progress;
mod report;
mod tiles;
mod tree;

pub use briefing::Briefing;
use etendue_kernel::integrator::Settings;
use etendue_scene::{Hemisphere, Integrator, Method};
pub use lesson::Lesson;
pub use progress::Progress;
pub use tiles::{Allowance, Tiles};
pub use tree::Tree;

use self::briefing::Tables;
use self::report::Report;
use self::tiles::Budget;
use crate::film::PixelOrder;

/// Whether an integrator learns.
pub fn applies(integrator: &Integrator) -> bool {
    let Integrator { guiding, method, hemisphere, max_bounces, .. } = *integrator;
    guiding && method == Method::Path && hemisphere == Hemisphere::Bsdf && max_bounces != Some(0)
}

/// All that a checkpoint keeps.
#[derive(Clone, Debug)]
pub struct Learned {
    pub progress: Progress,
    pub tree: Tree,
    pub tiles: Tiles,
}

/// What the picture's paths follow until the next lesson.
pub struct Advice {
    /// None where they would cost more than they gain.
    pub tables: Option<Tables>,
    pub budget: Budget,
}

impl Learned {
    pub fn new(order: PixelOrder) -> Self {
        Self { progress: Progress::default(), tree: Tree::default(), tiles: Tiles::new(order) }
    }

    /// Whether lessons could have left it so.
    pub fn is_whole(&self, order: PixelOrder) -> bool {
        self.tree.links().is_some() && self.tiles.0.len() == Tiles::new(order).0.len()
    }

    /// The next lesson.
    pub fn lesson(&self, order: PixelOrder, settings: &Settings) -> Lesson {
        /// Its paths also go where little light is known of.
        const CAUTION: f32 = 0.5;
        let (earlier, size) = (self.progress.paths(), self.progress.lesson_size());
        let tables = Tables::new(&self.tree, (earlier > 0).then_some(CAUTION), settings);
        let expectations = self.tree.cells.iter().filter(|_| earlier > size).map(cell::Cell::expectation).collect();
        Lesson::new(earlier, size, tables, expectations, &self.tiles.budget(order, settings), order)
    }

    /// Takes in the reports of all its batches, in their order.
    pub fn learn(&mut self, reports: &[Report], order: PixelOrder) {
        let pairs = || reports.iter().flat_map(|report| &report.pairs);
        self.tiles.add(order, self.progress.kept(), pairs());
        self.progress.advance(pairs());
        self.tree.learn(reports, self.progress.paths());
    }

    pub fn advice(&self, order: PixelOrder, settings: &Settings) -> Advice {
        /// Light that no lesson has found is then at most so much noisier.
        const CAUTION: f32 = 0.05;
        let tables = self.progress.steering_pays().then(|| Tables::new(&self.tree, Some(CAUTION), settings));
        Advice { tables, budget: self.tiles.budget(order, settings) }
    }
}
