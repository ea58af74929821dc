//! Fits a cell's mixture by stepwise expectation-maximisation (Cappé and Moulines 2009, "On-line Expectation-Maximization
//! Algorithm for Latent Data Models").
//!
//! The model's own sampler takes part as a fixed component, so the lobes go only to the light that it is poor at
//! finding. How a lobe turns across the cell is a regression of directions on positions. That needs no distances, and
//! holds for a window or a gap as well as for a lamp.

use std::array::from_fn;

use bytemuck::{Pod, Zeroable};
use etendue_kernel::guiding::{LOBES, Lobe, Mixture};
use glam::Vec3;

use super::report::Finding;

/// One number for each lobe, so that loops over them vectorise.
type Each = [f32; LOBES];

#[derive(Clone, Copy, Debug, Pod, Zeroable)]
#[repr(C)]
pub struct Lobes {
    /// The origin and unit of offsets, and the unit of light, which keep the sums in range; 0 before there is light.
    centre: Vec3,
    unit_length: f32,
    unit_light: f32,
    /// The light that is left to the model where a lobe could have been drawn.
    unguided: f32,
    sums: Sums,
}

/// Weighted sums over the light that each lobe stands for.
#[derive(Clone, Copy, Debug, Pod, Zeroable)]
#[repr(C)]
struct Sums {
    light: Each,
    light_squared: Each,
    /// This and the rest are also weighted by how near the axis the light is, as in fitting Student's t.
    core: Each,
    direction: [Each; 3],
    offset: [Each; 3],
    direction_dot_offset: Each,
    /// Of the squared length of the offset's part across the lobe's axis.
    across_squared: Each,
}

/// The lobes, in the cell's own coordinates.
#[derive(Default)]
struct Fit {
    /// In the middle of the lobe's vertices.
    axis: [Each; 3],
    anchor: [Each; 3],
    nearness: Each,
    sharpness: Each,
    chance: Each,
    share: f32,
}

/// A finding, in those coordinates.
struct Sample {
    offset: Vec3,
    direction: Vec3,
    light: f32,
    breadth: f32,
    model_pdf: f32,
}

#[inline(always)]
fn vector([x, y, z]: &[Each; 3], lobe: usize) -> Vec3 {
    Vec3::new(x[lobe], y[lobe], z[lobe])
}

#[inline(always)]
fn set_vector([x, y, z]: &mut [Each; 3], lobe: usize, value: Vec3) {
    (x[lobe], y[lobe], z[lobe]) = value.into();
}

impl Sums {
    fn rows(&mut self) -> &mut [Each] {
        bytemuck::cast_slice_mut(std::slice::from_mut(self))
    }
}

impl Lobes {
    pub fn forget(&mut self, kept: f32) {
        self.sums.rows().as_flattened_mut().iter_mut().for_each(|sum| *sum *= kept);
        (self.unguided, self.sums.light_squared) =
            (self.unguided * kept, self.sums.light_squared.map(|sum| sum * kept));
    }

    fn total(&self) -> f32 {
        self.sums.light.iter().sum::<f32>() + self.unguided
    }

    /// The model keeps enough to find what the lobes have missed, without making fireflies of it.
    pub fn share(&self) -> f32 {
        if self.total() > 0.0 { (1.0 - self.unguided / self.total()).clamp(0.05, 0.6) } else { 0.0 }
    }

    pub fn mixture(&self) -> Mixture {
        let fit = self.fit();
        let mixture = Mixture(from_fn(|lobe| {
            let nearness = fit.nearness[lobe] / self.unit_length.max(1e-20);
            let anchor = vector(&fit.anchor, lobe) + self.centre * nearness;
            Lobe { anchor, nearness, sharpness: fit.sharpness[lobe], chance: fit.chance[lobe] }
        }));
        // Any mixture gives the right picture, as long as it is one.
        let is_finite = bytemuck::cast_slice::<_, f32>(&mixture.0).iter().all(|number| number.is_finite());
        if is_finite { mixture } else { Self::zeroed().mixture() }
    }

    pub fn learn(&mut self, findings: &[Finding]) {
        let samples = self.take_samples(findings);
        if samples.is_empty() {
            return;
        }
        let (mut fit, is_new) = (self.fit(), self.total() == 0.0);
        if is_new {
            (fit.share, fit.chance) = (0.5, [0.0; LOBES]);
        }
        for _ in 0..if is_new { LOBES } else { 1 } {
            self.reseed(&mut fit, &samples);
        }
        let old = *self;
        for round in 0..if is_new { 6 } else { 2 } {
            if round > 0 {
                (fit, *self) = (self.fit(), old);
            }
            samples.iter().for_each(|sample| self.add(&fit, sample));
        }
    }

