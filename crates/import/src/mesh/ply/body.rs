//! The values of a PLY file, in its three encodings.

use super::header::{Property, Scalar};
use crate::Position;
use crate::error::Fault;
use crate::mesh::cursor::Cursor;

pub trait Body<'a> {
    /// The next value. Any index that a mesh can have is exact as an `f64`.
    fn value(&mut self, kind: Scalar) -> Result<f64, Fault>;
    /// Called after each element.
    fn end_element(&mut self) -> Result<(), Fault> {
        Ok(())
    }
    /// Called after the last element.
    fn finish(&mut self) -> Result<(), Fault> {
        Ok(())
    }
    fn position(&self) -> Position;
    /// The bytes, if the values are not text.
    fn binary(&mut self) -> Option<&mut Binary<'a>> {
        None
    }

    /// How many values the next property has.
    #[inline]
    fn length(&mut self, property: &Property<'_>) -> Result<u32, Fault> {
        let Some(kind) = property.length else { return Ok(1) };
        let length = self.value(kind)?;
        if f64::from(length as u32) != length {
            return Err(self.position().fault(format!("{length} is not the length of a list")));
        }
        Ok(length as u32)
    }

    fn skip_values(&mut self, property: &Property<'_>) -> Result<(), Fault> {
        (0..self.length(property)?).try_for_each(|_| self.value(property.value).map(|_| ()))
    }
}

impl Cursor<'_> {
    #[inline]
    fn skip_empty_lines(&mut self) {
        while !self.has_more() && !self.rest.is_empty() {
            self.next_line();
        }
    }
}

impl<'a> Body<'a> for Cursor<'a> {
    #[inline]
    fn value(&mut self, _: Scalar) -> Result<f64, Fault> {
        self.skip_empty_lines();
        self.float()
    }

    // With a false count, one kind of element would be read as another and stop in the middle of a line.
    fn end_element(&mut self) -> Result<(), Fault> {
        if self.has_more() { Err(self.fault("the line has more values than the header says")) } else { Ok(()) }
    }

    fn finish(&mut self) -> Result<(), Fault> {
        self.skip_empty_lines();
        match self.float::<f64>() {
            Ok(_) => Err(self.fault("there are more elements than the header counts")),
            Err(_) => Ok(()),
        }
    }

    fn position(&self) -> Position {
        Cursor::position(self)
    }
}

pub struct Binary<'a> {
    pub rest: &'a [u8],
    pub file_size: usize,
    pub big_endian: bool,
}

impl<'a> Binary<'a> {
    pub fn take_slice(&mut self, size: usize) -> Result<&'a [u8], Fault> {
        self.rest.split_off(..size).ok_or_else(|| self.too_short())
    }

    #[cold]
    fn too_short(&self) -> Fault {
        self.position().fault("the file ends before all that the header counts")
    }

    /// The next bytes, in little-endian order.
    #[inline]
    fn take<const N: usize>(&mut self) -> Result<[u8; N], Fault> {
        let Some((&(mut bytes), rest)) = self.rest.split_first_chunk() else {
            return Err(self.too_short());
        };
        self.rest = rest;
        if self.big_endian {
            bytes.reverse();
        }
        Ok(bytes)
    }
}

impl<'a> Body<'a> for Binary<'a> {
    fn binary(&mut self) -> Option<&mut Self> {
        Some(self)
    }

    #[inline]
    fn value(&mut self, kind: Scalar) -> Result<f64, Fault> {
        Ok(match kind {
            Scalar::I8 => i8::from_le_bytes(self.take()?).into(),
            Scalar::U8 => u8::from_le_bytes(self.take()?).into(),
            Scalar::I16 => i16::from_le_bytes(self.take()?).into(),
            Scalar::U16 => u16::from_le_bytes(self.take()?).into(),
            Scalar::I32 => i32::from_le_bytes(self.take()?).into(),
            Scalar::U32 => u32::from_le_bytes(self.take()?).into(),
            Scalar::I64 => i64::from_le_bytes(self.take()?) as f64,
            Scalar::U64 => u64::from_le_bytes(self.take()?) as f64,
            Scalar::F32 => f32::from_le_bytes(self.take()?).into(),
            Scalar::F64 => f64::from_le_bytes(self.take()?),
        })
    }

    fn finish(&mut self) -> Result<(), Fault> {
        if self.rest.iter().all(|&byte| byte == 0 || byte.is_ascii_whitespace()) {
            return Ok(());
        }
        Err(self.position().fault("there are more elements than the header counts"))
    }

    fn position(&self) -> Position {
        Position::Byte(self.file_size - self.rest.len())
    }
}
