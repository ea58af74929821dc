//! A seed is a whole number, in quotes if it is past TOML's 63 bits.

use serde::de::Error;
use serde::{Deserialize, Deserializer, Serializer};
use toml::Value;

pub fn serialize<S: Serializer>(seed: &u64, serializer: S) -> Result<S::Ok, S::Error> {
    match i64::try_from(*seed) {
        Ok(seed) => serializer.serialize_i64(seed),
        Err(_) => serializer.collect_str(seed),
    }
}

pub fn deserialize<'de, D: Deserializer<'de>>(deserializer: D) -> Result<u64, D::Error> {
    let seed = match Value::deserialize(deserializer)? {
        Value::Integer(seed) => seed.try_into().ok(),
        Value::String(digits) => digits.parse().ok(),
        _ => None,
    };
    seed.ok_or_else(|| Error::custom(format!("expected a whole number from 0 to {}", u64::MAX)))
}
