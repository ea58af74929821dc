//! Values that the user sets over those of a scene file.

use std::collections::HashMap;
use std::path::PathBuf;

use etendue_scene::{AssetMut, Invalid, Key, Layout, Scene, SharedData};

use crate::Error;

/// The overrides that were applied, in order.
pub struct Overrides<'a>(Vec<(Key, &'a (String, String))>);

impl<'a> Overrides<'a> {
    pub fn apply(pairs: &'a [(String, String)], scene: &mut Scene) -> Result<Self, Error> {
        if pairs.is_empty() {
            return Ok(Self(Vec::new()));
        }
        let embedded = Embedded::put_aside(scene, pairs);
        let mut applied = Vec::new();
        for pair @ (key, value) in pairs {
            let key = Key::parse(key).ok_or_else(|| error(pair, "expected a key such as camera.fov".into()))?;
            scene.set(&key, value).map_err(|invalid| error(pair, cause(&key, invalid)))?;
            applied.push((key, pair));
        }
        // That the scene's own map is by latitude and longitude says nothing of a square one that replaces it.
        let is_set = |field| applied.iter().any(|(key, _)| *key == Key::from(["environment", field]));
        if let Some(environment) = scene.environment.as_mut().filter(|_| is_set("image") && !is_set("layout")) {
            environment.layout.take_if(|layout| *layout == Layout::LatLong);
        }
        // A file that is named on the command line is first sought from the working folder.
        for (key, mut asset) in assets_near(scene, applied.iter().map(|(key, _)| key)) {
            embedded.restore(&mut asset);
            let path = asset.path_mut();
            if applied.iter().any(|(set, _)| key.0.starts_with(&set.0))
                && let Ok(here) = path.canonicalize()
            {
                *path = here;
            }
        }
        Ok(Self(applied))
    }

    /// Applies those within one section again, which has been worked out since.
    pub fn repeat(&self, section: &str, scene: &mut Scene) -> Result<(), Error> {
        let mut within = self.0.iter().filter(|(key, _)| key.0[0] == section);
        within.try_for_each(|(key, pair)| scene.set(key, &pair.1).map_err(|invalid| error(pair, cause(key, invalid))))
    }

    /// The error of the last override that touched the faulty value, if any did.
    pub fn blame(&self, invalid: Invalid) -> Option<Error> {
        let touches = |set: &Key| set.0.iter().zip(&invalid.key.0).all(|(a, b)| a == b);
        let (key, pair) = self.0.iter().rfind(|(key, _)| touches(key))?;
        Some(error(pair, cause(key, invalid)))
    }
}

/// The data that has no file, under made-up names. Setting a key rewrites all around it, which must not mean millions
/// of vertices or pixels.
struct Embedded(HashMap<PathBuf, SharedData>);

impl Embedded {
    fn put_aside(scene: &mut Scene, pairs: &[(String, String)]) -> Self {
        let keys: Vec<Key> = pairs.iter().filter_map(|(key, _)| Key::parse(key)).collect();
        let mut embedded = HashMap::new();
        for (key, mut asset) in assets_near(scene, keys.iter()) {
            let is_entered = keys.iter().any(|set| set.0.len() > key.0.len() && set.0.starts_with(&key.0));
            if let Some(data) = asset.data().filter(|_| asset.path().as_os_str().is_empty() && !is_entered) {
                *asset.path_mut() = format!("<embedded {}>", embedded.len()).into();
                embedded.insert(asset.path().to_owned(), data);
            }
        }
        Self(embedded)
    }

    fn restore(&self, asset: &mut AssetMut<'_>) {
        if let Some(data) = self.0.get(asset.path()) {
            asset.embed(data.clone());
        }
    }
}

/// Those in the sections that `keys` name. Setting a key leaves the others alone.
fn assets_near<'a, 'k>(scene: &'a mut Scene, keys: impl Iterator<Item = &'k Key> + Clone) -> Vec<(Key, AssetMut<'a>)> {
    let mut uses = Vec::new();
    scene.visit_assets(|place, asset| {
        uses.extend(keys.clone().any(|key| place.shares_section_with(key)).then(|| (place.key(), asset)));
    });
    uses
}

/// Names the faulty key only where it says more than the one that was set.
fn cause(set: &Key, invalid: Invalid) -> String {
    if invalid.key == *set { invalid.cause } else { invalid.to_string() }
}

fn error((key, value): &(String, String), cause: String) -> Error {
    Error::Override { key: key.clone(), value: value.clone(), cause }
}
