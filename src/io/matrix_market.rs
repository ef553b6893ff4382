//! Matrix Market files: coordinate and array, of any real field and symmetry.

use super::collector::{Collector, check_length, check_node_count, parse_count, parse_node};
use super::input::{self, HEADER_REACH, words};
use super::network::Nodes;
use super::number::Numeral;
use super::packed::{Entry, Mirror};
use super::{DecimalMark, Format, Network, ReadOptions};
use crate::Error;
use crate::grid::text::{self, quoted};

const BANNER: &str = "\"%%MatrixMarket matrix FORMAT FIELD SYMMETRY\"";

/// What the first line says.
#[derive(Clone, Copy)]
struct Banner {
    storage: Storage,
    field: ValueType,
    symmetry: Mirror,
}

#[derive(Clone, Copy, PartialEq)]
enum Storage {
    Coordinate,
    Array,
}

#[derive(Clone, Copy, PartialEq)]
enum ValueType {
    Real,
    Integer,
    Pattern,
}

pub(super) fn recognise(text: &str) -> bool {
    find_banner(text).is_some()
}

pub(super) fn read(text: &str, options: &ReadOptions) -> Result<Network, Error> {
    let end = || (input::last_line(text), "");
    let (number, line) =
        find_banner(text).or_else(|| input::lines(text).next()).unwrap_or_else(end);
    let banner = Banner::parse(number, line)?;

    let mut lines = input::lines(text).filter(|(_, line)| !input::is_comment(line));
    let (number, line) = lines.next().unwrap_or_else(end);
    let (size, promised) = banner.parse_size(number, line)?;

    let mut collector = Collector::new(options, Some(DecimalMark::Point));
    let mut found = 0;
    match banner.storage {
        Storage::Coordinate => {
            for (number, line) in lines {
                let [row, col, value] = banner.split_entry(number, line)?;
                let node = |word: &str| {
                    parse_node(word, 1, size).map_err(|reason| text::error(number, reason))
                };
                let place = (node(row)?, node(col)?);
                banner.add(&mut collector, number, place, value)?;
                found += 1;
            }
        }
        Storage::Array => {
            let mut places = banner.stored_places(size);
            for (number, value) in lines {
                if let Some(place) = places.next() {
                    banner.add(&mut collector, number, place, value)?;
                }
                found += 1;
            }
        }
    }
    check_length(text, "entries", promised, found)?;
    collector.finish(Nodes::from_one(size), Format::MatrixMarket)
}

fn find_banner(text: &str) -> Option<(usize, &str)> {
    input::lines(text).take(HEADER_REACH).find(|(_, line)| {
        let first = line.trim_start_matches('%').split_whitespace().next().unwrap_or_default();
        line.starts_with('%') && first.eq_ignore_ascii_case("MatrixMarket")
    })
}

impl Banner {
    fn parse(number: usize, line: &str) -> Result<Self, Error> {
        let lower = line.trim_start_matches('%').to_ascii_lowercase();
        let Some(["matrixmarket", "matrix", storage, field, symmetry]) = words(&lower) else {
            let reason = format!(
                "expected {BANNER}, but found {}; if this is another format, name it with the option `format`",
                quoted(line)
            );
            return Err(text::error(number, reason));
        };
        let storage = match storage {
            "coordinate" => Storage::Coordinate,
            "array" => Storage::Array,
            _ => return Err(input::unexpected(number, "coordinate or array", storage)),
        };
        let field = match field {
            "real" | "double" => ValueType::Real,
            "integer" | "unsigned-integer" => ValueType::Integer,
            "pattern" => ValueType::Pattern,
            _ => return Err(input::unexpected(number, "real, integer or pattern", field)),
        };
        let symmetry = match symmetry {
            "general" => Mirror::None,
            "symmetric" | "hermitian" => Mirror::Same,
            "skew-symmetric" => Mirror::Negated,
            _ => {
                let expected = "general, symmetric or skew-symmetric";
                return Err(input::unexpected(number, expected, symmetry));
            }
        };
        if field == ValueType::Pattern && (storage == Storage::Array || symmetry == Mirror::Negated)
        {
            let reason = "a pattern has no values, so it cannot be an array or skew-symmetric";
            return Err(text::error(number, reason));
        }
        Ok(Self { storage, field, symmetry })
    }

    /// The number of nodes, and of entries that follow.
    fn parse_size(self, number: usize, line: &str) -> Result<(usize, u128), Error> {
        let (rows, cols, entries) = match (self.storage, words(line), words(line)) {
            (Storage::Coordinate, Some([rows, cols, entries]), _) => (rows, cols, Some(entries)),
            (Storage::Array, _, Some([rows, cols])) => (rows, cols, None),
            (Storage::Coordinate, ..) => {
                return Err(input::unexpected(number, "the size \"ROWS COLUMNS ENTRIES\"", line));
            }
            (Storage::Array, ..) => {
                return Err(input::unexpected(number, "the size \"ROWS COLUMNS\"", line));
            }
        };
        let (rows, cols) = (parse_count(number, rows)?, parse_count(number, cols)?);
        if rows != cols {
            let reason = format!("a {rows} x {cols} matrix is not square, so it is not a graph");
            return Err(text::error(number, reason));
        }
        let size = check_node_count(rows)?;
        let promised = match (entries, self.symmetry) {
            (Some(entries), _) => parse_count(number, entries)?,
            (None, Mirror::None) => rows * rows,
            (None, Mirror::Same) => rows * (rows + 1) / 2,
            (None, Mirror::Negated) => rows * rows.saturating_sub(1) / 2,
        };
        Ok((size, promised))
    }

    fn split_entry(self, number: usize, line: &str) -> Result<[&str; 3], Error> {
        let (fields, form) = match self.field {
            ValueType::Pattern => (words(line).map(|[row, col]| [row, col, "1"]), "\"ROW COLUMN\""),
            ValueType::Real | ValueType::Integer => (words(line), "\"ROW COLUMN VALUE\""),
        };
        fields.ok_or_else(|| input::unexpected(number, form, line))
    }

    /// Adds a stored entry, and the mirror image that the symmetry implies.
    fn add(
        self,
        collector: &mut Collector<'_>,
        line: usize,
        (from, to): (usize, usize),
        value: &str,
    ) -> Result<(), Error> {
        let fault = |reason: String| text::error(line, reason);
        if self.field == ValueType::Integer
            && Numeral::parse(value).is_some_and(|weight| !weight.is_whole)
        {
            return Err(fault(format!(
                "the header promises integers, but {} is not one",
                quoted(value)
            )));
        }
        if self.symmetry == Mirror::Negated
            && !Numeral::parse(value).is_some_and(|weight| from != to || weight.is_zero())
        {
            return Err(fault(
                "a skew-symmetric matrix must be finite, and zero on its diagonal".to_owned(),
            ));
        }
        collector.add(
            Entry { from, to, line, mirror: self.symmetry },
            value,
            self.storage == Storage::Array,
            fault,
        )
    }

    /// The `(row, column)` of each value of an array: down the columns, omitting mirror images.
    fn stored_places(self, size: usize) -> impl Iterator<Item = (usize, usize)> {
        (0..size).flat_map(move |col| {
            let top = match self.symmetry {
                Mirror::None => 0,
                Mirror::Same => col,
                Mirror::Negated => col + 1,
            };
            (top..size).map(move |row| (row, col))
        })
    }
}
