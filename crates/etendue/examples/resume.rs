//! Shows progress, cancels half way, and goes on from the checkpoint.

use std::ops::ControlFlow;

use etendue::{Checkpointing, Limit, Options, Picture, Renderer, Session, Stop};

fn main() -> Result<(), etendue::Error> {
    let mut scene = etendue::load("scenes/cornell.toml")?.scene;
    (scene.film.width, scene.film.height) = (200, 200);
    let renderer = Renderer::new(&scene, &Options::default())?;

    for cancel_at in [0.5, f64::INFINITY] {
        let mut session = Session::new(&renderer, Limit::Spp(16))?;
        session.keep_checkpoint(Checkpointing { resume: true, ..Checkpointing::new("cornell.checkpoint") })?;
        let state = session.advance(&|progress| {
            eprint!("\r{:3.0}% ", 100.0 * progress.fraction);
            if progress.fraction > cancel_at { ControlFlow::Break(Stop::Now) } else { ControlFlow::Continue(()) }
        })?;
        println!("{state:?} at {} spp", session.film().spp());
        Picture::from(session.film()).save("resumed.png")?;
        session.take_failure().map_or(Ok(()), Err)?;
    }
    Ok(())
}
