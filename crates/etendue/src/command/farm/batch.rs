//! The two kinds of job: each is a script, and the options of `sbatch` that submit it.

use std::ffi::{OsStr, OsString};
use std::path::{Path, PathBuf};
use std::{env, io};

use super::flags::flag;
use super::folder::{CHECKPOINT, DONE, MERGE, SLURM_LOG, TASK};
use super::plan::Plan;
use super::{Arguments, slurm};
use crate::command::failure::Failure;

pub struct Batch {
    /// For people.
    pub purpose: String,
    pub path: PathBuf,
    pub script: Vec<u8>,
    options: Vec<OsString>,
}

impl Batch {
    /// The job array that renders, with only these tasks.
    pub fn tasks(arguments: &Arguments, plan: &Plan, tasks: &[u32]) -> Result<Self, Failure> {
        let (flags, parts, resources) = (&arguments.flags, &plan.parts, &arguments.resources);
        let mut words = flags.for_tasks();
        // Falling back to the CPU would leave the GPUs idle for as long as the job lasts.
        words.extend((resources.has_gpus() && !flags.has("device")).then(|| "--device=cuda".into()));
        let (kind, (first, last), step) = (parts.kind, parts.numbers.clone().into_inner(), parts.tasks);
        let (share, tidy) = if parts.are_shards() {
            (format!(r#"--shard="$part/{step}" --checkpoint="$work/shard-$part.{CHECKPOINT}""#), String::new())
        } else {
            words.extend(outputs(plan));
            let share = format!(r#"--only-frame="$part" --checkpoint="$work/frame-#.{CHECKPOINT}""#);
            (share, format!("        rm -f \"$work/frame-$part.{CHECKPOINT}\"\n"))
        };
        words.extend(["--".into(), flags.render.scene.clone().into()]);

        let threads = if flags.has("threads") { "" } else { THREADS };
        let before = format!(
            r#"status=0
for part in $(seq $(({first} + SLURM_ARRAY_TASK_ID)) {step} {last}); do
    [ ! -e "$work/{kind}-$part.{DONE}" ] || continue
    echo "Starting {kind} $part on $(uname -n) at $(date)"
    if "$@" render {share} --resume{threads} "#
        );
        let after = format!(
            r#"; then
        : >"$work/{kind}-$part.{DONE}"
{tidy}    else
        status=$?
    fi
done
exit $status
"#
        );
        let script = head(arguments, plan, &format!("{TASK}-$SLURM_ARRAY_TASK_ID"))?;
        let script = [script, before.into(), quoted(&words), after.into()].concat();
        let array = format!("--array={}", slurm::array(tasks, resources.at_once));
        let purpose = format!(
            "tasks {} of {step}, with their logs in {}",
            slurm::array(tasks, None),
            plan.folder.path().display()
        );
        Ok(Self::new(plan, TASK, purpose, script, [resources.for_tasks(), vec![array]].concat()))
    }

    /// The job that joins the shards.
    pub fn merge(arguments: &Arguments, plan: &Plan) -> Result<Self, Failure> {
        let words = Vec::from_iter(outputs(plan).chain(plan.denoises.then(|| "--denoise".into())));
        let before = format!(r#""$@" merge "$work"/shard-*.{CHECKPOINT}{THREADS} "#);
        let after = format!("\n: >\"$work/{MERGE}.{DONE}\"\n");
        let script = [head(arguments, plan, MERGE)?, before.into(), quoted(&words), after.into()].concat();
        Ok(Self::new(plan, MERGE, "the merge".into(), script, arguments.resources.for_merge()))
    }

    /// Of two options the later one counts, so the user's come between the defaults and what the farm relies on.
    fn new(plan: &Plan, stem: &str, purpose: String, script: Vec<u8>, chosen: Vec<String>) -> Self {
        let defaults = [format!("--job-name=etendue-{stem}"), "--requeue".into()];
        let mut options = Vec::from_iter(defaults.into_iter().chain(chosen).map(OsString::from));
        let log = slurm::pattern(&plan.folder.path().join(SLURM_LOG));
        options.extend([flag("output", &log), flag("error", &log)]);
        options.extend(["--open-mode=append", "--ignore-pbs", "--parsable"].map(OsString::from));
        Self { purpose, path: plan.folder.file(stem, "sh"), script, options }
    }

    /// Has it start when that job has ended in any way. After `afterok`, a task's failure would leave it waiting for ever.
    pub fn wait_for(&mut self, job: &str, cluster_option: Option<String>) {
        self.options.extend(cluster_option.into_iter().chain([format!("--dependency=afterany:{job}")]).map(Into::into));
    }

    pub fn sbatch_arguments(&self) -> Vec<OsString> {
        [&self.options[..], &[self.path.clone().into()]].concat()
    }

    /// For people: the command, then the script.
    pub fn describe(&self) -> String {
        let text = [b"$ sbatch ".into(), quoted(&self.sbatch_arguments()), b"\n\n".into(), self.script.clone()];
        String::from_utf8_lossy(&text.concat()).into_owned()
    }
}

/// Where Slurm does not confine a job, it would otherwise take every core of the node.
const THREADS: &str = r#" ${SLURM_CPUS_ON_NODE:+--threads=$SLURM_CPUS_ON_NODE}"#;

fn head(arguments: &Arguments, plan: &Plan, log: &str) -> Result<Vec<u8>, Failure> {
    let program = arguments.program.clone().map_or_else(this_command, |path| Ok(vec![path.into()]))?;
    let (work, start) = (quoted(&[plan.folder.path()]), quoted(&[env::current_dir()?]));
    let names = [b"#!/bin/sh\nwork=", &work[..], b"\nstart=", &start, b"\nset -- ", &quoted(&program), b"\n"].concat();
    let rest = format!(
        r#"exec >>"$work/{log}.log" 2>&1
set -e
# Slurm kills what is left of a job when its shell ends, so the shell waits while a checkpoint is saved.
trap 'exit 130' TERM
cd "$start"
"#
    );
    Ok([names, rest.into()].concat())
}

/// The words that start this command. In the Python package they are `python .../etendue`.
fn this_command() -> io::Result<Vec<OsString>> {
    let program = env::current_exe()?;
    if !program.file_name().unwrap_or_default().to_string_lossy().to_lowercase().starts_with("python") {
        return Ok(vec![program.into()]);
    }
    let words = Vec::from_iter(env::args_os());
    let last = words.iter().position(|word| Path::new(word).ends_with("etendue"));
    last.map(|last| words[..=last].to_vec()).ok_or_else(|| io::Error::other("name the nodes' command with --program"))
}

fn outputs(plan: &Plan) -> impl Iterator<Item = OsString> {
    plan.pictures.iter().map(|path| flag("output", path))
}

fn quoted(words: &[impl AsRef<OsStr>]) -> Vec<u8> {
    let words = words.iter().map(|word| word.as_ref().as_encoded_bytes());
    shlex::bytes::try_join(words).expect("arguments and paths hold no NUL")
}
