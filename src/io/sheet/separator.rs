//! Tells from the top of a file what sets its cells apart.

use super::names_both_ends;
use crate::io::number::is_number;
use crate::io::text::{self, HEADER_REACH};

/// Enough lines for the data to outnumber whatever stands above its header.
const SAMPLE_LINES: usize = 4 * HEADER_REACH;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Separator {
    Tab,
    Semicolon,
    Comma,
    /// Any run of spaces and tabs.
    Spaces,
}

impl Separator {
    /// By priority: each is likelier than the one before it to occur inside a cell.
    const SINGLE: [Self; 3] = [Self::Tab, Self::Semicolon, Self::Comma];

    pub(super) fn detect(text: &str) -> Self {
        declared(text).unwrap_or_else(|| {
            let sample = sample(text);
            Self::by_header(&sample).unwrap_or_else(|| Self::by_frequency(&sample))
        })
    }

    fn by_header(sample: &[String]) -> Option<Self> {
        Self::SINGLE.into_iter().find(|separator| {
            let [header @ .., last] = sample else { return false };
            separator.occurs_in(last)
                && header
                    .iter()
                    .take(HEADER_REACH)
                    .any(|line| names_both_ends(separator.split(line)))
        })
    }

    fn by_frequency(sample: &[String]) -> Self {
        if are_spaced_edges(sample) {
            return Self::Spaces;
        }
        let count = |separator: &Self, lines: &[String]| {
            lines.iter().filter(|line| separator.occurs_in(line)).count()
        };
        let last_two = &sample[sample.len().saturating_sub(2)..];
        let prevails = |separator: &Self| {
            2 * count(separator, sample) > sample.len() || count(separator, last_two) == 2
        };
        let fills_half = |separator: &Self| 2 * count(separator, sample) == sample.len();
        let first = |test: &dyn Fn(&Self) -> bool| Self::SINGLE.into_iter().find(test);
        first(&prevails).or_else(|| first(&fills_half)).unwrap_or(Self::Spaces)
    }

    fn occurs_in(self, line: &str) -> bool {
        match self {
            // A tab beside another separator, or at an end of its line, only pads a cell.
            Self::Tab if line.contains([',', ';']) => {
                line.split([',', ';']).any(|piece| piece.trim().contains('\t'))
            }
            _ => line.contains(char::from(self.byte())),
        }
    }

    pub(super) fn byte(self) -> u8 {
        match self {
            Self::Tab => b'\t',
            Self::Semicolon => b';',
            Self::Comma => b',',
            Self::Spaces => b' ',
        }
    }

    pub(super) fn ends_cell(self, symbol: char) -> bool {
        symbol == '\n'
            || symbol == char::from(self.byte())
            || self == Self::Spaces && symbol == '\t'
    }

    /// Splits a line outside its quotes, which need not be well formed.
    pub(super) fn split(self, line: &str) -> impl Iterator<Item = &str> + Clone {
        let mut in_quotes = false;
        let cells = line.split(move |symbol| {
            in_quotes ^= symbol == '"';
            !in_quotes && self.ends_cell(symbol)
        });
        let cells = cells.map(|cell| cell.trim().trim_matches('"'));
        cells.filter(move |cell| self != Self::Spaces || !cell.is_empty())
    }
}

/// The separator that a first line such as `sep=;` declares to Excel.
pub(super) fn declared(text: &str) -> Option<Separator> {
    let symbol = text.lines().next()?.strip_prefix("sep=")?;
    Separator::SINGLE.into_iter().find(|separator| symbol.as_bytes() == [separator.byte()])
}

/// Whether the lines are edges in words, like `a b 1,5` or `a b⇥2`, in which a comma or a tab
/// would otherwise pass for the only separator.
fn are_spaced_edges(sample: &[String]) -> bool {
    let is_name = |word: &str| !word.contains([',', ';']);
    let is_pair =
        |line: &String| text::words::<2>(line).is_some_and(|ends| ends.into_iter().all(is_name));
    let is_triple = |(index, line): (usize, &String)| {
        text::words(line).is_some_and(|[from, to, weight]| {
            is_name(from)
                && is_name(to)
                && (is_number(weight) || index == 0 && sample.len() > 1 && is_name(weight))
        })
    };
    let lacks_tabs = |needed: usize| sample.iter().any(|line| line.matches('\t').count() < needed);
    sample.iter().all(is_pair) && lacks_tabs(1)
        || sample.iter().enumerate().all(is_triple) && lacks_tabs(2)
}

/// The first records, with what could pass for a separator blanked out inside quotes.
fn sample(text: &str) -> Vec<String> {
    let is_break = |symbol: char| matches!(symbol, ',' | ';' | '"') || symbol.is_whitespace();
    let mut lines = text.lines();
    let mut sample = Vec::new();
    while sample.len() < SAMPLE_LINES
        && let Some(first) = lines.find(|line| !line.trim().is_empty() && !text::is_comment(line))
    {
        let (mut record, mut in_quotes) = (String::new(), false);
        for line in std::iter::once(first).chain(&mut lines) {
            let mut previous = ' ';
            for symbol in line.chars() {
                match symbol {
                    // The quote in `5" pipe` opens nothing.
                    '"' if in_quotes || is_break(previous) => in_quotes = !in_quotes,
                    _ if in_quotes && is_break(symbol) => record.push('_'),
                    _ => record.push(symbol),
                }
                previous = symbol;
            }
            if !in_quotes {
                break;
            }
        }
        sample.push(record);
    }
    sample
}
