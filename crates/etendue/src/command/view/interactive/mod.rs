//! `etendue view`.

mod draft;
mod edits;
mod inbox;
mod orbit;
mod reload;
mod studio;

use std::path::PathBuf;
use std::sync::Arc;
use std::thread;

use self::edits::Edited;
use self::inbox::{Event, Inbox};
use self::reload::Watched;
use self::studio::Studio;
use super::Viewer;
use super::server::Serving;
use crate::command::console;
use crate::command::failure::Failure;
use crate::command::settings::{Budget, Settings};

#[derive(clap::Args)]
pub struct Arguments {
    /// A scene file of any format. It is loaded again whenever it, or a file that it names, changes
    scene: PathBuf,
    #[command(flatten)]
    budget: Budget,
    #[command(flatten)]
    settings: Settings,
    #[command(flatten)]
    serving: Serving,
}

/// Ends only with a signal, or with an error at the start.
pub fn run(arguments: Arguments) -> Result<(), Failure> {
    let mut watched = Watched::new(&arguments.scene, arguments.settings.request());
    let source = watched.load()?;
    let edited = Edited::new(source.scene.clone(), source.warnings.clone());
    let job = source.compile(arguments.settings.device)?;

    let inbox = Arc::<Inbox>::default();
    let (orders, reloads) = (Arc::clone(&inbox), Arc::clone(&inbox));
    let viewer = Viewer::start(&arguments.serving, &arguments.scene, move |order| orders.push(Event::Order(order)))?;
    console::status("Press Ctrl-C to quit.");
    thread::Builder::new().spawn(move || {
        loop {
            watched.wait();
            reloads.push(Event::Reloaded(watched.load().map(Box::new)));
        }
    })?;
    Studio::new(&viewer, &inbox, &arguments.budget, job, edited).run()
}
