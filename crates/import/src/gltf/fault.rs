//! Messages that name their place by JSON pointers, from the outermost use to the value at fault.

use std::fmt::{self, Display};

pub type Result<T> = std::result::Result<T, String>;

/// An entry of one of the document's lists, such as `/meshes/3`.
#[derive(Clone, Copy)]
pub struct Entry(pub &'static str, pub usize);

impl Display for Entry {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "/{}/{}", self.0, self.1)
    }
}

impl Entry {
    /// Runs `read` on the entry, which must be in `list`, and blames it for a failure.
    pub fn read<'a, T, R>(self, list: &'a [T], read: impl FnOnce(&'a T) -> Result<R>) -> Result<R> {
        read(self.of(list)?).at(self)
    }

    pub fn of<T>(self, list: &[T]) -> Result<&T> {
        list.get(self.1).ok_or_else(|| format!("there is no {self}; that list has {}", list.len()))
    }
}

pub trait At<T> {
    fn at(self, place: impl Display) -> Result<T>;
}

impl<T, E: Display> At<T> for std::result::Result<T, E> {
    fn at(self, place: impl Display) -> Result<T> {
        self.map_err(|cause| format!("{place}: {cause}"))
    }
}

pub fn require(holds: bool, cause: impl FnOnce() -> String) -> Result<()> {
    if holds { Ok(()) } else { Err(cause()) }
}

/// What is drawn otherwise than the file says: each kind once, with the first place that has it.
#[derive(Default)]
pub struct Notes(pub Vec<(String, String)>);

impl Notes {
    pub fn add(&mut self, place: impl Display, text: &str) {
        if self.0.iter().all(|(_, known)| known != text) {
            self.0.push((place.to_string(), text.to_owned()));
        }
    }
}
