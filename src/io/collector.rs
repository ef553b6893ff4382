//! Gathers what a reader finds into a [`Network`], under the rules that all formats share.

use std::collections::HashMap;
use std::ops::Range;

use super::counts::check_node_count;
use super::nodes::Nodes;
use super::number::{Numeral, is_infinity};
use super::packed::{Entries, Entry, Mirror};
use super::sheet::Records;
use super::{DecimalMark, Direction, Format, Network, ReadOptions, Reading, Zeros};
use crate::Error;
use crate::graph::components::{closure, components};
use crate::grid::text::{self, Separator, quoted};
use crate::support::bits::{self, BitMatrix};

/// Which pairs of nodes a file has a cell for. If it has one for all, a zero may mean no edge.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Cells {
    EdgesOnly,
    AllPairs,
    /// All pairs, laid out as [`write_table`](super::write_table) does it.
    AsWritten,
}

pub(super) struct Collector<'a> {
    options: &'a ReadOptions,
    pub(super) entries: Entries,
    pub(super) cells: Cells,
    mark: DecimalMark,
    /// While the decimal mark is unknown, the rows of a sheet and their columns that hold weights.
    unsettled: Option<(Records<'a>, Range<usize>)>,
    no_edge: Option<Numeral<'a>>,
    whole_weights: bool,
    /// Whether some entries lead one way, and whether some lead both.
    directions: [bool; 2],
    /// The first line on which a full matrix has a zero off its diagonal.
    first_zero: Option<usize>,
    /// How many cells off the diagonal are empty or the like. They may have been left so by mistake.
    pub(super) gaps: usize,
    /// Whether "no edge" is stated beyond doubt, by infinity or by the option `no_edge`.
    has_sure_gap: bool,
}

impl<'a> Collector<'a> {
    /// For a format whose decimal mark is the point.
    pub(super) fn new(options: &'a ReadOptions, cells: Cells) -> Self {
        Self {
            options,
            entries: Entries::default(),
            cells,
            mark: DecimalMark::Point,
            unsettled: None,
            no_edge: options.no_edge.as_deref().and_then(Numeral::parse),
            whole_weights: true,
            directions: [false; 2],
            first_zero: None,
            gaps: 0,
            has_sure_gap: options.no_edge.is_some(),
        }
    }

    /// Takes the decimal mark from the options, or else from the weights in these `columns` of the
    /// `rows`. Those are searched only once a weight has a point or a comma.
    pub(super) fn seek_mark(&mut self, rows: Records<'a>, columns: Range<usize>) {
        match self.options.decimal {
            Some(mark) => self.mark = mark,
            None => self.unsettled = (!columns.is_empty()).then_some((rows, columns)),
        }
    }

    /// Adds an edge that the file lists, unless its weight says that there is none. An error about
    /// the weight names the column `at`, counted from 1.
    #[inline(always)]
    pub(super) fn add(&mut self, entry: Entry, text: &str, at: Option<usize>) -> Result<(), Error> {
        let has_point = self.mark == DecimalMark::Point && self.unsettled.is_none();
        match Numeral::plain(text) {
            Some(number) if self.no_edge.is_none() && (number.is_whole || has_point) => {
                self.keep(entry, &number)
            }
            _ => self.add_unusual(entry, text, at),
        }
    }

    #[inline(never)]
    fn add_unusual(&mut self, entry: Entry, written: &str, at: Option<usize>) -> Result<(), Error> {
        if let Some((rows, columns)) = self.unsettled.take_if(|_| has_mark(written)) {
            self.mark = find_mark(rows, columns)?;
        }
        let Some(number) = Numeral::parse_with(written, self.mark) else {
            return self.add_word(entry, written, at);
        };
        if number.is_zero() {
            let is_full = self.cells != Cells::EdgesOnly;
            if self.options.zeros == Some(Zeros::NoEdge) || is_full && entry.from == entry.to {
                return Ok(());
            }
            self.first_zero = self.first_zero.or(is_full.then_some(entry.line));
        }
        if self.no_edge.as_ref() == Some(&number) { Ok(()) } else { self.keep(entry, &number) }
    }

    /// Stores an edge. An empty text is infinity, which counts for neither direction.
    #[inline(always)]
    fn keep(&mut self, mut entry: Entry, number: &Numeral<'_>) -> Result<(), Error> {
        if self.options.undirected == Some(true) && entry.mirror == Mirror::None {
            entry.mirror = Mirror::Same;
        }
        self.whole_weights &= number.is_whole;
        self.directions[usize::from(entry.mirror == Mirror::Same)] |= !number.text.is_empty();
        self.entries.push(entry, &number.text)
    }

