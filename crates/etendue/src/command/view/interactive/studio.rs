//! The loop of `etendue view`: follow the user and the files, draft, then refine until something changes.

use std::ops::ControlFlow;
use std::time::{Duration, Instant};

use crate::{Goal, Progress, Session, State, Stop};

use super::draft::Drafter;
use super::edits::Edited;
use super::inbox::{Event, Inbox};
use crate::command::console;
use crate::command::failure::Failure;
use crate::command::job::Job;
use crate::command::settings::Budget;
use crate::command::view::order::Order;
use crate::command::view::status::Phase;
use crate::command::view::{Viewer, messages};

/// The camera must rest this long before the full picture is begun.
const REST: Duration = Duration::from_millis(150);
/// A new picture is shown after this long, then after twice as long, and so on, whatever the viewer's pace.
const FIRST_LOOK: Duration = Duration::from_millis(60);

pub struct Studio<'a> {
    job: Job,
    drafter: Drafter,
    desk: Desk<'a>,
}

/// All that can change while the renderer is in use.
struct Desk<'a> {
    viewer: &'a Viewer,
    inbox: &'a Inbox,
    budget: &'a Budget,
    edited: Edited,
    /// The last scene that the renderer took.
    good: Edited,
    file_errors: Vec<String>,
    render_errors: Vec<String>,
}

/// What to do next. A later one includes those before it.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Next {
    Wait,
    Refine,
    Draft,
}

impl<'a> Studio<'a> {
    pub fn new(viewer: &'a Viewer, inbox: &'a Inbox, budget: &'a Budget, job: Job, edited: Edited) -> Self {
        let (good, file_errors, render_errors) = (edited.clone(), Vec::new(), Vec::new());
        let desk = Desk { viewer, inbox, budget, edited, good, file_errors, render_errors };
        Self { job, drafter: Drafter::default(), desk }
    }

    pub fn run(mut self) -> ! {
        let mut next = Next::Refine;
        loop {
            let outcome = match next {
                Next::Wait => Ok(self.desk.follow(Duration::MAX).unwrap_or(Next::Wait)),
                Next::Refine => self.refine(),
                Next::Draft => self.draft(),
            };
            next = outcome.unwrap_or_else(|failure| self.desk.retreat(&failure));
        }
    }

    fn begin(&mut self) {
        let scene = &self.desk.edited.scene;
        (self.job.display, self.job.integrator) = (scene.display, scene.integrator.clone());
        self.desk.viewer.begin("Rendering", &self.job);
        self.desk.announce();
    }

    fn draft(&mut self) -> Result<Next, Failure> {
        let (picture, size) = self.drafter.draw(&mut self.job.renderer, &self.desk.edited)?;
        self.begin();
        self.desk.viewer.board.show(picture, Some(size));
        Ok(self.desk.follow(REST).unwrap_or(Next::Refine))
    }

    fn refine(&mut self) -> Result<Next, Failure> {
        self.job.renderer.update(&self.desk.edited.scene)?;
        self.begin();
        let (viewer, inbox, desk) = (self.desk.viewer, self.desk.inbox, &mut self.desk);
        let limit = desk.budget.limit(desk.edited.scene.sampler.spp);
        let goal = Goal { layers: desk.edited.layers.clone(), measure_noise: true, ..limit.into() };
        let mut session = Session::new(&self.job.renderer, goal)?;
        desk.good = desk.edited.clone();

        let (start, mut due) = (Instant::now(), FIRST_LOOK);
        let next = loop {
            let watch = |progress: Progress| {
                // Before each pixel has a sample, the draft is the better picture.
                let is_due = || progress.spp >= 1.0 && start.elapsed() >= due && viewer.count(progress);
                if !inbox.is_empty() {
                    ControlFlow::Break(Stop::Now)
                } else if viewer.update(progress) && progress.spp >= 1.0 || is_due() {
                    ControlFlow::Break(Stop::Soon)
                } else {
                    ControlFlow::Continue(())
                }
            };
            match session.advance(&watch)? {
                State::Finished => break Phase::Finished,
                State::Paused => {
                    viewer.preview(session.film());
                    due = 2 * start.elapsed();
                }
                State::Stopped => match desk.follow(Duration::ZERO) {
                    Some(Next::Wait) => break Phase::Stopped,
                    Some(next) => return Ok(next),
                    None => {}
                },
            }
        };
        let film = session.film();
        viewer.settle(film);
        if !film.is_empty() {
            viewer.preview(film);
        }
        viewer.board.announce(|status| status.phase = next);
        Ok(Next::Wait)
    }
}

impl Desk<'_> {
    /// Takes in what has happened. Nothing, if that has no bearing on the picture.
    fn follow(&mut self, patience: Duration) -> Option<Next> {
        let next = self.inbox.take(patience).into_iter().filter_map(|event| self.apply(event)).max();
        match next {
            Some(Next::Wait) => self.viewer.board.announce(|status| status.phase = status.phase.max(Phase::Stopped)),
            Some(_) => self.render_errors.clear(),
            None => {}
        }
        next
    }

    fn apply(&mut self, event: Event) -> Option<Next> {
        match event {
            Event::Order(Order::Stop) => return Some(Next::Wait),
            Event::Order(Order::Restart) => return Some(Next::Refine),
            Event::Order(Order::Layer(layer)) => return self.edited.ask_for(layer).then_some(Next::Draft),
            Event::Order(Order::Integrator(method)) => self.edited.scene.integrator.method = method,
            Event::Order(Order::ResetCamera) => self.edited.reset_camera(),
            Event::Order(Order::Move(step)) => self.edited.move_camera(step).ok()?,
            Event::Reloaded(Ok(source)) => {
                console::status("Reloaded.");
                self.file_errors.clear();
                self.edited = self.edited.reloaded(source.scene, source.warnings);
            }
            Event::Reloaded(Err(failure)) => {
                if messages(&failure) != self.file_errors {
                    self.file_errors = report(&failure);
                    self.announce();
                }
                return None;
            }
        }
        Some(Next::Draft)
    }

    /// Goes back to the last good scene, unless that is what failed.
    fn retreat(&mut self, failure: &Failure) -> Next {
        let is_second = !self.render_errors.is_empty();
        (self.render_errors, self.edited) = (report(failure), self.good.clone());
        self.announce();
        if is_second {
            self.viewer.board.announce(|status| status.phase = Phase::Failed);
        }
        if is_second { Next::Wait } else { Next::Refine }
    }

    fn announce(&self) {
        let controls = self.edited.controls();
        self.viewer.board.announce(|status| {
            status.errors = [&self.file_errors[..], &self.render_errors].concat();
            (status.warnings, status.controls) = (self.edited.warnings.clone(), Some(controls));
        });
    }
}

fn report(failure: &Failure) -> Vec<String> {
    let messages = messages(failure);
    messages.iter().for_each(|message| console::error(message));
    messages
}
