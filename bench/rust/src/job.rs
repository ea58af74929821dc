//! Does a job of `bench/everything.py` as a user of the library would, and prints the seconds of each step.

use std::collections::BTreeMap;
use std::hint::black_box;
use std::ops::ControlFlow;
use std::path::PathBuf;
use std::time::Instant;

use etendue::compare::{Comparison, DEFAULT_PIXELS_PER_DEGREE, Range};
use etendue::fractal::Fractal;
use etendue::scene::Pixels;
use etendue::{Device, Export, Film, Limit, Loaded, Merger, Options, Picture, Renderer, Request, checkpoint};
use serde::Deserialize;
use serde_json::{Value, json};

use crate::Result;

/// The counterpart of `Job` in `bench/waits/job.py`.
#[derive(Deserialize)]
struct Job {
    verb: Verb,
    inputs: Vec<PathBuf>,
    output: PathBuf,
    keys: BTreeMap<String, Value>,
    size: [u32; 2],
    moves: u32,
}

#[derive(Clone, Copy, Deserialize)]
#[serde(rename_all = "snake_case")]
enum Verb {
    Render,
    Move,
    Convert,
    Merge,
    Compare,
    Fractal,
}

#[derive(Default)]
struct Clock(BTreeMap<&'static str, f64>);

impl Clock {
    fn time<T>(&mut self, step: &'static str, work: impl FnOnce() -> T) -> T {
        let start = Instant::now();
        let result = work();
        *self.0.entry(step).or_default() += start.elapsed().as_secs_f64();
        result
    }
}

pub fn run(json: &str) -> Result<()> {
    let job: Job = serde_json::from_str(json)?;
    let work = match job.verb {
        Verb::Render => Job::render,
        Verb::Move => Job::move_camera,
        Verb::Convert => Job::convert,
        Verb::Merge => Job::merge,
        Verb::Compare => Job::compare,
        Verb::Fractal => Job::fractal,
    };
    let (mut clock, start) = (Clock::default(), Instant::now());
    work(&job, &mut clock)?;
    let seconds = clock.0.get("move").copied().unwrap_or(start.elapsed().as_secs_f64());
    println!("{}", json!({ "seconds": seconds, "steps": clock.0, "peak_bytes": peak_bytes() }));
    Ok(())
}

impl Job {
    fn load(&self, clock: &mut Clock) -> Result<Loaded> {
        let overrides = self.keys.iter().map(|(key, value)| (key.clone(), value.to_string())).collect();
        Ok(clock.time("load", || etendue::load_with(&self.inputs[0], &Request { overrides, ..Request::default() }))?)
    }

    fn render(&self, clock: &mut Clock) -> Result<()> {
        let scene = self.load(clock)?.scene;
        let spp = scene.sampler.spp;
        let renderer = clock.time("build", || Renderer::owning(scene, &on_the_cpu()))?;
        let film = clock.time("render", || sample(&renderer, spp))?;
        self.write(clock, &Picture::from(&film))
    }

    fn move_camera(&self, clock: &mut Clock) -> Result<()> {
        let mut scene = self.load(clock)?.scene;
        let mut renderer = Renderer::new(&scene, &on_the_cpu())?;
        sample(&renderer, scene.sampler.spp)?;
        for _ in 0..self.moves {
            scene.camera.position.x += 1e-3;
            let show =
                || renderer.update(&scene).map_err(Into::into).and_then(|_| sample(&renderer, scene.sampler.spp));
            black_box(Picture::from(&clock.time("move", show)?));
        }
        Ok(())
    }

    fn convert(&self, clock: &mut Clock) -> Result<()> {
        let scene = self.load(clock)?.scene;
        Ok(clock.time("write", || Export::new(scene, &self.output).save())?)
    }

    fn merge(&self, clock: &mut Clock) -> Result<()> {
        let mut merger = Merger::default();
        for path in &self.inputs {
            clock.time("merge", || -> Result<()> { Ok(merger.add(&checkpoint::load(path)?)?) })?;
        }
        let film = merger.into_film().ok_or("there are no shards")?;
        self.write(clock, &Picture::from(&film))
    }

    fn compare(&self, clock: &mut Clock) -> Result<()> {
        let (test, reference) = (etendue::read_image(&self.inputs[0])?, etendue::read_image(&self.inputs[1])?);
        let range = if matches!(test.pixels, Pixels::F32(_)) { Range::Hdr } else { Range::Ldr };
        let [test, reference] = [test, reference].map(|image| Picture::from(&image));
        let compare = || Comparison::new(&test, &reference, range, DEFAULT_PIXELS_PER_DEGREE).map(|it| it.metrics());
        black_box(clock.time("compare", compare)?);
        Ok(())
    }

    /// With the command's defaults.
    fn fractal(&self, clock: &mut Clock) -> Result<()> {
        let ([width, height], center) = (self.size, [-0.65, 0.0]);
        let fractal =
            Fractal { julia: None, center, zoom: 1.0, iterations: 1000, smooth: true, antialias: 3, width, height };
        let picture = clock.time("draw", || fractal.render(|| ()));
        self.write(clock, &picture)
    }

    fn write(&self, clock: &mut Clock, picture: &Picture) -> Result<()> {
        Ok(clock.time("write", || picture.save(&self.output))?)
    }
}

fn on_the_cpu() -> Options {
    Options { device: Device::Cpu, ..Options::default() }
}

fn sample(renderer: &Renderer, spp: u32) -> Result<Film> {
    Ok(renderer.render(Limit::Spp(spp), &|_| ControlFlow::Continue(()))?)
}

/// The parent cannot ask for this: a child's peak starts at that of its parent.
fn peak_bytes() -> Option<u64> {
    let status = std::fs::read_to_string("/proc/self/status").ok()?;
    Some(1024 * status.split_once("VmHWM:")?.1.split_whitespace().next()?.parse::<u64>().ok()?)
}
