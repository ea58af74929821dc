//! Textures.

pub mod image;
pub mod mapping;

use etendue_scene::{
    Channel, Checkerboard, Color, Coordinates, Image, ImageTexture, MAX_TEXTURE_DEPTH, Pixels, Product,
    SolidCheckerboard, Texture, Transform, Wrap,
};
use glam::{Affine2, Vec2, Vec3};

use self::mapping::Mapping;
use super::Builder;
use super::color::LUMINANCE;
use super::names::{Definition, Space};
use super::statement::{Parameter, Statement, Type};
use crate::imported::{clamped, complement};
use crate::{Error, Location, extension};

/// A texture is copied wherever it is named, so a few lines could else fill the memory.
const MAX_TEXTURE_USES: usize = 1 << 21;

#[derive(Default)]
pub struct Textures {
    pub pictures: image::Pictures,
    /// That of the material which is being built, if it has any texture.
    pub mapping: Option<Mapping>,
    depth: usize,
    uses: usize,
}

impl Builder<'_> {
    /// The colour `name` of a statement, or else a grey.
    pub(super) fn texture(&mut self, statement: &Statement, name: &str, grey: f32) -> Result<Texture, Error> {
        self.input(statement, name, grey, Space::ColorTexture)
    }

    /// The number `name` of a statement.
    pub(super) fn float_texture(&mut self, statement: &Statement, name: &str, default: f32) -> Result<Texture, Error> {
        self.input(statement, name, default, Space::FloatTexture)
    }

    fn input(&mut self, statement: &Statement, name: &str, grey: f32, space: Space) -> Result<Texture, Error> {
        statement.get(name).map_or(Ok(Texture::grey(grey)), |parameter| self.texture_of(parameter, space))
    }

    pub(super) fn texture_of(&mut self, parameter: &Parameter, space: Space) -> Result<Texture, Error> {
        let (Type::Texture, Some(name)) = (parameter.kind, parameter.text()) else {
            return self.color_of(parameter).map(constant);
        };
        let other = if space == Space::FloatTexture { Space::ColorTexture } else { Space::FloatTexture };
        let find = |space: Space| parameter.textures[space as usize].or_else(|| self.names.get(space, name));
        let (index, space) = match (find(space), find(other)) {
            (None, Some(index)) => (index, other),
            (Some(index), _) => (index, space),
            (None, None) => (self.names.require(space, name, &parameter.location)?, space),
        };
        let Textures { depth, uses, .. } = &mut self.textures;
        (*depth, *uses) = (*depth + 1, *uses + 1);
        if *depth > MAX_TEXTURE_DEPTH {
            return Err(parameter
                .location
                .error(format!("textures form a loop, or nest over {MAX_TEXTURE_DEPTH} deep")));
        }
        if *uses > MAX_TEXTURE_USES {
            return Err(parameter.location.error(format!("textures are used more than {MAX_TEXTURE_USES} times")));
        }
        let definition = self.names.definitions[index].clone();
        let texture = self.build_texture(&definition, space)?;
        self.report.warn_of_unread(&definition.statement);
        self.textures.depth -= 1;
        Ok(texture)
    }

    fn build_texture(&mut self, definition: &Definition, space: Space) -> Result<Texture, Error> {
        let statement = &definition.statement;
        let mut input = |name, grey| self.input(statement, name, grey, space);
        let mean = match statement.kind.as_str() {
            "constant" => return input("value", 1.0),
            "imagemap" => return self.image_map(definition, space),
            "bilerp" => return self.bilinear(definition),
            "scale" if statement.get("tex1").or(statement.get("tex2")).is_some() => {
                return Ok(product(input("tex1", 1.0)?, input("tex2", 1.0)?));
            }
            "scale" => return Ok(product(input("tex", 1.0)?, self.float_texture(statement, "scale", 1.0)?)),
            "mix" => {
                let (first, second) = (input("tex1", 0.0)?, input("tex2", 1.0)?);
                return Ok(Texture::mix(first, second, clamped(self.float_texture(statement, "amount", 0.5)?)));
            }
            "checkerboard" => {
                let cells = [input("tex1", 1.0)?, input("tex2", 0.0)?];
                return self.checkerboard(definition, cells);
            }
            "directionmix" => Texture::mix(input("tex1", 0.0)?, input("tex2", 1.0)?, Texture::grey(0.5)),
            // Half of the cells have a dot of radius 0.35, and pbrt draws it with `outside`.
            "dots" => Texture::mix(input("inside", 1.0)?, input("outside", 0.0)?, Texture::grey(0.19)),
            "fbm" | "windy" => Texture::grey(0.0),
            "wrinkled" => Texture::grey(0.4),
            "marble" => constant(Vec3::new(0.75, 0.75, 0.8)),
            "uv" => constant(Vec3::new(0.5, 0.5, 0.0)),
            _ => {
                return Err(statement.unsupported(&["constant", "imagemap", "scale", "mix", "checkerboard", "bilerp"]));
            }
        };
        statement.pass_over_all();
        self.report.approximate(statement, "about its mean");
        Ok(mean)
    }

    pub(super) fn use_mapping(&mut self, mapping: Mapping, location: &Location) {
        if *self.textures.mapping.get_or_insert(mapping) != mapping {
            self.report.warn(location, "all the textures of a material are drawn with the mapping of its first");
        }
        if matches!(mapping, Mapping::Spherical(_) | Mapping::Cylindrical(_)) {
            self.report.warn(location, "spherical and cylindrical mappings are exact only at a mesh's vertices");
        }
    }

    fn uv_transform(&mut self, definition: &Definition) -> Result<Affine2, Error> {
        let (mapping, uv_transform) = Mapping::of(definition)?;
        self.use_mapping(mapping, &definition.statement.location);
        Ok(uv_transform)
    }

    fn checkerboard(&mut self, definition: &Definition, [even, odd]: [Texture; 2]) -> Result<Texture, Error> {
        let statement = &definition.statement;
        statement.pass_over(&["aamode"]);
        if statement.count("dimension", 2)? == 2 {
            let uv_transform = Affine2::from_scale(Vec2::splat(0.5)) * self.uv_transform(definition)?;
            return Ok(Texture::Checkerboard(Box::new(Checkerboard { even, odd, uv_transform })));
        }
        self.use_mapping(Mapping::Linear(definition.to_world.inverse()), &statement.location);
        let (coordinates, transform) = (Coordinates::Uvw, Transform::default());
        Ok(Texture::SolidCheckerboard(Box::new(SolidCheckerboard { even, odd, size: 1.0, coordinates, transform })))
    }

    /// Four pixels whose centres lie on the corners of the unit square.
    fn bilinear(&mut self, definition: &Definition) -> Result<Texture, Error> {
        let mut pixels = Vec::new();
        for (name, grey) in [("v01", 1.0), ("v11", 1.0), ("v00", 0.0), ("v10", 0.0)] {
            pixels.push(self.color(&definition.statement, name, Vec3::splat(grey))?.extend(1.0).into());
        }
        let to_centres = Affine2::from_scale_angle_translation(Vec2::splat(0.5), 0.0, Vec2::splat(0.25));
        let picture = ImageTexture::new(Image { width: 2, height: 2, pixels: Pixels::F32(pixels) }.into());
        Ok(ImageTexture { wrap: Wrap::Clamp, uv_transform: to_centres * self.uv_transform(definition)?, ..picture }
            .into())
    }

    fn image_map(&mut self, definition: &Definition, space: Space) -> Result<Texture, Error> {
        let statement = &definition.statement;
        statement.pass_over(&["maxanisotropy", "trilinear"]);
        let name = statement.text("filename")?.ok_or_else(|| statement.needs("a `filename`"))?;
        let picture = self.picture(name, &statement.location)?;
        let format = extension(&picture.asset.path);
        let has_bytes = picture.asset.data.as_ref().is_some_and(|image| !matches!(image.pixels, Pixels::F32(_)));
        let mut texture = ImageTexture::new(picture.asset);
        texture.uv_transform = self.uv_transform(definition)?;
        texture.interpolate = statement.text("filter")? != Some("point");

        let encoding = statement.text("encoding")?.filter(|_| has_bytes && !matches!(&*format, "jpg" | "jpeg" | "tga"));
        let gamma = encoding.and_then(|encoding| encoding.strip_prefix("gamma")?.trim().parse::<f32>().ok());
        texture.raw = gamma.is_some() || encoding == Some("linear");
        texture.raw |= statement.get("gamma").is_some_and(|gamma| gamma.text() == Some("false"));
        if space == Space::FloatTexture && !self.is_v3 && !picture.is_opaque {
            texture.channel = Channel::A;
        } else {
            let pictures = &mut self.textures.pictures;
            if let Some(gamma) = gamma.filter(|gamma| (0.01..100.0).contains(gamma)) {
                texture = pictures.derive(&texture, &format!("gamma {gamma}"), &|value| value.powf(gamma));
            }
            if space == Space::FloatTexture && !picture.is_grey {
                let weights = if self.is_v3 { LUMINANCE } else { Vec3::splat(1.0 / 3.0) };
                texture = pictures.derive(&texture, "grey", &|value| Vec3::splat(value.dot(weights)));
            }
        }
        let wrapped = match statement.text("wrap")?.unwrap_or("repeat") {
            "repeat" => texture.into(),
            "clamp" | "octahedralsphere" => ImageTexture { wrap: Wrap::Clamp, ..texture }.into(),
            "black" => within_unit_square(texture),
            _ => return Err(statement.needs("a `wrap` of repeat, clamp, black or octahedralsphere")),
        };
        let scaled = product(wrapped, Texture::grey(statement.float("scale", 1.0)?));
        Ok(if statement.boolean("invert", false)? { complement(scaled) } else { scaled })
    }

    /// A function of a texture's values; exact for constants, pictures and checkerboards of them. `label` tells the
    /// function from others.
    pub(super) fn mapped(
        &mut self,
        mut texture: Texture,
        label: &str,
        change: &(dyn Fn(f32) -> f32 + Sync),
    ) -> Texture {
        match &mut texture {
            Texture::Constant(color) => color.0 = color.0.map(change),
            Texture::Image(image) => **image = self.textures.pictures.derive(image, label, &|value| value.map(change)),
            other => {
                for (_, part) in other.parts_mut().into_iter().filter(|(key, _)| *key != "weight") {
                    *part = self.mapped(part.clone(), label, change);
                }
            }
        }
        texture
    }
}

