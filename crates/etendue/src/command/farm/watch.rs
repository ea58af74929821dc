//! Following the jobs until they have ended, and saying how they did.

use std::collections::{BTreeMap, HashSet};
use std::thread;
use std::time::{Duration, Instant};

use super::folder::{DONE, MERGE, SLURM_LOG, TASK};
use super::plan::Plan;
use super::slurm::{self, Entry, Job};
use crate::command::failure::Failure;
use crate::command::progress::Meter;
use crate::command::{console, interrupt};

/// A cluster's controller serves many people, so the questions thin out.
const SHORTEST_PAUSE: Duration = Duration::from_millis(250);
const LONGEST_PAUSE: Duration = Duration::from_secs(30);
/// Long enough for a controller to be restarted.
const LONGEST_SILENCE: Duration = Duration::from_secs(600);
/// More failed tasks than this are counted, not described.
const MOST_DESCRIBED: usize = 10;

/// The last that Slurm said of each task, and of the merge under `None`. It forgets a job minutes after its end.
type States = BTreeMap<Option<u32>, String>;

pub fn follow(plan: &Plan, jobs: &[Job]) -> Result<(), Failure> {
    let (start, mut answered, mut states) = (Instant::now(), Instant::now(), States::new());
    let (mut meter, mut has_started) = (None, false);
    loop {
        match slurm::entries(jobs) {
            _ if interrupt::requested() => {
                drop(meter);
                console::warn(&how_to_return(jobs));
                return Err(Failure::Interrupted);
            }
            Err(error) if answered.elapsed() > LONGEST_SILENCE => {
                return Err(Failure::error(format!("{error}\n{}", how_to_return(jobs))));
            }
            Err(error) => console::warn(&format!("{error}; trying again")),
            Ok(entries) => {
                answered = Instant::now();
                let ended = entries.iter().filter(|entry| entry.has_ended());
                states.extend(ended.map(|entry| (entry.task, entry.state.clone())));
                let done = plan.folder.stems(DONE)?;
                let live = Vec::from_iter(entries.into_iter().filter(|entry| !entry.has_ended()));
                if live.is_empty() || cancel_hopeless_merge(plan, jobs, &live, &states, &done)? {
                    drop(meter);
                    return conclude(plan, &states, &done);
                }
                let fraction = fraction(plan, &live, &done);
                // The wait in the queue says nothing of the time that is left.
                if !has_started && live.iter().any(|entry| entry.state == "RUNNING") {
                    (meter, has_started) = (None, true);
                }
                let meter = meter.get_or_insert_with(|| Meter::new("Farm").starting_at(fraction));
                meter.update(fraction, || summary(plan, &live, &done));
            }
        }
        let wake = Instant::now() + (start.elapsed() / 20).clamp(SHORTEST_PAUSE, LONGEST_PAUSE);
        while Instant::now() < wake && !interrupt::requested() {
            thread::sleep(SHORTEST_PAUSE / 5);
        }
    }
}

pub fn how_to_return(jobs: &[Job]) -> String {
    format!("the jobs go on: the same command follows them, and `{}` ends them", slurm::cancel_command(jobs))
}

/// As in `3 of 8 shards finished, 4 running, 1 pending (Resources)`.
pub fn summary(plan: &Plan, live: &[Entry], done: &HashSet<String>) -> String {
    let mut counts = BTreeMap::<String, usize>::new();
    let has_tasks = live.iter().any(|entry| entry.task.is_some());
    for entry in live.iter().filter(|entry| entry.task.is_some() == has_tasks) {
        let reason = if entry.reason == "None" { String::new() } else { format!(" ({})", entry.reason) };
        *counts.entry(entry.state.to_lowercase() + &reason).or_default() += 1;
    }
    let finished = format!("{} of {} {}s finished", finished(done), plan.parts.count(), plan.parts.kind);
    counts.into_iter().fold(finished, |text, (state, count)| {
        if has_tasks { format!("{text}, {count} {state}") } else { format!("{text}, the merge {state}") }
    })
}

fn finished(done: &HashSet<String>) -> usize {
    done.len() - usize::from(done.contains(MERGE))
}

