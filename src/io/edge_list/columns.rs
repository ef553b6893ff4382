//! Decides which columns of an edge list hold the ends, the weight and the direction.

use super::{Declared, Header};
use crate::Error;
use crate::grid::text::quoted;
use crate::io::attributes::{Attributes, entries};
use crate::io::heading::{self, Heading, Likeness, has};
use crate::io::number::is_number;
use crate::io::sheet::Record;
use crate::io::{direction, input, separator};

#[derive(Default)]
pub(super) struct Columns {
    pub(super) ends: [usize; 2],
    pub(super) weight: Option<usize>,
    /// Whether the third column holds NetworkX's dictionaries, and the key of any weight in them.
    pub(super) has_dictionaries: bool,
    key: Option<String>,
    /// The column that says how each edge leads, and whether "true" there means both ways.
    direction: Option<(usize, bool)>,
    /// Columns that are left out. If one turns out to hold a number, the weight is in doubt.
    watched: Vec<usize>,
}

impl Columns {
    pub(super) fn find(header: &Header<'_>, declared: &Declared) -> Result<Self, Error> {
        let names: Vec<&str> = header.names.iter().map(String::as_str).collect();
        match (header.width, header.edges().first()) {
            (..=1, Some(row)) => {
                let expected = "two or more columns, set apart by commas, semicolons, tabs, \
                                spaces or the option `separator`";
                let found = names.first().copied().unwrap_or(row.cell(0));
                return Err(input::unexpected(header.line, expected, found));
            }
            (3, Some(row)) if separator::starts_dictionary(row.cell(2)) => {
                return Self::with_dictionaries(header);
            }
            _ => {}
        }
        let direction = direction::find_flag(&names).or_else(|| direction_by_values(header));
        let found = match (&header.sheet.options.columns, declared.is_weighted, header.width) {
            (Some(chosen), ..) => Some(Self::chosen(header, chosen)?),
            _ if !names.is_empty() => Self::named(header, &names, direction.map(|(at, _)| at)),
            (_, None, ..=2) | (_, Some(_), 2) | (_, Some(false), 3 | 4) => Self::of(&[0, 1]),
            (_, None, 3) | (_, Some(true), 3 | 4) => Self::of(&[0, 1, 2]),
            _ => None,
        };
        Ok(Self { direction, ..found.ok_or_else(|| header.error(header.ambiguity("")))? })
    }

    /// From, to and any weight, if these are two or three different columns.
    fn of(columns: &[usize]) -> Option<Self> {
        let (&ends, rest) = columns.split_first_chunk::<2>()?;
        let weight = rest.first().copied();
        (rest.len() < 2 && ends[0] != ends[1] && weight.is_none_or(|it| !ends.contains(&it)))
            .then(|| Self { ends, weight, ..Self::default() })
    }

    /// The columns that the caller names or numbers. If all are valid as numbers they are taken so.
    /// Otherwise a name in the header comes first, even one such as `0`.
    fn chosen(header: &Header<'_>, chosen: &[String]) -> Result<Self, Error> {
        let by_number = |column: &String| {
            let index = column.parse::<usize>().ok()?.checked_sub(header.sheet.margin + 1)?;
            (index < header.width).then_some(index)
        };
        let are_numbers = chosen.iter().all(|column| by_number(column).is_some());
        let locate = |column: &String| {
            let is_it = |&at: &usize| header.names[at].to_lowercase() == column.to_lowercase();
            let mut named = (0..header.names.len()).filter(|at| !are_numbers && is_it(at));
            let problem = match (named.next().or_else(|| by_number(column)), named.next()) {
                (Some(index), None) => return Ok(index),
                (None, _) => "there is no column",
                _ => "several columns are called",
            };
            let (column, all) = (quoted(column), header.list());
            Err(header.error(format!("{problem} {column}; the columns are {all}")))
        };
        Self::of(&chosen.iter().map(locate).collect::<Result<Vec<_>, _>>()?).ok_or_else(|| {
            let needs = "needs two or three different columns, FROM,TO[,WEIGHT]";
            let found = quoted(&chosen.join(","));
            input::invalid(format!("the option `columns` {needs}, but is {found}"))
        })
    }

    /// The columns, if the header's names allow only one reading.
    fn named(header: &Header<'_>, names: &[&str], direction: Option<usize>) -> Option<Self> {
        let heading = |column: usize| Heading::of(names[column]);
        let first = usize::from(matches!(names[0], "" | "#"));
        let is_used = |&at: &usize| heading(at) != Heading::Identifier && Some(at) != direction;
        let mut used: Vec<usize> = (first..header.width).filter(is_used).collect();
        let (ends, are_plain) = match &heading::ends(names)[..] {
            [] => return Self::of(&used).filter(|it| it.may_be_in_usual_order(header, names)),
            [(ends, likeness)] => (*ends, *likeness == Likeness::Plain),
            _ => return None,
        };
        used.retain(|column| !ends.contains(column));
        // In `caller,callee,start,end` the ends may be the two columns with unknown names.
        let unknown = used.iter().filter(|&&column| heading(column) == Heading::Unknown).count();
        let (weight, watched) = heading::choose_weight(names, &used)?;
        (are_plain || unknown < 2).then(|| Self { ends, weight, watched, ..Self::default() })
    }

