//! The native format, overrides and validation.

mod animation;
mod format;
mod messages;
mod mutation;
mod set;
mod validation;

use etendue_scene::Scene;

/// Uses every key of the format.
const EVERYTHING: &str = include_str!("everything.toml");

fn parse(text: &str) -> Scene {
    Scene::from_toml(text).unwrap_or_else(|error| panic!("{error}"))
}
