//! `etendue study`.

mod measure;
mod page;
mod reference;
mod sheet;
mod variant;

use std::path::{Path, PathBuf};

use crate::{Limit, Request, output};

use self::measure::Outcome;
use self::page::{Embedded, Page};
use self::reference::Reference;
use self::variant::Variant;
use crate::command::failure::Failure;
use crate::command::job::{self, Source};
use crate::command::settings::{Budget, Settings};
use crate::command::{console, interrupt, outputs, values};

#[derive(clap::Args)]
pub struct Arguments {
    /// A scene file
    scene: PathBuf,
    /// The ways to render it. Each is one argument, made of an integrator, KEY=VALUE pairs as for --set, or both:
    /// 'path film.filter=box'. label="TEXT" names it
    #[arg(required = true, value_name = "VARIANT")]
    variants: Vec<Variant>,
    /// The page to write. The numbers go beside it, in a .csv [default: SCENE-study.html, in the current folder]
    #[arg(short, long, value_name = "FILE.html", value_parser = values::path_ending_in(".html"))]
    output: Option<PathBuf>,
    #[command(flatten)]
    budget: Budget,
    #[command(flatten)]
    reference: reference::Arguments,
    #[command(flatten)]
    settings: Settings,
}

/// A study's scene with the settings that all its renders share.
struct Subject<'a> {
    scene: &'a Path,
    shared: Request,
}

impl Subject<'_> {
    fn load(&self, variant: Option<&Variant>) -> Result<Source, Failure> {
        let mut request = self.shared.clone();
        request.overrides.extend(variant.into_iter().flat_map(|variant| variant.overrides.clone()));
        Source::load(self.scene, request)
    }

    /// Loads each variant, so that a mistake in the last is found before the first is rendered. Gives their seeds.
    fn check(&self, variants: &[Variant], size: [u32; 2], files: &[PathBuf]) -> Result<Vec<u64>, Failure> {
        let check = |variant: &Variant| {
            let Source { scene, files: inputs, .. } = self.load(Some(variant))?;
            outputs::check(files, &inputs)?;
            let ([width, height], film) = (size, &scene.film);
            if [film.width, film.height] != size {
                let sizes = format!("{}x{}, and the reference is {width}x{height}", film.width, film.height);
                return Err(Failure::Usage(format!("the picture of `{}` would be {sizes}", variant.label)));
            }
            Ok(scene.sampler.seed)
        };
        variants.iter().map(check).collect()
    }
}

pub fn run(arguments: Arguments) -> Result<(), Failure> {
    let page = arguments.output.clone().unwrap_or_else(|| outputs::named_after(&arguments.scene, "-study.html"));
    let files = [page.with_extension("csv"), page];
    let (subject, limit, reference) = prepare(&arguments, &files)?;

    let (mut outcomes, mut device, mut display) = (Vec::new(), String::new(), Default::default());
    let finished = arguments.variants.iter().enumerate().try_for_each(|(index, variant)| {
        let job = subject.load(Some(variant))?.compile(arguments.settings.device)?;
        device.clone_from(&job.renderer.device().description);
        display = job.display;
        interrupt::defer();
        console::status(&format!("Variant {} of {}: {}", index + 1, arguments.variants.len(), variant.label));
        outcomes.push(measure::measure(&job, variant, limit, &reference.picture)?.ok_or(Failure::Interrupted)?);
        Ok(())
    });
    if outcomes.is_empty() {
        return finished;
    }

    // Whatever stopped the study, the variants that are done are kept.
    let page = Page {
        scene: file_name(&arguments.scene),
        conditions: format!("{} for each variant, on {device}. Reference: {}.", job::describe(limit), reference.origin),
        width: reference.picture.width(),
        height: reference.picture.height(),
        reference: Embedded::new(&reference.picture.shown(display))?,
        variants: &outcomes,
    };
    outputs::write_all(&files, |path| {
        output::replace(path, |file| if path == files[0] { sheet::write(&outcomes, file) } else { page.write(file) })
    })?;
    console::result(&summary(&outcomes)).and(finished)
}

/// Checks all that can be checked, then reads or renders the reference.
fn prepare<'a>(arguments: &'a Arguments, files: &[PathBuf; 2]) -> Result<(Subject<'a>, Limit, Reference), Failure> {
    let mut subject = Subject { scene: &arguments.scene, shared: arguments.settings.request() };
    if let Some(path) = &arguments.reference.file {
        outputs::check(files, std::slice::from_ref(path))?;
        let reference = Reference::read(path)?;
        let size = [reference.picture.width(), reference.picture.height()];
        // Ahead of the user's settings, so that another --size is refused rather than ignored.
        subject.shared.overrides.splice(0..0, crate::command::settings::size_overrides(size));
        subject.check(&arguments.variants, size, files)?;
        let limit = arguments.budget.limit(subject.load(None)?.scene.sampler.spp);
        return Ok((subject, limit, reference));
    }

    let kept = files[1].with_file_name(outputs::named_after(&files[1], "-reference.exr"));
    let files = [files.as_slice(), std::slice::from_ref(&kept)].concat();
    outputs::check(&files, &[])?;
    let mut source = subject.load(arguments.reference.variant.as_ref())?;
    outputs::check(&files, &source.files)?;
    let seeds = subject.check(&arguments.variants, [source.scene.film.width, source.scene.film.height], &files)?;
    // With a variant's seed the reference would share its noise, and hide it.
    while seeds.contains(&source.scene.sampler.seed) {
        source.scene.sampler.seed = source.scene.sampler.seed.wrapping_add(REFERENCE_SEED_STEP);
    }
    let job = source.compile(arguments.settings.device)?;
    let limit = arguments.budget.limit(job.sampler.spp);
    Ok((subject, limit, Reference::render(&arguments.reference, job, limit, &kept)?))
}

/// Far from the small seeds that a later study of the kept reference is likely to use.
const REFERENCE_SEED_STEP: u64 = 1_000_003;

/// A page gets passed around, so it names no folders.
fn file_name(path: &Path) -> String {
    path.file_name().unwrap_or_default().to_string_lossy().into_owned()
}

fn summary(outcomes: &[Outcome]) -> String {
    let header = ["variant", "spp", "seconds", "relative MSE", "FLIP"].map(String::from);
    let rows = outcomes.iter().filter_map(|outcome| {
        let last = outcome.measurements.last()?;
        Some([
            outcome.label.clone(),
            last.spp.to_string(),
            format!("{:.3}", last.seconds),
            format!("{:.3e}", last.metrics.relative_mse),
            format!("{:.4}", last.metrics.flip),
        ])
    });
    console::table(&[header].into_iter().chain(rows).collect::<Vec<_>>())
}
