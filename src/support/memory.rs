//! Turns allocations that would abort into [`Error::TooLarge`].
//!
//! Every buffer that grows with the input is made or grown here.

use crate::Error;

/// Smaller requests get no trial allocation, because a process that cannot get them cannot continue anyway.
const ALWAYS_AVAILABLE: u128 = 1 << 16;

/// What is kept free for values that allocate by themselves, such as strings and big integers.
const HEADROOM: u128 = 1 << 20;
/// How many such values may be made between two checks of the headroom. This allows 4 KiB for each.
const VALUES_PER_HEADROOM: usize = 256;

/// Checks that `bytes` plus the headroom are free, for values whose own allocations would abort on failure.
pub(crate) fn ensure_headroom(bytes: u128) -> Result<(), Error> {
    if is_available(bytes + HEADROOM) { Ok(()) } else { Err(refusal_of_bytes(bytes + HEADROOM)) }
}

/// Call this before making each value that allocates, with the number `made` so far. It checks the headroom
/// once every [`VALUES_PER_HEADROOM`] values.
#[inline]
pub(crate) fn keep_headroom(made: usize) -> Result<(), Error> {
    if (made + 1).is_multiple_of(VALUES_PER_HEADROOM) { ensure_headroom(0) } else { Ok(()) }
}

/// [`collect`], for values that may allocate by themselves as they are made.
pub(crate) fn collect_owning<T>(items: impl ExactSizeIterator<Item = T>) -> Result<Vec<T>, Error> {
    let mut values = with_capacity(items.len())?;
    for item in items {
        if std::mem::needs_drop::<T>() {
            keep_headroom(values.len())?;
        }
        values.push(item);
    }
    Ok(values)
}

/// Checks that `bytes` can be allocated now, without touching them.
pub(crate) fn ensure(bytes: u128, what: impl FnOnce() -> String) -> Result<(), Error> {
    if is_available(bytes) { Ok(()) } else { Err(Error::TooLarge { what: what(), bytes }) }
}

/// Whether the allocator grants `bytes` in one piece.
fn is_available(bytes: u128) -> bool {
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

/// The error for a buffer of `len` values that the allocator did not grant.
pub(crate) fn refusal<T>(len: usize) -> Error {
    refusal_of_bytes(bytes_of::<T>(len, 1))
}

#[cold]
fn refusal_of_bytes(bytes: u128) -> Error {
    const WHAT: &str = "a working buffer";
    // There may be no room left even for the message.
    let mut what = String::new();
    if what.try_reserve_exact(WHAT.len()).is_ok() {
        what.push_str(WHAT);
    }
    Error::TooLarge { what, bytes }
}

/// An empty vector with room for exactly `len` values.
#[inline]
pub(crate) fn with_capacity<T>(len: usize) -> Result<Vec<T>, Error> {
    let mut values = Vec::new();
    values.try_reserve_exact(len).map_err(|_| refusal::<T>(len))?;
    Ok(values)
}

/// `vec![value; len]`.
pub(crate) fn filled<T: Clone>(value: T, len: usize) -> Result<Vec<T>, Error> {
    let mut values = with_capacity(len)?;
    values.resize(len, value);
    Ok(values)
}

/// `values.to_vec()`.
pub(crate) fn copied<T: Clone>(values: &[T]) -> Result<Vec<T>, Error> {
    let mut copy = with_capacity(values.len())?;
    copy.extend_from_slice(values);
    Ok(copy)
}

/// [`filled`] with zeros. The pages of a large buffer stay untouched until they are written.
pub(crate) fn zeroed<T: Clone>(
    zero: T,
    len: usize,
    what: impl FnOnce() -> String,
) -> Result<Vec<T>, Error> {
    if bytes_of::<T>(len, 1) <= ALWAYS_AVAILABLE {
        return filled(zero, len);
    }
    ensure(bytes_of::<T>(len, 1), what).map(|()| vec![zero; len])
}

/// Makes room for `extra` more values.
#[inline]
pub(crate) fn reserve<T>(values: &mut Vec<T>, extra: usize) -> Result<(), Error> {
    values.try_reserve(extra).map_err(|_| refusal::<T>(values.len().saturating_add(extra)))
}

#[inline(always)]
pub(crate) fn push<T>(values: &mut Vec<T>, value: T) -> Result<(), Error> {
    if values.len() == values.capacity() {
        reserve(values, 1)?;
    }
    values.push(value);
    Ok(())
}

pub(crate) fn extend<T>(
    values: &mut Vec<T>,
    more: impl IntoIterator<Item = T>,
) -> Result<(), Error> {
    let more = more.into_iter();
    reserve(values, more.size_hint().0)?;
    for value in more {
        push(values, value)?;
    }
    Ok(())
}

pub(crate) fn collect<T>(items: impl IntoIterator<Item = T>) -> Result<Vec<T>, Error> {
    let mut values = Vec::new();
    extend(&mut values, items)?;
    Ok(values)
}

/// Fills a vector up to `len`.
pub(crate) fn resize<T: Clone>(values: &mut Vec<T>, len: usize, filler: T) -> Result<(), Error> {
    reserve(values, len.saturating_sub(values.len()))?;
    values.resize(len, filler);
    Ok(())
}
