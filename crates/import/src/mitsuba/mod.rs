//! Mitsuba's XML scenes, versions 0.4 to 3, with the meaning that Mitsuba 3.9.1 gives them.

mod bsdf;
mod document;
mod emitter;
mod layers;
mod medium;
mod plugin;
mod principled;
mod sensor;
mod settings;
mod shape;
mod sheet;
mod sky;
mod texture;
mod value;
mod xml;

use std::collections::{HashMap, HashSet};
use std::path::Path;

use etendue_scene::{Key, Material, Scene};

use self::document::Document;
use self::plugin::Plugin;
use crate::assets::Assets;
use crate::origins::Origins;
use crate::{Error, Imported, Location, View};

pub fn import(path: &Path, assets: &mut Assets) -> Result<Imported, Error> {
    let document = Document::read(path, &mut assets.finder)?;
    assets.names.extend(document.file_names().map(Into::into));
    let mut builder = Builder {
        document: &document,
        assets,
        scene: Scene::default(),
        warnings: Vec::new(),
        warned: HashSet::new(),
        origins: Origins::default(),
        materials: HashMap::new(),
        enclosing: Vec::new(),
        mirrored_meshes: Vec::new(),
        views: Vec::new(),
        passes: None,
    };
    builder.scene(document.root())?;
    builder.warn_of_unread();
    let Builder { mut scene, warnings, origins, mirrored_meshes, views, .. } = builder;

    let root = document.root().location.clone();
    let locate = move |key: &Key| origins.locate(key, &root);
    if !mirrored_meshes.is_empty() || sheet::any_candidate(&scene) {
        assets.load(&mut scene).map_err(|failure| failure.into_error(&locate))?;
        shape::flip_mirrored_meshes(&mut scene, &mirrored_meshes);
        sheet::merge_layers(&mut scene);
    }
    Ok(Imported { views, ..Imported::scene(scene, warnings, locate) })
}

/// Turns a document's plugins into a scene. Those that nothing uses are never looked at.
struct Builder<'a> {
    document: &'a Document,
    assets: &'a mut Assets,
    scene: Scene,
    warnings: Vec<String>,
    warned: HashSet<String>,
    origins: Origins,
    /// The BSDFs with an id that have been built.
    materials: HashMap<&'a str, Material>,
    /// The plugins that are being built, outermost first.
    enclosing: Vec<&'a Plugin>,
    mirrored_meshes: Vec<shape::Slot>,
    views: Vec<View>,
    /// Those of an integrator that ignores the sampler's count.
    passes: Option<u32>,
}

impl<'a> Builder<'a> {
    fn scene(&mut self, root: &'a Plugin) -> Result<(), Error> {
        self.scene.sampler.spp = settings::DEFAULT_SAMPLES;
        let mut seen = HashSet::new();
        for plugin in self.document.children(root, None) {
            let first = seen.insert(plugin.tag.as_str());
            match plugin.tag.as_str() {
                "sensor" if first => self.sensor(plugin)?,
                "sensor" => {
                    self.sensor(plugin).unwrap_or_else(|error| self.warnings.push(format!("{error}; it is left out")))
                }
                "integrator" if first => self.integrator(plugin)?,
                "integrator" => self.warn(&plugin.location, "only the first integrator is used"),
                "shape" => self.top_level_shape(plugin)?,
                "emitter" => self.emitter(plugin)?,
                "bsdf" | "texture" | "spectrum" | "medium" | "phase" | "volume" | "subsurface" => {}
                tag => self.warn(&plugin.location, format!("a <{tag}> has no effect outside a <sensor>")),
            }
        }
        self.fill_space();
        self.fit_integrator();
        Ok(())
    }

    /// Gives each warning once, at its first place.
    fn warn(&mut self, location: &Location, message: impl ToString) {
        let message = message.to_string();
        if self.warned.insert(message.clone()) {
            self.warnings.push(format!("{location}: {message}"));
        }
    }

    fn warn_of_unread(&mut self) {
        for (plugin, property) in self.document.unread() {
            self.warn(&property.location, format!("{} of {plugin} is ignored", self.document.describe(property)));
        }
    }

    /// Builds a plugin that may refer to others of its kind, and so to itself.
    fn nested<T>(&mut self, plugin: &'a Plugin, build: impl FnOnce(&mut Self) -> Result<T, Error>) -> Result<T, Error> {
        if self.enclosing.iter().any(|&outer| std::ptr::eq(outer, plugin)) {
            return Err(plugin.location.error(format!("{plugin} contains itself")));
        }
        if self.enclosing.len() >= xml::MAX_DEPTH {
            return Err(plugin.location.error(format!("more than {} plugins are nested", xml::MAX_DEPTH)));
        }
        self.enclosing.push(plugin);
        let built = build(self);
        self.enclosing.pop();
        built
    }
}
