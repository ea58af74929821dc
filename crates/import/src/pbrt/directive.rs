//! Directives, and the graphics state that they change.

use std::rc::Rc;

use etendue_scene::{Instance, Keyframe, Transform, did_you_mean};
use glam::{DAffine3, DMat3, DMat4, DVec3, DVec4};

use super::lexer::Lexer;
use super::material::Reference;
use super::names::{Definition, Space};
use super::statement::{Parameter, Statement, Type};
use super::{Builder, color, medium};
use crate::text::quote;
use crate::{Error, Location};

const DIRECTIVES: &str = "Accelerator ActiveTransform AreaLightSource Attribute AttributeBegin AttributeEnd Camera \
    ColorSpace ConcatTransform CoordinateSystem CoordSysTransform Film Identity Import Include Integrator LightSource \
    LookAt MakeNamedMaterial MakeNamedMedium Material MediumInterface NamedMaterial ObjectBegin ObjectEnd \
    ObjectInstance Option PixelFilter ReverseOrientation Rotate Sampler Scale Shape Texture Transform TransformBegin \
    TransformEnd TransformTimes Translate WorldBegin WorldEnd";

/// Parameters are found by searching, and defaults are copied into each statement.
const MAX_PARAMETERS: usize = 256;

#[derive(Clone, Default)]
pub struct State {
    /// At the start and at the end of the motion.
    pub transforms: [DAffine3; 2],
    /// Which of them directives leave alone.
    is_held: [bool; 2],
    pub material: Reference,
    pub area_light: Option<Rc<Statement>>,
    pub media: medium::Sides,
    pub is_reversed: bool,
    /// The group that shapes go into.
    pub group: Option<Rc<str>>,
    /// From the current colour space to sRGB, unless that is it.
    color_space: Option<Rc<DMat3>>,
    /// The parameters that `Attribute` gave, with their subjects.
    defaults: Rc<Vec<(&'static str, Rc<Parameter>)>>,
}

/// A block that is open.
pub struct Block {
    outer: State,
    names_mark: usize,
    is_object: bool,
    location: Location,
}

impl Builder<'_> {
    pub(super) fn directive(&mut self, lexer: &mut Lexer<'_>) -> Result<(), Error> {
        if !lexer.peek().is_some_and(|first| first.is_ascii_alphabetic()) {
            return Err(lexer.expected("a directive"));
        }
        let location = lexer.location();
        let word = lexer.word();
        match word {
            b"Identity" => self.change_transforms(|_| DAffine3::IDENTITY),
            b"Transform" => matrix(lexer).map(|matrix| self.change_transforms(|_| matrix))?,
            b"ConcatTransform" => self.concatenate(matrix(lexer)?),
            b"Translate" => self.concatenate(DAffine3::from_translation(lexer.numbers()?.into())),
            b"Scale" => self.concatenate(DAffine3::from_scale(lexer.numbers()?.into())),
            b"Rotate" => self.concatenate(rotation(lexer.numbers()?, &location)?),
            b"LookAt" => self.concatenate(look_at(lexer.numbers()?, &location)?),
            b"TransformTimes" => self.setup.times = Some(lexer.numbers()?),
            b"ActiveTransform" => {
                self.state.is_held = match lexer.word() {
                    b"All" => [false; 2],
                    b"StartTime" => [false, true],
                    b"EndTime" => [true, false],
                    _ => return Err(location.error("`ActiveTransform` takes StartTime, EndTime or All")),
                }
            }
            b"CoordinateSystem" => drop(self.setup.systems.insert(lexer.string()?, self.state.transforms)),
            b"CoordSysTransform" => self.restore_system(&lexer.string()?, &location),
            b"WorldBegin" => {
                (self.state.transforms, self.state.is_held) = Default::default();
                self.setup.systems.insert("world".into(), self.state.transforms);
                self.develop()?;
            }
            b"WorldEnd" => self.end_world(),
            b"AttributeBegin" | b"TransformBegin" => self.begin(false, location),
            b"AttributeEnd" | b"TransformEnd" | b"ObjectEnd" => self.end(word, &location),
            b"ObjectBegin" => self.begin_object(lexer.string()?, location)?,
            b"ObjectInstance" => self.instance(lexer.string()?, &location)?,
            b"Include" => self.include(&lexer.string()?, &location)?,
            b"Import" => {
                let outer = self.state.clone();
                self.include(&lexer.string()?, &location)?;
                self.state = outer;
            }
            b"ReverseOrientation" => self.state.is_reversed ^= true,
            b"ColorSpace" => self.state.color_space = self.color_space(&lexer.string()?, &location)?.map(Rc::new),
            b"NamedMaterial" => self.state.material = self.material_named(lexer.string()?, &location),
            b"MediumInterface" => {
                let inside = lexer.string()?;
                let outside = if lexer.peek() == Some(b'"') { lexer.string()? } else { inside.clone() };
                self.state.media = self.medium_sides([inside, outside], &location);
            }
            b"Option" => {
                let option = Parameter::read(lexer)?;
                self.report.warn(&location, format!("the option {} is ignored", quote(option.name)));
            }
            b"Attribute" => self.set_defaults(self.statement("attribute", lexer, location)?)?,
            _ => self.directive_with_parameters(word, lexer, location)?,
        }
        Ok(())
    }

