//! Tells from the top of a file what sets its cells apart.

use super::ReadOptions;
use super::input::{self, COMMENT_MARKS, HEADER_REACH, words};
use super::number::is_number;
use crate::Error;
use crate::grid::text::{self, Separator};

const TAB: Separator = Separator(b'\t');

/// On a tie the later one wins, as it is less likely to occur inside a cell.
const USUAL: [Separator; 3] = [Separator::COMMA, Separator::SEMICOLON, TAB];

/// So many lines hold more rows of data than there can be titles above the header.
const SAMPLE_LINES: usize = 4 * HEADER_REACH;
/// How much of each line is looked at.
const SAMPLE_CHARS: usize = 1000;

/// The separator, and how many lines to skip: 1 if the first declares it to Excel, as `sep=;` does.
pub(super) fn find(text: &str, options: &ReadOptions) -> Result<(Separator, usize), Error> {
    let first = &text[..text::first_line(text).0];
    let declared = first.strip_prefix("sep=").and_then(|symbol| symbol.parse().ok());
    let Some(symbol) = options.separator.or(declared) else { return Ok((detect(text)?, 0)) };
    if matches!(symbol, '\t' | ' ') || symbol.is_ascii_punctuation() && symbol != '"' {
        return Ok((Separator(symbol as u8), usize::from(declared.is_some())));
    }
    let allowed = "a tab, a space or ASCII punctuation";
    Err(input::invalid(format!("the separator must be {allowed}, not {symbol:?}")))
}

/// NetworkX writes the data of an edge as a Python dictionary.
pub(super) fn starts_dictionary(text: &str) -> bool {
    text.starts_with("{'") || text.starts_with("{}")
}

/// The usual separator that occurs in the longest run of lines, or else spaces. So that a title
/// cannot decide, the separator must be in the last two lines of the sample, or in half of them.
fn detect(text: &str) -> Result<Separator, Error> {
    let sample = sample(text);
    let has_tabs = sample.iter().all(|line| occurs(TAB, line));
    if has_tabs && spaces_fit_too(&sample) {
        let reason = "the spaces here may be within names or between them; say with the option \
                      `separator` whether tabs or spaces part the cells";
        return Err(text::error(input::content(text).next().map_or(1, |(line, _)| line), reason));
    } else if !has_tabs && are_spaced_edges(&sample) {
        return Ok(Separator::BLANKS);
    }
    let longest_run = |&separator: &Separator| {
        let found: Vec<bool> = sample.iter().map(|line| occurs(separator, line)).collect();
        let is_in_data = found.ends_with(&[true; 2])
            || 2 * found.iter().filter(|&&is| is).count() >= found.len();
        found.split(|&is| !is).map(<[bool]>::len).max().filter(|&run| run > 0 && is_in_data)
    };
    let candidates = USUAL.into_iter().filter(|one| longest_run(one).is_some());
    Ok(candidates.max_by_key(longest_run).unwrap_or(Separator::BLANKS))
}

fn occurs(separator: Separator, line: &str) -> bool {
    if separator == TAB && line.contains([',', ';']) {
        // A tab beside another separator, or at an end of its line, only pads a cell.
        return line.split([',', ';']).any(|piece| piece.trim().contains('\t'));
    }
    line.contains(separator.symbol())
}

/// Whether the lines are edges in words, like `a b 1,5`, in which a comma or a stray tab would
/// otherwise pass for the separator.
fn are_spaced_edges(sample: &[String]) -> bool {
    let is_name = |word: &str| !word.contains([',', ';']);
    let is_triple = |[from, to, weight]: [&str; 3]| {
        is_name(from) && is_name(to) && (is_name(weight) || is_number(weight))
    };
    sample.iter().all(|line| words::<2>(line).is_some() && is_name(line))
        || sample.iter().all(|line| words(line).is_some_and(is_triple))
}

/// Whether the lines are like `a b⇥3` and `b c⇥4`. Split at tabs, each has a name and a number.
/// Split at spaces too, they are weighted edges of which one starts where another ends.
fn spaces_fit_too(sample: &[String]) -> bool {
    let cells = sample.iter().filter_map(|line| line.split_once('\t'));
    let weighted = cells.filter(|(_, number)| is_number(number.trim()));
    let edges: Vec<[&str; 2]> = weighted.filter_map(|(names, _)| words(names)).collect();
    edges.len() + 1 >= sample.len()
        && edges.iter().any(|[_, to]| edges.iter().any(|[from, _]| from == to))
}

/// The first rows, with whatever is inside quotes or a dictionary blanked out.
fn sample(text: &str) -> Vec<String> {
    let is_break = |symbol: char| matches!(symbol, ',' | ';' | '"') || symbol.is_whitespace();
    let (mut sample, mut in_quotes, is_table) = (Vec::new(), false, text.starts_with(','));
    for (_, line) in text::lines(text).filter(|(_, line)| !line.trim().is_empty()) {
        if !in_quotes {
            if sample.len() == SAMPLE_LINES {
                break;
            } else if line.trim_start().starts_with(COMMENT_MARKS) {
                continue;
            }
            sample.push(String::new());
        }
        let (mut previous, row) = (' ', sample.last_mut().expect("a row was started"));
        for (offset, symbol) in line.char_indices() {
            // The quote in `5" pipe` opens nothing.
            in_quotes ^= symbol == '"' && (in_quotes || is_break(previous));
            if row.len() < SAMPLE_CHARS {
                row.push(if in_quotes { '_' } else { symbol });
            }
            if !in_quotes && !is_table && starts_dictionary(&line[offset..]) {
                break;
            }
            previous = symbol;
        }
    }
    sample
}
