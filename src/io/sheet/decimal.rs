//! Tells from a file's weights whether a point or a comma is its decimal mark.

use super::separator::Separator;
use super::{Row, Sheet};
use crate::Error;
use crate::io::DecimalMark;
use crate::io::number::Number;
use crate::io::text::quoted;

impl Sheet {
    /// The decimal mark of the weights, each given as its row and column.
    ///
    /// One value that can be read in only one way, such as `0,5` or `1,234.5`, decides for the
    /// file. If all are like `1,234`, only the mark that goes with the separator is believed.
    pub(in crate::io) fn decimal_mark<'a>(
        &self,
        weights: impl Iterator<Item = (Row<'a>, usize)>,
    ) -> Result<DecimalMark, Error> {
        let usual = match self.separator {
            Separator::Semicolon => DecimalMark::Comma,
            _ => DecimalMark::Point,
        };
        let mut doubtful = None;
        for (row, column) in weights {
            let cell = row.cell(column);
            if !cell.contains(['.', ',']) {
                continue;
            }
            match [usual, usual.other()].map(|mark| Number::parse_with(cell, mark).is_ok()) {
                [true, false] => return Ok(usual),
                [false, true] => return Ok(usual.other()),
                [true, true] if !cell.contains(usual.symbol()) => {
                    doubtful.get_or_insert((row, column));
                }
                _ => {}
            }
        }
        let Some((row, column)) = doubtful else { return Ok(usual) };
        let reason = format!(
            "the weight {} is ambiguous, as its '{}' may group thousands; name the decimal mark \
             with the option `decimal`",
            quoted(row.cell(column)),
            usual.other().symbol()
        );
        Err(row.cell_error(column, reason))
    }
}
