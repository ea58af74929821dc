//! Whole renders against closed forms, quadrature and each other.

mod camera;
mod furnace;
mod gpu;
mod instances;
mod integrators;
mod lamps;
mod lights;
mod materials;
mod precision;
mod scenes;
mod schedule;
mod support;
mod switches;
