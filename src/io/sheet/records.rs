//! Prepares hand-typed text for the `csv` crate, which reads some of it wrongly and in silence.
//!
//! That crate takes a quote after padding as part of the cell, lets an unclosed quote swallow the
//! rest of the file, knows one comment mark and has no notion of runs of spaces.

use std::iter::Peekable;
use std::str::Chars;

use super::separator::{self, Separator};
use crate::Error;
use crate::io::text;

#[derive(Default)]
pub(super) struct Records {
    /// Strict CSV, with no padding, blank line or comment.
    pub(super) text: String,
    /// The line of the original on which each record starts.
    pub(super) lines: Vec<usize>,
    pub(super) comments: Vec<(usize, String)>,
}

struct Scanner<'a> {
    rest: Peekable<Chars<'a>>,
    line: usize,
    separator: Separator,
    records: Records,
}

pub(super) fn scan(text: &str, separator: Separator) -> Result<Records, Error> {
    let rest = text.chars().peekable();
    let mut scanner = Scanner { rest, line: 1, separator, records: Records::default() };
    if separator::declared(text).is_some() {
        scanner.rest_of_line();
    }
    loop {
        scanner.skip_padding();
        match scanner.rest.peek() {
            None => return Ok(scanner.records),
            Some('\n') => {
                scanner.rest.next();
                scanner.line += 1;
            }
            Some('#' | '%') => {
                let comment = scanner.rest_of_line();
                scanner.records.comments.push((scanner.line, comment));
            }
            Some(_) => scanner.copy_record()?,
        }
    }
}

impl Scanner<'_> {
    fn copy_record(&mut self) -> Result<(), Error> {
        self.records.lines.push(self.line);
        loop {
            if self.rest.next_if_eq(&'"').is_some() {
                self.copy_quoted_cell()?;
            } else {
                self.copy_bare_cell();
            }
            if !self.pass_separator() {
                self.records.text.push('\n');
                return Ok(());
            }
            self.records.text.push(char::from(self.separator.byte()));
        }
    }

    fn copy_bare_cell(&mut self) {
        let separator = self.separator;
        while let Some(symbol) = self.rest.next_if(|&symbol| !separator.ends_cell(symbol)) {
            self.records.text.push(symbol);
        }
    }

    fn copy_quoted_cell(&mut self) -> Result<(), Error> {
        let opened = self.line;
        self.records.text.push('"');
        while let Some(symbol) = self.rest.next() {
            self.records.text.push(symbol);
            self.line += usize::from(symbol == '\n');
            if symbol != '"' {
                continue;
            }
            if let Some(doubled) = self.rest.next_if_eq(&'"') {
                self.records.text.push(doubled);
                continue;
            }
            if self.separator != Separator::Spaces {
                self.skip_padding();
            }
            if self.rest.peek().is_none_or(|&next| self.separator.ends_cell(next)) {
                return Ok(());
            }
            break;
        }
        Err(text::error(
            opened,
            "a quote is not closed at the end of its cell; inside quotes, write a quote as \"\"",
        ))
    }

    /// Moves to the start of the next cell, if the record has one.
    fn pass_separator(&mut self) -> bool {
        if self.rest.next_if(|&symbol| symbol != '\n').is_none() {
            return false;
        }
        self.skip_padding();
        if self.separator != Separator::Spaces {
            return true;
        }
        // A mark that stands alone starts a comment, while `#7` is a name.
        let mut ahead = self.rest.clone();
        if matches!(ahead.next(), Some('#' | '%')) && ahead.next().is_some_and(char::is_whitespace)
        {
            self.rest_of_line();
        }
        self.rest.peek().is_some_and(|&next| next != '\n')
    }

    /// Byte-order marks count as padding, because joining files leaves them in the middle.
    fn skip_padding(&mut self) {
        let kept = if self.separator == Separator::Tab { '\t' } else { '\n' };
        let pads = |symbol: &char| symbol.is_whitespace() || *symbol == '\u{feff}';
        while self.rest.next_if(|symbol| pads(symbol) && ![kept, '\n'].contains(symbol)).is_some() {
        }
    }

    fn rest_of_line(&mut self) -> String {
        std::iter::from_fn(|| self.rest.next_if(|&symbol| symbol != '\n')).collect()
    }
}
