//! What a film is a picture of: the settings themselves, and hashes of all else.

use etendue_scene::{self as scene, Animation, Camera, DisplayTransform, Integrator, Sampler, Scene};
use serde::{Deserialize, Serialize};

use super::Contents;
use crate::Error;

/// The tables of a scene that say how it is seen, as in the native format.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Setup {
    pub camera: Camera,
    pub film: scene::Film,
    pub sampler: Sampler,
    pub integrator: Integrator,
    pub animation: Animation,
    pub display: DisplayTransform,
}

impl Setup {
    pub fn of(scene: &Scene) -> Self {
        let Scene { camera, film, sampler, integrator, .. } = scene;
        let (film, sampler, integrator) = (film.clone(), sampler.clone(), integrator.clone());
        let camera = Camera { name: None, ..camera.clone() };
        Self { camera, film, sampler, integrator, animation: scene.animation, display: scene.display }
    }

    /// All that changes a sample, but for `guiding` and `light_selection`, which only change its noise.
    fn essence(&self) -> serde_json::Value {
        let (sampler, display) = (Sampler { spp: 1, ..self.sampler.clone() }, DisplayTransform::default());
        let Integrator { guiding, light_selection, .. } = Integrator::default();
        let integrator = Integrator { guiding, light_selection, ..self.integrator.clone() };
        serde_json::json!(Self { sampler, display, integrator, ..self.clone() })
    }
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Record {
    pub setup: Setup,
    pub contents: Contents,
}

impl Record {
    /// Whether samples of the two can be added: their contents and the essence of their setups are equal.
    pub fn check(&self, other: &Self) -> Result<(), Error> {
        let mut keys = Vec::new();
        differences("", &self.setup.essence(), &other.setup.essence(), &mut keys);
        differences("", &serde_json::json!(self.contents), &serde_json::json!(other.contents), &mut keys);
        if keys.is_empty() {
            return Ok(());
        }
        Err(Error::Mismatch(format!("it is of another scene, or other settings: it differs in {}", keys.join(", "))))
    }
}

fn differences(key: &str, own: &serde_json::Value, other: &serde_json::Value, found: &mut Vec<String>) {
    if let (Some(a), Some(b)) = (own.as_object(), other.as_object()) {
        for name in a.keys().chain(b.keys().filter(|name| !a.contains_key(*name))) {
            differences(format!("{key}.{name}").trim_start_matches('.'), &own[name], &other[name], found);
        }
    } else if own != other {
        found.push(format!("`{key}`"));
    }
}
