//! Colours, spectra and textures.

use etendue_scene::{Asset, Channel, Checkerboard, Color, ImageTexture, MAX_TEXTURE_DEPTH, Texture, VertexColor, Wrap};
use glam::{Affine2, DVec3, Vec2, Vec3, Vec3Swizzles};

use super::Builder;
use super::plugin::{Plugin, Property};
use super::value::{Value, glow};
use crate::Error;

/// How a value is read, on which its meaning depends.
#[derive(Clone, Copy, PartialEq)]
pub enum Role {
    /// A colour from 0 to 1.
    Reflectance,
    /// A colour of any size, such as an index of refraction.
    Factor,
    /// Light.
    Emission,
    /// A number.
    Scalar,
}

const KINDS: [&str; 9] =
    ["bitmap", "checkerboard", "scale", "mesh_attribute", "vertexcolors", "uniform", "srgb", "d65", "blackbody"];

/// The colour of light with a spectrum of 1.
const ILLUMINANT_E: DVec3 = DVec3::new(1.20488, 0.948228, 0.909267);

/// Mitsuba's v = 0 is an image's top.
const FLIP_V: Affine2 = Affine2::from_cols(Vec2::X, Vec2::NEG_Y, Vec2::Y);

impl<'a> Builder<'a> {
    /// The property `name` of `plugin`, or else a grey.
    pub(super) fn texture(&mut self, plugin: &'a Plugin, name: &str, role: Role, grey: f32) -> Result<Texture, Error> {
        plugin.get(name).map_or(Ok(Texture::grey(grey)), |property| self.texture_of(property, role))
    }

    /// A property that cannot vary over a surface.
    pub(super) fn color(&mut self, plugin: &'a Plugin, name: &str, role: Role) -> Result<Option<Color>, Error> {
        let Some(property) = plugin.get(name) else { return Ok(None) };
        match self.texture_of(property, role)? {
            Texture::Constant(color) => Ok(Some(color)),
            _ => Err(property.expected("a constant; a texture is not supported here")),
        }
    }

    pub(super) fn texture_of(&mut self, property: &'a Property, role: Role) -> Result<Texture, Error> {
        if let Some(plugin) =
            self.document.plugin(property).filter(|plugin| matches!(&*plugin.tag, "texture" | "spectrum"))
        {
            return self.texture_plugin(plugin, role);
        }
        let rgb = match (&property.value, role) {
            (Value::Uniform(value), Role::Emission) => value * ILLUMINANT_E,
            (Value::Number(value) | Value::Uniform(value), _) => DVec3::splat(*value),
            (Value::Rgb(rgb), _) => *rgb,
            (Value::Spectrum(spectrum), Role::Emission) => spectrum.emitted(),
            (Value::Spectrum(spectrum), Role::Reflectance) => spectrum.reflected().min(DVec3::ONE),
            (Value::Spectrum(spectrum), _) => spectrum.reflected(),
            _ => return Err(property.expected("a <float>, <rgb>, <spectrum> or <texture>")),
        };
        let rgb = if role == Role::Scalar { DVec3::splat(rgb.element_sum() / 3.0) } else { rgb };
        Ok(Texture::Constant(Color(rgb.as_vec3().into())))
    }

    pub(super) fn texture_plugin(&mut self, plugin: &'a Plugin, role: Role) -> Result<Texture, Error> {
        // Only what stands directly in an emitter is light.
        let role = if role == Role::Emission { Role::Factor } else { role };
        self.nested(plugin, |builder| match plugin.kind.as_str() {
            "bitmap" => builder.bitmap(plugin),
            "checkerboard" => builder.checkerboard(plugin, role),
            "uniform" => builder.texture(plugin, "value", role, 1.0),
            "srgb" => builder.texture(plugin, "color", role, 1.0),
            "d65" => {
                let color = builder.texture(plugin, "color", role, 1.0)?;
                Ok(color.scaled(plugin.float("scale")?.unwrap_or(1.0)))
            }
            "scale" => {
                let inner = match (builder.document.children(plugin, Some("texture")).next(), plugin.get("value")) {
                    (Some(inner), _) => builder.texture_plugin(inner, role)?,
                    (None, Some(value)) => builder.texture_of(value, role)?,
                    (None, None) => return Err(plugin.needs("a <texture>")),
                };
                if let Some(nested) = plugin.get("scale").filter(|scale| builder.document.plugin(scale).is_some()) {
                    return Err(nested.expected("a constant"));
                }
                Ok(inner.tinted(builder.color(plugin, "scale", Role::Factor)?.unwrap_or(Color::grey(1.0))))
            }
            "blackbody" => {
                let kelvin = plugin.float("temperature")?.filter(|&kelvin| kelvin > 0.0);
                let kelvin = kelvin.ok_or_else(|| plugin.needs("a `temperature` above 0"))?;
                Ok(Texture::Constant(Color(glow(kelvin.into()).as_vec3().into())))
            }
            "mesh_attribute" if plugin.text("name")? != Some("vertex_color") => {
                Err(plugin.needs("the `name` `vertex_color`; no other attribute is supported"))
            }
            "mesh_attribute" | "vertexcolors" => {
                Ok(Texture::VertexColor(VertexColor::default()).scaled(plugin.float("scale")?.unwrap_or(1.0)))
            }
            _ => Err(plugin.unsupported(&KINDS)),
        })
    }

