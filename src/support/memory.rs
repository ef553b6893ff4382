//! Turns allocations that would abort into [`Error::TooLarge`].

use crate::Error;

/// Smaller requests are not worth a trial allocation: a process that cannot get them is lost anyway.
const ALWAYS_AVAILABLE: u128 = 1 << 20;

/// Checks that `bytes` can be allocated now, without touching them.
pub(crate) fn ensure(bytes: u128, what: impl FnOnce() -> String) -> Result<(), Error> {
    if is_available(bytes) { Ok(()) } else { Err(Error::TooLarge { what: what(), bytes }) }
}

/// Whether the allocator grants `bytes` in one piece.
pub(crate) fn is_available(bytes: u128) -> bool {
    bytes <= ALWAYS_AVAILABLE
        || usize::try_from(bytes).is_ok_and(|bytes| {
            let mut trial = Vec::<u8>::new();
            let granted = trial.try_reserve_exact(bytes).is_ok();
            // The optimiser may assume that an unused allocation succeeds.
            std::hint::black_box(&mut trial);
            granted
        })
}

/// The size of `rows * cols` values of `T`.
pub(crate) fn bytes_of<T>(rows: usize, cols: usize) -> u128 {
    (rows as u128 * cols as u128).saturating_mul(size_of::<T>() as u128)
}
