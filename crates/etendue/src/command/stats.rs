//! The timings and counts of one render.

use std::io::Write;
use std::path::Path;

use crate::scene::Method;
use crate::{Film, output};
use serde::Serialize;

use crate::command::job::Job;

#[derive(Serialize)]
pub struct Stats {
    width: u32,
    height: u32,
    spp: u32,
    resumed_spp: u32,
    samples: u64,
    noise: Option<f64>,
    seed: u64,
    device: &'static str,
    device_description: String,
    integrator: Method,
    triangles: u64,
    load_seconds: f64,
    build_seconds: f64,
    render_seconds: f64,
    rays: u64,
    non_finite_samples: u64,
    frames: u32,
    pub interrupted: bool,
}

/// The work that a film holds.
#[derive(Clone, Copy)]
pub struct Counts {
    pub spp: u32,
    samples: u64,
    rays: u64,
}

impl Counts {
    pub fn of(film: &Film) -> Self {
        Self { spp: film.spp(), samples: film.samples(), rays: film.rays() }
    }
}

impl Stats {
    /// Of a render that found so much on its film.
    pub fn new(job: &Job, film: &Film, resumed: Counts, render_seconds: f64) -> Self {
        Self {
            width: film.width(),
            height: film.height(),
            spp: film.spp(),
            resumed_spp: resumed.spp,
            samples: film.samples() - resumed.samples,
            noise: film.noise(),
            seed: job.sampler.seed,
            device: job.renderer.device().kind,
            device_description: job.renderer.device().description.clone(),
            integrator: job.integrator.method,
            triangles: job.renderer.summary().triangles,
            load_seconds: job.load_seconds,
            build_seconds: job.build_seconds,
            render_seconds,
            rays: film.rays() - resumed.rays,
            non_finite_samples: film.non_finite_samples(),
            frames: u32::from(!film.interrupted()),
            interrupted: film.interrupted(),
        }
    }

    /// Adds the work of earlier frames.
    pub fn after(self, earlier: Option<Self>) -> Self {
        let Some(earlier) = earlier else { return self };
        Self {
            spp: if self.interrupted { earlier.spp } else { self.spp.min(earlier.spp) },
            render_seconds: self.render_seconds + earlier.render_seconds,
            samples: self.samples + earlier.samples,
            rays: self.rays + earlier.rays,
            non_finite_samples: self.non_finite_samples + earlier.non_finite_samples,
            frames: self.frames + earlier.frames,
            ..self
        }
    }

    /// One line for the user.
    pub fn summary(&self) -> String {
        format!(
            "{} {} spp{} in {:.2} s: {:.1} million samples and {:.1} million rays a second",
            if self.interrupted { "Interrupted after" } else { "Rendered" },
            self.spp,
            self.noise.map_or(String::new(), |noise| format!(", to a noise of {noise:.4},")),
            self.render_seconds,
            self.samples as f64 / self.render_seconds / 1e6,
            self.rays as f64 / self.render_seconds / 1e6,
        )
    }

    /// Writes them as JSON, with the most memory that the process has held up to now.
    pub fn save(&self, path: &Path) -> Result<(), output::Error> {
        #[derive(Serialize)]
        struct WithMemory<'a> {
            #[serde(flatten)]
            stats: &'a Stats,
            peak_memory_bytes: Option<u64>,
        }
        output::replace(path, |file| {
            serde_json::to_writer_pretty(&mut *file, &WithMemory { stats: self, peak_memory_bytes: peak_memory() })?;
            writeln!(file)
        })
    }
}

/// Known on Linux only. `getrusage` would not do: its peak starts at that of the parent process.
fn peak_memory() -> Option<u64> {
    let status = std::fs::read_to_string("/proc/self/status").ok()?;
    let kibibytes: u64 = status.split_once("VmHWM:")?.1.split_whitespace().next()?.parse().ok()?;
    Some(kibibytes * 1024)
}
