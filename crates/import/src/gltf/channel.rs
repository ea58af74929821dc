//! One animated property (appendix C of the specification), and the moments at which keyframes must follow it.

use etendue_scene::Interpolation as Way;
use glam::DQuat;

use super::budget::Budget;
use super::fault::{At, Result, require};
use super::json::{AnimationSampler, Element, Interpolation, Path};
use super::store::Store;

/// How far straight pieces may stray from a spline, as a share of its channel's range, or of a unit quaternion.
const TOLERANCE: f64 = 1e-3;
/// The most pieces between two of a spline's keys.
const MOST_PIECES: u32 = 64;

pub struct Channel {
    times: Vec<f32>,
    /// For each time a value or, of a spline, a tangent, a value and a tangent.
    values: Vec<f32>,
    /// The numbers in a value.
    width: usize,
    pub interpolation: Interpolation,
    pub is_constant: bool,
    is_rotation: bool,
}

impl Channel {
    pub fn new(store: &Store, sampler: &AnimationSampler, path: Path) -> Result<Self> {
        let times = store.numbers::<1>(sampler.input, Element::Scalar).at("input")?.into_flattened();
        require(!times.is_empty() && times.is_sorted(), || "input: its times do not rise".into())?;
        let (values, width) = match path {
            Path::Weights => (store.numbers::<1>(sampler.output, Element::Scalar).map(Vec::into_flattened), None),
            Path::Rotation => (store.numbers::<4>(sampler.output, Element::Vec4).map(Vec::into_flattened), Some(4)),
            _ => (store.numbers::<3>(sampler.output, Element::Vec3).map(Vec::into_flattened), Some(3)),
        };
        let (values, interpolation) = (values.at("output")?, sampler.interpolation);
        let rows = times.len() * if interpolation == Interpolation::CubicSpline { 3 } else { 1 };
        let width = width.unwrap_or(values.len() / rows).max(1);
        require(values.len() == rows * width, || {
            format!("output: {} numbers do not fit {} times", values.len(), times.len())
        })?;
        let channel =
            Self { times, values, width, interpolation, is_constant: false, is_rotation: path == Path::Rotation };
        Ok(Self { is_constant: channel.rests(), ..channel })
    }

    fn rests(&self) -> bool {
        let is_flat = |key| [0, 2].iter().all(|side| self.row(3 * key + side).all(|slope| slope == 0.0));
        let is_first = |key| self.key(key).eq(self.key(0)) && (!self.is_spline() || is_flat(key));
        (0..self.times.len()).all(is_first)
    }

    /// The value at a time in seconds. A rotation has length 1.
    pub fn at(&self, time: f64) -> Vec<f64> {
        let next = self.times.partition_point(|&key| f64::from(key) <= time);
        let from = next.saturating_sub(1);
        let value = |key| self.normalized(self.key(key).collect());
        if next == 0 || next == self.times.len() || self.interpolation == Interpolation::Step {
            return value(from);
        }
        let span = f64::from(self.times[next]) - f64::from(self.times[from]);
        let t = (time - f64::from(self.times[from])) / span;
        if !self.is_spline() {
            return self.blend(&value(from), &value(next), t);
        }
        let ease = t * t * (3.0 - 2.0 * t);
        let weights = [1.0 - ease, span * t * (1.0 - t) * (1.0 - t), span * t * t * (t - 1.0), ease];
        let rows = &self.values[(3 * from + 1) * self.width..];
        let number = |n: usize| (0..4).map(|row| weights[row] * f64::from(rows[row * self.width + n])).sum();
        self.normalized((0..self.width).map(number).collect())
    }

    fn is_spline(&self) -> bool {
        self.interpolation == Interpolation::CubicSpline
    }

    fn row(&self, row: usize) -> impl Iterator<Item = f64> {
        self.values[row * self.width..][..self.width].iter().map(|&value| value.into())
    }

    fn key(&self, key: usize) -> impl Iterator<Item = f64> {
        self.row(if self.is_spline() { 3 * key + 1 } else { key })
    }

    fn normalized(&self, value: Vec<f64>) -> Vec<f64> {
        if self.is_rotation { rotation(&value).to_array().into() } else { value }
    }

