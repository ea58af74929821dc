//! Includes, and the other files that a scene names.

use std::collections::HashMap;
use std::path::{Path, PathBuf};

use etendue_scene::Asset;

use super::Builder;
use super::lexer::Lexer;
use crate::finder::folder_of;
use crate::{Error, Location, text};

const MAX_INCLUDE_DEPTH: usize = 32;
/// The most bytes that may be read again from files included more than once. Files that each include the next twice
/// would never finish.
const MAX_REPEATED_BYTES: usize = 1 << 30;
const LEAST_COUNTED_BYTES: usize = 16 << 10;
/// What a directive that is read again counts for besides: about the memory that a shape takes.
const DIRECTIVE_BYTES: usize = 1 << 10;

#[derive(Default)]
pub struct Includes {
    /// The chain of files that is being read.
    open: Vec<PathBuf>,
    /// The size of each file that has been read.
    sizes: HashMap<PathBuf, usize>,
    repeated_bytes: usize,
    /// The canonical path for each name.
    found: HashMap<PathBuf, PathBuf>,
}

impl Builder<'_> {
    pub(super) fn file(&mut self, path: &Path, text: &str) -> Result<(), Error> {
        let identity = path.canonicalize().unwrap_or_else(|_| path.to_owned());
        self.assets.names.insert(identity.clone());
        let is_repeated = self.includes.sizes.insert(identity.clone(), text.len()).is_some();
        self.includes.open.push(identity);
        let mut lexer = Lexer::new(text, path);
        while lexer.peek().is_some() {
            self.directive(&mut lexer)?;
            self.includes.repeated_bytes += usize::from(is_repeated) * DIRECTIVE_BYTES;
        }
        self.includes.open.pop();
        Ok(())
    }

    pub(super) fn include(&mut self, name: &str, location: &Location) -> Result<(), Error> {
        let path = self.find(name, location)?;
        let includes = &mut self.includes;
        if includes.open.contains(&path) {
            return Err(location.error(format!("the includes form a loop: {} includes itself", path.display())));
        }
        if includes.open.len() > MAX_INCLUDE_DEPTH {
            return Err(location.error(format!("includes are nested more than {MAX_INCLUDE_DEPTH} deep")));
        }
        includes.repeated_bytes += includes.sizes.get(&path).map_or(0, |&size| size.max(LEAST_COUNTED_BYTES));
        if includes.repeated_bytes > MAX_REPEATED_BYTES {
            return Err(location.error(format!("repeated includes add up to over {} GiB", MAX_REPEATED_BYTES >> 30)));
        }
        // Exporters write an empty file where they have nothing to say.
        if path.metadata().is_ok_and(|metadata| metadata.is_file() && metadata.len() == 0) {
            return Ok(());
        }
        let bytes = text::read_bytes(&path).map_err(|error| location.refers_to(error))?;
        self.file(&path, &text::decode(&bytes))
    }

    /// A name as the finder should take it: from the top-level scene's folder or, failing that, from that of the file
    /// that it stands in.
    pub(super) fn resolve(&mut self, name: &str, location: &Location) -> PathBuf {
        let beside = folder_of(&location.file).join(name);
        let is_from_top = self.assets.finder.folders.iter().any(|folder| folder.join(name).is_file());
        if is_from_top { name.into() } else { beside.canonicalize().unwrap_or_else(|_| name.into()) }
    }

    /// The canonical path of a file that must exist.
    pub(super) fn find(&mut self, name: &str, location: &Location) -> Result<PathBuf, Error> {
        let name = self.resolve(name, location);
        if let Some(path) = self.includes.found.get(&name) {
            return Ok(path.clone());
        }
        let path = self.assets.finder.find(&name, None).map_err(|error| location.refers_to(error))?;
        let path = path.canonicalize().map_err(|cause| location.refers_to(Error::Read { path, cause }))?;
        self.assets.names.insert(path.clone());
        self.includes.found.insert(name, path.clone());
        Ok(path)
    }

    /// An asset that is loaded later.
    pub(super) fn asset<T>(&mut self, name: &str, location: &Location) -> Asset<T> {
        let path = self.resolve(name, location);
        self.assets.mentions.entry(path.clone()).or_insert_with(|| location.clone());
        Asset::file(path)
    }
}
