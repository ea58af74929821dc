//! The statements of an MTL file.

use std::collections::BTreeMap;
use std::path::Path;

use etendue_scene::{Color, XYZ_TO_RGB};
use glam::Vec3;

use super::map::Map;
use crate::error::Fault;
use crate::mesh::cursor::Cursor;
use crate::text::quote;
use crate::{Error, Location};

const COLORS: [&str; 5] = ["ka", "kd", "ks", "ke", "tf"];
const NUMBERS: [&str; 12] = ["ns", "ni", "d", "tr", "illum", "pr", "pm", "ps", "pc", "pcr", "aniso", "anisor"];
/// What a picture can give, without `map_`.
const MAPS: [&str; 15] =
    ["ka", "kd", "ks", "ke", "ns", "d", "tr", "pr", "pm", "ps", "pc", "pcr", "bump", "norm", "refl"];

/// One material. Its statements are known by their keywords in lower case.
pub struct Entry {
    pub name: String,
    pub location: Location,
    /// Whether Blender wrote it, which gives some keywords its own meaning.
    pub is_blenders: bool,
    values: BTreeMap<String, Color>,
    pub maps: BTreeMap<String, Map>,
    /// The statements that have no effect, with their places.
    pub ignored: Vec<(String, Location)>,
}

impl Entry {
    pub fn new(name: String, location: Location, is_blenders: bool) -> Self {
        Self { name, location, is_blenders, values: BTreeMap::new(), maps: BTreeMap::new(), ignored: Vec::new() }
    }

    pub fn color(&self, keyword: &str) -> Option<Color> {
        self.values.get(keyword).copied()
    }

    pub fn number(&self, keyword: &str) -> Option<f32> {
        self.color(keyword).map(|color| color.0[0])
    }

    pub fn has(&self, keyword: &str) -> bool {
        self.values.contains_key(keyword) || self.maps.contains_key(keyword)
    }

    fn statement(&mut self, word: &[u8], cursor: &mut Cursor<'_>, location: Location) -> Result<(), Fault> {
        let keyword = String::from_utf8_lossy(word).to_lowercase();
        let (is_map, keyword) = match keyword.strip_prefix("map_").unwrap_or(&keyword) {
            "norm" | "normal" | "kn" => (true, "norm"),
            "bump" => (true, "bump"),
            "opacity" => (true, "d"),
            "kt" => (false, "tf"),
            rest => (rest != keyword, rest),
        };
        // `refl`, without `map_`, is an environment map, whose work the rays do.
        if is_map && MAPS.contains(&keyword) {
            self.maps.extend(Map::parse(&cursor.name().name, location).map(|map| (keyword.to_owned(), map)));
        } else if !is_map && (COLORS.contains(&keyword) || NUMBERS.contains(&keyword)) {
            match value(cursor, COLORS.contains(&keyword))? {
                Some(value) => drop(self.values.insert(keyword.to_owned(), value)),
                None => self.ignored.push((format!("{} without numbers", quote(word)), location)),
            }
        } else if !matches!(keyword, "" | "sharpness" | "aat" | "refl") {
            self.ignored.push((quote(word), location));
        }
        Ok(())
    }
}

pub fn parse(text: &str, path: &Path) -> Result<Vec<Entry>, Error> {
    let is_blenders = text.trim_start().starts_with("# Blender");
    let (mut cursor, mut entries) = (Cursor::new(text.as_bytes()), Vec::<Entry>::new());
    let file = Location::new(path, cursor.position());
    while !cursor.rest.is_empty() {
        let (word, location) = (cursor.word(), Location { position: cursor.position(), ..file.clone() });
        if word.eq_ignore_ascii_case(b"newmtl") {
            entries.push(Entry::new(cursor.name().name, location, is_blenders));
        } else if let Some(entry) = entries.last_mut() {
            entry.statement(word, &mut cursor, location).map_err(|fault| fault.in_file(path))?;
        }
        cursor.next_line();
    }
    Ok(entries)
}

/// One number or three; nothing for a spectrum's file. What is negative becomes 0.
fn value(cursor: &mut Cursor<'_>, is_color: bool) -> Result<Option<Color>, Fault> {
    cursor.has_more();
    let is_xyz = cursor.rest.starts_with(b"xyz");
    if is_xyz || cursor.rest.starts_with(b"-halo") {
        cursor.word();
    }
    if !cursor.has_more() || cursor.rest.starts_with(b"spectral") {
        return Ok(None);
    }
    let first = cursor.float()?;
    let given = if is_color && cursor.has_more() {
        Vec3::new(first, cursor.float()?, cursor.float()?)
    } else {
        Vec3::splat(first)
    };
    let color = if is_xyz { (XYZ_TO_RGB * given.as_dvec3()).as_vec3() } else { given };
    if !color.is_finite() {
        return Err(cursor.fault("the value is not finite"));
    }
    Ok(Some(Color(color.max(Vec3::ZERO).into())))
}
