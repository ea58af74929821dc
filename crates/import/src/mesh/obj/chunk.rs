//! The statements in a piece of an OBJ file.

use std::ops::Add;

use etendue_scene::Mesh;
use glam::{Vec2, Vec3};

use crate::error::Fault;
use crate::mesh::append_at;
use crate::mesh::cursor::Cursor;
use crate::mesh::faces::{Faces, NONE, NORMAL, UV};
use crate::mesh::soup::{FLAT, Mention};
use crate::text::quote;

/// Statements that say nothing about how the faces look.
const PASSED_OVER: [&[u8]; 7] = [b"", b"g", b"o", b"usemap", b"maplib", b"mg", b"vp"];

/// What a reader must know of the text before its own.
#[derive(Clone, Copy, Default, PartialEq)]
pub struct Counts {
    lines: usize,
    pub positions: usize,
    pub uvs: usize,
    pub normals: usize,
}

impl Counts {
    pub fn of(text: &[u8]) -> Self {
        let (mut cursor, mut counts) = (Cursor::new(text), Self::default());
        while !cursor.rest.is_empty() {
            match cursor.word() {
                b"v" => counts.positions += 1,
                b"vt" => counts.uvs += 1,
                b"vn" => counts.normals += 1,
                _ => {}
            }
            cursor.next_line();
        }
        Self { lines: cursor.line - 1, ..counts }
    }
}

impl Add for Counts {
    type Output = Self;

    fn add(self, other: Self) -> Self {
        Self {
            lines: self.lines + other.lines,
            positions: self.positions + other.positions,
            uvs: self.uvs + other.uvs,
            normals: self.normals + other.normals,
        }
    }
}

pub enum Event {
    Library(Mention),
    Material(Mention),
    Smoothing(u32),
}

#[derive(Default)]
pub struct Chunk {
    /// Colours and third texture coordinates stop at the last that is given.
    pub values: Mesh,
    pub faces: Faces,
    /// Each with the number of triangles before it.
    pub events: Vec<(usize, Event)>,
    pub warning: Option<Fault>,
    /// The first uses of a texture coordinate and of a normal before there is any. Files stripped of them do that.
    pub undefined: [Option<Fault>; 2],
    /// Of the file, up to the statement that is being read.
    counts: Counts,
}

impl Chunk {
    pub fn read(text: &[u8], before: Counts, after: Counts) -> Result<Self, Fault> {
        let mut cursor = Cursor::new(text);
        cursor.line += before.lines;
        let mut chunk = Self { counts: before, ..Self::default() };
        let mut face = Default::default();
        while !cursor.rest.is_empty() {
            match cursor.word() {
                b"v" => chunk.position(&mut cursor)?,
                b"vt" => chunk.uv(&mut cursor)?,
                b"vn" => {
                    chunk.values.normals.push(Vec3::new(cursor.float()?, cursor.float()?, cursor.float()?));
                    chunk.counts.normals += 1;
                }
                b"f" | b"fo" => chunk.face(&mut cursor, &mut face)?,
                word => chunk.other(word, &mut cursor)?,
            }
            cursor.next_line();
        }
        if (Counts { lines: after.lines, ..chunk.counts }) != after {
            return Err(cursor.fault("before this line, a backslash joins a vertex to another statement"));
        }
        Ok(chunk)
    }

    #[inline]
    fn position(&mut self, cursor: &mut Cursor<'_>) -> Result<(), Fault> {
        let position = Vec3::new(cursor.float()?, cursor.float()?, cursor.float()?);
        if !position.is_finite() {
            return Err(cursor.fault("the position is not finite"));
        }
        // One more number is a weight, which only curves have a use for.
        if cursor.has_more()
            && let [Ok(red), Ok(green), Ok(blue)] = [(); 3].map(|()| cursor.float())
        {
            append_at(&mut self.values.colors, self.values.positions.len(), [1.0; 4], &[[red, green, blue, 1.0]]);
        }
        self.values.positions.push(position);
        self.counts.positions += 1;
        Ok(())
    }

