//! Splits a row into cells, as people type them.
//!
//! A CSV parser would take a quote after padding as part of the cell, let an unclosed quote swallow
//! the rest of the text, and know nothing of runs of spaces.

use std::borrow::Cow;

/// An ASCII character between cells. A space stands for any run of spaces and tabs.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Separator(pub(crate) u8);

impl Separator {
    pub(crate) const BLANKS: Self = Self(b' ');
    pub(crate) const COMMA: Self = Self(b',');
    pub(crate) const SEMICOLON: Self = Self(b';');

    pub(crate) fn symbol(self) -> char {
        self.0.into()
    }

    #[inline]
    fn ends_cell(self, byte: u8) -> bool {
        byte == self.0
            || byte <= b'\r'
                && (byte == b'\n' || byte == b'\r' || byte == b'\t' && self == Self::BLANKS)
    }

    /// Byte-order marks count, because joining files leaves them in the middle.
    #[inline]
    fn is_padding(self, symbol: char) -> bool {
        let is_kept =
            matches!(symbol, '\n' | '\r') || symbol == self.symbol() && self != Self::BLANKS;
        symbol.is_whitespace() && !is_kept || symbol == '\u{feff}'
    }
}

#[cfg_attr(not(feature = "io"), allow(dead_code, reason = "only files care about quotes"))]
pub(crate) struct TextCell<'a> {
    /// Without padding or quotes. A quote that is not closed at the end of the cell is kept.
    pub(crate) text: Cow<'a, str>,
    pub(crate) is_quoted: bool,
}

/// The cells of the first row of a text. A quoted one may span lines.
#[derive(Clone)]
pub(crate) struct Cells<'a> {
    /// From the next cell on, or from the end of the line once the row is finished.
    pub(crate) rest: &'a str,
    separator: Separator,
    has_next: bool,
}

impl<'a> Cells<'a> {
    #[inline]
    pub(crate) fn new(text: &'a str, separator: Separator) -> Self {
        let mut cells = Self { rest: text, separator, has_next: true };
        cells.skip_padding();
        cells
    }

    #[inline]
    fn skip_padding(&mut self) {
        if !self.rest.as_bytes().first().is_some_and(u8::is_ascii_graphic) {
            self.rest = self.rest.trim_start_matches(|symbol| self.separator.is_padding(symbol));
            self.has_next = self.separator != Separator::BLANKS || !self.is_at_line_end();
        }
    }

    #[inline]
    fn is_at_line_end(&self) -> bool {
        matches!(self.rest.as_bytes(), [] | [b'\n' | b'\r', ..])
    }

    #[inline]
    fn bare(&mut self) -> &'a str {
        let len = self.rest.bytes().position(|byte| self.separator.ends_cell(byte));
        let cell;
        (cell, self.rest) = self.rest.split_at(len.unwrap_or(self.rest.len()));
        if cell.as_bytes().last().is_none_or(u8::is_ascii_graphic) { cell } else { cell.trim_end() }
    }

    fn quoted(&mut self) -> Option<Cow<'a, str>> {
        let (inside, mut len) = (&self.rest[1..], 0);
        loop {
            len += inside[len..].find('"')?;
            if !inside[len + 1..].starts_with('"') {
                break;
            }
            len += 2;
        }
        let (cell, mut after) = (inside[..len].trim(), &inside[len + 1..]);
        if self.separator != Separator::BLANKS {
            after = after.trim_start_matches(|symbol| self.separator.is_padding(symbol));
        }
        self.rest = Some(after).filter(|after| {
            after.bytes().next().is_none_or(|byte| self.separator.ends_cell(byte))
        })?;
        let is_plain = !cell.bytes().any(|byte| matches!(byte, b'"' | b'\r'));
        Some(if is_plain {
            cell.into()
        } else {
            cell.replace("\"\"", "\"").replace("\r\n", "\n").replace('\r', "\n").into()
        })
    }
}

impl<'a> Iterator for Cells<'a> {
    type Item = TextCell<'a>;

    #[inline(always)]
    fn next(&mut self) -> Option<TextCell<'a>> {
        if !self.has_next {
            return None;
        }
        let cell = match self.rest.starts_with('"').then(|| self.quoted()).flatten() {
            Some(text) => TextCell { text, is_quoted: true },
            None => TextCell { text: self.bare().into(), is_quoted: false },
        };
        self.has_next = !self.is_at_line_end();
        if self.has_next {
            self.rest = &self.rest[1..];
            self.skip_padding();
        }
        Some(cell)
    }
}
