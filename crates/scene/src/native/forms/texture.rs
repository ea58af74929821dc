//! A colour is a number or three. A texture is a colour, the name of an image, or a table.

use schemars::JsonSchema;
use serde::{Deserialize, Deserializer, Serialize, Serializer};
use toml::{Table, Value};

use super::{one_or_each, read};
use crate::native::schema;
use crate::{Color, Texture};

impl Serialize for Color {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        if *self == Self::grey(self.0[0]) { self.0[0].serialize(serializer) } else { self.0.serialize(serializer) }
    }
}

impl<'de> Deserialize<'de> for Color {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        one_or_each::<_, _, f32, 3>(deserializer).map(Self)
    }
}

/// The textures that are tables, borrowed for writing and owned for reading.
#[derive(Serialize, Deserialize, JsonSchema)]
#[serde(tag = "type", rename_all = "snake_case")]
#[schemars(rename = "TextureTable", transform = schema::default_type("image"))]
pub enum Tagged<I, C, S, F, P, M, T, V> {
    Image(I),
    Checkerboard(C),
    SolidCheckerboard(S),
    Mandelbrot(F),
    Julia(F),
    Product(P),
    Mix(M),
    Threshold(T),
    VertexColor(V),
}

impl Serialize for Texture {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        match self {
            Self::Constant(color) => return color.serialize(serializer),
            Self::Image(image) => Tagged::Image(image),
            Self::Checkerboard(board) => Tagged::Checkerboard(board),
            Self::SolidCheckerboard(board) => Tagged::SolidCheckerboard(board),
            Self::Mandelbrot(set) => Tagged::Mandelbrot(set),
            Self::Julia(set) => Tagged::Julia(set),
            Self::Product(product) => Tagged::Product(product),
            Self::Mix(mix) => Tagged::Mix(mix),
            Self::Threshold(threshold) => Tagged::Threshold(threshold),
            Self::VertexColor(colors) => Tagged::VertexColor(colors),
        }
        .serialize(serializer)
    }
}

impl<'de> Deserialize<'de> for Texture {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let mut value = Value::deserialize(deserializer)?;
        if spell_out(&mut value).is_none() {
            return read(value).map(Self::Constant);
        }
        Ok(match read(value)? {
            Tagged::Image(image) => Self::Image(image),
            Tagged::Checkerboard(board) => Self::Checkerboard(board),
            Tagged::SolidCheckerboard(board) => Self::SolidCheckerboard(board),
            Tagged::Mandelbrot(set) => Self::Mandelbrot(set),
            Tagged::Julia(set) => Self::Julia(set),
            Tagged::Product(product) => Self::Product(product),
            Tagged::Mix(mix) => Self::Mix(mix),
            Tagged::Threshold(threshold) => Self::Threshold(threshold),
            Tagged::VertexColor(colors) => Self::VertexColor(colors),
        })
    }
}

/// Makes any texture but a constant a table with a type.
fn spell_out(value: &mut Value) -> Option<&mut Table> {
    if value.is_str() {
        *value = Table::from_iter([("image".to_owned(), value.clone())]).into();
    }
    let table = value.as_table_mut()?;
    table.entry("type").or_insert("image".into());
    Some(table)
}

/// A texture of numbers, not colours: its images are raw by default.
pub fn data<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Texture, D::Error> {
    let mut value = Value::deserialize(deserializer)?;
    default_to_raw(&mut value);
    read(value)
}

pub fn some_data<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Option<Texture>, D::Error> {
    data(deserializer).map(Some)
}

fn default_to_raw(value: &mut Value) {
    let Some(table) = spell_out(value) else { return };
    if table["type"].as_str() == Some("image") {
        table.entry("raw").or_insert(true.into());
    }
    table
        .iter_mut()
        .filter(|(key, _)| matches!(key.as_str(), "even" | "odd" | "inside" | "outside" | "first" | "second"))
        .for_each(|(_, part)| default_to_raw(part));
}
