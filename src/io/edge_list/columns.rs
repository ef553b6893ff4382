//! Decides which columns of an edge list hold the ends, the weight and the direction.

use super::{Declared, Header};
use crate::Error;
use crate::grid::text::{self, quoted};
use crate::io::attributes::{Attributes, entries};
use crate::io::heading::{self, Heading, Likeness, has};
use crate::io::number::is_number;
use crate::io::sheet::{Record, Sheet};
use crate::io::{ReadOptions, direction, input, separator};

#[derive(Default)]
pub(super) struct Columns {
    pub(super) ends: [usize; 2],
    pub(super) weight: Option<usize>,
    /// If that column holds dictionaries, the key of the weight in them, if any.
    #[allow(clippy::option_option, reason = "dictionaries need not have a weight")]
    pub(super) key: Option<Option<String>>,
    /// The column that says how each edge leads, and whether "true" there means both ways.
    direction: Option<(usize, bool)>,
    /// Columns that are left out only as long as they hold no number.
    watched: Vec<usize>,
}

impl Columns {
    pub(super) fn find(
        sheet: &Sheet<'_>,
        header: &Header,
        declared: &Declared,
        options: &ReadOptions,
    ) -> Result<Self, Error> {
        let edges = &sheet.top[header.body..];
        if header.width < 2 && !edges.is_empty() {
            let expected = "two or more columns, set apart by commas, semicolons, tabs, spaces or the option `separator`";
            return Err(input::unexpected(
                header.line,
                expected,
                header.names.first().map_or(edges[0].cell(0), String::as_str),
            ));
        }
        if header.width == 3
            && edges.first().is_some_and(|row| separator::starts_dictionary(row.cell(2)))
        {
            return Self::with_dictionaries(sheet, header, options);
        }
        let direction = direction_column(edges, header);
        let found = match (options.columns.as_deref(), declared.is_weighted, header.width) {
            (Some(chosen), ..) => Some(Self::chosen(sheet, header, chosen)?),
            _ if !header.names.is_empty() => {
                Self::named(sheet, header, direction.map(|(column, _)| column))
            }
            (_, None, ..=2) | (_, Some(_), 2) | (_, Some(false), 3 | 4) => {
                Some(Self { ends: [0, 1], ..Self::default() })
            }
            (_, None, 3) | (_, Some(true), 3 | 4) => {
                Some(Self { ends: [0, 1], weight: Some(2), ..Self::default() })
            }
            _ => None,
        };
        Ok(Self { direction, ..found.ok_or_else(|| ambiguous(sheet, header))? })
    }

    /// The columns that the caller names or numbers. A number is a name only beside other names.
    fn chosen(sheet: &Sheet<'_>, header: &Header, chosen: &[String]) -> Result<Self, Error> {
        let by_number = |column: &String| {
            column
                .parse::<usize>()
                .ok()?
                .checked_sub(header.margin + 1)
                .filter(|&index| index < header.width)
        };
        let are_numbers = chosen.iter().all(|column| by_number(column).is_some());
        let locate = |column: &String| {
            let mut named = (0..header.names.len()).filter(|&index| {
                !are_numbers && header.names[index].to_lowercase() == column.to_lowercase()
            });
            let problem = match (named.next().or_else(|| by_number(column)), named.next()) {
                (Some(index), None) => return Ok(index),
                (None, _) => "there is no column",
                _ => "several columns are called",
            };
            Err(text::error(
                header.line,
                format!("{problem} {}; the columns are {}", quoted(column), header.list(sheet)),
            ))
        };
        match chosen.iter().map(locate).collect::<Result<Vec<usize>, Error>>()?[..] {
            [from, to, ref weight @ ..]
                if from != to
                    && weight.len() < 2
                    && !weight.contains(&from)
                    && !weight.contains(&to) =>
            {
                Ok(Self { ends: [from, to], weight: weight.first().copied(), ..Self::default() })
            }
            _ => Err(Error::InvalidArgument {
                reason: format!(
                    "the option `columns` needs two or three different columns, FROM,TO[,WEIGHT], but is {}",
                    quoted(&chosen.join(","))
                ),
            }),
        }
    }