fn fraction(plan: &Plan, live: &[Entry], done: &HashSet<String>) -> f64 {
    let running = live.iter().filter(|entry| entry.state == "RUNNING").filter_map(|entry| entry.task);
    let logs = running.filter_map(|task| plan.folder.tail(&format!("{TASK}-{task}")));
    let under_way: f64 = logs.filter_map(|log| fraction_in(&log)).sum();
    ((finished(done) as f64 + under_way) / plan.parts.count() as f64).min(1.0)
}

/// How far a task is with its part, if its log ends in a line of a [`Meter`].
fn fraction_in(log: &str) -> Option<f64> {
    let (before, _) = log.lines().last()?.split_once("%, ")?;
    Some(f64::from(before.rsplit(' ').next()?.parse::<u8>().ok()?) / 100.0)
}

/// It might wait for hours in the queue, only to find that a shard is missing.
fn cancel_hopeless_merge(
    plan: &Plan,
    jobs: &[Job],
    live: &[Entry],
    states: &States,
    done: &HashSet<String>,
) -> Result<bool, Failure> {
    let [Entry { task: None, job, .. }] = live else { return Ok(false) };
    // Tasks that are cancelled while they wait leave no state of their own.
    let has_failed = |task: &u32| states.get(&Some(*task)).is_none_or(|state| state != "COMPLETED");
    if !plan.parts.unfinished_tasks(done).iter().any(has_failed) {
        return Ok(false);
    }
    jobs.iter().filter(|merge| merge.id == *job).try_for_each(slurm::cancel)?;
    Ok(true)
}

fn conclude(plan: &Plan, states: &States, done: &HashSet<String>) -> Result<(), Failure> {
    if plan.is_finished(done) {
        announce(plan);
        return Ok(());
    }
    let tasks = plan.parts.unfinished_tasks(done);
    let describe = |&task: &u32| {
        let left = slurm::array(&plan.parts.left_to(task, done), None);
        let what = format!("task {task} did not finish {} {left}", plan.parts.kind);
        failure(plan, what, states.get(&Some(task)), &format!("{TASK}-{task}"))
    };
    let mut errors = Vec::from_iter(tasks.iter().take(MOST_DESCRIBED).map(describe));
    match tasks.get(MOST_DESCRIBED..) {
        _ if tasks.is_empty() => {
            errors.push(failure(plan, "the merge did not finish".into(), states.get(&None), MERGE))
        }
        Some(more @ [_, ..]) => errors.push(format!("nor did tasks {}", slurm::array(more, None))),
        _ => {}
    }
    errors.push(format!("{}; the same command goes on from there", summary(plan, &[], done)));
    Err(Failure::Errors(errors))
}

/// With the log's path, and its last error or its last lines.
fn failure(plan: &Plan, what: String, state: Option<&String>, stem: &str) -> String {
    let what = what + &state.map_or(String::new(), |state| format!(" ({state})"));
    let Some(log) = plan.folder.tail(stem) else {
        let path = plan.folder.path().join(SLURM_LOG);
        return format!("{what}. It never started, or its node does not see the work folder; see {}", path.display());
    };
    let lines = Vec::from_iter(log.lines());
    let last_error = lines.iter().rposition(|line| line.starts_with("error: "));
    let shown = lines[last_error.unwrap_or(lines.len().saturating_sub(3))..].iter().take(3);
    shown.fold(format!("{what}. From {}:", plan.folder.file(stem, "log").display()), |text, line| {
        format!("{text}\n    {line}")
    })
}

/// Names the finished pictures.
pub fn announce(plan: &Plan) {
    let (first, last) = plan.parts.numbers.clone().into_inner();
    if plan.parts.are_shards() {
        plan.files(None).iter().for_each(|path| console::status(&format!("Finished {}", path.display())));
    } else {
        for (first, last) in plan.files(Some(first)).iter().zip(plan.files(Some(last))) {
            console::status(&format!("Finished {} to {}", first.display(), last.display()));
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn progress_is_read_from_the_last_line_only() {
        assert_eq!(fraction_in("Starting frame 3\nFrame 3 of 3..3  25%, 16 spp, 30 s left\n"), Some(0.25));
        assert_eq!(fraction_in("Frame 3 of 3..3  99%, 63 spp\nStarting frame 7\n"), None);
    }
}
