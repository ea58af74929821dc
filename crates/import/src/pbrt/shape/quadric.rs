//! Quadrics: curves that are turned about z, with u around it and v along the curve.

use std::f32::consts::{PI, TAU};

use etendue_scene::{Mesh, Shape};
use glam::{DAffine3, DVec3, Quat, Vec3};

use super::mesh::add_grid;
use crate::Error;
use crate::pbrt::statement::Statement;

pub const KINDS: [&str; 6] = ["sphere", "disk", "cylinder", "cone", "paraboloid", "hyperboloid"];

/// The outline of a tessellated sphere strays by 0.03% of its radius.
const CUTS_A_TURN: f32 = 128.0;

pub struct Quadric {
    profile: Profile,
    /// How far it is turned, from 0 to 1.
    turns: f32,
}

#[derive(Clone, Copy)]
enum Profile {
    /// Between two angles from +z.
    Arc {
        radius: f32,
        from: f32,
        to: f32,
    },
    Line(Vec3, Vec3),
    /// Between two heights. It has its radius at the second.
    Parabola {
        radius: f32,
        from: f32,
        to: f32,
    },
}

impl Quadric {
    /// Nothing for a shape of another kind.
    pub fn read(statement: &Statement) -> Result<Option<Self>, Error> {
        if !KINDS.contains(&statement.kind.as_str()) {
            return Ok(None);
        }
        let radius = statement.float("radius", 1.0)?.abs();
        let heights = |low, high| {
            let (first, second) = (statement.float("zmin", low)?, statement.float("zmax", high)?);
            Ok::<_, Error>([first.min(second), first.max(second)])
        };
        let at = |radius, height| Vec3::new(radius, 0.0, height);
        let profile = match statement.kind.as_str() {
            "sphere" => {
                let [from, to] = heights(-radius, radius)?.map(|z| (z / radius.max(1e-30)).clamp(-1.0, 1.0).acos());
                Profile::Arc { radius, from, to }
            }
            "disk" => {
                let height = statement.float("height", 0.0)?;
                Profile::Line(at(radius, height), at(statement.float("innerradius", 0.0)?, height))
            }
            "cylinder" => heights(-1.0, 1.0).map(|[low, high]| Profile::Line(at(radius, low), at(radius, high)))?,
            "cone" => Profile::Line(at(radius, 0.0), at(0.0, statement.float("height", 1.0)?)),
            "paraboloid" => heights(0.0, 1.0).map(|[from, to]| Profile::Parabola { radius, from, to })?,
            _ => {
                let (first, second) = (statement.point("p1", DVec3::ZERO)?, statement.point("p2", DVec3::ONE)?);
                Profile::Line(first.as_vec3(), second.as_vec3())
            }
        };
        Ok(Some(Self { profile, turns: (statement.float("phimax", 360.0)? / 360.0).clamp(0.0, 1.0) }))
    }

    /// The native shape that it is, if any, and the map that gives that pbrt's place and UV.
    pub fn exact(&self) -> Option<(Shape, DAffine3)> {
        let is_upright = |start: Vec3, end: Vec3| start.y == 0.0 && end.y == 0.0 && start.x > 0.0;
        match self.profile {
            _ if self.turns < 1.0 => None,
            Profile::Arc { radius, from, to } if radius == 0.0 || from - to >= PI - 1e-6 => {
                Some((Shape::Sphere { center: Vec3::ZERO, radius }, DAffine3::from_scale(DVec3::new(1.0, 1.0, -1.0))))
            }
            Profile::Line(rim, centre) if is_upright(rim, centre) && centre == rim.with_x(0.0) => {
                Some((Shape::Disk { radius: rim.x }, DAffine3::from_translation(centre.as_dvec3())))
            }
            Profile::Line(start, end) if is_upright(start, end) && start.x == end.x && start.z < end.z => {
                let shape = Shape::Cylinder { start: start.with_x(0.0), end: end.with_x(0.0), radius: start.x };
                Some((shape, DAffine3::IDENTITY))
            }
            _ => None,
        }
    }

    /// What a shape from [`exact`](Self::exact) is under its map.
    pub fn of(shape: &Shape) -> Option<Self> {
        let profile = match *shape {
            Shape::Sphere { radius, .. } => Profile::Arc { radius, from: PI, to: 0.0 },
            Shape::Disk { radius } => Profile::Line(Vec3::X * radius, Vec3::ZERO),
            Shape::Cylinder { start, end, radius } => Profile::Line(start.with_x(radius), end.with_x(radius)),
            _ => return None,
        };
        Some(Self { profile, turns: 1.0 })
    }

    pub fn tessellate(&self) -> Mesh {
        let rows = match self.profile {
            Profile::Arc { from, to, .. } => (from - to) / TAU * CUTS_A_TURN,
            Profile::Line(start, end) if start.y == 0.0 && end.y == 0.0 && start.x == end.x => 1.0,
            // Rows keep u from shearing where the radius changes.
            _ => CUTS_A_TURN / 8.0,
        };
        let mut mesh = Mesh::default();
        add_grid(&mut mesh, [self.turns * CUTS_A_TURN, rows].map(|cuts| cuts.ceil().max(1.0) as u32), |uv| {
            let (point, tangent) = self.profile.at(uv.y);
            let around = Vec3::Z.cross(point).normalize_or(Vec3::Y);
            let turn = Quat::from_rotation_z((uv.x * self.turns).fract() * TAU);
            let position = (turn * point.with_z(0.0)).with_z(point.z);
            (position, Some(turn * around.cross(tangent).normalize_or_zero()), uv)
        });
        mesh
    }
}

impl Profile {
    /// The point at v, and the direction in which it goes on.
    fn at(self, v: f32) -> (Vec3, Vec3) {
        match self {
            Self::Arc { radius, from, to } => {
                let (sin, cos) = (from * (1.0 - v) + to * v).sin_cos();
                (Vec3::new(sin.max(0.0), 0.0, cos) * radius, Vec3::new(-cos, 0.0, sin))
            }
            Self::Line(start, end) => (start.lerp(end, v), end - start),
            Self::Parabola { radius, from, to } => {
                let height = from + (to - from) * v;
                let share = (height / to).clamp(0.0, 1.0).sqrt();
                (Vec3::new(radius * share, 0.0, height), Vec3::new(radius, 0.0, 2.0 * to * share))
            }
        }
    }
}
