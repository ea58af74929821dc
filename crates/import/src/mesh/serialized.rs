//! Mitsuba's `.serialized` meshes: zlib streams, with a table of their offsets at the end of the file.

use std::io::{self, BufRead, BufReader, Read};

use etendue_scene::Mesh;
use flate2::bufread::ZlibDecoder;
use glam::{Vec2, Vec3};

use crate::Position;
use crate::error::Fault;

pub const MAGIC: [u8; 2] = 0x041C_u16.to_le_bytes();

const HAS_NORMALS: u32 = 0x1;
const HAS_UVS: u32 = 0x2;
const HAS_COLORS: u32 = 0x8;
const DOUBLES: u32 = 0x2000;

/// Meshes pack to a half or a tenth of their size, runs of zeros to a thousandth.
const MAX_EXPANSION: u64 = 100;
/// Below this many unpacked bytes, any ratio is harmless.
const ALWAYS_ALLOWED: u64 = 1 << 20;
const MAX_NAME: u64 = 1 << 16;

pub fn parse(file: &[u8], index: u32) -> Result<Mesh, Fault> {
    let version = read_version(file).map_err(|cause| Position::Byte(0).fault(cause))?;
    let (start, end) = extent(file, version, index).map_err(|cause| Position::Whole.fault(cause))?;
    let fault = |cause: &str| Position::Byte(start).fault(format!("mesh {index}: {cause}"));
    let bytes = file.get(start..end).ok_or_else(|| fault("the table of offsets points outside the file"))?;
    let version = read_version(bytes).map_err(|cause| fault(&cause))?;
    unpack(&bytes[4..], version).map_err(|error| match error.kind() {
        io::ErrorKind::UnexpectedEof => fault("the data ends before all that its header counts"),
        _ => fault(&error.to_string()),
    })
}

fn read_version(bytes: &[u8]) -> Result<u8, String> {
    match bytes.strip_prefix(&MAGIC) {
        Some(&[version @ (3 | 4), 0, ..]) => Ok(version),
        _ => Err("this is not a .serialized mesh of version 3 or 4".into()),
    }
}

/// Where a mesh starts, and where the next does.
fn extent(file: &[u8], version: u8, index: u32) -> Result<(usize, usize), String> {
    let width = if version == 4 { 8 } else { 4 };
    let number = |bytes: &[u8]| bytes.iter().rev().fold(0_usize, |number, &byte| number << 8 | usize::from(byte));
    let (rest, count) = file.split_at(file.len() - 4);
    let count = number(count);
    let table = count.checked_mul(width).and_then(|size| rest.len().checked_sub(size)).map(|start| &rest[start..]);
    let offset = |index: usize| table?.chunks_exact(width).nth(index).map(number);
    match (offset(0), offset(index as usize)) {
        (Some(0), Some(start)) => Ok((start, offset(index as usize + 1).unwrap_or(file.len()))),
        (Some(0), None) => Err(format!("there is no mesh {index}: the file holds {count}, counted from 0")),
        // The first mesh needs no table, and some writers give none.
        _ if index == 0 => Ok((0, file.len())),
        _ => Err("the table of meshes at the end of the file is damaged".into()),
    }
}

fn unpack(packed: &[u8], version: u8) -> io::Result<Mesh> {
    let mut stream = BufReader::with_capacity(1 << 16, ZlibDecoder::new(packed));
    let flags = u32::from_le_bytes(take(&mut stream)?);
    if version == 4 {
        stream.by_ref().take(MAX_NAME).skip_until(0)?;
    }
    let vertices = u64::from_le_bytes(take(&mut stream)?);
    let triangles = u64::from_le_bytes(take(&mut stream)?);
    let count = |flag: u32| if flags & flag != 0 { vertices } else { 0 };

    let doubles = flags & DOUBLES != 0;
    let numbers = [(vertices, 3), (count(HAS_NORMALS), 3), (count(HAS_UVS), 2), (count(HAS_COLORS), 3)];
    let numbers: u128 = numbers.into_iter().map(|(count, each)| u128::from(count) * each).sum();
    let size = numbers * if doubles { 8 } else { 4 } + u128::from(triangles) * 12;
    if size > ALWAYS_ALLOWED.max(packed.len() as u64 * MAX_EXPANSION).into() {
        return Err(io::Error::other(format!(
            "{vertices} vertices and {triangles} triangles would be over {MAX_EXPANSION} times its {} packed bytes",
            packed.len()
        )));
    }

    let float = |stream: &mut BufReader<_>| match doubles {
        true => take(stream).map(|bytes| f64::from_le_bytes(bytes) as f32),
        false => take(stream).map(f32::from_le_bytes),
    };
    let positions = rows(&mut stream, vertices, float, Vec3::from_array)?;
    let normals = rows(&mut stream, count(HAS_NORMALS), float, Vec3::from_array)?;
    let uvs = rows(&mut stream, count(HAS_UVS), float, Vec2::from_array)?;
    let colors = rows(&mut stream, count(HAS_COLORS), float, |[red, green, blue]| [red, green, blue, 1.0])?;
    let triangles = rows(&mut stream, triangles, |stream| take(stream).map(u32::from_le_bytes), |corners| corners)?;
    // Reaching the end of the stream tests its checksum.
    if !stream.fill_buf()?.is_empty() {
        return Err(io::Error::other("there is more data than its header counts"));
    }
    Ok(Mesh { positions, normals, uvs, colors, triangles, ..Mesh::default() })
}

#[inline]
fn take<const N: usize>(stream: &mut impl Read) -> io::Result<[u8; N]> {
    let mut bytes = [0; N];
    stream.read_exact(&mut bytes).map(|()| bytes)
}

/// Reads `count` rows of `N` values. Memory follows the data that arrives, not the count.
fn rows<S, V: Copy + Default, T, const N: usize>(
    stream: &mut S,
    count: u64,
    value: impl Fn(&mut S) -> io::Result<V>,
    build: impl Fn([V; N]) -> T,
) -> io::Result<Vec<T>> {
    let mut rows = Vec::new();
    for _ in 0..count {
        let mut row = [V::default(); N];
        for entry in &mut row {
            *entry = value(stream)?;
        }
        rows.push(build(row));
    }
    rows.shrink_to_fit();
    Ok(rows)
}
