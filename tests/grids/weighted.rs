//! A lattice that adds up costs, with everything about it chosen at run time.

use std::ops::{Add, Range};

use gridpaths::{Lattice, Move};

pub type Cell = (usize, usize);

pub struct Weighted<'a, V> {
    pub size: (usize, usize),
    pub moves: Vec<Move>,
    /// The cost of entering a cell by a move, or by starting there.
    pub cost: &'a (dyn Fn(Option<Move>, Cell) -> Option<V> + Sync),
    pub is_end: &'a (dyn Fn(Cell, usize) -> bool + Sync),
    pub may_start: &'a (dyn Fn(Cell, usize) -> bool + Sync),
    pub band: &'a (dyn Fn(usize) -> Range<usize> + Sync),
    pub along: fn(V, V) -> V,
}

impl<'a, V: Add<Output = V>> Weighted<'a, V> {
    /// Sums over the whole lattice, for paths that end where `is_end` says.
    pub fn new(
        size: (usize, usize),
        moves: &[Move],
        cost: &'a (dyn Fn(Option<Move>, Cell) -> Option<V> + Sync),
        is_end: &'a (dyn Fn(Cell, usize) -> bool + Sync),
    ) -> Self {
        Self {
            size,
            moves: moves.to_vec(),
            cost,
            is_end,
            may_start: &|_, state| state == 0,
            band: &|_| 0..usize::MAX,
            along: V::add,
        }
    }
}

/// Fixes the number of states.
pub struct States<'a, V, const STATES: usize>(pub Weighted<'a, V>);

impl<'a, V> Weighted<'a, V> {
    pub fn stateless(self) -> States<'a, V, 1> {
        States(self)
    }
}

impl<V: Copy + PartialEq + Send + Sync, const STATES: usize> Lattice<STATES>
    for States<'_, V, STATES>
{
    type Value = V;

    fn size(&self) -> (usize, usize) {
        self.0.size
    }

    fn moves(&self) -> &[Move] {
        &self.0.moves
    }

    fn start(&self, cell: Cell, state: usize) -> Option<V> {
        (self.0.cost)(None, cell).filter(|_| (self.0.may_start)(cell, state))
    }

    fn step(&self, total: &V, step: Move, cell: Cell) -> Option<V> {
        Some((self.0.along)(*total, (self.0.cost)(Some(step), cell)?))
    }

    fn is_end(&self, cell: Cell, state: usize) -> bool {
        (self.0.is_end)(cell, state)
    }

    fn band(&self, row: usize) -> Range<usize> {
        (self.0.band)(row)
    }
}

impl<V> Weighted<'_, V> {
    /// The number of paths, whatever they cost.
    pub fn count<const STATES: usize>(&self) -> u64 {
        let Self { size, is_end, may_start, band, .. } = *self;
        let cost = self.cost;
        let allowed = |step, cell| cost(step, cell).map(drop);
        let moves = self.moves.clone();
        let paths =
            Weighted { size, moves, cost: &allowed, is_end, may_start, band, along: |(), ()| () };
        let paths = States::<(), STATES>(paths);
        let count = paths.count_paths().unwrap();
        assert_eq!(paths.count_paths_mod(7), Ok(count % 7));
        count
    }
}

/// Costs from `cost` for paths that start in the top left corner.
pub fn from_corner<V>(
    cost: impl Fn(Option<Move>, Cell) -> V + Sync,
) -> impl Fn(Option<Move>, Cell) -> Option<V> + Sync {
    move |step, cell| (step.is_some() || cell == (0, 0)).then(|| cost(step, cell))
}