    fn blend(&self, from: &[f64], to: &[f64], share: f64) -> Vec<f64> {
        if self.is_rotation {
            return rotation(from).slerp(rotation(to), share).normalize().to_array().into();
        }
        from.iter().zip(to).map(|(from, to)| from + (to - from) * share).collect()
    }

    /// Into how many even pieces the time between two keys is cut, given the error that is allowed.
    fn pieces(&self, start: f64, end: f64, tolerance: f64) -> u32 {
        let follows = |from: f64, to: f64| {
            let (first, last) = (self.at(from), self.at(to.next_down()));
            // Keyframes turn the shorter way, which rounding would decide for half a turn.
            let is_clear = !self.is_rotation || rotation(&first).dot(rotation(&last)).abs() > 0.5;
            let is_near = |share: &f64| {
                let (truth, blend) = (self.at(from + (to - from) * share), self.blend(&first, &last, *share));
                truth.iter().zip(blend).all(|(truth, blend)| (truth - blend).abs() <= tolerance)
            };
            is_clear && (!self.is_spline() || [0.25, 0.5, 0.75].iter().all(is_near))
        };
        let edge = |piece: u32, pieces: u32| start + (end - start) * f64::from(piece) / f64::from(pieces);
        let suffice = |&pieces: &u32| (0..pieces).all(|piece| follows(edge(piece, pieces), edge(piece + 1, pieces)));
        (0..MOST_PIECES.ilog2()).map(|power| 1 << power).find(suffice).unwrap_or(MOST_PIECES)
    }

    /// Adds the times between which it is straight, each with whether the value jumps there.
    fn add_corners(&self, corners: &mut Vec<(f64, bool)>, budget: &Budget) -> Result<()> {
        let change = |key| self.key(key).zip(self.key(0)).map(|(value, first)| (value - first).abs());
        let range = if self.is_rotation { 1.0 } else { (0..self.times.len()).flat_map(change).fold(0.0, f64::max) };
        corners.push((self.times[0].into(), false));
        for pair in self.times.windows(2) {
            let [start, end] = [pair[0], pair[1]].map(f64::from);
            let jumps = start == end || self.interpolation == Interpolation::Step;
            let pieces = if jumps { 1 } else { self.pieces(start, end, TOLERANCE * range + 1e-9) };
            budget.spend(pieces as usize, 16 + 4 * self.width)?;
            let inner = (1..pieces).map(|piece| (start + (end - start) * f64::from(piece) / f64::from(pieces), false));
            corners.extend(inner.chain([(end, jumps)]));
        }
        Ok(())
    }
}

/// A unit quaternion from x, y, z and w. Four zeros do not turn.
pub fn rotation(numbers: &[f64]) -> DQuat {
    DQuat::from_vec4(glam::DVec4::from_slice(numbers).normalize_or(glam::DVec4::W))
}

/// The times and interpolations of keyframes that follow all of `channels`.
pub fn moments(channels: &[&Channel], budget: &Budget) -> Result<Vec<(f64, Way)>> {
    let mut corners = Vec::new();
    channels.iter().try_for_each(|channel| channel.add_corners(&mut corners, budget))?;
    corners.sort_by(|a, b| a.0.total_cmp(&b.0));
    // Times within rounding of a frame are taken as that frame, so closer ones might fall together.
    let least_gap = |time: f64| 4e-6 * time.abs() + 1e-7;
    corners.dedup_by(|later, kept| {
        let is_same = later.0 - kept.0 < least_gap(later.0);
        if is_same {
            *kept = (later.0, later.1 || kept.1);
        }
        is_same
    });
    let only_steps = channels.iter().all(|channel| channel.interpolation == Interpolation::Step);
    let mut moments: Vec<(f64, Way)> = Vec::new();
    for (time, jumps) in corners {
        if let Some(last) = moments.last_mut().filter(|_| jumps) {
            // Other channels go on until just before the jump.
            let brink = time - 2.0 * least_gap(time);
            if only_steps || brink - last.0 < least_gap(time) {
                last.1 = Way::Step;
            } else {
                moments.push((brink, Way::Step));
            }
        }
        moments.push((time, Way::Linear));
    }
    Ok(moments)
}
