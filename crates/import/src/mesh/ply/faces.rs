//! The faces and strips of a PLY file.

use etendue_scene::Mesh;
use glam::Vec2;
use rayon::prelude::*;

use super::TASK;
use super::body::{Binary, Body};
use super::header::{Element, Property, Scalar};
use super::vertices::Paint;
use crate::error::Fault;
use crate::mesh::faces::{COLOR, Faces, NONE, UV};
use crate::mesh::soup::{Mention, Soup};

const STRIP_END: u32 = u32::MAX;

pub struct Reader {
    vertices: usize,
    /// Its UVs and colours are those of the faces.
    soup: Soup,
    /// The index of each distinct UV, by its bits.
    known_uvs: foldhash::HashMap<[u32; 2], u32>,
}

impl Reader {
    pub fn new(vertices: usize, textures: Vec<Mention>) -> Self {
        let material_runs = if textures.is_empty() { Vec::new() } else { vec![(0, 0)] };
        Self {
            vertices,
            soup: Soup { material_runs, materials: textures, ..Soup::default() },
            known_uvs: Default::default(),
        }
    }

    pub fn into_soup(mut self, mut values: Mesh) -> Soup {
        let Soup { values: own, faces, .. } = &mut self.soup;
        faces.finish(&values.positions);
        if !faces.attributes[UV].is_empty() {
            (values.uvs, values.ws) = (std::mem::take(&mut own.uvs), Vec::new());
        }
        if values.colors.is_empty() && !faces.attributes[COLOR].is_empty() {
            values.colors = std::mem::take(&mut own.colors);
        } else {
            faces.attributes[COLOR] = Vec::new();
        }
        Soup { values, ..self.soup }
    }

    pub fn read<'a>(&mut self, element: &Element<'_>, body: &mut impl Body<'a>) -> Result<(), Fault> {
        let list = |names: &[&[u8]]| {
            element.properties.iter().position(|list| list.length.is_some() && names.contains(&list.name))
        };
        let Some(indices) = list(&[b"vertex_index", b"vertex_indices"]) else {
            return Err(element.position.fault("the faces have no list `vertex_indices`"));
        };
        let strips = element.name == b"tristrips";
        let texcoord = list(&[b"texcoord"]).filter(|_| !strips);
        let (paint, texture) = (Paint::of(element).filter(|_| !strips), element.find_all([&["texnumber"]]));
        self.soup.faces.triangles.reserve(element.count);
        let mut left = element.count;
        if let ([only], Some(binary), false) = (&element.properties[..], body.binary(), strips) {
            left -= read_plain(only, element.count, self.vertices, binary, &mut self.soup.faces);
        }

