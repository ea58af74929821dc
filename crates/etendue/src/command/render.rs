//! `etendue render`.

use std::path::PathBuf;

use crate::{Denoiser, Device, Goal, Limit};

use crate::command::checkpoints::Checkpoints;
use crate::command::failure::Failure;
use crate::command::frames::{self, Frames};
use crate::command::job::{self, Job, Source};
use crate::command::pictures::{self, Aov};
use crate::command::pyramid::Pyramid;
use crate::command::sequence::Sequence;
use crate::command::settings::{Budget, Settings};
use crate::command::take::{Plan, Take};
use crate::command::updates::Updates;
use crate::command::view::Viewing;
use crate::command::{console, interrupt, outputs, trace_pixel, values};

#[derive(clap::Args)]
pub struct Arguments {
    /// A scene file: native (.toml), Mitsuba (.xml), pbrt (.pbrt), glTF (.gltf, .glb), .obj or .ply
    pub scene: PathBuf,
    /// A picture to write: .exr, .pfm and .hdr are linear, .png and .jpg are sRGB. May be repeated
    /// [default: a PNG and an EXR named after the scene, in the current folder]
    #[arg(short, long = "output", value_name = "FILE", value_parser = values::picture_path())]
    outputs: Vec<PathBuf>,
    /// Add layers to the EXR pictures: any of albedo, normal, depth, position, id, variance and samples, or all
    #[arg(long, value_name = "NAMES", value_delimiter = ',', value_parser = Aov::parse)]
    aov: Vec<Aov>,
    /// Remove the noise with Open Image Denoise, and keep each picture as it was in NAME-raw.EXT
    #[arg(long, conflicts_with = "trace_pixel")]
    denoise: bool,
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
    /// Sample where it is needed until the estimated relative error is down to this, as in 0.02, or --spp or --time comes
    #[arg(long, value_name = "LEVEL", value_parser = values::positive)]
    noise: Option<f64>,
    #[command(flatten)]
    checkpoints: Checkpoints,
    #[command(flatten)]
    updates: Updates,
    #[command(flatten)]
    settings: Settings,
    #[command(flatten)]
    pub frames: Frames,
    #[command(flatten)]
    viewing: Viewing,
}

impl Arguments {
    /// The pictures' names, before any numbering. Default ones get `tag` after the scene's name.
    pub fn pictures(&self, tag: &str) -> Vec<PathBuf> {
        // A # in the scene's name is not the place for the number.
        let number = if self.frames.range().is_some() { "_####" } else { "" };
        let default = |extension| outputs::named_after(&self.scene, &format!("{tag}{number}.{extension}"));
        if self.outputs.is_empty() { ["png", "exr"].map(default).into() } else { self.outputs.clone() }
    }

    fn writes_pictures(&self) -> bool {
        self.checkpoints.shard.is_none() || !self.outputs.is_empty()
    }

    /// Each picture's names, with the checkpoint that the flags name for it.
    fn takes(&self, tag: &str) -> impl Iterator<Item = (Vec<PathBuf>, Option<PathBuf>)> {
        let frames: Vec<_> = self.frames.range().map_or(vec![None], |range| range.map(Some).collect());
        let pictures = self.pictures(tag);
        frames.into_iter().map(move |frame| {
            let number = |path: &PathBuf| frames::of_frame(path, frame);
            let names: Vec<PathBuf> = pictures.iter().map(number).collect();
            let checkpoint = self.checkpoints.named(&names[0], frame);
            (if self.writes_pictures() { pictures::with_raw(names, self.denoise) } else { Vec::new() }, checkpoint)
        })
    }

    /// All the files to write, but checkpoints.
    fn files(&self, tag: &str) -> Vec<PathBuf> {
        self.takes(tag).flat_map(|(names, _)| names).chain(self.stats.iter().chain(&self.pyramid).cloned()).collect()
    }

    pub fn goal(&self, scene_spp: u32) -> Goal {
        let is_open = self.noise.is_some() && self.budget.spp.is_none() && self.budget.time.is_none();
        let limit = if is_open { Limit::NONE } else { self.budget.limit(scene_spp) };
        let shard = self.checkpoints.shard.unwrap_or_default();
        let guides = Denoiser::GUIDES.into_iter().filter(|_| self.denoise).map(Aov::Layer);
        let layers = Aov::layers(&Vec::from_iter(guides.chain(self.aov.iter().copied())));
        Goal { noise: self.noise, shard, layers, ..limit.into() }
    }
}

