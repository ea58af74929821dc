//! The `etendue` command.

mod checkpoints;
mod compare;
mod completions;
mod console;
mod convert;
mod devices;
mod failure;
mod farm;
mod fractal;
mod frames;
mod info;
mod interrupt;
mod job;
mod merge;
mod outputs;
mod pictures;
mod progress;
mod pyramid;
mod render;
mod sequence;
mod settings;
mod stats;
mod study;
mod take;
mod trace_pixel;
mod updates;
mod values;
mod view;

use clap::{CommandFactory, Parser, Subcommand, value_parser};

use failure::Failure;

/// A fast physically based Monte Carlo renderer.
#[derive(Parser)]
#[command(name = "etendue", version, max_term_width = 110)]
struct Arguments {
    #[command(subcommand)]
    command: Command,
    /// Use this many threads [default: one for each core]
    #[arg(long, global = true, help_heading = "General", value_name = "N", value_parser = value_parser!(u16).range(1..=4096))]
    threads: Option<u16>,
    /// Print only warnings and errors
    #[arg(short, long, global = true, help_heading = "General")]
    quiet: bool,
}

#[derive(Subcommand)]
enum Command {
    /// Render a scene
    Render(Box<render::Arguments>),
    /// Join the shards of a render into its picture
    Merge(merge::Arguments),
    /// Spread a render over a Slurm cluster
    Farm(Box<farm::Arguments>),
    /// Explore a scene in the browser, and see each edit of its files
    View(view::interactive::Arguments),
    /// Describe a scene and its acceleration structure
    Info(info::Arguments),
    /// Write a scene of any format as a native one, with its meshes and textures
    Convert(convert::Arguments),
    /// Print the JSON Schema of the native format, for editors
    Schema,
    /// Measure a picture's error against a reference
    Compare(compare::Arguments),
    /// Render a scene in several ways, and compare them on a web page
    Study(study::Arguments),
    /// Draw the Mandelbrot set or a Julia set
    Fractal(fractal::Arguments),
    /// List the devices that can render, and why others cannot
    Devices,
    /// Print a script that makes a shell complete subcommands and flags
    Completions {
        /// The shell
        shell: clap_complete::Shell,
    },
}

/// Runs the command, once in a process, and gives its exit status. The Python package calls this too.
pub fn main(words: impl IntoIterator<Item = std::ffi::OsString>) -> u8 {
    run(Arguments::parse_from(words)).map_or_else(Failure::report, |()| 0)
}

fn run(arguments: Arguments) -> Result<(), Failure> {
    interrupt::install()?;
    console::set_quiet(arguments.quiet);
    rayon::ThreadPoolBuilder::new().num_threads(arguments.threads.map_or(0, usize::from)).build_global()?;
    match arguments.command {
        Command::Render(arguments) => render::run(*arguments),
        Command::Merge(arguments) => merge::run(arguments),
        Command::Farm(arguments) => farm::run(*arguments),
        Command::View(arguments) => view::interactive::run(arguments),
        Command::Info(arguments) => info::run(arguments),
        Command::Convert(arguments) => convert::run(arguments),
        Command::Schema => console::result(&format!("{:#}", crate::Scene::schema())),
        Command::Compare(arguments) => compare::run(arguments),
        Command::Study(arguments) => study::run(arguments),
        Command::Fractal(arguments) => fractal::run(arguments),
        Command::Devices => devices::run(),
        Command::Completions { shell } => completions::run(shell, Arguments::command()),
    }
}
