//! Reads a long scene piece by piece and in parallel. A whole document's tree takes fifty times its size in memory.

use std::collections::BTreeMap;

use rayon::prelude::*;
use serde::Deserialize;
use toml::Table;

use crate::{Instance, Joint, Material, Object, Scene};

/// The keys whose entries can be many.
const LISTS: [&str; 5] = ["objects", "instances", "joints", "groups", "materials"];
const PIECE_SIZE: usize = 1 << 15;

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
struct Piece {
    objects: Vec<Object>,
    instances: Vec<Instance>,
    joints: Vec<Joint>,
    groups: BTreeMap<String, Vec<Object>>,
    materials: BTreeMap<String, Material>,
}

/// Gives nothing if the text has a fault or is laid out in a way that a cut could change. It is then read whole.
pub fn read(text: &str) -> Option<Scene> {
    // Within a string of several lines, anything may look like a header.
    if text.len() < 2 * PIECE_SIZE || text.contains("\"\"\"") || text.contains("'''") {
        return None;
    }
    let (rest, pieces) = cut(text);
    let rest: Table = rest.parse().ok()?;
    let is_listed = |list: &str| pieces.iter().any(|piece| piece.iter().any(|section| list_of(section) == Some(list)));
    if LISTS.iter().any(|list| rest.contains_key(*list) && is_listed(list)) {
        return None;
    }
    let mut scene = super::from_table(rest).ok()?;
    for batch in pieces.chunks(64) {
        let parsed: Option<Vec<Piece>> = batch.par_iter().map(|piece| toml::from_str(&piece.concat()).ok()).collect();
        for piece in parsed? {
            scene.objects.extend(piece.objects);
            scene.instances.extend(piece.instances);
            scene.joints.extend(piece.joints);
            piece.groups.into_iter().for_each(|(name, objects)| scene.groups.entry(name).or_default().extend(objects));
            for (name, material) in piece.materials {
                // It is given twice, or has tables in two pieces.
                if scene.materials.insert(name, material).is_some() {
                    return None;
                }
            }
        }
    }
    Some(scene)
}

/// The text outside the lists, and pieces of the lists, each as its sections. A piece that starts within an entry does
/// not parse.
fn cut(text: &str) -> (String, Vec<Vec<&str>>) {
    let (mut rest, mut pieces, mut size) = (String::new(), vec![Vec::new()], 0);
    let lines = text.split_inclusive('\n').scan(0, |end, line| Some((std::mem::replace(end, *end + line.len()), line)));
    let mut start = 0;
    for end in lines.filter(|(_, line)| is_header(line)).map(|(at, _)| at).chain([text.len()]) {
        let section = &text[std::mem::replace(&mut start, end)..end];
        if list_of(section).is_none() {
            rest.push_str(section);
            continue;
        }
        if size >= PIECE_SIZE && starts_entry(section) {
            pieces.push(Vec::new());
            size = 0;
        }
        size += section.len();
        pieces.last_mut().into_iter().for_each(|piece| piece.push(section));
    }
    (rest, pieces)
}

/// A line within a list of lists of numbers starts with a bracket too.
fn is_header(line: &str) -> bool {
    let name = line.trim_start().strip_prefix('[').map(|rest| rest.trim_start_matches(['[', ' ', '\t']));
    name.is_some_and(|name| name.starts_with(|first: char| first.is_alphabetic() || matches!(first, '"' | '\'')))
}

fn list_of(section: &str) -> Option<&'static str> {
    let name = section.trim_start().strip_prefix('[')?.trim_start_matches('[');
    LISTS.into_iter().find(|list| name.strip_prefix(list).is_some_and(|after| after.starts_with([']', '.'])))
}

fn starts_entry(section: &str) -> bool {
    let is_one_name = |name: &str| !name.contains('.') || name.ends_with(['"', '\'']);
    if let Some(rest) = section.trim_start().strip_prefix("[materials.") {
        return rest.split_once(']').is_some_and(|(name, _)| is_one_name(name));
    }
    let Some((key, _)) = section.trim_start().strip_prefix("[[").and_then(|rest| rest.split_once("]]")) else {
        return false;
    };
    key.strip_prefix("groups.").map_or(!key.contains('.'), is_one_name)
}