    fn directive_with_parameters(&mut self, word: &[u8], lexer: &mut Lexer<'_>, at: Location) -> Result<(), Error> {
        type Action<'a> = fn(&mut Builder<'a>, &Statement) -> Result<(), Error>;
        let (subject, action): (_, Action<'_>) = match word {
            b"Shape" => ("shape", Self::shape),
            b"LightSource" => ("light", Self::light),
            b"AreaLightSource" => ("light", Self::set_area_light),
            b"Material" => ("material", Self::set_material),
            b"Camera" => ("camera", Self::set_camera),
            b"Film" => ("film", Self::set_film),
            b"PixelFilter" => ("filter", Self::filter),
            b"Sampler" => ("sampler", Self::sampler),
            b"Integrator" => ("integrator", Self::integrator),
            b"Accelerator" => return self.statement("accelerator", lexer, at).map(drop),
            b"MakeNamedMaterial" => return self.define_named(Space::Material, "material", lexer, at),
            b"MakeNamedMedium" => return self.define_named(Space::Medium, "medium", lexer, at),
            b"Texture" => return self.define_texture(lexer, at),
            _ => {
                let hint = did_you_mean(&String::from_utf8_lossy(word), DIRECTIVES.split_whitespace());
                return Err(at.error(format!("there is no directive {}{hint}", quote(word))));
            }
        };
        let statement = self.statement(subject, lexer, at)?;
        action(self, &statement)
    }

    fn statement(&self, subject: &'static str, lexer: &mut Lexer<'_>, location: Location) -> Result<Statement, Error> {
        let kind = lexer.string()?;
        let defaults = self.state.defaults.iter().filter(|(its_subject, _)| *its_subject == subject);
        let mut parameters: Vec<_> = defaults.map(|(_, parameter)| parameter.clone()).collect();
        while lexer.peek() == Some(b'"') {
            if parameters.len() >= MAX_PARAMETERS {
                return Err(location.error(format!("there are more than {MAX_PARAMETERS} parameters")));
            }
            let mut parameter = Parameter::read(lexer)?;
            match (parameter.kind, parameter.text(), &self.state.color_space) {
                (Type::Texture, Some(name), _) => {
                    let spaces = [Space::FloatTexture, Space::ColorTexture];
                    parameter.textures = spaces.map(|space| self.names.get(space, name));
                }
                (Type::Rgb, _, Some(to_srgb)) => color::convert(&mut parameter.values, to_srgb),
                _ => {}
            }
            parameters.push(Rc::new(parameter));
        }
        Ok(Statement { subject, kind, location, parameters })
    }

    fn set_defaults(&mut self, defaults: Statement) -> Result<(), Error> {
        const SUBJECTS: [&str; 5] = ["shape", "light", "material", "medium", "texture"];
        let subject = SUBJECTS.into_iter().find(|subject| *subject == defaults.kind);
        let subject = subject.ok_or_else(|| defaults.unsupported(&SUBJECTS))?;
        defaults.pass_over_all();
        let list = Rc::make_mut(&mut self.state.defaults);
        for new in &defaults.parameters {
            list.retain(|(its_subject, old)| *its_subject != subject || old.name != new.name);
            list.push((subject, new.clone()));
        }
        let too_many = || defaults.location.error(format!("there are more than {MAX_PARAMETERS} defaults"));
        if list.len() > MAX_PARAMETERS { Err(too_many()) } else { Ok(()) }
    }

    fn define_named(
        &mut self,
        space: Space,
        subject: &'static str,
        lexer: &mut Lexer<'_>,
        location: Location,
    ) -> Result<(), Error> {
        let named = self.statement(subject, lexer, location)?;
        let kind = named.get("type").and_then(|kind| kind.text()).ok_or_else(|| named.needs("a `string type`"))?;
        self.define(space, Some(named.kind.clone()), Statement { kind: kind.to_owned(), ..named.clone() });
        Ok(())
    }

    fn define_texture(&mut self, lexer: &mut Lexer<'_>, location: Location) -> Result<(), Error> {
        let name = lexer.string()?;
        let space = match lexer.string()?.as_str() {
            "float" => Space::FloatTexture,
            "spectrum" | "color" => Space::ColorTexture,
            other => return Err(location.error(format!("a texture is `float` or `spectrum`, not {}", quote(other)))),
        };
        let statement = self.statement("texture", lexer, location)?;
        self.define(space, Some(name), statement);
        Ok(())
    }

    pub(super) fn define(&mut self, space: Space, name: Option<String>, statement: Statement) -> usize {
        let parts = super::material::part_names(&statement).map(|name| self.names.get(Space::Material, name?));
        self.names.define(space, Definition { name, statement, to_world: self.state.transforms[0], parts })
    }

    fn change_transforms(&mut self, change: impl Fn(DAffine3) -> DAffine3) {
        for (transform, is_held) in self.state.transforms.iter_mut().zip(self.state.is_held) {
            *transform = if is_held { *transform } else { change(*transform) };
        }
    }

    fn concatenate(&mut self, first: DAffine3) {
        self.change_transforms(|later| later * first);
    }

    fn restore_system(&mut self, name: &str, location: &Location) {
        match self.setup.systems.get(name) {
            Some(transforms) => self.state.transforms = *transforms,
            None => self.report.warn(location, format!("there is no coordinate system {}", quote(name))),
        }
    }

    /// The current transform after `local`, as a fixed part and keyframes.
    pub(super) fn placement(&self, local: DAffine3) -> (Transform, Vec<Keyframe>) {
        match self.setup.keyframes(self.state.transforms) {
            keyframes if keyframes.is_empty() => ((self.state.transforms[0] * local).into(), keyframes),
            keyframes => (local.into(), keyframes),
        }
    }

    fn begin(&mut self, is_object: bool, location: Location) {
        self.blocks.push(Block { outer: self.state.clone(), names_mark: self.names.mark(), is_object, location });
    }

    fn end(&mut self, word: &[u8], location: &Location) {
        let Some(block) = self.blocks.pop_if(|block| block.is_object == (word == b"ObjectEnd")) else {
            return self.report.warn(location, format!("{} closes nothing, and is ignored", quote(word)));
        };
        if self.is_v3 && word == b"TransformEnd" {
            (self.state.transforms, self.state.is_held) = (block.outer.transforms, block.outer.is_held);
            return;
        }
        self.state = block.outer;
        if self.is_v3 {
            self.names.rewind(block.names_mark.min(self.names.mark()));
        }
    }

    fn end_world(&mut self) {
        for block in self.blocks.drain(..) {
            self.report.warn(&block.location, "this block is not closed before `WorldEnd`");
        }
    }

    pub(super) fn end_of_input(&mut self) -> Result<(), Error> {
        self.develop()?;
        let unclosed = |block: &Block| Err(block.location.error("this block is never closed; is the file cut short?"));
        self.blocks.last().map_or(Ok(()), unclosed)
    }

    fn begin_object(&mut self, name: String, location: Location) -> Result<(), Error> {
        if self.state.group.is_some() {
            return Err(location.error("an object cannot be defined inside another"));
        }
        self.begin(true, location);
        let mut key = name.clone();
        while self.scene.groups.contains_key(&key) {
            key = format!("{key} {}", self.scene.groups.len());
        }
        self.scene.groups.insert(key.clone(), Vec::new());
        self.state.group = Some(key.as_str().into());
        self.setup.groups.insert(name, key);
        Ok(())
    }

    fn instance(&mut self, name: String, location: &Location) -> Result<(), Error> {
        if self.state.group.is_some() {
            return Err(location.error("an instance cannot be inside an object"));
        }
        let (transform, keyframes) = self.placement(DAffine3::IDENTITY);
        let group = self.setup.groups.get(&name).cloned().unwrap_or(name);
        self.scene.instances.push(Instance { group, transform, keyframes, joint: None });
        self.report.origins.push(["instances"], location);
        Ok(())
    }
}

