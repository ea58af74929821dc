//! The native format, overrides and validation.

mod animation;
mod classic;
mod deformation;
mod format;
mod long;
mod messages;
mod mutation;
mod set;
mod validation;

use etendue_scene::Scene;

/// Uses most keys of the format; `classic.toml` has more.
const EVERYTHING: &str = include_str!("everything.toml");

fn parse(text: &str) -> Scene {
    Scene::from_toml(text).unwrap_or_else(|error| panic!("{error}"))
}
