//! Reads words and numbers from lines of text, without copying.

use super::soup::Mention;
use crate::Position;
use crate::error::Fault;
use crate::text::quote;

/// A place in a text whose lines end in LF, CRLF or CR, and go on after a backslash.
pub struct Cursor<'a> {
    pub rest: &'a [u8],
    pub line: usize,
}

impl<'a> Cursor<'a> {
    pub fn new(text: &'a [u8]) -> Self {
        Self { rest: text.strip_prefix("\u{feff}".as_bytes()).unwrap_or(text), line: 1 }
    }

    pub fn position(&self) -> Position {
        Position::Line(self.line)
    }

    #[cold]
    pub fn fault(&self, cause: impl ToString) -> Fault {
        self.position().fault(cause)
    }

    /// A fault that quotes the next word.
    #[cold]
    pub fn expected(&mut self, what: &str) -> Fault {
        let word = self.word();
        let hint = if word.contains(&b',') { "; write decimals with a point and part numbers with spaces" } else { "" };
        let found = match (word, self.rest) {
            ([], []) => "the end of the file".into(),
            ([], _) => "the end of the line".into(),
            _ => quote(word),
        };
        self.fault(format!("expected {what}, found {found}{hint}"))
    }

    /// Skips blanks, and tells whether the line has more than a comment left.
    #[inline]
    pub fn has_more(&mut self) -> bool {
        loop {
            match self.rest {
                [b' ' | b'\t' | 0x0c | 0x1a | 0, rest @ ..] => self.rest = rest,
                [b'\\', rest @ ..] if matches!(rest.iter().find(|b| !b" \t".contains(b)), Some(b'\r' | b'\n')) => {
                    self.next_line();
                }
                [] | [b'\r' | b'\n' | b'#', ..] => return false,
                _ => return true,
            }
        }
    }

    /// Moves to the start of the next line.
    #[inline]
    pub fn next_line(&mut self) {
        let end = match self.rest {
            [b'\r' | b'\n', ..] => 0,
            _ => memchr::memchr2(b'\r', b'\n', self.rest).unwrap_or(self.rest.len()),
        };
        self.rest = match &self.rest[end..] {
            [b'\r', b'\n', rest @ ..] | [_, rest @ ..] => rest,
            [] => &[],
        };
        self.line += 1;
    }

    /// The next word on the line, or nothing.
    #[inline]
    pub fn word(&mut self) -> &'a [u8] {
        let length = if self.has_more() { self.rest.iter().take_while(|&&byte| byte > b' ').count().max(1) } else { 0 };
        let (word, rest) = self.rest.split_at(length);
        self.rest = rest;
        word
    }

    /// The rest of the line, which may hold spaces and `#`, as in 3ds Max's `Material #25`.
    pub fn name(&mut self) -> Mention {
        let (name, rest) = self.rest.split_at(memchr::memchr2(b'\r', b'\n', self.rest).unwrap_or(self.rest.len()));
        self.rest = rest;
        Mention { name: String::from_utf8_lossy(name).trim().to_owned(), position: self.position() }
    }

    /// The next number on the line.
    #[inline]
    pub fn float<T: fast_float2::FastFloat + From<f32>>(&mut self) -> Result<T, Fault> {
        self.has_more();
        match fast_float2::parse_partial(self.rest) {
            Ok((value, length)) if matches!(self.rest[length..], [] | [..=b' ' | b'\\', ..]) => {
                self.rest = &self.rest[length..];
                Ok(value)
            }
            _ => self.unusual_float().map(T::from),
        }
    }

    /// Microsoft's `1.#QNAN` and `-nan(ind)`, Fortran's `1.5D+03`, `1.5+e3`, and a number with a comment right behind it.
    #[cold]
    fn unusual_float(&mut self) -> Result<f32, Fault> {
        let start = self.rest;
        let word = String::from_utf8_lossy(self.word()).to_lowercase();
        if ["nan(", ".#ind", ".#inf", ".#qnan", ".#snan"].iter().any(|mark| word.contains(mark)) {
            return Ok(f32::NAN);
        }
        let number = word.split('#').next().unwrap_or_default();
        self.rest = start;
        let value = number
            .replace('d', "e")
            .replace("+e", "e+")
            .replace("-e", "e-")
            .parse()
            .map_err(|_| self.expected("a number"))?;
        self.rest = &start[number.len()..];
        Ok(value)
    }

    /// A whole number right at the cursor, if there is one of at most 18 digits.
    #[inline]
    pub fn integer(&mut self) -> Option<i64> {
        let (sign, digits) = match self.rest {
            [b'-', digits @ ..] => (-1, digits),
            [b'+', digits @ ..] | digits => (1, digits),
        };
        let (mut value, mut length) = (0_i64, 0);
        while let Some(digit @ b'0'..=b'9') = digits.get(length) {
            value = value.wrapping_mul(10).wrapping_add(i64::from(digit - b'0'));
            length += 1;
        }
        (1..=18).contains(&length).then(|| {
            self.rest = &digits[length..];
            sign * value
        })
    }

    /// Steps over `byte` if it is next.
    #[inline]
    pub fn skip(&mut self, byte: u8) -> bool {
        self.rest.strip_prefix(&[byte]).map(|rest| self.rest = rest).is_some()
    }
}