    /// Whether nothing in the header or the rows speaks against reading unknown names by position.
    fn may_be_in_usual_order(&self, header: &Header<'_>, names: &[&str]) -> bool {
        let may_be_end = |end: usize| {
            let name = names[self.ends[end]];
            Heading::of(name) == Heading::Unknown && heading::named_end(name) != Some(1 - end)
        };
        // If the first of three columns counts the rows, the other two may be the ends.
        let has_index =
            self.ends[0] == 0 && header.edges().len() > 2 && header.sheet.numbers_rows(header.body);
        let may_be_weight = |column: usize| match Heading::of(names[column]) {
            _ if heading::named_end(names[column]).is_some() => false,
            heading => heading.is_weight() || heading != Heading::Moment && !has_index,
        };
        may_be_end(0) && may_be_end(1) && self.weight.is_none_or(may_be_weight)
    }

    /// Goes through all dictionaries to choose the key of the weight.
    fn with_dictionaries(header: &Header<'_>) -> Result<Self, Error> {
        let (mut rows, options) = (header.sheet.rows_from(header.body), header.sheet.options);
        let mut attributes = Attributes::default();
        while let Some(row) = rows.next()? {
            for (key, value) in entries(row.cell(2)).into_iter().flatten() {
                attributes
                    .note(key, value, is_number(value))
                    .map_err(|reason| row.error(reason))?;
            }
        }
        if let (Some((name, _)), None) = (attributes.direction_flag(), options.undirected) {
            let reason =
                format!("the edges have the attribute {}; {}", quoted(name), direction::ASK);
            return Err(header.error(reason));
        }
        let key = attributes.choose_weight(options).map_err(|reason| header.error(reason))?;
        Ok(Self {
            ends: [0, 1],
            has_dictionaries: true,
            key: key.map(Into::into),
            ..Self::default()
        })
    }

    /// The text of a row's weight.
    #[inline(always)]
    pub(super) fn weight<'r>(
        &self,
        header: &Header<'_>,
        row: &'r Record<'_>,
    ) -> Result<&'r str, Error> {
        // Without a weight, a column with any digit could be meant as one, however badly that is typed.
        let is_numeric = |cell: &str| {
            cell.contains(char::is_numeric) && (self.weight.is_none() || is_number(cell))
        };
        if self.watched.iter().any(|&column| is_numeric(row.cell(column))) {
            return Err(header.error(header.ambiguity("")));
        } else if !self.has_dictionaries {
            return Ok(self.weight.map_or("1", |column| row.cell(column)));
        }
        let broken =
            || input::unexpected(row.line, "a dictionary such as {'weight': 4}", row.cell(2));
        let mut entries = entries(row.cell(2)).ok_or_else(broken)?;
        let find =
            |key: &str| entries.find(|&(name, _)| name == key).map_or("", |(_, value)| value);
        Ok(self.key.as_deref().map_or("1", find))
    }

    /// Whether the row says that its edge leads both ways, if it says anything.
    #[inline(always)]
    pub(super) fn is_undirected(&self, row: &Record<'_>) -> Result<Option<bool>, Error> {
        let stated = self.direction.filter(|&(column, _)| !row.cell(column).is_empty());
        let Some((column, if_true)) = stated else { return Ok(None) };
        let meaning = direction::parse(row.cell(column), Some(if_true));
        meaning.map(Some).map_err(|reason| row.cell_error(column, reason))
    }

    /// The name or else the number of each column in use.
    pub(super) fn describe(&self, header: &Header<'_>) -> Vec<String> {
        let number = |column: usize| (header.sheet.margin + column + 1).to_string();
        let name = |column: usize| header.names.get(column).cloned().unwrap_or(number(column));
        self.ends.into_iter().chain(self.weight).map(name).chain(self.key.clone()).collect()
    }
}

/// A column whose values give the direction, as those of Gephi's `Type` do. "True" there means one way.
fn direction_by_values(header: &Header<'_>) -> Option<(usize, bool)> {
    let holds_words = |&column: &usize| {
        let mut cells = header.sheet.column(column, header.body);
        if header.names.get(column).is_some_and(|name| has("type direction dir", name)) {
            return cells.any(|cell| direction::parse(cell, None).is_ok());
        }
        let is_plain = |cell: &str| direction::plain_meaning(cell).is_some();
        column > 1 && !header.edges().is_empty() && cells.all(is_plain)
    };
    (0..header.width).find(holds_words).map(|column| (column, false))
}
