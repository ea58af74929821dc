//! glTF 2.0, as `.gltf` and `.glb`. Its space is ours; its v grows downward.

mod accessor;
mod animation;
mod budget;
mod camera;
mod channel;
mod container;
mod draco;
mod exposure;
mod extensions;
mod fault;
mod hierarchy;
mod images;
mod json;
mod light;
mod material;
mod meshopt;
mod models;
mod objects;
mod placement;
mod primitive;
mod rig;
mod store;
mod texture;
mod topology;
mod uri;

use std::path::Path;

use etendue_scene::Scene;

use self::animation::Channels;
use self::fault::Notes;
use self::hierarchy::Hierarchy;
use self::material::Glow;
use self::models::Models;
use self::objects::Builder;
use self::store::Store;
use crate::assets::Assets;
use crate::imported::Imported;
use crate::{Error, Location, Position, text};

/// `animation` is the name or number of the one to play.
pub fn import(path: &Path, animation: Option<&str>, assets: &mut Assets) -> Result<Imported, Error> {
    let bytes = text::read_bytes(path)?;
    let (json, chunk) = container::open(&bytes).map_err(|fault| fault.in_file(path))?;
    let file = Location::new(path, Position::Whole);
    read(&Store::new(&json, chunk, bytes.len(), assets), animation, file.clone()).map_err(|cause| file.error(cause))
}

fn read(store: &Store, animation: Option<&str>, file: Location) -> fault::Result<Imported> {
    let (mut scene, mut notes) = (Scene { film: camera::film(None), ..Scene::default() }, Notes::default());
    extensions::check(store.json, &mut notes)?;
    let channels = Channels::new(store, animation, &mut notes)?;
    let mut hierarchy = Hierarchy::new(store, &channels)?;
    let placements = placement::gather(store, &hierarchy)?;
    let skins = rig::skins(store, &mut hierarchy, placements.keys())?;
    let views = camera::views(store.json, &hierarchy)?;
    scene.lights = light::lights(store.json, &hierarchy, &mut notes)?;
    let models = Models::load(store, placements.keys().map(|figure| figure.mesh).collect(), &mut notes)?;
    Builder { store, hierarchy: &hierarchy, models: &models, skins: &skins }.build(placements, &mut scene)?;
    scene.joints = hierarchy.joints;
    if let Some(divisor) = exposure::expose(&mut scene) {
        notes
            .add("/extensions/KHR_lights_punctual", &format!("the lights are divided by {divisor}, to suit a picture"));
    }
    let warnings = notes.0.iter().map(|(place, text)| format!("{file}: {place}: {text}")).collect();
    let has = |glow| models.surfaces.values().any(|surface| surface.glow == glow);
    let only_glows = has(Glow::Slight) && !has(Glow::Lamp);
    Ok(Imported { views, only_glows, ..Imported::model(scene, warnings, move |_| file.clone()) })
}
