//! The rules that judge one layout of a sheet. In the examples, `/` ends a row.

use super::cells::is_gap;
use super::evidence::{Evidence, Side};
use crate::io::number::{is_infinity, is_number};

/// An edge list may well have this many columns of numbers, and as many rows.
const EDGE_LIST_COLUMNS: usize = 3;
/// A wider square is a matrix, whatever is on its diagonal.
const MAX_CHANCE_SQUARE: usize = 8;

/// From the weakest to the strongest.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Verdict {
    No,
    /// A table with a fault, which reading it will name.
    Damaged,
    /// The option `format` must decide.
    TableOrEdges,
    Table,
    /// Its names may also be weights, so the option `header` must decide.
    NamesOrWeights,
    /// A table with the same names on both sides.
    Named,
}

type Rule = (fn(&Evidence<'_>) -> bool, Verdict);

/// The first rule that applies gives the verdict, so each may assume that those above it do not.
const RULES: &[Rule] = &[
    (header_is_ruled_out, Verdict::No),
    // The same names on both sides.
    (names_are_weights_of_a_larger_matrix, Verdict::No),
    (names_agree_by_chance, Verdict::No),
    (may_be_edges, Verdict::TableOrEdges),
    (names_are_sure, Verdict::Named),
    (names_may_be_weights, Verdict::NamesOrWeights),
    (is_something_else, Verdict::No),
    // Anything but a whole square of weights.
    (is_damaged, Verdict::Damaged),
    (may_be_cut_short, Verdict::TableOrEdges),
    (is_no_square, Verdict::No),
    // A square with names on one side at most.
    (ids_may_be_weights, Verdict::NamesOrWeights),
    (is_no_chance_square, Verdict::Table),
    (has_one_sign, Verdict::TableOrEdges),
];

pub(super) fn verdict(evidence: &Evidence<'_>) -> Verdict {
    RULES.iter().find(|(applies, _)| applies(evidence)).map_or(Verdict::No, |rule| rule.1)
}

fn header_is_ruled_out(it: &Evidence<'_>) -> bool {
    it.wants_header == Some(false) && it.top != Side::Absent
}

/// The last three rows of `a,b,c / 0,5,9 / 5,0,2 / 9,2,0`, or of `3 / ,5,9 / 5,,2 / 9,2,`.
fn names_are_weights_of_a_larger_matrix(it: &Evidence<'_>) -> bool {
    may_be_symmetric(it) && (it.drops_a_row() && it.corner != Some("") || it.is_below(it.size + 1))
}

/// `a,b / b,c`, the end of a longer list, or `0 1 2 / 1 2 3 / 2 0 5`.
fn names_agree_by_chance(it: &Evidence<'_>) -> bool {
    may_be_edges(it) && (it.size == 1 || !it.layout.titles().is_empty() || corner_is_weight(it))
}

/// `id,1,2 / 1,0,3 / 2,4,0` has no more columns than an edge list, and a number for each weight.
fn may_be_edges(it: &Evidence<'_>) -> bool {
    let is_narrow = it.size == 1 || it.size == 2 && it.top != Side::Words;
    it.names_agree && is_narrow && !it.is_told && it.corner.is_some_and(|corner| !corner.is_empty())
}

/// `,a,b / a,0,3 / b,4,0`. Numbers are names too if the corner shows it, as in `,5,7 / 5,0,3 / 7,4,0`
/// and `0,1,2 / 1,,5 / 2,6,`.
fn names_are_sure(it: &Evidence<'_>) -> bool {
    let (counts, stands_out) = (it.top == Side::Counting, !it.corner_fits_diagonal());
    let is_empty = it.corner == Some("");
    let corner_tells = is_empty && (counts || stands_out) || counts && stands_out && it.is_hollow;
    it.names_agree && (it.wants_header.is_some() || !may_be_symmetric(it) || corner_tells)
}

/// `,5,7 / 5,,3 / 7,3,`, or a first row that would be odd as weights: it counts, as in `0,1,2,3 /
/// 1,0,5,9 / ...`, or it is the only row that equals its column, or it has the only loop.
fn names_may_be_weights(it: &Evidence<'_>) -> bool {
    let is_finite = it.corner.is_some_and(|corner| is_number(corner) && !is_infinity(corner));
    let is_odd = it.top == Side::Counting
        || it.size > 2 && !it.is_symmetric()
        || it.is_even() && !it.corner_fits_diagonal();
    it.names_agree && (it.corner == Some("") || is_finite && it.top != Side::Faulty && is_odd)
}

/// A symmetric matrix, whose layout without names is judged too, or edges: `from,to / 0,1 / 1,0`.
fn is_something_else(it: &Evidence<'_>) -> bool {
    it.names_agree || it.has_list_header && !it.is_told
}

/// A named table with a fault, `,a,b / x,0,3 / b,4,0`, or a matrix that is cut short,
/// `0 1 2 4 / 1 0 3 5 / 2 3 0 6`.
fn is_damaged(it: &Evidence<'_>) -> bool {
    if !is_plain(it) {
        return it.layout.seems_named(it.rows);
    }
    it.rows != it.size && it.is_hollow && (it.is_told || is_wide(it) && it.rows > 2)
}

/// `3 / 0 1 2 / 1 0 3`.
fn may_be_cut_short(it: &Evidence<'_>) -> bool {
    it.rows != it.size && it.rows > 1 && it.is_hollow && is_below_lone_size(it) && is_plain(it)
}

/// Doubtful ids count only if the caller says that it is a table.
fn is_no_square(it: &Evidence<'_>) -> bool {
    it.rows != it.size || !it.is_told && (it.size < 2 || has_doubtful_ids(it)) || !is_plain(it)
}

fn ids_may_be_weights(it: &Evidence<'_>) -> bool {
    has_doubtful_ids(it) && it.wants_header.is_none()
}

/// It is declared or large, or it has two signs of a table among its width, an empty diagonal, a
/// line with its size, a corner and words for names: `a,b,c / 0,5,2 / 5,0,3 / 2,3,0`.
fn is_no_chance_square(it: &Evidence<'_>) -> bool {
    let (has_size, has_words) = (it.is_below(it.size), it.has(Side::Words) && it.size > 2);
    (it.is_told || it.size > MAX_CHANCE_SQUARE)
        || is_wide(it) && (it.is_hollow || has_size)
        || it.is_hollow && (has_size || it.corner.is_some() || has_words)
}

/// Four rows of four, an even diagonal as in `1 5 2 / 5 1 3 / 2 3 1`, a line with the size, or an
/// empty diagonal as in `0 5 / 7 0`.
fn has_one_sign(it: &Evidence<'_>) -> bool {
    is_wide(it) && it.layout.titles().is_empty() && it.top == Side::Absent
        || it.size == EDGE_LIST_COLUMNS && it.is_even()
        || is_below_lone_size(it)
        || it.is_hollow && (it.size > 2 || !it.has(Side::Counting) && !it.has(Side::Numbers))
}

fn is_wide(it: &Evidence<'_>) -> bool {
    it.size > EDGE_LIST_COLUMNS
}

fn is_below_lone_size(it: &Evidence<'_>) -> bool {
    it.size > 2 && it.size_line == Some((it.size, 1))
}

fn corner_is_weight(it: &Evidence<'_>) -> bool {
    it.corner.is_some_and(|corner| is_number(corner) || is_gap(corner))
}

/// Whether the names could be the first row and column of a symmetric matrix.
fn may_be_symmetric(it: &Evidence<'_>) -> bool {
    it.names_agree && it.top != Side::Words && corner_is_weight(it)
}

/// In `7,4,2 / 9,5,1` the first column may hold ids, or the matrix may have lost a row.
fn has_doubtful_ids(it: &Evidence<'_>) -> bool {
    it.has(Side::Numbers) && !it.is_hollow
}

/// Whether the rows hold weights, nothing is dropped, and only one side has names. Below a header
/// the rows may still be numbered.
fn is_plain(it: &Evidence<'_>) -> bool {
    let is_corner = |corner: &str| !is_number(corner) || it.top == Side::Words;
    let is_numbered = it.left == Side::Counting && it.corner.is_none_or(is_corner);
    (it.has(Side::Absent) || is_numbered)
        && !it.has(Side::Faulty)
        && it.rows_fit()
        && !it.drops_a_row()
}
