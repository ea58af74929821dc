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

use std::sync::{Arc, Mutex};

pub use card::Card;
pub use cuda::cards;
#[cfg(feature = "emulator")]
pub use emulator::Emulator;
use layout::Layout;
use rayon::ThreadPool;
use size::Size;
use upload::{Briefed, Buffers, Uploaded};
use wave::{Wave, Working};

use crate::compile::{Bulk, Compiled, Stale};
use crate::guiding::{Briefing, Lesson};
use crate::rounds::{self, Canvas, Plan, Work};
use crate::sampling::Sampling;
use crate::schedule::Schedule;
use crate::{Error, TreeSummary};

const WAVES: usize = 2;

/// Cards, each ready for use or with the reason why not.
pub type Cards = Vec<Result<Box<dyn Card>, Error>>;

/// A scene on one or more cards.
pub struct Gpus {
    /// None after a change of the scene that failed.
    cards: Vec<Loaded>,
    chosen: Vec<Arc<dyn Card>>,
    layout: Layout,
}

/// Fields are dropped in order, so the waves end their work before the scene's memory is freed.
struct Loaded {
    waves: Vec<Mutex<Wave>>,
    scene: Uploaded,
    card: Arc<dyn Card>,
    /// The bytes that the card had free without these.
    room: usize,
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
        let layout = threads.install(|| Layout::new(&scene.geometry, summary))?;
        let (mut loaded, mut refusals) = (Vec::new(), Vec::new());
        for card in cards {
            match Loaded::new(card.into(), scene, &layout) {
                Ok(card) => loaded.push(card),
                Err(refusal) => refusals.push(refusal.to_string()),
            }
        }
        if loaded.is_empty() {
            return Err(Error::Gpu(refusals.join("; ")));
        }
        warnings.append(&mut refusals);
        Ok(Self { chosen: loaded.iter().map(|loaded| loaded.card.clone()).collect(), cards: loaded, layout })
    }

    /// Brings the scene on the cards up to date.
    pub fn follow(&mut self, scene: &Compiled, stale: Stale, summary: &mut TreeSummary) -> Result<(), Error> {
        let mut earlier = std::mem::take(&mut self.cards).into_iter();
        if stale.has(Bulk::Trees) {
            self.layout = Layout::new(&scene.geometry, summary)?;
        }
        let load = |card: &Arc<dyn Card>| match earlier.next() {
            Some(loaded) => loaded.follow(scene, &self.layout, stale),
            None => Loaded::new(card.clone(), scene, &self.layout),
        };
        self.cards = self.chosen.iter().map(load).collect::<Result<_, _>>()?;
        Ok(())
    }

    pub fn description(&self) -> String {
        self.chosen.iter().map(|card| card.name()).collect::<Vec<_>>().join(" and ")
    }

    /// The samples of a round on the smallest wave.
    pub fn round(&self) -> u32 {
        self.cards.iter().map(|card| card.waves[0].lock().expect("no worker panicked").size.round()).min().unwrap_or(0)
    }

    pub fn render(&self, plan: Option<&Plan>, schedule: &Schedule) -> Result<(), Error> {
        // Chains stay where they are, so one wave has them all.
        let most = if plan.is_some_and(|plan| matches!(plan.work, Work::Mutation(_))) { 1 } else { usize::MAX };
        self.on_waves(most, schedule.stint.sampling, schedule.briefing, &|wave| {
            let Some(plan) = plan else { return schedule.employ(wave) };
            let (scene, canvas) = (wave.launch.scene, Canvas::new(wave, plan).inspect_err(|_| schedule.stop())?);
            rounds::work(wave, &scene, plan, &canvas, schedule)?;
            canvas.deliver(wave, schedule)
        })
    }

    pub fn teach(&self, lesson: &Lesson, go_on: &(dyn Fn() -> bool + Sync)) -> Result<(), Error> {
        self.on_waves(WAVES, Sampling::LESSON, lesson.briefing(), &|wave| {
            let scene = wave.launch.scene;
            lesson.attend(wave, &scene, WAVES as u32, go_on)
        })
    }

    /// Gives each of the first waves a thread, which does `work` with it.
    fn on_waves(
        &self,
        most: usize,
        sampling: Sampling,
        briefing: Briefing,
        work: &(dyn Fn(&mut Working) -> Result<(), Error> + Sync),
    ) -> Result<(), Error> {
        if self.cards.is_empty() {
            return Err(Error::Gpu("the GPU lost the scene in an update that failed".into()));
        }
        let cards = self.cards.iter().take(most.div_ceil(WAVES));
        let cards =
            cards.map(|card| Ok((card, Briefed::new(&*card.card, briefing)?))).collect::<Result<Vec<_>, Error>>()?;
        let work = |(card, briefed): &(&Loaded, Briefed), wave: &Mutex<Wave>| {
            let mut wave = wave.lock().expect("no worker panicked");
            let mut wave = wave.on(&*card.card, &card.scene, sampling);
            wave.launch.scene.guidance = briefed.guidance;
            work(&mut wave)
        };
        std::thread::scope(|scope| {
            let waves = cards.iter().flat_map(|card| card.0.waves.iter().map(move |wave| (card, wave)));
            let workers: Vec<_> = waves.take(most).map(|(card, wave)| scope.spawn(move || work(card, wave))).collect();
            workers.into_iter().try_for_each(|worker| worker.join().expect("no worker panicked"))
        })
    }
}

