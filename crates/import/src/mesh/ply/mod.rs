//! Stanford PLY, in text and both binary encodings.

mod body;
mod faces;
mod header;
mod vertices;

use etendue_scene::MAX_UV_SETS;

use self::body::{Binary, Body};
use self::header::{Encoding, Header};
use super::cursor::Cursor;
use super::soup::Soup;
use crate::Position;
use crate::error::Fault;

/// How many vertices or faces are one task.
const TASK: usize = 1 << 14;

pub fn parse(bytes: &[u8]) -> Result<Soup, Fault> {
    let mut cursor = Cursor::new(bytes);
    let header = header::parse(&mut cursor)?;
    if header.encoding == Encoding::Ascii {
        return read(header, &mut cursor);
    }
    let big_endian = header.encoding == Encoding::BigEndian;
    read(header, &mut Binary { rest: cursor.rest, file_size: bytes.len(), big_endian })
}

fn read<'a>(header: Header<'_>, body: &mut impl Body<'a>) -> Result<Soup, Fault> {
    let mut vertex_elements = header.elements.iter().filter(|element| element.name == b"vertex");
    let (Some(vertices), None) = (vertex_elements.next(), vertex_elements.next()) else {
        return Err(Position::Whole.fault("the header must have one `vertex` element"));
    };
    let mut faces = faces::Reader::new(vertices.count, header.textures);
    let mut values = Default::default();
    for element in &header.elements {
        match element.name {
            b"vertex" => values = vertices::read(element, body)?,
            b"face" | b"tristrips" if element.count > 0 => faces.read(element, body)?,
            _ if element.properties.is_empty() => {}
            _ => {
                for _ in 0..element.count {
                    element.properties.iter().try_for_each(|property| body.skip_values(property))?;
                    body.end_element()?;
                }
            }
        }
    }
    body.finish()?;
    Ok(faces.into_soup(values))
}

/// The names of the two coordinates of each set of UVs after the first.
fn further_uv_names() -> impl Iterator<Item = [String; 2]> {
    (1..MAX_UV_SETS).map(|set| [format!("u{set}"), format!("v{set}")])
}
