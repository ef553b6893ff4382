//! Reading a grid from text.

use std::any::type_name;
use std::borrow::Cow;
use std::fmt::Display;
use std::str::FromStr;

use super::Grid;
use super::text::{self, Cells, Separator, are_groups, quoted};
use crate::Error;
use crate::support::memory;

#[doc = include_str!("../../docs/grid-text.md")]
///
/// # Errors
///
/// [`Error::Parse`], or [`Error::TooLarge`] if the memory is not available.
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
        let Some(top) = lines::<T>(text).find(|line| !line.is_prose::<T>()) else {
            return Err(no_rows::<T>(text));
        };
        let separator = separator_of(top.text);
        let cols = top.fields(separator).count();
        let top_gaps = memory::collect(top.gaps())?;
        let is_title = |line: &TextLine| {
            line.number < top.number && line.fields(separator_of(line.text)).count() != cols
        };
        let body = || lines::<T>(text).filter(|line| !is_title(line));

        let (mut rows, mut cells) = (0, Vec::new());
        for line in body() {
            if separator == Separator::BLANKS {
                line.check_spaces()?;
            }
            for (index, field) in line.fields(separator).enumerate() {
                let fault = |cause| line.bad_cell::<T>(index, &field, &cause, rows == 0);
                memory::push(&mut cells, field.parse().map_err(fault)?)?;
            }
            let found = cells.len() - rows * cols;
            if found != cols {
                let reason =
                    format!("its width is {found}, but that of line {} is {cols}", top.number);
                return Err(text::error(line.number, reason));
            }
            line.check_tabs(&top_gaps)?;
            rows += 1;
        }
        // In a type that takes any text, such as `String`, a point is not ambiguous.
        if separator == Separator::SEMICOLON && !is_cell::<T>("text") {
            check_points(body())?;
        }
        Self::from_vec(rows, cols, cells)
    }
}

fn is_cell<T: FromStr>(text: &str) -> bool {
    text.parse::<T>().is_ok()
}

/// The lines that are neither empty rows nor comments.
fn lines<T: FromStr>(text: &str) -> impl Iterator<Item = TextLine<'_>> {
    text::lines(text.trim_start_matches('\u{feff}'))
        .map(|(number, text)| TextLine { number, text })
        .filter(|line| !line.is_empty_row() && !line.is_comment::<T>())
}

/// Refuses `1.234` between semicolons. Such files often have decimal commas, so the point may group thousands.
/// It is accepted if another cell, such as `0.5`, shows that points are decimal.
fn check_points<'a>(rows: impl Iterator<Item = TextLine<'a>>) -> Result<(), Error> {
    let mut doubtful = None;
    for line in rows {
        for (index, field) in line.fields(Separator::SEMICOLON).enumerate() {
            let Some((head, tail)) = field.split_once('.') else { continue };
            if tail.len() != 3 || !are_groups(head, tail) {
                return Ok(());
            }
            doubtful.get_or_insert((line, index, field));
        }
    }
    let Some((line, index, field)) = doubtful else { return Ok(()) };
    let reason = format!(
        "{} is ambiguous, as its '.' may group thousands; remove it if so, or else separate the \
         cells with commas",
        quoted(&field)
    );
    Err(line.fault(index, reason))
}

/// Explains a text in which nothing looks like a cell.
fn no_rows<T: FromStr<Err: Display>>(text: &str) -> Error {
    let first_fault = lines::<T>(text).next().and_then(|line| {
        let field = line.fields(separator_of(line.text)).next()?;
        Some(line.bad_cell::<T>(0, &field, &field.parse::<T>().err()?, false))
    });
    first_fault.unwrap_or_else(|| text::error(1, "no rows"))
}

/// Commas separate cells only in a row that semicolons or tabs do not. Otherwise they are part of the numbers.
fn separator_of(row: &str) -> Separator {
    if row.contains(';') {
        Separator::SEMICOLON
    } else if row.contains(',') && (!row.trim().contains('\t') || row.contains(",\t")) {
        Separator::COMMA
    } else {
        Separator::BLANKS
    }
}

#[derive(Clone, Copy)]
struct TextLine<'a> {
    number: usize,
    text: &'a str,
}

