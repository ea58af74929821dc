//! What the notes of a lesson's paths tell. Light is the mean of its channels.

use std::ops::Range;

use bytemuck::Zeroable;
use etendue_kernel::guiding::{Note, Place, Visit};
use etendue_kernel::math::{Rgb, Vec3};

use super::cell::Expectation;

/// What one batch tells.
pub struct Report {
    pub rays: u64,
    pub pairs: Vec<Pair>,
    /// By cell, and within one by path.
    findings: Vec<Finding>,
    /// Where those of each cell end.
    ends: Vec<u32>,
}

/// What two visits to one pixel found. Their difference tells its variance.
pub struct Pair {
    pub pixel: u32,
    pub mean: f32,
    /// Of one path.
    pub variance: f32,
    /// The mean number of vertices on a path.
    pub length: f32,
    /// The variance times the squared importance.
    pub error: f32,
    /// By how much that would grow without steering, to first order.
    pub spared: f32,
}

impl Pair {
    /// Each visit has two samples, so that what stratification removes does not count in full.
    pub const PATHS: usize = 4;
}

/// What came of one vertex. Light is relative to the throughput there.
#[derive(Clone, Copy, Zeroable)]
pub struct Finding {
    pub place: Place,
    pub direction: Vec3,
    /// The model's density for it; infinite for a delta.
    pub model_pdf_solid_angle: f32,
    /// What scattering found, over its density, and the square of that.
    pub light: f32,
    pub squared: f32,
    /// The chance that roulette gave the path, or 0 if it ended here.
    pub survival: f32,
    /// The vertices that followed.
    pub cost: f32,
    /// What light samples would have brought if none were blocked, and what they did.
    pub offered: f32,
    pub brought: f32,
}

impl Report {
    pub fn of_cell(&self, cell: usize) -> &[Finding] {
        let start = cell.checked_sub(1).map_or(0, |before| self.ends[before]);
        &self.findings[start as usize..self.ends[cell] as usize]
    }
}

/// A batch that has been traced.
pub struct Paths<'a> {
    pub radiance: &'a [Rgb],
    pub lengths: &'a [u32],
    pub notes: &'a [Note],
}

