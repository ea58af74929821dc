//! The tokens of pbrt's files: words, strings and brackets.

use std::path::Path;
use std::sync::Arc;

use crate::text::quote;
use crate::{Error, Location, Position};

#[derive(Clone)]
pub struct Lexer<'a> {
    rest: &'a [u8],
    file: Arc<Path>,
    line: usize,
}

impl<'a> Lexer<'a> {
    pub fn new(text: &'a str, file: &Path) -> Self {
        Self { rest: text.as_bytes(), file: file.into(), line: 1 }
    }

    /// The place of the next token.
    pub fn location(&mut self) -> Location {
        self.peek();
        Location { file: self.file.clone(), position: Position::Line(self.line) }
    }

    /// The first byte of the next token.
    #[inline]
    pub fn peek(&mut self) -> Option<u8> {
        loop {
            match self.rest {
                [b'\r', b'\n', rest @ ..] | [b'\r' | b'\n', rest @ ..] => {
                    (self.rest, self.line) = (rest, self.line + 1)
                }
                // Files that were joined may have a byte order mark in the middle.
                [..=b' ', rest @ ..] | [0xef, 0xbb, 0xbf, rest @ ..] | [0xc2, 0xa0, rest @ ..] => self.rest = rest,
                [b'#', rest @ ..] => self.rest = &rest[memchr::memchr2(b'\r', b'\n', rest).unwrap_or(rest.len())..],
                rest => return rest.first().copied(),
            }
        }
    }

    /// Steps over `byte` if it is next.
    #[inline]
    pub fn skip(&mut self, byte: u8) -> bool {
        let is_next = self.peek() == Some(byte);
        self.rest = &self.rest[usize::from(is_next)..];
        is_next
    }

    /// Whether a string, or a list that starts with one, is next.
    pub fn is_at_strings(&self) -> bool {
        let mut ahead = self.clone();
        ahead.skip(b'[');
        ahead.skip(b'"')
    }

    /// The next word or single mark; nothing at the end of the file.
    pub fn word(&mut self) -> &'a [u8] {
        self.peek();
        let length = (1..self.rest.len()).find(|&at| ends_word(&self.rest[at..]) || ends_word(self.rest));
        let word;
        (word, self.rest) = self.rest.split_at(length.unwrap_or(self.rest.len()));
        word
    }

    /// An error that quotes the next word.
    #[cold]
    pub fn expected(&mut self, what: &str) -> Error {
        let location = self.location();
        let found = match self.word() {
            [] => "the end of the file".into(),
            b"\"" => "a string".into(),
            word if word.contains(&b',') => format!("{}; write decimals with a point, and no commas", quote(word)),
            word => quote(word),
        };
        location.error(format!("expected {what}, found {found}"))
    }

    /// Only `\\` and the quotes are escapes. No name holds a control character, so `\n` is part of a Windows path.
    pub fn string(&mut self) -> Result<String, Error> {
        if !self.skip(b'"') {
            return Err(self.expected("a string in double quotes"));
        }
        let (mut text, mut rest) = (Vec::new(), self.rest);
        loop {
            rest = match rest {
                [b'"', rest @ ..] => {
                    self.rest = rest;
                    return Ok(String::from_utf8_lossy(&text).into_owned());
                }
                [] | [b'\r' | b'\n', ..] => {
                    return Err(Position::Line(self.line).fault("a string is not closed").in_file(&self.file));
                }
                [b'\\', byte @ (b'\\' | b'"' | b'\''), rest @ ..] | [byte, rest @ ..] => {
                    text.push(*byte);
                    rest
                }
            }
        }
    }

    #[inline]
    pub fn float<T: fast_float2::FastFloat + Into<f64>>(&mut self) -> Result<T, Error> {
        self.peek();
        match fast_float2::parse_partial::<T, _>(self.rest) {
            Ok((value, length)) if ends_word(&self.rest[length..]) && value.into().abs() <= f32::MAX.into() => {
                self.rest = &self.rest[length..];
                Ok(value)
            }
            _ => Err(self.expected("a finite number")),
        }
    }

    #[inline]
    pub fn integer(&mut self) -> Result<i32, Error> {
        self.peek();
        let (mut value, mut length) = (0, 0);
        while let (Some(digit @ b'0'..=b'9'), 0..9) = (self.rest.get(length), length) {
            (value, length) = (value * 10 + i32::from(digit - b'0'), length + 1);
        }
        if length > 0 && ends_word(&self.rest[length..]) {
            self.rest = &self.rest[length..];
            return Ok(value);
        }
        let start = self.rest;
        let whole = self.float::<f64>().ok().filter(|&value| value == f64::from(value as i32));
        whole.map(|value| value as i32).ok_or_else(|| {
            self.rest = start;
            self.expected("a whole number of 32 bits")
        })
    }

    /// One value, or any number of them in brackets.
    #[inline]
    pub fn values<T>(&mut self, read: impl Fn(&mut Self) -> Result<T, Error>) -> Result<Vec<T>, Error> {
        if !self.skip(b'[') {
            return Ok(vec![read(self)?]);
        }
        let mut values = Vec::new();
        while !self.skip(b']') {
            values.push(read(self)?);
        }
        Ok(values)
    }

    /// So many numbers, with or without brackets.
    pub fn numbers<const N: usize>(&mut self) -> Result<[f64; N], Error> {
        let (is_bracketed, mut numbers) = (self.skip(b'['), [0.0; N]);
        for number in &mut numbers {
            *number = self.float()?;
        }
        if is_bracketed && !self.skip(b']') { Err(self.expected("`]`")) } else { Ok(numbers) }
    }
}

#[inline]
fn ends_word(rest: &[u8]) -> bool {
    matches!(rest, [] | [..=b' ' | b'"' | b'[' | b']' | b'#', ..] | [0xc2, 0xa0, ..])
}
