//! The study's numbers as CSV, one row for each render.

use std::io::{self, Write};

use super::measure::{Measurement, Outcome};

const HEADER: [&str; 10] =
    ["variant", "settings", "budget_share", "spp", "seconds", "rays", "mse", "relative_mse", "psnr", "flip"];

pub fn write(outcomes: &[Outcome], file: impl Write) -> io::Result<()> {
    let mut sheet = csv::Writer::from_writer(file);
    sheet.write_record(HEADER)?;
    for Outcome { label, settings, measurements, .. } in outcomes {
        for Measurement { budget_share, spp, seconds, rays, metrics } in measurements {
            let psnr = metrics.psnr.is_finite().then_some(metrics.psnr);
            let errors = (metrics.mse, metrics.relative_mse, psnr, metrics.flip);
            sheet.serialize((as_text(label), as_text(settings), budget_share, spp, seconds, rays, errors))?;
        }
    }
    sheet.flush()
}

/// A spreadsheet runs a cell that starts like a formula, unless an apostrophe leads it. Where lists are separated by
/// semicolons, a cell may also start after one of those.
fn as_text(text: &str) -> String {
    let defuse = |part: &str| {
        let is_formula = part.trim_start_matches([' ', '"']).starts_with(['=', '+', '-', '@', '\t', '\r']);
        if is_formula { format!("'{part}") } else { part.to_owned() }
    };
    text.split_inclusive([';', '\t', '\r', '\n']).map(defuse).collect()
}
