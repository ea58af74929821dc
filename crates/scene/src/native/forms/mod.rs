//! The several ways to write one value. Each reads a generic value first, then chooses by its kind.

mod asset;
pub mod calendar;
pub mod material;
pub mod seed;
pub mod shape;
pub mod texture;
pub mod uv_transform;

use serde::de::{DeserializeOwned, Error};
use serde::{Deserialize, Deserializer};
use toml::Value;

/// Reads `value` as a `T` for an outer deserializer.
fn read<T: DeserializeOwned, E: Error>(value: impl Into<Value>) -> Result<T, E> {
    T::deserialize(value.into()).map_err(|error| E::custom(error.message()))
}

/// `N` numbers, or one that stands for all.
pub fn one_or_each<'de, D, T, V, const N: usize>(deserializer: D) -> Result<T, D::Error>
where
    D: Deserializer<'de>,
    T: From<[V; N]>,
    V: DeserializeOwned + Copy,
{
    let numbers: [V; N] = match Value::deserialize(deserializer)? {
        list @ Value::Array(_) => read::<Vec<V>, _>(list)?
            .try_into()
            .map_err(|list: Vec<V>| Error::invalid_length(list.len(), &format!("one number or {N}").as_str()))?,
        one => [read(one)?; N],
    };
    Ok(numbers.into())
}

/// A list of tables, or a single one.
pub fn one_or_list<'de, D: Deserializer<'de>, T: DeserializeOwned>(deserializer: D) -> Result<Vec<T>, D::Error> {
    match Value::deserialize(deserializer)? {
        one @ Value::Table(_) => read(vec![one]),
        list => read(list),
    }
}

/// An affine matrix by rows, nested or flat, with or without its last row.
pub fn matrix<'de, D: Deserializer<'de>>(deserializer: D) -> Result<[[f64; 4]; 3], D::Error> {
    let value = Value::deserialize(deserializer)?;
    let nested = value.get(0).is_some_and(Value::is_array);
    let entries: Vec<f64> = if nested { read::<Vec<[f64; 4]>, _>(value)?.concat() } else { read(value)? };
    match entries.as_chunks() {
        (&[a, b, c] | &[a, b, c, [0.0, 0.0, 0.0, 1.0]], []) => Ok([a, b, c]),
        _ => Err(Error::custom("a matrix is three rows of four numbers, and may end in the row 0, 0, 0, 1")),
    }
}
