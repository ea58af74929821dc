//! The benchmarks that go through the public library.

mod job;
mod race;

use std::process::ExitCode;

use clap::Parser;

type Result<T> = std::result::Result<T, Box<dyn std::error::Error>>;

#[derive(Parser)]
enum Command {
    /// Race Embree on bare rays, with one thread each
    Embree(race::Arguments),
    /// Time one job of bench/everything.py
    Job {
        /// The job
        json: String,
    },
}

fn main() -> ExitCode {
    let outcome = match Command::parse() {
        Command::Embree(arguments) => race::run(&arguments),
        Command::Job { json } => job::run(&json),
    };
    outcome.inspect_err(|error| eprintln!("error: {error}")).map_or(ExitCode::FAILURE, |()| ExitCode::SUCCESS)
}