    #[inline]
    fn uv(&mut self, cursor: &mut Cursor<'_>) -> Result<(), Fault> {
        let uv = Vec2::new(cursor.float()?, if cursor.has_more() { cursor.float()? } else { 0.0 });
        let w = if cursor.has_more() { cursor.float()? } else { 0.0 };
        if w != 0.0 {
            append_at(&mut self.values.ws, self.values.uvs.len(), 0.0, &[w]);
        }
        self.values.uvs.push(uv);
        self.counts.uvs += 1;
        Ok(())
    }

    /// `face` is room for the indices of its positions, then those of its texture coordinates and normals.
    #[inline]
    fn face(&mut self, cursor: &mut Cursor<'_>, face: &mut (Vec<u32>, [Vec<u32>; 2])) -> Result<(), Fault> {
        let (positions, attributes) = face;
        positions.clear();
        attributes.iter_mut().for_each(Vec::clear);
        while cursor.has_more() {
            let Some(position) = cursor.integer() else { return Err(cursor.expected("a vertex index")) };
            let position = resolve(position, self.counts.positions, "vertex", cursor)?;
            for (slot, count, what) in
                [(UV, self.counts.uvs, "texture coordinate"), (NORMAL, self.counts.normals, "normal")]
            {
                // Some exporters write 0 for an index that they do not have.
                if cursor.skip(b'/')
                    && let Some(index) = cursor.integer().filter(|&index| index != 0)
                {
                    if count > 0 {
                        attributes[slot].resize(positions.len(), NONE);
                        attributes[slot].push(resolve(index, count, what, cursor)?);
                    } else if self.undefined[slot].is_none() {
                        self.undefined[slot] = resolve(index, count, what, cursor).err();
                    }
                }
            }
            positions.push(position);
        }
        if positions.len() < 3 {
            self.warning.get_or_insert_with(|| cursor.fault("faces with fewer than three corners are not drawn"));
            return Ok(());
        }
        self.faces.push(positions).map_err(|cause| cursor.fault(cause))?;
        for (slot, indices) in attributes.iter_mut().enumerate().filter(|(_, indices)| !indices.is_empty()) {
            indices.resize(positions.len(), NONE);
            self.faces.set(slot, indices);
        }
        Ok(())
    }

    fn other(&mut self, word: &[u8], cursor: &mut Cursor<'_>) -> Result<(), Fault> {
        let event = match word {
            b"mtllib" => Event::Library(cursor.name()),
            b"usemtl" => Event::Material(cursor.name()),
            b"s" if cursor.has_more() => Event::Smoothing(match cursor.integer() {
                Some(group) => group as u32,
                None if cursor.word().eq_ignore_ascii_case(b"on") => 1,
                None => FLAT,
            }),
            b"s" => return Ok(()),
            word if PASSED_OVER.contains(&word) => return Ok(()),
            // Skipping a damaged vertex would shift every later index.
            b"V" | b"F" | [b'v' | b'f', b'0'..=b'9' | b'-' | b',' | 0x80.., ..] => {
                return Err(cursor.fault(format!("{} is not an OBJ statement", quote(word))));
            }
            _ => {
                self.warning.get_or_insert_with(|| cursor.fault(format!("{} statements are not drawn", quote(word))));
                return Ok(());
            }
        };
        self.events.push((self.faces.triangles.len(), event));
        Ok(())
    }
}

/// Turns an index that counts from 1, or back from the last of `count` items, into one that counts from 0.
#[inline]
fn resolve(index: i64, count: usize, what: &str, cursor: &Cursor<'_>) -> Result<u32, Fault> {
    let resolved = if index < 0 { count as i64 + index } else { index - 1 };
    u32::try_from(resolved)
        .ok()
        .filter(|&resolved| (resolved as usize) < count)
        .ok_or_else(|| cursor.fault(format!("the face names {what} {index}, but {count} come before it")))
}
