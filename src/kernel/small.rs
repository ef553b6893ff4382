//! The textbook Floyd–Warshall loop in vectors, for a matrix that fits the nearest caches.
//!
//! Its sums are signed, so negative edges need no potentials.
#![allow(clippy::needless_range_loop, reason = "code in closures can lose the instruction set")]

use std::ops::RangeInclusive;

use fearless_simd::prelude::*;
use fearless_simd::{Simd, SimdElement};

use super::simd::dispatch;
use crate::support::bits::BitMatrix;

/// The limit comes from storing a row's set of nodes as the bits of a `u128`.
pub(crate) const MOST_NODES: usize = 128;

/// The values that must follow a matrix, as its last row is read in whole vectors.
pub(crate) const SLACK: usize = 16;

/// What a row knows of each node, as one bit.
#[derive(Clone, Copy, Default)]
pub(crate) struct Marks {
    pub(crate) reached: u128,
    /// Those to which the edge is itself a best path.
    pub(crate) direct: u128,
}

/// A number type with a sign that vectors can add and compare.
pub(crate) trait SmallValue: SimdElement {
    type Vector<S: Simd>: SimdBase<S, Element = Self>;

    const NAME: &str;
    /// The weight of an edge that is absent.
    const NONE: Self;
    /// Any sum of at least this counts as "no path". It is `NONE` minus the most that negative edges can take
    /// off.
    const FAR: Self;

    /// Replaces each of the row-major `values` by a distance. It fails on a negative cycle, and unless
    /// `range` holds all edges that are `present` and all distances.
    ///
    /// The end of the range, and n times its start, must each be at most a quarter of `NONE` in size.
    /// Then no sum overflows, and one that is too long cannot jump from the range to `FAR`.
    fn close(
        simd: super::Simd,
        values: &mut [Self],
        present: &BitMatrix,
        range: RangeInclusive<Self>,
    ) -> Option<Vec<Marks>>;
}

macro_rules! small_value {
    ($number:ident, $vector:ident, $none:expr, $far:expr) => {
        impl SmallValue for $number {
            type Vector<S: Simd> = S::$vector;

            const NAME: &str = stringify!($number);
            const NONE: Self = $none;
            const FAR: Self = $far;

            #[inline(never)]
            fn close(
                simd: super::Simd,
                values: &mut [Self],
                present: &BitMatrix,
                range: RangeInclusive<Self>,
            ) -> Option<Vec<Marks>> {
                dispatch!(simd, simd => close(simd, values, present, &range))
            }
        }
    };
}

small_value!(i32, i32s, i32::MAX / 2, i32::MAX / 8 * 3);
small_value!(f32, f32s, f32::INFINITY, f32::INFINITY);
small_value!(f64, f64s, f64::INFINITY, f64::INFINITY);

/// The matrix is held in strips that are one vector wide, end to end.
#[inline(always)]
fn close<S: Simd, T: SmallValue>(
    simd: S,
    values: &mut [T],
    present: &BitMatrix,
    range: &RangeInclusive<T>,
) -> Option<Vec<Marks>> {
    /// Allocating so few aligned vectors would take longer than filling them all.
    const ON_STACK: usize = 64;
    let (size, none) = (present.size(), T::Vector::<S>::splat(simd, T::NONE));
    let count = size * size.div_ceil(T::Vector::<S>::LEN);
    let strips =
        if count <= ON_STACK { &mut [none; ON_STACK][..count] } else { &mut vec![none; count] };
    load::<S, T>(simd, strips, values, present, range)?;
    relax(simd, strips, size)?;
    store::<S, T>(simd, strips, values, present, *range.end())
}

#[inline(always)]
fn load<S: Simd, T: SmallValue>(
    simd: S,
    strips: &mut [T::Vector<S>],
    values: &[T],
    present: &BitMatrix,
    range: &RangeInclusive<T>,
) -> Option<()> {
    type Mask<S, T> = <<T as SmallValue>::Vector<S> as SimdBase<S>>::Mask;
    let (size, lanes) = (present.size(), T::Vector::<S>::LEN);
    let [zero, none] = [T::Vector::splat(simd, T::default()), T::Vector::splat(simd, T::NONE)];
    let (mut least, mut greatest) = (zero, zero);
    for strip in 0..size.div_ceil(lanes) {
        let first = strip * lanes;
        for (row, held) in strips[strip * size..][..size].iter_mut().enumerate() {
            let weights = T::Vector::from_slice(simd, &values[row * size + first..][..lanes]);
            (least, greatest) = (least.min(weights), greatest.max(weights));
            let edges = present.row(row)[first / 64] >> (first % 64);
            *held = Mask::<S, T>::from_bitmask(simd, edges).select(weights, none);
        }
        for place in 0..lanes.min(size - first) {
            let held = &mut strips[strip * size + first + place];
            *held = held.min(Mask::<S, T>::from_bitmask(simd, 1 << place).select(zero, none));
        }
    }
    (range.contains(&least.reduce_min()) && range.contains(&greatest.reduce_max())).then_some(())
}

/// Lets the paths pass through each node in turn, unless that is on a negative cycle.
#[inline(always)]
fn relax<S: Simd, V: SimdBase<S>>(simd: S, strips: &mut [V], size: usize) -> Option<()> {
    for pivot in 0..size {
        let (before, rest) = strips.split_at_mut(pivot / V::LEN * size);
        let ((own, after), place) = (rest.split_at_mut(size), pivot % V::LEN);
        if own[pivot][place] < V::Element::default() {
            return None;
        }
        for mut others in [before, after] {
            while let Some((strip, rest)) = others.split_at_mut_checked(size) {
                let onward = strip[pivot];
                for (held, starts) in strip.iter_mut().zip(&*own) {
                    *held = held.min(V::splat(simd, starts[place]) + onward);
                }
                others = rest;
            }
        }
        let onward = own[pivot];
        for held in own {
            *held = held.min(V::splat(simd, held[place]) + onward);
        }
    }
    Some(())
}

/// Overwrites the weights with the distances, unless one is past the `longest`.
#[inline(always)]
fn store<S: Simd, T: SmallValue>(
    simd: S,
    strips: &[T::Vector<S>],
    values: &mut [T],
    present: &BitMatrix,
    longest: T,
) -> Option<Vec<Marks>> {
    let (size, lanes) = (present.size(), T::Vector::<S>::LEN);
    let (count, mut marks, mut too_long) = (size.div_ceil(lanes), Vec::with_capacity(size), 0);
    for row in 0..size {
        let (mut reached, mut equal) = (0, 0);
        for strip in (0..count).rev() {
            let distances = strips[strip * size + row];
            let weights =
                T::Vector::from_slice(simd, &values[row * size + strip * lanes..][..lanes]);
            let near = distances.simd_lt(T::FAR).to_bitmask();
            too_long |= near & distances.simd_gt(longest).to_bitmask();
            reached = reached << lanes | u128::from(near);
            equal = equal << lanes | u128::from(distances.simd_eq(weights).to_bitmask());
        }
        marks.push(Marks { reached, direct: equal & present.short_row(row) });
    }
    // The end of each row spills into the next, which is written later.
    for row in 0..size {
        for strip in 0..count {
            strips[strip * size + row]
                .store_slice(&mut values[row * size + strip * lanes..][..lanes]);
        }
    }
    (too_long == 0).then_some(marks)
}
