//! The values of properties.

use etendue_scene::{Spectrum, planck};
use glam::{DAffine3, DMat3, DMat4, DVec3, DVec4};

use super::xml::{Attributes, Element, Parameters};
use crate::Error;
use crate::image::decode_srgb;
use crate::text::quote;

#[derive(Debug)]
pub enum Value {
    Boolean(bool),
    Number(f64),
    Text(String),
    Vector(DVec3),
    Rgb(DVec3),
    /// The same value at every wavelength.
    Uniform(f64),
    Spectrum(Spectrum),
    Transform(Box<DAffine3>),
    /// An index into the document's plugins.
    Plugin(usize),
    /// The id of a plugin, until the whole document is read.
    Reference(String),
}

/// The attributes that an element of a plain value may have, if `tag` is one.
pub fn attributes_of(tag: &str) -> Option<&'static [&'static str]> {
    Some(match tag {
        "boolean" | "integer" | "float" | "string" => &["name", "value"],
        "point" | "vector" => &["name", "value", "x", "y", "z"],
        "rgb" | "srgb" => &["name", "value", "intent"],
        "spectrum" => &["name", "value", "intent", "filename"],
        "blackbody" => &["name", "temperature", "scale"],
        "transform" => &["name"],
        "ref" => &["name", "id"],
        _ => return None,
    })
}

pub fn parse(attributes: &Attributes<'_>, parameters: &Parameters) -> Result<Value, Error> {
    let text = || attributes.require("value");
    Ok(match attributes.element.tag() {
        "boolean" => Value::Boolean(text()?.trim().to_lowercase().parse().map_err(|_| {
            attributes.error(format!("expected `true` or `false`, found {}", quote(text().unwrap_or_default())))
        })?),
        "integer" | "float" => Value::Number(number(attributes, "value")?),
        "string" => Value::Text(text()?.to_owned()),
        "point" | "vector" => Value::Vector(components(attributes, 0.0)?),
        "rgb" => Value::Rgb(color(attributes)?),
        "srgb" => Value::Rgb(color(attributes)?.map(decode_srgb)),
        "blackbody" => blackbody(attributes)?,
        "spectrum" if text()?.trim().starts_with('#') => Value::Rgb(color(attributes)?),
        "spectrum" if text()?.contains(':') => spectrum(text()?).map_err(|cause| attributes.error(cause))?,
        "spectrum" => match list(attributes, "value")?[..] {
            [value] => Value::Uniform(value),
            _ => Value::Rgb(triple(attributes, "value")?),
        },
        "ref" => Value::Reference(attributes.require("id")?.to_owned()),
        _ => {
            let apply = |earlier, element| Ok::<_, Error>(step(element, parameters)? * earlier);
            Value::Transform(Box::new(attributes.element.children().try_fold(DAffine3::IDENTITY, apply)?))
        }
    })
}

/// Reads pairs of a wavelength and a value, from an attribute or a file with `#` comments.
pub fn spectrum(text: &str) -> Result<Value, String> {
    let lines: Vec<&str> = text.lines().filter_map(|line| line.split('#').next()).collect();
    Ok(Value::Spectrum(Spectrum::new(&numbers(&lines.join(" ").replace(':', " "))?)?))
}

/// The radiance of a black body.
pub fn glow(kelvin: f64) -> DVec3 {
    Spectrum::tabulated(|nanometres| planck(nanometres, kelvin)).emitted()
}

fn blackbody(attributes: &Attributes<'_>) -> Result<Value, Error> {
    let kelvin = match numbers(attributes.require("temperature")?.trim().trim_end_matches(['K', 'k'])).as_deref() {
        Ok(&[kelvin]) if kelvin > 0.0 => kelvin,
        _ => return Err(wrong_count(attributes, "temperature", "a temperature such as `5000K`")),
    };
    let scale = if attributes.get("scale").is_some() { number(attributes, "scale")? } else { 1.0 };
    Ok(Value::Rgb(glow(kelvin) * scale))
}

pub fn numbers(text: &str) -> Result<Vec<f64>, String> {
    let parse = |word: &str| {
        let number = word.parse().ok().filter(|number: &f64| number.is_finite());
        number.ok_or_else(|| format!("expected a number, found {}", quote(word)))
    };
    text.split(|c: char| c == ',' || c.is_whitespace()).filter(|word| !word.is_empty()).map(parse).collect()
}

fn list(attributes: &Attributes<'_>, name: &str) -> Result<Vec<f64>, Error> {
    numbers(attributes.require(name)?).map_err(|cause| attributes.error(cause))
}

fn wrong_count(attributes: &Attributes<'_>, name: &str, expected: &str) -> Error {
    attributes.error(format!("`{name}` must be {expected}, not {}", quote(attributes.get(name).unwrap_or_default())))
}

