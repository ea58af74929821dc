//! The native TOML format. The scene's types derive most of it; `forms` adds the short ways to write them.

pub(crate) mod defaults;
mod explain;
pub(crate) mod forms;
mod pieces;
mod prune;
pub(crate) mod schema;
mod set;
mod write;

use toml::de::{DeTable, DeValue};
use toml::{Spanned, Table, Value};

use crate::key::Within;
use crate::{Invalid, Key, Scene};

const VERSION: i64 = 1;

/// A text that is not a scene.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("line {line}: {cause}")]
pub struct ParseError {
    /// Where the fault is, counted from 1.
    pub line: usize,
    /// What it is.
    pub cause: String,
}

/// A scene that TOML cannot hold, such as one with a path that is not Unicode.
#[derive(Debug, thiserror::Error)]
#[error(transparent)]
pub struct WriteError(toml::ser::Error);

impl Scene {
    /// Reads the native format. The files that it names are not loaded, and it is not validated.
    pub fn from_toml(text: &str) -> Result<Self, ParseError> {
        if let Some(scene) = pieces::read(text) {
            return Ok(scene);
        }
        let table = text.parse::<Table>().map_err(|error| ParseError {
            line: line_at(text, error.span().map_or(0, |span| span.start)),
            cause: explain::syntax(&error),
        })?;
        from_table(table).map_err(|invalid| ParseError {
            line: line_of(text, &invalid.key).unwrap_or(1),
            cause: invalid.to_string(),
        })
    }

    /// Writes the native format, without defaults. Assets are written as their paths or, if they have none, in full.
    pub fn to_toml(&self) -> Result<String, WriteError> {
        self.clone().into_toml()
    }

    /// As [`Scene::to_toml`], without a copy of the scene.
    pub fn into_toml(self) -> Result<String, WriteError> {
        write::scene(self).map_err(WriteError)
    }
}

fn from_table(mut table: Table) -> Result<Scene, Invalid> {
    match table.remove("version") {
        None | Some(Value::Integer(VERSION)) => {
            let has_camera = table.contains_key("camera");
            let mut scene: Scene = explain::decode(&Value::Table(table))?;
            if !has_camera && !scene.cameras.is_empty() {
                scene.camera = scene.cameras.remove(0);
            }
            Ok(scene)
        }
        Some(other) => {
            Err(Invalid::new(format!("this program reads version {VERSION}, not {other}"))).within("version")
        }
    }
}

/// The line of a native scene on which `key` is written or, if it is left out, the nearest value around it.
pub fn line_of(text: &str, key: &Key) -> Option<usize> {
    let document = DeTable::parse(text).ok()?;
    let root = Spanned::new(document.span(), DeValue::Table(document.into_inner()));
    let values = key.0.iter().scan(&root, |value, part| {
        *value = value.get_ref().get(part).or_else(|| value.get_ref().get(part.parse::<usize>().ok()?))?;
        Some(*value)
    });
    values.last().map(|value| line_at(text, value.span().start))
}

fn line_at(text: &str, offset: usize) -> usize {
    text.bytes().take(offset).filter(|&byte| byte == b'\n').count() + 1
}
