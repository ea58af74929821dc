//! `etendue compare`.

use std::path::PathBuf;

use crate::compare::{Comparison, DEFAULT_PIXELS_PER_DEGREE, ErrorMap, Metrics, Range};
use crate::scene::Pixels;
use crate::{Format, Picture};
use clap::ValueEnum;
use serde::Serialize;

use crate::command::failure::Failure;
use crate::command::{console, outputs, values};

#[derive(clap::Args)]
pub struct Arguments {
    /// The picture to judge
    picture: PathBuf,
    /// The picture that is taken to be right
    reference: PathBuf,
    /// A difference picture to write: .png or .jpg to look at, .exr, .pfm or .hdr for the values. May be repeated
    #[arg(short, long = "output", value_name = "FILE", value_parser = values::picture_path())]
    outputs: Vec<PathBuf>,
    /// What the difference picture shows
    #[arg(long, default_value = "flip", requires = "outputs")]
    map: Map,
    /// Compare as a display shows them, even if both hold linear values
    #[arg(long)]
    ldr: bool,
    /// The pixels that FLIP's viewer sees in one degree, from 10 to 1000 [default: 67.02]
    #[arg(long, value_name = "N", value_parser = pixels_per_degree)]
    ppd: Option<f32>,
    /// Print JSON
    #[arg(long)]
    json: bool,
}

#[derive(Clone, Copy, ValueEnum)]
enum Map {
    Flip,
    Relative,
    Difference,
}

#[derive(Serialize)]
struct Report {
    width: u32,
    height: u32,
    range: Range,
    #[serde(flatten)]
    metrics: Metrics,
}

fn pixels_per_degree(text: &str) -> Result<f32, &'static str> {
    text.parse().ok().filter(|ppd| (10.0..=1000.0).contains(ppd)).ok_or("expected a number from 10 to 1000")
}

pub fn run(arguments: Arguments) -> Result<(), Failure> {
    let inputs = [arguments.picture, arguments.reference];
    outputs::check(&arguments.outputs, &inputs)?;
    let read = |path: &PathBuf| {
        crate::read_image(path).map(|image| (Picture::from(&image), matches!(image.pixels, Pixels::F32(_))))
    };
    let (picture, reference) = rayon::join(|| read(&inputs[0]), || read(&inputs[1]));
    let ((picture, picture_is_linear), (reference, reference_is_linear)) = (picture?, reference?);
    let range = if picture_is_linear && reference_is_linear && !arguments.ldr { Range::Hdr } else { Range::Ldr };
    let comparison = Comparison::new(&picture, &reference, range, arguments.ppd.unwrap_or(DEFAULT_PIXELS_PER_DEGREE))?;

    let report = Report { width: picture.width(), height: picture.height(), range, metrics: comparison.metrics() };
    console::result(&if arguments.json { serde_json::to_string_pretty(&report)? } else { report.text() })?;
    let map = match arguments.map {
        Map::Flip => ErrorMap::Flip,
        Map::Relative => ErrorMap::Relative,
        Map::Difference => ErrorMap::Difference,
    };
    outputs::write_all(&arguments.outputs, |path| {
        if Format::of(path)?.is_linear() { comparison.values(map) } else { comparison.heat_map(map) }.save(path)
    })
}

impl Report {
    fn text(&self) -> String {
        let Metrics { mse, relative_mse, psnr, flip } = self.metrics;
        let (values, flip_name) = if self.range == Range::Hdr { ("linear", "HDR-FLIP") } else { ("sRGB", "LDR-FLIP") };
        console::table(&[
            ["compared".into(), format!("{}x{} {values} values", self.width, self.height)],
            ["MSE".into(), format!("{mse:.4e}")],
            ["relative MSE".into(), format!("{relative_mse:.4e}")],
            ["PSNR".into(), format!("{psnr:.2} dB")],
            [flip_name.into(), format!("{flip:.5}")],
        ])
    }
}
