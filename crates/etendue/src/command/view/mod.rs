//! A page in the browser that shows a render: `etendue render --view`, and the interactive `etendue view`.

mod board;
pub mod interactive;
mod layers;
mod order;
mod server;
mod status;
mod viewer;

use std::path::Path;

use signal_hook::consts::SIGINT;

use self::order::Order;
use self::server::Serving;
pub use self::viewer::Viewer;
use crate::command::failure::Failure;

/// The flags of `render`.
#[derive(clap::Args)]
#[command(next_help_heading = "Viewer")]
#[command(mut_arg("port", |flag| flag.requires("view")), mut_arg("no_browser", |flag| flag.requires("view")))]
pub struct Viewing {
    /// Watch the picture converge on a page in the browser
    #[arg(long, conflicts_with = "trace_pixel")]
    view: bool,
    #[command(flatten)]
    serving: Serving,
}

impl Viewing {
    /// Runs a render, with a viewer if one is asked for.
    pub fn around(
        &self,
        scene: &Path,
        render: impl FnOnce(Option<&Viewer>) -> Result<(), Failure>,
    ) -> Result<(), Failure> {
        if !self.view {
            return render(None);
        }
        let viewer = Viewer::start(&self.serving, scene, |order| {
            if matches!(order, Order::Stop) {
                _ = signal_hook::low_level::raise(SIGINT);
            }
        })?;
        let outcome = render(Some(&viewer));
        viewer.close(&outcome);
        outcome
    }
}

fn messages(failure: &Failure) -> Vec<String> {
    match failure {
        Failure::Errors(messages) => messages.clone(),
        Failure::Usage(message) => vec![message.clone()],
        _ => Vec::new(),
    }
}
