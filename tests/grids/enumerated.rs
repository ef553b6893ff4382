//! The general sweep against a list of all paths.

use std::hash::{BuildHasher, BuildHasherDefault, DefaultHasher, Hash};

use gridpaths::{GridPath, Lattice, Move};
use proptest::collection::vec;
use proptest::prelude::*;

use crate::weighted::{Cell, States, Weighted};

/// Every path from a start, wherever it stops, with its last state.
pub fn all_paths<L: Lattice<STATES>, const STATES: usize>(
    lattice: &L,
) -> Vec<(GridPath<L::Value>, usize)> {
    let (rows, cols) = lattice.size();
    let is_inside =
        |&(row, col): &Cell| row < rows && col < cols && lattice.band(row).contains(&col);
    let cells = (0..rows).flat_map(|row| (0..cols).map(move |col| (row, col))).filter(is_inside);
    let begin = |(cell, state)| {
        let total = lattice.start(cell, state)?;
        Some((GridPath { total, cells: vec![cell], moves: vec![] }, state))
    };
    let places = cells.flat_map(|cell| (0..STATES).map(move |state| (cell, state)));
    let mut open: Vec<_> = places.filter_map(begin).collect();
    let mut all = Vec::new();
    while let Some((path, state)) = open.pop() {
        let (row, col) = last_cell(&path);
        for &step in lattice.moves().iter().filter(|step| step.from == state) {
            let cell = (row + step.down, col.wrapping_add_signed(step.right));
            if is_inside(&cell)
                && let Some(total) = lattice.step(&path.total, step, cell)
            {
                let cells = [&path.cells[..], &[cell]].concat();
                let moves = [&path.moves[..], &[step]].concat();
                open.push((GridPath { total, cells, moves }, step.to));
            }
        }
        all.push((path, state));
    }
    all
}

pub fn last_cell<V>(path: &GridPath<V>) -> Cell {
    path.cells[path.cells.len() - 1]
}

fn noise(key: impl Hash, below: u8) -> u8 {
    BuildHasherDefault::<DefaultHasher>::default().hash_one(key).to_le_bytes()[0] % below
}

/// Half the lists suit the sweep's fast loop, and some are longer than it unrolls.
fn moves(states: usize) -> impl Strategy<Value = Vec<Move>> {
    let list = |steps: BoxedStrategy<(usize, isize)>, len| {
        let step = (steps, 0..states, 0..states);
        vec(
            step.prop_map(|((down, right), from, to)| Move::new(down, right).between(from, to)),
            len,
        )
    };
    let near = prop_oneof![Just((0, 1)), (Just(1), -1..=2_isize)].boxed();
    let far = prop_oneof![(Just(0), 1..=3_isize), (1..=3_usize, -2..=2_isize)].boxed();
    prop_oneof![list(near, 1..4 * states), list(far, 0..5 * states)]
}

fn check<const STATES: usize>(size: (usize, usize), moves: &[Move], seed: u64) {
    let [has_walls, is_banded, has_many_starts] = [0, 1, 2].map(|bit| seed >> bit & 1 == 1);
    let cost = |step: Option<Move>, cell: Cell| {
        let roll = noise((seed, step, cell), 5);
        let is_allowed = match step {
            None => cell == (0, 0) || has_many_starts && roll == 0,
            Some(_) => !has_walls || roll != 0,
        };
        is_allowed.then(|| i32::from(noise((step, seed, cell), 4)) - 2)
    };
    let is_end = |cell: Cell, state: usize| noise((seed, cell, state), 3) == 0;
    let band = |row: usize| match (is_banded, usize::from(noise((seed, row), 24))) {
        (true, roll) => roll % 3..1 + roll / 3,
        (false, _) => 0..size.1,
    };
    let may_start = |cell: Cell, state: usize| STATES == 1 || noise((state, cell, seed), 3) != 0;
    let lattice = Weighted {
        band: &band,
        may_start: &may_start,
        ..Weighted::new(size, moves, &cost, &is_end)
    };
    let lattice = States::<_, STATES>(lattice);

    // The documented order of ties: by the last move, then the one before, with a start first.
    let rank = |path: &GridPath<i32>| -> Vec<_> {
        path.moves.iter().rev().map(|step| moves.iter().position(|other| other == step)).collect()
    };
    let all = all_paths(&lattice);
    let ended = || all.iter().filter(|(path, state)| is_end(last_cell(path), *state));
    let best = |sign: i32| {
        let key = |(path, state): &&(GridPath<i32>, usize)| {
            (sign * path.total, last_cell(path), *state, rank(path))
        };
        ended().min_by_key(key).map(|(path, _)| path.clone())
    };
    let (least, table) = (lattice.trace_min().unwrap(), lattice.table(i32::max).unwrap());
    assert_eq!(lattice.min_path().unwrap(), best(1));
    assert_eq!(lattice.max_path().unwrap(), best(-1));
    assert_eq!(lattice.min_value(), Ok(best(1).map(|path| path.total)));
    assert_eq!(lattice.max_value(), Ok(best(-1).map(|path| path.total)));
    assert_eq!(lattice.fold_paths(i32::min), lattice.min_value());
    assert_eq!(lattice.0.count::<STATES>(), ended().count() as u64);

    for cell in (0..=size.0).flat_map(|row| (0..=size.1).map(move |col| (row, col))) {
        for state in 0..=STATES {
            let here = all.iter().filter(|(path, last)| (last_cell(path), *last) == (cell, state));
            let here = here.map(|(path, _)| path);
            assert_eq!(table.get(cell, state), here.clone().map(|path| &path.total).max());
            let cheapest = here.min_by_key(|path| (path.total, rank(path)));
            assert_eq!(least.path_to(cell, state).as_ref(), cheapest);
        }
    }
}

proptest! {
    #![proptest_config(crate::seeded(300))]

    #[test]
    fn one_state(size in (0..5_usize, 0..6_usize), moves in moves(1), seed: u64) {
        check::<1>(size, &moves, seed);
    }

    #[test]
    fn three_states(size in (0..5_usize, 0..5_usize), moves in moves(3), seed: u64) {
        check::<3>(size, &moves, seed);
    }
}
