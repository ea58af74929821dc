//! The cells, which divide as lessons fill them.

use bytemuck::Zeroable;
use etendue_kernel::guiding::{Fork, Place, Split};
use rayon::prelude::*;

use super::cell::Cell;
use super::report::{Finding, Report};

/// Every vertex pays for the deepest cell.
const MOST_DEPTH: u32 = 18;

#[derive(Clone, Debug)]
pub struct Tree {
    /// Each split, then its near side, then its far side. [`Split::NONE`] stands for the next cell.
    pub splits: Vec<Split>,
    pub cells: Vec<Cell>,
}

impl Default for Tree {
    fn default() -> Self {
        Self { splits: vec![Split::NONE], cells: vec![Cell::zeroed()] }
    }
}

impl Tree {
    /// Takes in a lesson, after which there have been so many `paths`.
    pub fn learn(&mut self, reports: &[Report], paths: u32) {
        // Cells grow both in number and in what each has seen.
        let capacity = 8.0 * (paths as f32).sqrt();
        let grow = |findings: &mut Vec<Finding>, (number, cell): (usize, &Cell)| {
            findings.clear();
            reports.iter().for_each(|report| findings.extend_from_slice(report.of_cell(number)));
            let mut grown = Self { splits: Vec::new(), cells: Vec::new() };
            grown.grow(*cell, findings, capacity);
            grown
        };
        let mut grown = self.cells.par_iter().enumerate().map_init(Vec::new, grow).collect::<Vec<_>>().into_iter();
        self.cells.clear();
        for split in std::mem::take(&mut self.splits) {
            match (split == Split::NONE).then(|| grown.next()).flatten() {
                Some(mut part) => {
                    self.splits.append(&mut part.splits);
                    self.cells.append(&mut part.cells);
                }
                None => self.splits.push(split),
            }
        }
    }

    /// Adds what becomes of a cell.
    fn grow(&mut self, mut cell: Cell, findings: &mut [Finding], capacity: f32) {
        let is_full = cell.seen + findings.len() as f32 > capacity && findings.len() >= 16 && cell.depth < MOST_DEPTH;
        let Some(split) = is_full.then(|| choose_split(findings)).flatten() else {
            cell.learn(findings);
            self.splits.push(Split::NONE);
            return self.cells.push(cell);
        };
        let mut near = 0;
        for at in 0..findings.len() {
            findings.swap(near, at);
            near += usize::from(!split.is_passed(&findings[near].place));
        }
        self.splits.push(split);
        for side in <[_; 2]>::from(findings.split_at_mut(near)) {
            self.grow(cell.half(), side, capacity);
        }
    }

    /// For each entry, where its far side starts, or its cell's number; nothing if the entries are no tree.
    pub fn links(&self) -> Option<Vec<u32>> {
        let (mut links, mut open, mut cells) = (vec![0; self.splits.len()], Vec::new(), 0);
        for (at, &split) in self.splits.iter().enumerate() {
            if split != Split::NONE {
                open.push(at);
                continue;
            }
            (links[at], cells) = (cells, cells + 1);
            match open.pop() {
                Some(parent) => links[parent] = at as u32 + 1,
                None => return (at + 1 == links.len() && cells as usize == self.cells.len()).then_some(links),
            }
        }
        None
    }

    /// The kernel's form, and its levels.
    pub fn forks(&self) -> (Vec<Fork>, u32) {
        let links = self.links().expect("it is checked when it is read");
        let side = |at: usize, is_far: bool| match self.splits[at] {
            Split::NONE => at,
            _ if is_far => links[at] as usize,
            _ => at + 1,
        };
        let (mut forks, mut waiting, mut levels) = (Vec::new(), vec![(0, 0)], 0);
        while let Some(&(at, level)) = waiting.get(forks.len()) {
            if self.splits[at] == Split::NONE {
                forks.push(Fork::of_cell(forks.len() as u32, links[at]));
                continue;
            }
            let mut entries = [at; 15];
            (1..15).for_each(|entry| entries[entry] = side(entries[(entry - 1) / 2], entry % 2 == 0));
            forks.push(Fork {
                splits: std::array::from_fn(|entry| self.splits[entries[entry]]),
                first: waiting.len() as u32,
            });
            waiting.extend(entries[7..].iter().map(|&at| (at, level + 1)));
            levels = level + 1;
        }
        (forks, levels)
    }
}

/// Parts vertices that face or scatter differently, and otherwise halves them along their widest axis.
fn choose_split(findings: &[Finding]) -> Option<Split> {
    const MOST: usize = 64;
    let spread = |axis: u32| {
        let some = findings.iter().step_by(findings.len().div_ceil(MOST));
        let mut values: Vec<f32> = some.map(|finding| finding.place.along(axis)).collect();
        values.sort_unstable_by(f32::total_cmp);
        let at = |eighths: usize| values[values.len() * eighths / 8];
        (at(7) - at(1), Split::new(axis, if axis < 3 { at(4) } else { at(1).midpoint(at(7)) }))
    };
    // Where more than an eighth are nearly mirrors among matte ones, or face more than a right angle away from others.
    let widest = |axes: std::ops::Range<u32>| axes.map(spread).max_by(|a, b| a.0.total_cmp(&b.0));
    let unlike = |axes, least| widest(axes).filter(|(width, _)| *width > least);
    let (_, split) = unlike(6..Place::AXES, 0.8).or_else(|| unlike(3..6, 1.1)).or_else(|| unlike(0..3, 0.0))?;
    Some(split)
}
