//! Reading a grid from text.

use std::any::type_name;
use std::fmt::Display;
use std::str::FromStr;

use super::Grid;
use crate::Error;

/// Reads one row per line.
///
/// Cells are separated by semicolons if the top row has any, or else by commas, or else by spaces
/// and tabs. A byte-order mark, any line ending, empty rows, quotes
/// around a cell and separators at the end of a row change nothing. A title or `# comment` above the
/// grid is skipped, unless it could be a damaged row: one as wide as the grid, or a title with a digit.
///
/// # Errors
///
/// [`Error::Parse`] names the line, and the column if one cell is at fault.
///
/// ```
/// use gridpaths::Grid;
///
/// let grid: Grid<u8> = "1, 2, 3\r\n4, 5, 6\r\n".parse()?;
/// assert_eq!(grid.row(1), [4, 5, 6]);
///
/// let error = "1 2\n3 x".parse::<Grid<u8>>().unwrap_err();
/// assert!(error.to_string().starts_with("line 2, column 2: cannot read \"x\" as u8"));
/// # Ok::<(), gridpaths::Error>(())
/// ```
impl<T: FromStr<Err: Display>> FromStr for Grid<T> {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self, Error> {
        let Some(top) = lines(text).find(|line| !line.is_prose::<T>()) else {
            return Err(no_rows::<T>(text));
        };
        let separator = Separator::of(top.text);
        let cols = top.fields(separator).count();
        let is_title = |line: &Line| {
            line.number < top.number && line.fields(Separator::of(line.text)).count() != cols
        };

        let (mut rows, mut cells) = (0, Vec::new());
        for line in lines(text).filter(|line| !is_title(line)) {
            for (index, field) in line.fields(separator).enumerate() {
                let fault = |cause| line.bad_cell::<T>(index, field, &cause, rows == 0);
                cells.push(field.parse().map_err(fault)?);
            }
            let found = cells.len() - rows * cols;
            if found != cols {
                let reason =
                    format!("its width is {found}, but that of line {} is {cols}", top.number);
                return Err(Error::Parse { line: line.number, column: None, reason });
            }
            line.check_tabs(top)?;
            rows += 1;
        }
        Self::from_vec(rows, cols, cells)
    }
}

/// The lines that hold more than separators.
fn lines(text: &str) -> impl Iterator<Item = Line<'_>> {
    let lines = text.trim_start_matches('\u{feff}').lines().flat_map(|line| line.split('\r'));
    (1..).zip(lines).map(|(number, text)| Line { number, text }).filter(|line| {
        !line.text.chars().all(|symbol| symbol.is_whitespace() || ",;\"".contains(symbol))
    })
}

/// Explains a text in which nothing looks like a cell.
fn no_rows<T: FromStr<Err: Display>>(text: &str) -> Error {
    let first_fault = lines(text).next().and_then(|line| {
        let field = line.fields(Separator::of(line.text)).next()?;
        Some(line.bad_cell::<T>(0, field, &field.parse::<T>().err()?, false))
    });
    first_fault.unwrap_or(Error::Parse { line: 1, column: None, reason: "no rows".to_owned() })
}

#[derive(Clone, Copy)]
enum Separator {
    Mark(char),
    Blanks,
}

impl Separator {
    /// Commas come last because between semicolons or tabs they belong to the numbers.
    fn of(row: &str) -> Self {
        if row.contains(';') {
            Self::Mark(';')
        } else if row.contains(',') && (!row.trim().contains('\t') || row.contains(",\t")) {
            Self::Mark(',')
        } else {
            Self::Blanks
        }
    }

    fn matches(self, symbol: char) -> bool {
        match self {
            Self::Mark(mark) => symbol == mark,
            Self::Blanks => symbol.is_whitespace(),
        }
    }
}

#[derive(Clone, Copy)]
struct Line<'a> {
    number: usize,
    text: &'a str,
}

impl<'a> Line<'a> {
    fn fields(self, separator: Separator) -> impl Iterator<Item = &'a str> {
        self.text
            .trim_end_matches(|symbol: char| symbol.is_whitespace() || separator.matches(symbol))
            .split(move |symbol| separator.matches(symbol))
            .filter(move |field| matches!(separator, Separator::Mark(_)) || !field.is_empty())
            .map(str::trim)
            .map(|field| field.strip_prefix('"').and_then(|f| f.strip_suffix('"')).unwrap_or(field))
    }

    /// Whether the line has letters, and either is a `# comment` or has no field or even character
    /// that reads as a cell.
    fn is_prose<T: FromStr>(self) -> bool {
        let is_cell = |text: &str| text.parse::<T>().is_ok();
        let mut parts = self.fields(Separator::of(self.text)).chain(self.text.matches(|_| true));
        self.text.contains(char::is_alphabetic)
            && (self.text.starts_with("# ") && !is_cell("#") || !parts.any(is_cell))
    }

    /// Refuses a spreadsheet's empty cells where closing the gaps would shift columns unnoticed.
    fn check_tabs(self, top: Self) -> Result<(), Error> {
        let gaps = |line: Self| line.text.split('\t').map(|field| field.trim().is_empty());
        let shifted = gaps(self).zip(gaps(top)).position(|(is_gap, above)| is_gap && !above);
        match shifted.filter(|_| gaps(self).count() == gaps(top).count()) {
            None => Ok(()),
            Some(index) => Err(Error::Parse {
                line: self.number,
                column: Some(index + 1),
                reason: "the cell between two tabs is empty".to_owned(),
            }),
        }
    }

    fn bad_cell<T>(self, index: usize, field: &str, cause: &dyn Display, is_top: bool) -> Error {
        /// Enough to find the cell, however long the damage is.
        const SHOWN_CHARS: usize = 40;
        let shown: String = field.chars().take(SHOWN_CHARS).collect();
        let hint = if is_top && self.text.contains(char::is_alphabetic) {
            "; if this line is a title or header, remove it"
        } else if field.contains(',') {
            "; write numbers without commas, and use one separator throughout"
        } else if !field.is_ascii() {
            "; it has a character that is not ASCII"
        } else {
            ""
        };
        let reason = format!("cannot read {shown:?} as {}: {cause}{hint}", type_name::<T>());
        Error::Parse { line: self.number, column: Some(index + 1), reason }
    }
}
