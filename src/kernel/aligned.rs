//! A buffer that starts on a cache line, so that no vector load straddles two.

use std::ops::{Deref, DerefMut};

use crate::Error;
use crate::support::memory;

const CACHE_LINE_BYTES: usize = 64;

pub(crate) struct Aligned<T> {
    values: Vec<T>,
    start: usize,
}

impl<T: Clone> Aligned<T> {
    pub(crate) fn new(value: T, len: usize) -> Result<Self, Error> {
        let slack = CACHE_LINE_BYTES / size_of::<T>().max(1);
        let mut values = memory::filled(value, len + slack)?;
        // Some sizes of `T` never reach a boundary. That costs only speed.
        let start = values.as_ptr().align_offset(CACHE_LINE_BYTES).min(slack);
        values.truncate(start + len);
        Ok(Self { values, start })
    }
}

impl<T> Deref for Aligned<T> {
    type Target = [T];

    #[inline]
    fn deref(&self) -> &[T] {
        &self.values[self.start..]
    }
}

impl<T> DerefMut for Aligned<T> {
    #[inline]
    fn deref_mut(&mut self) -> &mut [T] {
        &mut self.values[self.start..]
    }
}
