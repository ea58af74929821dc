//! Statements, and their parameters by type.

use std::cell::Cell;
use std::fmt;
use std::rc::Rc;

use etendue_scene::did_you_mean;
use glam::{DVec3, Vec3};

use super::lexer::Lexer;
use crate::text::quote;
use crate::{Error, Location};

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Type {
    Integer,
    /// Also points, vectors and normals.
    Float,
    Bool,
    String,
    Texture,
    Rgb,
    Xyz,
    Blackbody,
    Spectrum,
}

const TYPES: [(&str, Type); 18] = [
    ("integer", Type::Integer),
    ("float", Type::Float),
    ("point", Type::Float),
    ("point2", Type::Float),
    ("point3", Type::Float),
    ("vector", Type::Float),
    ("vector2", Type::Float),
    ("vector3", Type::Float),
    ("normal", Type::Float),
    ("normal3", Type::Float),
    ("bool", Type::Bool),
    ("string", Type::String),
    ("texture", Type::Texture),
    ("rgb", Type::Rgb),
    ("color", Type::Rgb),
    ("xyz", Type::Xyz),
    ("blackbody", Type::Blackbody),
    ("spectrum", Type::Spectrum),
];

pub enum Values {
    Integers(Vec<i32>),
    Floats(Vec<f32>),
    Texts(Vec<String>),
}

/// A name and its values, such as `"float fov" [30]`.
pub struct Parameter {
    pub name: String,
    pub kind: Type,
    pub values: Values,
    pub location: Location,
    /// The float and the colour texture that its text named where it was written.
    pub textures: [Option<usize>; 2],
    pub is_read: Cell<bool>,
}

impl Parameter {
    pub fn read(lexer: &mut Lexer<'_>) -> Result<Self, Error> {
        let (location, declaration) = (lexer.location(), lexer.string()?);
        let mut words = declaration.split_whitespace();
        let (Some(kind), Some(name), None) = (words.next(), words.next(), words.next()) else {
            return Err(location.error(format!("expected a parameter's type and name, found {}", quote(declaration))));
        };
        let Some(&(_, kind)) = TYPES.iter().find(|(known, _)| *known == kind) else {
            let hint = did_you_mean(kind, TYPES.iter().map(|(known, _)| *known));
            return Err(location.error(format!("there is no parameter type {}{hint}", quote(kind))));
        };
        let word = |lexer: &mut Lexer<'_>| match lexer.peek() {
            Some(b'"') => lexer.string(),
            Some(b't' | b'f' | b'T' | b'F') => Ok(String::from_utf8_lossy(lexer.word()).into_owned()),
            _ => Err(lexer.expected("true or false")),
        };
        let values = match kind {
            Type::Integer => Values::Integers(lexer.values(Lexer::integer)?),
            Type::Bool => Values::Texts(lexer.values(word)?),
            Type::String | Type::Texture => Values::Texts(lexer.values(Lexer::string)?),
            Type::Spectrum if lexer.is_at_strings() => Values::Texts(lexer.values(Lexer::string)?),
            _ => Values::Floats(lexer.values(Lexer::float)?),
        };
        Ok(Self { name: name.to_owned(), kind, values, location, textures: [None; 2], is_read: Cell::new(false) })
    }

    pub fn expected(&self, what: &str) -> Error {
        self.location.error(format!("{} must be {what}", quote(&self.name)))
    }

    pub fn floats(&self) -> &[f32] {
        if let Values::Floats(floats) = &self.values { floats } else { &[] }
    }

    pub fn texts(&self) -> &[String] {
        if let Values::Texts(texts) = &self.values { texts } else { &[] }
    }

    pub fn number(&self) -> Option<f32> {
        match (&self.values, self.floats()) {
            (Values::Integers(integers), _) if integers.len() == 1 => Some(integers[0] as f32),
            (_, &[number]) if self.kind == Type::Float => Some(number),
            _ => None,
        }
    }

    pub fn text(&self) -> Option<&str> {
        if let [text] = self.texts() { Some(text) } else { None }
    }
}

/// A directive with a kind and parameters, such as `Shape "sphere" "float radius" 2`.
#[derive(Clone)]
pub struct Statement {
    /// What it makes, in the words of a message.
    pub subject: &'static str,
    pub kind: String,
    pub location: Location,
    pub parameters: Vec<Rc<Parameter>>,
}

