//! Changes one value of a scene by its key.

use std::mem;

use serde::Serialize;
use serde::de::DeserializeOwned;
use toml::{Table, Value};

use super::explain::{UNKNOWN_KEY, decode, quoted, syntax};
use crate::key::Within;
use crate::validate::find;
use crate::{Invalid, Key, Scene};

/// Each part costs a level of recursion.
const MAX_KEY_PARTS: usize = 128;

impl Scene {
    /// Sets `key` to a TOML value, or to a bare word as a string. An empty `value` restores the default or removes
    /// the entry, and the index just past a list adds to it. A new `type` drops the keys that it has no use for.
    ///
    /// Only the object, material or section that holds `key` is rewritten; the files that it names are unloaded.
    /// On an error the scene is as it was. The result is not validated.
    pub fn set(&mut self, key: &Key, value: &str) -> Result<(), Invalid> {
        if key.0.len() > MAX_KEY_PARTS {
            return Err(Invalid::new(format!("a key has at most {MAX_KEY_PARTS} parts")));
        }
        let parts: Vec<&str> = key.0.iter().map(String::as_str).collect();
        let value = value.trim();
        match parts.as_slice() {
            ["objects", index, rest @ ..] => change_item(&mut self.objects, index, rest, value).within("objects"),
            ["instances", index, rest @ ..] => change_item(&mut self.instances, index, rest, value).within("instances"),
            ["joints", index, rest @ ..] => change_item(&mut self.joints, index, rest, value).within("joints"),
            ["groups", name, index, rest @ ..] if let Some(group) = self.groups.get_mut(*name) => {
                change_item(group, index, rest, value).within(name).within("groups")
            }
            ["materials", name, rest @ ..]
                if let Some(material) = self.materials.get_mut(*name)
                    && !rest.is_empty() =>
            {
                *material = changed(&*material, rest, value).within(name).within("materials")?;
                Ok(())
            }
            // A misspelt name must not make a new material that nothing uses.
            ["materials", name, field, ..] if *field != "type" => {
                find("material", name, &self.materials).map(|_| ()).within("materials")
            }
            ["media", name, rest @ ..]
                if let Some(medium) = self.media.get_mut(*name)
                    && !rest.is_empty() =>
            {
                *medium = changed(&*medium, rest, value).within(name).within("media")?;
                Ok(())
            }
            ["media", name, _, ..] => find("medium", name, &self.media).map(|_| ()).within("media"),
            _ => self.set_outside_collections(&parts, value),
        }
    }

    /// Puts aside the collections that `parts` does not name, which may be large, and rewrites the rest.
    fn set_outside_collections(&mut self, parts: &[&str], value: &str) -> Result<(), Invalid> {
        let mut aside = Self::default();
        let swap = |a: &mut Self, b: &mut Self| {
            let unnamed = |name| parts.first() != Some(&name);
            swap_if(unnamed("materials"), &mut a.materials, &mut b.materials);
            swap_if(unnamed("media"), &mut a.media, &mut b.media);
            swap_if(unnamed("objects"), &mut a.objects, &mut b.objects);
            swap_if(unnamed("groups"), &mut a.groups, &mut b.groups);
            swap_if(unnamed("instances"), &mut a.instances, &mut b.instances);
            swap_if(unnamed("joints"), &mut a.joints, &mut b.joints);
            swap_if(unnamed("lights"), &mut a.lights, &mut b.lights);
            swap_if(unnamed("environment"), &mut a.environment, &mut b.environment);
        };
        swap(self, &mut aside);
        let result = changed(&*self, parts, value).map(|scene| *self = scene);
        swap(self, &mut aside);
        result
    }
}

fn swap_if<T>(condition: bool, a: &mut T, b: &mut T) {
    if condition {
        mem::swap(a, b);
    }
}

fn change_item<T>(items: &mut Vec<T>, index: &str, parts: &[&str], value: &str) -> Result<(), Invalid>
where
    T: Serialize + DeserializeOwned,
{
    let index = position(index, items.len())?;
    let window = index..items.len().min(index + 1);
    let key: Vec<&str> = ["0"].into_iter().chain(parts.iter().copied()).collect();
    let replacement: Vec<T> = changed(&items[window.clone()], &key, value).map_err(|mut invalid| {
        invalid.key.0.splice(..invalid.key.0.len().min(1), [index.to_string()]);
        invalid
    })?;
    items.splice(window, replacement);
    Ok(())
}

