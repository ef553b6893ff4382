//! What happens where two paths meet.

use std::hint::select_unpredictable;

/// The merged value of some paths that reach an end, and where the best of them ends.
#[derive(Clone, Debug, PartialEq)]
pub(super) struct End<V> {
    pub(super) value: V,
    pub(super) cell: (usize, usize),
    pub(super) state: usize,
}

/// Makes one value of two that reach the same cell in the same state.
pub(super) trait Merge<V>: Sync {
    /// Whether it computes a new value, and does not just choose one. Only then can an array gain from vectors.
    const COMBINES: bool = false;

    /// The merged value, and whether `new` displaced `kept`.
    fn merge(&self, kept: V, new: V) -> (V, bool);

    /// Merges one more end into those found so far.
    fn merge_end(&self, end: &mut Option<End<V>>, new: End<V>) {
        *end = Some(match end.take() {
            None => new,
            Some(kept) => match self.merge(kept.value, new.value) {
                (value, true) => End { value, ..new },
                (value, false) => End { value, ..kept },
            },
        });
    }
}

/// Keeps the least value, or the greatest if `MAX`. Of equal values it keeps the earlier.
pub(super) struct Best<const MAX: bool>;

impl<const MAX: bool> Best<MAX> {
    #[inline(always)]
    pub(super) fn beats<V: PartialOrd>(new: &V, kept: &V) -> bool {
        if MAX { new > kept } else { new < kept }
    }
}

impl<V: PartialOrd + Clone + Send, const MAX: bool> Merge<V> for Best<MAX> {
    #[inline(always)]
    fn merge(&self, kept: V, new: V) -> (V, bool) {
        let displaced = Self::beats(&new, &kept);
        (select_unpredictable(displaced, new, kept), displaced)
    }
}

/// Combines both values, so that neither path is the winner.
pub(super) struct Combine<F>(pub(super) F);

impl<V: Clone + Send, F: Fn(V, V) -> V + Sync> Merge<V> for Combine<F> {
    const COMBINES: bool = true;

    #[inline(always)]
    fn merge(&self, kept: V, new: V) -> (V, bool) {
        (self.0(kept, new), false)
    }
}
