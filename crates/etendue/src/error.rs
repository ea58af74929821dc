//! One error for programs that need not tell the others apart.

use crate::{DenoiseError, LoadError, RenderError, checkpoint, output};

/// Any error of this library. Its text is the command's message.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// A scene or one of its files cannot be read.
    #[error(transparent)]
    Load(#[from] LoadError),
    /// The text of a scene is wrong.
    #[error(transparent)]
    Parse(#[from] etendue_scene::ParseError),
    /// A scene cannot be rendered.
    #[error(transparent)]
    Render(#[from] RenderError),
    /// A checkpoint cannot be used.
    #[error(transparent)]
    Checkpoint(#[from] checkpoint::Error),
    /// The denoiser is missing, or failed.
    #[error(transparent)]
    Denoise(#[from] DenoiseError),
    /// A file cannot be written.
    #[error(transparent)]
    Write(#[from] output::Error),
}
