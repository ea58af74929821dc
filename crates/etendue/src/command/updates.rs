//! The flags that rewrite the pictures as a render goes.

use crate::{Film, Pace};

use crate::command::values;

#[derive(clap::Args)]
#[command(next_help_heading = "Long renders")]
pub struct Updates {
    /// How often the pictures are rewritten: as in 30s, 5min or 64spp, or never [default: as checkpoints]
    #[arg(long, value_name = "INTERVAL", value_parser = interval)]
    update_every: Option<Interval>,
    /// Also keep each update, with its sample count after its name
    #[arg(long)]
    pub series: bool,
}

#[derive(Clone, Copy)]
enum Interval {
    Seconds(f64),
    Spp(u32),
}

impl Updates {
    /// When they are due by the clock.
    pub fn pace(&self, film: &Film) -> Pace {
        match self.update_every {
            Some(Interval::Seconds(seconds)) => Pace::every(seconds),
            Some(Interval::Spp(_)) => Pace::every(f64::INFINITY),
            None => Pace::for_files(u64::from(film.width()) * u64::from(film.height())),
        }
    }

    /// The samples between them, if they go by those.
    pub fn spp(&self) -> Option<u32> {
        if let Some(Interval::Spp(spp)) = self.update_every { Some(spp) } else { None }
    }
}

fn interval(text: &str) -> Result<Interval, &'static str> {
    let text = text.to_ascii_lowercase();
    let number = text.trim_end_matches(|letter: char| letter.is_ascii_alphabetic());
    let seconds = |unit: f64| values::seconds(number.trim()).ok().map(|count| Interval::Seconds(count * unit));
    let interval = match &text[number.len()..] {
        "never" if number.is_empty() => Some(Interval::Seconds(f64::INFINITY)),
        "spp" => number.trim().parse().ok().filter(|&spp| spp > 0).map(Interval::Spp),
        "s" => seconds(1.0),
        "min" => seconds(60.0),
        "h" => seconds(3600.0),
        _ => None,
    };
    interval.ok_or("expected a time or a sample count with its unit, as in 30s, 5min, 1h or 64spp; or never")
}
