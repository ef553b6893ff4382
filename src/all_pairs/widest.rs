//! Widest paths: the same engine, with the narrowest edge in place of the sum.
//!
//! Only the order of the widths matters, so they run as small keys, in which 0 is the widest.

use std::cmp::Ordering;
use std::fmt;

use num_traits::AsPrimitive;

use crate::all_pairs::engine::{Engine, Stop};
use crate::all_pairs::routes;
use crate::all_pairs::solve::{Codec, Extremes, FloatSurvey, Job, Tuning};
use crate::graph::{Adjacency, assert_node};
use crate::kernel::{BottleneckU8, BottleneckU16, BottleneckU32};
use crate::support::lists::id;
use crate::support::progress::Progress;
use crate::support::{memory, parallel};
use crate::weight::Kind;
use crate::{Error, Graph, Plan, Row, Weight};

/// The result of [`widest_paths`], which has an example.
#[derive(Clone)]
pub struct WidestPaths<W> {
    rows: Vec<Row<W>>,
    plan: Plan,
}

/// For all pairs of nodes, the path whose narrowest edge is the widest.
///
/// Build the graph with [`Graph::widen_edge`] to keep the wider of parallel edges. Widths are only
/// compared, so they are exact, and may be negative.
///
/// # Errors
///
/// [`Error::TooLarge`] if the result cannot be allocated.
///
/// # Complexity
///
/// That of [`floyd_warshall`](crate::floyd_warshall). Widths that span more than 32 bits are sorted
/// first, in O(edges) more memory.
///
/// # Example
///
/// The heaviest lorry that can get from 0 to 3, given each bridge's limit in tonnes:
///
/// ```
/// use gridpaths::{Graph, widest_paths};
///
/// let mut bridges = Graph::new(4)?;
/// for (from, to, tonnes) in [(0, 1, 40), (1, 3, 12), (0, 2, 18), (2, 3, 7), (2, 3, 26)] {
///     bridges.widen_edge(from, to, tonnes)?;
/// }
/// let routes = widest_paths(&bridges)?;
/// assert_eq!(routes.width(0, 3), Some(18));
/// assert_eq!(routes.path(0, 3), Some(vec![0, 2, 3]));
/// # Ok::<(), gridpaths::Error>(())
/// ```
pub fn widest_paths<W: Weight>(graph: &Graph<W>) -> Result<WidestPaths<W>, Error> {
    solve(graph, Tuning::default())
}

impl<W: Weight> WidestPaths<W> {
    /// The narrowest edge of the widest path, in O(1). It is `None` if there is no path, and for
    /// `from == to`, whose path has no edge to limit it.
    ///
    /// # Panics
    ///
    /// If a node is out of range.
    ///
    /// ```
    /// let paths = gridpaths::widest_paths(&gridpaths::Graph::from_edges(3, [(0, 1, 9), (1, 2, 4)])?)?;
    /// assert_eq!((paths.width(0, 2), paths.width(2, 0)), (Some(4), None));
    /// # Ok::<(), gridpaths::Error>(())
    /// ```
    #[must_use]
    #[track_caller]
    pub fn width(&self, from: usize, to: usize) -> Option<W> {
        assert_node(from, self.node_count());
        self.rows[from].get(to).filter(|_| from != to)
    }

    /// The nodes of a widest path, both ends included and none twice, or `None` if there is no path.
    /// It scans at most one row of bits per node of the graph.
    ///
    /// # Panics
    ///
    /// If a node is out of range.
    ///
    /// ```
    /// let paths = gridpaths::widest_paths(&gridpaths::Graph::from_edges(3, [(0, 1, 9), (1, 2, 4)])?)?;
    /// assert_eq!(paths.path(0, 2), Some(vec![0, 1, 2]));
    /// # Ok::<(), gridpaths::Error>(())
    /// ```
    #[must_use]
    #[track_caller]
    pub fn path(&self, from: usize, to: usize) -> Option<Vec<usize>> {
        let Some(width) = self.width(from, to) else { return (from == to).then(|| vec![from]) };
        let is_wide_enough = |node: usize, next: usize| *self.rows[node].value(next) >= width;
        routes::breadth_first(&self.rows, from, is_wide_enough, |node| {
            (node == to).then(|| vec![to])
        })
    }

    /// The number of nodes.
    #[must_use]
    pub fn node_count(&self) -> usize {
        self.rows.len()
    }

    /// How the result was found.
    #[must_use]
    pub fn plan(&self) -> Plan {
        self.plan
    }
}

impl<W: Weight + fmt::Debug> fmt::Debug for WidestPaths<W> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let nodes = 0..self.node_count();
        let row = |from: usize| nodes.clone().map(|to| self.width(from, to)).collect::<Vec<_>>();
        f.debug_list().entries(nodes.clone().map(row)).finish()
    }
}

