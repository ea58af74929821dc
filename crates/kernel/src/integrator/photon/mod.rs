//! Photons: leaving them on surfaces, and estimating light from their density.

mod deposit;
mod estimate;
mod gather;

pub(super) use deposit::deposit;
pub(super) use estimate::estimate;
pub use gather::Gather;

/// In photon mapping, light that scatters with up to this density is estimated from photons. Sharper lobes would find
/// too few, so camera paths follow them instead.
const WIDE_PDF_SOLID_ANGLE: f32 = 2.0;