    /// Moves to the findings' coordinates, and returns those that tell something.
    fn take_samples(&mut self, findings: &[Finding]) -> Vec<Sample> {
        /// Findings that are dimmer than this share of the whole take turns.
        const FINEST: usize = 256;
        let is_useful =
            |finding: &&Finding| (finding.model_pdf_solid_angle < f32::INFINITY) & (finding.place.breadth > 0.02);
        let total: f32 = findings.iter().filter(is_useful).map(|finding| finding.light).sum();
        if !(1e-30..1e30).contains(&total) {
            return Vec::new();
        }
        self.settle(findings, total);
        // One rare path must not wipe out all that is known.
        let most = if self.total() > 0.0 { 3.0 * self.total() } else { f32::INFINITY };
        let (step, mut owed, mut samples) =
            (total / FINEST.min(findings.len()) as f32, 0.5, Vec::with_capacity(2 * FINEST));
        for finding in findings.iter().filter(is_useful) {
            owed += (finding.light / step).min(1.0);
            if owed >= 1.0 {
                owed -= 1.0;
                samples.push(Sample {
                    offset: ((finding.place.position - self.centre) / self.unit_length)
                        .clamp(Vec3::splat(-1e3), Vec3::splat(1e3)),
                    direction: finding.direction,
                    light: (finding.light.max(step) / self.unit_light).min(most),
                    breadth: finding.place.breadth,
                    model_pdf: finding.model_pdf_solid_angle,
                });
            }
        }
        samples
    }

    /// Moves the centre to the middle of the findings, and takes their units.
    fn settle(&mut self, findings: &[Finding], light: f32) {
        let light = light.max(self.total() * self.unit_light);
        self.forget(self.unit_light / light);
        self.unit_light = light;

        let some = || findings.iter().step_by(findings.len().div_ceil(16)).map(|finding| finding.place.position);
        let centre = some().sum::<Vec3>() / some().len() as f32;
        let least = (self.unit_length / 4.0).max(1e-6 * centre.abs().max_element()).max(1e-20);
        let length = some().map(|position| (position - centre).abs().max_element()).fold(least, f32::max);
        let (shift, scale, sums) = ((self.centre - centre) / length, self.unit_length / length, &mut self.sums);
        for lobe in (0..LOBES).filter(|_| self.unit_length > 0.0) {
            let (direction, offset) = (vector(&sums.direction, lobe), vector(&sums.offset, lobe) * scale);
            let (across, moved) =
                (shift.reject_from_normalized(direction.normalize_or(Vec3::Z)), offset + shift * sums.core[lobe]);
            sums.across_squared[lobe] = sums.across_squared[lobe] * scale * scale + across.dot(offset + moved);
            sums.direction_dot_offset[lobe] = sums.direction_dot_offset[lobe] * scale + direction.dot(shift);
            set_vector(&mut sums.offset, lobe, moved);
        }
        (self.centre, self.unit_length) = (centre, length);
    }

    /// The maximisation step.
    fn fit(&self) -> Fit {
        let (sums, mut fit) = (&self.sums, Fit { share: self.share(), ..Fit::default() });
        let guided: f32 = sums.light.iter().sum();
        for lobe in 0..LOBES {
            let per_core = 1.0 / sums.core[lobe].max(1e-20);
            let (direction, offset) = (vector(&sums.direction, lobe) * per_core, vector(&sums.offset, lobe) * per_core);
            let samples = (sums.light[lobe].powi(2) / sums.light_squared[lobe].max(1e-30)).max(1.0);
            let axis = direction.normalize_or(Vec3::Z);
            let covariance = sums.direction_dot_offset[lobe] * per_core - direction.dot(offset);
            let across = sums.across_squared[lobe] * per_core - axis.cross(offset).length_squared();
            let across = across.max(1e-6 * offset.length_squared()).max(1e-12);
            let nearness = (-covariance / across * (1.0 - 1.0 / samples)).max(0.0).min(0.5 / across.sqrt());
            let explained = -nearness * (2.0 * covariance + nearness * across);
            let length = (direction.length_squared() + explained).clamp(0.0, 1.0).sqrt();
            let depth = (1.0 - length) * sums.core[lobe] / sums.light[lobe].max(1e-20);
            // A lobe that is too narrow does more harm than one that is too wide, and a few samples lie close by chance.
            fit.sharpness[lobe] = likeliest_sharpness(1.1 * depth + 0.015 / (samples * samples) + 2e-5);
            fit.nearness[lobe] = nearness;
            fit.chance[lobe] = if guided > 1e-20 { sums.light[lobe] / guided } else { 1.0 / LOBES as f32 };
            set_vector(&mut fit.axis, lobe, axis);
            set_vector(&mut fit.anchor, lobe, axis + offset * nearness);
        }
        fit
    }

