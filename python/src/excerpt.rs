//! The least part of a scene that holds a key, so that reading or setting one costs the same in a scene of any size.

use std::collections::BTreeMap;
use std::ops::Range;

use etendue::scene::{Invalid, Key, Scene};

pub struct Excerpt {
    /// An otherwise default scene.
    pub scene: Scene,
    /// The key within that.
    pub key: Key,
    part: Part,
}

enum Part {
    /// Some entry of a long list, or the place after its last: the length of the list's key, and the range.
    Item(usize, Range<usize>),
    /// One material or medium.
    Entry,
    Section,
    Whole,
}

macro_rules! sections {
    ($($name:ident),*) => {
        /// The keys at the top of the format.
        pub const SECTIONS: &[&str] = &[$(stringify!($name)),*];

        fn copy_section(name: &str, Scene { $($name),* }: &Scene, to: &mut Scene) {
            match name {
                $(stringify!($name) => to.$name.clone_from($name),)*
                _ => {}
            }
        }
    };
}

sections!(
    camera,
    cameras,
    film,
    display,
    sampler,
    integrator,
    accelerator,
    animation,
    atmosphere,
    materials,
    media,
    objects,
    groups,
    instances,
    joints,
    lights,
    environment
);

/// The length of the long list that `key` names.
pub fn length(scene: &Scene, key: &[String]) -> Option<usize> {
    match &parts(key)[..] {
        ["objects"] => Some(scene.objects.len()),
        ["instances"] => Some(scene.instances.len()),
        ["joints"] => Some(scene.joints.len()),
        ["lights"] => Some(scene.lights.len()),
        ["groups", name] => scene.groups.get(*name).map(Vec::len),
        _ => None,
    }
}

/// The names in the table that `key` names, if they are the user's own.
pub fn names(scene: &Scene, key: &[String]) -> Option<Vec<String>> {
    match parts(key)[..] {
        ["materials"] => Some(scene.materials.keys().cloned().collect()),
        ["media"] => Some(scene.media.keys().cloned().collect()),
        ["groups"] => Some(scene.groups.keys().cloned().collect()),
        _ => None,
    }
}

fn parts(key: &[String]) -> Vec<&str> {
    key.iter().map(String::as_str).collect()
}

impl Excerpt {
    pub fn of(whole: &Scene, key: &Key) -> Self {
        let item = |depth: usize| {
            let (length, index) = (length(whole, key.0.get(..depth)?)?, key.0.get(depth)?.parse::<usize>().ok()?);
            (index <= length).then(|| Part::Item(depth, index..length.min(index + 1)))
        };
        let part = item(1).or_else(|| item(2)).unwrap_or(match parts(&key.0)[..] {
            [] => Part::Whole,
            // A name that is missing needs the others, for a suggestion.
            ["materials", name, ..] if key.0.len() == 2 || whole.materials.contains_key(name) => Part::Entry,
            ["media", name, ..] if key.0.len() == 2 || whole.media.contains_key(name) => Part::Entry,
            _ => Part::Section,
        });
        let mut excerpt = Self { scene: Scene::default(), key: key.clone(), part };
        let mut range = 0..0;
        if let Part::Item(depth, own) = &excerpt.part {
            (excerpt.key.0[*depth], range) = ("0".into(), own.clone());
        }
        copy(&excerpt.part, key, (whole, range), (&mut excerpt.scene, 0..0));
        excerpt
    }

    /// Puts what it has become in the place of what it was.
    pub fn put_back(&self, whole: &mut Scene) {
        let range = if let Part::Item(_, range) = &self.part { range.clone() } else { 0..0 };
        copy(&self.part, &self.key, (&self.scene, 0..usize::MAX), (whole, range));
    }

    /// An error with the key that it has in the whole scene.
    pub fn locate(&self, mut invalid: Invalid) -> Invalid {
        if let Part::Item(depth, range) = &self.part
            && invalid.key.0.starts_with(&self.key.0[..=*depth])
        {
            invalid.key.0[*depth] = range.start.to_string();
        }
        invalid
    }
}

/// The ranges count only for an item.
fn copy(part: &Part, key: &Key, (from, source): (&Scene, Range<usize>), (to, target): (&mut Scene, Range<usize>)) {
    let ranges = [source, target];
    match (part, &parts(&key.0)[..]) {
        (Part::Item(..), ["objects", ..]) => splice(&from.objects, &mut to.objects, ranges),
        (Part::Item(..), ["instances", ..]) => splice(&from.instances, &mut to.instances, ranges),
        (Part::Item(..), ["joints", ..]) => splice(&from.joints, &mut to.joints, ranges),
        (Part::Item(..), ["lights", ..]) => splice(&from.lights, &mut to.lights, ranges),
        (Part::Item(..), [_, group, ..]) => {
            splice(&from.groups[*group], to.groups.entry((*group).into()).or_default(), ranges);
        }
        (Part::Entry, ["materials", name, ..]) => copy_entry(name, &from.materials, &mut to.materials),
        (Part::Entry, [_, name, ..]) => copy_entry(name, &from.media, &mut to.media),
        (_, [section, ..]) => copy_section(section, from, to),
        (_, []) => to.clone_from(from),
    }
}

fn splice<T: Clone>(from: &[T], to: &mut Vec<T>, [source, target]: [Range<usize>; 2]) {
    // Another thread may have shortened the list while a file was loading.
    let within = |range: Range<usize>, length: usize| range.start.min(length)..range.end.min(length);
    to.splice(within(target, to.len()), from[within(source, from.len())].iter().cloned());
}

fn copy_entry<T: Clone>(name: &str, from: &BTreeMap<String, T>, to: &mut BTreeMap<String, T>) {
    match from.get(name) {
        Some(entry) => to.insert(name.into(), entry.clone()),
        None => to.remove(name),
    };
}