/// An index into a list, or just past it.
fn position(index: &str, length: usize) -> Result<usize, Invalid> {
    let position = index.parse().ok().filter(|&position| position <= length);
    position.ok_or_else(|| Invalid::new(format!("`{index}` is not an index into a list of {length}, counted from 0")))
}

fn changed<T: DeserializeOwned>(old: &(impl Serialize + ?Sized), parts: &[&str], text: &str) -> Result<T, Invalid> {
    let old = Value::try_from(old).map_err(Invalid::new)?;
    let word = || Some(Value::String(text.to_owned()));
    match text.parse::<Value>() {
        // Removing a misspelt key would pass unseen, so the key is first tried with a value.
        _ if text.is_empty() => match decode_with::<T>(old.clone(), parts, word()) {
            Err(invalid) if invalid.cause.starts_with(UNKNOWN_KEY) => Err(invalid),
            _ => decode_with(old, parts, None),
        },
        Ok(value @ (Value::Array(_) | Value::Table(_))) => decode_with(old, parts, Some(value)),
        // A name may look like a number or a date.
        Ok(value) => decode_with(old.clone(), parts, Some(value)).or_else(|first| {
            let names = ["name", "material", "group", "interior", "exterior", "medium", "atmosphere"];
            let is_name = parts.last().is_some_and(|last| names.contains(last));
            if is_name { decode_with(old, parts, word()) } else { Err(first) }
        }),
        Err(error) if text.starts_with(['[', '{', '"', '\'']) => Err(Invalid::new(syntax(&error))),
        Err(_) => decode_with(old, parts, word()),
    }
}

fn decode_with<T: DeserializeOwned>(mut tree: Value, parts: &[&str], value: Option<Value>) -> Result<T, Invalid> {
    put(&mut tree, parts, value)?;
    loop {
        let invalid = match decode(&tree) {
            Err(invalid) if invalid.cause.starts_with(UNKNOWN_KEY) => invalid,
            result => return result,
        };
        // After a change of type, drop the keys beside it that belonged to the old one.
        let (Some((&"type", owner)), Some(stale)) = (parts.split_last(), quoted(&invalid.cause).next()) else {
            return Err(invalid);
        };
        let owner = owner.iter().try_fold(&mut tree, |value, part| match value {
            Value::Array(items) => items.get_mut(part.parse::<usize>().ok()?),
            _ => value.get_mut(part),
        });
        if stale == "type" || owner.and_then(|owner| owner.as_table_mut()?.remove(stale)).is_none() {
            return Err(invalid);
        }
    }
}

/// Puts `value` at the end of `parts`, making tables on the way, or takes away what is there.
fn put(tree: &mut Value, parts: &[&str], value: Option<Value>) -> Result<(), Invalid> {
    let Some((&part, rest)) = parts.split_first() else {
        *tree = value.ok_or_else(|| Invalid::new("no key is named"))?;
        return Ok(());
    };
    let is_index = |part: &str| part.parse::<usize>().is_ok();
    let container =
        || if rest.first().is_some_and(|next| is_index(next)) { Value::Array(Vec::new()) } else { Table::new().into() };
    let removing = rest.is_empty() && value.is_none();
    match tree {
        Value::Table(table) if removing => {
            table.remove(part);
            Ok(())
        }
        Value::Table(table) => put(table.entry(part).or_insert_with(container), rest, value).within(part),
        Value::Array(items) => {
            let index = position(part, items.len())?;
            if index == items.len() {
                items.push(container());
            }
            if removing {
                items.remove(index);
                return Ok(());
            }
            put(&mut items[index], rest, value).within(part)
        }
        // A grey, which is written as one number.
        Value::Float(_) if is_index(part) => {
            *tree = Value::Array(vec![tree.clone(); 3]);
            put(tree, parts, value)
        }
        _ => Err(Invalid::new(format!(
            "is {tree}, which has no key `{part}`; set it as a whole, as in {{ {part} = ... }}"
        ))),
    }
}
