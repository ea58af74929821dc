//! Between Python's values and TOML's.

use std::collections::HashMap;

use etendue::scene::{Invalid, Key};
use pyo3::IntoPyObjectExt;
use pyo3::prelude::*;
use pyo3::types::{PyBool, PyDict, PyFloat, PyInt, PyList, PyString, PyTuple};
use toml::{Table, Value};

use crate::asset::Asset;
use crate::errors::{Raise, SceneError};
use crate::stash::Stash;

/// More than any scene needs, and less than TOML's parser takes. It also ends a dict that holds itself.
const MOST_LEVELS: usize = 64;
/// The tables whose keys are the user's own names.
pub const NAMED: [&str; 3] = ["materials", "media", "groups"];

/// Each asset becomes one object, however often it is used.
pub fn write<'py>(py: Python<'py>, value: &Value, stash: &Stash) -> PyResult<Bound<'py, PyAny>> {
    let assets = stash.assets().map(|(name, asset)| Ok((name, asset.clone().into_bound_py_any(py)?)));
    to_python(py, value, &assets.collect::<PyResult<_>>()?)
}

/// The TOML for a value that is given for `key`.
pub fn read(key: &Key, value: &Bound<'_, PyAny>, stash: &mut Stash) -> PyResult<Value> {
    let is_name = |at: usize| at == 1 && NAMED.contains(&key.0[0].as_str());
    let last_word = key.0.iter().enumerate().rfind(|(_, part)| part.parse::<usize>().is_err());
    let field = last_word.filter(|(at, _)| !is_name(*at)).map_or("", |(_, part)| part);
    Reader { stash, key: key.clone(), seen: HashMap::new() }.read(field, value, 0)
}

fn to_python<'py>(
    py: Python<'py>,
    value: &Value,
    assets: &HashMap<String, Bound<'py, PyAny>>,
) -> PyResult<Bound<'py, PyAny>> {
    match value {
        Value::String(text) => assets.get(text).cloned().map_or_else(|| text.into_bound_py_any(py), Ok),
        Value::Integer(number) => number.into_bound_py_any(py),
        Value::Float(number) => number.into_bound_py_any(py),
        Value::Boolean(truth) => truth.into_bound_py_any(py),
        Value::Datetime(moment) => moment.to_string().into_bound_py_any(py),
        Value::Array(items) => {
            items.iter().map(|item| to_python(py, item, assets)).collect::<PyResult<Vec<_>>>()?.into_bound_py_any(py)
        }
        Value::Table(table) => {
            let dict = PyDict::new(py);
            table.iter().try_for_each(|(name, entry)| dict.set_item(name, to_python(py, entry, assets)?))?;
            Ok(dict.into_any())
        }
    }
}

struct Reader<'a, 'py> {
    stash: &'a mut Stash,
    /// Where it is.
    key: Key,
    /// The asset that each object became, so that one which is used many times is stored once. The object is kept, so
    /// that its address stays its own.
    seen: HashMap<(usize, bool), [Bound<'py, PyAny>; 2]>,
}

impl<'py> Reader<'_, 'py> {
    /// `field` is the nearest key of the format around the value.
    fn read(&mut self, field: &str, value: &Bound<'py, PyAny>, level: usize) -> PyResult<Value> {
        if level > MOST_LEVELS {
            self.key.0.truncate(4);
            return Err(self.refuse(format!("it is nested more than {MOST_LEVELS} deep")));
        }
        Ok(if let Ok(truth) = value.cast::<PyBool>() {
            truth.is_true().into()
        } else if let Ok(number) = value.cast::<PyFloat>() {
            number.value().into()
        } else if value.is_instance_of::<PyInt>() {
            // The largest seeds are written in quotes.
            value.extract::<i64>().map_or_else(|_| value.to_string().into(), Value::from)
        } else if let Ok(text) = value.cast::<PyString>() {
            text.to_str().map_err(|_| self.refuse("it is not Unicode".into()))?.into()
        } else if let Ok(asset) = value.cast::<Asset>() {
            self.stash.add(asset.get().clone(), None, Some(self.key.clone())).into()
        } else if value.is_instance_of::<PyList>() || value.is_instance_of::<PyTuple>() {
            let item = |(index, item): (usize, PyResult<_>)| self.within(index.to_string(), field, &item?, level);
            Value::Array(value.try_iter()?.enumerate().map(item).collect::<PyResult<_>>()?)
        } else if let Some(dict) = value.cast::<PyDict>().ok().filter(|_| field != "mesh") {
            self.table(&dict.copy()?, level)?.into()
        } else {
            let plainer = self.adapt(field, value)?;
            self.read(field, &plainer, level + 1)?
        })
    }

    fn table(&mut self, dict: &Bound<'py, PyDict>, level: usize) -> PyResult<Table> {
        let has_names = matches!(&self.key.0[..], [only] if NAMED.contains(&only.as_str()));
        let mut table = Table::new();
        for (name, entry) in dict.iter().filter(|(_, entry)| !entry.is_none()) {
            let name: String = name.extract().map_err(|_| self.refuse(format!("the key {name} is not a string")))?;
            let entry = self.within(name.clone(), if has_names { "" } else { &name }, &entry, level)?;
            table.insert(name, entry);
        }
        Ok(table)
    }

    fn within(&mut self, part: String, field: &str, value: &Bound<'py, PyAny>, level: usize) -> PyResult<Value> {
        self.key.0.push(part);
        self.read(field, value, level + 1).inspect(|_| _ = self.key.0.pop())
    }

    fn adapt(&mut self, field: &str, value: &Bound<'py, PyAny>) -> PyResult<Bound<'py, PyAny>> {
        let (py, identity) = (value.py(), (value.as_ptr().addr(), field == "grid"));
        if let Some([_, asset]) = self.seen.get(&identity) {
            return Ok(asset.clone());
        }
        let located = |error: PyErr| {
            if error.is_instance_of::<SceneError>(py) { self.refuse(error.value(py).to_string()) } else { error }
        };
        let plainer = py.import("etendue.arrays")?.call_method1("adapt", (field, value)).map_err(located)?;
        if plainer.is_instance_of::<Asset>() {
            self.seen.insert(identity, [value.clone(), plainer.clone()]);
        }
        Ok(plainer)
    }

    fn refuse(&self, cause: String) -> PyErr {
        Invalid { key: self.key.clone(), cause }.raise()
    }
}
