//! Participating media.

use std::rc::Rc;

use etendue_scene::{Color, Grid, Medium, Object, VACUUM, Volume, VolumeEdge, VolumeFilter};
use glam::{DAffine3, DVec3, Vec3};

use super::names::{Definition, Space};
use super::statement::Statement;
use super::{Builder, presets};
use crate::text::quote;
use crate::{Error, Location};

/// The keys of the media inside and outside, unless both are vacuum.
#[derive(Clone, Default)]
pub struct Sides(Option<Rc<[String; 2]>>);

impl Sides {
    pub fn outside(&self) -> String {
        self.0.as_ref().map_or(VACUUM.into(), |sides| sides[1].clone())
    }

    /// A surface with one medium on both sides is no boundary, but light from it must start in that medium.
    pub fn apply(&self, object: &mut Object) {
        if let Some([inside, outside]) = self.0.as_deref()
            && (inside != outside || object.emission.is_some())
        {
            (object.interior, object.exterior) = (Some(inside.clone()), Some(outside.clone()));
        }
    }
}

fn key_of(name: &str) -> String {
    match name {
        "" => VACUUM.into(),
        VACUUM => format!("{VACUUM} medium"),
        _ => name.into(),
    }
}

impl Builder<'_> {
    pub(super) fn medium_sides(&mut self, names: [String; 2], location: &Location) -> Sides {
        for name in names.iter().filter(|name| !name.is_empty()) {
            self.uses.media.entry(name.clone()).or_insert_with(|| location.clone());
        }
        Sides(names.iter().any(|name| !name.is_empty()).then(|| Rc::new(names.map(|name| key_of(&name)))))
    }

    pub(super) fn build_media(&mut self) -> Result<(), Error> {
        for (name, location) in std::mem::take(&mut self.uses.media) {
            let definition = self.names.definitions[self.names.require(Space::Medium, &name, &location)?].clone();
            let medium = self.medium(&definition)?;
            self.report.warn_of_unread(&definition.statement);
            self.report.origins.push(["media", &key_of(&name)], &definition.statement.location);
            self.scene.media.insert(key_of(&name), medium);
        }
        Ok(())
    }

    fn medium(&mut self, Definition { statement, to_world, .. }: &Definition) -> Result<Medium, Error> {
        let anisotropy = statement.float("g", 0.0)?.clamp(-0.99, 0.99);
        let scale = statement.float("scale", 1.0)?;
        if let Some(glow) = statement.get("Le").or(statement.get("temperature")) {
            statement.pass_over(&["temperature", "Lescale", "temperatureoffset", "temperaturecutoff"]);
            statement.pass_over(&["temperaturescale"]);
            self.report.warn(&glow.location, "a medium's own light is not drawn");
        }
        let density = match statement.kind.as_str() {
            "homogeneous" => None,
            "uniformgrid" | "heterogeneous" => {
                let values = statement.floats::<1>("density")?.iter().map(|[value]| value.max(0.0));
                Some(volume(statement, *to_world, 1, values.collect(), VolumeEdge::Zero)?)
            }
            "rgbgrid" => {
                return Ok(Medium { extinction: Color::grey(scale), anisotropy, ..rgb_grid(statement, *to_world)? });
            }
            _ => return Err(statement.unsupported(&["homogeneous", "uniformgrid", "rgbgrid", "heterogeneous"])),
        };
        let [scattering, absorption] = self.coefficients(statement)?.map(|sigma| sigma.max(Vec3::ZERO));
        let extinction = Color(((scattering + absorption) * scale).into());
        Ok(Medium { extinction, albedo: Color(albedo(scattering, absorption)), anisotropy, density, albedo_map: None })
    }

    /// Scattering and absorption.
    fn coefficients(&mut self, statement: &Statement) -> Result<[Vec3; 2], Error> {
        let name = statement.text("preset")?.or(self.is_v3.then_some("Wholemilk"));
        let preset =
            name.map(|name| presets::medium(name).ok_or_else(|| format!("there is no preset {}", quote(name))));
        match preset.transpose().map_err(|cause| statement.location.error(cause))? {
            Some(preset) if !self.is_v3 => Ok(preset),
            defaults => {
                let [scattering, absorption] = defaults.unwrap_or([Vec3::ONE; 2]);
                Ok([self.color(statement, "sigma_s", scattering)?, self.color(statement, "sigma_a", absorption)?])
            }
        }
    }
}

fn albedo(scattering: Vec3, absorption: Vec3) -> [f32; 3] {
    (scattering / (scattering + absorption).max(Vec3::splat(f32::MIN_POSITIVE))).into()
}

/// A coefficient that has no grid is 1.
fn rgb_grid(statement: &Statement, to_world: DAffine3) -> Result<Medium, Error> {
    let grids = [statement.floats::<3>("sigma_s")?, statement.floats("sigma_a")?];
    let count = grids[0].len().max(grids[1].len());
    if grids.iter().any(|grid| !grid.is_empty() && grid.len() != count) {
        return Err(statement.needs("as many `sigma_a` as `sigma_s`"));
    }
    let sigmas = |voxel| grids.map(|grid| grid.get(voxel).map_or(Vec3::ONE, |rgb| Vec3::from(*rgb).max(Vec3::ZERO)));
    let voxels = (0..count).map(sigmas);
    let extinction = voxels.clone().flat_map(|[scattering, absorption]| (scattering + absorption).to_array());
    // An empty voxel's albedo still blends into its neighbours', so it gets that of the whole.
    let [scattering, absorption] =
        voxels.clone().fold([Vec3::ZERO; 2], |sum, voxel| [sum[0] + voxel[0], sum[1] + voxel[1]]);
    let overall = albedo(scattering, absorption);
    let albedos = voxels.flat_map(|[s, a]| if s + a == Vec3::ZERO { overall } else { albedo(s, a) });
    Ok(Medium {
        albedo: Color::grey(1.0),
        density: Some(volume(statement, to_world, 3, extinction.collect(), VolumeEdge::Zero)?),
        albedo_map: Some(volume(statement, to_world, 3, albedos.collect(), VolumeEdge::Clamp)?),
        ..Medium::default()
    })
}

fn volume(
    statement: &Statement,
    to_world: DAffine3,
    channels: u32,
    values: Vec<f32>,
    edge: VolumeEdge,
) -> Result<Volume, Error> {
    let size = [statement.count("nx", 1)?, statement.count("ny", 1)?, statement.count("nz", 1)?];
    let (first, second) = (statement.point("p0", DVec3::ZERO)?, statement.point("p1", DVec3::ONE)?);
    let to_box = DAffine3::from_translation(first.min(second)) * DAffine3::from_scale((second - first).abs());
    let grid = Grid { size, channels, values }.into();
    Ok(Volume { grid, transform: (to_world * to_box).into(), filter: VolumeFilter::Trilinear, edge })
}
