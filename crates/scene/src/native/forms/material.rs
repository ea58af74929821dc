//! Materials, metals and indices of refraction, each by name or in full.

use schemars::JsonSchema;
use serde::de::Error;
use serde::{Deserialize, Deserializer};
use toml::{Table, Value};

use super::read;
use crate::native::explain::quoted;
use crate::{Color, MaterialRef, Metal, Model, named_ior};

impl<'de> Deserialize<'de> for MaterialRef {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        match Value::deserialize(deserializer)? {
            Value::String(name) => Ok(Self::Named(name)),
            material => read(material).map(Self::Inline),
        }
    }
}

/// A complex index of refraction for each colour channel.
#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields, expecting = "the name of a metal, or a table with `eta` and `k`")]
pub struct Measured {
    eta: Color,
    k: Color,
}

impl<'de> Deserialize<'de> for Metal {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        match Value::deserialize(deserializer)? {
            Value::String(name) => Self::named(&name).map_err(Error::custom),
            table => read(table).map(|Measured { eta, k }| Self { eta, k }),
        }
    }
}

pub fn ior<'de, D: Deserializer<'de>>(deserializer: D) -> Result<f32, D::Error> {
    match Value::deserialize(deserializer)? {
        Value::String(name) => named_ior(&name).map_err(Error::custom),
        number => read(number),
    }
}

/// The keys of a material that are not its modifiers. The type is `diffuse` by default.
pub fn model<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Model, D::Error> {
    let mut table = Table::deserialize(deserializer)?;
    let kind: String = read(table.entry("type").or_insert("diffuse".into()).clone())?;
    let keys: Vec<String> = table.keys().cloned().collect();
    Model::deserialize(Value::Table(table)).map_err(|error| {
        let message = error.message();
        let is_own_key = |word: &str| keys.iter().any(|key| key == word);
        if !(message.starts_with("unknown field") && quoted(message).next().is_some_and(is_own_key)) {
            return Error::custom(message);
        }
        // Serde lists neither the modifiers nor, for a model with flattened fields, any key at all.
        let mut known = if quoted(message).nth(1).is_none() { keys_of(kind) } else { Vec::new() };
        known.extend(["type", "two_sided", "opacity", "relief"].map(String::from));
        Error::custom(format!("{message}, `{}`", known.join("`, `")))
    })
}

/// The keys that a model of this type is written with.
fn keys_of(kind: String) -> Vec<String> {
    let bare = Table::from_iter([("type".to_owned(), kind.into())]);
    let written = bare.try_into::<Model>().ok().and_then(|model| Table::try_from(model).ok());
    written.into_iter().flatten().map(|(key, _)| key).filter(|key| key != "type").collect()
}
