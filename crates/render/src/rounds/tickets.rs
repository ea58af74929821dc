//! Sorting the tickets of vertices and photons.

use etendue_kernel::round::{Chore, Sorting, Ticket};
use etendue_kernel::{Buffer, SceneView};

use super::rig::{Array, Rig};
use crate::Error;

/// Tickets, and room to sort them.
pub struct Tickets {
    tickets: Array<Ticket>,
    spare: Array<Ticket>,
    counts: Array<u32>,
}

/// What tickets are sorted by, with the number of values that it has.
#[derive(Clone, Copy)]
pub enum Key {
    Path(u32),
    Cell(u32),
}

impl Tickets {
    pub fn new(rig: &mut dyn Rig, capacity: u32) -> Result<Self, Error> {
        let appetite = rig.appetite();
        let counts = Array::new(rig, (appetite.blocks + 1) << appetite.digit_bits)?;
        Ok(Self { tickets: Array::new(rig, capacity)?, spare: Array::new(rig, capacity)?, counts })
    }

    pub fn buffer(&self) -> Buffer<Ticket> {
        self.tickets.buffer()
    }

    /// Sorts the first `count`, keeping the order of equals. Earlier buffers no longer hold them.
    pub fn sort(&mut self, rig: &mut dyn Rig, scene: &SceneView, count: u32, key: Key) -> Result<(), Error> {
        let (appetite, mut scene, Key::Path(values) | Key::Cell(values)) = (rig.appetite(), *scene, key);
        let bits = values.next_power_of_two().ilog2();
        let passes = bits.div_ceil(appetite.digit_bits);
        for pass in 0..passes {
            let digit_bits = bits.div_ceil(passes);
            let (digits, blocks) = (1 << digit_bits, (count >> (digit_bits + 1)).clamp(1, appetite.blocks));
            scene.round.sorting = Sorting {
                from: self.tickets.buffer().truncated(count),
                to: self.spare.buffer(),
                counts: self.counts.buffer(),
                by_cell: matches!(key, Key::Cell(_)),
                shift: pass * digit_bits,
                digits,
                blocks,
            };
            rig.chore(&scene, Chore::CountDigits, blocks)?;
            rig.chore(&scene, Chore::SumBlocks, digits)?;
            rig.chore(&scene, Chore::SumDigits, 1)?;
            rig.chore(&scene, Chore::Distribute, blocks)?;
            std::mem::swap(&mut self.tickets, &mut self.spare);
        }
        Ok(())
    }
}
