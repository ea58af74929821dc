//! Whole renders against closed forms, quadrature and each other.

mod accelerators;
mod bidirectional;
mod camera;
mod classic_materials;
mod deformation;
mod frames;
mod furnace;
mod gpu;
mod instances;
mod integrators;
mod lamps;
mod lights;
mod materials;
mod media;
mod motion;
mod precision;
mod principled;
mod procedural;
mod queries;
mod scenes;
mod schedule;
mod support;
mod switches;
mod tinted_glass;
mod updates;
mod vertex_textures;
