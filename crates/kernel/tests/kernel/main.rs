//! The kernel against closed forms, quadrature and Mitsuba.

mod bsdf;
mod camera;
mod chi_square;
mod filter;
mod functions;
mod guiding;
mod mis;
mod sampler;
mod strategies;
mod support;
mod warp;
