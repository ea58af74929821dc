//! Emitters that have no shape.

use etendue_scene::{Color, Environment, Falloff, Layout, Light};
use glam::{Affine2, DAffine3, DVec3, Vec2};

use super::Builder;
use super::plugin::Plugin;
use super::texture::{Role, remapped};
use crate::Error;

const FLIP_U: Affine2 = Affine2::from_cols(Vec2::NEG_X, Vec2::Y, Vec2::X);

impl<'a> Builder<'a> {
    pub(super) fn emitter(&mut self, plugin: &'a Plugin) -> Result<(), Error> {
        plugin.pass_over(&["sampling_weight", "mis_compensation", "cache"]);
        // A light is in the medium around it.
        self.only_child(plugin, "medium")?;
        let to_world = plugin.transform("to_world")?;
        let light = match plugin.kind.as_str() {
            "point" => Light::Point {
                position: to_world.transform_point3(plugin.vector("position")?.unwrap_or_default()).as_vec3(),
                intensity: self.strength(plugin, "intensity")?,
                keyframes: Vec::new(),
            },
            "directional" => Light::Directional {
                direction: to_world
                    .transform_vector3(plugin.vector("direction")?.unwrap_or(DVec3::Z))
                    .normalize_or_zero()
                    .as_vec3(),
                irradiance: self.strength(plugin, "irradiance")?,
                keyframes: Vec::new(),
            },
            "spot" => self.spot(plugin, to_world)?,
            "sunsky" | "sky" | "sun" => return self.daylight(plugin),
            "constant" => {
                let radiance = self.strength(plugin, "radiance")?;
                return self.environment(plugin, Environment { radiance, ..Environment::default() });
            }
            "envmap" => {
                let radiance = Color::grey(plugin.float("scale")?.unwrap_or(1.0));
                let image = Some(self.file(plugin)?);
                let (layout, transform) = (Some(Layout::LatLong), to_world.into());
                return self.environment(
                    plugin,
                    Environment { radiance, image, layout, rows_on_poles: true, transform, ..Environment::default() },
                );
            }
            // One that a shape refers to by its id.
            "area" if plugin.id.is_some() => return Ok(()),
            "area" => return Err(plugin.location.error("an `area` emitter must be inside a <shape>")),
            _ => {
                return Err(plugin.unsupported(&[
                    "area",
                    "point",
                    "spot",
                    "directional",
                    "constant",
                    "envmap",
                    "sunsky",
                    "sky",
                    "sun",
                ]));
            }
        };
        self.origins.push(["lights"], &plugin.location);
        self.scene.lights.push(light);
        Ok(())
    }

    fn strength(&mut self, plugin: &'a Plugin, name: &str) -> Result<Color, Error> {
        Ok(self.color(plugin, name, Role::Emission)?.unwrap_or(Color::grey(1.0)))
    }

    fn spot(&mut self, plugin: &'a Plugin, to_world: DAffine3) -> Result<Light, Error> {
        // Mitsuba's u runs along local x, ours along z × y.
        let uv_map = if to_world.matrix3.determinant() < 0.0 { Affine2::IDENTITY } else { FLIP_U };
        let texture = plugin.get("texture").map(|texture| self.texture_of(texture, Role::Emission)).transpose()?;
        let angle = plugin.float("cutoff_angle")?.unwrap_or(20.0);
        Ok(Light::Spot {
            position: to_world.translation.as_vec3(),
            direction: to_world.z_axis.normalize_or_zero().as_vec3(),
            intensity: self.strength(plugin, "intensity")?,
            angle,
            inner_angle: plugin.float("beam_width")?.map(|inner| inner.min(angle)),
            falloff: Falloff::Linear,
            texture: texture.map(|texture| remapped(texture, uv_map)),
            up: to_world.y_axis.normalize_or_zero().as_vec3(),
            keyframes: Vec::new(),
        })
    }

    pub(super) fn environment(&mut self, plugin: &Plugin, environment: Environment) -> Result<(), Error> {
        if let Some(first) = self.origins.take(["environment"]) {
            return Err(plugin.location.error(format!("a scene has one environment, and there is one at {first}")));
        }
        self.origins.push(["environment"], &plugin.location);
        self.scene.environment = Some(environment);
        Ok(())
    }
}
