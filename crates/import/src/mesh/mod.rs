//! Mesh files: OBJ, PLY and Mitsuba's `.serialized`.

mod cursor;
mod faces;
mod obj;
mod ply;
mod serialized;

use std::path::Path;

use etendue_scene::Mesh;

use crate::error::Fault;
use crate::{Error, Position, extension, text};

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
        self.parse_by_kind(index).and_then(tidy).map_err(|fault| fault.in_file(self.path))
    }

    fn parse_by_kind(&self, index: u32) -> Result<Parsed, Fault> {
        let extension = extension(self.path);
        if self.bytes.starts_with(&serialized::MAGIC) || extension == "serialized" {
            serialized::parse(&self.bytes, index).map(|mesh| Parsed { mesh, warning: None })
        } else if index != 0 {
            Err(Position::Whole.fault(format!("there is no mesh {index}: only .serialized files hold several")))
        } else if self.bytes.starts_with(b"ply") || extension == "ply" {
            ply::parse(&self.bytes)
        } else {
            obj::parse(text::decode(&self.bytes).as_bytes())
        }
    }
}

fn tidy(Parsed { mut mesh, warning }: Parsed) -> Result<Parsed, Fault> {
    // Exporters write NaN for the normals and UVs of faces without area.
    mesh.normals.iter_mut().filter(|normal| !normal.is_finite()).for_each(|normal| *normal = Default::default());
    mesh.uvs.iter_mut().filter(|uv| !uv.is_finite()).for_each(|uv| *uv = Default::default());
    mesh.ws.iter_mut().filter(|w| !w.is_finite()).for_each(|w| *w = 0.0);
    if mesh.ws.iter().all(|&w| w == 0.0) {
        mesh.ws = Vec::new();
    }
    mesh.validate().map_err(|invalid| Position::Whole.fault(invalid))?;
    let empty = mesh.triangles.is_empty().then(|| Position::Whole.fault("there are no faces, so nothing is drawn"));
    Ok(Parsed { mesh, warning: empty.or(warning) })
}
