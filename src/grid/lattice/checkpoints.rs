//! The best path of a lattice that is too large for a byte in every cell.
//!
//! One sweep finds the end, and keeps its state at the top of each *stage* of rows. The stages are then
//! swept again from the last to the first, each just to trace the path through it.

use std::ops::Range;

use super::banded::{Banded, band_of};
use super::cell::{Arrival, UNREACHED};
use super::merge::Merge;
use super::sweep::{Strip, Sweep};
use super::traceback::{Traceback, check_move_count, move_of, path_along};
use super::{GridPath, Lattice};
use crate::Error;
use crate::support::memory;

/// The arrivals of a stage, unless fewer checkpoints would save more. Up to twice this needs no stages.
const STAGE_BYTES: u128 = 16 << 20;

pub(super) fn best_path<L: Lattice<STATES>, M: Merge<L::Value>, const STATES: usize>(
    sweep: Sweep<'_, L, M, STATES>,
) -> Result<Option<GridPath<L::Value>>, Error> {
    check_move_count(sweep.lattice.moves())?;
    match stages(&sweep)? {
        Some(stages) => in_stages(sweep, stages),
        None => Traceback::of(&sweep)?.best_path(),
    }
}

pub(super) fn in_stages<L: Lattice<STATES>, M: Merge<L::Value>, const STATES: usize>(
    mut sweep: Sweep<'_, L, M, STATES>,
    stages: Vec<Range<usize>>,
) -> Result<Option<GridPath<L::Value>>, Error> {
    let lattice = sweep.lattice;
    let (mut strips, mut checkpoints) = (sweep.strips()?, memory::with_capacity(stages.len())?);
    for rows in &stages {
        checkpoints.push(strips.iter().map(Strip::try_clone).collect::<Result<Vec<_>, _>>()?);
        sweep.run_rows::<()>(&mut strips, rows.clone(), std::iter::empty())?;
    }
    let Some(end) = strips.pop().and_then(|strip| strip.end) else { return Ok(None) };

    let (mut cell, mut state, mut backward) = (end.cell, end.state, Vec::<Arrival>::new());
    for (rows, mut strips) in stages.into_iter().zip(checkpoints).rev() {
        if !rows.contains(&cell.0) {
            continue;
        }
        // Unless a move goes left, no cell to the right can lead here.
        if sweep.reach.left == 0 {
            sweep.cols = cell.1 + 1;
            strips.retain(|strip| strip.cols.start <= cell.1);
        }
        let rows = rows.start..cell.0 + 1;
        let mut arrivals =
            Banded::of_rows(rows.clone(), |row| sweep.band(row), [UNREACHED; STATES])?;
        sweep.run_rows(&mut strips, rows, arrivals.rows_mut())?;
        while let Some(arrival) = arrivals.get(cell).map(|arrivals| arrivals[state])
            && let Some(step) = move_of(lattice.moves(), arrival)
        {
            memory::push(&mut backward, arrival)?;
            (cell, state) = (step.source(cell), step.from);
        }
    }
    let mut steps = backward.iter().filter_map(|&arrival| move_of(lattice.moves(), arrival));
    path_along(lattice, (end.cell, end.state), move |_| steps.next())
}

/// Cuts the rows so that the arrivals of one stage and all checkpoints take about the same memory,
/// unless that would save nothing.
pub(super) fn stages<L: Lattice<STATES>, M, const STATES: usize>(
    sweep: &Sweep<'_, L, M, STATES>,
) -> Result<Option<Vec<Range<usize>>>, Error> {
    let (lattice, (rows, cols)) = (sweep.lattice, sweep.lattice.size());
    let rows = if cols == 0 { 0 } else { rows };
    // An absurd number of rows would take too long to add up.
    memory::ensure(rows as u128, || format!("a path through {rows} rows"))?;
    let row_bytes = |row: usize| {
        memory::bytes_of::<[Arrival; STATES]>(1, band_of(lattice, row).len())
            + Banded::<()>::ROW_BYTES
    };
    let total = (0..rows).map(row_bytes).fold(0, u128::saturating_add);
    if total <= 2 * STAGE_BYTES {
        return Ok(None);
    }
    let checkpoint = (total / rows as u128)
        .saturating_mul(memory::bytes_of::<(L::Value, bool)>(sweep.reach.down + 1, 1));
    let limit = total.saturating_mul(checkpoint).isqrt().max(STAGE_BYTES);
    if total / 2 <= limit {
        return Ok(None);
    }
    memory::ensure(2 * limit, || format!("a path across {rows} rows of up to {cols} cells"))?;
    let (mut stages, mut first, mut bytes) = (Vec::new(), 0, 0);
    for row in 0..rows {
        bytes += row_bytes(row);
        if bytes >= limit || row + 1 == rows {
            memory::push(&mut stages, first..row + 1)?;
            (first, bytes) = (row + 1, 0);
        }
    }
    Ok(Some(stages))
}
