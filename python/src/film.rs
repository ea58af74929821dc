//! Films, their pictures, and what is done with them.

use std::io::Cursor;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex};

use etendue::{Format, checkpoint};
use pyo3::prelude::*;
use pyo3::pybacked::PyBackedBytes;

use crate::asset::{Array, Bytes, read};
use crate::errors::{CheckpointError, Raise, UsageError};
use crate::scene::Scene;
use crate::threads::{self, lock};

#[pyclass(frozen, module = "etendue._native")]
pub struct Film {
    film: Arc<etendue::Film>,
    #[pyo3(get)]
    picture: Picture,
}

impl Film {
    /// Call it within a job, since it uses threads.
    pub fn develop(film: etendue::Film) -> Self {
        Self { picture: Picture(Arc::new((&film).into())), film: film.into() }
    }
}

#[pymethods]
impl Film {
    #[staticmethod]
    fn from_bytes(py: Python<'_>, bytes: PyBackedBytes) -> PyResult<Self> {
        threads::run(py, move || checkpoint::read(&*bytes).map(Self::develop).map_err(Raise::raise))
    }

    fn to_bytes(&self, py: Python<'_>) -> PyResult<Vec<u8>> {
        let mut bytes = Vec::new();
        py.detach(|| checkpoint::write(&self.film, &mut bytes)).map(|()| bytes).map_err(Raise::raise)
    }

    fn save(&self, py: Python<'_>, path: PathBuf) -> PyResult<()> {
        py.detach(|| checkpoint::save(&self.film, &path)).map_err(Raise::raise)
    }

    #[getter]
    fn spp(&self) -> u32 {
        self.film.spp()
    }

    #[getter]
    fn rays(&self) -> u64 {
        self.film.rays()
    }

    #[getter]
    fn seconds(&self) -> f64 {
        self.film.seconds()
    }

    #[getter]
    fn noise(&self) -> Option<f64> {
        self.film.noise()
    }

    #[getter]
    fn interrupted(&self) -> bool {
        self.film.interrupted()
    }

    #[getter]
    fn settings(&self) -> String {
        self.film.settings()
    }
}

#[pyclass(frozen, module = "etendue._native")]
#[derive(Clone)]
pub struct Picture(Arc<etendue::Picture>);

impl Picture {
    fn array(&self, values: &[f32]) -> Array {
        let (height, width) = (self.0.height() as usize, self.0.width() as usize);
        let shape = [height, width, values.len() / (height * width)];
        Array::new(self.0.clone(), values, "<f4", &shape[..if shape[2] == 1 { 2 } else { 3 }])
    }
}

#[pymethods]
impl Picture {
    #[getter]
    fn pixels(&self) -> Array {
        self.array(self.0.pixels().as_flattened())
    }

    #[getter]
    fn alpha(&self) -> Option<Array> {
        self.0.alpha().map(|alpha| self.array(alpha))
    }

    #[getter]
    fn layers(&self) -> Vec<(&'static str, Array)> {
        self.0.layers().filter_map(|layer| Some((layer.name(), self.array(self.0.layer(layer)?)))).collect()
    }

    fn denoised(&self, py: Python<'_>, pixels: Bytes) -> PyResult<Self> {
        let pixels = Some(read(py, &pixels)?).filter(|pixels| pixels.len() == self.0.pixels().len());
        Ok(Self(self.0.denoised(pixels.ok_or_else(|| UsageError::new_err("the sizes differ"))?).into()))
    }

    /// With the exposure and tone map of a scene.
    fn shown(&self, scene: &Scene) -> Self {
        Self(etendue::Picture::clone(&self.0).shown(scene.snapshot().display).into())
    }

    fn save(&self, py: Python<'_>, path: PathBuf) -> PyResult<()> {
        let picture = self.0.clone();
        threads::run(py, move || picture.save(&path).map_err(Raise::raise))
    }

    /// The bytes of a file with this name.
    fn encode(&self, py: Python<'_>, name: &str) -> PyResult<Vec<u8>> {
        let (picture, format) = (self.0.clone(), Format::of(Path::new(name)).map_err(Raise::raise)?);
        let mut file = Cursor::new(Vec::new());
        threads::run(py, move || picture.encode(format, &mut file).map(|()| file.into_inner()).map_err(Raise::raise))
    }
}

/// Joins shards as they come.
#[pyclass(frozen, module = "etendue._native")]
pub struct Merger(Mutex<etendue::Merger>);

#[pymethods]
impl Merger {
    #[new]
    fn new() -> Self {
        Self(Mutex::default())
    }

    fn add(&self, py: Python<'_>, shard: &Film) -> PyResult<()> {
        py.detach(|| lock(&self.0).add(&shard.film)).map_err(Raise::raise)
    }

    /// No picture is made of it.
    fn add_file(&self, py: Python<'_>, path: PathBuf) -> PyResult<()> {
        let film = threads::run(py, move || checkpoint::load(&path).map_err(Raise::raise))?;
        py.detach(move || lock(&self.0).add(&film)).map_err(Raise::raise)
    }

    fn missing(&self) -> Vec<String> {
        lock(&self.0).missing().map(|shard| shard.to_string()).collect()
    }

    /// Of those that are in so far.
    fn film(&self, py: Python<'_>) -> PyResult<Film> {
        let merger = lock(&self.0).clone();
        merged(py, merger)
    }

    /// The same without a copy. It leaves the merger empty.
    fn finish(&self, py: Python<'_>) -> PyResult<Film> {
        let merger = std::mem::take(&mut *lock(&self.0));
        merged(py, merger)
    }
}

fn merged(py: Python<'_>, merger: etendue::Merger) -> PyResult<Film> {
    let film = merger.into_film().ok_or_else(|| CheckpointError::new_err("there are no shards"))?;
    threads::run(py, move || Ok(Film::develop(film)))
}

#[pyclass(frozen, module = "etendue._native")]
pub struct Denoiser(etendue::Denoiser);

#[pymethods]
impl Denoiser {
    #[new]
    fn new(py: Python<'_>) -> PyResult<Self> {
        py.detach(etendue::Denoiser::load).map(Self).map_err(Raise::raise)
    }

    /// The layers to render for it.
    #[staticmethod]
    fn guides() -> Vec<&'static str> {
        etendue::Denoiser::GUIDES.map(etendue::Layer::name).into()
    }

    fn apply(&self, py: Python<'_>, picture: &Picture, threads: Option<usize>) -> PyResult<Picture> {
        let (denoiser, picture) = (self.0.clone(), picture.0.clone());
        let job = move || denoiser.apply(&picture).map(|clean| Picture(clean.into())).map_err(Raise::raise);
        threads::run_attended(py, threads, job, || py.check_signals())
    }
}
