//! Results go to stdout and all else to stderr. A reader that has gone away is no reason to stop.

use std::collections::BTreeSet;
use std::io::{self, Write};
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Mutex, PoisonError};

use crate::command::failure::Failure;

static QUIET: AtomicBool = AtomicBool::new(false);
static SAID: Mutex<BTreeSet<String>> = Mutex::new(BTreeSet::new());

pub fn set_quiet(quiet: bool) {
    QUIET.store(quiet, Ordering::Relaxed);
}

pub fn is_quiet() -> bool {
    QUIET.load(Ordering::Relaxed)
}

/// Prints what the command was asked for.
pub fn result(text: &str) -> Result<(), Failure> {
    match writeln!(io::stdout(), "{text}") {
        Err(error) if error.kind() != io::ErrorKind::BrokenPipe => {
            Err(Failure::error(format!("cannot print: {error}")))
        }
        _ => Ok(()),
    }
}

/// Says what is going on, unless `--quiet` is given.
pub fn status(text: &str) {
    if !is_quiet() {
        message(text);
    }
}

/// Prints each distinct warning once.
pub fn warn(text: &str) {
    if is_new(text) {
        message(&format!("warning: {text}"));
    }
}

/// Prints each distinct status once.
pub fn note(text: &str) {
    if is_new(text) {
        status(text);
    }
}

fn is_new(text: &str) -> bool {
    SAID.lock().unwrap_or_else(PoisonError::into_inner).insert(text.to_owned())
}

pub fn error(text: &str) {
    message(&format!("error: {text}"));
}

/// Messages quote scene files, whose control codes must not reach the terminal.
fn message(text: &str) {
    let text = text.replace(|letter: char| letter.is_control() && !matches!(letter, '\n' | '\t'), "\u{fffd}");
    _ = writeln!(io::stderr(), "{text}");
}

/// Lines up the columns of a table.
pub fn table<const N: usize>(rows: &[[String; N]]) -> String {
    let widths: [usize; N] =
        std::array::from_fn(|at| rows.iter().map(|row| row[at].chars().count()).max().unwrap_or(0));
    let line = |row: &[String; N]| {
        let cells: Vec<String> = row.iter().zip(widths).map(|(cell, width)| format!("{cell:width$}")).collect();
        cells.join("  ").trim_end().to_owned()
    };
    rows.iter().map(line).collect::<Vec<_>>().join("\n")
}
