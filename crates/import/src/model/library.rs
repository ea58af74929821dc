//! The materials that a model can name.

use std::collections::{HashMap, HashSet};
use std::path::Path;

use super::Warnings;
use super::map::Map;
use super::mtl::{self, Entry};
use crate::assets::Assets;
use crate::mesh::soup::Mention;
use crate::text::{quote, read_text};
use crate::{Error, Location};

#[derive(Default)]
pub struct Library {
    entries: Vec<Entry>,
    /// The first entry with each name, as it is written and in its plain form.
    by_name: [HashMap<String, usize>; 2],
}

impl Library {
    /// A material for each picture that a PLY file names.
    pub fn of_textures(ply: &Path, textures: &[Mention]) -> Self {
        let mut library = Self::default();
        for Mention { name, position } in textures {
            let location = Location::new(ply, *position);
            let mut entry = Entry::new(name.clone(), location.clone(), false);
            entry.maps.insert("kd".into(), Map::new(name.trim_matches('"').into(), location));
            library.add(entry);
        }
        library
    }

    /// Reads the MTL files that an OBJ file names or, failing those, the one that is named like it.
    pub fn read(
        obj: &Path,
        lines: &[Mention],
        used: &[Mention],
        assets: &mut Assets,
        warnings: &mut Warnings,
    ) -> Result<Self, Error> {
        let mut library = Self::default();
        let (mut seen, mut missing) = (HashSet::new(), None);
        let named = lines
            .iter()
            .flat_map(|line| file_names(&line.name).into_iter().map(|name| (name.into(), Some(line.position))));
        let sibling = obj.with_extension("mtl").file_name().map(|name| (std::path::PathBuf::from(name), None));
        for (name, position) in named.chain(sibling) {
            if position.is_none() && (used.is_empty() || !library.entries.is_empty()) || !seen.insert(name.clone()) {
                continue;
            }
            let path = assets.finder.find(&name, None)?;
            match path.metadata() {
                Ok(file) if file.len() == 0 => {}
                Ok(_) => mtl::parse(&read_text(&path)?, &path)?.into_iter().for_each(|entry| library.add(entry)),
                Err(_) => missing = missing.or(position.map(|position| (name.clone(), position))),
            }
            assets.names.insert(name);
        }
        let unknown: Vec<_> = used.iter().filter(|mention| library.find(&mention.name).is_none()).collect();
        if let Some(first) = unknown.first() {
            let others = if unknown.len() > 1 { format!(" and {} more are", unknown.len() - 1) } else { " is".into() };
            let (position, cause) = match missing {
                Some((name, position)) => (position, format!("{} is missing", name.display())),
                None => (first.position, "no MTL file defines it".into()),
            };
            warnings.add(
                &Location::new(obj, position),
                format!("the material {}{others} drawn grey: {cause}", quote(&first.name)),
            );
        }
        Ok(library)
    }

    fn add(&mut self, entry: Entry) {
        for (names, name) in self.by_name.iter_mut().zip([entry.name.clone(), plain(&entry.name)]) {
            names.entry(name).or_insert(self.entries.len());
        }
        self.entries.push(entry);
    }

    pub fn entries(&self) -> &[Entry] {
        &self.entries
    }

    pub fn find(&self, name: &str) -> Option<&Entry> {
        let [exact, loose] = &self.by_name;
        let uncommented = || loose.get(&plain(name.split_once(" #")?.0));
        exact.get(name).or_else(|| loose.get(&plain(name))).or_else(uncommented).map(|&index| &self.entries[index])
    }
}

/// A name without its letter case, its spacing and any comment after it.
fn plain(name: &str) -> String {
    name.split_whitespace().take_while(|&word| word != "#").collect::<Vec<_>>().join(" ").to_lowercase()
}

/// The files of a `mtllib` statement. Spaces part them, but also stand within names, so each ends at a `.mtl`.
fn file_names(line: &str) -> Vec<String> {
    let mut names = vec![String::new()];
    for word in line.replace("\\ ", " ").replace('"', "").split_inclusive([' ', '\t']) {
        let last = names.len() - 1;
        if word.starts_with('#') && names[last].trim().is_empty() {
            break;
        }
        names[last].push_str(word);
        names.extend(word.trim_end().to_lowercase().ends_with(".mtl").then(String::new));
    }
    names.iter().map(|name| name.trim().to_owned()).filter(|name| !name.is_empty()).collect()
}
