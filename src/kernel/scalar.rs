//! The lane for any weight type: checked sums, one at a time.

use std::marker::PhantomData;
use std::sync::atomic::{AtomicBool, Ordering};

use super::Lane;
use crate::Weight;

/// Sums of `W`, where `None` is no path. A sum that overflows is dropped, and noted.
pub(crate) struct Scalar<'a, W> {
    overflowed: &'a AtomicBool,
    rounds_upward: bool,
    weight: PhantomData<fn() -> W>,
}

impl<'a, W: Weight> Scalar<'a, W> {
    pub(crate) fn new(overflowed: &'a AtomicBool, rounds_upward: bool) -> Self {
        Self { overflowed, rounds_upward, weight: PhantomData }
    }

    pub(crate) fn has_overflowed(self) -> bool {
        self.overflowed.load(Ordering::Relaxed)
    }
}

impl<W> Clone for Scalar<'_, W> {
    fn clone(&self) -> Self {
        *self
    }
}

impl<W> Copy for Scalar<'_, W> {}

impl<W: Weight> Lane for Scalar<'_, W> {
    type Value = Option<W>;

    const NAME: &'static str = "generic";
    const WIDTH: usize = 16;
    /// Sums are slow next to memory, so deeper blocks would only delay cancellation.
    const DEPTH: usize = 16;
    const RELAX_NANOS: f64 = 1.5;

    #[inline]
    fn none(self) -> Option<W> {
        None
    }

    #[inline]
    fn unit(self) -> Option<W> {
        Some(W::zero())
    }

    #[inline]
    fn combine(self, a: &Option<W>, b: &Option<W>) -> Option<W> {
        let (a, b) = (a.as_ref()?, b.as_ref()?);
        let sum = if W::KIND.rounds() && self.rounds_upward {
            W::sum_upward(a, b)
        } else {
            a.checked_add(b)
        };
        if sum.is_none() && !self.has_overflowed() {
            self.overflowed.store(true, Ordering::Relaxed);
        }
        sum
    }

    #[inline]
    fn is_better(a: &Option<W>, b: &Option<W>) -> bool {
        a.as_ref().is_some_and(|a| b.as_ref().is_none_or(|b| a < b))
    }

    fn simd_name(self) -> &'static str {
        "scalar"
    }
}
