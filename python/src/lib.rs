//! The native part of the Python package. It is private: `etendue/_native.pyi` describes it to the rest.

mod asset;
mod errors;
mod excerpt;
mod film;
mod queries;
mod render;
mod renderer;
mod scene;
mod stash;
mod threads;
mod values;

#[pyo3::pymodule]
mod _native {
    #[pymodule_export]
    use super::{
        asset::{Array, Asset, check_image_size},
        film::{Denoiser, Film, Merger, Picture},
        queries::Bsdf,
        render::Goal,
        renderer::{Renderer, devices},
        scene::{Scene, parse_key},
    };

    #[pymodule_export]
    const VERSION: &str = env!("CARGO_PKG_VERSION");
    #[pymodule_export]
    const MAX_GRID_VALUES: u64 = etendue::scene::MAX_GRID_VALUES;
    #[pymodule_export]
    const MAX_SHARDS: u32 = etendue::Shard::MOST;

    /// Runs the command, once in a process, and gives its exit status.
    #[pyo3::pyfunction]
    fn command(py: pyo3::Python<'_>, arguments: Vec<std::ffi::OsString>) -> u8 {
        /// That of any Rust program.
        const PANICKED: u8 = 101;
        py.detach(|| std::panic::catch_unwind(|| etendue::command::main(arguments)).unwrap_or(PANICKED))
    }
}
