//! A renderer that follows a scene's edits.

use std::sync::{Arc, Mutex};

use etendue::{Device, Options};
use pyo3::prelude::*;
use pyo3::types::PyByteArray;

use crate::asset::{Bytes, read};
use crate::errors::{Error, Raise, UsageError, warn};
use crate::film::Film;
use crate::queries;
use crate::render::{self, Goal};
use crate::scene::Scene;
use crate::threads::{self, Unforked, lock};

/// Nothing until the first update. Jobs share it, since an interrupted one outlives its call.
type Shared = Arc<Mutex<Option<etendue::Renderer>>>;

#[pyclass(frozen, module = "etendue._native")]
pub struct Renderer {
    built: Unforked<Shared>,
    options: Options,
}

impl Renderer {
    fn shared(&self) -> PyResult<Shared> {
        self.built.get().cloned().ok_or_else(|| Error::new_err("the renderer belongs to the parent process"))
    }

    /// Runs a job with what is built; see [`threads::run_attended`].
    pub fn lend<T: Send + 'static>(
        &self,
        py: Python<'_>,
        job: impl FnOnce(&etendue::Renderer) -> PyResult<T> + Send + 'static,
        attend: impl FnMut() -> PyResult<()>,
    ) -> PyResult<T> {
        let built = self.shared()?;
        let job = move || job(lock(&built).as_ref().ok_or_else(|| Error::new_err("the renderer has no scene"))?);
        threads::run_attended(py, self.options.threads, job, attend)
    }
}

#[pymethods]
impl Renderer {
    #[new]
    fn new(device: &str, threads: Option<usize>) -> PyResult<Self> {
        let device = match device {
            "auto" => Device::Auto,
            "cpu" => Device::Cpu,
            "cuda" => Device::Cuda,
            _ => return Err(UsageError::new_err(format!("device: expected auto, cpu or cuda, not `{device}`"))),
        };
        Ok(Self { built: Unforked::new(Shared::default()), options: Options { device, threads, ..Options::default() } })
    }

    /// Whether a job that was left behind still has it, or has broken it.
    fn is_spoilt(&self) -> bool {
        self.built.get().is_none_or(|built| Arc::strong_count(built) > 1 || built.is_poisoned())
    }

    fn update(&self, py: Python<'_>, scene: &Scene) -> PyResult<()> {
        let (built, scene, options) = (self.shared()?, scene.snapshot(), self.options.clone());
        let update = move || {
            let mut built = lock(&built);
            let known = built.as_ref().map_or(Vec::new(), |renderer| renderer.summary().warnings.clone());
            let renderer = match &mut *built {
                Some(renderer) => renderer.update(&scene).map(|()| renderer),
                none => etendue::Renderer::new(&scene, &options).map(|renderer| none.insert(renderer)),
            };
            let warnings = renderer.map_err(Raise::raise)?.summary().warnings.iter();
            Ok(warnings.filter(|warning| !known.contains(warning)).cloned().collect::<Vec<_>>())
        };
        warn(py, threads::run_attended(py, self.options.threads, update, || py.check_signals())?)
    }

    /// The seconds that building its trees took when that was last done.
    fn tree_seconds(&self, py: Python<'_>) -> PyResult<f64> {
        self.lend(py, |renderer| Ok(renderer.summary().tree.build_seconds), || py.check_signals())
    }

    /// Also returns the exception that stopped it, if one did.
    fn render(&self, goal: &Goal, attend: &Bound<'_, PyAny>) -> PyResult<(Film, Option<PyErr>)> {
        render::render(self, goal, attend)
    }

    fn intersect<'py>(&self, py: Python<'py>, rays: Bytes) -> PyResult<Bound<'py, PyByteArray>> {
        let rays = read(py, &rays)?;
        let rows = self.lend(py, move |renderer| queries::intersect(renderer, rays), || py.check_signals())?;
        Ok(PyByteArray::new(py, bytemuck::cast_slice(&rows)))
    }
}

/// The kind and description of each, and whether it can render.
#[pyfunction]
pub fn devices(py: Python<'_>) -> PyResult<Vec<(&'static str, String, bool)>> {
    threads::run(py, || Ok(etendue::devices().into_iter().map(|it| (it.kind, it.description, it.usable)).collect()))
}
