//! Where a device's splats land.

use etendue_kernel::round::Splats;

use super::Plan;
use super::rig::{Array, Rig};
use crate::Error;
use crate::film::PixelOrder;
use crate::schedule::Schedule;

/// The sums of splats. All rigs of one device can share it.
pub struct Canvas {
    low: Array<u64>,
    high: Array<u64>,
    order: PixelOrder,
}

impl Canvas {
    pub fn new(rig: &mut dyn Rig, plan: &Plan) -> Result<Self, Error> {
        let len = 3 * plan.splat_layers() * plan.order.len();
        Ok(Self { low: Array::new(rig, len)?, high: Array::new(rig, len)?, order: plan.order })
    }

    pub fn splats(&self) -> Splats {
        let PixelOrder { width, height, corner, .. } = self.order;
        Splats { low: self.low.buffer(), high: self.high.buffer(), width, height, corner }
    }

    /// Adds the sums to the film, once no rig splats any more.
    pub fn deliver(self, rig: &mut dyn Rig, schedule: &Schedule) -> Result<(), Error> {
        let (low, high) = (self.low.read(rig, u32::MAX)?, self.high.read(rig, u32::MAX)?);
        let sums = low.into_iter().zip(high).map(|(low, high)| u128::from(high) << 64 | u128::from(low));
        schedule.with_sums(|film| film.splats.add(sums));
        Ok(())
    }
}
