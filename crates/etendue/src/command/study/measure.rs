//! Renders a variant at growing budgets, and measures each picture's error.

use crate::compare::{Comparison, DEFAULT_PIXELS_PER_DEGREE, ErrorMap, Metrics, Range};
use crate::{Limit, Picture};
use serde::Serialize;

use super::page::Embedded;
use super::variant::Variant;
use crate::command::failure::Failure;
use crate::command::job::{self, Job};

/// The budget is halved this many times for the earlier points of a curve.
const HALVINGS: i32 = 5;

/// What came of one variant.
#[derive(Serialize)]
pub struct Outcome {
    pub label: String,
    pub settings: String,
    /// From the least budget to the whole.
    pub measurements: Vec<Measurement>,
    layers: Layers,
}

#[derive(Serialize)]
pub struct Measurement {
    pub budget_share: f64,
    pub spp: u32,
    pub seconds: f64,
    pub rays: u64,
    #[serde(flatten)]
    pub metrics: Metrics,
}

#[derive(Serialize)]
struct Layers {
    picture: Embedded,
    flip: Embedded,
    relative: Embedded,
}

/// `limit` times `factor`, with at least one sample.
pub fn scaled(limit: Limit, factor: f64) -> Limit {
    match limit {
        Limit::Spp(spp) => Limit::Spp((f64::from(spp) * factor).max(1.0) as u32),
        Limit::Seconds(seconds) => Limit::Seconds(seconds * factor),
    }
}

/// Gives `None` if a signal came first.
pub fn measure(job: &Job, variant: &Variant, limit: Limit, reference: &Picture) -> Result<Option<Outcome>, Failure> {
    let shares = (0..=HALVINGS).rev().map(|halvings| 0.5_f64.powi(halvings));
    let shares = shares.filter(|share| !matches!(limit, Limit::Spp(spp) if f64::from(spp) * share < 1.0));
    let (mut measurements, mut layers) = (Vec::new(), None);
    for budget_share in shares {
        let limit = scaled(limit, budget_share);
        let (film, seconds) = job.render(&format!("Rendering for {}", job::describe(limit)), limit)?;
        if film.interrupted() {
            break;
        }
        let picture = Picture::from(&film).shown(job.display);
        let comparison = Comparison::new(&picture, reference, Range::Hdr, DEFAULT_PIXELS_PER_DEGREE)?;
        let (spp, rays, metrics) = (film.spp(), film.rays(), comparison.metrics());
        // Times that are too short for two samples all give the same picture.
        measurements.pop_if(|last: &mut Measurement| last.spp == spp);
        measurements.push(Measurement { budget_share, spp, seconds, rays, metrics });
        if budget_share == 1.0 {
            layers = Some(Layers {
                picture: Embedded::new(&picture)?,
                flip: Embedded::new(&comparison.heat_map(ErrorMap::Flip))?,
                relative: Embedded::new(&comparison.heat_map(ErrorMap::Relative))?,
            });
        }
    }
    let Variant { label, settings, .. } = variant.clone();
    Ok(layers.map(|layers| Outcome { label, settings, measurements, layers }))
}
