//! Meshes, images and grids, and arrays that NumPy reads in place.

use std::path::PathBuf;
use std::sync::Arc;

use bytemuck::Pod;
use etendue::scene::{Grid, Image, Mesh, Pixels, SharedData};
use pyo3::IntoPyObjectExt;
use pyo3::buffer::PyBuffer;
use pyo3::prelude::*;
use pyo3::types::PyDict;

use crate::errors::Raise;

/// Contiguous memory, as bytes.
pub type Bytes = PyBuffer<u8>;

pub fn read<T: Pod>(py: Python<'_>, bytes: &Bytes) -> PyResult<Vec<T>> {
    let mut entries = bytemuck::zeroed_vec(bytes.len_bytes() / size_of::<T>());
    bytes.copy_to_slice(py, bytemuck::cast_slice_mut(&mut entries)).map(|()| entries)
}

/// Numbers that lie in something shared, which therefore never changes.
#[pyclass(frozen, module = "etendue._native")]
pub struct Array {
    _owner: SharedData,
    address: usize,
    shape: Vec<usize>,
    /// As NumPy spells it.
    dtype: &'static str,
}

impl Array {
    /// `entries` must be part of `owner`, and fill `shape`.
    pub fn new<T>(owner: SharedData, entries: &[T], dtype: &'static str, shape: &[usize]) -> Self {
        Self { _owner: owner, address: entries.as_ptr().expose_provenance(), shape: shape.to_vec(), dtype }
    }
}

#[pymethods]
impl Array {
    #[getter(__array_interface__)]
    fn interface<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyDict>> {
        let interface = PyDict::new(py);
        interface.set_item("version", 3)?;
        interface.set_item("shape", pyo3::types::PyTuple::new(py, &self.shape)?)?;
        interface.set_item("typestr", self.dtype)?;
        interface.set_item("data", (self.address, true))?;
        Ok(interface)
    }
}

/// A mesh, an image or a grid, and the file that it came from.
#[pyclass(frozen, module = "etendue._native")]
#[derive(Clone)]
pub struct Asset {
    pub data: SharedData,
    pub path: PathBuf,
}

impl Asset {
    fn of(data: impl Send + Sync + 'static) -> Self {
        Self { data: Arc::new(data), path: PathBuf::new() }
    }

    fn array<T>(&self, entries: &[T], dtype: &'static str, shape: &[usize]) -> Array {
        Array::new(self.data.clone(), entries, dtype, shape)
    }

    fn rows<T>(&self, entries: &[T], dtype: &'static str) -> Array {
        let shape = [entries.len(), size_of::<T>() / 4];
        self.array(entries, dtype, if shape[1] == 1 { &shape[..1] } else { &shape })
    }
}

#[pyfunction]
pub fn check_image_size(width: u64, height: u64) -> PyResult<()> {
    Image::validate_size(width, height).map_err(Raise::raise)
}

#[pymethods]
impl Asset {
    #[staticmethod]
    #[expect(clippy::too_many_arguments)]
    fn mesh(
        py: Python<'_>,
        positions: Bytes,
        normals: Bytes,
        uvs: Bytes,
        ws: Bytes,
        colors: Bytes,
        triangles: Bytes,
        more_uvs: Vec<Bytes>,
    ) -> PyResult<Self> {
        Ok(Self::of(Mesh {
            positions: read(py, &positions)?,
            normals: read(py, &normals)?,
            uvs: read(py, &uvs)?,
            ws: read(py, &ws)?,
            colors: read(py, &colors)?,
            triangles: read(py, &triangles)?,
            more_uvs: more_uvs.iter().map(|uvs| read(py, uvs)).collect::<PyResult<_>>()?,
        }))
    }

    #[staticmethod]
    fn image(py: Python<'_>, width: u32, height: u32, channel_bytes: u8, rgba: Bytes) -> PyResult<Self> {
        let pixels = match channel_bytes {
            1 => Pixels::U8(read(py, &rgba)?),
            2 => Pixels::U16(read(py, &rgba)?),
            _ => Pixels::F32(read(py, &rgba)?),
        };
        Ok(Self::of(Image { width, height, pixels }))
    }

    #[staticmethod]
    fn grid(py: Python<'_>, size: [u32; 3], channels: u32, values: Bytes) -> PyResult<Self> {
        Ok(Self::of(Grid { size, channels, values: read(py, &values)? }))
    }

    fn named(&self, path: PathBuf) -> Self {
        Self { path, ..self.clone() }
    }

    #[getter]
    pub fn kind(&self) -> &'static str {
        match &self.data {
            data if data.is::<Mesh>() => "mesh",
            data if data.is::<Image>() => "image",
            _ => "grid",
        }
    }

    fn arrays(&self) -> PyResult<Vec<(&'static str, Array)>> {
        if let Some(Mesh { positions, normals, uvs, ws, more_uvs, colors, triangles }) = self.data.downcast_ref() {
            let arrays = [
                ("positions", self.rows(positions, "<f4")),
                ("normals", self.rows(normals, "<f4")),
                ("uvs", self.rows(uvs, "<f4")),
                ("ws", self.rows(ws, "<f4")),
                ("colors", self.rows(colors, "<f4")),
                ("triangles", self.rows(triangles, "<u4")),
            ];
            return Ok(arrays
                .into_iter()
                .chain(more_uvs.iter().map(|set| ("more_uvs", self.rows(set, "<f4"))))
                .collect());
        }
        // One that was written out in full may hold fewer numbers than its size says.
        if let Some(image @ Image { width, height, pixels }) = self.data.downcast_ref() {
            let shape = [*height as usize, *width as usize, 4];
            let (count, array) = match pixels {
                Pixels::U8(pixels) => (pixels.len(), self.array(pixels, "|u1", &shape)),
                Pixels::U16(pixels) => (pixels.len(), self.array(pixels, "<u2", &shape)),
                Pixels::F32(pixels) => (pixels.len(), self.array(pixels, "<f4", &shape)),
            };
            if count != shape[0] * shape[1] {
                image.validate().map_err(Raise::raise)?;
            }
            return Ok(vec![("pixels", array)]);
        }
        let grid: &Grid = self.data.downcast_ref().expect("an asset is a mesh, an image or a grid");
        let shape = [grid.size[2], grid.size[1], grid.size[0], grid.channels].map(|side| side as usize);
        if shape.into_iter().try_fold(1, usize::checked_mul) != Some(grid.values.len()) {
            grid.validate().map_err(Raise::raise)?;
        }
        Ok(vec![("values", self.array(&grid.values, "<f4", &shape[..if grid.channels == 1 { 3 } else { 4 }]))])
    }

    fn __reduce__<'py>(this: &Bound<'py, Self>) -> PyResult<Bound<'py, PyAny>> {
        let (arrays, asset) = (this.py().import("etendue.arrays")?, this.get());
        let arguments = (asset.kind(), arrays.call_method1("contents", (this,))?, asset.path.as_os_str());
        (arrays.getattr("restore")?, arguments).into_bound_py_any(this.py())
    }
}
