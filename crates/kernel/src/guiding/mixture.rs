//! The directions from which a cell's light comes: a mixture of lobes (Vorba et al. 2014, "On-line Learning of Parametric
//! Mixture Models for Light Transport Simulation") that turn with the vertex (Ruppert et al. 2020, "Robust Fitting of
//! Parallax-Aware Mixtures for Path Guiding").

use core::f32::consts::FRAC_1_PI;

use bytemuck::{Pod, Zeroable};

use crate::math::{Direction, Frame, Vec3, min, safe_sqrt, sin_cos_turns, sqrt, square};

/// The lobes of a mixture.
pub const LOBES: usize = 4;

/// A density of (1 + `sharpness` · (1 − cos θ))⁻³ around an axis. Its tails are wider than a Gaussian's, so a lobe that
/// is a little off still finds the light.
#[derive(Clone, Copy, Debug, Pod, Zeroable)]
#[repr(C)]
pub struct Lobe {
    /// At a point, the axis is along `anchor` − `nearness` · point.
    pub anchor: Vec3,
    /// One over the distance to the point at which the axes meet.
    pub nearness: f32,
    /// At least 1/2.
    pub sharpness: f32,
    /// Its share of the mixture.
    pub chance: f32,
}

impl Lobe {
    /// The density along the axis.
    #[inline(always)]
    pub fn peak(sharpness: f32) -> f32 {
        0.25 * FRAC_1_PI * square(1.0 + 2.0 * sharpness) / (1.0 + sharpness)
    }
}

/// Lobes whose chances add up to 1.
#[derive(Clone, Copy, Debug, Pod, Zeroable)]
#[repr(C, align(16))]
pub struct Mixture(pub [Lobe; LOBES]);

impl Mixture {
    /// With each anchor replaced by the axis at a point, as the other methods need it.
    #[inline(always)]
    pub fn seen_from(mut self, point: Vec3) -> Self {
        for lobe in &mut self.0 {
            let axis = lobe.anchor - point * lobe.nearness;
            let squared = axis.length_squared();
            lobe.anchor = if (squared > 1e-20) & (squared < 1e30) { axis * (1.0 / sqrt(squared)) } else { Vec3::Z };
        }
        self
    }

    /// The density of [`Mixture::sample`].
    #[inline(always)]
    pub fn pdf_solid_angle(&self, direction: Vec3) -> f32 {
        let mut sum = 0.0;
        for &Lobe { anchor, sharpness, chance, .. } in &self.0 {
            let fall = 1.0 + sharpness * (0.5 * (direction - anchor).length_squared());
            // `Lobe::peak` is written out, to save a division.
            sum += chance * square(1.0 + 2.0 * sharpness) / ((1.0 + sharpness) * fall * fall * fall);
        }
        0.25 * FRAC_1_PI * sum
    }

    /// Picks a lobe with `choice` and a direction with the square.
    #[inline(always)]
    pub fn sample(&self, choice: f32, [u, v]: [f32; 2]) -> Vec3 {
        let (mut axis, mut sharpness, mut start) = (Vec3::Z, 1.0, 0.0);
        for lobe in &self.0 {
            (axis, sharpness) = if start <= choice { (lobe.anchor, lobe.sharpness) } else { (axis, sharpness) };
            start += lobe.chance;
        }
        let rest = (1.0 - u) + u / square(1.0 + 2.0 * sharpness);
        let depth = min((1.0 / sqrt(rest) - 1.0) / sharpness, 2.0);
        let (radius, (sin, cos)) = (safe_sqrt(depth * (2.0 - depth)), sin_cos_turns(v));
        Frame::around(axis).to_world(Vec3::new(radius * cos, radius * sin, 1.0 - depth)).unit()
    }
}
