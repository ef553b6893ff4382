//! Tells from the top of a file what sets its cells apart.

use super::ReadOptions;
use super::input::{self, HEADER_REACH, words};
use super::number::is_number;
use crate::Error;
use crate::grid::text::{self, Separator};

pub(super) const TAB: Separator = Separator(b'\t');

/// By priority: each is likelier than the one before it to occur inside a cell.
const USUAL: [Separator; 3] = [TAB, Separator::SEMICOLON, Separator::COMMA];

/// Enough lines for the data to outnumber what stands above its header, and enough of each.
const SAMPLE_LINES: usize = 4 * HEADER_REACH;
const SAMPLE_CHARS: usize = 1000;

/// The separator, and the length of a first line such as `sep=;` that declares it to Excel.
pub(super) fn find(text: &str, options: &ReadOptions) -> Result<(Separator, usize), Error> {
    let (len, end) = text::first_line(text);
    let declared = text[..len].strip_prefix("sep=").and_then(|symbol| symbol.parse().ok());
    let separator = match options.separator.or(declared) {
        Some(symbol) => {
            let is_usable = |byte: &u8| {
                matches!(byte, b'\t' | b' ') || byte.is_ascii_punctuation() && *byte != b'"'
            };
            let reason = format!(
                "the separator must be a tab, a space or ASCII punctuation, not {symbol:?}"
            );
            Separator(
                u8::try_from(symbol)
                    .ok()
                    .filter(is_usable)
                    .ok_or(Error::InvalidArgument { reason })?,
            )
        }
        None => detect(&sample(text))?,
    };
    Ok((separator, declared.map_or(0, |_| len + end)))
}

/// NetworkX writes the data of an edge as a Python dictionary.
pub(super) fn starts_dictionary(text: &str) -> bool {
    text.starts_with("{'") || text.starts_with("{}")
}

/// The one that is in the most lines in a row, unless that leaves out the data.
fn detect(sample: &[(usize, String)]) -> Result<Separator, Error> {
    let lines = || sample.iter().map(|(_, line)| line.as_str());
    if lines().all(|line| occurs(TAB, line)) {
        check_tabs(sample)?;
    } else if are_spaced_edges(lines()) {
        return Ok(Separator::BLANKS);
    }
    let longest_run = |&separator: &Separator| {
        let found: Vec<bool> = lines().map(|line| occurs(separator, line)).collect();
        let is_in_data = found.ends_with(&[true; 2])
            || 2 * found.iter().filter(|&&is| is).count() >= found.len();
        found.split(|&is| !is).map(<[bool]>::len).max().filter(|&run| run > 0 && is_in_data)
    };
    Ok(USUAL
        .into_iter()
        .rev()
        .filter(|one| longest_run(one).is_some())
        .max_by_key(longest_run)
        .unwrap_or(Separator::BLANKS))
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
fn are_spaced_edges<'a>(mut lines: impl Iterator<Item = &'a str> + Clone) -> bool {
    let are_names = |words: &[&str]| !words.concat().contains([',', ';']);
    let is_triple = |line: &str| {
        words(line).is_some_and(|[from, to, weight]| {
            are_names(&[from, to]) && (is_number(weight) || are_names(&[weight]))
        })
    };
    lines.clone().all(|line| words::<2>(line).is_some_and(|ends| are_names(&ends)))
        || lines.all(is_triple)
}

/// Refuses `a b⇥3` above `b c⇥4`: one name and a number, or two names that chain and a weight.
fn check_tabs(sample: &[(usize, String)]) -> Result<(), Error> {
    let split = |(_, line): &'_ (usize, String)| {
        let (names, number) =
            line.split_once('\t').filter(|(_, number)| is_number(number.trim()))?;
        words(names)
            .filter(|_| !number.is_empty())
            .map(|[from, to]| (from.to_owned(), to.to_owned()))
    };
    let pairs: Vec<(String, String)> = sample.iter().filter_map(split).collect();
    if pairs.len() + 1 < sample.len()
        || !pairs.iter().any(|(_, to)| pairs.iter().any(|(from, _)| from == to))
    {
        return Ok(());
    }
    let reason = "the spaces here may be within names or between them; say with the option `separator` whether tabs or spaces part the cells";
    Err(text::error(sample[0].0, reason))
}

/// The first rows, with whatever is inside quotes or a dictionary blanked out.
fn sample(text: &str) -> Vec<(usize, String)> {
    let is_break = |symbol: char| matches!(symbol, ',' | ';' | '"') || symbol.is_whitespace();
    let (mut sample, mut in_quotes) = (Vec::<(usize, String)>::new(), false);
    let is_table = text.starts_with(',');
    for (number, line) in text::lines(text) {
        if !in_quotes {
            if sample.len() == SAMPLE_LINES {
                break;
            } else if line.trim().is_empty() || input::is_comment(line.trim_start()) {
                continue;
            }
            sample.push((number, String::new()));
        }
        let (mut previous, last) = (' ', sample.len() - 1);
        for (offset, symbol) in line.char_indices() {
            // The quote in `5" pipe` opens nothing.
            in_quotes ^= symbol == '"' && (in_quotes || is_break(previous));
            if sample[last].1.len() < SAMPLE_CHARS {
                sample[last].1.push(if in_quotes { '_' } else { symbol });
            }
            if !in_quotes && !is_table && starts_dictionary(&line[offset..]) {
                break;
            }
            previous = symbol;
        }
    }
    sample
}
