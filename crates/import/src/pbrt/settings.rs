//! Filters, samplers and integrators.

use etendue_scene::{Film, Filter, Integrator, Method, SamplePattern, Sampler, Scene};

use super::Builder;
use super::statement::Statement;
use crate::Error;

const DEFAULT_DEPTH: u32 = 5;
const DEFAULT_SAMPLES: u32 = 16;

pub fn defaults(is_v3: bool) -> Scene {
    let filter = if is_v3 { Filter::Box } else { Filter::Gaussian };
    Scene {
        film: Film { width: 1280, height: 720, filter, ..Film::default() },
        sampler: Sampler { spp: DEFAULT_SAMPLES, ..Sampler::default() },
        integrator: Integrator { max_bounces: Some(DEFAULT_DEPTH), ..Integrator::default() },
        ..Scene::default()
    }
}

impl Builder<'_> {
    pub(super) fn filter(&mut self, statement: &Statement) -> Result<(), Error> {
        let radius = |default| {
            let [x, y] = [["xradius", "xwidth"], ["yradius", "ywidth"]].map(|names| statement.either(&names));
            Ok::<_, Error>((statement.float(x, default)? + statement.float(y, default)?) / 2.0)
        };
        let (filter, radius, usual_radius) = match statement.kind.as_str() {
            "box" => (Filter::Box, radius(0.5)?, 0.5),
            "triangle" => (Filter::Tent, radius(2.0)?, 1.0),
            "gaussian" => {
                let deviation = statement.float("sigma", (2.0 * statement.float("alpha", 2.0)?).sqrt().recip())?;
                // Cut off well within its deviation, the bell is a parabola, whose own is its radius over √5.
                let widest = radius(if self.is_v3 { 2.0 } else { 1.5 })? / 5.0_f32.sqrt();
                (Filter::Gaussian, 4.0 * deviation.min(widest), 2.0)
            }
            "mitchell" | "sinc" => {
                statement.pass_over_all();
                self.report.approximate(statement, "a tent");
                (Filter::Tent, 1.0, 1.0)
            }
            _ => return Err(statement.unsupported(&["box", "triangle", "gaussian", "mitchell", "sinc"])),
        };
        // A radius at its default is left out, so that it goes with the filter if the user chooses another.
        (self.scene.film.filter, self.scene.film.filter_radius) = (filter, (radius != usual_radius).then_some(radius));
        self.report.warn_of_unread(statement);
        Ok(())
    }

    /// A sampler decides only the noise, so all but `stratified` get Sobol points without a word.
    pub(super) fn sampler(&mut self, statement: &Statement) -> Result<(), Error> {
        self.report.origins.push(["sampler"], &statement.location);
        let (pattern, spp) = if statement.kind == "stratified" {
            (SamplePattern::Stratified, statement.count("xsamples", 4)?.saturating_mul(statement.count("ysamples", 4)?))
        } else {
            (SamplePattern::Sobol, statement.count("pixelsamples", DEFAULT_SAMPLES)?)
        };
        let spp = self.setup.passes.unwrap_or(spp);
        self.scene.sampler = Sampler { pattern, spp, seed: statement.count("seed", 0)?.into() };
        Ok(())
    }

    /// Its other parameters steer sampling alone.
    pub(super) fn integrator(&mut self, statement: &Statement) -> Result<(), Error> {
        self.report.origins.push(["integrator"], &statement.location);
        let integrator = &mut self.scene.integrator;
        integrator.max_bounces = Some(statement.count("maxdepth", DEFAULT_DEPTH)?);
        integrator.method = match statement.kind.as_str() {
            "path" | "volpath" | "simplepath" | "simplevolpath" | "randomwalk" => Method::Path,
            "lightpath" => Method::Light,
            "bdpt" => Method::Bdpt,
            "mlt" => Method::Mlt,
            "sppm" => Method::Sppm,
            "ambientocclusion" => {
                integrator.distance = statement.optional_float("maxdistance")?;
                Method::AmbientOcclusion
            }
            "directlighting" | "whitted" => {
                self.report.approximate(statement, "`distributed`, which adds glossy reflections");
                Method::Distributed
            }
            _ => {
                self.report.approximate(statement, "path tracing");
                Method::Path
            }
        };
        self.setup.passes = match integrator.method {
            Method::Mlt => Some(statement.count("mutationsperpixel", 100)?),
            Method::Sppm if self.is_v3 => {
                Some(statement.count(statement.either(&["iterations", "numiterations"]), 64)?)
            }
            _ => None,
        };
        self.scene.sampler.spp = self.setup.passes.unwrap_or(self.scene.sampler.spp);
        if statement.boolean("regularize", false)? {
            self.report.warn(&statement.location, "`regularize` is ignored: sharp caustics are not blurred");
        }
        Ok(())
    }
}
