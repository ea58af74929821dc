//! A scene whose keys are read and set one at a time.

use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex};

use etendue::scene::{Invalid, Key, Layout, did_you_mean};
use etendue::{Export, Loaded, Request};
use pyo3::IntoPyObjectExt;
use pyo3::prelude::*;
use toml::{Table, Value};

use crate::errors::{Raise, SceneError, UsageError, warn};
use crate::excerpt::{self, Excerpt, SECTIONS};
use crate::stash::Stash;
use crate::threads::{self, lock};
use crate::values;

#[pyclass(frozen, module = "etendue._native")]
pub struct Scene {
    /// Renders and copies share it until it is edited. Its assets are all loaded.
    content: Mutex<Arc<etendue::Scene>>,
    /// That of its file.
    folder: Option<PathBuf>,
}

impl Scene {
    pub fn snapshot(&self) -> Arc<etendue::Scene> {
        lock(&self.content).clone()
    }

    /// Loads the files that an edit names: from the working folder, or else beside the scene.
    fn with_files(&self, py: Python<'_>, mut scene: etendue::Scene) -> PyResult<etendue::Scene> {
        let folders: Vec<_> = [PathBuf::new()].into_iter().chain(self.folder.clone()).collect();
        let load = move || Ok((etendue::load_assets(&mut scene, &folders).map_err(Raise::raise)?, scene));
        let (warnings, scene) = threads::run(py, load)?;
        warn(py, warnings).map(|()| scene)
    }

    /// `text` is TOML whose assets are in `stash`; if it is empty, the key is removed.
    fn edit(&self, py: Python<'_>, key: &Key, text: &str, mut stash: Stash) -> PyResult<()> {
        let mut excerpt = Excerpt::of(&self.snapshot(), key);
        stash.hide(&mut excerpt.scene);
        excerpt.scene.set(&excerpt.key, text).map_err(|invalid| excerpt.locate(invalid).raise())?;
        if stash.restore(&mut excerpt.scene).map_err(Raise::raise)? {
            excerpt.scene = self.with_files(py, std::mem::take(&mut excerpt.scene))?;
        }
        // That one map is by latitude and longitude says nothing of a square one that replaces it.
        if let Some(sky) = excerpt.scene.environment.as_mut().filter(|_| *key == ["environment", "image"].into()) {
            sky.layout.take_if(|layout| *layout == Layout::LatLong);
        }
        excerpt.put_back(Arc::make_mut(&mut lock(&self.content)));
        Ok(())
    }
}

fn text_of(key: &Key, value: &Bound<'_, PyAny>) -> PyResult<(String, Stash)> {
    let mut stash = Stash::default();
    Ok((if value.is_none() { String::new() } else { values::read(key, value, &mut stash)?.to_string() }, stash))
}

#[pyfunction]
pub fn parse_key(text: &str) -> PyResult<Vec<String>> {
    Key::parse(text)
        .map(|key| key.0)
        .ok_or_else(|| UsageError::new_err(format!("`{text}` is no key, as camera.fov is")))
}

#[pymethods]
impl Scene {
    #[new]
    fn new(py: Python<'_>, description: &Bound<'_, PyAny>) -> PyResult<Self> {
        let mut stash = Stash::default();
        let table = values::read(&Key::default(), description, &mut stash)?;
        let (mut scene, this) =
            (threads::run(py, move || parse(&table))?, Self { content: Mutex::default(), folder: None });
        let names_files = stash.restore(&mut scene).map_err(Raise::raise)?;
        *lock(&this.content) = Arc::new(if names_files { this.with_files(py, scene)? } else { scene });
        Ok(this)
    }

    /// Also returns what was added to the scene.
    #[staticmethod]
    fn load(
        py: Python<'_>,
        path: PathBuf,
        camera: Option<String>,
        environment: Option<PathBuf>,
        animation: Option<String>,
        overrides: Vec<(String, Bound<'_, PyAny>)>,
    ) -> PyResult<(Self, Vec<String>)> {
        let (mut request, mut with_arrays) =
            (Request { camera, environment, animation, ..Request::default() }, Vec::new());
        for (name, value) in overrides {
            let key = Key(parse_key(&name)?);
            match text_of(&key, &value)? {
                (text, stash) if stash.is_empty() => request.overrides.push((name, text)),
                (text, stash) => with_arrays.push((key, text, stash)),
            }
        }
        let folder = std::path::absolute(&path).ok().and_then(|path| path.parent().map(Path::to_owned));
        let Loaded { scene, warnings, notes, .. } =
            threads::run(py, move || etendue::load_with(&path, &request).map_err(Raise::raise))?;
        warn(py, warnings)?;
        let this = Self { content: Mutex::new(scene.into()), folder };
        with_arrays.into_iter().try_for_each(|(key, text, stash)| this.edit(py, &key, &text, stash))?;
        Ok((this, notes))
    }

    fn copy(&self) -> Self {
        Self { content: self.snapshot().into(), folder: self.folder.clone() }
    }

    fn equals(&self, other: &Self) -> bool {
        self.snapshot() == other.snapshot()
    }

    fn sections(&self) -> Vec<&'static str> {
        let scene = self.snapshot();
        let absent = [("atmosphere", scene.atmosphere.is_none()), ("environment", scene.environment.is_none())];
        SECTIONS.iter().copied().filter(|name| !absent.contains(&(name, true))).collect()
    }

