//! The study as one HTML page that needs no other file.

use std::io::{self, Cursor, Write};

use crate::compare::heat_color;
use crate::{Format, Picture};
use base64::prelude::{BASE64_STANDARD, Engine};
use serde::Serialize;

use super::measure::Outcome;

/// What the page's scripts are given.
#[derive(Serialize)]
pub struct Page<'a> {
    pub scene: String,
    pub conditions: String,
    pub width: u32,
    pub height: u32,
    pub reference: Embedded,
    pub variants: &'a [Outcome],
}

/// A PNG in a `data:` address.
#[derive(Serialize)]
pub struct Embedded(String);

impl Embedded {
    pub fn new(picture: &Picture) -> io::Result<Self> {
        let mut png = Cursor::new(Vec::new());
        picture.encode(Format::Png, &mut png)?;
        Ok(Self(format!("data:image/png;base64,{}", BASE64_STANDARD.encode(png.get_ref()))))
    }
}

impl Page<'_> {
    pub fn write(&self, file: &mut impl Write) -> io::Result<()> {
        let ramp = (0..=15).map(|step| heat_color(17 * step)).map(|[r, g, b]| format!("rgb({r} {g} {b})"));
        write!(
            file,
            include_str!("page.html"),
            style = include_str!("page.css"),
            script = concat!(include_str!("table.js"), include_str!("pictures.js"), include_str!("plot.js")),
            ramp = ramp.collect::<Vec<_>>().join(", "),
            // Only a `<` can end a script element or change how it is parsed.
            study = serde_json::to_string(self)?.replace('<', "\\u003c"),
        )
    }
}