        let (mut corners, mut coordinates, mut row) = (Vec::new(), Vec::new(), vec![0.0; element.properties.len()]);
        for _ in 0..left {
            corners.clear();
            coordinates.clear();
            for (number, property) in element.properties.iter().enumerate() {
                for _ in 0..body.length(property)? {
                    let value = body.value(property.value)?;
                    if number == indices {
                        corners.push(self.corner(value, strips).map_err(|cause| body.position().fault(cause))?);
                    } else if Some(number) == texcoord {
                        coordinates.push(value as f32);
                    }
                    row[number] = value as f32;
                }
            }
            if let Some([texture]) = texture {
                self.choose_texture(row[texture]);
            }
            let color = paint.as_ref().map(|paint| paint.color(paint.properties.map(|property| row[property])));
            let pushed = if strips { self.push_strips(&corners) } else { self.push(&mut corners, &coordinates, color) };
            pushed.map_err(|cause| body.position().fault(cause))?;
            body.end_element()?;
        }
        Ok(())
    }

    #[inline]
    fn corner(&self, value: f64, strips: bool) -> Result<u32, String> {
        match value as u32 {
            index if f64::from(index) == value && (index as usize) < self.vertices => Ok(index),
            _ if strips && value == -1.0 => Ok(STRIP_END),
            _ => Err(format!("the face names vertex {value}, but there are {}, counted from 0", self.vertices)),
        }
    }

    /// A number that no texture has, such as MeshLab's −1, gives a material past the list.
    fn choose_texture(&mut self, number: f32) {
        let none = self.soup.materials.len();
        let material = if number >= 0.0 { none.min(number as usize) } else { none };
        if self.soup.material_runs.last().is_some_and(|run| run.1 != material) {
            self.soup.material_runs.push((self.soup.faces.triangles.len(), material));
        }
    }

    #[inline]
    fn push(&mut self, corners: &mut [u32], coordinates: &[f32], color: Option<[f32; 4]>) -> Result<(), String> {
        let Soup { values, faces, .. } = &mut self.soup;
        faces.push(corners)?;
        if !coordinates.is_empty() {
            if coordinates.len() != 2 * corners.len() {
                return Err(format!(
                    "the face has {} corners, but {} numbers in `texcoord`",
                    corners.len(),
                    coordinates.len()
                ));
            }
            for (corner, &uv) in corners.iter_mut().zip(coordinates.as_chunks().0) {
                *corner = *self.known_uvs.entry(uv.map(f32::to_bits)).or_insert_with(|| {
                    values.uvs.push(Vec2::from(uv));
                    values.uvs.len() as u32 - 1
                });
            }
            faces.set(UV, corners);
        }
        if let Some(color) = color {
            values.colors.extend((values.colors.last() != Some(&color)).then_some(color));
            corners.fill(values.colors.len() as u32 - 1);
            faces.set(COLOR, corners);
        }
        Ok(())
    }

    fn push_strips(&mut self, corners: &[u32]) -> Result<(), String> {
        corners
            .split(|&corner| corner == STRIP_END)
            .flat_map(|strip| strip.windows(3).enumerate())
            .try_for_each(|(number, three)| self.soup.faces.push(&[three[number % 2], three[1 - number % 2], three[2]]))
    }
}

/// Reads faces quickly, as long as they are sound and written as nearly all files write them. Tells how many.
fn read_plain(list: &Property<'_>, count: usize, vertices: usize, body: &mut Binary<'_>, faces: &mut Faces) -> usize {
    if !matches!((list.length, list.value), (Some(Scalar::U8), Scalar::I32 | Scalar::U32)) {
        return 0;
    }
    let (big_endian, vertices) = (body.big_endian, vertices.min(1 << 31) as u32);
    let index = |bytes: &[u8; 4]| if big_endian { u32::from_be_bytes(*bytes) } else { u32::from_le_bytes(*bytes) };
    let is_sound = |corners: &[u32]| corners.iter().all(|&corner| corner < vertices);
    let mut read = 0;
    // All are taken for triangles, in parallel, and kept up to the first that is none.
    if body.rest.first() == Some(&3) && faces.triangles.is_empty() {
        let triangle = |[length, words @ ..]: &[u8; 13]| match words.as_chunks().0 {
            [a, b, c] if *length == 3 => [index(a), index(b), index(c)],
            _ => [NONE; 3],
        };
        faces.triangles.par_extend(body.rest.as_chunks().0.par_iter().take(count).with_min_len(TASK).map(triangle));
        let sound = |task: &[[u32; 3]]| task.iter().take_while(|triangle| is_sound(*triangle)).count();
        let counts: Vec<usize> = faces.triangles.par_chunks(TASK).map(sound).collect();
        read = counts.split_inclusive(|&count| count < TASK).next().unwrap_or_default().iter().sum();
        faces.triangles.truncate(read);
        body.rest = &body.rest[13 * read..];
    }
    let mut corners = Vec::new();
    let mut read_one = || {
        let (&length, after) = body.rest.split_first()?;
        let (words, after) = after.split_at_checked(4 * usize::from(length))?;
        corners.clear();
        corners.extend(words.as_chunks().0.iter().map(index));
        is_sound(&corners).then(|| faces.push(&corners))?.ok()?;
        body.rest = after;
        Some(())
    };
    read + (read..count).take_while(|_| read_one().is_some()).count()
}
