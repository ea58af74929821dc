//! The picture that variants are measured against.

use std::path::{Path, PathBuf};

use crate::scene::Pixels;
use crate::{Limit, Picture};
use clap::value_parser;

use super::measure::scaled;
use super::variant::Variant;
use crate::command::failure::Failure;
use crate::command::job::{self, Job};
use crate::command::{console, interrupt, outputs, values};

/// How many times the variants' budget a reference gets by default.
const BUDGET_FACTOR: f64 = 16.0;

#[derive(clap::Args)]
#[group(id = "reference_arguments")]
#[command(next_help_heading = "Reference")]
pub struct Arguments {
    /// A linear picture that is taken to be right [default: render one, and keep it beside the page]
    #[arg(long = "reference", value_name = "FILE", conflicts_with_all = ["variant", "reference_spp", "reference_time"])]
    pub file: Option<PathBuf>,
    /// How to render the reference [default: with the scene's settings]
    #[arg(long = "reference-variant", value_name = "VARIANT")]
    pub variant: Option<Variant>,
    /// Samples for each pixel of the reference [default: 16 times the variants' samples or time]
    #[arg(long, value_name = "N", value_parser = value_parser!(u32).range(1..))]
    reference_spp: Option<u32>,
    /// Render the reference for this long instead
    #[arg(long, value_name = "SECONDS", conflicts_with = "reference_spp", value_parser = values::seconds)]
    reference_time: Option<f64>,
}

pub struct Reference {
    pub picture: Picture,
    /// Where it comes from, for the page.
    pub origin: String,
}

impl Reference {
    pub fn read(path: &Path) -> Result<Self, Failure> {
        let image = crate::read_image(path)?;
        if !matches!(image.pixels, Pixels::F32(_)) {
            let cause = "a reference must hold linear values, as .exr, .pfm and .hdr files do";
            return Err(Failure::error(format!("{}: {cause}", path.display())));
        }
        Ok(Self { picture: Picture::from(&image), origin: super::file_name(path) })
    }

    /// Renders it and saves it at once, since it is the most costly part of a study.
    pub fn render(arguments: &Arguments, job: Job, variant_limit: Limit, path: &Path) -> Result<Self, Failure> {
        let given = arguments.reference_spp.map(Limit::Spp).or(arguments.reference_time.map(Limit::Seconds));
        let limit = given.unwrap_or(scaled(variant_limit, BUDGET_FACTOR));
        interrupt::defer();
        console::status(&format!("Reference: {}", job::describe(limit)));
        let (film, _) = job.render("Rendering the reference", limit)?;
        let picture = Picture::from(&film);
        if film.spp() > 0 {
            outputs::write_all(&[path.to_owned()], |path| picture.save(path))?;
        }
        if film.interrupted() {
            return Err(Failure::Interrupted);
        }
        let settings = arguments.variant.as_ref().map_or("the scene's settings", |variant| &variant.settings);
        Ok(Self { picture, origin: format!("{} spp with {settings} and seed {}", film.spp(), job.sampler.seed) })
    }
}
