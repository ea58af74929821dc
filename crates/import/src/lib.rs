//! Reads scene files, meshes and images.
