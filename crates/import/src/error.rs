//! What can go wrong, and where.

use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::{fmt, io};

/// Why a scene or an asset was not loaded. Its text is complete: it has no `source` to add.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// A file is missing or unreadable.
    #[error("cannot read {}: {cause}", path.display())]
    Read {
        /// The file.
        path: PathBuf,
        /// What the system said.
        cause: io::Error,
    },
    /// A scene's extension is not that of a known format.
    #[error("{}: unknown scene format; the name must end in .toml, .xml, .pbrt, .gltf, .glb, .obj or .ply", path.display())]
    UnknownFormat {
        /// The scene file.
        path: PathBuf,
    },
    /// A file holds something wrong, or something that cannot be drawn.
    #[error("{location}: {cause}")]
    Content {
        /// Where it is.
        location: Location,
        /// What it is.
        cause: String,
    },
    /// A file that the scene names was not loaded.
    #[error("{location}: {error}")]
    Referenced {
        /// Where the scene names it.
        location: Location,
        /// What is wrong with that file.
        error: Box<Error>,
    },
    /// The scene has no such camera.
    #[error("there is no camera `{wanted}`; the choices are {}", choices.join(", "))]
    UnknownCamera {
        /// The name or number that was asked for.
        wanted: String,
        /// The cameras that there are.
        choices: Vec<String>,
    },
    /// An override does not fit the scene.
    #[error("--set {key}={value}: {cause}")]
    Override {
        /// Its key.
        key: String,
        /// Its value.
        value: String,
        /// What is wrong.
        cause: String,
    },
}

/// A place in a file.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Location {
    /// The file.
    pub file: Arc<Path>,
    /// The place in it.
    pub position: Position,
}

/// How far into a file something is.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Position {
    /// The file as a whole.
    Whole,
    /// A line, counted from 1.
    Line(usize),
    /// A byte, counted from 0.
    Byte(usize),
}

impl Location {
    pub(crate) fn new(file: &Path, position: Position) -> Self {
        Self { file: file.into(), position }
    }

    pub(crate) fn error(&self, cause: impl ToString) -> Error {
        Error::Content { location: self.clone(), cause: cause.to_string() }
    }

    /// Blames this place for naming a file that gave `error`.
    pub(crate) fn refers_to(&self, error: Error) -> Error {
        Error::Referenced { location: self.clone(), error: Box::new(error) }
    }
}

impl fmt::Display for Location {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let file = self.file.display();
        match self.position {
            Position::Whole => write!(f, "{file}"),
            Position::Line(line) => write!(f, "{file}:{line}"),
            Position::Byte(byte) => write!(f, "{file}, byte {byte}"),
        }
    }
}

/// What a parser of bytes, which knows no file name, found wrong.
#[derive(Debug)]
pub(crate) struct Fault {
    pub position: Position,
    pub cause: String,
}

impl Position {
    pub(crate) fn fault(self, cause: impl ToString) -> Fault {
        Fault { position: self, cause: cause.to_string() }
    }
}

impl Fault {
    pub fn in_file(self, file: &Path) -> Error {
        Location::new(file, self.position).error(self.cause)
    }
}
