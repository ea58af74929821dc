//! The library's errors and warnings as Python's.

use std::io;

use etendue::scene::Invalid;
use etendue::{LoadError, RenderError, checkpoint, output};
use pyo3::import_exception;
use pyo3::prelude::*;

import_exception!(etendue.errors, Error);
import_exception!(etendue.errors, CheckpointError);
import_exception!(etendue.errors, DenoiseError);
import_exception!(etendue.errors, DeviceError);
import_exception!(etendue.errors, FileError);
import_exception!(etendue.errors, MissingFileError);
import_exception!(etendue.errors, SceneError);
import_exception!(etendue.errors, UsageError);

/// Which exception an error is.
pub trait Raise: ToString + Sized {
    fn class(&self) -> fn(String) -> PyErr;

    fn raise(self) -> PyErr {
        self.class()(self.to_string())
    }
}

impl Raise for io::Error {
    fn class(&self) -> fn(String) -> PyErr {
        if self.kind() == io::ErrorKind::NotFound { MissingFileError::new_err } else { FileError::new_err }
    }
}

impl Raise for Invalid {
    fn class(&self) -> fn(String) -> PyErr {
        SceneError::new_err
    }
}

impl Raise for LoadError {
    fn class(&self) -> fn(String) -> PyErr {
        match self {
            Self::Read { cause, .. } => cause.class(),
            Self::Referenced { error, .. } => error.class(),
            Self::Override { .. } | Self::UnknownCamera { .. } => UsageError::new_err,
            _ => SceneError::new_err,
        }
    }
}

impl Raise for RenderError {
    fn class(&self) -> fn(String) -> PyErr {
        match self {
            Self::Goal(_) | Self::Query { .. } => UsageError::new_err,
            Self::Mismatch(_) => CheckpointError::new_err,
            Self::Gpu(_) | Self::Memory { .. } | Self::Threads(_) => DeviceError::new_err,
            _ => SceneError::new_err,
        }
    }
}

impl Raise for output::Error {
    fn class(&self) -> fn(String) -> PyErr {
        if let Self::Write { cause, .. } = self { cause.class() } else { UsageError::new_err }
    }
}

impl Raise for checkpoint::ReadError {
    fn class(&self) -> fn(String) -> PyErr {
        if let Self::Io(cause) = self { cause.class() } else { CheckpointError::new_err }
    }
}

impl Raise for checkpoint::Error {
    fn class(&self) -> fn(String) -> PyErr {
        match self {
            Self::Read { cause, .. } => cause.class(),
            Self::Write(cause) => cause.class(),
            _ => CheckpointError::new_err,
        }
    }
}

impl Raise for etendue::DenoiseError {
    fn class(&self) -> fn(String) -> PyErr {
        DenoiseError::new_err
    }
}

pub fn warn(py: Python<'_>, warnings: impl IntoIterator<Item = String>) -> PyResult<()> {
    warnings.into_iter().try_for_each(|warning| py.import("etendue.errors")?.call_method1("warn", (warning,)).map(drop))
}