    /// The length of a long list or the names in a table of names, without reading their entries.
    fn outline(&self, py: Python<'_>, key: Vec<String>) -> PyResult<Py<PyAny>> {
        let scene = self.snapshot();
        match excerpt::length(&scene, &key) {
            Some(length) => length.into_py_any(py),
            None => excerpt::names(&scene, &key).into_py_any(py),
        }
    }

    fn get<'py>(&self, py: Python<'py>, key: Vec<String>) -> PyResult<Option<Bound<'py, PyAny>>> {
        let (mut excerpt, mut stash) = (Excerpt::of(&self.snapshot(), &Key(key)), Stash::default());
        stash.hide(&mut excerpt.scene);
        // By way of text, numbers in single precision get no more digits than they need.
        let tree = |text: Result<String, toml::ser::Error>| {
            let table = text.map_err(|cause| cause.to_string())?.parse::<Table>();
            table.map_err(|cause| cause.message().to_owned())
        };
        let mut table = tree(toml::to_string(&excerpt.scene)).map_err(SceneError::new_err)?;
        table.insert(
            "animation".into(),
            tree(toml::to_string(&excerpt.scene.animation)).map_err(SceneError::new_err)?.into(),
        );
        table.entry("cameras").or_insert(Value::Array(Vec::new()));
        let root = Value::Table(table);
        let found = excerpt
            .key
            .0
            .iter()
            .try_fold(&root, |value, part| value.get(part).or_else(|| value.get(part.parse::<usize>().ok()?)));
        found.map(|value| values::write(py, value, &stash)).transpose()
    }

    /// Refuses a key that is not set and could not be.
    fn check_key(&self, key: Vec<String>) -> PyResult<()> {
        let scene = self.snapshot();
        if let Some(((name, owner), known)) = key.split_last().and_then(|it| Some((it, excerpt::names(&scene, it.1)?)))
        {
            let cause = format!("there is no `{name}`{}", did_you_mean(name, known.iter().map(String::as_str)));
            return Err(Invalid { key: Key(owner.to_vec()), cause }.raise());
        }
        let mut excerpt = Excerpt::of(&scene, &Key(key));
        Stash::default().hide(&mut excerpt.scene);
        excerpt.scene.set(&excerpt.key, "").map_err(|invalid| excerpt.locate(invalid).raise())
    }

    fn set(&self, py: Python<'_>, key: Vec<String>, value: &Bound<'_, PyAny>) -> PyResult<()> {
        let key = Key(key);
        let (text, stash) = text_of(&key, value)?;
        self.edit(py, &key, &text, stash)
    }

    fn turntable(&self, py: Python<'_>, first_frame: f64, period: f64) -> PyResult<()> {
        let mut scene = self.snapshot();
        let turn = move || {
            scene.validate().map_err(Raise::raise)?;
            etendue::turntable(Arc::make_mut(&mut scene), first_frame, period).map_err(Raise::raise).map(|()| scene)
        };
        threads::run(py, turn).map(|scene| *lock(&self.content) = scene)
    }

    fn validate(&self, py: Python<'_>) -> PyResult<()> {
        let scene = self.snapshot();
        py.detach(|| scene.validate().map_err(Raise::raise))
    }

    fn save(&self, py: Python<'_>, path: PathBuf) -> PyResult<()> {
        if !path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("toml")) {
            return Err(etendue::output::Error::Extension { path, expected: ".toml" }.raise());
        }
        self.validate(py)?;
        let scene = self.snapshot();
        threads::run(py, move || Export::new(Arc::unwrap_or_clone(scene), &path).save().map_err(Raise::raise))
    }
}

fn parse(table: &Value) -> PyResult<etendue::Scene> {
    let text = toml::to_string(table).map_err(|cause| SceneError::new_err(cause.to_string()))?;
    etendue::Scene::from_toml(&text).map_err(|error| SceneError::new_err(error.cause))
}
