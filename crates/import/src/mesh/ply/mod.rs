//! Stanford PLY, in text and both binary encodings.

mod body;
mod header;

use etendue_scene::Mesh;
use glam::{Vec2, Vec3};

use self::body::{Binary, Body};
use self::header::{Element, Encoding, Header, Property};
use super::Parsed;
use super::cursor::Cursor;
use super::faces::Faces;
use crate::Position;
use crate::error::Fault;

pub fn parse(bytes: &[u8]) -> Result<Parsed, Fault> {
    let mut cursor = Cursor::new(bytes);
    let header = header::parse(&mut cursor)?;
    if header.encoding == Encoding::Ascii {
        return read(&header, &mut cursor);
    }
    let big_endian = header.encoding == Encoding::BigEndian;
    read(&header, &mut Binary { rest: cursor.rest, file_size: bytes.len(), big_endian })
}

fn read(header: &Header<'_>, body: &mut impl Body) -> Result<Parsed, Fault> {
    let mut vertex_elements = header.elements.iter().filter(|element| element.name == b"vertex");
    let (Some(vertices), None) = (vertex_elements.next(), vertex_elements.next()) else {
        return Err(Position::Whole.fault("the header must have one `vertex` element"));
    };
    let (mut mesh, mut faces) = (Mesh::default(), Faces::default());
    for element in &header.elements {
        match element.name {
            b"vertex" => mesh = read_vertices(element, body)?,
            b"face" | b"tristrips" if element.count > 0 => read_faces(element, vertices.count, body, &mut faces)?,
            _ if element.properties.is_empty() => {}
            _ => {
                for _ in 0..element.count {
                    element.properties.iter().try_for_each(|property| skip(property, body))?;
                    body.end_element()?;
                }
            }
        }
    }
    body.finish()?;
    mesh.triangles = faces.triangulate(&mesh.positions);
    let has_corner_uvs = |element: &&Element<'_>| element.properties.iter().any(|list| list.name == b"texcoord");
    let ignored = header.elements.iter().find(has_corner_uvs).filter(|_| mesh.uvs.is_empty());
    let warning = ignored.map(|faces| faces.position.fault("`texcoord` lists are ignored: give vertices `u` and `v`"));
    Ok(Parsed { mesh, warning })
}

/// Where a property goes in a row of x, y, z, nx, ny, nz, u, v and w.
fn slot(property: &Property<'_>) -> Option<usize> {
    let slot = match property.name.to_ascii_lowercase().as_slice() {
        b"x" => 0,
        b"y" => 1,
        b"z" => 2,
        b"nx" => 3,
        b"ny" => 4,
        b"nz" => 5,
        b"u" | b"s" | b"texture_u" | b"texture_s" => 6,
        b"v" | b"t" | b"texture_v" | b"texture_t" => 7,
        b"w" | b"texture_w" => 8,
        _ => return None,
    };
    property.length.is_none().then_some(slot)
}

fn read_vertices(element: &Element<'_>, body: &mut impl Body) -> Result<Mesh, Fault> {
    let slots: Vec<Option<usize>> = element.properties.iter().map(slot).collect();
    let [has_positions, has_normals, has_uvs, has_ws] =
        [0..3, 3..6, 6..8, 6..9].map(|mut wanted| wanted.all(|slot| slots.contains(&Some(slot))));
    if !has_positions {
        return Err(element.position.fault("the vertices lack `x`, `y` or `z`"));
    }
    let mut mesh = Mesh {
        positions: Vec::with_capacity(element.count),
        normals: Vec::with_capacity(if has_normals { element.count } else { 0 }),
        uvs: Vec::with_capacity(if has_uvs { element.count } else { 0 }),
        ..Mesh::default()
    };
    let mut row = [0.0; 9];
    for _ in 0..element.count {
        for (property, slot) in element.properties.iter().zip(&slots) {
            match slot {
                Some(slot) => row[*slot] = body.value(property.value)? as f32,
                None => skip(property, body)?,
            }
        }
        let position = Vec3::from_slice(&row);
        if !position.is_finite() {
            return Err(body.position().fault("the position is not finite"));
        }
        body.end_element()?;
        mesh.positions.push(position);
        mesh.normals.extend(has_normals.then(|| Vec3::from_slice(&row[3..])));
        mesh.uvs.extend(has_uvs.then(|| Vec2::from_slice(&row[6..])));
        mesh.ws.extend(has_ws.then_some(row[8]));
    }
    Ok(mesh)
}

fn read_faces(element: &Element<'_>, vertices: usize, body: &mut impl Body, faces: &mut Faces) -> Result<(), Fault> {
    let is_indices =
        |list: &Property<'_>| list.length.is_some() && matches!(list.name, b"vertex_index" | b"vertex_indices");
    let Some(indices) = element.properties.iter().position(is_indices) else {
        return Err(element.position.fault("the faces have no list `vertex_indices`"));
    };
    let strips = element.name == b"tristrips";
    let mut corners = Vec::new();
    for _ in 0..element.count {
        for (number, property) in element.properties.iter().enumerate() {
            if number != indices {
                skip(property, body)?;
                continue;
            }
            corners.clear();
            for _ in 0..length(property, body)? {
                let value = body.value(property.value)?;
                let index = value as u32;
                if f64::from(index) == value && (index as usize) < vertices {
                    corners.push(index);
                } else if strips && value == -1.0 {
                    corners.push(STRIP_END);
                } else {
                    let cause = format!("the face names vertex {value}, but there are {vertices}, counted from 0");
                    return Err(body.position().fault(cause));
                }
            }
            let pushed = if strips { push_strips(&corners, faces) } else { faces.push(&corners) };
            pushed.map_err(|cause| body.position().fault(cause))?;
        }
        body.end_element()?;
    }
    Ok(())
}

const STRIP_END: u32 = u32::MAX;

fn push_strips(corners: &[u32], faces: &mut Faces) -> Result<(), String> {
    corners
        .split(|&corner| corner == STRIP_END)
        .flat_map(|strip| strip.windows(3).enumerate())
        .try_for_each(|(number, three)| faces.push(&[three[number % 2], three[1 - number % 2], three[2]]))
}

#[inline]
fn length(property: &Property<'_>, body: &mut impl Body) -> Result<u32, Fault> {
    let Some(kind) = property.length else { return Ok(1) };
    let length = body.value(kind)?;
    if f64::from(length as u32) != length {
        return Err(body.position().fault(format!("{length} is not the length of a list")));
    }
    Ok(length as u32)
}

fn skip(property: &Property<'_>, body: &mut impl Body) -> Result<(), Fault> {
    (0..length(property, body)?).try_for_each(|_| body.value(property.value).map(|_| ()))
}