    /// The columns, if the header allows only one reading.
    fn named(sheet: &Sheet<'_>, header: &Header, direction: Option<usize>) -> Option<Self> {
        let names: Vec<&str> = header.names.iter().map(String::as_str).collect();
        let heading = |column: usize| {
            if column == 0 && matches!(names[0], "" | "#") {
                Heading::Identifier
            } else {
                Heading::of(names[column])
            }
        };
        let used: Vec<usize> = (0..header.width)
            .filter(|&column| heading(column) != Heading::Identifier && Some(column) != direction)
            .collect();
        let but = |ends: [usize; 2], wanted: &[Heading]| -> Vec<usize> {
            used.iter()
                .copied()
                .filter(|column| !ends.contains(column) && wanted.contains(&heading(*column)))
                .collect()
        };
        let ends = match (&heading::ends(&names)[..], &used[..]) {
            // In `caller,callee,start,end` the ends are the two columns with unknown names.
            ([found], _)
                if found.likeness == Likeness::Plain
                    || but([found.from, found.to], &[Heading::Unknown]).len() < 2 =>
            {
                [found.from, found.to]
            }
            // Unknown names are in the usual order, unless something says otherwise.
            ([], &[from, to, ref weight @ ..]) if weight.len() < 2 => {
                let is_end = |column: usize, starts: bool| {
                    heading(column) == Heading::Unknown
                        && heading::names_start(names[column]) != Some(!starts)
                };
                let is_weight = |&column: &usize| {
                    heading(column) != Heading::Moment
                        && heading::names_start(names[column]).is_none()
                };
                let has_index = from == 0
                    && !weight.is_empty()
                    && sheet.top.len() > header.body + 2
                    && sheet.numbers_rows(header.body)
                    && !heading(weight[0]).is_weight();
                let is_plain = is_end(from, true)
                    && is_end(to, false)
                    && weight.iter().all(is_weight)
                    && !has_index;
                return is_plain.then(|| Self {
                    ends: [from, to],
                    weight: weight.first().copied(),
                    ..Self::default()
                });
            }
            _ => return None,
        };
        let (weight, watched) =
            match (&but(ends, &[Heading::Weight])[..], &but(ends, &[Heading::Measure])[..]) {
                (&[weight], _) => (Some(weight), Vec::new()),
                ([], &[measure]) => (Some(measure), but(ends, &[Heading::Unknown])),
                ([], []) => (None, but(ends, &[Heading::Unknown, Heading::Moment])),
                _ => return None,
            };
        Some(Self { ends, weight, watched, ..Self::default() })
    }

    fn with_dictionaries(
        sheet: &Sheet<'_>,
        header: &Header,
        options: &ReadOptions,
    ) -> Result<Self, Error> {
        let (mut rows, mut row, mut attributes) =
            (sheet.rows_from(header.body)?, Record::default(), Attributes::default());
        while rows.next_data(&mut row, options)? {
            for (key, value) in entries(row.cell(2)).into_iter().flatten() {
                attributes.note(key, value, true).map_err(|reason| row.error(reason))?;
            }
        }
        if let (Some((name, _)), None) = (attributes.direction_flag(), options.undirected) {
            return Err(text::error(
                header.line,
                direction::question(&format!("the edges have the attribute {}", quoted(name))),
            ));
        }
        let key = attributes
            .choose_weight(options)
            .map_err(|reason| text::error(header.line, reason))?
            .map(str::to_owned);
        Ok(Self { ends: [0, 1], weight: Some(2), key: Some(key), ..Self::default() })
    }

    /// The text of a row's weight.
    #[inline(always)]
    pub(super) fn weight<'r>(
        &self,
        sheet: &Sheet<'_>,
        header: &Header,
        row: &'r Record<'_>,
    ) -> Result<&'r str, Error> {
        // Without a weight, a column with any digit could be meant as one, however badly that is typed.
        let is_numeric = |cell: &str| {
            cell.contains(char::is_numeric) && (self.weight.is_none() || is_number(cell))
        };
        if self.watched.iter().any(|&column| is_numeric(row.cell(column))) {
            return Err(ambiguous(sheet, header));
        }
        let cell = self.weight.map_or("1", |column| row.cell(column));
        let Some(key) = &self.key else { return Ok(cell) };
        let mut entries = entries(cell).ok_or_else(|| {
            input::unexpected(row.line, "a dictionary such as {'weight': 4}", cell)
        })?;
        let default = if key.is_none() { "1" } else { "" };
        Ok(entries
            .find(|(name, _)| Some(*name) == key.as_deref())
            .map_or(default, |(_, value)| value))
    }

    /// Whether the row says that its edge leads both ways, if it says anything.
    #[inline(always)]
    pub(super) fn is_undirected(&self, row: &Record<'_>) -> Result<Option<bool>, Error> {
        let Some((column, if_true)) =
            self.direction.filter(|&(column, _)| !row.cell(column).is_empty())
        else {
            return Ok(None);
        };
        direction::parse(row.cell(column), Some(if_true))
            .map(Some)
            .map_err(|reason| row.cell_error(column, reason))
    }

    /// The name or else the number of each column in use.
    pub(super) fn describe(&self, header: &Header) -> Vec<String> {
        let name = |column: usize| {
            header
                .names
                .get(column)
                .cloned()
                .unwrap_or_else(|| (header.margin + column + 1).to_string())
        };
        self.ends
            .map(name)
            .into_iter()
            .chain(self.key.clone().unwrap_or_else(|| self.weight.map(name)))
            .collect()
    }
}

fn ambiguous(sheet: &Sheet<'_>, header: &Header) -> Error {
    let columns = header.list(sheet);
    text::error(
        header.line,
        format!(
            "the columns are ambiguous: {columns}; choose FROM,TO[,WEIGHT] by name or number with the option `columns`"
        ),
    )
}

/// A column that is called `directed` or the like, or that holds such words as Gephi's `Type` does.
fn direction_column(edges: &[Record<'_>], header: &Header) -> Option<(usize, bool)> {
    let holds_words = |&column: &usize| {
        let mut cells = edges.iter().map(|row| row.cell(column));
        if header.names.get(column).is_some_and(|name| has("type direction dir", name)) {
            cells.any(|cell| direction::parse(cell, None).is_ok())
        } else {
            column > 1
                && !edges.is_empty()
                && cells.all(|cell| direction::plain_meaning(cell).is_some())
        }
    };
    let named = direction::find_flag(header.names.iter().map(String::as_str));
    named.or_else(|| Some(((0..header.width).find(holds_words)?, false)))
}
