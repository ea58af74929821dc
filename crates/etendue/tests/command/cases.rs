//! The scenes with known answers in tests/cases.

use std::collections::BTreeMap;

use serde::Deserialize;

use crate::support::{Folder, case, cases, mean};

/// What the renderer can do. A run is checked if its integrator, its `--set` pairs and its entry's need are all here,
/// the pairs with or without their value.
const SUPPORTED: &[&str] = &[
    "path",
    "direct",
    "whitted",
    "distributed",
    "light",
    "bdpt",
    "mlt",
    "photon",
    "sppm",
    "vcm",
    "participating media",
    "integrator.nee",
    "integrator.hemisphere",
    "integrator.shadow_rays",
    "integrator.mis",
    "integrator.light_selection",
    "sampler.type",
    "pbrt files",
    "OBJ scenes with MTL",
    "glTF files",
];

#[derive(Deserialize)]
struct Entry {
    file: String,
    needs: Option<String>,
    runs: Option<Vec<String>>,
    spp: Option<u32>,
    mean: Option<f64>,
    region: Option<[f64; 4]>,
    tolerance: Option<f64>,
    error: Option<String>,
    same_as: Option<String>,
}

fn is_supported(entry: &Entry, run: &str) -> bool {
    let features = run.split(' ').take(1).chain(run.split(' ').filter(|word| word.contains('=')));
    let key = |feature: &str| feature.split('=').next().is_some_and(|key| SUPPORTED.contains(&key));
    features.chain(entry.needs.as_deref()).all(|feature| SUPPORTED.contains(&feature) || key(feature))
}

fn check(entry: &Entry, run: &str) -> Result<(), String> {
    let folder = Folder::new();
    let flags = format!("-o out.exr --stats stats.json --device cpu --spp {}", entry.spp.unwrap_or(256));
    let flags = if entry.same_as.is_some() { flags + " --size 32x32" } else { flags };
    let output = folder.run(&format!("render {} {flags} --integrator {run}", case(&entry.file))).get_output().clone();
    let message = String::from_utf8_lossy(&output.stderr);
    match (&entry.error, output.status.code()) {
        (Some(text), Some(1)) if message.contains(text) && folder.files().is_empty() => return Ok(()),
        (None, Some(0)) => {}
        _ => return Err(format!("{}: {message}", output.status)),
    }
    if folder.json("stats.json")["non_finite_samples"] != 0 {
        return Err("non-finite samples".into());
    }

    let picture = folder.picture("out.exr");
    if let Some(clean) = &entry.same_as {
        folder.succeed(&format!("render {} {flags} --integrator {run}", case(clean)));
        let clean = folder.picture("out.exr");
        let pairs = picture.pixels().as_flattened().iter().zip(clean.pixels().as_flattened());
        let difference =
            pairs.map(|(a, b)| (a - b).abs()).sum::<f32>() / clean.pixels().as_flattened().iter().sum::<f32>();
        return if difference < 0.01 { Ok(()) } else { Err(format!("it differs from the clean file by {difference}")) };
    }
    let [left, top, right, bottom] = entry.region.unwrap_or([0.0, 0.0, 1.0, 1.0]);
    let span = |from: f64, to: f64, size: u32| (from * f64::from(size)) as usize..(to * f64::from(size)) as usize;
    let rows: Vec<_> = picture.pixels().chunks(picture.width() as usize).collect();
    let region = rows[span(top, bottom, picture.height())].iter();
    let found = mean(region.flat_map(|row| &row[span(left, right, picture.width())]));
    let expected = entry.mean.ok_or("only `mean`, `same_as` and `error` are checked here")?;
    let is_near = |value: &f64| (value - expected).abs() <= entry.tolerance.unwrap_or(0.01) * expected + 1e-7;
    if found.iter().all(is_near) { Ok(()) } else { Err(format!("the mean is {found:?}, not {expected}")) }
}

#[test]
fn every_supported_run_gives_its_known_answer() {
    let suite: BTreeMap<String, Entry> =
        toml::from_str(&std::fs::read_to_string(cases().join("suite.toml")).unwrap()).unwrap();
    let (mut checked, mut failures) = (0, Vec::new());
    for (name, entry) in &suite {
        for run in entry.runs.as_deref().unwrap_or(&["path".into()]).iter().filter(|run| is_supported(entry, run)) {
            failures.extend(check(entry, run).err().map(|failure| format!("{name} [{run}]: {failure}")));
            checked += 1;
        }
    }
    assert!(failures.is_empty(), "{}", failures.join("\n"));
    assert!(checked >= 44, "only {checked} runs were checked");
}
