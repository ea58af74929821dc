//! An asset is a file name, or a table with the data itself.

use serde::de::{DeserializeOwned, Error, Unexpected};
use serde::{Deserialize, Deserializer, Serialize, Serializer};
use toml::Value;

use super::read;
use crate::Asset;

impl<T: Serialize> Serialize for Asset<T> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        match &self.data {
            Some(data) if self.path.as_os_str().is_empty() => T::serialize(data, serializer),
            _ => self.path.serialize(serializer),
        }
    }
}

impl<'de, T: DeserializeOwned> Deserialize<'de> for Asset<T> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        match Value::deserialize(deserializer)? {
            data @ Value::Table(_) => read::<T, _>(data).map(Self::from),
            // "textures\new.png" is good TOML, but holds a line feed.
            Value::String(path) if path.contains(char::is_control) => Err(Error::invalid_value(
                Unexpected::Str(&path),
                &"a file name; write one with backslashes in 'single quotes'",
            )),
            path => read::<String, _>(path).map(Self::file),
        }
    }
}
