//! Values that the user sets over those of a scene file.

use etendue_scene::{Invalid, Key, Layout, Scene};

use crate::Error;

/// The overrides that were applied, in order.
pub struct Overrides<'a>(Vec<(Key, &'a (String, String))>);

impl<'a> Overrides<'a> {
    pub fn apply(pairs: &'a [(String, String)], scene: &mut Scene) -> Result<Self, Error> {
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
        let assets = if pairs.is_empty() { Vec::new() } else { scene.assets_mut() };
        for (key, mut asset) in assets {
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

/// Names the faulty key only where it says more than the one that was set.
fn cause(set: &Key, invalid: Invalid) -> String {
    if invalid.key == *set { invalid.cause } else { invalid.to_string() }
}

fn error((key, value): &(String, String), cause: String) -> Error {
    Error::Override { key: key.clone(), value: value.clone(), cause }
}
