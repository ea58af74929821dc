//! `etendue render`.

use std::path::{Path, PathBuf};

use etendue::{Device, Picture};

use crate::failure::Failure;
use crate::job::{self, Source};
use crate::settings::{Budget, Settings};
use crate::stats::Stats;
use crate::{console, interrupt, outputs, trace_pixel, values};

#[derive(clap::Args)]
pub struct Arguments {
    /// A scene file: native (.toml) or Mitsuba (.xml)
    scene: PathBuf,
    /// A picture to write: .exr, .pfm and .hdr are linear, .png and .jpg are sRGB. May be repeated
    /// [default: a PNG and an EXR named after the scene, in the current folder]
    #[arg(short, long = "output", value_name = "FILE", value_parser = values::picture_path())]
    outputs: Vec<PathBuf>,
    /// Write timings and counts
    #[arg(long, value_name = "FILE.json", value_parser = values::path_ending_in(".json"))]
    stats: Option<PathBuf>,
    /// Print the paths of one pixel instead of rendering: 4 of them, or as many as --spp says
    #[arg(long, value_name = "X,Y", value_parser = trace_pixel::parse, conflicts_with_all = ["outputs", "stats", "time"])]
    trace_pixel: Option<[u32; 2]>,
    #[command(flatten)]
    budget: Budget,
    #[command(flatten)]
    settings: Settings,
}

impl Arguments {
    /// All the files to write. Default pictures get `tag` after the scene's name.
    fn files(&self, tag: &str) -> Vec<PathBuf> {
        let defaults = ["png", "exr"].map(|extension| outputs::named_after(&self.scene, &format!("{tag}.{extension}")));
        let pictures: &[PathBuf] = if self.outputs.is_empty() { &defaults } else { &self.outputs };
        pictures.iter().chain(&self.stats).cloned().collect()
    }
}

pub fn run(arguments: Arguments) -> Result<(), Failure> {
    if let Some(pixel) = arguments.trace_pixel {
        let job = Source::load(&arguments.scene, &arguments.settings.overrides())?.compile(Device::Cpu)?;
        return trace_pixel::run(&job.renderer, pixel, arguments.budget.spp.unwrap_or(trace_pixel::DEFAULT_PATHS));
    }
    let (source, files) = load(&arguments)?;
    let job = source.compile(arguments.settings.device)?;
    let limit = arguments.budget.limit(job.sampler.spp);
    interrupt::defer();
    console::status(&format!(
        "Loaded {} triangles in {:.2} s. Rendering {}x{} for {} on {}",
        job.renderer.summary().triangles,
        job.load_seconds + job.build_seconds,
        job.film.width,
        job.film.height,
        job::describe(limit),
        job.renderer.device().description,
    ));
    let (film, seconds) = job.render("Rendering", limit)?;
    if film.interrupted() && film.rays() == 0 {
        console::warn("interrupted before the first sample, so nothing is written");
        return Err(Failure::Interrupted);
    }
    let (stats, interrupted) = (Stats::new(&job, &film, seconds), film.interrupted());
    console::status(&stats.summary());
    drop(job);
    let picture = Picture::from(&film);
    drop(film);

    let is_stats = |path: &Path| arguments.stats.as_deref() == Some(path);
    outputs::write_all(&files, |path| if is_stats(path) { stats.save(path) } else { picture.save(path) })?;
    if interrupted { Err(Failure::Interrupted) } else { Ok(()) }
}

/// Loads the scene, and settles which files to write.
fn load(arguments: &Arguments) -> Result<(Source, Vec<PathBuf>), Failure> {
    let mut files = arguments.files("");
    // A default name that is taken may be a texture's, which only loading can tell.
    let certain = files.iter().filter(|path| !arguments.outputs.is_empty() || !path.exists());
    outputs::check(&certain.cloned().collect::<Vec<_>>(), &[])?;

    let source = Source::load(&arguments.scene, &arguments.settings.overrides())?;
    if outputs::clash(&files, &source.files).is_some() {
        files = arguments.files("-render");
    }
    outputs::check(&files, &source.files)?;
    Ok((source, files))
}
