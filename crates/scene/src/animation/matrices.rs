//! Interpolating matrices by their translation, rotation and stretch (Shoemake and Duff 1992, "Matrix Animation and
//! Polar Decomposition"). The rotation is taken from the columns, so that one which follows a scale is found exactly.

use glam::{DAffine3, DMat3, DQuat, DVec3};

use super::curve::Curve;

/// Blends a map for each of the curve's values. The rotation takes the shorter way from each to the next.
pub fn blend<T>(curve: &Curve<T>, maps: &[DAffine3]) -> DAffine3 {
    let rotations = rotations(maps, curve.from);
    let mut turns = vec![[0.0; 3]];
    let mut total = DVec3::ZERO;
    for pair in rotations.windows(2) {
        let turn = pair[1] * pair[0].inverse();
        total += if turn.w < 0.0 { -turn } else { turn }.to_scaled_axis();
        turns.push(total.into());
    }
    let turn = DQuat::from_scaled_axis(DVec3::from(curve.blend(&turns)) - DVec3::from(turns[curve.from]));

    let stretch = |(map, rotation): (&DAffine3, &DQuat)| DMat3::from_quat(rotation.inverse()) * map.matrix3;
    let stretches: Vec<_> = maps.iter().zip(&rotations).map(|pair| stretch(pair).to_cols_array()).collect();
    let translations: Vec<_> = maps.iter().map(|map| map.translation.into()).collect();
    DAffine3::from_mat3_translation(
        DMat3::from_quat(turn * rotations[curve.from]) * DMat3::from_cols_array(&curve.blend(&stretches)),
        curve.blend(&translations).into(),
    )
}

fn rotations(maps: &[DAffine3], from: usize) -> Vec<DQuat> {
    // A map that shrinks space to a line or a point has no rotation of its own.
    let reference = maps[from..].iter().chain(maps).find_map(|map| axes(map.matrix3)).unwrap_or(DMat3::IDENTITY);
    let mirrors = |axes: &DMat3| axes.determinant() < 0.0;
    let all: Vec<DMat3> = maps.iter().map(|map| axes(map.matrix3).unwrap_or(reference)).collect();
    // Mirroring counts as a negative scale of one axis: that which is most reversed where mirroring sets in or ends.
    let reversed = all
        .windows(2)
        .find(|pair| mirrors(&pair[0]) != mirrors(&pair[1]))
        .map_or(0, |pair| DVec3::from([0, 1, 2].map(|axis| pair[0].col(axis).dot(pair[1].col(axis)))).min_position());
    let rotation = |mut axes: DMat3| {
        if mirrors(&axes) {
            *axes.col_mut(reversed) *= -1.0;
        }
        DQuat::from_mat3(&axes).normalize()
    };
    all.into_iter().map(rotation).collect()
}

/// The columns, made square to each other and of length 1, if two of them span a plane.
fn axes(matrix: DMat3) -> Option<DMat3> {
    (0..3).find_map(|first| {
        let [second, third] = [(first + 1) % 3, (first + 2) % 3];
        let along = matrix.col(first).try_normalize()?;
        let normal = along.cross(matrix.col(second).try_normalize()?);
        let normal = (normal.length() > 1e-9).then(|| normal.normalize())?;
        let mut axes = DMat3::ZERO;
        *axes.col_mut(first) = along;
        *axes.col_mut(second) = normal.cross(along);
        *axes.col_mut(third) = if normal.dot(matrix.col(third)) < 0.0 { -normal } else { normal };
        Some(axes)
    })
}
