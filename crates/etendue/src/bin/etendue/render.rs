//! `etendue render`.

use std::path::PathBuf;

use etendue::{Device, Picture};

use crate::failure::Failure;
use crate::frames::{self, Frames};
use crate::job::{self, Source};
use crate::pyramid::Pyramid;
use crate::sequence::Sequence;
use crate::settings::{Budget, Settings};
use crate::stats::Stats;
use crate::{console, interrupt, outputs, trace_pixel, values};

#[derive(clap::Args)]
pub struct Arguments {
    /// A scene file: native (.toml), Mitsuba (.xml), pbrt (.pbrt), glTF (.gltf, .glb), .obj or .ply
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
    /// With `bdpt`, also write the picture of each strategy, with and without its weight, as one pyramid
    #[arg(long, value_name = "FILE", value_parser = values::picture_path(), conflicts_with_all = ["frames", "turntable", "trace_pixel"])]
    pyramid: Option<PathBuf>,
    #[command(flatten)]
    budget: Budget,
    #[command(flatten)]
    settings: Settings,
    #[command(flatten)]
    frames: Frames,
}

impl Arguments {
    /// The pictures' names, before any numbering. Default ones get `tag` after the scene's name.
    fn pictures(&self, tag: &str) -> Vec<PathBuf> {
        // A # in the scene's name is not the place for the number.
        let number = if self.frames.range().is_some() { "_####" } else { "" };
        let default = |extension| outputs::named_after(&self.scene, &format!("{tag}{number}.{extension}"));
        if self.outputs.is_empty() { ["png", "exr"].map(default).into() } else { self.outputs.clone() }
    }

    /// All the files to write.
    fn files(&self, tag: &str) -> Vec<PathBuf> {
        let mut files = self.pictures(tag);
        if let Some(range) = self.frames.range() {
            files = range.flat_map(|frame| files.iter().map(move |path| frames::numbered(path, frame, ""))).collect();
        }
        files.extend(self.stats.iter().chain(&self.pyramid).cloned());
        files
    }
}

pub fn run(arguments: Arguments) -> Result<(), Failure> {
    if let Some(pixel) = arguments.trace_pixel {
        let mut source = Source::load(&arguments.scene, arguments.settings.request())?;
        arguments.frames.prepare(&mut source.scene)?;
        let job = source.compile(Device::Cpu)?;
        return trace_pixel::run(&job.renderer, pixel, arguments.budget.spp.unwrap_or(trace_pixel::DEFAULT_PATHS));
    }
    let (mut source, tag) = load(&arguments)?;
    arguments.frames.prepare(&mut source.scene)?;
    let inputs = std::mem::take(&mut source.files);
    let mut job = source.compile(arguments.settings.device)?;
    let pyramid = arguments.pyramid.as_ref().map(|_| Pyramid::of(&job)).transpose()?;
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
    if let Some(frames) = arguments.frames.range() {
        let (pictures, stats) = (&arguments.pictures(tag), arguments.stats.as_ref());
        return Sequence { frames, limit, pictures, stats, inputs: &inputs }.run(job);
    }
    let (film, seconds) = job.render("Rendering", limit)?;
    if film.interrupted() && film.rays() == 0 {
        console::warn("interrupted before the first sample, so nothing is written");
        return Err(Failure::Interrupted);
    }
    let (stats, display) = (Stats::new(&job, &film, seconds), job.display);
    console::status(&stats.summary());
    let pyramid = pyramid.map(|pyramid| pyramid.render(&mut job, film.spp().max(1))).transpose()?;
    let pyramid = pyramid.map(|pyramid| pyramid.shown(display));
    let interrupted = film.interrupted() || (pyramid.is_some() && interrupt::requested());
    drop(job);
    let picture = Picture::from(&film).shown(display);
    drop(film);

    let files = arguments.files(tag);
    outputs::write_all(&files, |path| match &pyramid {
        _ if arguments.stats.as_deref() == Some(path) => stats.save(path),
        Some(pyramid) if arguments.pyramid.as_deref() == Some(path) => pyramid.save(path),
        _ => picture.save(path),
    })?;
    if interrupted { Err(Failure::Interrupted) } else { Ok(()) }
}

/// Loads the scene, and settles the tag of the default pictures.
fn load(arguments: &Arguments) -> Result<(Source, &'static str), Failure> {
    let files = arguments.files("");
    // A default name that is taken may be a texture's, which only loading can tell.
    let certain = files.iter().filter(|path| !arguments.outputs.is_empty() || !path.exists());
    outputs::check(&certain.cloned().collect::<Vec<_>>(), &[])?;

    let source = Source::load(&arguments.scene, arguments.settings.request())?;
    let tag = if outputs::clash(&files, &source.files).is_some() { "-render" } else { "" };
    outputs::check(&arguments.files(tag), &source.files)?;
    Ok((source, tag))
}
