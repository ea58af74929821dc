//! The kernel against closed forms, quadrature and Mitsuba.

mod bsdf;
mod chi_square;
mod functions;
mod support;
mod warp;
