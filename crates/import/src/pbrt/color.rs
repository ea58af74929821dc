//! Colours and spectra, as linear sRGB.

use etendue_scene::{Color, Spectrum, XYZ_TO_RGB, planck};
use glam::{DMat3, DVec3, Vec3};

use super::statement::{Parameter, Statement, Type, Values};
use super::{Builder, presets};
use crate::text::{quote, read_text};
use crate::{Error, Location};

pub const LUMINANCE: Vec3 = Vec3::new(0.212671, 0.715160, 0.072169);

/// What a parameter says of a colour.
pub enum Described {
    Rgb(Vec3),
    Spectrum(Spectrum),
}

impl Builder<'_> {
    /// A colour that is no light.
    pub(super) fn color(&mut self, statement: &Statement, name: &str, default: Vec3) -> Result<Vec3, Error> {
        statement.get(name).map_or(Ok(default), |parameter| self.color_of(parameter))
    }

    pub(super) fn color_of(&mut self, parameter: &Parameter) -> Result<Vec3, Error> {
        Ok(match self.describe(parameter)? {
            Described::Rgb(rgb) => rgb,
            Described::Spectrum(spectrum) => self.reflected(&spectrum),
        })
    }

    /// Version 3 takes every spectrum under a flat one, and version 4 under D65.
    pub(super) fn reflected(&self, spectrum: &Spectrum) -> Vec3 {
        if self.is_v3 { spectrum.emitted() } else { spectrum.reflected() }.as_vec3()
    }

    /// The colour `name` of a light, times its `scale` and the film's exposure.
    pub(super) fn emission(&mut self, light: &Statement, name: &str) -> Result<Color, Error> {
        let color = match light.get(name).map(|parameter| self.describe(parameter)).transpose()? {
            None => Vec3::ONE,
            Some(Described::Rgb(rgb)) => rgb,
            Some(Described::Spectrum(spectrum)) if self.is_v3 => spectrum.emitted().as_vec3(),
            Some(Described::Spectrum(spectrum)) => of_unit_luminance(spectrum.emitted()),
        };
        Ok(Color((color * self.color(light, "scale", Vec3::ONE)?).max(Vec3::ZERO).into()) * self.exposure)
    }

    pub(super) fn describe(&mut self, parameter: &Parameter) -> Result<Described, Error> {
        let spectrum = |numbers: &[f64]| Spectrum::new(numbers).map_err(|cause| parameter.location.error(cause));
        Ok(match (parameter.kind, parameter.floats(), parameter.text()) {
            _ if let Some(grey) = parameter.number() => Described::Rgb(Vec3::splat(grey)),
            (Type::Rgb, &[r, g, b], _) => Described::Rgb(Vec3::new(r, g, b)),
            (Type::Xyz, &[x, y, z], _) => Described::Rgb(XYZ_TO_RGB.as_mat3() * Vec3::new(x, y, z)),
            (Type::Blackbody, &[kelvin], _) => Described::Spectrum(blackbody(kelvin, 1.0)),
            (Type::Blackbody, &[kelvin, scale], _) => Described::Spectrum(blackbody(kelvin, scale)),
            (Type::Spectrum, _, Some(name)) if let Some(preset) = presets::spectrum(name) => preset,
            (Type::Spectrum, _, Some(name)) => Described::Spectrum(spectrum(&self.spectrum_file(name, parameter)?)?),
            (Type::Spectrum, &[_, grey], _) => Described::Rgb(Vec3::splat(grey)),
            (Type::Spectrum, pairs, _) => {
                Described::Spectrum(spectrum(&pairs.iter().copied().map(f64::from).collect::<Vec<_>>())?)
            }
            (Type::Texture, ..) => return Err(parameter.expected("a constant; a texture is not supported here")),
            _ => return Err(parameter.expected("one colour: an `rgb`, a `spectrum` or a `blackbody`")),
        })
    }

    fn spectrum_file(&mut self, name: &str, parameter: &Parameter) -> Result<Vec<f64>, Error> {
        let path = self.find(name, &parameter.location)?;
        let text = read_text(&path).map_err(|error| parameter.location.refers_to(error))?;
        let (mut lexer, mut numbers) = (super::Lexer::new(&text, &path), Vec::new());
        while lexer.peek().is_some() {
            numbers.push(lexer.float().map_err(|error| parameter.location.refers_to(error))?);
        }
        Ok(numbers)
    }

    /// The matrix from a colour space to sRGB, unless it is that. White stays white.
    pub(super) fn color_space(&mut self, name: &str, location: &Location) -> Result<Option<DMat3>, Error> {
        let primaries = match name.to_lowercase().as_str() {
            "srgb" => return Ok(None),
            "rec2020" => [[0.708, 0.292], [0.170, 0.797], [0.131, 0.046]],
            "dci-p3" => [[0.68, 0.32], [0.265, 0.69], [0.15, 0.06]],
            "aces2065-1" => [[0.7347, 0.2653], [0.0, 1.0], [0.0001, -0.077]],
            _ => return Err(location.error(format!("there is no colour space {}", quote(name)))),
        };
        self.report.warn(location, format!("colours in {} are converted to sRGB, and cut to its gamut", quote(name)));
        let [red, green, blue] = primaries.map(chromaticity);
        let unscaled = DMat3::from_cols(red, green, blue);
        Ok(Some(unscaled * DMat3::from_diagonal(unscaled.inverse() * DVec3::ONE)))
    }
}

pub fn convert(values: &mut Values, to_srgb: &DMat3) {
    if let Values::Floats(floats) = values {
        for rgb in floats.as_chunks_mut().0 {
            *rgb = (to_srgb.as_mat3() * Vec3::from(*rgb)).max(Vec3::ZERO).into();
        }
    }
}

/// The colour with these CIE x and y, whose X, Y and Z add up to 1.
pub fn chromaticity([x, y]: [f64; 2]) -> DVec3 {
    XYZ_TO_RGB * DVec3::new(x, y, 1.0 - x - y)
}

pub fn of_unit_luminance(rgb: DVec3) -> Vec3 {
    (rgb / rgb.dot(LUMINANCE.as_dvec3()).max(f64::MIN_POSITIVE)).as_vec3()
}

/// The gain that makes light of this temperature look like that of 6504 K.
pub fn white_balance(kelvin: f32) -> Vec3 {
    let [assumed, white] = [kelvin, 6504.0].map(|kelvin| of_unit_luminance(blackbody(kelvin, 1.0).emitted()));
    white / assumed.max(Vec3::splat(0.01))
}

/// Planck's law, with `peak` at the wavelength of Wien's.
fn blackbody(kelvin: f32, peak: f32) -> Spectrum {
    const WIEN: f64 = 2.897_772e6;
    let kelvin = f64::from(kelvin.max(1.0));
    let scale = f64::from(peak) / planck(WIEN / kelvin, kelvin);
    Spectrum::tabulated(|nanometres| planck(nanometres, kelvin) * scale)
}
