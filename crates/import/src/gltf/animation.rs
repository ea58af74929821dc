//! Which animations play, and what they do to each node.

use std::collections::BTreeMap;

use super::channel::Channel;
use super::fault::{At, Entry, Notes, Result};
use super::json::{Animation, Int, Interpolation, Path};
use super::store::Store;
use crate::text::quote;

/// The channels that play, by their node and property.
pub struct Channels(BTreeMap<(usize, Path), Channel>);

impl Channels {
    /// A file's animations are either parts of one show, or alternatives. So each plays unless an earlier one already
    /// sets a property that it would, or the user has `chosen` one.
    pub fn new(store: &Store, chosen: Option<&str>, notes: &mut Notes) -> Result<Self> {
        let (all, mut channels) = (&store.json.animations, Self(BTreeMap::new()));
        if let Some(chosen) = chosen {
            let named = all.iter().position(|animation| animation.name.as_deref() == Some(chosen));
            let index = named.or(chosen.parse().ok().filter(|&index| index < all.len())).ok_or_else(|| {
                format!("there is no animation {}; the file has {}", quote(chosen), list(all, 0..all.len()))
            })?;
            return channels.add(store, index, notes).map(|()| channels);
        }
        let mut idle = Vec::new();
        for (index, animation) in all.iter().enumerate() {
            if targets(animation).any(|(target, _)| channels.0.contains_key(&target)) {
                idle.push(index);
            } else {
                channels.add(store, index, notes)?;
            }
        }
        if !idle.is_empty() {
            let idle = list(all, idle.into_iter());
            notes.add(
                "/animations",
                &format!("not played, as earlier ones move the same nodes: {idle}; `--animation` picks one"),
            );
        }
        Ok(channels)
    }

    fn add(&mut self, store: &Store, index: usize, notes: &mut Notes) -> Result<()> {
        let (entry, animation) = (Entry("animations", index), &store.json.animations[index]);
        if animation.samplers.iter().any(|sampler| sampler.interpolation == Interpolation::CubicSpline) {
            notes.add(entry, "cubic splines are followed in straight pieces");
        }
        for ((node, path), Int(sampler)) in targets(animation) {
            Entry("nodes", node).of(&store.json.nodes).at(entry)?;
            let read = |sampler| Channel::new(store, sampler, path);
            self.0.insert((node, path), Entry("samplers", sampler).read(&animation.samplers, read).at(entry)?);
        }
        Ok(())
    }

    pub fn get(&self, node: usize, path: Path) -> Option<&Channel> {
        self.0.get(&(node, path))
    }

    /// Those that change where a node is.
    pub fn moving(&self, node: usize) -> impl Iterator<Item = &Channel> {
        let all = self.0.range((node, Path::Translation)..=(node, Path::Scale));
        all.map(|(_, channel)| channel).filter(|channel| !channel.is_constant)
    }
}

fn list(all: &[Animation], numbers: impl Iterator<Item = usize>) -> String {
    const MOST_LISTED: usize = 20;
    let label = |n: usize| all[n].name.as_ref().map_or(n.to_string(), |name| format!("{n} {}", quote(name)));
    numbers.take(MOST_LISTED).map(label).reduce(|list, next| format!("{list}, {next}")).unwrap_or("none".into())
}

/// The node, property and sampler of each channel that the core specification defines.
fn targets(animation: &Animation) -> impl Iterator<Item = ((usize, Path), Int)> {
    let channels = animation.channels.iter().filter(|channel| channel.target.path != Path::Other);
    channels.filter_map(|channel| Some(((channel.target.node?.0, channel.target.path), channel.sampler)))
}
