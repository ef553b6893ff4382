//! The best path of a lattice, in bounded memory.
//!
//! A path is read backwards from the *arrivals*, which take a byte for each cell and state. If those are too many,
//! the rows are cut into *stages*. The sweep then keeps only the arrivals of the last stage, and a *checkpoint* of
//! its strips at the top of each other stage. As the path enters such a stage, that is swept again for its arrivals.

use std::ops::Range;

use super::banded::Banded;
use super::cell::{Arrival, UNREACHED};
use super::merge::Merge;
use super::sweep::Sweep;
use super::tile::Strip;
use super::traceback::{Walk, check_move_count};
use super::{GridPath, Lattice};
use crate::Error;
use crate::support::memory;

/// The least size of a stage's arrivals. A lattice with up to twice as many is a single stage.
const STAGE_BYTES: u128 = 16 << 20;

impl<L: Lattice<STATES>, M: Merge<L::Value>, const STATES: usize> Sweep<'_, L, M, STATES> {
    /// The best path from any start to any end.
    pub(super) fn best_path(self) -> Result<Option<GridPath<L::Value>>, Error> {
        check_move_count(self.lattice.moves())?;
        let stages = self.early_stages()?;
        self.path_in_stages(stages)
    }

    /// The best path, given all stages but the last.
    pub(super) fn path_in_stages(
        mut self,
        early: Vec<Range<usize>>,
    ) -> Result<Option<GridPath<L::Value>>, Error> {
        let (mut strips, mut checkpoints) = (self.strips()?, memory::with_capacity(early.len())?);
        for rows in &early {
            checkpoints.push(strips.iter().map(Strip::try_clone).collect::<Result<Vec<_>, _>>()?);
            self.run::<()>(&mut strips, rows.clone(), &mut [])?;
        }
        let last = early.last().map_or(0, |rows| rows.end)..self.rows;
        let arrivals = self.record(&mut strips, last, [UNREACHED; STATES])?;
        let Some(end) = strips.pop().and_then(|strip| strip.end) else { return Ok(None) };
        let mut walk = Walk::from(end.cell, end.state);
        walk.follow(self.lattice.moves(), &arrivals)?;
        drop(arrivals);

        for (rows, mut strips) in early.into_iter().zip(checkpoints).rev() {
            let (row, col) = walk.cell;
            if rows.contains(&row) {
                // Unless a move goes left, no cell to the right can lead here.
                if self.reach.left == 0 {
                    self.cols = col + 1;
                    strips.retain(|strip| strip.cols.start <= col);
                }
                let arrivals =
                    self.record(&mut strips, rows.start..row + 1, [UNREACHED; STATES])?;
                walk.follow(self.lattice.moves(), &arrivals)?;
            }
        }
        walk.into_path(self.lattice)
    }

    /// All stages but the last. They are cut so that the arrivals of one stage take about as much memory as all
    /// checkpoints. There are none if that would save nothing.
    pub(super) fn early_stages(&self) -> Result<Vec<Range<usize>>, Error> {
        let (rows, cols, mut stages) = (self.rows, self.cols, Vec::new());
        // An absurd number of rows would take too long to add up.
        memory::ensure(rows as u128, || format!("a path through {rows} rows"))?;
        let row_bytes = |row| Banded::<[Arrival; STATES]>::row_bytes(self.band(row).len());
        let total = (0..rows).map(row_bytes).fold(0, u128::saturating_add);
        if total <= 2 * STAGE_BYTES {
            return Ok(stages);
        }
        let checkpoint = (total / rows as u128)
            .saturating_mul(memory::bytes_of::<(L::Value, bool)>(self.reach.down + 1, 1));
        let limit = total.saturating_mul(checkpoint).isqrt().max(STAGE_BYTES);
        if total / 2 <= limit {
            return Ok(stages);
        }
        memory::ensure(2 * limit, || format!("a path across {rows} rows of up to {cols} cells"))?;
        let (mut first, mut bytes) = (0, 0);
        for row in 0..rows - 1 {
            bytes += row_bytes(row);
            if bytes >= limit {
                memory::push(&mut stages, first..row + 1)?;
                (first, bytes) = (row + 1, 0);
            }
        }
        Ok(stages)
    }
}
