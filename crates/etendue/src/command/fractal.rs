//! `etendue fractal`.

use std::path::PathBuf;
use std::sync::atomic::{AtomicU32, Ordering};

use crate::fractal::{Fractal, MAX_ITERATIONS};
use clap::{ValueEnum, value_parser};

use crate::command::failure::Failure;
use crate::command::progress::Meter;
use crate::command::{console, outputs, values};

#[derive(clap::Args)]
pub struct Arguments {
    /// The set to draw
    set: Set,
    /// A picture to write: .png, .jpg, .exr, .pfm or .hdr. May be repeated [default: SET.png]
    #[arg(short, long = "output", value_name = "FILE", value_parser = values::picture_path())]
    outputs: Vec<PathBuf>,
    /// The picture's size
    #[arg(long, value_name = "WxH", default_value = "1600x1200", value_parser = values::size)]
    size: [u32; 2],
    /// The point in the middle [default: -0.65,0 for mandelbrot and 0,0 for julia]
    #[arg(long, alias = "centre", value_name = "RE,IM", allow_hyphen_values = true, value_parser = values::complex)]
    center: Option<[f64; 2]>,
    /// The magnification. At 1, the picture's shorter side spans 3
    #[arg(long, default_value = "1", value_parser = values::positive)]
    zoom: f64,
    /// The constant of the Julia set [default: -0.8,0.156]
    #[arg(short, long, value_name = "RE,IM", allow_hyphen_values = true, value_parser = values::complex)]
    c: Option<[f64; 2]>,
    /// The steps after which a point counts as inside [default: 1000, and 1000 more for each tenfold zoom]
    #[arg(long, value_name = "N", value_parser = value_parser!(u32).range(1..=i64::from(MAX_ITERATIONS)))]
    iterations: Option<u32>,
    /// Colour by whole counts instead of smoothly
    #[arg(long)]
    bands: bool,
    /// Take N x N samples in each pixel
    #[arg(long, value_name = "N", default_value_t = 3, value_parser = value_parser!(u32).range(1..=64))]
    antialias: u32,
}

#[derive(Clone, Copy, ValueEnum)]
enum Set {
    Mandelbrot,
    Julia,
}

pub fn run(arguments: Arguments) -> Result<(), Failure> {
    let Arguments { set, mut outputs, size: [width, height], center, zoom, c, iterations, bands, antialias } =
        arguments;
    let (default_output, default_center, julia) = match (set, c) {
        (Set::Mandelbrot, None) => ("mandelbrot.png", [-0.65, 0.0], None),
        (Set::Mandelbrot, Some(_)) => return Err(Failure::Usage("--c is for julia; --center moves the view".into())),
        (Set::Julia, c) => ("julia.png", [0.0, 0.0], c.or(Some([-0.8, 0.156]))),
    };
    if outputs.is_empty() {
        outputs.push(default_output.into());
    }
    outputs::check(&outputs, &[])?;

    let center = center.unwrap_or(default_center);
    let iterations = iterations.unwrap_or((1000.0 * (1.0 + zoom.log10().max(0.0))) as u32);
    let fractal = Fractal { julia, center, zoom, iterations, smooth: !bands, antialias, width, height };
    if !fractal.is_resolved() {
        return Err(Failure::Usage(format!(
            "at zoom {zoom:e}, 64-bit numbers cannot tell this picture's pixels apart"
        )));
    }
    console::status(&format!("Drawing {width}x{height} with up to {iterations} iterations"));
    let (meter, rows) = (Meter::new("Drawing"), AtomicU32::new(0));
    let picture = fractal.render(|| {
        let done = rows.fetch_add(1, Ordering::Relaxed) + 1;
        meter.update(f64::from(done) / f64::from(height), || format!("{done} rows"));
    });
    drop(meter);
    outputs::write_all(&outputs, |path| picture.save(path))
}
