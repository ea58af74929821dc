//! The native TOML format, which the scene crate parses.

use std::path::Path;

use etendue_scene::{Key, Scene, line_of};

use crate::{Error, Imported, Location, Position, text};

pub fn import(path: &Path) -> Result<Imported, Error> {
    let text = text::read_text(path)?;
    let scene = Scene::from_toml(&text).map_err(|error| Position::Line(error.line).fault(error.cause).in_file(path))?;
    let path = path.to_owned();
    let locate = move |key: &Key| Location::new(&path, line_of(&text, key).map_or(Position::Whole, Position::Line));
    Ok(Imported::scene(scene, Vec::new(), locate))
}
