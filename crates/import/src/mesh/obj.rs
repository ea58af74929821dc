//! Wavefront OBJ, as one mesh: groups, smoothing groups and materials are passed over.

use etendue_scene::Mesh;
use glam::{Vec2, Vec3};

use super::Parsed;
use super::cursor::Cursor;
use super::faces::Faces;
use crate::error::Fault;
use crate::text::quote;

/// Indices of a position, a texture coordinate and a normal.
type Corner = [u32; 3];

const NONE: u32 = u32::MAX;

/// Statements that say nothing about the shape of the faces.
const PASSED_OVER: [&[u8]; 10] = [b"", b"g", b"o", b"s", b"usemtl", b"mtllib", b"usemap", b"maplib", b"mg", b"vp"];

pub fn parse(text: &[u8]) -> Result<Parsed, Fault> {
    let mut cursor = Cursor::new(text);
    let mut obj = Obj::default();
    let (mut faces, mut face) = (Faces::default(), Vec::new());
    let mut warning = None;
    while !cursor.rest.is_empty() {
        match cursor.word() {
            b"v" => {
                let position = Vec3::new(cursor.float()?, cursor.float()?, cursor.float()?);
                if !position.is_finite() {
                    return Err(cursor.fault("the position is not finite"));
                }
                obj.positions.push(position);
                obj.first_vertex.push(NONE);
            }
            b"vn" => obj.normals.push(Vec3::new(cursor.float()?, cursor.float()?, cursor.float()?)),
            b"vt" => {
                obj.uvs.push(Vec2::new(cursor.float()?, if cursor.has_more() { cursor.float()? } else { 0.0 }));
                let w = if cursor.has_more() { cursor.float()? } else { 0.0 };
                if w != 0.0 {
                    obj.ws.resize(obj.uvs.len() - 1, 0.0);
                    obj.ws.push(w);
                }
            }
            b"f" | b"fo" => {
                face.clear();
                while cursor.has_more() {
                    let corner = obj.corner(&mut cursor)?;
                    face.push(obj.vertex(corner));
                }
                if face.len() < 3 {
                    warning.get_or_insert_with(|| cursor.fault("faces with fewer than three corners are not drawn"));
                }
                faces.push(&face).map_err(|cause| cursor.fault(cause))?;
            }
            word if PASSED_OVER.contains(&word) => {}
            // Skipping a damaged vertex would shift every later index.
            word @ (b"V" | b"F" | [b'v' | b'f', b'0'..=b'9' | b'-' | b',' | 0x80.., ..]) => {
                return Err(cursor.fault(format!("{} is not an OBJ statement", quote(word))));
            }
            word => {
                warning.get_or_insert_with(|| cursor.fault(format!("{} statements are not drawn", quote(word))));
            }
        }
        cursor.next_line();
    }
    for (fault, count) in [(obj.undefined[0].take(), obj.uvs.len()), (obj.undefined[1].take(), obj.normals.len())] {
        match fault {
            Some(fault) if count > 0 => return Err(fault),
            Some(fault) => warning = Some(fault.position.fault(format!("{}; drawing without", fault.cause))),
            None => {}
        }
    }
    match warning {
        Some(first) if obj.positions.is_empty() => {
            Err(first.position.fault("this is not an OBJ, PLY or .serialized mesh"))
        }
        _ => Ok(Parsed { mesh: obj.into_mesh(faces), warning }),
    }
}

#[derive(Default)]
struct Obj {
    positions: Vec<Vec3>,
    uvs: Vec<Vec2>,
    /// The third texture coordinates, up to the last that is not 0.
    ws: Vec<f32>,
    normals: Vec<Vec3>,
    /// The distinct corners, which become the mesh's vertices.
    vertices: Vec<Corner>,
    /// For each position, the first vertex that has it. Most have no other, so most corners need no hashing.
    first_vertex: Vec<u32>,
    later_vertices: foldhash::HashMap<Corner, u32>,
    /// The first uses of a texture coordinate and of a normal before there is any. Files stripped of them do that.
    undefined: [Option<Fault>; 2],
}

impl Obj {
    #[inline]
    fn corner(&mut self, cursor: &mut Cursor<'_>) -> Result<Corner, Fault> {
        let Some(position) = cursor.integer() else { return Err(cursor.expected("a vertex index")) };
        let mut corner = [resolve(position, self.positions.len(), "vertex", cursor)?, NONE, NONE];
        for (slot, count, what) in [(1, self.uvs.len(), "texture coordinate"), (2, self.normals.len(), "normal")] {
            // Some exporters write 0 for an index that they do not have.
            if cursor.skip(b'/')
                && let Some(index) = cursor.integer().filter(|&index| index != 0)
            {
                if count > 0 {
                    corner[slot] = resolve(index, count, what, cursor)?;
                } else if self.undefined[slot - 1].is_none() {
                    self.undefined[slot - 1] = resolve(index, count, what, cursor).err();
                }
            }
        }
        Ok(corner)
    }

    #[inline]
    fn vertex(&mut self, corner: Corner) -> u32 {
        let next = self.vertices.len() as u32;
        let first = &mut self.first_vertex[corner[0] as usize];
        let vertex = if *first == NONE {
            *first = next;
            next
        } else if self.vertices[*first as usize] == corner {
            *first
        } else {
            *self.later_vertices.entry(corner).or_insert(next)
        };
        if vertex == next {
            self.vertices.push(corner);
        }
        vertex
    }

    fn into_mesh(self, faces: Faces) -> Mesh {
        let positions = gather(&self.vertices, 0, self.positions);
        Mesh {
            uvs: gather(&self.vertices, 1, self.uvs),
            ws: if self.ws.is_empty() { Vec::new() } else { gather(&self.vertices, 1, self.ws) },
            normals: gather(&self.vertices, 2, self.normals),
            triangles: faces.triangulate(&positions),
            positions,
            ..Mesh::default()
        }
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

/// One attribute of every vertex, zero where it is missing; or nothing if no vertex has it.
fn gather<T: Copy + Default>(vertices: &[Corner], slot: usize, values: Vec<T>) -> Vec<T> {
    if vertices.iter().all(|vertex| vertex[slot] == NONE) {
        return Vec::new();
    }
    vertices.iter().map(|vertex| values.get(vertex[slot] as usize).copied().unwrap_or_default()).collect()
}
