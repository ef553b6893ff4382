//! The steps that a path may take.

use crate::Error;

/// One step of a path: how far it goes, and which state it leaves and enters.
///
/// A move goes down, by any amount to either side, or else straight to the right. That keeps paths
/// from coming back, so one pass over the rows solves the problem.
///
/// ```
/// use gridpaths::Move;
///
/// const DOWN_LEFT: Move = Move::new(1, -1);
/// const OPEN_GAP: Move = Move::RIGHT.between(0, 1);
/// assert_eq!((DOWN_LEFT.right, OPEN_GAP.to), (-1, 1));
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Move {
    /// The number of rows that it advances.
    pub down: usize,
    /// The number of columns that it advances. It must be positive if `down` is zero.
    pub right: isize,
    /// The state that the path must be in.
    pub from: usize,
    /// The state that the path is in afterwards.
    pub to: usize,
}

impl Move {
    /// One column to the right.
    pub const RIGHT: Self = Self::new(0, 1);
    /// One row down.
    pub const DOWN: Self = Self::new(1, 0);
    /// One row down and one column to the right.
    pub const DIAGONAL: Self = Self::new(1, 1);

    /// A move by `down` rows and `right` columns that stays in state 0.
    ///
    /// ```
    /// assert_eq!(gridpaths::Move::new(1, 1), gridpaths::Move::DIAGONAL);
    /// ```
    #[must_use]
    #[inline]
    pub const fn new(down: usize, right: isize) -> Self {
        Self { down, right, from: 0, to: 0 }
    }

    /// The same step, taken in state `from` and leading to state `to`.
    ///
    /// ```
    /// let turn = gridpaths::Move::DOWN.between(2, 1);
    /// assert_eq!((turn.down, turn.from, turn.to), (1, 2, 1));
    /// ```
    #[must_use]
    #[inline]
    pub const fn between(self, from: usize, to: usize) -> Self {
        Self { from, to, ..self }
    }

    /// The cell from which this move reaches `(row, col)`, which the caller knows to exist.
    pub(super) fn source(self, (row, col): (usize, usize)) -> (usize, usize) {
        (row - self.down, col.wrapping_sub(self.right.cast_unsigned()))
    }

    /// The column from which this move reaches `col`, if there is one.
    #[inline(always)]
    pub(super) fn source_col(self, col: usize) -> Option<usize> {
        col.checked_add_signed(self.right.checked_neg()?)
    }

    #[inline]
    pub(super) fn validate(self, states: usize) -> Result<(), Error> {
        let Self { down, right, from, to } = self;
        let fault = if down == 0 && right <= 0 {
            "goes neither down nor to the right".to_owned()
        } else if from.max(to) >= states {
            format!("names state {}, but the states are 0..{states}", from.max(to))
        } else {
            return Ok(());
        };
        Err(Error::InvalidArgument { reason: format!("the move ({down}, {right}) {fault}") })
    }
}

/// How far the longest move goes in each direction.
#[derive(Clone, Copy, Default)]
pub(super) struct Reach {
    pub(super) down: usize,
    pub(super) left: usize,
    pub(super) right: usize,
}

impl Reach {
    #[inline(always)]
    pub(super) fn of(moves: &[Move]) -> Self {
        let mut reach = Self::default();
        for step in moves {
            let side = if step.right < 0 { &mut reach.left } else { &mut reach.right };
            *side = step.right.unsigned_abs().max(*side);
            reach.down = step.down.max(reach.down);
        }
        reach
    }
}
