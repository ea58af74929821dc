//! The values of a PLY file, in its three encodings.

use super::header::Scalar;
use crate::Position;
use crate::error::Fault;
use crate::mesh::cursor::Cursor;

pub trait Body {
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
}

impl Cursor<'_> {
    #[inline]
    fn skip_empty_lines(&mut self) {
        while !self.has_more() && !self.rest.is_empty() {
            self.next_line();
        }
    }
}

impl Body for Cursor<'_> {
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

impl Binary<'_> {
    /// The next bytes, in little-endian order.
    #[inline]
    fn take<const N: usize>(&mut self) -> Result<[u8; N], Fault> {
        let Some((&(mut bytes), rest)) = self.rest.split_first_chunk() else {
            return Err(self.position().fault("the file ends before all that the header counts"));
        };
        self.rest = rest;
        if self.big_endian {
            bytes.reverse();
        }
        Ok(bytes)
    }
}

impl Body for Binary<'_> {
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
