//! Paths to the values of a scene.

use std::fmt;

/// The path of a value in the native format, such as `objects.3.sphere.radius`.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct Key(pub Vec<String>);

impl Key {
    /// The key of a value inside this one.
    pub fn join(&self, part: impl ToString) -> Self {
        Self(self.0.iter().cloned().chain([part.to_string()]).collect())
    }

    /// Reads `a.b`, `a.0.b`, `a[0].b` and `a."b.c"`. There is no key if a quote is left open or no part is named.
    pub fn parse(text: &str) -> Option<Self> {
        let mut parts = Vec::new();
        let mut rest = text;
        loop {
            rest = rest.trim_start().trim_start_matches(['.', '[', ']']);
            let (part, after) = match rest.chars().next() {
                None => return (!parts.is_empty()).then_some(Self(parts)),
                Some(quote @ ('"' | '\'')) => rest[1..].split_once(quote)?,
                Some(_) => {
                    let (part, after) = rest.split_at(rest.find(['.', '[', ']']).unwrap_or(rest.len()));
                    (part.trim(), after)
                }
            };
            parts.push(part.to_owned());
            rest = after;
        }
    }
}

impl<const N: usize> From<[&str; N]> for Key {
    fn from(parts: [&str; N]) -> Self {
        Self(parts.map(str::to_owned).to_vec())
    }
}

impl fmt::Display for Key {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        for (index, part) in self.0.iter().enumerate() {
            let dot = if index == 0 { "" } else { "." };
            let quote = if part.is_empty() || part.contains(['.', '[', ']', ' ']) { "\"" } else { "" };
            write!(f, "{dot}{quote}{part}{quote}")?;
        }
        Ok(())
    }
}

/// A value that a scene cannot have.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{key}{}{cause}", if key.0.is_empty() { "" } else { ": " })]
pub struct Invalid {
    /// Where the value is.
    pub key: Key,
    /// What is wrong with it.
    pub cause: String,
}

impl Invalid {
    pub(crate) fn new(cause: impl ToString) -> Self {
        Self { key: Key::default(), cause: cause.to_string() }
    }
}

/// Builds an error's key on its way out, so that success costs nothing.
pub(crate) trait Within {
    fn within(self, part: impl ToString) -> Self;
}

impl<T> Within for Result<T, Invalid> {
    fn within(self, part: impl ToString) -> Self {
        self.map_err(|mut error| {
            error.key.0.insert(0, part.to_string());
            error
        })
    }
}
