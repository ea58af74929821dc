//! GPUs as a device: each runs two waves, so that one fills the gaps that the other leaves.

mod card;
mod cuda;
#[cfg(feature = "emulator")]
mod emulator;
mod layout;
#[cfg(test)]
pub mod probe;
mod size;
mod upload;
mod wave;

use std::sync::Mutex;
use std::time::Instant;

pub use card::Card;
pub use cuda::cards;
#[cfg(feature = "emulator")]
pub use emulator::Emulator;
use layout::Layout;
use rayon::ThreadPool;
use size::Size;
use upload::Uploaded;
use wave::Wave;

use crate::compile::Compiled;
use crate::rounds::{self, Canvas, Plan, Work};
use crate::schedule::Schedule;
use crate::{Error, Limit, TreeSummary};

const WAVES: usize = 2;

/// Cards, each ready for use or with the reason why not.
pub type Cards = Vec<Result<Box<dyn Card>, Error>>;

/// A scene on one or more cards.
pub struct Gpus {
    cards: Vec<Loaded>,
    layout: Layout,
}

/// Fields are dropped in order, so the waves end their work before the scene's memory is freed.
struct Loaded {
    waves: Vec<Mutex<Wave>>,
    scene: Uploaded,
    card: Box<dyn Card>,
}

impl Gpus {
    /// Uses those of the cards that the scene fits, and adds a warning for each of the others. Fails if it fits none.
    pub fn new(
        cards: Vec<Box<dyn Card>>,
        scene: &Compiled,
        threads: &ThreadPool,
        summary: &mut TreeSummary,
        warnings: &mut Vec<String>,
    ) -> Result<Self, Error> {
        let started = Instant::now();
        let layout = threads.install(|| Layout::new(&scene.geometry, summary))?;
        summary.build_seconds = started.elapsed().as_secs_f64();
        let (mut loaded, mut refusals) = (Vec::new(), Vec::new());
        for card in cards {
            match Loaded::new(card, scene, &layout) {
                Ok(card) => loaded.push(card),
                Err(refusal) => refusals.push(refusal.to_string()),
            }
        }
        if loaded.is_empty() {
            return Err(Error::Gpu(refusals.join("; ")));
        }
        warnings.append(&mut refusals);
        Ok(Self { cards: loaded, layout })
    }

    /// Replaces the scene on the cards by another frame of it.
    pub fn follow(&mut self, scene: &Compiled, moved: bool, summary: &mut TreeSummary) -> Result<(), Error> {
        if moved {
            let started = Instant::now();
            self.layout = Layout::new(&scene.geometry, summary)?;
            summary.build_seconds = started.elapsed().as_secs_f64();
        }
        let cards: Vec<_> = self.cards.drain(..).map(|loaded| loaded.card).collect();
        self.cards = cards.into_iter().map(|card| Loaded::new(card, scene, &self.layout)).collect::<Result<_, _>>()?;
        Ok(())
    }

    pub fn description(&self) -> String {
        self.cards.iter().map(|loaded| loaded.card.name()).collect::<Vec<_>>().join(" and ")
    }

    /// The samples of a round on the smallest wave.
    pub fn round(&self) -> u32 {
        self.cards.iter().map(|card| card.waves[0].lock().expect("no worker panicked").size.round()).min().unwrap_or(0)
    }

    pub fn render(&self, plan: Option<&Plan>, schedule: &Schedule) -> Result<(), Error> {
        let work = |card: &Loaded, wave: &Mutex<Wave>| {
            let mut wave = wave.lock().expect("no worker panicked");
            let mut wave = wave.on(&*card.card, &card.scene, schedule.limit);
            let Some(plan) = plan else { return schedule.employ(&mut wave) };
            let (scene, canvas) = (wave.launch.scene, Canvas::new(&mut wave, plan).inspect_err(|_| schedule.stop())?);
            rounds::work(&mut wave, &scene, plan, &canvas, schedule)?;
            canvas.deliver(&mut wave, schedule)
        };
        // Chains stay where they are, so one wave has them all.
        let most = if plan.is_some_and(|plan| matches!(plan.work, Work::Mutation(_))) { 1 } else { usize::MAX };
        std::thread::scope(|scope| {
            let waves = self.cards.iter().flat_map(|card| card.waves.iter().map(move |wave| (card, wave)));
            let workers: Vec<_> = waves.take(most).map(|(card, wave)| scope.spawn(move || work(card, wave))).collect();
            workers.into_iter().try_for_each(|worker| worker.join().expect("no worker panicked"))
        })
    }
}

impl Loaded {
    fn new(card: Box<dyn Card>, scene: &Compiled, layout: &Layout) -> Result<Self, Error> {
        // The driver needs memory of its own as it runs, and so does a desktop.
        let free = card.free_bytes()? / 10 * 9;
        let scene_bytes = Uploaded::bytes(scene, layout);
        let needed = |size: &Size| scene_bytes + WAVES * size.bytes();
        let sizes = || Size::options(card.resident_threads(), scene);
        let Some(size) = sizes().find(|size| needed(size) <= free) else {
            let (least, name) = (sizes().map(|size| needed(&size)).min().unwrap_or(scene_bytes), card.name());
            let (least, free) = (least.div_ceil(1 << 20), free >> 20);
            return Err(Error::Gpu(format!("the scene needs {least} MiB on {name}, which has {free} MiB to spare")));
        };
        let (plan, scene) = (scene.shot.plan.as_ref(), Uploaded::new(&*card, scene, layout)?);
        let mut waves = (0..WAVES).map(|_| Wave::new(&*card, size)).collect::<Result<Vec<_>, _>>()?;
        waves[0].on(&*card, &scene, Limit::Spp(1)).rehearse(plan)?;
        Ok(Self { waves: waves.into_iter().map(Mutex::new).collect(), scene, card })
    }
}