fn matrix(lexer: &mut Lexer<'_>) -> Result<DAffine3, Error> {
    let location = lexer.location();
    let matrix = DMat4::from_cols_array(&lexer.numbers()?);
    let matrix = matrix / matrix.w_axis.w;
    // Exporters leave rounding errors in the last row of an inverse.
    let is_affine = matrix.row(3).abs_diff_eq(DVec4::W, 1e-4);
    let cause = "the matrix is not affine; its translation must be the numbers 13 to 15";
    if is_affine { Ok(DAffine3::from_mat4(matrix)) } else { Err(location.error(cause)) }
}

fn rotation([angle, x, y, z]: [f64; 4], location: &Location) -> Result<DAffine3, Error> {
    let axis = DVec3::new(x, y, z).try_normalize().or((angle == 0.0).then_some(DVec3::Z));
    Ok(DAffine3::from_axis_angle(axis.ok_or_else(|| location.error("the rotation has no axis"))?, angle.to_radians()))
}

/// From the world to a camera whose right is up × forward.
fn look_at(numbers: [f64; 9], location: &Location) -> Result<DAffine3, Error> {
    let [eye, target, up] = [0, 3, 6].map(|first| DVec3::from_slice(&numbers[first..]));
    let forward = (target - eye).normalize_or_zero();
    let no_view = || location.error("`LookAt` needs a target apart from the eye, and an up across the line of sight");
    let right = up.cross(forward).try_normalize().ok_or_else(no_view)?;
    Ok(DAffine3::from_cols(right, forward.cross(right), forward, eye).inverse())
}
