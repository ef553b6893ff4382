//! Weights as people write them, turned into text that `FromStr` reads without loss.

use std::borrow::Cow;

use super::DecimalMark;
use crate::grid::text::are_groups;

/// `1e29` is spelled out as a whole number and `1e30` is not, so that any path's sum fits `i128`.
const MAX_SPELLED_DIGITS: usize = 30;

/// A finite weight. It stays text until the caller names a type, so nothing is rounded on the way.
#[derive(PartialEq)]
pub(super) struct Numeral<'a> {
    /// A whole number is plain digits, and any other has a point or an exponent. The only sign is `-`.
    pub(super) text: Cow<'a, str>,
    pub(super) is_whole: bool,
}

impl<'a> Numeral<'a> {
    /// Reads a number that needs no rewriting, as most do: `12` or `-0.25`, but not `012` or `2.0`.
    #[inline(always)]
    pub(super) fn plain(written: &'a str) -> Option<Self> {
        let magnitude = written.strip_prefix('-').unwrap_or(written).as_bytes();
        let digits = magnitude.iter().take_while(|byte| byte.is_ascii_digit()).count();
        let is_plain = match magnitude.split_at(digits) {
            ([b'1'..=b'9', ..], []) => true,
            ([_, ..], [b'.', inner @ .., b'1'..=b'9']) => inner.iter().all(u8::is_ascii_digit),
            _ => false,
        };
        is_plain.then(|| Self { text: written.into(), is_whole: digits == magnitude.len() })
    }

    /// Reads a number whose decimal mark, if it has one, is the point.
    pub(super) fn parse(written: &'a str) -> Option<Self> {
        Self::plain(written).or_else(|| Self::rewritten(written))
    }

    fn rewritten(written: &'a str) -> Option<Self> {
        let (sign, magnitude) = split_sign(written);
        let (mantissa, exponent) = magnitude.split_once(['e', 'E']).unwrap_or((magnitude, "0"));
        let (integer, fraction) = mantissa.split_once('.').unwrap_or((mantissa, ""));
        let is_valid = integer.bytes().chain(fraction.bytes()).all(|byte| byte.is_ascii_digit())
            && integer.len() + fraction.len() > 0
            && is_digits(exponent.strip_prefix(['+', '-']).unwrap_or(exponent));
        let digits = is_valid.then(|| spell_out(integer, fraction, exponent))?;
        let is_whole = digits.is_some();
        let text = match digits.unwrap_or(magnitude.into()) {
            zero if zero.is_empty() => "0".into(),
            magnitude => Cow::from(sign) + magnitude,
        };
        Some(Self { text, is_whole })
    }

    /// Like [`parse`](Self::parse), with a known decimal mark and thousands that may be grouped.
    pub(super) fn parse_with(written: &'a str, mark: DecimalMark) -> Option<Self> {
        let is_plain = mark == DecimalMark::Point || !written.contains('.');
        is_plain.then(|| Self::parse(written)).flatten().or_else(|| Self::grouped(written, mark))
    }

    /// Drops the marks between groups of three digits and makes the decimal mark a point.
    fn grouped(written: &str, mark: DecimalMark) -> Option<Self> {
        let ((sign, magnitude), point) = (split_sign(written), mark.symbol());
        magnitude.strip_prefix(|symbol: char| symbol.is_ascii_digit() || symbol == point)?;
        let (integer, fraction) = magnitude.split_once(point).unwrap_or((magnitude, ""));
        // Spreadsheets put no-break spaces between thousands. A plain space may part two numbers.
        let groups: Vec<_> = integer.split([mark.other().symbol(), '\u{a0}', '\u{202f}']).collect();
        let is_group = |group: &&str| group.len() == 3 && are_groups(groups[0], group);
        let plain = format!("{sign}{}.{fraction}", groups.concat());
        let number = Numeral::parse(&plain).filter(|_| groups[1..].iter().all(is_group))?;
        Some(Self { text: number.text.into_owned().into(), is_whole: number.is_whole })
    }

    pub(super) fn is_zero(&self) -> bool {
        self.text == "0"
    }
}

impl DecimalMark {
    pub(super) fn symbol(self) -> char {
        if self == Self::Point { '.' } else { ',' }
    }

    pub(super) fn other(self) -> Self {
        if self == Self::Point { Self::Comma } else { Self::Point }
    }
}

/// Whether a cell is a weight under either decimal mark, and so not the name of a column.
pub(super) fn is_number(cell: &str) -> bool {
    let marks = [DecimalMark::Point, DecimalMark::Comma];
    is_infinity(cell) || marks.iter().any(|&mark| Numeral::parse_with(cell, mark).is_some())
}

pub(super) fn is_infinity(cell: &str) -> bool {
    let word = cell.strip_prefix('+').unwrap_or(cell);
    ["inf", "infinity", "∞"].iter().any(|infinity| word.eq_ignore_ascii_case(infinity))
}

#[inline]
pub(super) fn is_digits(text: &str) -> bool {
    !text.is_empty() && text.bytes().all(|byte| byte.is_ascii_digit())
}

/// Whether the cells count up from 0 or from 1.
pub(super) fn is_counting<'a>(cells: impl Iterator<Item = &'a str> + Clone) -> bool {
    (0..2_usize).any(|start| (start..).zip(cells.clone()).all(|(at, cell)| cell.parse() == Ok(at)))
}

/// The sign, as `"-"` or `""`, and the rest.
fn split_sign(written: &str) -> (&'static str, &str) {
    match written.strip_prefix(['-', '\u{2212}']) {
        Some(magnitude) => ("-", magnitude),
        None => ("", written.strip_prefix('+').unwrap_or(written)),
    }
}

/// The digits of a decimal such as `12.0` or `1.5e3`, if its value is a whole number. For zero they
/// are the empty text.
fn spell_out<'a>(integer: &'a str, fraction: &str, exponent: &str) -> Option<Cow<'a, str>> {
    let fraction = fraction.trim_end_matches('0');
    if exponent == "0" {
        return fraction.is_empty().then(|| integer.trim_start_matches('0').into());
    }
    let digits = [integer, fraction].concat();
    let significant = digits.trim_matches('0');
    if significant.is_empty() {
        return Some("".into());
    }
    let trailing_zeros = digits.len() - digits.trim_end_matches('0').len();
    let zeros = exponent.parse::<isize>().ok()?.checked_add_unsigned(trailing_zeros)?;
    let zeros = usize::try_from(zeros.checked_sub_unsigned(fraction.len())?).ok()?;
    (significant.len() + zeros <= MAX_SPELLED_DIGITS)
        .then(|| (significant.to_owned() + &"0".repeat(zeros)).into())
}
