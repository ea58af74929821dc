//! `etendue farm`: a render spread over a Slurm cluster.

mod batch;
mod flags;
mod folder;
mod parts;
mod plan;
mod resources;
mod slurm;
mod watch;

use std::collections::HashSet;
use std::path::PathBuf;

use crate::Shard;
use batch::Batch;
use clap::value_parser;
use flags::Flags;
use folder::{DONE, Record};
use plan::Plan;
use resources::Resources;
use slurm::Job;

use crate::command::failure::Failure;
use crate::command::{console, interrupt};

#[derive(clap::Args)]
#[group(skip)]
pub struct Arguments {
    /// The number of tasks. Each renders a share of the samples, or of an animation's frames
    #[arg(long, value_name = "N", value_parser = value_parser!(u32).range(1..=i64::from(Shard::MOST)))]
    shards: u32,
    /// The folder for scripts, logs and checkpoints, which all nodes must see [default: NAME.farm, beside the first picture]
    #[arg(long, value_name = "FOLDER")]
    work: Option<PathBuf>,
    /// The command that the nodes run [default: this one]
    #[arg(long, value_name = "FILE")]
    program: Option<PathBuf>,
    /// Return once the jobs are submitted. The same command without this flag follows them
    #[arg(long)]
    detach: bool,
    /// Print the commands and scripts, and submit nothing
    #[arg(long)]
    dry_run: bool,
    #[command(flatten)]
    flags: Flags,
    #[command(flatten)]
    resources: Resources,
}

pub fn run(mut arguments: Arguments) -> Result<(), Failure> {
    let plan = &Plan::new(&mut arguments)?;
    let earlier = plan.folder.record()?;
    if arguments.dry_run {
        return rehearse(&arguments, plan, &earlier);
    }
    let jobs = start(&arguments, plan)?;
    if jobs.is_empty() {
        console::status("There is nothing left to do; --restart renders it all again");
        watch::announce(plan);
    } else if arguments.detach {
        console::status(&format!("Detached; {}", watch::how_to_return(&jobs)));
    } else {
        return watch::follow(plan, &jobs);
    }
    Ok(())
}

fn rehearse(arguments: &Arguments, plan: &Plan, earlier: &Record) -> Result<(), Failure> {
    let done = plan.reusable(earlier, arguments.flags.has("restart"))?.unwrap_or_default();
    let mut batches = batches(arguments, plan, &done)?;
    match &mut batches[..] {
        [] => console::status("There is nothing left to do"),
        [_, merge] => merge.wait_for("ARRAY", None),
        _ => {}
    }
    batches.iter().try_for_each(|batch| console::result(&batch.describe()))
}

/// Gives the jobs that are at work on the render: an earlier run's, or new ones for whatever is missing.
fn start(arguments: &Arguments, plan: &Plan) -> Result<Vec<Job>, Failure> {
    let (folder, restart) = (&plan.folder, arguments.flags.has("restart"));
    slurm::check()?;
    let (_lock, earlier) = (folder.claim()?, folder.record()?);
    interrupt::defer();
    let live = Vec::from_iter(slurm::entries(&earlier.jobs)?.into_iter().filter(|entry| !entry.has_ended()));
    if !live.is_empty() {
        if restart || (&earlier.render, &earlier.merge) != (&plan.record.render, &plan.record.merge) {
            let cancel = slurm::cancel_command(&earlier.jobs);
            return Err(folder.error(format!("an earlier render's jobs are using it; `{cancel}` ends them")));
        }
        console::status(&format!(
            "The jobs are submitted already: {}",
            watch::summary(plan, &live, &folder.stems(DONE)?)
        ));
        return Ok(earlier.jobs);
    }

    let done = plan.reusable(&earlier, restart)?;
    match &done {
        Some(done) => folder.stems(DONE)?.difference(done).try_for_each(|stem| folder.remove(stem, DONE))?,
        None => folder.clear()?,
    }
    let mut record = plan.record.clone();
    folder.keep(&record)?;
    let submitted = batches(arguments, plan, &done.unwrap_or_default())?.into_iter().try_for_each(|mut batch| {
        if let Some(array) = record.jobs.first() {
            batch.wait_for(&array.id.to_string(), array.cluster_option());
        }
        folder.write(&batch.path, &batch.script)?;
        let job = slurm::submit(&batch.sbatch_arguments())?;
        console::status(&format!("Submitted job {}: {}", job.id, batch.purpose));
        record.jobs.push(job);
        folder.keep(&record)
    });
    if let Err(failure) = submitted {
        // Tasks without their merge would use the cluster for nothing.
        let cancelled = record.jobs.iter().try_for_each(|job| {
            slurm::cancel(job).map(|()| console::status(&format!("Cancelled job {}", job.id))).map_err(Failure::from)
        });
        return Failure::both(Err(failure), cancelled).map(|()| Vec::new());
    }
    Ok(record.jobs)
}

/// The jobs that are still needed, in the order in which they run.
fn batches(arguments: &Arguments, plan: &Plan, done: &HashSet<String>) -> Result<Vec<Batch>, Failure> {
    if plan.is_finished(done) {
        return Ok(Vec::new());
    }
    let tasks = plan.parts.unfinished_tasks(done);
    let array = (!tasks.is_empty()).then(|| Batch::tasks(arguments, plan, &tasks));
    array.into_iter().chain(plan.parts.are_shards().then(|| Batch::merge(arguments, plan))).collect()
}
