//! Whether a film that has been read is one that a render could have left.

use etendue_kernel::film::Batch;
use etendue_scene::{Camera, Scene};

use super::{Cursor, Film, Spread, Sums, resting};
use crate::rounds::Resting;

impl Film {
    pub(super) fn is_whole(&self) -> bool {
        let setup = &self.record.setup;
        let view = Scene {
            film: setup.film.clone(),
            camera: Camera { medium: None, ..setup.camera.clone() },
            animation: setup.animation,
            ..Scene::default()
        };
        if view.validate().is_err() || !self.share.shard.exists() {
            return false;
        }
        let (pixels, first_index) = (self.order().len() as usize, self.share.range().start);
        let fits = |sums: &Sums| {
            sums.pixels.len() == pixels
                && [0, 3 * pixels, 6 * pixels].contains(&sums.splats.sums.len())
                && sums.cursor.is_within(pixels as u64)
                && first_index.checked_add(sums.cursor.spp).is_some()
                && sums.chains.as_ref().is_none_or(Resting::is_whole)
        };
        let spread_fits = |spread: &Spread| {
            spread.moments.len() == if spread.spp == 0 { 0 } else { pixels }
                && [0, resting::tiling(self.order()).len()].contains(&spread.resting.len())
        };
        let Cursor { log2_spp, taken, .. } = self.light.cursor;
        let is_between_pixels = log2_spp <= Batch::LONGEST_RUN.ilog2() && taken.is_multiple_of(1 << log2_spp);
        self.guides.values().chain([&self.light]).all(fits)
            && self.spread.as_ref().is_none_or(spread_fits)
            && self.learned.as_ref().is_none_or(|learned| learned.is_whole(self.order()))
            && (!self.may_have_roster() || is_between_pixels)
    }
}
