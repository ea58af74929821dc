//! Plugins, and their properties by type.

use std::cell::Cell;
use std::fmt;

use etendue_scene::did_you_mean;
use glam::{DAffine3, DVec3};

use super::value::Value;
use crate::text::quote;
use crate::{Error, Location};

/// An element such as `<bsdf type="diffuse">`.
pub struct Plugin {
    pub tag: String,
    /// The `type` attribute.
    pub kind: String,
    pub id: Option<String>,
    pub location: Location,
    /// Whether its file is of a version before 2.
    pub is_old: bool,
    pub properties: Vec<Property>,
    /// Whether any property was asked for.
    pub used: Cell<bool>,
}

pub struct Property {
    /// In snake case; empty for an unnamed plugin.
    pub name: String,
    pub value: Value,
    pub location: Location,
    pub read: Cell<bool>,
}

impl Property {
    pub fn new(name: String, value: Value, location: Location) -> Self {
        Self { name, value, location, read: Cell::new(false) }
    }

    pub fn expected(&self, what: &str) -> Error {
        self.location.error(format!("{} must be {what}", quote(&self.name)))
    }
}

impl Plugin {
    pub fn new(tag: &str, kind: &str, id: Option<&str>, location: Location, is_old: bool) -> Self {
        let (tag, kind, id) = (tag.to_owned(), kind.trim().to_lowercase(), id.map(str::to_owned));
        Self { tag, kind, id, location, is_old, properties: Vec::new(), used: Cell::new(false) }
    }

    /// Takes a property. If the name is given twice, the last counts and the others stay unread.
    pub fn get(&self, name: &str) -> Option<&Property> {
        self.used.set(true);
        self.properties.iter().rfind(|property| property.name == name).inspect(|property| property.read.set(true))
    }

    /// Marks properties that do not change the picture as read.
    pub fn pass_over(&self, names: &[&str]) {
        for name in names {
            self.get(name);
        }
    }

    /// Marks every property as read, once a warning has covered the whole plugin.
    pub fn pass_over_all(&self) {
        self.properties.iter().for_each(|property| property.read.set(true));
    }

    fn typed<'a, T>(
        &'a self,
        name: &str,
        what: &str,
        cast: impl Fn(&'a Value) -> Option<T>,
    ) -> Result<Option<T>, Error> {
        self.get(name).map(|property| cast(&property.value).ok_or_else(|| property.expected(what))).transpose()
    }

    pub fn boolean(&self, name: &str) -> Result<Option<bool>, Error> {
        self.typed(name, "a <boolean>", |value| if let Value::Boolean(value) = value { Some(*value) } else { None })
    }

    pub fn float(&self, name: &str) -> Result<Option<f32>, Error> {
        self.typed(name, "a <float>", |value| if let Value::Number(value) = value { Some(*value as f32) } else { None })
    }

    /// A whole number that fits `T`.
    pub fn integer<T: TryFrom<i64>>(&self, name: &str) -> Result<Option<T>, Error> {
        self.typed(name, "an <integer> in its range", |value| match value {
            Value::Number(value) if value.fract() == 0.0 => (*value as i64).try_into().ok(),
            _ => None,
        })
    }

    pub fn text(&self, name: &str) -> Result<Option<&str>, Error> {
        self.typed(name, "a <string>", |value| if let Value::Text(text) = value { Some(text.as_str()) } else { None })
    }

    pub fn vector(&self, name: &str) -> Result<Option<DVec3>, Error> {
        self.typed(name, "a <point> or <vector>", |value| if let Value::Vector(v) = value { Some(*v) } else { None })
    }

    /// A transform, by default the identity.
    pub fn transform(&self, name: &str) -> Result<DAffine3, Error> {
        let cast = |value: &Value| if let Value::Transform(matrix) = value { Some(**matrix) } else { None };
        Ok(self.typed(name, "a <transform>", cast)?.unwrap_or_default())
    }

    /// The value that goes with a string property, whatever its letter case.
    pub fn choice<T: Copy>(&self, name: &str, choices: &[(&str, T)]) -> Result<Option<T>, Error> {
        let names: Vec<&str> = choices.iter().map(|(name, _)| *name).collect();
        self.typed(name, &format!("one of {}", names.join(", ")), |value| {
            let Value::Text(text) = value else { return None };
            choices.iter().find(|(name, _)| name.eq_ignore_ascii_case(text.trim())).map(|(_, choice)| *choice)
        })
    }

    pub fn needs(&self, what: &str) -> Error {
        self.location.error(format!("{self} needs {what}"))
    }

    /// The error for a type that is not among those `known`.
    pub fn unsupported(&self, known: &[&str]) -> Error {
        let hint = match did_you_mean(&self.kind, known.iter().copied()) {
            hint if hint.is_empty() && !known.is_empty() => format!("; the supported types are {}", known.join(", ")),
            hint => hint,
        };
        self.location.error(format!("{self} is not supported{hint}"))
    }
}

impl fmt::Display for Plugin {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if self.kind.is_empty() {
            write!(f, "the {}", self.tag)
        } else {
            write!(f, "the {} {}", self.tag, quote(&self.kind))
        }
    }
}
