//! What the cells of a table may hold.

use crate::io::ReadOptions;
use crate::io::heading::has;
use crate::io::names::composed;
use crate::io::number::{Numeral, is_infinity, is_number};

/// A name without what a header loses: its letter case, and the marks that R replaces or prefixes.
pub(super) fn loose(name: &str) -> String {
    let lower =
        composed(name).to_lowercase().replace(|symbol: char| !symbol.is_alphanumeric(), ".");
    lower
        .strip_prefix('x')
        .filter(|rest| rest.starts_with(char::is_numeric))
        .unwrap_or(&lower)
        .to_owned()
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

pub(super) fn is_zero(cell: &str) -> bool {
    Numeral::parse(&cell.replace(',', ".")).is_some_and(|number| number.is_zero())
}

pub(super) fn is_blank_or_zero(cell: &str, options: &ReadOptions) -> bool {
    is_zero(cell) || is_gap(cell) || is_infinity(cell) || Some(cell) == options.no_edge.as_deref()
}