pub(crate) fn solve<W: Weight>(graph: &Graph<W>, tuning: Tuning) -> Result<WidestPaths<W>, Error> {
    let (edges, progress) = (Adjacency::Matrix(graph), Progress::default());
    let whole = match W::KIND {
        Kind::Integer { .. } => {
            Some(Extremes::of(edges, &progress, |_, _, width| W::as_i64(width))?)
        }
        Kind::Float { .. } => {
            let survey = FloatSurvey::of(edges, &progress)?;
            survey.are_whole.then(|| survey.extremes.map(|width| f64::as_i64(&width)))
        }
        Kind::Other { .. } => None,
    };
    if let Some(widths) = whole.filter(|&widths| fits_keys(widths)) {
        solve_by_keys(graph, tuning, widths, W::as_i64, W::of_i64)
    } else if W::KIND == f32::KIND {
        let widths = Extremes { least: order_of_f32(&f32::MIN), greatest: order_of_f32(&f32::MAX) };
        solve_by_keys(graph, tuning, widths, order_of_f32, f32_of_order)
    } else {
        solve_by_ranks(graph, tuning)
    }
}

/// Whether the widths are not saturated, and span less than the widest lane.
fn fits_keys(widths: Extremes<i64>) -> bool {
    let is_exact = widths.least > i64::MIN && widths.greatest < i64::MAX;
    is_exact && widths.greatest.saturating_sub(widths.least) < u32::MAX.into()
}

/// A whole number that orders as an `f32` does.
#[inline]
fn order_of_f32<W: Weight>(width: &W) -> i64 {
    let value = f32::of_f64(W::as_f64(width));
    let magnitude = i64::from(value.abs().to_bits());
    if value < 0.0 { -magnitude } else { magnitude }
}

#[inline]
fn f32_of_order<W: Weight>(order: i64) -> W {
    let magnitude = f32::from_bits(u32::of_i64(order.abs()));
    W::of_f64(f64::from(if order < 0 { -magnitude } else { magnitude }))
}

/// Solves with each width's distance below the greatest, given a whole number for each width.
fn solve_by_keys<W: Weight>(
    graph: &Graph<W>,
    tuning: Tuning,
    widths: Extremes<i64>,
    to_whole: impl Fn(&W) -> i64 + Sync,
    from_whole: impl Fn(i64) -> W + Sync,
) -> Result<WidestPaths<W>, Error> {
    let progress = Progress::default();
    let mut job = Job::table(graph, &progress, tuning)?;
    let keys = Keys { greatest: widths.greatest, to_whole, from_whole };
    let plan = match widths.greatest.saturating_sub(widths.least) {
        span if span < u8::MAX.into() => job.last_lane(&(BottleneckU8(tuning.simd), keys)),
        span if span < u16::MAX.into() => job.last_lane(&(BottleneckU16(tuning.simd), keys)),
        _ => job.last_lane(&(BottleneckU32(tuning.simd), keys)),
    }?;
    Ok(WidestPaths { rows: job.into_rows(), plan })
}

/// Solves with each width's position among the distinct ones.
fn solve_by_ranks<W: Weight>(graph: &Graph<W>, tuning: Tuning) -> Result<WidestPaths<W>, Error> {
    let (size, edge_count) = (graph.node_count(), graph.edge_count());
    let bytes = memory::bytes_of::<(W, u32, u32)>(edge_count, 1);
    let what = || format!("sorting {edge_count} widths");
    if edge_count >= u32::MAX as usize {
        return Err(Error::TooLarge { what: what(), bytes });
    }
    memory::ensure(bytes, what)?;
    let mut edges = Vec::with_capacity(edge_count);
    graph.edges().for_each(|(from, to, width)| edges.push((width, id(from), id(to))));
    parallel::sort_by(&mut edges, |a, b| a.0.partial_cmp(&b.0).unwrap_or(Ordering::Equal));

    let mut distinct: Vec<W> = Vec::new();
    let mut ranks = vec![0_u32; size * size];
    for (width, from, to) in edges {
        if distinct.last() != Some(&width) {
            distinct.push(width);
        }
        ranks[from as usize * size + to as usize] = id(distinct.len() - 1);
    }
    let span = Extremes { least: 0, greatest: usize::as_i64(&distinct.len()) - 1 };
    let ranked = solve_by_keys(&graph.with_weights(ranks), tuning, span, u32::as_i64, u32::of_i64)?;

    let width_of = |&rank: &u32| distinct.get(rank as usize).cloned().unwrap_or_else(W::zero);
    Ok(WidestPaths {
        rows: ranked.rows.into_iter().map(|row| row.map(width_of)).collect(),
        plan: ranked.plan,
    })
}

struct Keys<To, From> {
    greatest: i64,
    to_whole: To,
    from_whole: From,
}

impl<W, L, To, From> Codec<W> for (L, Keys<To, From>)
where
    L: Engine<Value: AsPrimitive<i64>>,
    i64: AsPrimitive<L::Value>,
    To: Fn(&W) -> i64 + Sync,
    From: Fn(i64) -> W + Sync,
{
    type Lane = L;

    fn lane(&self) -> L {
        self.0
    }

    #[inline]
    fn encode(&self, _: usize, _: usize, width: &W) -> L::Value {
        (self.1.greatest - (self.1.to_whole)(width)).as_()
    }

    fn decode(
        &self,
        _: usize,
        keys: &[L::Value],
        reached: &[u64],
        row: &mut Row<W>,
    ) -> Result<(), Stop> {
        // "No path" may wrap, since what it decodes to is never read.
        row.fill(reached, keys, |_, key| {
            (self.1.from_whole)(self.1.greatest.wrapping_sub(key.as_()))
        });
        Ok(())
    }
}
