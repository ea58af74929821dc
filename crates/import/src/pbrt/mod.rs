//! The scenes of pbrt-v4 and pbrt-v3 (Pharr, Jakob and Humphreys, "Physically Based Rendering").
//!
//! Shapes and lights are built as they are read. Materials, textures and media may be named before they are defined, so
//! they are built at the end, and only if something uses them.

mod camera;
mod color;
mod directive;
mod files;
mod lexer;
mod light;
mod material;
mod medium;
mod names;
mod presets;
mod settings;
mod shape;
mod statement;
mod texture;

use std::collections::HashSet;
use std::path::Path;

use etendue_scene::{Color, Object, Scene};

use self::directive::State;
use self::lexer::Lexer;
use self::statement::Statement;
use crate::assets::Assets;
use crate::imported::atmosphere;
use crate::origins::Origins;
use crate::{Error, Imported, Location, Position, View, text};

pub fn import(path: &Path, assets: &mut Assets) -> Result<Imported, Error> {
    let bytes = text::read_bytes(path)?;
    let text = text::decode(&bytes);
    let root = Location::new(path, Position::Whole);
    let is_v3 = is_v3(Lexer::new(&text, path));
    let mut builder = Builder {
        assets,
        is_v3,
        scene: settings::defaults(is_v3),
        report: Report::default(),
        includes: files::Includes::default(),
        state: State::default(),
        blocks: Vec::new(),
        names: names::Names::default(),
        setup: camera::Setup::default(),
        exposure: Color::grey(1.0),
        uses: material::Uses::default(),
        textures: texture::Textures::default(),
        budget: shape::Budget::default(),
    };
    builder.file(path, &text)?;
    drop(text);
    drop(bytes);
    builder.end_of_input()?;
    builder.build_materials()?;
    builder.build_media()?;
    let views = builder.view()?.into_iter().collect();
    builder.load_meshes(&root)?;
    let Builder { scene, report: Report { warnings, origins, .. }, .. } = builder;
    Ok(Imported { views, ..Imported::scene(scene, warnings, move |key| origins.locate(key, &root)) })
}

/// Only version 3 has the film `image`, `WorldEnd`, and the types `point` and `color`.
fn is_v3(mut lexer: Lexer<'_>) -> bool {
    loop {
        if lexer.peek() == Some(b'"') {
            match lexer.string() {
                Ok(text) if !text.starts_with("point ") && !text.starts_with("color ") => continue,
                text => return text.is_ok(),
            }
        }
        match lexer.word() {
            b"" => return false,
            b"WorldEnd" => return true,
            b"Film" => return lexer.string().is_ok_and(|kind| kind == "image"),
            _ => {}
        }
    }
}

struct Builder<'a> {
    assets: &'a mut Assets,
    is_v3: bool,
    scene: Scene,
    report: Report,
    includes: files::Includes,
    state: State,
    blocks: Vec<directive::Block>,
    names: names::Names,
    setup: camera::Setup,
    /// What the film multiplies the picture by. It is folded into the lights.
    exposure: Color,
    uses: material::Uses,
    textures: texture::Textures,
    budget: shape::Budget,
}

impl Builder<'_> {
    fn view(&mut self) -> Result<Option<View>, Error> {
        let camera = self.camera()?;
        self.scene.atmosphere = camera.as_ref().and_then(|camera| atmosphere(&self.scene, camera));
        Ok(camera.map(View::from))
    }
}

fn objects_mut(scene: &mut Scene) -> impl Iterator<Item = &mut Object> {
    scene.objects.iter_mut().chain(scene.groups.values_mut().flatten())
}

#[derive(Default)]
struct Report {
    warnings: Vec<String>,
    warned: HashSet<String>,
    origins: Origins,
}

impl Report {
    /// Gives each warning once, at its first place.
    fn warn(&mut self, location: &Location, message: impl ToString) {
        let message = message.to_string();
        if self.warned.insert(message.clone()) {
            self.warnings.push(format!("{location}: {message}"));
        }
    }

    fn approximate(&mut self, statement: &Statement, stand_in: &str) {
        self.warn(&statement.location, format!("{statement} is drawn as {stand_in}"));
    }

    fn warn_of_unread(&mut self, statement: &Statement) {
        for parameter in statement.unread() {
            self.warn(&parameter.location, format!("{} of {statement} is ignored", text::quote(&parameter.name)));
        }
    }
}
