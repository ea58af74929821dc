//! Turns the errors of serde and TOML into a key and words that a scene's author knows.

use serde::de::{DeserializeOwned, Unexpected};
use serde_path_to_error::Segment;
use toml::Value;

use crate::{Invalid, Key, did_you_mean};

pub const UNKNOWN_KEY: &str = "unknown key";

pub fn decode<T: DeserializeOwned>(value: &Value) -> Result<T, Invalid> {
    serde_path_to_error::deserialize(value.clone()).map_err(|error| {
        let (mut key, mut value) = (Key::default(), value);
        for segment in error.path() {
            let (part, inner) = match segment {
                Segment::Seq { index } => (index.to_string(), value.get(index)),
                Segment::Map { key: name } | Segment::Enum { variant: name } => (name.clone(), value.get(name)),
                Segment::Unknown => break,
            };
            let Some(inner) = inner else { break };
            (key, value) = (key.join(part), inner);
        }
        // Serde's path stops at a value that it had to read ahead, such as a table with a `type`.
        let message = error.inner().message();
        let mut suspects = Vec::new();
        find_suspects(value, &mut key, message, &mut suspects);
        Invalid { key: <[Key; 1]>::try_from(suspects).map_or(key, |[only]| only), cause: reword(message) }
    })
}

/// Collects up to two values inside `value` that `message` could be about.
fn find_suspects(value: &Value, key: &mut Key, message: &str, suspects: &mut Vec<Key>) {
    let items = value.as_array().into_iter().flatten().enumerate().map(|(index, item)| (index.to_string(), item));
    let entries = value.as_table().into_iter().flatten().map(|(name, entry)| (name.clone(), entry));
    for (part, inner) in items.chain(entries) {
        if suspects.len() >= 2 {
            return;
        }
        let described = describes(message, &part, inner);
        key.0.push(part);
        suspects.extend(described.then(|| key.clone()));
        find_suspects(inner, key, message, suspects);
        key.0.pop();
    }
}

fn describes(message: &str, name: &str, value: &Value) -> bool {
    if message.starts_with("unknown ") {
        let word = quoted(message).next();
        return word == Some(name) || word.is_some() && word == value.as_str();
    }
    let found = match value {
        Value::Array(items) if message.starts_with(&format!("invalid length {},", items.len())) => return true,
        Value::Array(_) => Unexpected::Seq,
        Value::Table(_) => Unexpected::Map,
        Value::String(text) => Unexpected::Str(text),
        Value::Integer(number) => Unexpected::Signed(*number),
        Value::Float(number) => Unexpected::Float(*number),
        Value::Boolean(truth) => Unexpected::Bool(*truth),
        Value::Datetime(_) => return false,
    };
    message.contains(&format!(": {found}, expected"))
}

/// The words that stand in backquotes.
pub fn quoted(message: &str) -> impl Iterator<Item = &str> {
    message.split('`').skip(1).step_by(2)
}

fn reword(message: &str) -> String {
    for (start, replacement) in [("unknown field", UNKNOWN_KEY), ("unknown variant", "unknown name")] {
        if message.starts_with(start) {
            let words: Vec<&str> = quoted(message).collect();
            let Some((word, known)) = words.split_first() else { break };
            let mut hint = did_you_mean(word, known.iter().copied().filter(|name| name != word));
            if hint.is_empty() && !known.is_empty() {
                hint = format!("; the choices are `{}`", known.join("`, `"));
            }
            return format!("{replacement} `{word}`{hint}");
        }
    }
    const PLAINER: [(&str, &str); 17] = [
        ("missing field", "missing key"),
        ("invalid type: unit variant, expected string only", "expected a name in quotes"),
        ("invalid type: map", "found a table"),
        ("invalid type: sequence", "found a list"),
        ("invalid type:", "found the"),
        ("invalid value:", "found the"),
        ("invalid length", "found a list of length"),
        ("floating point", "number"),
        ("expected a map", "expected a table"),
        ("a sequence", "a list"),
        ("f32 values", "numbers"),
        ("f64 values", "numbers"),
        ("expected f32", "expected a number"),
        ("expected f64", "expected a number"),
        ("expected u32", "expected a whole number from 0 to 4294967295"),
        ("expected struct", "expected a table:"),
        (
            "wanted exactly 1 element, more than 1 element",
            "a table holds one step, as in [{ scale = 2 }, { rotate_y = 90 }]",
        ),
    ];
    PLAINER.iter().fold(message.to_owned(), |message, (jargon, plain)| message.replace(jargon, plain))
}

pub fn syntax(error: &toml::de::Error) -> String {
    let message = error.message();
    let in_escape = message.contains("escape") || message.contains("unicode");
    let hint = if in_escape { "; write a path with backslashes in 'single quotes'" } else { "" };
    format!("bad TOML: {message}{hint}")
}
