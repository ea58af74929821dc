//! What has been learned, in the kernel's form.

use etendue_kernel::guiding::{Fork, Guidance, Mixture, Prospect};
use etendue_kernel::integrator::Settings;
use rayon::prelude::*;

use super::Tree;
use super::cell::Cell;
use crate::compile::Memory;
use crate::roster::Roster;

/// The arrays of the cells.
pub struct Tables {
    forks: Vec<Fork>,
    levels: u32,
    prospects: Vec<Prospect>,
    mixtures: Vec<Mixture>,
    caution: f32,
}

impl Tables {
    /// With this [`Guidance::caution`]. Without one, paths only find their cells and are not guided.
    pub(super) fn new(tree: &Tree, caution: Option<f32>, settings: &Settings) -> Self {
        let (forks, levels) = tree.forks();
        Self {
            forks,
            levels,
            prospects: tree.cells.iter().map(Cell::prospect).collect(),
            mixtures: caution
                .map_or(Vec::new(), |_| tree.cells.par_iter().with_min_len(256).map(Cell::mixture).collect()),
            caution: caution.filter(|_| settings.roulette_start != u32::MAX).unwrap_or(0.0),
        }
    }

    pub(super) fn cells(&self) -> usize {
        self.prospects.len()
    }
}

/// What a device is given beside the scene.
#[derive(Clone, Copy, Default)]
pub struct Briefing<'a> {
    /// They need a roster.
    pub tables: Option<&'a Tables>,
    pub roster: Option<&'a Roster>,
}

impl<'a> Briefing<'a> {
    pub fn view(self, memory: &mut impl Memory<'a>) -> Guidance<'a> {
        let mut guidance = Guidance::default();
        if let Some(roster) = self.roster {
            guidance.visits = memory.table(&roster.visits);
        }
        if let Some(tables) = self.tables {
            guidance.forks = memory.table(&tables.forks);
            guidance.prospects = memory.table(&tables.prospects);
            guidance.mixtures = memory.table(&tables.mixtures);
            (guidance.levels, guidance.caution) = (tables.levels, tables.caution);
        }
        guidance
    }
}
