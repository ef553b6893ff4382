//! Bytes to text, text to numbered lines, and errors that point into them.

use std::borrow::Cow;

use crate::Error;

/// How many lines of content are searched for a header. Titles and export details take fewer.
pub(super) const HEADER_REACH: usize = 32;

pub(super) const COMMENT_MARKS: [char; 2] = ['#', '%'];

/// Decodes UTF-8, or UTF-16 after a byte-order mark, and makes every line end `\n`.
pub(super) fn decode(bytes: &[u8]) -> Result<Cow<'_, str>, Error> {
    let (mut text, _, malformed) = encoding_rs::UTF_8.decode(bytes);
    if text.contains('\r') {
        text = text.replace("\r\n", "\n").replace('\r', "\n").into();
    }
    let fault = if malformed { text.find(char::REPLACEMENT_CHARACTER) } else { text.find('\0') };
    match fault {
        Some(offset) => Err(error(
            text[..offset].split('\n').count(),
            "this is not plain UTF-8 text; unpack the file, or save it as \"CSV UTF-8\"",
        )),
        None => Ok(text),
    }
}

/// The lines that are not blank, trimmed, with their numbers.
pub(super) fn lines(text: &str) -> impl Iterator<Item = (usize, &str)> {
    (1..).zip(text.lines().map(str::trim)).filter(|(_, line)| !line.is_empty())
}

/// The number of the last line, where a file that ends too early is at fault.
pub(super) fn last_line(text: &str) -> usize {
    text.lines().count().max(1)
}

pub(super) fn is_comment(line: &str) -> bool {
    line.trim_start().starts_with(COMMENT_MARKS)
}

/// The words of a line, if there are exactly `N`.
pub(super) fn words<const N: usize>(line: &str) -> Option<[&str; N]> {
    let mut words = line.split_whitespace();
    let first = [(); N].map(|()| words.next().unwrap_or_default());
    (!first.contains(&"") && words.next().is_none()).then_some(first)
}

pub(super) fn error(line: usize, reason: impl Into<String>) -> Error {
    Error::Parse { line, column: None, reason: reason.into() }
}

/// An error in the field at `index`, counted from 0.
pub(super) fn field_error(line: usize, index: usize, reason: impl Into<String>) -> Error {
    Error::Parse { line, column: Some(index + 1), reason: reason.into() }
}

/// An error for a line that has another form than the format needs there.
pub(super) fn unexpected(line: usize, expected: &str, found: &str) -> Error {
    error(line, format!("expected {expected}, but found {}", quoted(found)))
}

/// A piece of the file as a message shows it: escaped, and cut short if it is long.
pub(super) fn quoted(piece: &str) -> String {
    const MAX_CHARS: usize = 60;
    match piece.char_indices().nth(MAX_CHARS) {
        Some((end, _)) => format!("{:?}...", &piece[..end]),
        None => format!("{piece:?}"),
    }
}