impl Statement {
    /// Takes a parameter. Of several with the name, the last counts.
    pub fn get(&self, name: &str) -> Option<&Rc<Parameter>> {
        let named = self.parameters.iter().filter(|parameter| parameter.name == name);
        named.fold(None, |_, parameter| {
            parameter.is_read.set(true);
            Some(parameter)
        })
    }

    /// The first of some names that is given, or else the first.
    pub fn either<'a>(&self, names: &[&'a str]) -> &'a str {
        names.iter().rev().fold(names[0], |found, name| if self.get(name).is_some() { name } else { found })
    }

    /// Marks parameters that do not change the picture as read.
    pub fn pass_over(&self, names: &[&str]) {
        for name in names {
            self.get(name);
        }
    }

    pub fn pass_over_all(&self) {
        self.parameters.iter().for_each(|parameter| parameter.is_read.set(true));
    }

    pub fn unread(&self) -> impl Iterator<Item = &Rc<Parameter>> {
        self.parameters.iter().filter(|parameter| !parameter.is_read.get())
    }

    fn typed<'a, T>(
        &'a self,
        name: &str,
        what: &str,
        cast: impl Fn(&'a Parameter) -> Option<T>,
    ) -> Result<Option<T>, Error> {
        self.get(name).map(|parameter| cast(parameter).ok_or_else(|| parameter.expected(what))).transpose()
    }

    pub fn optional_float(&self, name: &str) -> Result<Option<f32>, Error> {
        self.typed(name, "one float", Parameter::number)
    }

    pub fn float(&self, name: &str, default: f32) -> Result<f32, Error> {
        Ok(self.optional_float(name)?.unwrap_or(default))
    }

    pub fn count(&self, name: &str, default: u32) -> Result<u32, Error> {
        let whole = |parameter: &Parameter| parameter.number().filter(|number| number.fract() == 0.0 && *number >= 0.0);
        Ok(self.typed(name, "one integer, 0 or more", whole)?.map_or(default, |number| number as u32))
    }

    pub fn boolean(&self, name: &str, default: bool) -> Result<bool, Error> {
        let cast = |parameter: &Parameter| parameter.text()?.to_lowercase().parse().ok();
        Ok(self.typed(name, "true or false", cast)?.unwrap_or(default))
    }

    /// As in pbrt, an empty string counts as none.
    pub fn text(&self, name: &str) -> Result<Option<&str>, Error> {
        Ok(self.typed(name, "one string", Parameter::text)?.filter(|text| !text.is_empty()))
    }

    pub fn array<const N: usize>(&self, name: &str) -> Result<Option<[f32; N]>, Error> {
        self.typed(name, &format!("{N} floats"), |parameter| parameter.floats().try_into().ok())
    }

    pub fn point(&self, name: &str, default: DVec3) -> Result<DVec3, Error> {
        Ok(self.array(name)?.map_or(default, |point| Vec3::from(point).as_dvec3()))
    }

    /// A list of tuples, by default empty.
    pub fn floats<const N: usize>(&self, name: &str) -> Result<&[[f32; N]], Error> {
        let tuples = self.typed(name, &format!("a list of floats, {N} for each item"), |parameter| {
            if let Values::Floats(floats) = &parameter.values { tuples(floats) } else { None }
        });
        Ok(tuples?.unwrap_or_default())
    }

    /// A list of tuples, by default empty.
    pub fn integers<const N: usize>(&self, name: &str) -> Result<&[[i32; N]], Error> {
        let tuples = self.typed(name, &format!("a list of integers, {N} for each item"), |parameter| {
            if let Values::Integers(integers) = &parameter.values { tuples(integers) } else { None }
        });
        Ok(tuples?.unwrap_or_default())
    }

    pub fn needs(&self, what: &str) -> Error {
        self.location.error(format!("{self} needs {what}"))
    }

    /// The error for a kind that is not among those `known`.
    pub fn unsupported(&self, known: &[&str]) -> Error {
        self.location.error(format!("{self} is not supported{}", did_you_mean(&self.kind, known.iter().copied())))
    }
}

fn tuples<T, const N: usize>(values: &[T]) -> Option<&[[T; N]]> {
    let (tuples, rest) = values.as_chunks();
    rest.is_empty().then_some(tuples)
}

impl fmt::Display for Statement {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "the {} {}", self.subject, quote(&self.kind))
    }
}
