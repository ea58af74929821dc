//! Between records and rows, sixteen lanes at a time. Shuffles do it several times as fast as gathers.

#![allow(unsafe_code)]

use fearless_simd::prelude::*;
use fearless_simd::{u32x4, u32x8, u32x16};

use super::columns::{Row, ScratchRow, VECTOR};

/// Copies the first words of the record that each index names to `rows`. An index past the end reads the last record.
#[inline(always)]
pub fn fetch<S: Simd>(simd: S, records: &[u32], record_words: usize, indices: &[u32], rows: &mut [ScratchRow]) {
    assert!(record_words >= 4 && records.len() >= record_words && rows.len() <= record_words);
    let (last, words) = (records.len() / record_words - 1, rows.len());
    for (first_lane, indices) in (0..).step_by(VECTOR).zip(indices.as_chunks::<VECTOR>().0) {
        let starts = u32x16::load_array_ref(simd, indices).min(last as u32);
        // Neighbours often have one object, material or light.
        let first = indices[0].min(last as u32);
        if starts.simd_eq(first).all_true() {
            for (row, &word) in rows.iter_mut().zip(&records[first as usize * record_words..]) {
                u32x16::splat(simd, word).store_slice(&mut row[first_lane..][..VECTOR]);
            }
            continue;
        }
        let starts = starts.to_array();
        let mut done = 0;
        while done < words {
            // The last piece of a record overlaps the one before it, rather than reading past the end.
            let width = if words - done > 4 && record_words >= 8 { 8 } else { 4 };
            let first = done.min(record_words - width);
            if width == 8 {
                let mut vectors = [u32x16::splat(simd, 0); 8];
                for (vector, &[a, b]) in vectors.iter_mut().zip(starts.as_chunks().0) {
                    let [a, b] = [piece::<8>(records, a, record_words, first), piece(records, b, record_words, first)];
                    *vector = u32x8::load_array_ref(simd, a).combine(u32x8::load_array_ref(simd, b));
                }
                store(unzip(vectors), &mut rows[first..], first_lane);
            } else {
                let mut vectors = [u32x16::splat(simd, 0); 4];
                for (vector, starts) in vectors.iter_mut().zip(starts.as_chunks::<4>().0) {
                    let mut fours = [u32x4::splat(simd, 0); 4];
                    for (four, &start) in fours.iter_mut().zip(starts) {
                        *four = u32x4::load_array_ref(simd, piece(records, start, record_words, first));
                    }
                    *vector = fours[0].combine(fours[1]).combine(fours[2].combine(fours[3]));
                }
                store(unzip(vectors), &mut rows[first..], first_lane);
            }
            done = first + width;
        }
    }
}

#[inline(always)]
fn piece<const WORDS: usize>(records: &[u32], record: u32, record_words: usize, first: usize) -> &[u32; WORDS] {
    // SAFETY: `fetch` bounds the index by the last record, and the piece by the end of its record.
    unsafe { &*records.as_ptr().add(record as usize * record_words + first).cast() }
}

/// Copies the first `count` lanes of `rows`, whose number is a multiple of eight, to consecutive records.
#[inline(always)]
pub fn pack<S: Simd, const WORDS: usize>(simd: S, rows: &[Row], count: usize, records: &mut [[u32; WORDS]]) {
    const { assert!(WORDS.is_multiple_of(8)) };
    for (first_lane, records) in (0..count).step_by(VECTOR).zip(records.as_chunks_mut::<VECTOR>().0) {
        for (first, rows) in (0..).step_by(8).zip(rows[..WORDS].as_chunks::<8>().0) {
            let mut vectors = [u32x16::splat(simd, 0); 8];
            for (vector, row) in vectors.iter_mut().zip(rows) {
                *vector = u32x16::from_slice(simd, &row[first_lane..][..VECTOR]);
            }
            for _ in 0..3 {
                let halves = vectors;
                for n in 0..4 {
                    (vectors[2 * n], vectors[2 * n + 1]) = halves[n].interleave(halves[n + 4]);
                }
            }
            for (n, vector) in vectors.into_iter().enumerate() {
                let (even, odd) = vector.split();
                even.store_slice(&mut records[2 * n][first..][..8]);
                odd.store_slice(&mut records[2 * n + 1][first..][..8]);
            }
        }
    }
}

/// From sixteen consecutive records of `WORDS` words to a vector for each word.
#[inline(always)]
fn unzip<S: Simd, const WORDS: usize>(mut vectors: [u32x16<S>; WORDS]) -> [u32x16<S>; WORDS] {
    for _ in 0..WORDS.ilog2() {
        let pairs = vectors;
        for n in 0..WORDS / 2 {
            (vectors[n], vectors[n + WORDS / 2]) = pairs[2 * n].deinterleave(pairs[2 * n + 1]);
        }
    }
    vectors
}

#[inline(always)]
fn store<S: Simd, const WORDS: usize>(vectors: [u32x16<S>; WORDS], rows: &mut [ScratchRow], first_lane: usize) {
    for (word, vector) in vectors.into_iter().enumerate() {
        if let Some(row) = rows.get_mut(word) {
            vector.store_slice(&mut row[first_lane..][..VECTOR]);
        }
    }
}
