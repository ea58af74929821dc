//! Bare rays against Embree: the same triangles and the same rays, on one thread.

mod course;
mod embree;

use std::hint::black_box;
use std::path::{Path, PathBuf};
use std::time::Instant;

use etendue::scene::{Object, Shading, Shape};
use etendue::{Device, Options, Ray, RayBatch, Renderer, Scene};

use self::course::Rays;
use self::embree::{Embree, Packet, Tree};
use crate::Result;

/// The share of rays on which the tracers must agree. The rest graze an edge.
const LEAST_AGREEMENT: f64 = 0.9999;

#[derive(clap::Args)]
pub struct Arguments {
    /// Scene files of any format
    #[arg(required = true)]
    scenes: Vec<PathBuf>,
    /// Embree 4's shared library
    #[arg(long, value_name = "FILE", default_value = "libembree4.so.4")]
    library: PathBuf,
    /// The paths to follow in each scene
    #[arg(long, value_name = "N", default_value_t = 200_000, value_parser = clap::value_parser!(u32).range(1..))]
    paths: u32,
    /// The tracers take so many turns, and the quickest of each counts
    #[arg(long, value_name = "N", default_value_t = 5, value_parser = clap::value_parser!(u32).range(1..))]
    turns: u32,
}

/// One way to trace a list of rays.
struct Entrant<'a> {
    name: &'static str,
    trace: Box<dyn Fn() -> Result<()> + 'a>,
    rays_per_second: f64,
}

/// The outcome for one kind of ray in one scene.
struct Heat {
    ours: f64,
    /// Embree's best rate and how it is reached: with the robust flag, and without.
    theirs: [(f64, &'static str); 2],
    agreement: f64,
}

pub fn run(arguments: &Arguments) -> Result<()> {
    let embree = Embree::load(&arguments.library)?;
    println!("Million rays a second on one thread, against Embree {}\n", embree.version);
    println!("| Scene | Rays | Etendue | Embree, robust | Ratio | Embree, not robust | Ratio | Agreement |");
    println!("|---|---|--:|--:|--:|--:|--:|--:|");
    let scenes: Result<Vec<_>> = arguments.scenes.iter().map(|path| race(path, &embree, arguments)).collect();
    let scenes = scenes?;
    for (kind, name) in ["paths", "shadow"].into_iter().enumerate() {
        let [robust, plain] = [0, 1].map(|build| {
            let logarithms = scenes.iter().map(|heats| (heats[kind].ours / heats[kind].theirs[build].0).ln());
            (logarithms.sum::<f64>() / scenes.len() as f64).exp()
        });
        println!("| Geometric mean | {name} | | | {robust:.2}x | | {plain:.2}x | |");
    }
    if scenes.iter().flatten().any(|heat| heat.agreement < LEAST_AGREEMENT) {
        return Err("the tracers do not agree".into());
    }
    Ok(())
}

fn race(path: &Path, embree: &Embree, arguments: &Arguments) -> Result<[Heat; 2]> {
    let scene = etendue::load(path)?.scene;
    let mesh = course::flatten(&scene);
    if mesh.triangles.is_empty() {
        return Err(format!("{} has no triangles", path.display()).into());
    }
    let trees = [embree.build(&mesh, true)?, embree.build(&mesh, false)?];
    let shape = Shape::Mesh { mesh: mesh.into(), index: 0, shading: Shading::Flat, flip_v: false };
    let options = Options { device: Device::Cpu, threads: Some(1), ..Options::default() };
    let renderer = Renderer::owning(Scene { objects: vec![Object::from(shape)], ..Scene::default() }, &options)?;
    let rays = Rays::new(&scene, &renderer, arguments.paths)?;

    let report = |kind: &str, rays: &[Ray], shadow: bool| -> Result<Heat> {
        let heat = heat(&renderer, &trees, rays, shadow, arguments.turns)?;
        let against = |(rate, way): (f64, &str)| format!("{:.1} ({way}) | {:.2}x", rate / 1e6, heat.ours / rate);
        let (theirs, agreement) = (heat.theirs.map(against).join(" | "), 100.0 * heat.agreement);
        println!("| {} | {kind} | {:.1} | {theirs} | {agreement:.4}% |", name_of(path), heat.ours / 1e6);
        Ok(heat)
    };
    Ok([report("paths", &rays.paths, false)?, report("shadow", &rays.shadows, true)?])
}

fn heat(renderer: &Renderer, trees: &[Tree; 2], rays: &[Ray], shadow: bool, turns: u32) -> Result<Heat> {
    if rays.is_empty() {
        return Err("too few rays meet the scene".into());
    }
    let batch = RayBatch::new(rays)?;
    let (ones, fours, eights, sixteens) = (Packet::all(rays), Packet::all(rays), Packet::all(rays), Packet::all(rays));
    let trace = || {
        if shadow {
            drop(black_box(renderer.blocked(&batch)))
        } else {
            drop(black_box(renderer.distances(&batch)))
        }
        Ok(())
    };
    let mut ours = Entrant { name: "batches", trace: Box::new(trace), rays_per_second: 0.0 };
    let mut theirs = trees.each_ref().map(|tree| {
        [
            Entrant::embree::<1>("single", tree, &ones, shadow),
            Entrant::embree::<4>("by 4", tree, &fours, shadow),
            Entrant::embree::<8>("by 8", tree, &eights, shadow),
            Entrant::embree::<16>("by 16", tree, &sixteens, shadow),
        ]
    });
    // Turns make a drift in the machine's speed fall on all alike.
    for _ in 0..turns {
        for entrant in theirs.iter_mut().flatten().chain([&mut ours]) {
            let start = Instant::now();
            (entrant.trace)()?;
            entrant.rays_per_second = entrant.rays_per_second.max(rays.len() as f64 / start.elapsed().as_secs_f64());
        }
    }

    let ends = trees[0].trace(&ones, shadow)?;
    let agreed = if shadow {
        renderer.blocked(&batch).into_iter().zip(ends).filter(|&(blocked, end)| blocked == (end < 0.0)).count()
    } else {
        let is_close = |a: f32, b: f32, ray: &Ray| a == b || (a - b).abs() <= 1e-4 * (a.min(b) + ray.origin.length());
        renderer.distances(&batch).into_iter().zip(ends).zip(rays).filter(|&((a, b), ray)| is_close(a, b, ray)).count()
    };
    let best = |ways: [Entrant; 4]| {
        ways.map(|way| (way.rays_per_second, way.name))
            .into_iter()
            .fold((0.0, ""), |a, b| if b.0 > a.0 { b } else { a })
    };
    Ok(Heat { ours: ours.rays_per_second, theirs: theirs.map(best), agreement: agreed as f64 / rays.len() as f64 })
}

impl<'a> Entrant<'a> {
    fn embree<const N: usize>(name: &'static str, tree: &'a Tree, packets: &'a [Packet<N>], shadow: bool) -> Self {
        Self { name, trace: Box::new(move || tree.trace(packets, shadow).map(drop)), rays_per_second: 0.0 }
    }
}

/// A file that is just called `scene` goes by its folder's name.
fn name_of(path: &Path) -> String {
    let folder = path.parent().and_then(Path::file_name);
    path.file_stem().filter(|stem| *stem != "scene").or(folder).unwrap_or_default().to_string_lossy().into_owned()
}
