//! Films in files, from which a render can go on and shards can be merged.

use std::fs::File;
use std::io::{self, BufReader, Read, Write};
use std::path::{Path, PathBuf};

pub use etendue_render::ReadError;
use etendue_render::{Film, Shard};

use crate::{RenderError, output};

/// Why a checkpoint cannot be used. The file is left as it is.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// It cannot be read.
    #[error("cannot read {}: {cause}", path.display())]
    Read {
        /// The file.
        path: PathBuf,
        /// The reason.
        cause: ReadError,
    },
    /// It belongs to another render.
    #[error("cannot use {}: {cause}", path.display())]
    Mismatch {
        /// The file.
        path: PathBuf,
        /// How it differs.
        cause: RenderError,
    },
    /// A new render would replace it.
    #[error("{} holds an earlier render: resume it, or restart to replace it", .0.display())]
    Exists(PathBuf),
    /// It cannot be written.
    #[error(transparent)]
    Write(#[from] output::Error),
}

/// Writes the bytes of a checkpoint.
pub fn write(film: &Film, file: impl Write) -> io::Result<()> {
    film.write(file)
}

/// Reads the bytes of a checkpoint.
pub fn read(file: impl Read) -> Result<Film, ReadError> {
    Film::read(file)
}

/// Replaces the file at `path` atomically.
pub fn save(film: &Film, path: &Path) -> Result<(), output::Error> {
    output::replace(path, |file| film.write(file))
}

/// Reads a file, and checks that it is whole.
pub fn load(path: &Path) -> Result<Film, Error> {
    open(path, Film::read)
}

/// The shard that a file says it is, without reading the rest.
pub fn shard_of(path: &Path) -> Result<Shard, Error> {
    open(path, Film::read_shard)
}

fn open<T>(path: &Path, read: impl FnOnce(BufReader<File>) -> Result<T, ReadError>) -> Result<T, Error> {
    let file = File::open(path).map(BufReader::new).map_err(ReadError::Io);
    file.and_then(read).map_err(|cause| Error::Read { path: path.into(), cause })
}
