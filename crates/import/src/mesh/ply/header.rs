//! The header of a PLY file.

use crate::Position;
use crate::error::Fault;
use crate::mesh::cursor::Cursor;
use crate::mesh::soup::Mention;
use crate::text::quote;

pub struct Header<'a> {
    pub encoding: Encoding,
    pub elements: Vec<Element<'a>>,
    /// The pictures that `TextureFile` comments name.
    pub textures: Vec<Mention>,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Encoding {
    Ascii,
    LittleEndian,
    BigEndian,
}

pub struct Element<'a> {
    pub name: &'a [u8],
    pub count: usize,
    pub properties: Vec<Property<'a>>,
    pub position: Position,
}

impl Element<'_> {
    /// The numbers of some properties that are no lists, each known by any of its names, if all are there.
    pub fn find_all<const N: usize>(&self, wanted: [&[&str]; N]) -> Option<[usize; N]> {
        let find = |names: &[&str]| {
            let is_named =
                |property: &Property<'_>| names.iter().any(|name| property.name.eq_ignore_ascii_case(name.as_bytes()));
            self.properties.iter().position(|property| property.length.is_none() && is_named(property))
        };
        let found = wanted.map(find);
        found.iter().all(Option::is_some).then(|| found.map(Option::unwrap_or_default))
    }
}

pub struct Property<'a> {
    pub name: &'a [u8],
    /// The type of a list's length; none for a single value.
    pub length: Option<Scalar>,
    pub value: Scalar,
}

#[derive(Clone, Copy)]
pub enum Scalar {
    I8,
    U8,
    I16,
    U16,
    I32,
    U32,
    I64,
    U64,
    F32,
    F64,
}

impl Scalar {
    fn named(name: &[u8], cursor: &Cursor<'_>) -> Result<Self, Fault> {
        Ok(match name {
            b"char" | b"int8" => Self::I8,
            b"uchar" | b"uint8" => Self::U8,
            b"short" | b"int16" => Self::I16,
            b"ushort" | b"uint16" => Self::U16,
            b"int" | b"int32" => Self::I32,
            b"uint" | b"uint32" => Self::U32,
            b"int64" => Self::I64,
            b"uint64" => Self::U64,
            b"float" | b"float32" => Self::F32,
            b"double" | b"float64" => Self::F64,
            _ => return Err(cursor.fault(format!("unknown property type {}", quote(name)))),
        })
    }

    pub fn size(self) -> usize {
        match self {
            Self::I8 | Self::U8 => 1,
            Self::I16 | Self::U16 => 2,
            Self::I32 | Self::U32 | Self::F32 => 4,
            Self::I64 | Self::U64 | Self::F64 => 8,
        }
    }
}

/// Reads the header, leaving the cursor on the body. No element of the result counts more than the body could hold.
pub fn parse<'a>(cursor: &mut Cursor<'a>) -> Result<Header<'a>, Fault> {
    while !cursor.has_more() && !cursor.rest.is_empty() {
        cursor.next_line();
    }
    if !cursor.word().eq_ignore_ascii_case(b"ply") {
        return Err(cursor.fault("this is not a PLY file: it does not start with `ply`"));
    }
    let lines_end_in_cr = matches!(cursor.rest, [b'\r', next, ..] if *next != b'\n');
    let (mut encoding, mut textures) = (None, Vec::new());
    let mut elements: Vec<Element<'a>> = Vec::new();
    loop {
        cursor.next_line();
        match cursor.word() {
            b"format" => {
                encoding = Some(match cursor.word() {
                    b"ascii" => Encoding::Ascii,
                    b"binary_little_endian" => Encoding::LittleEndian,
                    b"binary_big_endian" => Encoding::BigEndian,
                    other => return Err(cursor.fault(format!("unknown format {}", quote(other)))),
                });
            }
            b"element" => {
                let name = cursor.word();
                cursor.has_more();
                let count = cursor.integer().and_then(|count| count.try_into().ok());
                let count = count.ok_or_else(|| cursor.expected("a count"))?;
                elements.push(Element { name, count, properties: Vec::new(), position: cursor.position() });
            }
            b"property" => {
                let element = elements.last_mut().ok_or_else(|| cursor.fault("a property comes before any element"))?;
                element.properties.push(property(cursor)?);
            }
            b"comment" if cursor.word().eq_ignore_ascii_case(b"TextureFile") => textures.push(cursor.name()),
            b"end_header" => break,
            _ if cursor.rest.is_empty() => return Err(cursor.fault("the header has no `end_header`")),
            // Comments, which some exporters do not mark as such.
            _ => {}
        }
    }
    // A binary body may start with the byte of a line feed.
    if !(lines_end_in_cr && encoding != Some(Encoding::Ascii) && cursor.skip(b'\r')) {
        cursor.next_line();
    }
    let header =
        Header { encoding: encoding.ok_or_else(|| cursor.fault("the header has no `format`"))?, elements, textures };
    header.check_counts(cursor.rest.len())?;
    Ok(header)
}

fn property<'a>(cursor: &mut Cursor<'a>) -> Result<Property<'a>, Fault> {
    let (length, value) = match cursor.word() {
        b"list" => (Some(Scalar::named(cursor.word(), cursor)?), cursor.word()),
        value => (None, value),
    };
    Ok(Property { length, value: Scalar::named(value, cursor)?, name: cursor.word() })
}

impl Header<'_> {
    fn check_counts(&self, body: usize) -> Result<(), Fault> {
        let ascii = self.encoding == Encoding::Ascii;
        // In text, each value has a digit and, but for the last, a separator.
        let least = |property: &Property<'_>| if ascii { 2 } else { property.length.unwrap_or(property.value).size() };
        let mut left = body + usize::from(ascii);
        for element in &self.elements {
            let size = element.count.checked_mul(element.properties.iter().map(least).sum());
            left = size.and_then(|size| left.checked_sub(size)).ok_or_else(|| {
                let (count, name) = (element.count, quote(element.name));
                element
                    .position
                    .fault(format!("{count} {name} elements do not fit in the {body} bytes after the header"))
            })?;
        }
        Ok(())
    }
}
