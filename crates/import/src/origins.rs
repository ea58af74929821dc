//! Where the parts of an imported scene were written.

use etendue_scene::Key;
use foldhash::HashMap;

use crate::Location;

/// One place for a table, or one for each item of a list.
#[derive(Default)]
pub struct Origins(HashMap<Key, Vec<Location>>);

impl Origins {
    pub fn push(&mut self, key: impl Into<Key>, location: &Location) {
        self.0.entry(key.into()).or_default().push(location.clone());
    }

    pub fn take(&mut self, key: impl Into<Key>) -> Option<Location> {
        self.0.remove(&key.into())?.pop()
    }

    pub fn locate(&self, key: &Key, root: &Location) -> Location {
        let place = |length: usize| {
            let places = self.0.get(&Key(key.0[..length].to_vec()))?;
            key.0.get(length).and_then(|index| places.get(index.parse::<usize>().ok()?)).or(places.last())
        };
        (1..=key.0.len()).rev().find_map(place).unwrap_or(root).clone()
    }
}
