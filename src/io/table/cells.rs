//! What the cells of a table may hold.

use crate::io::ReadOptions;
use crate::io::heading::has;
use crate::io::nodes::composed;
use crate::io::number::{Numeral, is_infinity, is_number};
use crate::io::sheet::Record;

/// A name without what programs change in a header: its letter case, the punctuation that R turns
/// into dots, and the `X` that R puts before a number.
pub(super) fn loose(name: &str) -> String {
    let lower = composed(name).to_lowercase().replace(|it: char| !it.is_alphanumeric(), ".");
    let number = lower.strip_prefix('x').filter(|rest| rest.starts_with(char::is_numeric));
    number.unwrap_or(&lower).to_owned()
}

/// Whether a cell that is not a number says "no edge".
#[inline(always)]
pub(super) fn is_gap(cell: &str) -> bool {
    !cell.starts_with(|symbol: char| symbol.is_ascii_digit())
        && (cell.is_empty() || has("- – — NA NaN false", cell))
}

pub(super) fn is_weight(cell: &str, options: &ReadOptions) -> bool {
    is_gap(cell) || is_number(cell) || has("true", cell) || Some(cell) == options.no_edge.as_deref()
}

/// Whether a row could belong to a table: after its first cell it has several, and all are weights.
pub(super) fn holds_weights(row: &Record<'_>, options: &ReadOptions) -> bool {
    row.width > 2 && row.texts().skip(1).all(|cell| is_weight(cell, options))
}

pub(super) fn is_zero(cell: &str) -> bool {
    Numeral::parse(&cell.replace(',', ".")).is_some_and(|number| number.is_zero())
}

pub(super) fn is_blank_or_zero(cell: &str, options: &ReadOptions) -> bool {
    is_zero(cell) || is_gap(cell) || is_infinity(cell) || Some(cell) == options.no_edge.as_deref()
}
