//! Every reader, through the crate's public functions, on files that the tests write.

mod files;
mod gltf;
mod images;
mod media;
mod mitsuba_documents;
mod mitsuba_geometry;
mod mitsuba_materials;
mod mitsuba_old;
mod models;
mod mutation;
mod obj;
mod pbrt;
mod ply;
mod serialized;
mod staging;
mod support;
