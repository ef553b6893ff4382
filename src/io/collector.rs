//! Gathers what a reader finds into a [`Network`], under the rules that all formats share.

use std::collections::HashMap;

use super::network::Nodes;
use super::number::{Numeral, is_digits, is_infinity};
use super::packed::{Entries, Entry, Mirror};
use super::sheet::{Record, Records};
use super::{DecimalMark, Direction, Format, Network, ReadOptions, Reading, Zeros, input};
use crate::grid::text::{self, Separator, quoted};
use crate::support::memory;
use crate::{Error, SparseGraph};

/// More than any matrix has cells, with room to count on.
const ALL_GAPS: usize = 1 << (usize::BITS - 1);

pub(super) struct Collector<'a> {
    pub(super) options: &'a ReadOptions,
    pub(super) entries: Entries,
    /// Unknown until a weight has a point or a comma.
    mark: Option<DecimalMark>,
    no_edge: Option<Numeral<'a>>,
    whole_weights: bool,
    /// Whether some entries lead one way, and whether some lead both.
    directions: [bool; 2],
    /// The first line on which a full matrix has a zero off its diagonal.
    first_zero: Option<usize>,
    /// The cells off its diagonal that say "no edge" in some other way. Infinity, which is no slip, counts as all.
    pub(super) gaps: usize,
}

impl<'a> Collector<'a> {
    pub(super) fn new(options: &'a ReadOptions, mark: Option<DecimalMark>) -> Self {
        Self {
            options,
            entries: Entries::default(),
            mark,
            no_edge: options.no_edge.as_deref().and_then(Numeral::parse),
            whole_weights: true,
            directions: [false; 2],
            first_zero: None,
            gaps: if options.no_edge.is_some() { ALL_GAPS } else { 0 },
        }
    }

    /// Settles the decimal mark at the first weight of a sheet that has one. `weights` gives the
    /// columns of a row that hold any.
    ///
    /// One value that can be read in only one way, such as `0,5` or `1,234.5`, decides for the file.
    /// If all are like `1,234`, only the mark that goes with the separator is believed.
    #[inline(always)]
    pub(super) fn settle_mark(
        &mut self,
        row: &Record<'_>,
        below: &Records<'_>,
        separator: Separator,
        weights: &std::ops::Range<usize>,
    ) -> Result<(), Error> {
        let has_mark =
            |column: usize| row.cell(column).bytes().any(|byte| matches!(byte, b'.' | b','));
        // A comma that is the separator can be in a cell only between quotes.
        let may_have_mark = || {
            weights.len() == 1 || {
                let line = &row.source;
                line.contains('.')
                    || line.contains(if separator == Separator::COMMA { '"' } else { ',' })
            }
        };
        if self.mark.is_none() && may_have_mark() && weights.clone().any(has_mark) {
            self.mark = Some(self.find_mark(row, below.clone(), separator, weights)?);
        }
        Ok(())
    }

    fn find_mark(
        &self,
        first: &Record<'_>,
        mut below: Records<'_>,
        separator: Separator,
        weights: &std::ops::Range<usize>,
    ) -> Result<DecimalMark, Error> {
        let usual =
            if separator == Separator::SEMICOLON { DecimalMark::Comma } else { DecimalMark::Point };
        let (mut doubt, mut later) = (None, Record::default());
        let mut row = first;
        loop {
            for (column, cell) in weights
                .clone()
                .map(|column| (column, row.cell(column)))
                .filter(|(_, cell)| cell.contains(['.', ',']))
            {
                match [usual, usual.other()].map(|mark| Numeral::parse_with(cell, mark).is_some()) {
                    [true, false] => return Ok(usual),
                    [false, true] => return Ok(usual.other()),
                    [true, true] if doubt.is_none() && !cell.contains(usual.symbol()) => {
                        let reason = format!(
                            "the weight {} is ambiguous, as its '{}' may group thousands; name the decimal mark with the option `decimal`",
                            quoted(cell),
                            usual.other().symbol()
                        );
                        doubt = Some(row.cell_error(column, reason));
                    }
                    _ => {}
                }
            }
            if !below.next_data(&mut later, self.options)? {
                return doubt.map_or(Ok(usual), Err);
            }
            row = &later;
        }
    }

    /// Adds an edge that the file lists, unless its weight says that there is none. A cell of a
    /// `full` matrix has to hold something even there. `fault` places what is wrong with the weight.
    #[inline(always)]
    pub(super) fn add(
        &mut self,
        mut entry: Entry,
        written: &str,
        full: bool,
        fault: impl FnOnce(String) -> Error,
    ) -> Result<(), Error> {
        if self.options.undirected == Some(true) && entry.mirror == Mirror::None {
            entry.mirror = Mirror::Same;
        }
        match Numeral::plain(written) {
            Some(number)
                if self.no_edge.is_none()
                    && (number.is_whole || self.mark != Some(DecimalMark::Comma)) =>
            {
                self.keep(entry, &number)
            }
            _ => self.add_unusual(entry, written, full, fault),
        }
    }

