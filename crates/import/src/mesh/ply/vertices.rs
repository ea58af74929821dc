//! The vertices of a PLY file.

use etendue_scene::Mesh;
use glam::{Vec2, Vec3};
use rayon::prelude::*;

use super::body::{Binary, Body};
use super::header::{Element, Scalar};
use super::{TASK, further_uv_names};
use crate::Position;
use crate::error::Fault;
use crate::mesh::color;

pub fn read<'a>(element: &Element<'_>, body: &mut impl Body<'a>) -> Result<Mesh, Fault> {
    let Some(axes) = element.find_all([&["x"], &["y"], &["z"]]) else {
        return Err(element.position.fault("the vertices lack `x`, `y` or `z`"));
    };
    let is_fixed = element.properties.iter().all(|property| property.length.is_none());
    let Some(binary) = body.binary().filter(|_| is_fixed) else {
        let floats = copy(element, axes, body)?;
        let table = Table::new(bytemuck::cast_slice(&floats), cfg!(target_endian = "big"), element, |_| Scalar::F32);
        return Ok(table.mesh(element, axes));
    };
    let start = binary.file_size - binary.rest.len();
    let size: usize = element.properties.iter().map(|property| property.value.size()).sum();
    let rows = binary.take_slice(size * element.count)?;
    let mesh = Table::new(rows, binary.big_endian, element, |kind| kind).mesh(element, axes);
    match mesh.positions.par_iter().with_min_len(TASK).position_first(|position| !position.is_finite()) {
        Some(vertex) => Err(Position::Byte(start + vertex * size).fault(NOT_FINITE)),
        None => Ok(mesh),
    }
}

const NOT_FINITE: &str = "the position is not finite";

/// One float for each property of each vertex, where the file's rows differ in length.
fn copy<'a>(element: &Element<'_>, axes: [usize; 3], body: &mut impl Body<'a>) -> Result<Vec<f32>, Fault> {
    let mut floats = Vec::with_capacity(element.count * element.properties.len());
    for _ in 0..element.count {
        let row = floats.len();
        for property in &element.properties {
            floats.push(match property.length {
                None => body.value(property.value)? as f32,
                Some(_) => body.skip_values(property).map(|()| 0.0)?,
            });
        }
        if axes.iter().any(|axis| !floats[row + axis].is_finite()) {
            return Err(body.position().fault(NOT_FINITE));
        }
        body.end_element()?;
    }
    Ok(floats)
}

/// Rows of one length.
struct Table<'a> {
    rows: &'a [u8],
    big_endian: bool,
    row_size: usize,
    /// The offset and type of each property.
    columns: Vec<(usize, Scalar)>,
}

impl<'a> Table<'a> {
    fn new(rows: &'a [u8], big_endian: bool, element: &Element<'_>, stored: fn(Scalar) -> Scalar) -> Self {
        let mut table = Self { rows, big_endian, row_size: 0, columns: Vec::new() };
        for kind in element.properties.iter().map(|property| stored(property.value)) {
            table.columns.push((table.row_size, kind));
            table.row_size += kind.size();
        }
        table
    }

    fn mesh(&self, element: &Element<'_>, axes: [usize; 3]) -> Mesh {
        let uvs = element.find_all([&["u", "s", "texture_u", "texture_s"], &["v", "t", "texture_v", "texture_t"]]);
        let further = further_uv_names().map(|[u, v]| self.read(element.find_all([&[&u], &[&v]]), Vec2::from));
        let mut more_uvs: Vec<Vec<Vec2>> = further.collect();
        more_uvs.truncate(more_uvs.iter().rposition(|set| !set.is_empty()).map_or(0, |last| last + 1));
        let paint = Paint::of(element);
        Mesh {
            positions: self.read(Some(axes), Vec3::from),
            normals: self.read(element.find_all([&["nx"], &["ny"], &["nz"]]), Vec3::from),
            uvs: self.read(uvs, Vec2::from),
            ws: self.read(uvs.and(element.find_all([&["w"]])).or(element.find_all([&["texture_w"]])), |[w]| w),
            more_uvs,
            colors: paint.map_or(Vec::new(), |paint| self.read(Some(paint.properties), |own| paint.color(own))),
            triangles: Vec::new(),
        }
    }

    /// Some properties of every row, or nothing.
    fn read<const N: usize, T: Send>(
        &self,
        properties: Option<[usize; N]>,
        make: impl Fn([f32; N]) -> T + Sync,
    ) -> Vec<T> {
        let Some(columns) = properties.map(|all| all.map(|property| self.columns[property])) else { return Vec::new() };
        let rows = self.rows.par_chunks_exact(self.row_size).with_min_len(TASK);
        if !self.big_endian && columns.iter().all(|(_, kind)| matches!(kind, Scalar::F32)) {
            let float = |row: &[u8], at: usize| row[at..].first_chunk().map_or(0.0, |&bytes| f32::from_le_bytes(bytes));
            return rows.map(|row| make(std::array::from_fn(|column| float(row, columns[column].0)))).collect();
        }
        let value = |row: &[u8], (at, kind): (usize, Scalar)| {
            let mut field = Binary { rest: &row[at..], file_size: row.len(), big_endian: self.big_endian };
            field.value(kind).unwrap_or_default() as f32
        };
        rows.map(|row| make(columns.map(|column| value(row, column)))).collect()
    }
}

/// The colours of an element. Whole numbers are sRGB, and floats are linear.
pub struct Paint {
    /// Red, green, blue, and alpha or else red again.
    pub properties: [usize; 4],
    /// The values of red and of alpha that stand for 1, where they are whole numbers.
    full: [Option<f32>; 2],
}

impl Paint {
    pub fn of(element: &Element<'_>) -> Option<Self> {
        let [red, green, blue] = element.find_all([
            &["red", "r", "diffuse_red"],
            &["green", "g", "diffuse_green"],
            &["blue", "b", "diffuse_blue"],
        ])?;
        let [alpha] = element.find_all([&["alpha", "a"]]).unwrap_or([red]);
        let full = [red, alpha].map(|property| match element.properties[property].value {
            Scalar::F32 | Scalar::F64 => None,
            Scalar::U16 => Some(65535.0),
            _ => Some(255.0),
        });
        Some(Self { properties: [red, green, blue, alpha], full })
    }

    pub fn color(&self, [red, green, blue, alpha]: [f32; 4]) -> [f32; 4] {
        let [red, green, blue] =
            [red, green, blue].map(|value| self.full[0].map_or(value, |full| color::linear(value / full)));
        let has_alpha = self.properties[3] != self.properties[0];
        [red, green, blue, if has_alpha { alpha / self.full[1].unwrap_or(1.0) } else { 1.0 }]
    }
}
