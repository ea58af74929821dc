//! Affine maps.

use glam::{DAffine3, DMat4, DQuat, DVec3};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::native::{forms, schema};

/// An affine map. It keeps the steps that it was written as, but equals any other with the same matrix.
#[derive(Clone, Debug, Default, Serialize, Deserialize, JsonSchema)]
#[serde(transparent)]
pub struct Transform(
    #[schemars(with = "schema::OneOrList<Step>")]
    #[serde(deserialize_with = "forms::one_or_list")]
    Vec<Step>,
);

impl Transform {
    /// The map as one matrix.
    pub fn matrix(&self) -> DAffine3 {
        self.0.iter().map(Step::matrix).reduce(|earlier, later| later * earlier).unwrap_or_default()
    }

    /// A scale, a rotation and a translation, as steps that keyframes interpolate each by itself.
    pub fn from_parts(scale: DVec3, rotation: DQuat, translation: DVec3) -> Self {
        Self(vec![Step::Scale(scale), DAffine3::from_quat(rotation).into(), Step::Translate(translation)])
    }

    /// Its steps, followed by those of `later`.
    pub fn then(mut self, later: Self) -> Self {
        self.0.extend(later.0);
        self
    }

    pub(crate) fn of(steps: Vec<Step>) -> Self {
        Self(steps)
    }

    pub(crate) fn steps(&self) -> &[Step] {
        &self.0
    }

    pub(crate) fn is_empty(&self) -> bool {
        self.0.is_empty()
    }
}

impl From<DAffine3> for Transform {
    fn from(matrix: DAffine3) -> Self {
        if matrix == DAffine3::IDENTITY {
            return Self::default();
        }
        Self(vec![matrix.into()])
    }
}

impl From<DAffine3> for Step {
    fn from(matrix: DAffine3) -> Self {
        Self::Matrix([0, 1, 2].map(|row| DMat4::from(matrix).row(row).to_array()))
    }
}

impl PartialEq for Transform {
    fn eq(&self, other: &Self) -> bool {
        self.matrix() == other.matrix()
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case", deny_unknown_fields)]
pub(crate) enum Step {
    Translate(#[schemars(with = "[f64; 3]")] DVec3),
    Scale(
        #[schemars(with = "schema::OneOrEach<3>")]
        #[serde(deserialize_with = "forms::one_or_each::<_, _, f64, 3>")]
        DVec3,
    ),
    /// Counter-clockwise as seen from the tip of the axis.
    Rotate {
        #[schemars(with = "[f64; 3]")]
        axis: DVec3,
        angle: f64,
    },
    RotateX(f64),
    RotateY(f64),
    RotateZ(f64),
    /// Moves the origin to `from`, with +z towards `to` and +y towards `up`.
    LookAt {
        #[serde(default)]
        #[schemars(with = "[f64; 3]")]
        from: DVec3,
        #[serde(default)]
        #[schemars(with = "[f64; 3]")]
        to: DVec3,
        #[schemars(with = "Option<[f64; 3]>")]
        up: Option<DVec3>,
    },
    /// The first three rows.
    Matrix(
        #[schemars(with = "schema::Matrix")]
        #[serde(deserialize_with = "forms::matrix")]
        [[f64; 4]; 3],
    ),
}

impl Step {
    /// A step that has no meaning gives NaN, which validation reports.
    pub(crate) fn matrix(&self) -> DAffine3 {
        match *self {
            Self::Translate(offset) => DAffine3::from_translation(offset),
            Self::Scale(factors) => DAffine3::from_scale(factors),
            Self::Rotate { axis, angle } => DAffine3::from_axis_angle(axis / axis.length(), angle.to_radians()),
            Self::RotateX(angle) => DAffine3::from_rotation_x(angle.to_radians()),
            Self::RotateY(angle) => DAffine3::from_rotation_y(angle.to_radians()),
            Self::RotateZ(angle) => DAffine3::from_rotation_z(angle.to_radians()),
            Self::LookAt { from, to, up } => {
                let z = (to - from) / from.distance(to);
                let x = match up {
                    Some(up) => up.cross(z).normalize_or(DVec3::NAN),
                    None => DVec3::Y.cross(z).normalize_or(DVec3::X),
                };
                DAffine3::from_cols(x, z.cross(x), z, from)
            }
            Self::Matrix([a, b, c]) => {
                DAffine3::from_mat4(DMat4::from_cols_array_2d(&[a, b, c, [0.0, 0.0, 0.0, 1.0]]).transpose())
            }
        }
    }
}
