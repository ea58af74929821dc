//! Meshes, images and grids under made-up file names, so that TOML need not spell them out.

use std::collections::HashMap;
use std::path::PathBuf;
use std::sync::Arc;

use etendue::scene::{AssetMut, Invalid, Key, Scene};

use crate::asset::Asset;

/// Assets by their made-up names.
#[derive(Default)]
pub struct Stash {
    assets: HashMap<PathBuf, Stashed>,
    /// By the address of their data.
    names: HashMap<usize, String>,
}

struct Stashed {
    asset: Asset,
    /// Which mesh of its file it is, if that is known.
    index: Option<u32>,
    /// Where the user gave it, until it has found its place.
    waiting: Option<Key>,
}

impl Stash {
    pub fn is_empty(&self) -> bool {
        self.assets.is_empty()
    }

    pub fn add(&mut self, asset: Asset, index: Option<u32>, waiting: Option<Key>) -> String {
        let name = format!("<{} {}>", asset.kind(), self.names.len());
        let name = self.names.entry(Arc::as_ptr(&asset.data).addr()).or_insert(name);
        self.assets.entry(name.as_str().into()).or_insert(Stashed { asset, index, waiting });
        name.clone()
    }

    /// Renames a scene's assets, so that writing it does not spell them out.
    pub fn hide(&mut self, scene: &mut Scene) {
        scene.visit_assets(|_, mut place| {
            let Some(data) = place.data() else { return };
            let name = self.add(Asset { data, path: place.path().into() }, index_of(&place), None);
            *place.path_mut() = name.into();
        });
    }

    /// Gives a scene's assets their data and their names, and tells whether any is left to be loaded.
    pub fn restore(mut self, scene: &mut Scene) -> Result<bool, Invalid> {
        let mut names_files = false;
        for (_, mut place) in scene.assets_mut() {
            if let Some(Stashed { asset, index, waiting }) = self.assets.get_mut(place.path()) {
                let is_another_mesh = index.is_some() && *index != index_of(&place) && asset.path.is_absolute();
                place.embed(if is_another_mesh { Arc::new(()) } else { asset.data.clone() });
                *place.path_mut() = asset.path.clone();
                waiting.take_if(|_| place.data().is_some());
            }
            names_files |= place.data().is_none();
        }
        let misplaced = |Stashed { asset, waiting, .. }| {
            Some(Invalid { key: waiting?, cause: format!("this key takes no {}", asset.kind()) })
        };
        self.assets.into_values().find_map(misplaced).map_or(Ok(names_files), Err)
    }

    pub fn assets(&self) -> impl Iterator<Item = (String, &Asset)> {
        self.assets.iter().map(|(name, stashed)| (name.display().to_string(), &stashed.asset))
    }
}

fn index_of(place: &AssetMut<'_>) -> Option<u32> {
    if let AssetMut::Mesh(_, index) = place { Some(*index) } else { None }
}
