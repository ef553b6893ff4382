//! Renumbers the nodes so that nearby nodes get nearby numbers. The cells of a tile are then alike, and most
//! steps can be skipped.
//!
//! It needs no coordinates. It picks two nodes that are far apart, splits the others by which of the two is
//! nearer, and repeats on each half.

use crate::Error;
use crate::engine::Unweighted;
use crate::kernel::{LINE_BYTES, SKIP_ROWS};
use crate::support::memory;
use crate::support::parallel::real;

/// The number of rows and columns that are sampled, to see whether the weights reflect nearness at all.
const SAMPLED_ROWS: usize = 8;
const SAMPLED_COLUMNS: usize = 256;
/// The correlation between two sampled rows that counts as a sign of nearness. Rows of random weights
/// correlate by about 0.06.
const LEAST_CORRELATION: f64 = 0.3;

/// Sets the `weight` of each point to that of the edge to it from a node, or to zero if there is none.
pub(super) type Weigh<'a> = dyn FnMut(usize, &mut [Point]) -> Result<(), Error> + 'a;

#[derive(Clone, Copy, Default)]
pub(super) struct Point {
    pub(super) node: usize,
    pub(super) weight: f64,
    /// The weight from a node at the rim of the points that are being split.
    from_rim: f64,
}

/// The nodes by their number of edges. In a dense acyclic graph that is nearly a topological order, in
/// which most tiles stay without a path.
pub(super) fn by_degree(graph: &dyn Unweighted) -> Result<Vec<usize>, Error> {
    let point = |node: usize| Point { node, from_rim: real(graph.out_degree(node)), weight: 0.0 };
    let mut points = memory::collect((0..graph.size().nodes).map(point))?;
    sort_by_side(&mut points);
    memory::collect(points.iter().map(|point| point.node))
}

/// The nodes in their new order, unless no order would be better than another.
pub(super) fn by_nearness(size: usize, weigh: &mut Weigh<'_>) -> Result<Option<Vec<usize>>, Error> {
    if !rows_correlate(size, weigh)? {
        return Ok(None);
    }
    let mut points = memory::collect((0..size).map(|node| Point { node, ..Point::default() }))?;
    // The farthest from any node is at the rim, and so is the farthest from that.
    for _ in 0..2 {
        weigh(farthest(&points), &mut points)?;
        points.iter_mut().for_each(Point::measure_from_last);
    }
    split(&mut points, weigh)?;
    memory::collect(points.iter().map(|point| point.node)).map(Some)
}

impl Point {
    fn measure_from_last(&mut self) {
        self.from_rim = self.weight;
    }
}

/// Ties are broken by node number, here and below, so the order does not depend on how the standard library
/// sorts.
fn farthest(points: &[Point]) -> usize {
    let by_weight =
        |a: &&Point, b: &&Point| a.from_rim.total_cmp(&b.from_rim).then(a.node.cmp(&b.node));
    points.iter().max_by(by_weight).map_or(0, |point| point.node)
}

fn split(points: &mut [Point], weigh: &mut Weigh<'_>) -> Result<(), Error> {
    if points.len() <= 2 * SKIP_ROWS {
        return Ok(());
    }
    weigh(farthest(points), points)?;
    // The cut falls between tiles, and between the lines of every lane.
    let unit = LINE_BYTES.min(points.len().next_power_of_two() / 2);
    let cut = (points.len() / 2).next_multiple_of(unit);
    sort_by_side(points);
    let (near, far) = points.split_at_mut(cut);
    far.iter_mut().for_each(Point::measure_from_last);
    split(near, weigh).and_then(|()| split(far, weigh))
}

/// Those nearest to the rim come first, and those nearest to the node that was last weighed from come last.
fn sort_by_side(points: &mut [Point]) {
    let side = |point: &Point| point.from_rim - point.weight;
    points.sort_unstable_by(|a, b| side(a).total_cmp(&side(b)).then(a.node.cmp(&b.node)));
}

/// Whether any two sampled rows are correlated.
fn rows_correlate(size: usize, weigh: &mut Weigh<'_>) -> Result<bool, Error> {
    let columns = (1..size).step_by(size.div_ceil(SAMPLED_COLUMNS).max(2));
    let mut points: Vec<Point> = columns.map(|node| Point { node, ..Point::default() }).collect();
    let dot = |a: &[f64], b: &[f64]| a.iter().zip(b).map(|(a, b)| a * b).sum::<f64>();
    let mut earlier: Vec<(Vec<f64>, f64)> = Vec::new();
    for from in (0..size).step_by(size.div_ceil(SAMPLED_ROWS).next_multiple_of(2)) {
        weigh(from, &mut points)?;
        let mean = points.iter().map(|point| point.weight).sum::<f64>() / real(points.len());
        let row: Vec<f64> = points.iter().map(|point| point.weight - mean).collect();
        let norm = dot(&row, &row).sqrt();
        if earlier
            .iter()
            .any(|(other, its)| dot(&row, other).abs() > LEAST_CORRELATION * norm * its)
        {
            return Ok(true);
        }
        earlier.push((row, norm));
    }
    Ok(false)
}
