//! What a grid's text and a graph file have in common: lines, cells, digit groups and errors.

mod cells;

#[cfg(feature = "io")]
pub(crate) use cells::TextCell;
pub(crate) use cells::{Cells, Separator};

use crate::Error;

/// The length of the first line, and of its end, which is LF, CRLF or CR.
#[inline]
pub(crate) fn first_line(text: &str) -> (usize, usize) {
    let len = text.bytes().position(|byte| matches!(byte, b'\n' | b'\r')).unwrap_or(text.len());
    (len, if text[len..].starts_with("\r\n") { 2 } else { usize::from(len < text.len()) })
}

/// Each line with its number, counted from 1.
pub(crate) fn lines(mut text: &str) -> impl Iterator<Item = (usize, &str)> + Clone {
    (1..).zip(std::iter::from_fn(move || {
        let (len, end) = Some(first_line(text)).filter(|_| !text.is_empty())?;
        let line = &text[..len];
        text = &text[len + end..];
        Some(line)
    }))
}

/// Whether `head` and `tail` could be the first two groups of digits in one number.
pub(crate) fn are_groups(head: &str, tail: &str) -> bool {
    let head = head.trim_start_matches(['+', '-']);
    matches!(head.as_bytes(), [b'1'..=b'9', ..])
        && head.len() <= 3
        && head.bytes().all(|byte| byte.is_ascii_digit())
        && tail.bytes().take_while(u8::is_ascii_digit).count() == 3
}

pub(crate) fn error(line: usize, reason: impl Into<String>) -> Error {
    Error::Parse { line, column: None, reason: reason.into() }
}

/// An error in the field at `index`, counted from 0.
pub(crate) fn field_error(line: usize, index: usize, reason: impl Into<String>) -> Error {
    Error::Parse { line, column: Some(index + 1), reason: reason.into() }
}

/// A piece of the text as a message shows it: escaped, and cut short if it is long.
pub(crate) fn quoted(piece: &str) -> String {
    const MAX_CHARS: usize = 60;
    match piece.char_indices().nth(MAX_CHARS) {
        Some((end, _)) => format!("{:?}...", &piece[..end]),
        None => format!("{piece:?}"),
    }
}