    /// The `filename` of a plugin.
    pub(super) fn file<T>(&mut self, plugin: &Plugin) -> Result<Asset<T>, Error> {
        let (Some(name), Some(property)) = (plugin.text("filename")?, plugin.get("filename")) else {
            return Err(plugin.needs("a `filename`"));
        };
        self.assets.mentions.entry(name.into()).or_insert_with(|| property.location.clone());
        Ok(Asset::file(name))
    }

    fn bitmap(&mut self, plugin: &'a Plugin) -> Result<Texture, Error> {
        plugin.pass_over(&["accel", "format", "cache", "max_anisotropy"]);
        // The MIP maps of Mitsuba 0.6 approximate what many bilinear samples give.
        let filters = [("bilinear", true), ("nearest", false), ("trilinear", true), ("ewa", true)];
        let wraps = [("repeat", Wrap::Repeat), ("mirror", Wrap::Mirror), ("clamp", Wrap::Clamp)];
        let wrap = plugin.choice("wrap_mode", &wraps)?.unwrap_or_default();
        let [wrap, wrap_v] = [plugin.choice("wrap_mode_u", &wraps)?, plugin.choice("wrap_mode_v", &wraps)?]
            .map(|own| own.unwrap_or(wrap));
        let channels = [
            ("", Channel::Rgb),
            ("r", Channel::R),
            ("g", Channel::G),
            ("b", Channel::B),
            ("a", Channel::A),
            ("y", Channel::G),
        ];
        // 0 leaves it to the file, and −1 is sRGB.
        let gamma = plugin.float("gamma")?.unwrap_or(0.0);
        if ![0.0, -1.0, 1.0].contains(&gamma) {
            self.warn(&plugin.location, "a bitmap's `gamma` other than 1 is drawn as sRGB");
        }
        let image = self.file(plugin)?;
        Ok(Texture::from(ImageTexture {
            raw: plugin.boolean("raw")?.unwrap_or(gamma == 1.0),
            channel: plugin.choice("channel", &channels)?.unwrap_or_default(),
            interpolate: plugin.choice("filter_type", &filters)?.unwrap_or(true),
            wrap,
            wrap_v: (wrap_v != wrap).then_some(wrap_v),
            uv_transform: FLIP_V * uv_transform(plugin)?,
            ..ImageTexture::new(image)
        }))
    }

    fn checkerboard(&mut self, plugin: &'a Plugin, role: Role) -> Result<Texture, Error> {
        if self.enclosing.iter().filter(|outer| outer.kind == plugin.kind).count() > MAX_TEXTURE_DEPTH {
            return Err(plugin.location.error(format!("more than {MAX_TEXTURE_DEPTH} textures are nested")));
        }
        let (first, second) = (self.texture(plugin, "color0", role, 0.4)?, self.texture(plugin, "color1", role, 0.2)?);
        // Mitsuba swaps the two when it reads a number.
        let (even, odd) = if role == Role::Scalar { (second, first) } else { (first, second) };
        Ok(Texture::Checkerboard(Box::new(Checkerboard { even, odd, uv_transform: uv_transform(plugin)? })))
    }
}

fn uv_transform(plugin: &Plugin) -> Result<Affine2, Error> {
    let pair = |u, v, default| {
        Ok::<_, Error>(Vec2::new(plugin.float(u)?.unwrap_or(default), plugin.float(v)?.unwrap_or(default)))
    };
    let scale = pair("uscale", "vscale", plugin.float("uvscale")?.unwrap_or(1.0))?;
    let before_version_2 = Affine2::from_scale(scale) * Affine2::from_translation(pair("uoffset", "voffset", 0.0)?);
    let matrix = plugin.transform("to_uv")?.as_affine3a();
    Ok(Affine2::from_cols(matrix.x_axis.xy(), matrix.y_axis.xy(), matrix.translation.xy()) * before_version_2)
}

/// A constant, or a guess at what a texture mostly is.
pub fn typical(texture: &Texture) -> Vec3 {
    match texture {
        Texture::Constant(color) => color.0.into(),
        Texture::Image(image) => Vec3::from(image.scale.0) / 2.0,
        Texture::Checkerboard(board) => typical(&board.even).midpoint(typical(&board.odd)),
        _ => Vec3::splat(0.5),
    }
}

/// The texture as seen through a change of the surface's UV.
pub fn remapped(mut texture: Texture, map: Affine2) -> Texture {
    texture.for_each_part(&|part| match part {
        Texture::Mandelbrot(set) | Texture::Julia(set) => set.uv_transform *= map,
        Texture::Image(image) => image.uv_transform *= map,
        Texture::Checkerboard(board) => board.uv_transform *= map,
        _ => {}
    });
    texture
}