pub fn run(mut arguments: Arguments) -> Result<(), Failure> {
    if let Some(pixel) = arguments.trace_pixel {
        let mut source = Source::load(&arguments.scene, arguments.settings.request())?;
        arguments.frames.prepare(&mut source.scene)?;
        let job = source.compile(Device::Cpu)?;
        return trace_pixel::run(&job.renderer, pixel, arguments.budget.spp.unwrap_or(trace_pixel::DEFAULT_PATHS));
    }
    let device = arguments.settings.device;
    let Prepared { job, ref inputs, tag, denoiser } = prepare(&mut arguments, device)?;
    let pyramid = arguments.pyramid.as_ref().map(|_| Pyramid::of(&job)).transpose()?;
    let (goal, [width, height]) = (arguments.goal(job.sampler.spp), job.size());
    interrupt::defer();
    console::status(&format!(
        "Loaded {} triangles in {:.2} s. Rendering {width}x{height} {} on {}",
        job.renderer.summary().triangles,
        job.load_seconds + job.build_seconds,
        describe(&goal),
        job.renderer.device().description,
    ));
    let (checkpoints, updates, layers) = (&arguments.checkpoints, &arguments.updates, Aov::layers(&arguments.aov));
    let (pictures, writes_pictures) = (&arguments.pictures(tag), arguments.writes_pictures());
    arguments.viewing.around(&arguments.scene, |viewer| {
        let goal = Goal { measure_noise: viewer.is_some(), ..goal };
        let plan = &Plan { goal, checkpoints, updates, inputs, layers, denoiser, viewer };
        if let Some(frames) = arguments.frames.range() {
            return Sequence { frames, plan, pictures, writes_pictures, stats: arguments.stats.as_ref() }.run(job);
        }
        let take = Take { title: "Rendering", frame: None, names: pictures, writes_pictures };
        render_one(&arguments, job, plan, &take, pyramid)
    })
}

/// A render whose scene and outputs are checked.
pub struct Prepared {
    pub job: Job,
    /// The scene's own files.
    pub inputs: Vec<PathBuf>,
    /// For the default pictures.
    pub tag: &'static str,
    denoiser: Option<Denoiser>,
}

pub fn prepare(arguments: &mut Arguments, device: Device) -> Result<Prepared, Failure> {
    arguments.settings.alpha |= arguments.aov.contains(&Aov::Alpha);
    if !Aov::layers(&arguments.aov).is_empty() && !pictures::has_exr(&arguments.pictures("")) {
        return Err(Failure::Usage("--aov needs an output that ends in .exr".into()));
    }
    let denoiser = pictures::denoiser(arguments.denoise && arguments.writes_pictures(), &arguments.outputs)?;
    let (mut source, tag) = load(arguments)?;
    arguments.frames.prepare(&mut source.scene)?;
    let inputs = std::mem::take(&mut source.files);
    Ok(Prepared { job: source.compile(device)?, inputs, tag, denoiser })
}

fn render_one(
    arguments: &Arguments,
    mut job: Job,
    plan: &Plan,
    take: &Take,
    pyramid: Option<Pyramid>,
) -> Result<(), Failure> {
    let outcome = take.render(&job, plan)?;
    let Some(stats) = outcome.stats else {
        console::warn("interrupted before the first sample, so there is no picture");
        return outcome.written.and(Err(Failure::Interrupted));
    };
    let mut result =
        Failure::both(outcome.written, outputs::write_all(arguments.stats.as_slice(), |path| stats.save(path)));
    if let Some(pyramid) = pyramid {
        let picture = pyramid.render(&mut job, outcome.spp.max(1))?.shown(job.display);
        result = Failure::both(result, outputs::write_all(arguments.pyramid.as_slice(), |path| picture.save(path)));
    }
    let is_interrupted = stats.interrupted || (arguments.pyramid.is_some() && interrupt::requested());
    result.and(if is_interrupted { Err(Failure::Interrupted) } else { Ok(()) })
}

fn describe(goal: &Goal) -> String {
    let limit = job::describe(goal.limit);
    match goal.noise {
        Some(noise) if goal.limit == Limit::NONE => format!("to a noise of {noise}"),
        Some(noise) => format!("to a noise of {noise}, or for {limit}"),
        None if goal.shard.count > 1 => format!("for shard {} of {limit}", goal.shard),
        None => format!("for {limit}"),
    }
}

/// Loads the scene, and settles the tag of the default pictures.
fn load(arguments: &Arguments) -> Result<(Source, &'static str), Failure> {
    let files = arguments.files("");
    // A default name that is taken may be a texture's, which only loading can tell.
    let certain = files.iter().filter(|path| !arguments.outputs.is_empty() || !path.exists());
    outputs::check(&certain.cloned().collect::<Vec<_>>(), &[])?;

    let source = Source::load(&arguments.scene, arguments.settings.request())?;
    let tag = if outputs::clash(&files, &source.files).is_some() { "-render" } else { "" };
    let (files, checkpoints) =
        (arguments.files(tag), Vec::from_iter(arguments.takes(tag).filter_map(|(_, path)| path)));
    outputs::check(&files, &source.files)?;
    checkpoints.iter().try_for_each(|path| arguments.checkpoints.check(path))?;
    if let Some((checkpoint, _)) = outputs::clash(&checkpoints, &files) {
        return Err(Failure::Usage(format!("{} cannot be both a checkpoint and another output", checkpoint.display())));
    }
    outputs::check(&checkpoints, &source.files)?;
    Ok((source, tag))
}
