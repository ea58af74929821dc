//! A map of texture coordinates is a list of steps, the first acting first.

use glam::{Affine2, Vec2};
use schemars::JsonSchema;
use serde::{Deserialize, Deserializer, Serialize, Serializer};

use super::{one_or_each, one_or_list};

use crate::native::schema;

#[derive(Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
#[schemars(rename = "UvStep")]
pub enum Step {
    Translate(#[schemars(with = "[f32; 2]")] Vec2),
    Scale(
        #[schemars(with = "schema::OneOrEach<2>")]
        #[serde(deserialize_with = "one_or_each::<_, _, f32, 2>")]
        Vec2,
    ),
    Rotate(f32),
    /// The first two rows.
    Matrix([[f32; 3]; 2]),
}

pub fn serialize<S: Serializer>(map: &Affine2, serializer: S) -> Result<S::Ok, S::Error> {
    let [a, d, b, e, c, f] = map.to_cols_array();
    serializer.collect_seq((*map != Affine2::IDENTITY).then_some(Step::Matrix([[a, b, c], [d, e, f]])))
}

pub fn deserialize<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Affine2, D::Error> {
    let maps = one_or_list(deserializer)?.into_iter().map(|step| match step {
        Step::Translate(offset) => Affine2::from_translation(offset),
        Step::Scale(factors) => Affine2::from_scale(factors),
        Step::Rotate(angle) => Affine2::from_angle(angle.to_radians()),
        Step::Matrix([[a, b, c], [d, e, f]]) => Affine2::from_cols_array(&[a, d, b, e, c, f]),
    });
    Ok(maps.fold(Affine2::IDENTITY, |earlier, later| later * earlier))
}
