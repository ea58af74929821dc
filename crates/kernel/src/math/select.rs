//! Choosing between values without choosing between their addresses.

use bytemuck::Pod;

/// `if condition { chosen } else { other }`, word by word. An `if` between two columns can become a gather; this cannot.
#[inline(always)]
pub fn select<T: Pod>(condition: bool, chosen: T, mut other: T) -> T {
    let mask = u32::from(condition).wrapping_neg();
    let words: &mut [u32] = bytemuck::must_cast_slice_mut(core::slice::from_mut(&mut other));
    for (word, chosen) in words.iter_mut().zip(bytemuck::must_cast_slice::<_, u32>(&[chosen])) {
        *word ^= (*word ^ chosen) & mask;
    }
    other
}
