//! Compiles a scene and renders it.
