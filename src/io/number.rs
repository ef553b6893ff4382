//! Weights as people write them, turned into text that `FromStr` reads without loss.

use std::borrow::Cow;

use super::DecimalMark;
use super::text::quoted;

/// `1e29` is spelled out as a whole number and `1e30` is not, so that any path's sum fits `i128`.
const MAX_SPELLED_DIGITS: usize = 30;

/// A finite weight. It stays text until the caller names a type, so nothing is rounded on the way.
#[derive(Clone, Debug)]
pub(super) struct Number<'a> {
    pub(super) negative: bool,
    /// Plain digits if `whole`, and otherwise a decimal with a point or an exponent.
    pub(super) magnitude: Cow<'a, str>,
    pub(super) whole: bool,
}

impl<'a> Number<'a> {
    pub(super) const ONE: Self =
        Self { negative: false, magnitude: Cow::Borrowed("1"), whole: true };

    /// Reads a number that has a decimal point if any. Positive infinity gives `None`: no edge.
    pub(super) fn parse(written: &'a str) -> Result<Option<Self>, String> {
        let (negative, magnitude) = split_sign(written);
        if is_digits(magnitude) {
            let digits = magnitude.trim_start_matches('0');
            return Ok(Some(Self::whole(negative, digits.into())));
        }
        if !negative && is_infinity(magnitude) {
            return Ok(None);
        }
        if !is_decimal(magnitude) {
            return Err(format!("the weight {} is not a finite number", quoted(written)));
        }
        Ok(Some(match spell_out(magnitude) {
            Some(digits) => Self::whole(negative, digits.into()),
            None => Self { negative, magnitude: magnitude.into(), whole: false },
        }))
    }

    /// Like [`parse`](Self::parse), with a known decimal mark and thousands that may be grouped.
    pub(super) fn parse_with(written: &'a str, mark: DecimalMark) -> Result<Option<Self>, String> {
        let is_mark = |symbol: char| symbol == ',' || symbol == '.' && mark == DecimalMark::Comma;
        if !written.contains(|symbol| is_mark(symbol) || is_space(symbol)) {
            return Self::parse(written);
        }
        let plain = ungroup(written, mark).unwrap_or_default();
        match Number::parse(&plain) {
            Ok(Some(Number { negative, magnitude, whole })) => {
                Ok(Some(Self { negative, magnitude: magnitude.into_owned().into(), whole }))
            }
            _ => Err(format!(
                "the weight {} is not a number with the decimal mark '{}'",
                quoted(written),
                mark.symbol()
            )),
        }
    }

    /// `digits` has no leading zero, so it is empty for zero.
    fn whole(negative: bool, digits: Cow<'a, str>) -> Self {
        if digits.is_empty() {
            return Self { negative: false, magnitude: "0".into(), whole: true };
        }
        Self { negative, magnitude: digits, whole: true }
    }

    pub(super) fn is_zero(&self) -> bool {
        self.magnitude == "0"
    }

    pub(super) fn negated(&self) -> Self {
        Self { negative: !self.negative && !self.is_zero(), ..self.clone() }
    }
}

impl DecimalMark {
    pub(super) fn symbol(self) -> char {
        match self {
            Self::Point => '.',
            Self::Comma => ',',
        }
    }

    pub(super) fn other(self) -> Self {
        match self {
            Self::Point => Self::Comma,
            Self::Comma => Self::Point,
        }
    }
}

/// Whether a cell is a weight under either decimal mark, and so not the name of a column.
pub(super) fn is_number(cell: &str) -> bool {
    [DecimalMark::Point, DecimalMark::Comma]
        .iter()
        .any(|&mark| Number::parse_with(cell, mark).is_ok())
}

pub(super) fn is_digits(text: &str) -> bool {
    !text.is_empty() && text.bytes().all(|byte| byte.is_ascii_digit())
}

/// Drops the marks between groups of three digits and makes the decimal mark a point.
fn ungroup(written: &str, mark: DecimalMark) -> Option<String> {
    let (negative, magnitude) = split_sign(written);
    let (integer, fraction) = magnitude.split_once(mark.symbol()).unwrap_or((magnitude, ""));
    let groups: Vec<&str> =
        integer.split(|symbol| symbol == mark.other().symbol() || is_space(symbol)).collect();
    if let [first, rest @ ..] = &groups[..]
        && !rest.is_empty()
    {
        let leads = first.len() <= 3 && is_digits(first) && !first.starts_with('0');
        if !leads || rest.iter().any(|group| group.len() != 3 || !is_digits(group)) {
            return None;
        }
    }
    Some(format!("{}{}.{fraction}", if negative { "-" } else { "" }, groups.concat()))
}

/// The no-break spaces that spreadsheets put between thousands. A plain one may part two numbers.
fn is_space(symbol: char) -> bool {
    matches!(symbol, '\u{a0}' | '\u{202f}')
}

fn split_sign(written: &str) -> (bool, &str) {
    match written.strip_prefix(['-', '\u{2212}']) {
        Some(magnitude) => (true, magnitude),
        None => (false, written.strip_prefix('+').unwrap_or(written)),
    }
}

fn is_infinity(magnitude: &str) -> bool {
    ["inf", "infinity", "∞"].iter().any(|word| magnitude.eq_ignore_ascii_case(word))
}

fn is_decimal(magnitude: &str) -> bool {
    magnitude.starts_with(|symbol: char| symbol.is_ascii_digit() || symbol == '.')
        && magnitude.parse::<f64>().is_ok()
}

/// The digits of a decimal such as `12.0` or `1.5e3`, if its value is a whole number.
fn spell_out(decimal: &str) -> Option<String> {
    let (mantissa, exponent) = decimal.split_once(['e', 'E']).unwrap_or((decimal, "0"));
    let (integer, fraction) = mantissa.split_once('.').unwrap_or((mantissa, ""));
    let fraction = fraction.trim_end_matches('0');
    if exponent == "0" {
        return fraction.is_empty().then(|| integer.trim_start_matches('0').to_owned());
    }
    let digits = [integer, fraction].concat();
    let significant = digits.trim_matches('0');
    if significant.is_empty() {
        return Some(String::new());
    }
    let trailing_zeros = digits.len() - digits.trim_end_matches('0').len();
    let zeros = exponent.parse::<isize>().ok()?.checked_add_unsigned(trailing_zeros)?;
    let zeros = usize::try_from(zeros.checked_sub_unsigned(fraction.len())?).ok()?;
    (significant.len() + zeros <= MAX_SPELLED_DIGITS)
        .then(|| significant.to_owned() + &"0".repeat(zeros))
}
