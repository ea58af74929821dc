//! Leaves out the keys that have their defaults.
//!
//! A default is learned from the reader itself: the key is taken away, and the rest is read and written again. So the
//! two cannot disagree.

use std::collections::HashMap;

use serde::Serialize;
use serde::de::DeserializeOwned;
use toml::ser::Error;
use toml::{Table, Value};

use super::write::short_value;

/// For values of one type: the default of each key, or none if it has none. A key is known by the keys that lead to it,
/// and by the `type` of each table on the way.
#[derive(Default)]
pub struct Defaults(HashMap<String, Option<Value>>);

#[derive(Clone, Copy)]
enum Step<'a> {
    Key(&'a str),
    Index(usize),
}

struct Pruner<'a> {
    defaults: &'a mut Defaults,
    whole: &'a Value,
    rewrite: fn(Value) -> Option<Value>,
    path: Vec<Step<'a>>,
}

impl Defaults {
    pub fn pruned<T: Serialize + DeserializeOwned>(&mut self, item: &T) -> Result<Table, Error> {
        let whole = &short_value(item)?;
        let rewrite = |value| short_value(&T::deserialize(value).ok()?).ok();
        let mut pruner = Pruner { defaults: self, whole, rewrite, path: Vec::new() };
        Ok(whole.as_table().map(|table| pruner.table(table, "")).unwrap_or_default())
    }
}

impl<'a> Pruner<'a> {
    fn table(&mut self, table: &'a Table, place: &str) -> Table {
        let kind = table.get("type").and_then(Value::as_str).unwrap_or_default();
        let mut kept = Table::new();
        for (name, value) in table {
            let place = format!("{place}/{kind}/{name}");
            self.path.push(Step::Key(name));
            if !self.defaults.0.contains_key(&place) {
                let default = self.learn();
                self.defaults.0.insert(place.clone(), default);
            }
            if self.defaults.0[&place].as_ref() != Some(value) {
                kept.insert(name.clone(), self.value(value, &place));
            }
            self.path.pop();
        }
        kept
    }

    fn value(&mut self, value: &'a Value, place: &str) -> Value {
        match value {
            Value::Table(table) => {
                let mut kept = self.table(table, place);
                // A texture that is only a picture is written as its name.
                let is_name =
                    table.contains_key("type") && kept.len() == 1 && kept.get("image").is_some_and(Value::is_str);
                is_name.then(|| kept.remove("image")).flatten().unwrap_or(kept.into())
            }
            Value::Array(items) if items.first().is_some_and(Value::is_table) => {
                let item = |(index, item)| {
                    self.path.push(Step::Index(index));
                    let kept = self.value(item, place);
                    self.path.pop();
                    kept
                };
                Value::Array(items.iter().enumerate().map(item).collect())
            }
            _ => value.clone(),
        }
    }

    fn learn(&self) -> Option<Value> {
        let (Step::Key(name), owner) = self.path.split_last()? else { return None };
        let mut without = abridged(self.whole);
        follow(&mut without, owner)?.as_table_mut()?.remove(*name);
        follow(&mut (self.rewrite)(without)?, &self.path).cloned()
    }
}

/// Without the bulk of long lists, which has no bearing on a default.
fn abridged(value: &Value) -> Value {
    const KEPT: usize = 16;
    match value {
        Value::Table(table) => Value::Table(table.iter().map(|(name, own)| (name.clone(), abridged(own))).collect()),
        Value::Array(items) => Value::Array(items.iter().take(KEPT).map(abridged).collect()),
        _ => value.clone(),
    }
}

fn follow<'v>(value: &'v mut Value, path: &[Step<'_>]) -> Option<&'v mut Value> {
    path.iter().try_fold(value, |value, step| match *step {
        Step::Key(name) => value.get_mut(name),
        Step::Index(index) => value.get_mut(index),
    })
}
