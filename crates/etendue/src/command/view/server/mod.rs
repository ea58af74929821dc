//! The page's server, on the loopback interface.

mod assets;
mod guard;
mod http;
mod routes;

use std::env;
use std::io::{self, IsTerminal};
use std::net::{Ipv4Addr, TcpListener};
use std::sync::Arc;

use clap::value_parser;

use self::guard::Guard;
use self::routes::Routes;
use super::board::Board;
use super::order::Order;
use crate::command::console;
use crate::command::failure::Failure;

#[derive(clap::Args)]
#[command(next_help_heading = "Viewer")]
pub struct Serving {
    /// Serve the page on this port of 127.0.0.1, as for an ssh tunnel [default: a free one]
    #[arg(long, value_name = "N", value_parser = value_parser!(u16).range(1..))]
    port: Option<u16>,
    /// Print the page's address, but open no browser
    #[arg(long)]
    no_browser: bool,
}

impl Serving {
    /// Shows the board until the process ends, and hands the page's orders to `obey`.
    pub fn start(&self, board: &Arc<Board>, obey: impl Fn(Order) + Send + Sync + 'static) -> Result<(), Failure> {
        let port = self.port.unwrap_or(0);
        let listener = TcpListener::bind((Ipv4Addr::LOCALHOST, port))
            .map_err(|error| Failure::error(format!("cannot serve the viewer on port {port}: {error}")))?;
        let (address, guard) = (listener.local_addr()?, Guard::new()?);
        console::result(&format!("Viewer: http://{address}/{}/", guard.token))?;
        if !self.no_browser && has_screen() {
            match open::that_detached(format!("http://{address}/{}", guard.issue_ticket()?)) {
                Ok(()) => board.expect_page(),
                Err(error) => console::warn(&format!("cannot open a browser: {error}")),
            }
        }
        let routes = Routes { board: Arc::clone(board), obey: Box::new(obey) };
        Ok(http::serve(listener, move |request, client| match guard.admit(&request) {
            Ok(path) => {
                let _visit = routes.board.visit();
                client.send(routes.answer(&request, path).unwrap_or_else(|refusal| refusal));
            }
            Err(answer) => client.send(answer),
        })?)
    }
}

/// Whether someone has typed the command where a browser would appear.
fn has_screen() -> bool {
    let is_set = |name| env::var_os(name).is_some_and(|value| !value.is_empty());
    let has_display = if cfg!(any(windows, target_os = "macos")) {
        !is_set("SSH_CONNECTION")
    } else {
        is_set("DISPLAY") || is_set("WAYLAND_DISPLAY")
    };
    has_display && io::stdout().is_terminal()
}