    /// Moves the weakest lobe to the sample that is worst served, if that has more light than the lobe.
    fn reseed(&mut self, fit: &mut Fit, samples: &[Sample]) {
        let weakest = (0..LOBES).min_by(|&a, &b| fit.chance[a].total_cmp(&fit.chance[b])).unwrap_or(0);
        let least = 0.01 * self.total() * fit.share;
        let is_worth = |sample: &&Sample| self.sums.light[weakest] < sample.light.max(least);
        let wants =
            samples.iter().filter(is_worth).map(|sample| (sample.light / (fit.parts(sample).whole + 0.05), sample));
        if let Some((_, worst)) = wants.max_by(|a, b| a.0.total_cmp(&b.0)) {
            self.sums.rows().iter_mut().for_each(|row| row[weakest] = 0.0);
            set_vector(&mut fit.axis, weakest, worst.direction);
            set_vector(&mut fit.anchor, weakest, worst.direction);
            (fit.nearness[weakest], fit.sharpness[weakest], fit.chance[weakest]) = (0.0, 25.0, 1.0 / LOBES as f32);
        }
    }

    /// The expectation step.
    fn add(&mut self, fit: &Fit, sample: &Sample) {
        let (&Sample { offset, direction, .. }, parts, sums) = (sample, fit.parts(sample), &mut self.sums);
        let light = sample.light / parts.whole.max(1e-20);
        self.unguided += light * sample.model_pdf * sample.breadth * (1.0 - fit.share);
        for lobe in 0..LOBES {
            let own = light * parts.density[lobe];
            let core = own * parts.closeness[lobe];
            sums.light[lobe] += own;
            sums.light_squared[lobe] += own * sample.light;
            sums.core[lobe] += core;
            for axis in 0..3 {
                sums.direction[axis][lobe] += core * direction[axis];
                sums.offset[axis][lobe] += core * offset[axis];
            }
            sums.direction_dot_offset[lobe] += core * direction.dot(offset);
            sums.across_squared[lobe] += core * vector(&fit.axis, lobe).cross(offset).length_squared();
        }
    }
}

/// The k at which the likelihood is flat, given the mean `depth` of d / (1 + k d), where d is 1 − cos θ:
/// (3 + 2k) / ((1 + 2k)(1 + k)) = 3 · `depth`.
fn likeliest_sharpness(depth: f32) -> f32 {
    let (a, b, c) = (6.0 * depth, 9.0 * depth - 2.0, 3.0 * depth - 3.0);
    (((b * b - 4.0 * a * c).max(0.0).sqrt() - b) / (2.0 * a)).max(0.5)
}

/// Each lobe's part in a sample.
#[derive(Default)]
struct Parts {
    density: Each,
    closeness: Each,
    /// The density of all lobes and the model together.
    whole: f32,
}

impl Fit {
    #[inline(always)]
    fn parts(&self, sample: &Sample) -> Parts {
        let (share, mut parts) = (self.share * sample.breadth, Parts::default());
        for lobe in 0..LOBES {
            let axis = vector(&self.anchor, lobe) - sample.offset * self.nearness[lobe];
            let axis = axis * (1.0 / (axis.length_squared() + 1e-20).sqrt());
            let closeness = 1.0 / (1.0 + self.sharpness[lobe] * 0.5 * axis.distance_squared(sample.direction));
            parts.density[lobe] = share * self.chance[lobe] * Lobe::peak(self.sharpness[lobe]) * closeness.powi(3);
            parts.closeness[lobe] = closeness;
        }
        Parts { whole: parts.density.iter().sum::<f32>() + (1.0 - share) * sample.model_pdf, ..parts }
    }
}
