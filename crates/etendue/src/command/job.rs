//! The steps from a scene file to a film, each with its timing and its messages.

use std::ops::ControlFlow;
use std::path::{Path, PathBuf};
use std::time::Instant;

use crate::scene::{self, Integrator, Sampler};
use crate::{Device, Film, Limit, LoadError, Loaded, Options, Progress, Renderer, Request, Scene, Stop};

use crate::command::failure::Failure;
use crate::command::progress::Meter;
use crate::command::settings::{FILTER, RADIUS};
use crate::command::{console, interrupt};

/// A scene in memory.
pub struct Source {
    pub scene: Scene,
    /// The scene file, and the meshes and images that it names.
    pub files: Vec<PathBuf>,
    pub warnings: Vec<String>,
    /// The names of the file's cameras.
    pub cameras: Vec<Option<String>>,
    load_seconds: f64,
}

/// A scene that is ready to render.
pub struct Job {
    pub renderer: Renderer,
    pub film: scene::Film,
    pub display: scene::DisplayTransform,
    pub sampler: Sampler,
    pub integrator: Integrator,
    pub load_seconds: f64,
    pub build_seconds: f64,
}

impl Source {
    pub fn load(path: &Path, mut request: Request) -> Result<Self, Failure> {
        let start = Instant::now();
        // The radius in a scene file is that of the file's filter: a Gaussian's would make a box blur the picture.
        if request.overrides.iter().any(|(key, _)| key == FILTER) {
            request.overrides.insert(0, (RADIUS.into(), String::new()));
        }
        let Loaded { scene, warnings, notes, cameras, files } =
            crate::load_with(path, &request).map_err(|error| match error {
                LoadError::Override { .. } | LoadError::UnknownCamera { .. } => Failure::Usage(error.to_string()),
                _ => error.into(),
            })?;
        warnings.iter().for_each(|warning| console::warn(warning));
        notes.iter().for_each(|note| console::note(note));
        Ok(Self { scene, files, warnings, cameras, load_seconds: start.elapsed().as_secs_f64() })
    }

    /// Builds the renderer.
    pub fn compile(self, device: Device) -> Result<Job, Failure> {
        let (start, Self { scene, load_seconds, .. }) = (Instant::now(), self);
        let threads = Some(rayon::current_num_threads());
        let renderer = Renderer::owning(scene, &Options { device, threads, ..Options::default() })?;
        renderer.summary().warnings.iter().for_each(|warning| console::warn(warning));
        let scene = renderer.scene();
        let (film, sampler, integrator) = (scene.film.clone(), scene.sampler.clone(), scene.integrator.clone());
        let display = scene.display;
        let build_seconds = start.elapsed().as_secs_f64();
        Ok(Job { renderer, film, display, sampler, integrator, load_seconds, build_seconds })
    }
}

impl Job {
    /// The width and height of its pictures.
    pub fn size(&self) -> [u32; 2] {
        self.film.crop.map_or([self.film.width, self.film.height], |[.., width, height]| [width, height])
    }

    /// Goes to another frame. The time that it takes counts as building.
    pub fn set_frame(&mut self, frame: u32) -> Result<(), Failure> {
        let start = Instant::now();
        self.renderer.set_frame(frame.into()).map_err(|error| Failure::error(format!("frame {frame}: {error}")))?;
        self.build_seconds += start.elapsed().as_secs_f64();
        Ok(())
    }

    /// Renders up to the limit or a signal, and gives the seconds that it took.
    pub fn render(&self, title: &str, limit: Limit) -> Result<(Film, f64), Failure> {
        let (start, meter) = (Instant::now(), Meter::new(title));
        let film = self.renderer.render(limit, &|progress| watch(&meter, progress))?;
        let seconds = start.elapsed().as_secs_f64();
        drop(meter);
        warn_of_dropped_samples(&film);
        Ok((film, seconds))
    }
}

/// Shows progress, and stops at a signal.
pub fn watch(meter: &Meter, progress: Progress) -> ControlFlow<Stop> {
    let noise = || progress.noise.map_or(String::new(), |noise| format!(", noise {noise:.4}"));
    meter.update(progress.fraction, || format!("{:.0} spp{}", progress.spp, noise()));
    if interrupt::requested() { ControlFlow::Break(Stop::Now) } else { ControlFlow::Continue(()) }
}

pub fn warn_of_dropped_samples(film: &Film) {
    if film.non_finite_samples() > 0 {
        console::warn(&format!("{} samples were not finite, and were dropped", film.non_finite_samples()));
    }
}

pub fn describe(limit: Limit) -> String {
    match limit {
        Limit::Spp(spp) => format!("{spp} spp"),
        Limit::Seconds(seconds) => format!("{seconds} s"),
    }
}
