//! Writes a scene as a person would: a section for each part, with values in place and defaults left out.

use std::fmt::Write;

use rayon::prelude::*;
use serde::Serialize;
use serde::de::DeserializeOwned;
use toml::ser::{Error, ValueSerializer};
use toml::{Table, Value};
use toml_writer::ToTomlKey;

use super::VERSION;
use super::prune::Defaults;
use crate::Scene;

/// Keys that come first, in this order. The others follow by the alphabet.
const LEADING: [&str; 23] = [
    "camera",
    "cameras",
    "film",
    "sampler",
    "integrator",
    "name",
    "type",
    "group",
    "mesh",
    "sphere",
    "rectangle",
    "disk",
    "cube",
    "cylinder",
    "image",
    "frame",
    "time",
    "position",
    "look_at",
    "width",
    "height",
    "color",
    "material",
];
/// How many entries of a list are one task.
const TASK: usize = 4096;

pub fn scene(mut scene: Scene) -> Result<String, Error> {
    let (materials, groups) = (std::mem::take(&mut scene.materials), std::mem::take(&mut scene.groups));
    let (objects, instances) = (std::mem::take(&mut scene.objects), std::mem::take(&mut scene.instances));
    let (joints, lights) = (std::mem::take(&mut scene.joints), std::mem::take(&mut scene.lights));
    let mut text = format!("version = {VERSION}\n");
    let mut rest = Defaults::default().pruned(&scene)?;
    if !scene.cameras.is_empty() {
        rest.entry("camera").or_insert(Table::new().into());
    }
    let is_section = |value: &Value| value.is_table() || value.get(0).is_some_and(Value::is_table);
    let (sections, plain): (Table, Table) = rest.into_iter().partition(|(_, value)| is_section(value));
    keys(&mut text, &plain);
    for (name, value) in ordered(&sections) {
        match value {
            Value::Table(named) if name == "media" => {
                named.iter().for_each(|(own, medium)| section(&mut text, &format!("[media.{}]", key(own)), medium));
            }
            Value::Array(entries) => entries.iter().for_each(|entry| section(&mut text, &format!("[[{name}]]"), entry)),
            _ => section(&mut text, &format!("[{name}]"), value),
        }
    }
    list(&mut text, "lights", &lights)?;
    let mut defaults = Defaults::default();
    for (name, material) in &materials {
        section(&mut text, &format!("[materials.{}]", key(name)), &defaults.pruned(material)?.into());
    }
    list(&mut text, "objects", &objects)?;
    let empty: Table = groups
        .iter()
        .filter(|(_, all)| all.is_empty())
        .map(|(name, _)| (name.clone(), Value::Array(Vec::new())))
        .collect();
    if !empty.is_empty() {
        section(&mut text, "[groups]", &empty.into());
    }
    let members: Vec<_> = groups.iter().flat_map(|(name, all)| all.iter().map(move |object| (name, object))).collect();
    in_parallel(&mut text, &members, |defaults, (name, object)| {
        Ok((format!("[[groups.{}]]", key(name)), defaults.pruned(*object)?.into()))
    })?;
    // These have no defaults to leave out, and no number in single precision.
    in_parallel(&mut text, &joints, |_, joint| Ok(("[[joints]]".into(), Value::try_from(joint)?)))?;
    in_parallel(&mut text, &instances, |_, instance| Ok(("[[instances]]".into(), Value::try_from(instance)?)))?;
    Ok(text)
}

/// A value whose numbers in single precision have no more digits than they need.
pub fn short_value(item: &impl Serialize) -> Result<Value, Error> {
    let mut text = String::new();
    item.serialize(ValueSerializer::new(&mut text))?;
    text.parse().map_err(serde::ser::Error::custom)
}

fn list<T: Serialize + DeserializeOwned + Sync>(text: &mut String, name: &str, entries: &[T]) -> Result<(), Error> {
    in_parallel(text, entries, |defaults, entry| Ok((format!("[[{name}]]"), defaults.pruned(entry)?.into())))
}

/// `convert` gives the header and the table of an entry.
fn in_parallel<T: Sync>(
    text: &mut String,
    entries: &[T],
    convert: impl Fn(&mut Defaults, &T) -> Result<(String, Value), Error> + Sync,
) -> Result<(), Error> {
    let task = |entries: &[T]| {
        let (mut text, mut defaults) = (String::new(), Defaults::default());
        for entry in entries {
            let (header, table) = convert(&mut defaults, entry)?;
            section(&mut text, &header, &table);
        }
        Ok(text)
    };
    for batch in entries.chunks(16 * TASK) {
        text.extend(batch.par_chunks(TASK).map(task).collect::<Result<Vec<_>, Error>>()?);
    }
    Ok(())
}

fn section(text: &mut String, header: &str, table: &Value) {
    text.extend(["\n", header, "\n"]);
    table.as_table().into_iter().for_each(|table| keys(text, table));
}

fn keys(text: &mut String, table: &Table) {
    for (name, value) in ordered(table) {
        text.extend([&key(name), " = "]);
        inline(text, value);
        text.push('\n');
    }
}

fn inline(text: &mut String, value: &Value) {
    match value {
        Value::Table(table) if !table.is_empty() => {
            for (index, (name, value)) in ordered(table).into_iter().enumerate() {
                text.extend([if index == 0 { "{ " } else { ", " }, &key(name), " = "]);
                inline(text, value);
            }
            text.push_str(" }");
        }
        Value::Array(items) if !items.is_empty() => {
            let is_tall = items.len() > 3 && items[0].is_table();
            let [open, between, close] = if is_tall { ["[\n    ", ",\n    ", ",\n]"] } else { ["[", ", ", "]"] };
            for (index, item) in items.iter().enumerate() {
                text.push_str(if index == 0 { open } else { between });
                inline(text, item);
            }
            text.push_str(close);
        }
        // This form has an exponent where that is shorter.
        Value::Float(number) if number.is_finite() => _ = write!(text, "{number:?}"),
        _ => _ = write!(text, "{value}"),
    }
}

fn ordered(table: &Table) -> Vec<(&String, &Value)> {
    let mut entries: Vec<_> = table.iter().collect();
    entries.sort_by_key(|(name, _)| LEADING.iter().position(|leading| leading == name).unwrap_or(LEADING.len()));
    entries
}

fn key(name: &str) -> String {
    name.to_toml_key()
}
