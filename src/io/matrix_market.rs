//! Matrix Market files: coordinate and array, of any real field and symmetry.

use super::collector::{Cells, Collector};
use super::counts::{check_count, check_node_count, parse_count, parse_ends};
use super::input::{self, HEADER_REACH, unexpected, words};
use super::nodes::Nodes;
use super::number::Numeral;
use super::packed::{Entry, Mirror};
use super::{Format, Network, ReadOptions};
use crate::Error;
use crate::grid::text::{self, quoted};

/// What the first line says.
#[derive(Clone, Copy)]
struct Banner {
    /// Whether the file lists every value in order, without coordinates.
    is_array: bool,
    field: Field,
    mirror: Mirror,
}

#[derive(Clone, Copy, PartialEq)]
enum Field {
    Real,
    Integer,
    Pattern,
}

pub(super) fn find_banner(text: &str) -> Option<(usize, &str)> {
    input::lines(text).take(HEADER_REACH).find(|(_, line)| {
        let first = line.trim_start_matches('%').split_whitespace().next().unwrap_or_default();
        line.starts_with('%') && first.eq_ignore_ascii_case("MatrixMarket")
    })
}

pub(super) fn read(text: &str, options: &ReadOptions) -> Result<Network, Error> {
    let (mut lines, end) = (input::content(text), || (input::last_line(text), ""));
    let first = find_banner(text).or_else(|| input::lines(text).next());
    let banner = Banner::parse(first.unwrap_or_else(end))?;
    let (size, promised) = banner.parse_size(lines.next().unwrap_or_else(end))?;

    let cells = if banner.is_array { Cells::AllPairs } else { Cells::EdgesOnly };
    let (mut collector, mut found) = (Collector::new(options, cells), 0);
    let mut places = banner.array_places(size);
    for (line, written) in lines {
        found += 1;
        let ([from, to], value) = if banner.is_array {
            let Some(place) = places.next() else { continue };
            (place, written)
        } else {
            let [row, col, value] = banner.split_entry(line, written)?;
            (parse_ends(line, [row, col], size)?, value)
        };
        banner.check_value(value, from == to).map_err(|reason| text::error(line, reason))?;
        collector.add(Entry { from, to, line, mirror: banner.mirror }, value, None)?;
    }
    check_count(text, "entries", promised, found)?;
    collector.finish(Nodes::numbered(1..size + 1, Vec::new()), Format::MatrixMarket)
}

impl Banner {
    fn parse((line, written): (usize, &str)) -> Result<Self, Error> {
        let lower = written.trim_start_matches('%').to_ascii_lowercase();
        let Some(["matrixmarket", "matrix", storage, field, symmetry]) = words(&lower) else {
            let expected = "\"%%MatrixMarket matrix FORMAT FIELD SYMMETRY\", or the name of \
                            another format in the option `format`";
            return Err(unexpected(line, expected, written));
        };
        let is_array = match storage {
            "coordinate" => false,
            "array" => true,
            _ => return Err(unexpected(line, "coordinate or array", storage)),
        };
        let field = match field {
            "real" | "double" => Field::Real,
            "integer" | "unsigned-integer" => Field::Integer,
            "pattern" => Field::Pattern,
            _ => return Err(unexpected(line, "real, integer or pattern", field)),
        };
        let mirror = match symmetry {
            "general" => Mirror::None,
            "symmetric" | "hermitian" => Mirror::Same,
            "skew-symmetric" => Mirror::Negated,
            _ => return Err(unexpected(line, "general, symmetric or skew-symmetric", symmetry)),
        };
        if field == Field::Pattern && (is_array || mirror == Mirror::Negated) {
            let reason = "a pattern has no values, so it cannot be an array or skew-symmetric";
            return Err(text::error(line, reason));
        }
        Ok(Self { is_array, field, mirror })
    }

    /// The number of nodes, and of entries that follow.
    fn parse_size(self, (line, written): (usize, &str)) -> Result<(usize, u128), Error> {
        let (rows, cols, entries) = match (self.is_array, words(written), words(written)) {
            (true, Some([rows, cols]), _) => (rows, cols, None),
            (false, _, Some([rows, cols, entries])) => (rows, cols, Some(entries)),
            (true, ..) => return Err(unexpected(line, "the size \"ROWS COLUMNS\"", written)),
            _ => return Err(unexpected(line, "the size \"ROWS COLUMNS ENTRIES\"", written)),
        };
        let (rows, cols) = (parse_count(line, rows)?, parse_count(line, cols)?);
        if rows != cols {
            let reason = format!("a {rows} x {cols} matrix is not square, so it is not a graph");
            return Err(text::error(line, reason));
        }
        let size = check_node_count(rows)?;
        let promised = match (entries, self.mirror) {
            (Some(entries), _) => parse_count(line, entries)?,
            (None, Mirror::None) => rows * rows,
            (None, Mirror::Same) => rows * (rows + 1) / 2,
            (None, Mirror::Negated) => rows * rows.saturating_sub(1) / 2,
        };
        Ok((size, promised))
    }

    fn split_entry(self, line: usize, written: &str) -> Result<[&str; 3], Error> {
        let (fields, form) = match self.field {
            Field::Pattern => (words(written).map(|[row, col]| [row, col, "1"]), "\"ROW COLUMN\""),
            Field::Real | Field::Integer => (words(written), "\"ROW COLUMN VALUE\""),
        };
        fields.ok_or_else(|| unexpected(line, form, written))
    }

    /// Checks that a value is of the declared field, and that it allows the declared symmetry.
    fn check_value(self, value: &str, is_on_diagonal: bool) -> Result<(), String> {
        let is_skew = |number: Numeral<'_>| !is_on_diagonal || number.is_zero();
        if self.field == Field::Integer && Numeral::parse(value).is_some_and(|it| !it.is_whole) {
            Err(format!("the header promises integers, but {} is not one", quoted(value)))
        } else if self.mirror == Mirror::Negated && !Numeral::parse(value).is_some_and(is_skew) {
            Err("a skew-symmetric matrix must be finite, and zero on its diagonal".to_owned())
        } else {
            Ok(())
        }
    }

    /// The row and column of each value of an array: down the columns, omitting mirror images.
    fn array_places(self, size: usize) -> impl Iterator<Item = [usize; 2]> {
        let top = move |col: usize| match self.mirror {
            Mirror::None => 0,
            Mirror::Same => col,
            Mirror::Negated => col + 1,
        };
        (0..size).flat_map(move |col| (top(col)..size).map(move |row| [row, col]))
    }
}