pub fn constant(color: Vec3) -> Texture {
    Texture::Constant(Color(color.into()))
}

/// A negative factor, which bumps may have, cannot be folded into a picture's scale.
fn product(first: Texture, second: Texture) -> Texture {
    let is_negative =
        |texture: &Texture| matches!(texture, Texture::Constant(color) if color.0.iter().any(|c| *c < 0.0));
    match (first, second) {
        (first @ Texture::Constant(_), second @ Texture::Constant(_)) => first.times(second),
        (first, second) | (second, first) if is_negative(&first) => {
            Texture::Product(Box::new(Product { first, second }))
        }
        (first, second) => first.times(second),
    }
}

/// A picture that is black outside its unit square.
pub fn within_unit_square(picture: ImageTexture) -> Texture {
    let pixels = Pixels::U8((0..9).map(|index| [if index == 4 { u8::MAX } else { 0 }; 4]).collect());
    let to_middle = Affine2::from_scale_angle_translation(Vec2::splat(1.0 / 3.0), 0.0, Vec2::splat(1.0 / 3.0));
    let mask = ImageTexture::new(Image { width: 3, height: 3, pixels }.into());
    let mask =
        ImageTexture { wrap: Wrap::Clamp, interpolate: false, uv_transform: to_middle * picture.uv_transform, ..mask };
    Texture::from(ImageTexture { wrap: Wrap::Clamp, ..picture }).times(mask.into())
}

/// Roughly a texture's mean.
pub fn mean(texture: &Texture) -> Vec3 {
    match texture {
        Texture::Constant(color) => color.0.into(),
        Texture::Image(picture) => image::mean(picture),
        Texture::Product(product) => mean(&product.first) * mean(&product.second),
        Texture::Mix(mix) => mean(&mix.first) + (mean(&mix.second) - mean(&mix.first)) * mean(&mix.weight),
        Texture::Checkerboard(board) => mean(&board.even).midpoint(mean(&board.odd)),
        Texture::SolidCheckerboard(board) => mean(&board.even).midpoint(mean(&board.odd)),
        _ => Vec3::splat(0.5),
    }
}