fn number(attributes: &Attributes<'_>, name: &str) -> Result<f64, Error> {
    match list(attributes, name)?[..] {
        [number] => Ok(number),
        _ => Err(wrong_count(attributes, name, "one number, with a point for decimals")),
    }
}

fn triple(attributes: &Attributes<'_>, name: &str) -> Result<DVec3, Error> {
    match list(attributes, name)?[..] {
        [all] => Ok(DVec3::splat(all)),
        [x, y, z] => Ok(DVec3::new(x, y, z)),
        _ => Err(wrong_count(attributes, name, "1 or 3 numbers")),
    }
}

/// A vector given as `value`, or as any of `x`, `y` and `z`.
fn components(attributes: &Attributes<'_>, missing: f64) -> Result<DVec3, Error> {
    let given = |name| attributes.get(name).is_some();
    let component = |name| if given(name) { number(attributes, name) } else { Ok(missing) };
    match (given("value"), ["x", "y", "z"].into_iter().any(given)) {
        (true, true) => Err(attributes.error("give either `value` or `x`, `y` and `z`")),
        (true, false) => triple(attributes, "value"),
        (false, _) => Ok(DVec3::new(component("x")?, component("y")?, component("z")?)),
    }
}

fn color(attributes: &Attributes<'_>) -> Result<DVec3, Error> {
    let Some(digits) = attributes.require("value")?.trim().strip_prefix('#') else {
        return triple(attributes, "value");
    };
    match u32::from_str_radix(digits, 16).map(u32::to_be_bytes) {
        Ok([_, rgb @ ..]) if digits.len() == 6 => Ok(DVec3::from(rgb.map(f64::from)) / 255.0),
        _ => Err(wrong_count(attributes, "value", "#rrggbb")),
    }
}

fn step(element: Element<'_>, parameters: &Parameters) -> Result<DAffine3, Error> {
    let attributes = |allowed| element.attributes(allowed, parameters);
    match element.tag() {
        "translate" => Ok(DAffine3::from_translation(components(&attributes(&["value", "x", "y", "z"])?, 0.0)?)),
        "scale" => Ok(DAffine3::from_scale(components(&attributes(&["value", "x", "y", "z"])?, 1.0)?)),
        "rotate" => rotate(&attributes(&["value", "x", "y", "z", "angle"])?),
        "matrix" => matrix(&attributes(&["value"])?),
        "lookat" | "lookAt" | "look_at" => look_at(&attributes(&["origin", "target", "up"])?),
        tag => Err(element
            .location()
            .error(format!("a transform has <translate>, <scale>, <rotate>, <matrix> and <lookat>, but no <{tag}>"))),
    }
}

/// Mitsuba 0.6 normalises the axis. Mitsuba 3 does not, and shears instead of turning, which no author intends.
fn rotate(attributes: &Attributes<'_>) -> Result<DAffine3, Error> {
    let angle = number(attributes, "angle")?;
    match components(attributes, 0.0)?.try_normalize() {
        Some(axis) => Ok(DAffine3::from_axis_angle(axis, angle.to_radians())),
        None if angle == 0.0 => Ok(DAffine3::IDENTITY),
        None => Err(attributes.error("the rotation has no axis")),
    }
}

fn matrix(attributes: &Attributes<'_>) -> Result<DAffine3, Error> {
    let entries = list(attributes, "value")?;
    match entries.len() {
        9 => Ok(DAffine3::from_mat3(DMat3::from_cols_slice(&entries).transpose())),
        16 if DVec4::from_slice(&entries[12..]).abs_diff_eq(DVec4::W, 1e-5) => {
            Ok(DAffine3::from_mat4(DMat4::from_cols_slice(&entries).transpose()))
        }
        16 => Err(attributes.error("the last row of a matrix must be 0 0 0 1; the numbers go row by row")),
        _ => Err(wrong_count(attributes, "value", "16 or 9 numbers")),
    }
}

fn look_at(attributes: &Attributes<'_>) -> Result<DAffine3, Error> {
    let origin = triple(attributes, "origin")?;
    let forward = (triple(attributes, "target")? - origin).try_normalize();
    let forward = forward.ok_or_else(|| attributes.error("`origin` and `target` are the same point"))?;
    let up = if attributes.get("up").is_some() { triple(attributes, "up")? } else { DVec3::ZERO };
    let up = if up == DVec3::ZERO { basis_around(forward).x_axis } else { up };
    let left =
        up.cross(forward).try_normalize().ok_or_else(|| attributes.error("`up` lies along the line of sight"))?;
    Ok(DAffine3::from_cols(left, forward.cross(left), forward, origin))
}

/// A frame whose z is the unit vector `axis` (Duff et al. 2017, "Building an Orthonormal Basis, Revisited").
pub fn basis_around(axis: DVec3) -> DMat3 {
    let (x, y) = axis.any_orthonormal_pair();
    DMat3::from_cols(x, y, axis)
}
