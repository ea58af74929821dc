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

/// A key as a walk through the scene holds it: on the stack, with borrowed parts.
#[derive(Debug)]
pub struct Place<'a> {
    owner: Option<&'a Place<'a>>,
    part: Part<'a>,
}

#[derive(Debug)]
enum Part<'a> {
    Name(&'a str),
    Index(usize),
}

impl<'a> Place<'a> {
    pub(crate) fn of(section: &'a str) -> Self {
        Self { owner: None, part: Part::Name(section) }
    }

    pub(crate) fn join(&'a self, name: &'a str) -> Self {
        Self { owner: Some(self), part: Part::Name(name) }
    }

    pub(crate) fn at(&'a self, index: usize) -> Self {
        Self { owner: Some(self), part: Part::Index(index) }
    }

    /// Whether its first part is that of `key`.
    pub fn shares_section_with(&self, key: &Key) -> bool {
        match self.owner {
            Some(owner) => owner.shares_section_with(key),
            None => matches!((&self.part, key.0.first()), (Part::Name(own), Some(other)) if own == other),
        }
    }

    /// Spells it out.
    pub fn key(&self) -> Key {
        let mut key = self.owner.map(Self::key).unwrap_or_default();
        key.0.push(match self.part {
            Part::Name(name) => name.to_owned(),
            Part::Index(index) => index.to_string(),
        });
        key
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

    #[cold]
    fn inside(mut self, part: String) -> Self {
        self.key.0.insert(0, part);
        self
    }
}

/// Builds an error's key on its way out, so that success costs nothing.
pub(crate) trait Within {
    fn within(self, part: impl ToString) -> Self;
}

impl<T> Within for Result<T, Invalid> {
    #[inline]
    fn within(self, part: impl ToString) -> Self {
        self.map_err(|error| error.inside(part.to_string()))
    }
}