impl Loaded {
    fn new(card: Arc<dyn Card>, scene: &Compiled, layout: &Layout) -> Result<Self, Error> {
        let room = card.free_bytes()?;
        let size = Self::wave_size(&*card, room, scene, layout)?;
        let uploaded = Uploaded::new(&*card, scene, layout, Buffers::default(), Stale::ALL)?;
        Self { waves: Vec::new(), scene: uploaded, card, room }.with_waves(size, scene)
    }

    /// Keeps the waves if their size is still the best, and the arrays that are not `stale`.
    fn follow(mut self, scene: &Compiled, layout: &Layout, stale: Stale) -> Result<Self, Error> {
        let size = Self::wave_size(&*self.card, self.room, scene, layout)?;
        self.waves.retain_mut(|wave| wave.get_mut().is_ok_and(|wave| wave.size == size));
        self.scene = Uploaded::new(&*self.card, scene, layout, self.scene.buffers, stale)?;
        self.with_waves(size, scene)
    }

    fn with_waves(mut self, size: Size, scene: &Compiled) -> Result<Self, Error> {
        while self.waves.len() < WAVES {
            self.waves.push(Mutex::new(Wave::new(&*self.card, size)?));
        }
        let wave = self.waves[0].get_mut().expect("no worker panicked");
        wave.on(&*self.card, &self.scene, Sampling::default()).rehearse(scene.shot.plan.as_ref())?;
        Ok(self)
    }

    fn wave_size(card: &dyn Card, room: usize, scene: &Compiled, layout: &Layout) -> Result<Size, Error> {
        // The driver needs memory of its own as it runs, and so does a desktop.
        let free = room / 10 * 9;
        let scene_bytes = Uploaded::bytes(scene, layout);
        let needed = |size: &Size| scene_bytes + WAVES * size.bytes();
        let sizes = || Size::options(card.resident_threads(), scene);
        let Some(size) = sizes().find(|size| needed(size) <= free) else {
            let (least, name) = (sizes().map(|size| needed(&size)).min().unwrap_or(scene_bytes), card.name());
            let (least, free) = (least.div_ceil(1 << 20), free >> 20);
            return Err(Error::Gpu(format!("the scene needs {least} MiB on {name}, which has {free} MiB to spare")));
        };
        Ok(size)
    }
}