    fn add_word(&mut self, entry: Entry, word: &str, column: Option<usize>) -> Result<(), Error> {
        if self.options.no_edge.as_deref().is_some_and(|gap| gap.eq_ignore_ascii_case(word)) {
            return Ok(());
        } else if is_infinity(word) {
            self.has_sure_gap |= entry.from != entry.to;
            return self.keep(entry, &Numeral { text: "".into(), is_whole: true });
        }
        let (shown, mark) = (quoted(word), self.mark.symbol());
        let problem = match word {
            "" => "is missing".to_owned(),
            _ if has_mark(word) => {
                format!("{shown} is not a number with the decimal mark '{mark}'")
            }
            _ => format!(
                "{shown} is not a finite number; if it stands for no edge, give it to the option \
                 `no_edge`, and if it is a name, see the option `columns`"
            ),
        };
        Err(Error::Parse { line: entry.line, column, reason: format!("the weight {problem}") })
    }

    /// Decides what the zeros off the diagonal of a full matrix mean, or fails at their first `line`.
    ///
    /// Among only zeros and ones they are no edges, from three nodes on. Among other weights they
    /// are edges if the matrix says "no edge" in another way, surely or at least as often.
    /// In what may be a written table of distances they are edges too, or else in doubt if it has no gap.
    fn settle_zeros(&mut self, line: usize, node_count: usize) -> Result<(), Error> {
        let weights = || self.entries.iter().map(|(_, weight)| weight);
        let is_binary = weights().all(|weight| matches!(weight, "0" | "1" | ""))
            && weights().any(|weight| weight == "1");
        let zeros = weights().filter(|&weight| weight == "0").count();
        if self.has_sure_gap || !is_binary && self.gaps >= zeros {
            return Ok(());
        }
        let may_be_distances = self.cells == Cells::AsWritten
            && self.is_transitive(node_count, |weight| weight == "0")?
            && self.is_transitive(node_count, |_| true)?;
        if may_be_distances && self.gaps > 0 {
            return Ok(());
        } else if may_be_distances || !is_binary || self.gaps > 0 || node_count < 3 {
            let reason = "a zero off the diagonal is ambiguous, as it may mark a missing edge in \
                          this matrix; say with the option `zeros` whether 0 is an edge or no edge";
            return Err(text::error(line, reason));
        }
        let all = std::mem::take(&mut self.entries);
        let mut edges = all.iter().filter(|&(_, weight)| weight != "0");
        edges.try_for_each(|(entry, weight)| self.entries.push(entry, weight))
    }

    /// Whether the edges whose weight `is_kept` also join the ends of every path of such edges. That holds for
    /// all the cells of a table of distances, and for its zeros.
    fn is_transitive(&self, node_count: usize, is_kept: fn(&str) -> bool) -> Result<bool, Error> {
        let mut edges = BitMatrix::new(node_count)?;
        (0..node_count).for_each(|node| bits::insert(edges.row_mut(node), node));
        for (entry, _) in self.entries.iter().filter(|&(_, weight)| is_kept(weight)) {
            bits::insert(edges.row_mut(entry.from), entry.to);
        }
        Ok(closure(&edges, &components(&edges)?)? == edges)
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

fn has_mark(cell: &str) -> bool {
    cell.bytes().any(|byte| matches!(byte, b'.' | b','))
}

/// The decimal mark of the first weight that can be read in only one way, such as `0,5` or `1,234.5`.
///
/// If all are like `1,234`, their mark must be the usual one: a comma between semicolons, and
/// otherwise a point.
fn find_mark(mut rows: Records<'_>, columns: Range<usize>) -> Result<DecimalMark, Error> {
    let has_semicolons = rows.separator == Separator::SEMICOLON;
    let usual = if has_semicolons { DecimalMark::Comma } else { DecimalMark::Point };
    let mut doubt = None;
    while let Some(row) = rows.next()? {
        for column in columns.clone().filter(|&column| has_mark(row.cell(column))) {
            let cell = row.cell(column);
            match [usual, usual.other()].map(|mark| Numeral::parse_with(cell, mark).is_some()) {
                [true, false] => return Ok(usual),
                [false, true] => return Ok(usual.other()),
                [true, true] if doubt.is_none() && !cell.contains(usual.symbol()) => {
                    let (cell, mark) = (quoted(cell), usual.other().symbol());
                    let reason = format!(
                        "the weight {cell} is ambiguous, as its '{mark}' may group thousands; name \
                         the decimal mark with the option `decimal`"
                    );
                    doubt = Some(row.cell_error(column, reason));
                }
                _ => {}
            }
        }
    }
    doubt.map_or(Ok(usual), Err)
}
