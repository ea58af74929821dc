//! Slurm's commands.

use std::ffi::{OsStr, OsString};
use std::io;
use std::path::Path;
use std::process::{Command, Stdio};

use serde::{Deserialize, Serialize};

use crate::command::console;

/// Why a command of Slurm's did not do its work.
#[derive(Debug, thiserror::Error)]
pub enum Error {
    #[error("cannot run {0}: {1}. `etendue farm` runs where Slurm's commands do, as on a cluster's login node")]
    Absent(String, io::Error),
    #[error("{0} failed: {1}")]
    Refused(String, String),
}

/// A job that Slurm has taken.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Job {
    pub id: u64,
    cluster: Option<String>,
}

/// What Slurm says of a job, or of one task of an array.
#[derive(Debug, PartialEq)]
pub struct Entry {
    pub job: u64,
    pub task: Option<u32>,
    pub state: String,
    pub reason: String,
}

impl Entry {
    pub fn has_ended(&self) -> bool {
        // The base states of squeue(1) that are final.
        let ends = "BOOT_FAIL CANCELLED COMPLETED DEADLINE FAILED NODE_FAIL OUT_OF_MEMORY PREEMPTED TIMEOUT";
        ends.split(' ').any(|state| state == self.state)
    }

    fn parse(line: &str) -> Option<Self> {
        let [job, task, state, reason] = line.splitn(4, '|').collect::<Vec<_>>()[..] else { return None };
        Some(Self { job: job.parse().ok()?, task: task.parse().ok(), state: state.into(), reason: reason.into() })
    }
}

/// Fails if Slurm's commands are not there.
pub fn check() -> Result<(), Error> {
    run(Command::new("sbatch").arg("--version")).map(drop)
}

pub fn submit(arguments: &[OsString]) -> Result<Job, Error> {
    let mut sbatch = Command::new("sbatch");
    sbatch.args(arguments).env_remove("SBATCH_WAIT").env_remove("SBATCH_ARRAY_INX");
    // Ctrl-C must not come between a job's submission and its number.
    #[cfg(unix)]
    std::os::unix::process::CommandExt::process_group(&mut sbatch, 0);
    let answer = run(&mut sbatch)?;
    let mut fields = answer.lines().last().unwrap_or_default().trim().split(';');
    match fields.next().and_then(|id| id.parse().ok()) {
        Some(id) => Ok(Job { id, cluster: fields.next().map(String::from) }),
        None => Err(Error::Refused("sbatch".into(), format!("it gave no job number, but {answer:?}"))),
    }
}

/// The entries of those of these jobs that Slurm still remembers.
pub fn entries(jobs: &[Job]) -> Result<Vec<Entry>, Error> {
    let Some(first) = jobs.first() else { return Ok(Vec::new()) };
    let mut squeue = on_cluster_of(first, "squeue");
    // Asking for the jobs by number is an error once they are forgotten.
    let table = run(squeue.args(["--me", "--all", "--states=all", "--array", "--noheader", "--format=%F|%K|%T|%r"]))?;
    Ok(table.lines().filter_map(Entry::parse).filter(|entry| jobs.iter().any(|job| job.id == entry.job)).collect())
}

pub fn cancel(job: &Job) -> Result<(), Error> {
    run(on_cluster_of(job, "scancel").arg(job.id.to_string())).map(drop)
}

/// What a person types to cancel them.
pub fn cancel_command(jobs: &[Job]) -> String {
    let cluster = jobs.first().and_then(Job::cluster_option);
    let words = cluster.into_iter().chain(jobs.iter().map(|job| job.id.to_string()));
    words.fold("scancel".into(), |command, word| format!("{command} {word}"))
}

impl Job {
    pub fn cluster_option(&self) -> Option<String> {
        self.cluster.as_ref().map(|cluster| format!("--clusters={cluster}"))
    }
}

/// The file name pattern that stands for exactly this path.
pub fn pattern(path: &Path) -> OsString {
    let bytes = path.as_os_str().as_encoded_bytes();
    // One backslash anywhere makes Slurm leave every % alone, and take backslashes for escapes.
    let special = if bytes.contains(&b'\\') { b'\\' } else { b'%' };
    from_bytes(bytes.iter().flat_map(|&byte| std::iter::repeat_n(byte, 1 + usize::from(byte == special))).collect())
}

fn from_bytes(bytes: Vec<u8>) -> OsString {
    cfg_select! {
        unix => std::os::unix::ffi::OsStringExt::from_vec(bytes),
        _ => String::from_utf8_lossy(&bytes).into_owned().into(),
    }
}

/// The value of `--array` for these tasks, which are in order.
pub fn array(tasks: &[u32], at_once: Option<u32>) -> String {
    let runs = tasks.chunk_by(|before, after| before + 1 == *after).map(|run| match run {
        [first, .., last] => format!("{first}-{last}"),
        _ => run[0].to_string(),
    });
    runs.collect::<Vec<_>>().join(",") + &at_once.map_or(String::new(), |most| format!("%{most}"))
}

fn on_cluster_of(job: &Job, program: &str) -> Command {
    let mut command = Command::new(program);
    command.args(job.cluster_option());
    // The user's own filters, such as SQUEUE_PARTITION, would hide jobs.
    let prefix = format!("{}_", program.to_uppercase());
    let is_filter = |name: &OsStr| name.to_string_lossy().starts_with(&prefix);
    for (name, _) in std::env::vars_os().filter(|(name, _)| is_filter(name)) {
        command.env_remove(name);
    }
    command
}

fn run(command: &mut Command) -> Result<String, Error> {
    let program = command.get_program().display().to_string();
    let output = command.stdin(Stdio::null()).output().map_err(|cause| Error::Absent(program.clone(), cause))?;
    let complaint = String::from_utf8_lossy(&output.stderr).trim().to_owned();
    if !output.status.success() {
        return Err(Error::Refused(program, complaint));
    }
    complaint.lines().for_each(console::note);
    Ok(String::from_utf8_lossy(&output.stdout).into_owned())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn tasks_are_listed_in_runs() {
        assert_eq!(array(&[0, 1, 2, 5, 7, 8], None), "0-2,5,7-8");
        assert_eq!(array(&[3], Some(2)), "3%2");
    }
}
