//! What happens where two paths meet.

use std::hint::select_unpredictable;

/// Makes one value of two that reach the same cell in the same state.
pub(super) trait Merge<V>: Sync {
    /// A value that stands for no path, if there is one. A state that has it counts as reached.
    #[inline(always)]
    fn stand_in() -> Option<V> {
        None
    }

    /// The merged value, and whether `new` displaced `kept`.
    fn merge(&self, kept: V, new: V) -> (V, bool);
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
    #[inline(always)]
    fn merge(&self, kept: V, new: V) -> (V, bool) {
        (self.0(kept, new), false)
    }
}
