//! `etendue info`.

use std::path::PathBuf;

use crate::scene::{Accelerator, Structure};
use crate::{Summary, scene};
use serde_json::json;

use crate::command::console;
use crate::command::failure::Failure;
use crate::command::job::{Job, Source};
use crate::command::settings::Settings;

#[derive(clap::Args)]
pub struct Arguments {
    /// A scene file
    scene: PathBuf,
    /// Print JSON
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    settings: Settings,
}

pub fn run(arguments: Arguments) -> Result<(), Failure> {
    let source = Source::load(&arguments.scene, arguments.settings.request())?;
    let (files, mut warnings) = (source.files.clone(), source.warnings.clone());
    let (accelerator, cameras) = (source.scene.accelerator, source.cameras.clone());
    let job = source.compile(arguments.settings.device)?;
    warnings.extend_from_slice(&job.renderer.summary().warnings);
    console::result(&if arguments.json {
        as_json(&job, accelerator, &cameras, &files, &warnings)
    } else {
        as_text(&job, accelerator, &cameras, &files)
    })
}

fn as_json(
    job: &Job,
    accelerator: Accelerator,
    cameras: &[Option<String>],
    files: &[PathBuf],
    warnings: &[String],
) -> String {
    let summary @ Summary { tree, .. } = job.renderer.summary();
    let report = json!({
        "cameras": cameras,
        "film": job.film,
        "sampler": job.sampler,
        "integrator": job.integrator,
        "accelerator": accelerator,
        "triangles": summary.triangles,
        "stored_triangles": summary.stored_triangles,
        "quadrics": summary.quadrics,
        "instances": summary.instances,
        "lights": summary.lights,
        "bounds": summary.bounds,
        "bytes": summary.bytes,
        "tree": {
            "kind": tree.kind,
            "nodes": tree.nodes,
            "leaves": tree.leaves,
            "depth": tree.depth,
            "sah_cost": tree.sah_cost,
            "bytes": tree.bytes,
            "build_seconds": tree.build_seconds,
        },
        "device": job.renderer.device().kind,
        "load_seconds": job.load_seconds,
        "build_seconds": job.build_seconds,
        "files": files.iter().map(|path| path.to_string_lossy()).collect::<Vec<_>>(),
        "warnings": warnings,
    });
    format!("{report:#}")
}

fn as_text(job: &Job, accelerator: Accelerator, cameras: &[Option<String>], files: &[PathBuf]) -> String {
    let summary @ Summary { tree, .. } = job.renderer.summary();
    let (scene::Film { width, height, filter, .. }, sampler) = (&job.film, &job.sampler);
    let bounces = job.integrator.max_bounces.map_or("no limit on".into(), |limit| format!("at most {limit}"));
    let kind = match accelerator.structure {
        Structure::Kdtree => format!("{} ({})", tree.kind, name(accelerator.split)),
        _ => tree.kind.to_owned(),
    };
    let label = |(index, name): (usize, &Option<String>)| {
        name.as_ref().map_or(format!("{index} (unnamed)"), |name| format!("{index} {name:?}"))
    };
    let cameras: Vec<String> = cameras.iter().enumerate().map(label).collect();
    let megabytes = |bytes: u64| format!("{:.1} MB", bytes as f64 / 1e6);
    let rows = [
        ("picture", format!("{width}x{height}, {} filter", name(filter))),
        ("cameras", if cameras.is_empty() { "none".into() } else { cameras.join(", ") }),
        ("samples", format!("{} spp, {}, seed {}", sampler.spp, name(sampler.pattern), sampler.seed)),
        ("integrator", format!("{}, {bounces} bounces", name(job.integrator.method))),
        ("triangles", format!("{} ({} stored)", summary.triangles, summary.stored_triangles)),
        ("quadrics", summary.quadrics.to_string()),
        ("instances", summary.instances.to_string()),
        ("lights", summary.lights.to_string()),
        ("bounds", summary.bounds.map_or("none".into(), |[low, high]| format!("{low:?} to {high:?}"))),
        ("files", files.len().to_string()),
        ("tree", format!("{kind}: {} nodes, {} leaves, depth {}", tree.nodes, tree.leaves, tree.depth)),
        ("SAH cost", format!("{:.2}", tree.sah_cost)),
        ("memory", format!("{} for the scene, {} for the tree", megabytes(summary.bytes), megabytes(tree.bytes))),
        ("loading", format!("{:.3} s", job.load_seconds)),
        ("building", format!("{:.3} s, of which the tree took {:.3} s", job.build_seconds, tree.build_seconds)),
        ("device", job.renderer.device().description.clone()),
    ];
    console::table(&rows.map(|(title, text)| [title.to_owned(), text]))
}

/// What the native format calls a choice.
fn name(choice: impl serde::Serialize) -> String {
    json!(choice).as_str().unwrap_or_default().to_owned()
}
