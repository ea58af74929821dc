//! Finds files by names that were written on another computer.

use std::collections::HashMap;
use std::path::{Path, PathBuf};
use std::{fs, io};

use percent_encoding::percent_decode_str;
use unicode_normalization::UnicodeNormalization;

use crate::Error;

/// The entries of a folder, by their folded names.
type Listing = HashMap<String, Vec<PathBuf>>;

/// Searches folders for files.
#[derive(Default)]
pub struct Finder {
    /// Where relative names start, in order of preference.
    pub folders: Vec<PathBuf>,
    /// The path that each search has ended at.
    pub found: Vec<PathBuf>,
    listings: HashMap<PathBuf, Listing>,
    /// The names that lost leading folders, and so may have led to another file, with what they led to.
    moved: Vec<(PathBuf, PathBuf)>,
}

impl Finder {
    /// Tries the name as it is, then with any separators, letter case, accent encoding and percent-encoding, then
    /// without its leading folders. A file that is nowhere gets the path at which it was first sought.
    pub fn find(&mut self, name: &Path, first: Option<&Path>) -> Result<PathBuf, Error> {
        self.search(name, first).inspect(|path| self.found.push(path.clone()))
    }

    fn search(&mut self, name: &Path, first: Option<&Path>) -> Result<PathBuf, Error> {
        let folders: Vec<PathBuf> = first.map(Path::to_owned).into_iter().chain(self.folders.clone()).collect();
        if let Some(path) = folders.iter().map(|folder| folder.join(name)).find(|path| path.is_file()) {
            return Ok(path);
        }
        let text = name.to_string_lossy();
        let parts: Vec<&str> = text.trim().split(['/', '\\']).filter(|part| !matches!(*part, "" | ".")).collect();
        let rooted = text.starts_with(['/', '\\']);
        if rooted && let Some(path) = self.descend(Path::new("/"), &parts)? {
            return Ok(path);
        }
        const MOST_PARTS: usize = 32;
        for dropped in parts.len().saturating_sub(MOST_PARTS)..parts.len() {
            for folder in &folders {
                if let Some(path) = self.descend(folder, &parts[dropped..])? {
                    self.moved.extend((rooted || dropped > 0).then(|| (name.to_owned(), path.clone())));
                    return Ok(path);
                }
            }
        }
        // Where sites that share models put the pictures, whatever the model says.
        for (folder, aside) in
            folders.iter().flat_map(|folder| [(folder, &["textures"][..]), (folder, &["..", "textures"])])
        {
            if let Some(path) = self.descend(folder, &[aside, &parts[parts.len().saturating_sub(1)..]].concat())? {
                self.moved.push((name.to_owned(), path.clone()));
                return Ok(path);
            }
        }
        Ok(folders.first().map_or(name.to_owned(), |folder| folder.join(name)))
    }

    /// Tells of the files that were not where their names said.
    pub fn warning(&self) -> Option<String> {
        let ((name, path), others) = self.moved.split_first()?;
        let others =
            if others.is_empty() { String::new() } else { format!(", and likewise for {} more", others.len()) };
        Some(format!("{} is not there; using {}{others}", name.display(), path.display()))
    }

    fn descend(&mut self, start: &Path, parts: &[&str]) -> Result<Option<PathBuf>, Error> {
        let mut path = start.to_owned();
        for part in parts {
            // Joining a drive such as `C:` would leave the folder.
            if !part.ends_with(':') && path.join(part).exists() {
                path.push(part);
                continue;
            }
            let listing = self.listings.entry(path.clone()).or_insert_with(|| list(&path));
            let decoded = || listing.get(&fold(&percent_decode_str(part).decode_utf8_lossy()));
            match listing.get(&fold(part)).or_else(decoded).map(Vec::as_slice) {
                Some([only]) => path.push(only),
                Some([a, b, ..]) => {
                    let cause = io::Error::other(format!("it could be `{}` or `{}`", a.display(), b.display()));
                    return Err(Error::Read { path: path.join(part), cause });
                }
                _ => return Ok(None),
            }
        }
        Ok(path.is_file().then_some(path))
    }
}

/// The folder of a file, which is empty for a bare name.
pub fn folder_of(file: &Path) -> &Path {
    file.parent().unwrap_or(file)
}

fn list(folder: &Path) -> Listing {
    let mut listing = Listing::new();
    for entry in fs::read_dir(folder.join(".")).into_iter().flatten().flatten() {
        listing.entry(fold(&entry.file_name().to_string_lossy())).or_default().push(entry.file_name().into());
    }
    listing
}

fn fold(name: &str) -> String {
    name.to_lowercase().nfc().collect()
}
