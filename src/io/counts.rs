//! The counts of nodes and edges that a header declares, and the checks that follow from them.

use std::ops::Range;

use super::input;
use super::number::is_digits;
use crate::grid::text::{self, quoted};
use crate::support::memory;
use crate::{Error, SparseGraph};

/// Reads a count from a header. It saturates, since a count that large is refused anyway.
pub(super) fn parse_count(line: usize, word: &str) -> Result<u128, Error> {
    let count = is_digits(word).then(|| word.parse().unwrap_or(u128::MAX));
    count.ok_or_else(|| input::unexpected(line, "a count", word))
}

/// Refuses a number of nodes that no graph of this crate can have.
pub(super) fn check_node_count(count: u128) -> Result<usize, Error> {
    const LIMIT: usize = SparseGraph::<()>::MAX_NODES;
    usize::try_from(count).ok().filter(|&count| count <= LIMIT).ok_or_else(|| Error::TooLarge {
        what: format!("a file of {count} nodes, past the limit of {LIMIT},"),
        bytes: count.saturating_mul(memory::bytes_of::<usize>(1, 1)),
    })
}

/// Reads a node that the file calls by one of these `numbers`, and numbers it from 0.
#[inline]
pub(super) fn parse_node(word: &str, numbers: Range<usize>) -> Result<usize, String> {
    let (first, last) = (numbers.start, numbers.end.saturating_sub(1));
    match word.parse() {
        Ok(number) if numbers.contains(&number) => Ok(number - first),
        _ => Err(format!("the node {} is not a number from {first} to {last}", quoted(word))),
    }
}

/// Reads the ends of an edge in a file whose `count` nodes are numbered from 1.
#[inline(always)]
pub(super) fn parse_ends(line: usize, ends: [&str; 2], count: usize) -> Result<[usize; 2], Error> {
    let node = |word| parse_node(word, 1..count + 1).map_err(|reason| text::error(line, reason));
    Ok([node(ends[0])?, node(ends[1])?])
}

/// Checks that a text holds the `count` of `items` that its header promises.
pub(super) fn check_count(text: &str, items: &str, count: u128, found: usize) -> Result<(), Error> {
    if count == found as u128 {
        return Ok(());
    }
    let verdict = if count > found as u128 { "ends after" } else { "has" };
    let reason = format!("the header promises {count} {items}, but the file {verdict} {found}");
    Err(text::error(input::last_line(text), reason))
}
