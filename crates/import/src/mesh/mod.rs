//! Mesh files: OBJ, PLY and Mitsuba's `.serialized`.

pub(crate) mod color;
pub(crate) mod cursor;
mod faces;
pub(crate) mod normals;
mod obj;
mod ply;
mod serialized;
pub(crate) mod soup;

use std::path::Path;

use etendue_scene::Mesh;

use self::soup::Soup;
use crate::error::Fault;
use crate::{Error, Position, format_of, text};

/// Reads a mesh from an OBJ, PLY or `.serialized` file. Only the last kind has an `index` other than 0.
pub fn read_mesh(path: &Path, index: u32) -> Result<Mesh, Error> {
    Ok(MeshFile::open(path)?.parse(index)?.mesh)
}

/// A mesh, and what of its file is not in it.
pub(crate) struct Parsed {
    pub mesh: Mesh,
    pub warning: Option<Fault>,
}

/// A file in memory, from which any number of meshes can be taken.
pub(crate) struct MeshFile<'a> {
    path: &'a Path,
    bytes: Vec<u8>,
}

impl<'a> MeshFile<'a> {
    pub fn open(path: &'a Path) -> Result<Self, Error> {
        Ok(Self { path, bytes: text::read_bytes(path)? })
    }

    pub fn parse(&self, index: u32) -> Result<Parsed, Error> {
        let (mesh, warning) = if self.bytes.starts_with(&serialized::MAGIC) || format_of(self.path) == "serialized" {
            let mut mesh = serialized::parse(&self.bytes, index).map_err(|fault| fault.in_file(self.path))?;
            tidy(&mut mesh);
            mesh.validate().map_err(|invalid| Position::Whole.fault(invalid).in_file(self.path))?;
            (mesh, None)
        } else if index == 0 {
            let mut soup = self.soup()?;
            let warning = soup.warning.take();
            (soup.into_mesh(), warning)
        } else {
            let cause = format!("there is no mesh {index}: only .serialized files hold several");
            return Err(Position::Whole.fault(cause).in_file(self.path));
        };
        let empty = mesh.triangles.is_empty().then(|| Position::Whole.fault("there are no faces, so nothing is drawn"));
        Ok(Parsed { mesh, warning: empty.or(warning) })
    }

    /// Reads it as PLY or OBJ.
    pub fn soup(&self) -> Result<Soup, Error> {
        let soup =
            if self.is_ply() { ply::parse(&self.bytes) } else { obj::parse(text::decode(&self.bytes).as_bytes()) };
        let mut soup = soup.map_err(|fault| fault.in_file(self.path))?;
        tidy(&mut soup.values);
        Ok(soup)
    }

    pub fn is_ply(&self) -> bool {
        self.bytes.starts_with(b"ply") || format_of(self.path) == "ply"
    }
}

/// Exporters write NaN for the normals and UVs of faces without area.
fn tidy(mesh: &mut Mesh) {
    mesh.normals.iter_mut().filter(|normal| !normal.is_finite()).for_each(|normal| *normal = Default::default());
    let uvs = mesh.more_uvs.iter_mut().chain([&mut mesh.uvs]).flatten();
    uvs.filter(|uv| !uv.is_finite()).for_each(|uv| *uv = Default::default());
    mesh.ws.iter_mut().filter(|w| !w.is_finite()).for_each(|w| *w = 0.0);
    mesh.colors
        .as_flattened_mut()
        .iter_mut()
        .for_each(|value| *value = if value.is_finite() { value.max(0.0) } else { 0.0 });
    if mesh.ws.iter().all(|&w| w == 0.0) {
        mesh.ws = Vec::new();
    }
}

/// Puts `later`, if there is any, at `start` in a list that is kept only as long as it must be.
fn append_at<T: Copy>(list: &mut Vec<T>, start: usize, filler: T, later: &[T]) {
    if !later.is_empty() {
        list.resize(start, filler);
        list.extend(later);
    }
}
