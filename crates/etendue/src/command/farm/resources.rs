//! The flags that go to `sbatch`.

use clap::value_parser;

/// The options by which the jobs are tied together and followed.
const RESERVED: [&str; 9] = ["--array", "-a", "--output", "-o", "--error", "-e", "--wait", "-W", "--test-only"];

#[derive(clap::Args)]
#[command(next_help_heading = "Slurm")]
pub struct Resources {
    /// The partition to run in
    #[arg(short, long, value_name = "NAME")]
    partition: Option<String>,
    /// The account to charge
    #[arg(short = 'A', long, value_name = "NAME")]
    account: Option<String>,
    /// The most time for each task, as Slurm writes it: minutes, H:MM:SS or DAYS-HOURS
    #[arg(short, long, value_name = "TIME")]
    time_limit: Option<String>,
    /// Cores for each task
    #[arg(short, long, value_name = "N", visible_alias = "cpus", value_parser = value_parser!(u16).range(1..))]
    cpus_per_task: Option<u16>,
    /// Memory for each task, as in 8G
    #[arg(long, value_name = "SIZE")]
    mem: Option<String>,
    /// GPUs for each task. With them, --device is cuda unless it is given
    #[arg(short = 'G', long, value_name = "[TYPE:]N")]
    gpus: Option<String>,
    /// Run no more than this many tasks at a time
    #[arg(long, value_name = "N", value_parser = value_parser!(u32).range(1..))]
    pub at_once: Option<u32>,
    /// Any other option of sbatch, as one word: --sbatch=--qos=low. May be repeated
    #[arg(long, value_name = "OPTION", allow_hyphen_values = true, value_parser = option)]
    sbatch: Vec<String>,
    /// The same for the merge job alone, which otherwise gets all options but those about GPUs
    #[arg(long, value_name = "OPTION", allow_hyphen_values = true, value_parser = option)]
    merge_sbatch: Vec<String>,
}

impl Resources {
    pub fn for_tasks(&self) -> Vec<String> {
        let flags = [
            ("partition", &self.partition),
            ("account", &self.account),
            ("time", &self.time_limit),
            ("cpus-per-task", &self.cpus_per_task.map(|count| count.to_string())),
            ("mem", &self.mem),
            ("gpus", &self.gpus),
        ];
        let given = flags.into_iter().filter_map(|(name, value)| Some(format!("--{name}={}", value.as_ref()?)));
        given.chain(self.sbatch.iter().cloned()).collect()
    }

    pub fn for_merge(&self) -> Vec<String> {
        let shared = self.for_tasks().into_iter().filter(|option| !is_about_gpus(option));
        shared.chain(self.merge_sbatch.iter().cloned()).collect()
    }

    pub fn has_gpus(&self) -> bool {
        self.gpus.as_ref().is_some_and(|gpus| gpus.rsplit(':').next() != Some("0"))
    }
}

fn name(option: &str) -> &str {
    if option.starts_with("--") { option.split('=').next() } else { option.get(..2) }.unwrap_or(option)
}

fn is_about_gpus(option: &str) -> bool {
    ["gpu", "--gres", "-G"].iter().any(|part| name(option).contains(part))
}

fn option(text: &str) -> Result<String, String> {
    match name(text) {
        name if !name.starts_with('-') || name.contains(' ') || name.trim_matches('-').is_empty() => {
            Err("expected one option with its value, as in --qos=low".into())
        }
        name if RESERVED.contains(&name) => Err(format!("{name} would keep the jobs from being followed")),
        _ => Ok(text.into()),
    }
}
