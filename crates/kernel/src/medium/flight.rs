//! A ray's flight through a medium: where it scatters, and how much it is dimmed.
//!
//! Absorption only ever lowers the weight, so a medium that does not scatter adds no noise if it is homogeneous.

use super::{Media, Medium};
use crate::NONE;
use crate::geometry::Ray;
use crate::math::{Rgb, Vec3, clamp, exp, floor, ln_1p, max, min};
use crate::sampler::hash::{derive, to_unit};

/// How a flight ends.
#[derive(Clone, Copy, Debug)]
pub struct Flight {
    /// The factor on the path's throughput.
    pub weight: Rgb,
    /// Where it scatters, if it does.
    pub scatters_at: Option<f32>,
}

/// What decides a flight.
#[derive(Clone, Copy, Debug)]
pub struct Tries {
    /// The channels that matter to the path; black if it may not scatter, so that the weight is the transmittance.
    pub throughput: Rgb,
    /// A number in [0, 1) for the first distance.
    pub distance: f32,
    /// One for the channel.
    pub channel: f32,
    /// Names the stream of any others.
    pub seed: u32,
}

impl Tries {
    /// For a ray that may not scatter.
    #[inline(always)]
    pub fn passing(seed: u32) -> Self {
        Self { throughput: Rgb::BLACK, distance: to_unit(seed), channel: 0.0, seed }
    }
}

impl Media<'_> {
    /// Flies along a ray in its medium, for its length.
    #[inline(always)]
    pub fn fly(&self, ray: &Ray, tries: Tries) -> Flight {
        let medium = self.all.at(ray.medium);
        // A ray without end has left tinted glass through a hole.
        if ray.medium == NONE || (medium.part == NONE && ray.length == Ray::UNBOUNDED) {
            return Flight { weight: Rgb::WHITE, scatters_at: None };
        }
        let tries = Tries { throughput: tries.throughput / max(tries.throughput.max_channel(), 1e-30), ..tries };
        let mut flight = if medium.density.is_empty() {
            homogeneous(medium, ray.length, tries)
        } else {
            self.track(medium, ray, tries)
        };
        if let Some(distance) = flight.scatters_at.filter(|_| !medium.albedo.is_empty()) {
            flight.weight *= medium.albedo.at(&self.voxels, ray.origin + ray.direction * distance);
        }
        flight
    }

    /// Spectral tracking (Kutz et al. 2017, "Spectral and Decomposition Tracking for Rendering Heterogeneous Volumes"),
    /// which for a ray that may not scatter is ratio tracking (Novák et al. 2014).
    #[inline(always)]
    fn track(&self, medium: &Medium, ray: &Ray, tries: Tries) -> Flight {
        /// A ray that needs more steps is in a medium so dense that it counts as absorbed.
        const MOST_STEPS: u32 = 1 << 16;
        /// A weight below this is put to Russian roulette.
        const FAINT: f32 = 0.03;
        let mut cells = Cells::new(medium, ray);
        let (mut weight, mut depth) = (Rgb::WHITE, -ln_1p(-tries.distance));
        for step in 0..MOST_STEPS {
            if cells.distance >= cells.end {
                return Flight { weight, scatters_at: None };
            }
            let ceiling = medium.ceilings.voxel(&self.voxels, cells.corner).r * medium.extinction.max_channel();
            let exit = cells.exit();
            let room = ceiling * max(exit - cells.distance, 0.0);
            if room <= depth {
                depth -= room;
                cells.leave(exit);
                continue;
            }
            cells.distance += depth / ceiling;
            let uniform = |axis: u32| to_unit(derive(tries.seed, 3 * step + axis));
            let density = medium.density.at(&self.voxels, ray.origin + ray.direction * cells.distance) / ceiling;
            let scattered = weight * medium.scattering * density;
            let passed = weight * (medium.extinction * density).map(|share| max(1.0 - share, 0.0));
            let (turning, going) = ((tries.throughput * scattered).mean(), (tries.throughput * passed).mean());
            let chance = if turning > 0.0 { turning / (turning + going) } else { 0.0 };
            if uniform(0) < chance {
                return Flight { weight: scattered / chance, scatters_at: Some(cells.distance) };
            }
            weight = passed / (1.0 - chance);
            let survival = min(weight.max_channel() / FAINT, 1.0);
            if uniform(1) >= survival {
                break;
            }
            (weight, depth) = (weight / survival, -ln_1p(-uniform(2)));
        }
        Flight { weight: Rgb::BLACK, scatters_at: None }
    }
}

/// Draws a distance by the scattering of one channel, chosen by its throughput, and weighs all three by the balance
/// heuristic (Wilkie et al. 2014, "Hero Wavelength Spectral Sampling").
#[inline(always)]
fn homogeneous(medium: &Medium, length: f32, tries: Tries) -> Flight {
    let kept = |coefficient: Rgb, distance: f32| (coefficient * -distance).map(exp);
    let total = 3.0 * tries.throughput.mean();
    if total == 0.0 || medium.scattering.is_black() {
        return Flight { weight: kept(medium.extinction, length), scatters_at: None };
    }
    let (shares, Rgb { r, g, b }) = (tries.throughput / total, medium.scattering);
    let rate = if tries.channel < shares.r + shares.g || shares.b == 0.0 { g } else { b };
    let rate = if tries.channel < shares.r { r } else { rate };
    let distance = min(-ln_1p(-tries.distance) / rate, length);
    let scatters = distance < length;
    let event = if scatters { medium.scattering } else { Rgb::WHITE };
    let density = 3.0 * (shares * event * kept(medium.scattering, distance)).mean();
    let weight = if density > 0.0 { event * kept(medium.extinction, distance) / density } else { Rgb::BLACK };
    Flight { weight, scatters_at: scatters.then_some(distance) }
}

/// A ray's way through the cells of a medium's ceilings (Amanatides and Woo 1987).
struct Cells {
    origin: Vec3,
    reciprocal: Vec3,
    /// The lowest corner of the cell that it is in.
    corner: Vec3,
    distance: f32,
    end: f32,
}

impl Cells {
    #[inline(always)]
    fn new(medium: &Medium, ray: &Ray) -> Self {
        let (to_grid, extent) = (&medium.ceilings.to_grid, medium.ceilings.extent());
        let (origin, direction) = (to_grid.point(ray.origin), to_grid.vector(ray.direction));
        let reciprocal = direction.map(|step| clamp(1.0 / step, -1e30, 1e30));
        let (low, high) = (-origin * reciprocal, (extent - origin) * reciprocal);
        let (distance, end) = (max(low.min(high).max_element(), 0.0), min(low.max(high).min_element(), ray.length));
        let corner = (origin + direction * distance).map(floor).max(Vec3::ZERO).min(extent - 1.0);
        Self { origin, reciprocal, corner, distance, end }
    }

    /// The distances to the cell's far planes.
    #[inline(always)]
    fn planes(&self) -> Vec3 {
        (self.corner + self.reciprocal.map(|step| f32::from(step > 0.0)) - self.origin) * self.reciprocal
    }

    #[inline(always)]
    fn exit(&self) -> f32 {
        min(self.planes().min_element(), self.end)
    }

    #[inline(always)]
    fn leave(&mut self, exit: f32) {
        let crossed = self.planes().map(|distance| f32::from(distance <= exit));
        self.corner += crossed * self.reciprocal.map(|step| 1.0_f32.copysign(step));
        self.distance = max(exit, self.distance);
    }
}
