//! What happens where two paths meet.

use std::hint::select_unpredictable;

/// Makes one value of two that reach the same cell in the same state.
pub(super) trait Merge<V>: Sync {
    /// How a cell stores a value that it may not have.
    type Stored: Stored<V>;

    /// The merged value, and whether `new` displaced `kept`.
    fn merge(&self, kept: V, new: V) -> (V, bool);
}

/// The stored form of an `Option<V>`.
pub(super) trait Stored<V>: Clone + Send {
    fn new(value: Option<V>) -> Self;
    fn get(&self) -> Option<&V>;
}

impl<V: Clone + Send> Stored<V> for Option<V> {
    #[inline(always)]
    fn new(value: Self) -> Self {
        value
    }

    #[inline(always)]
    fn get(&self) -> Option<&V> {
        self.as_ref()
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
    type Stored = Option<V>;

    #[inline(always)]
    fn merge(&self, kept: V, new: V) -> (V, bool) {
        let displaced = Self::beats(&new, &kept);
        (select_unpredictable(displaced, new, kept), displaced)
    }
}

/// Combines both values, so that neither path is the winner.
pub(super) struct Combine<F>(pub(super) F);

impl<V: Clone + Send, F: Fn(V, V) -> V + Sync> Merge<V> for Combine<F> {
    type Stored = Option<V>;

    #[inline(always)]
    fn merge(&self, kept: V, new: V) -> (V, bool) {
        (self.0(kept, new), false)
    }
}
