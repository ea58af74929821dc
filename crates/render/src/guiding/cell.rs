//! What is known of the vertices in one cell.

use bytemuck::{Pod, Zeroable};
use etendue_kernel::guiding::{Mixture, Prospect};

use super::lobes::Lobes;
use super::report::Finding;

#[derive(Clone, Copy, Debug, Pod, Zeroable)]
#[repr(C)]
pub struct Cell {
    /// The splits above it.
    pub depth: u32,
    /// The vertices that have fallen in it.
    pub seen: f32,
    sums: Sums,
    lobes: Lobes,
}

/// Over all findings, of which older ones count for less.
#[derive(Clone, Copy, Debug, Pod, Zeroable)]
#[repr(C)]
struct Sums {
    count: f64,
    /// Of the light that scattering finds, and of its square as it would be without roulette.
    light: f64,
    squared: f64,
    survivors: f64,
    /// Of the vertices that followed them.
    cost: f64,
    /// Of the light that shadow rays are offered, times itself and times what they bring.
    offered: f64,
    brought: f64,
}

/// The means of a cell.
#[derive(Clone, Copy, Default)]
pub struct Expectation {
    /// Of what scattering finds, and of its square.
    pub light: f32,
    pub squared: f32,
    /// The share of light samples that is not blocked.
    pub visible: f32,
}

impl Cell {
    /// What each side knows when it is split. Half of that is of the other side, so it counts for less.
    pub fn half(mut self) -> Self {
        self.forget(0.35);
        Self { depth: self.depth + 1, seen: self.seen / 2.0, ..self }
    }

    fn forget(&mut self, kept: f32) {
        bytemuck::cast_mut::<_, [f64; 7]>(&mut self.sums).iter_mut().for_each(|sum| *sum *= f64::from(kept));
        self.lobes.forget(kept);
    }

    pub fn learn(&mut self, findings: &[Finding]) {
        if findings.is_empty() {
            return;
        }
        // Later findings were better guided, so each counts in proportion to how many came before it.
        let (old, new) = (self.sums.count as f32, findings.len() as f32);
        self.forget((old / (old + new)).max(0.1));
        let sums = &mut self.sums;
        (self.seen, sums.count) = (self.seen + new, sums.count + f64::from(new));
        for finding in findings {
            sums.light += f64::from(finding.light);
            sums.squared += f64::from(finding.squared) * f64::from(finding.survival);
            sums.survivors += f64::from(finding.survival > 0.0);
            sums.cost += f64::from(finding.cost);
            sums.offered += f64::from(finding.offered).powi(2);
            sums.brought += f64::from(finding.offered) * f64::from(finding.brought);
        }
        self.lobes.learn(findings);
    }

    pub fn expectation(&self) -> Expectation {
        let Sums { count, light, squared, offered, brought, .. } = self.sums;
        let [light, squared] = [light, squared].map(|sum| (sum / count.max(1.0)) as f32);
        Expectation { light, squared, visible: (brought / offered.max(1e-60)).min(1.0) as f32 }
    }

    pub fn prospect(&self) -> Prospect {
        /// In vertices.
        const SHADOW_COST: f32 = 0.3;
        const RAY_COST: f32 = 0.5;
        /// Second moments are mostly guessed too low, and ending too many paths costs more than ending too few.
        const MARGIN: f32 = 1.5;
        let (Expectation { squared, visible, .. }, sums) = (self.expectation(), &self.sums);
        let cost = RAY_COST + (sums.cost / sums.survivors.max(1.0)) as f32;
        // A cell that has seen no light yet may still have a corner that does.
        let visible = visible + 2.0 / sums.count.max(1.0) as f32;
        Prospect {
            onward: MARGIN * (squared / cost).sqrt(),
            shadow: (visible / SHADOW_COST).sqrt(),
            share: self.lobes.share(),
            unused: 0.0,
        }
    }

    pub fn mixture(&self) -> Mixture {
        self.lobes.mixture()
    }
}
