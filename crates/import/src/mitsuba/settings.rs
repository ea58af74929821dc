//! Films, filters, samplers and integrators.

use etendue_scene::{Film, Filter, Method, SamplePattern};

use super::Builder;
use super::plugin::Plugin;
use crate::Error;

pub const DEFAULT_SAMPLES: u32 = 4;

impl<'a> Builder<'a> {
    pub(super) fn film(&mut self, plugin: &'a Plugin) -> Result<(), Error> {
        self.origins.insert(["film"].into(), plugin.location.clone());
        let width = plugin.integer("width")?.unwrap_or(768);
        let height = plugin.integer("height")?.unwrap_or(576);
        let whole = [("crop_offset_x", 0), ("crop_offset_y", 0), ("crop_width", width), ("crop_height", height)];
        for (name, whole) in whole {
            if plugin.integer(name)?.is_some_and(|given: u32| given != whole) {
                self.warn(&plugin.location, "the crop window is ignored: the whole film is rendered");
            }
        }
        let (filter, filter_radius) = match self.only_child(plugin, "rfilter")? {
            Some(filter) => self.filter(filter)?,
            None => (Filter::Gaussian, None),
        };
        self.scene.film = Film { width, height, filter, filter_radius };
        if plugin.text("pixel_format")?.is_some_and(|format| !format.eq_ignore_ascii_case("rgb")) {
            self.warn(&plugin.location, "`pixel_format` is ignored: the picture is RGB");
        }
        // The name of the output file decides its format, and samples always reach past the border.
        plugin.pass_over(&["file_format", "component_format", "banner", "attach_log"]);
        plugin.pass_over(&["sample_border", "high_quality_edges", "compensate"]);
        if plugin.kind != "hdrfilm" {
            self.stand_in(plugin, "`hdrfilm`");
        }
        Ok(())
    }

    fn filter(&mut self, plugin: &Plugin) -> Result<(Filter, Option<f32>), Error> {
        // A radius at its default is left out, so that it goes with the filter if the user chooses another.
        let unless = |name, default: f32| plugin.float(name).map(|given| given.filter(|&given| given != default));
        Ok(match plugin.kind.as_str() {
            "box" => (Filter::Box, unless("radius", 0.5)?),
            "tent" => (Filter::Tent, unless("radius", 1.0)?),
            "gaussian" => (Filter::Gaussian, unless("stddev", 0.5)?.map(|deviation| 4.0 * deviation)),
            "mitchell" | "catmullrom" | "lanczos" => {
                self.stand_in(plugin, "`tent`");
                (Filter::Tent, None)
            }
            _ => return Err(plugin.unsupported(&["box", "tent", "gaussian", "mitchell", "catmullrom", "lanczos"])),
        })
    }

    pub(super) fn sampler(&mut self, plugin: &Plugin) -> Result<(), Error> {
        self.origins.insert(["sampler"].into(), plugin.location.clone());
        self.scene.sampler.spp = plugin.integer("sample_count")?.unwrap_or(DEFAULT_SAMPLES);
        self.scene.sampler.seed = plugin.integer("seed")?.unwrap_or(0);
        match plugin.kind.as_str() {
            "independent" | "sobol" => {}
            "stratified" if plugin.boolean("jitter")? != Some(false) => {
                plugin.pass_over(&["dimension"]);
                self.scene.sampler.pattern = SamplePattern::Stratified;
            }
            _ => self.stand_in(plugin, "Sobol samples"),
        }
        Ok(())
    }

    pub(super) fn integrator(&mut self, plugin: &'a Plugin) -> Result<(), Error> {
        if let Some(inner) = self.document.children(plugin, Some("integrator")).next() {
            self.stand_in(plugin, "the integrator inside it");
            return self.nested(plugin, |builder| builder.integrator(inner));
        }
        plugin.pass_over(&["rr_depth", "block_size", "samples_per_pass", "timeout", "use_spectral_mis"]);
        plugin.pass_over(&["shading_samples", "emitter_samples", "bsdf_samples"]);
        // Mitsuba counts a path's segments.
        let segments = if plugin.kind == "direct" { 2 } else { plugin.integer::<i32>("max_depth")?.unwrap_or(-1) };
        if segments == 0 {
            self.warn(&plugin.location, "a `max_depth` of 0 is drawn as 1, which shows the emitters");
        }
        self.scene.integrator.max_bounces = u32::try_from(segments).ok().map(|segments| segments.saturating_sub(1));
        self.scene.integrator.hide_emitters = plugin.boolean("hide_emitters")?.unwrap_or(false);
        match plugin.kind.as_str() {
            "path" | "volpath" | "volpathmis" | "volpath_simple" => {}
            "direct" => self.scene.integrator.method = Method::Direct,
            "depth" => (self.scene.integrator.method, self.scene.integrator.distance) = (Method::Depth, Some(1.0)),
            _ => self.stand_in(plugin, "path tracing"),
        }
        Ok(())
    }

    fn stand_in(&mut self, plugin: &Plugin, replacement: &str) {
        plugin.pass_over_all();
        self.warn(&plugin.location, format!("{plugin} is replaced by {replacement}"));
    }
}
