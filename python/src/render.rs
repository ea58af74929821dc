//! One render: its goal, its progress, and stopping it.

use std::ops::ControlFlow;
use std::path::PathBuf;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, Mutex};
use std::time::Instant;

use etendue::{Checkpointing, Layer, Limit, Pace, Progress, Session, Shard, State, Stop};
use pyo3::prelude::*;

use crate::errors::{Raise, UsageError, warn};
use crate::film::Film;
use crate::renderer::Renderer;
use crate::threads::lock;

/// What a render is asked for.
#[pyclass(frozen, module = "etendue._native")]
#[derive(Clone)]
pub struct Goal {
    /// By default the scene's sample count.
    limit: Option<Limit>,
    noise: Option<f64>,
    shard: Shard,
    layers: Vec<Layer>,
    checkpointing: Option<Checkpointing>,
    previews: bool,
    update_every: Option<f64>,
}

#[pymethods]
impl Goal {
    #[new]
    #[pyo3(signature = (
        *, spp=None, time=None, noise=None, shard=None, layers=None, checkpoint=None, checkpoint_every=None,
        resume=false, restart=false, previews=false, update_every=None,
    ))]
    #[expect(clippy::too_many_arguments)]
    fn new(
        spp: Option<u32>,
        time: Option<f64>,
        noise: Option<f64>,
        shard: Option<&str>,
        layers: Option<Vec<String>>,
        checkpoint: Option<PathBuf>,
        checkpoint_every: Option<f64>,
        resume: bool,
        restart: bool,
        previews: bool,
        update_every: Option<f64>,
    ) -> PyResult<Self> {
        let refuse = |keyword| move |cause| UsageError::new_err(format!("{keyword}: {cause}"));
        let keep =
            |path| Checkpointing { resume, restart, interval_seconds: checkpoint_every, ..Checkpointing::new(path) };
        Ok(Self {
            limit: spp.map(Limit::Spp).or(time.map(Limit::Seconds)).or(noise.map(|_| Limit::NONE)),
            noise,
            shard: shard.map_or(Ok(Shard::default()), str::parse).map_err(refuse("shard"))?,
            layers: layers
                .iter()
                .flatten()
                .map(|name| name.parse())
                .collect::<Result<_, _>>()
                .map_err(refuse("aov"))?,
            checkpointing: checkpoint.map(keep),
            previews,
            update_every,
        })
    }
}

/// What passes between a render and the thread that waits for it.
#[derive(Default)]
struct Link {
    progress: Mutex<Option<Progress>>,
    /// The newest film that the caller has not seen.
    preview: Mutex<Option<Film>>,
    warnings: Mutex<Vec<String>>,
    is_cancelled: AtomicBool,
}

/// `attend` is given the fraction done, the samples, the noise and any new film, and tells whether to stop. An exception
/// stops the render in good order, so that its film and its checkpoint are kept; a second one does not wait for that.
pub fn render(renderer: &Renderer, goal: &Goal, attend: &Bound<'_, PyAny>) -> PyResult<(Film, Option<PyErr>)> {
    let (py, link, mut raised) = (attend.py(), Arc::new(Link::default()), None);
    let report = || {
        py.check_signals()?;
        warn(py, take(&link.warnings))?;
        let progress = *lock(&link.progress);
        let Some(Progress { fraction, spp, noise, .. }) = progress else { return Ok(false) };
        attend.call1((fraction, spp, noise, take(&link.preview)))?.is_truthy()
    };
    let attend = || {
        if link.is_cancelled.load(Ordering::Relaxed) {
            return py.check_signals();
        }
        let stops = report().unwrap_or_else(|error| {
            raised = Some(error);
            true
        });
        link.is_cancelled.store(stops, Ordering::Relaxed);
        Ok(())
    };
    let (goal, far_end) = (goal.clone(), link.clone());
    let film = renderer.lend(py, move |renderer| work(renderer, goal, &far_end), attend)?;
    Ok((film, raised.or(warn(py, take(&link.warnings)).err())))
}

fn take<T: Default>(slot: &Mutex<T>) -> T {
    std::mem::take(&mut lock(slot))
}

fn work(renderer: &etendue::Renderer, goal: Goal, link: &Link) -> PyResult<Film> {
    let Goal { limit, noise, shard, layers, checkpointing, previews, update_every } = goal;
    let limit = limit.unwrap_or(Limit::Spp(renderer.scene().sampler.spp));
    let goal = etendue::Goal { noise, shard, layers, ..limit.into() };
    let mut session = Session::new(renderer, goal).map_err(Raise::raise)?;
    checkpointing.map_or(Ok(()), |it| session.keep_checkpoint(it)).map_err(Raise::raise)?;
    session.pause_at_failure();
    let mut pace = update_every.map_or_else(Pace::new, Pace::every);
    loop {
        let watch = |progress| {
            *lock(&link.progress) = Some(progress);
            match link.is_cancelled.load(Ordering::Relaxed) {
                true => ControlFlow::Break(Stop::Now),
                false if previews && pace.is_due() => ControlFlow::Break(Stop::Soon),
                false => ControlFlow::Continue(()),
            }
        };
        let state = session.advance(&watch).map_err(Raise::raise)?;
        lock(&link.warnings).extend(session.take_failure().map(|failure| failure.to_string()));
        if state != State::Paused {
            break;
        }
        if previews && pace.is_due() {
            let started = Instant::now();
            let preview = Film::develop(session.film().clone());
            *lock(&link.preview) = Some(preview);
            pace.spent(started.elapsed() + session.pause_cost());
        }
    }
    let dropped = session.film().non_finite_samples();
    lock(&link.warnings).extend((dropped > 0).then(|| format!("{dropped} samples were not finite, and were dropped")));
    Ok(Film::develop(session.into_film()))
}
