//! Blocked Floyd–Warshall: the one driver for every lane.

use std::ops::Range;

use super::cost::closure_nanos;
use super::strips::{Band, Strips};
use super::{Edges, Sink, Stop};
use crate::Error;
use crate::kernel::{Aligned, Lane, TILE_ROWS};
use crate::support::memory;
use crate::support::parallel::{self, real};
use crate::support::progress::Progress;

/// Blocks this small are closed by squaring: four products, which is less than a scalar loop costs.
const BASE_DEPTH: usize = 16;

/// The rows of a strip between two turns of the progress callback.
const ROWS_PER_TURN: usize = 2048;

/// Closes the whole matrix and writes every row.
///
/// The matrix is held transposed, so that a strip is all the rows of some sources and can be freed
/// as soon as they are written.
pub(super) fn solve<L: Lane>(
    lane: L,
    edges: &dyn Edges<L::Value>,
    sink: &Sink<'_, L::Value>,
    progress: &Progress<'_>,
) -> Result<(), Stop> {
    let size = edges.node_count();
    memory::ensure(memory::bytes_of::<L::Value>(size, size), || {
        format!("the working matrix for {size} nodes")
    })?;
    let workers = parallel::workers_for(closure_nanos::<L>(size));
    progress.expect(closure_nanos::<L>(size));
    let mut matrix = load_transposed(lane, edges, workers, progress)?;
    close(lane, &mut matrix, workers, progress)?;
    parallel::try_for_each(
        workers,
        matrix.strips.into_iter().enumerate(),
        || Ok(Band::new(lane, size)?),
        |band, (index, strip)| {
            band.load(&strip);
            drop(strip);
            (index * L::WIDTH..size)
                .take(L::WIDTH)
                .try_for_each(|from| sink(from, band.row(from % L::WIDTH)))?;
            Ok(progress.advance(0.0)?)
        },
    )
}

fn load_transposed<L: Lane>(
    lane: L,
    edges: &dyn Edges<L::Value>,
    workers: usize,
    progress: &Progress<'_>,
) -> Result<Strips<L>, Error> {
    let size = edges.node_count();
    let mut strips: Vec<_> = memory::collect((0..size.div_ceil(L::WIDTH)).map(|_| None))?;
    parallel::try_for_each(
        workers,
        strips.iter_mut().enumerate(),
        || Band::new(lane, size),
        |band, (index, strip)| {
            for from in index * L::WIDTH..(index + 1) * L::WIDTH {
                let row = band.cleared_row(from % L::WIDTH);
                if from < size {
                    edges.write_row(from, row)?;
                    row[from] = lane.unit();
                }
            }
            *strip = Some(band.to_strip()?);
            progress.advance(0.0)
        },
    )?;
    Ok(Strips { size, strips: memory::collect(strips.into_iter().flatten())? })
}

/// Replaces each entry by the best path between its two nodes. The diagonal must hold the unit.
pub(super) fn close<L: Lane>(
    lane: L,
    matrix: &mut Strips<L>,
    workers: usize,
    progress: &Progress<'_>,
) -> Result<(), Error> {
    let size = matrix.size;
    if size <= BASE_DEPTH {
        close_by_squaring(lane, matrix)?;
        return progress.advance(closure_nanos::<L>(size));
    }
    let depth = if size > L::DEPTH { L::DEPTH } else { BASE_DEPTH };
    let mut columns = memory::filled(lane.none(), size.next_multiple_of(TILE_ROWS) * depth)?;
    for first in (0..size).step_by(depth) {
        let pivots = first..size.min(first + depth);
        let mut block =
            matrix.diagonal_block(lane, &pivots, pivots.len().next_multiple_of(TILE_ROWS))?;
        close(lane, &mut block, 1, &Progress::default())?;
        let columns = pack_columns(lane, &mut columns, matrix, &block, &pivots);
        let nanos_per_row = closure_nanos::<L>(size) * real(pivots.len())
            / real(size * matrix.strips.len())
            / real(size);
        parallel::try_for_each(
            workers,
            matrix.strips.iter_mut(),
            || Aligned::new(lane.none(), pivots.len() * L::WIDTH),
            |scratch, strip| {
                relax_strip(lane, strip, columns, &pivots, scratch, |rows| {
                    progress.advance(real(rows) * nanos_per_row)
                })
            },
        )?;
    }
    Ok(())
}

/// The pivot columns, row by row, with the closed `block` in place of the pivot rows.
fn pack_columns<'a, L: Lane>(
    lane: L,
    buffer: &'a mut [L::Value],
    matrix: &Strips<L>,
    block: &Strips<L>,
    pivots: &Range<usize>,
) -> &'a [L::Value] {
    let packed = &mut buffer[..matrix.size.next_multiple_of(TILE_ROWS) * pivots.len()];
    for (row, out) in packed.chunks_exact_mut(pivots.len()).enumerate() {
        if pivots.contains(&row) {
            block.read(row - pivots.start, 0, out);
        } else if row < matrix.size {
            matrix.read(row, pivots.start, out);
        } else {
            out.fill(lane.none());
        }
    }
    packed
}

/// Lets the paths of one strip pass through the pivots: first the pivot rows, then all others
/// through those.
fn relax_strip<L: Lane>(
    lane: L,
    strip: &mut [L::Value],
    columns: &[L::Value],
    pivots: &Range<usize>,
    pivot_rows: &mut [L::Value],
    report: impl Fn(usize) -> Result<(), Error>,
) -> Result<(), Error> {
    let depth = pivots.len();
    let lines = |rows: &Range<usize>| rows.start * L::WIDTH..rows.end * L::WIDTH;
    let relax = |strip: &mut [L::Value], rows: Range<usize>, pivot_rows: &[L::Value]| {
        lane.product(
            &mut strip[lines(&rows)],
            &columns[rows.start * depth..rows.end * depth],
            pivot_rows,
        );
        report(rows.len())
    };
    let past_pivots = pivots.end.next_multiple_of(TILE_ROWS);
    pivot_rows.clone_from_slice(&strip[lines(pivots)]);
    relax(strip, pivots.start..past_pivots, pivot_rows)?;
    pivot_rows.clone_from_slice(&strip[lines(pivots)]);
    for span in [0..pivots.start, past_pivots..columns.len() / depth] {
        for first in span.clone().step_by(ROWS_PER_TURN) {
            relax(strip, first..span.end.min(first + ROWS_PER_TURN), pivot_rows)?;
        }
    }
    Ok(())
}

/// Each squaring doubles the number of edges that a path may have.
fn close_by_squaring<L: Lane>(lane: L, matrix: &mut Strips<L>) -> Result<(), Error> {
    let size = matrix.size;
    if size <= 2 {
        return Ok(());
    }
    let rows = size.next_multiple_of(TILE_ROWS);
    let mut left = memory::filled(lane.none(), rows * size)?;
    let mut right = Aligned::new(lane.none(), size * L::WIDTH)?;
    let strip = &mut matrix.strips[0][..rows * L::WIDTH];
    for _ in 0..(size - 1).next_power_of_two().ilog2() {
        right.clone_from_slice(&strip[..size * L::WIDTH]);
        for (out, line) in left.chunks_exact_mut(size).zip(right.chunks_exact(L::WIDTH)) {
            out.clone_from_slice(&line[..size]);
        }
        lane.product(strip, &left, &right);
    }
    Ok(())
}