impl<'a> TextLine<'a> {
    fn fields(self, separator: Separator) -> impl Iterator<Item = Cow<'a, str>> {
        let is_trailing = |symbol: char| symbol.is_whitespace() || symbol == separator.symbol();
        Cells::new(self.text.trim_end_matches(is_trailing), separator).map(|cell| cell.text)
    }

    /// Spreadsheets save an empty row as just its separators. A lone `""` is not an empty row: pandas writes it for
    /// a missing value in a single column.
    fn is_empty_row(self) -> bool {
        let is_blank = |symbol: char| symbol.is_whitespace() || ",;\"".contains(symbol);
        self.text.chars().all(is_blank) && self.text.trim() != "\"\""
    }

    /// A comment is a `#` before words. `# 1 2` is not one, as it may be a row that starts with a wall. Nor is `#N/A`,
    /// which a spreadsheet writes for a failed cell.
    fn is_comment<T: FromStr>(self) -> bool {
        let Some(rest) = self.text.trim_start().strip_prefix('#') else { return false };
        let words = Self { text: rest.trim_start_matches('#'), ..self };
        let is_word = |field: &str| !matches!(field, "" | "#") && !is_cell::<T>(field);
        let mut first_word = words.text.chars().take_while(|symbol| symbol.is_alphabetic());
        let is_set_off =
            words.text.starts_with(char::is_whitespace) || first_word.any(char::is_lowercase);
        let has_word = || words.fields(separator_of(words.text)).any(|field| is_word(&field));
        !is_cell::<T>("#")
            && !rest.starts_with("n/a")
            && (rest.trim().is_empty() || is_set_off && has_word())
    }

    /// Whether the line has letters, and no field or even character that reads as a cell.
    fn is_prose<T: FromStr>(self) -> bool {
        let mut parts =
            self.fields(separator_of(self.text)).chain(self.text.matches(|_| true).map(Cow::from));
        self.text.contains(char::is_alphabetic) && !parts.any(|part| is_cell::<T>(&part))
    }

    /// Refuses `1 234` among tabs, which is one cell to a spreadsheet and two to a typist.
    fn check_spaces(self) -> Result<(), Error> {
        let text = self.text.trim();
        if !text.contains('\t') {
            return Ok(());
        }
        for (index, field) in text.split('\t').map(str::trim).enumerate() {
            if field.split_once(' ').is_some_and(|(head, tail)| are_groups(head, tail)) {
                let reason = format!(
                    "{} is ambiguous, as its space may group thousands; remove it if so, or else \
                     use one separator throughout",
                    quoted(field)
                );
                return Err(self.fault(index, reason));
            }
        }
        Ok(())
    }

    /// Whether each stretch between tabs is empty.
    fn gaps(self) -> impl Iterator<Item = bool> {
        self.text.split('\t').map(|field| field.trim().is_empty())
    }

    /// Refuses an empty cell between two tabs where the top row has a value. Skipping it would shift the columns.
    fn check_tabs(self, top_gaps: &[bool]) -> Result<(), Error> {
        let shifted = self.gaps().zip(top_gaps).position(|(is_gap, above)| is_gap && !above);
        match shifted.filter(|_| self.gaps().count() == top_gaps.len()) {
            None => Ok(()),
            Some(index) => Err(self.fault(index, "the cell between two tabs is empty".to_owned())),
        }
    }

    fn bad_cell<T>(self, index: usize, field: &str, cause: &dyn Display, is_top: bool) -> Error {
        let name = type_name::<T>();
        let hint = if is_top && name == type_name::<char>() && field == self.text.trim() {
            "; put spaces between the cells, or call `Grid::from_rows(text.lines().map(str::chars))`"
        } else if is_top && self.text.contains(char::is_alphabetic) {
            "; if this line is a title or header, remove it"
        } else if field.contains(',') {
            "; write numbers without commas, and use one separator throughout"
        } else if !field.is_ascii() {
            "; it has a character that is not ASCII"
        } else {
            ""
        };
        self.fault(index, format!("cannot read {} as {name}: {cause}{hint}", quoted(field)))
    }

    fn fault(self, index: usize, reason: String) -> Error {
        text::field_error(self.number, index, reason)
    }
}
