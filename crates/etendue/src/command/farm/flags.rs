//! The flags of `render`, kept as they were typed so that the tasks can be given them.

use std::ffi::{OsStr, OsString};

use clap::parser::ValueSource;
use clap::{ArgMatches, Args, Command, FromArgMatches};

use crate::command::failure::Failure;
use crate::command::render;

/// These make no sense for many tasks.
const REFUSED: [&str; 9] =
    ["only-frame", "checkpoint", "shard", "stats", "trace-pixel", "pyramid", "view", "port", "no-browser"];
/// A shard has a fixed share of the samples, and writes no picture.
const FOR_FRAMES: [&str; 4] = ["time", "noise", "update-every", "series"];
/// The farm gives these itself.
const REPLACED: [&str; 3] = ["output", "resume", "restart"];
/// These may change from one run to the next.
const INCIDENTAL: [&str; 5] = ["device", "threads", "checkpoint-every", "update-every", "series"];

pub struct Flags {
    pub render: render::Arguments,
    /// Each flag's long name and its value.
    given: Vec<(String, Option<OsString>)>,
}

impl Flags {
    pub fn check(&self) -> Result<(), Failure> {
        let among = |names: &[&'static str]| names.iter().copied().find(|name| self.has(name));
        if let Some(name) = among(&REFUSED) {
            return Err(Failure::Usage(format!("--{name} is for `render`, and not for `farm`")));
        }
        match among(&FOR_FRAMES).filter(|_| self.render.frames.range().is_none()) {
            Some("time") => Err(Failure::Usage("shards need --spp, not --time; Slurm's limit is --time-limit".into())),
            Some(name) => {
                Err(Failure::Usage(format!("a farm takes --{name} only with --frames or --turntable, not for shards")))
            }
            None => Ok(()),
        }
    }

    pub fn has(&self, name: &str) -> bool {
        self.given.iter().any(|(given, _)| given == name)
    }

    pub fn for_tasks(&self) -> Vec<OsString> {
        self.words_but(&REPLACED)
    }

    /// Those that decide what a part holds.
    pub fn essential(&self) -> Vec<OsString> {
        self.words_but(&[&REPLACED[..], &INCIDENTAL].concat())
    }

    fn words_but(&self, names: &[&str]) -> Vec<OsString> {
        let kept = self.given.iter().filter(|(name, _)| !names.contains(&name.as_str()));
        kept.map(|(name, value)| value.as_ref().map_or(format!("--{name}").into(), |value| flag(name, value))).collect()
    }
}

/// As one word, so that a value may start with a hyphen.
pub fn flag(name: &str, value: impl AsRef<OsStr>) -> OsString {
    [format!("--{name}=").as_ref(), value.as_ref()].into_iter().collect()
}

impl Args for Flags {
    fn augment_args(command: Command) -> Command {
        render::Arguments::augment_args(command).mut_args(|flag| match flag.get_long() {
            Some(name) if name == "resume" || REFUSED.contains(&name) => flag.hide(true),
            Some("restart") => flag.help("Throw away what the work folder has of an earlier render"),
            _ => flag,
        })
    }

    fn augment_args_for_update(command: Command) -> Command {
        Self::augment_args(command)
    }
}

impl FromArgMatches for Flags {
    fn from_arg_matches(matches: &ArgMatches) -> Result<Self, clap::Error> {
        let (command, mut given) = (render::Arguments::augment_args(Command::default()), Vec::new());
        let flags = command
            .get_arguments()
            .filter_map(|flag| Some((flag.get_id().as_str(), flag.get_long()?, flag.get_action().takes_values())));
        for (id, name, takes_values) in flags.chain([("threads", "threads", true)]) {
            if matches.value_source(id) == Some(ValueSource::CommandLine) {
                let values = matches.get_raw(id).filter(|values| takes_values && values.len() > 0);
                let values = values.map_or(vec![None], |values| values.map(|value| Some(value.into())).collect());
                given.extend(values.into_iter().map(|value| (name.to_owned(), value)));
            }
        }
        Ok(Self { render: render::Arguments::from_arg_matches(matches)?, given })
    }

    fn update_from_arg_matches(&mut self, matches: &ArgMatches) -> Result<(), clap::Error> {
        Self::from_arg_matches(matches).map(|flags| *self = flags)
    }
}