    #[inline(never)]
    fn add_unusual(
        &mut self,
        entry: Entry,
        written: &str,
        full: bool,
        fault: impl FnOnce(String) -> Error,
    ) -> Result<(), Error> {
        let Some(number) = Numeral::parse_with(written, self.mark.unwrap_or(DecimalMark::Point))
        else {
            return self.add_word(entry, written, fault);
        };
        if number.is_zero() {
            if self.options.zeros == Some(Zeros::NoEdge) || full && entry.from == entry.to {
                return Ok(());
            }
            self.first_zero = self.first_zero.or(full.then_some(entry.line));
        }
        if self.no_edge.as_ref() == Some(&number) {
            return Ok(());
        }
        self.keep(entry, &number)
    }

    #[inline(always)]
    fn keep(&mut self, entry: Entry, number: &Numeral<'_>) -> Result<(), Error> {
        self.whole_weights &= number.is_whole;
        self.directions[usize::from(entry.mirror == Mirror::Same)] = true;
        self.entries.push(entry, &number.text)
    }

    fn add_word(
        &mut self,
        entry: Entry,
        written: &str,
        fault: impl FnOnce(String) -> Error,
    ) -> Result<(), Error> {
        if self.options.no_edge.as_deref().is_some_and(|word| word.eq_ignore_ascii_case(written)) {
            return Ok(());
        } else if is_infinity(written) {
            self.gaps |= if entry.from == entry.to { 0 } else { ALL_GAPS };
            return self.entries.push(entry, "");
        }
        let problem = match self.mark.filter(|_| written.contains(['.', ','])) {
            _ if written.is_empty() => return Err(fault("the weight is missing".to_owned())),
            Some(mark) => format!("is not a number with the decimal mark '{}'", mark.symbol()),
            None => {
                "is not a finite number; if it stands for no edge, give it to the option `no_edge`, and if it is a name, see the option `columns`"
                    .to_owned()
            }
        };
        Err(fault(format!("the weight {} {problem}", quoted(written))))
    }

    /// A matrix of just zeros and ones lists edges, if it is large enough to show that. Other zeros are edges if gaps are at least as common.
    fn settle_zeros(&mut self, line: usize, node_count: usize) -> Result<(), Error> {
        let count = |wanted: &dyn Fn(&str) -> bool| {
            self.entries.iter().filter(|(_, weight)| wanted(weight)).count()
        };
        let (zeros, ones) = (count(&|weight| weight == "0"), count(&|weight| weight == "1"));
        let is_binary = ones > 0 && zeros + ones == count(&|weight| !weight.is_empty());
        if is_binary && self.gaps == 0 && node_count > 2 {
            let all = std::mem::take(&mut self.entries);
            all.iter()
                .filter(|&(_, weight)| weight != "0")
                .try_for_each(|(entry, weight)| self.entries.push(entry, weight))
        } else if self.gaps >= ALL_GAPS || self.gaps >= zeros && !is_binary {
            Ok(())
        } else {
            let reason = "a zero off the diagonal is ambiguous, as it may mark a missing edge in this matrix; \
                          say with the option `zeros` whether 0 is an edge or no edge";
            Err(text::error(line, reason))
        }
    }

    pub(super) fn finish(mut self, nodes: Nodes, format: Format) -> Result<Network, Error> {
        if let Some(line) = self.first_zero.filter(|_| self.options.zeros.is_none()) {
            self.settle_zeros(line, nodes.count())?;
        }
        check_node_count(nodes.count() as u128)?;
        let direction = match self.directions {
            [true, true] => Direction::Mixed,
            [false, true] => Direction::Undirected,
            _ => Direction::Directed,
        };
        let reading = Reading { format, header: None, columns: Vec::new(), direction };
        let Self { entries, whole_weights, .. } = self;
        Ok(Network { nodes, entries, whole_weights, reading, labels: HashMap::new() })
    }
}

/// Reads a count from a header. It saturates, since a count that large is refused anyway.
pub(super) fn parse_count(line: usize, word: &str) -> Result<u128, Error> {
    if is_digits(word) {
        Ok(word.parse().unwrap_or(u128::MAX))
    } else {
        Err(input::unexpected(line, "a count", word))
    }
}

/// Refuses a number of nodes that no graph of this crate can have.
pub(super) fn check_node_count(count: u128) -> Result<usize, Error> {
    const LIMIT: usize = SparseGraph::<()>::MAX_NODES;
    usize::try_from(count).ok().filter(|&count| count <= LIMIT).ok_or_else(|| Error::TooLarge {
        what: format!("a file of {count} nodes, past the limit of {LIMIT},"),
        bytes: count.saturating_mul(memory::bytes_of::<usize>(1, 1)),
    })
}

/// Reads a node that is numbered from `first`, and numbers it from 0.
#[inline]
pub(super) fn parse_node(word: &str, first: usize, count: usize) -> Result<usize, String> {
    let node = word
        .parse::<usize>()
        .ok()
        .and_then(|number| number.checked_sub(first))
        .filter(|&node| node < count);
    node.ok_or_else(|| {
        format!(
            "the node {} is not a number from {first} to {}",
            quoted(word),
            (first + count).saturating_sub(1)
        )
    })
}

/// Checks that a text holds as many `items` as its header promises.
pub(super) fn check_length(
    text: &str,
    items: &str,
    promised: u128,
    found: u128,
) -> Result<(), Error> {
    if found == promised {
        return Ok(());
    }
    let verdict = if found < promised { "ends after" } else { "has" };
    Err(text::error(
        input::last_line(text),
        format!("the header promises {promised} {items}, but the file {verdict} {found}"),
    ))
}