impl Paths<'_> {
    pub fn report(&self, visits: &[Visit], cells: usize, expectations: &[Expectation], rays: u64) -> Report {
        let (paths, mut places) = (0..self.lengths.len(), vec![0; cells]);
        // A counting sort by cell.
        paths.clone().flat_map(|path| self.notes(path)).for_each(|note| places[note.cell as usize] += 1);
        let total = places.iter_mut().fold(0, |start, place| start + std::mem::replace(place, start));
        let mut findings = bytemuck::zeroed_vec(total as usize);
        for path in paths.clone() {
            let mut later = None;
            for (bounces, note) in self.notes(path).iter().enumerate().rev() {
                let (finding, place) =
                    (self.finding(path, bounces, note, later, expectations), &mut places[note.cell as usize]);
                (findings[*place as usize], *place, later) = (finding, *place + 1, Some((note, finding)));
            }
        }
        let pairs = paths.step_by(Pair::PATHS).zip(visits.iter().step_by(2));
        Report { rays, pairs: pairs.map(|(first, visit)| self.pair(first, visit)).collect(), findings, ends: places }
    }

    fn radiance(&self, path: usize) -> f32 {
        Some(self.radiance[path].mean()).filter(|mean| mean.is_finite()).unwrap_or(0.0)
    }

    fn notes(&self, path: usize) -> &[Note] {
        let count = if self.radiance[path].is_finite() { self.lengths[path].min(Note::MOST) } else { 0 };
        &self.notes[path * Note::MOST as usize..][..count as usize]
    }

    /// What the path found by scattering at a vertex.
    fn onward(&self, path: usize, note: &Note) -> f32 {
        (self.radiance(path) - note.radiance[1]).max(0.0)
    }

    /// The same, as far as steering can help with it. Stratified samples already find much of the light that the first
    /// bounce meets, so that counts for half.
    fn steerable(&self, path: usize, bounces: usize) -> f32 {
        let (notes, onward) = (self.notes(path), self.onward(path, &self.notes(path)[bounces]));
        let indirect = notes.get(1).map_or(0.0, |second| self.radiance(path) - second.radiance[0]);
        if bounces == 0 { onward.midpoint(indirect) } else { onward }
    }

    /// Where the `later` vertex is matte, what its cell expects stands in for the luck of this one path, as in the
    /// temporal differences of Dahm and Keller 2017, "Learning Light Transport the Reinforced Way".
    fn finding(
        &self,
        path: usize,
        bounces: usize,
        note: &Note,
        later: Option<(&Note, Finding)>,
        expectations: &[Expectation],
    ) -> Finding {
        let scale = 1.0 / note.throughput.max(1e-12);
        let by_cell = |(next, found): (&Note, Finding)| {
            let known = expectations.get(next.cell as usize);
            let (trust, expected) =
                known.map_or((0.0, Expectation::default()), |&expected| (next.place.breadth, expected));
            let blend = |own: f32, expected: f32| own + (expected - own) * trust;
            let (emitted, weight) = ((next.radiance[0] - note.radiance[1]).max(0.0) * scale, next.throughput * scale);
            // A patch of direct light may be far smaller than the cell, so the path's own word counts for half.
            let direct = (found.brought + blend(found.brought, found.offered * expected.visible)) / 2.0;
            let (near, far) = (emitted + weight * found.brought, weight * blend(found.light, expected.light));
            let far_squared = weight * weight * blend(found.squared, expected.squared / next.survival.abs().max(0.05));
            (emitted + weight * direct + far, near * (near + 2.0 * far) + far_squared)
        };
        let own = self.onward(path, note) * scale;
        let (light, squared) = later.map_or((own, own * own), by_cell);
        let finite = |value: f32| if value.is_finite() { value } else { 0.0 };
        Finding {
            place: note.place,
            direction: note.direction,
            model_pdf_solid_angle: note.model_pdf_solid_angle,
            light: finite(light),
            squared: finite(squared),
            survival: note.survival.max(0.0),
            cost: (self.lengths[path] - 1 - bounces as u32) as f32,
            offered: finite(note.offered * scale),
            brought: finite((note.radiance[1] - note.radiance[0]).max(0.0) * scale),
        }
    }

    fn pair(&self, first: usize, visit: &Visit) -> Pair {
        /// A rarer and brighter path says more of luck than of steering.
        const BRIGHTEST: f32 = 100.0;
        let (paths, middle) = (first..first + Pair::PATHS, first + Pair::PATHS / 2);
        let mean =
            |paths: Range<usize>, of: &dyn Fn(usize) -> f32| paths.clone().map(of).sum::<f32>() / paths.len() as f32;
        // The edges of lamps in view soon vanish by stratification, so they do not count as noise. Nor
        // does their light excuse noise in the pixels beside them.
        let scattered =
            |path: usize| self.notes(path).first().map_or(0.0, |note| self.radiance(path) - note.radiance[0]);
        let difference = mean(first..middle, &scattered) - mean(middle..paths.end, &scattered);
        let variance = difference * difference * (Pair::PATHS as f32 / 4.0);
        let spared = |path: usize, (bounces, note): (usize, &Note)| {
            let error = (self.steerable(path, bounces) * visit.importance).min(BRIGHTEST);
            let unsteered = (error * note.pdf_solid_angle / note.model_pdf_solid_angle).min(BRIGHTEST);
            if note.model_pdf_solid_angle.is_normal() { error * (unsteered - error) } else { 0.0 }
        };
        Pair {
            pixel: visit.pixel,
            mean: mean(paths.clone(), &scattered),
            variance,
            length: mean(paths.clone(), &|path| self.lengths[path] as f32),
            error: (variance * visit.importance.powi(2)).min(BRIGHTEST.powi(2) / Pair::PATHS as f32),
            spared: mean(paths, &|path| self.notes(path).iter().enumerate().map(|note| spared(path, note)).sum()),
        }
    }
}
