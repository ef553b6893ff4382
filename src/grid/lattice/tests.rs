//! Tiles and the fast path change no answer. Tiny tiles take small inputs through every handover.

use std::ops::Range;

use proptest::collection::vec;
use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use super::banded::Banded;
use super::merge::{Best, Combine, Merge};
use super::sweep::Sweep;
use super::wavefront::Tiling;
use super::weigh::{Itself, Weigh};
use super::{Lattice, Move, scan, sum};
use crate::{Error, Grid, Weight};

/// Its values depend on every step and on the order of every merge.
#[derive(Debug)]
struct Scrambled {
    cols: usize,
    bands: Vec<Range<usize>>,
    moves: Vec<Move>,
    nan_cells: Vec<(usize, usize)>,
}

impl Lattice<2> for Scrambled {
    type Value = (usize, f32);

    fn size(&self) -> (usize, usize) {
        (self.bands.len(), self.cols)
    }

    fn moves(&self) -> &[Move] {
        &self.moves
    }

    fn start(&self, (row, col): (usize, usize), state: usize) -> Option<Self::Value> {
        (row == 0 || col == state).then_some((row + col, 0.0))
    }

    fn step(&self, value: &Self::Value, step: Move, cell: (usize, usize)) -> Option<Self::Value> {
        let hash = value.0.wrapping_mul(31) ^ (cell.1 + step.down);
        let taint = if self.nan_cells.contains(&cell) { f32::NAN } else { 0.0 };
        (!hash.is_multiple_of(29)).then_some((hash, taint))
    }

    fn is_end(&self, (row, col): (usize, usize), state: usize) -> bool {
        (row + col + state).is_multiple_of(3)
    }

    fn band(&self, row: usize) -> Range<usize> {
        self.bands[row].clone()
    }
}

fn lattices() -> impl Strategy<Value = Scrambled> {
    let reach =
        prop_oneof![3 => Just((0, 1)), 3 => (Just(1), 0..2_isize), 1 => (0..4_usize, 1..5_isize)];
    let step = (reach, 0..2_usize, 0..2_usize);
    let step = step.prop_map(|((down, right), from, to)| Move::new(down, right).between(from, to));
    let band = prop_oneof![Just(0..20), (0..12_usize, 0..20_usize).prop_map(|(from, to)| from..to)];
    (1..14_usize, vec(band, 1..40), vec(step, 1..6), vec((0..60_usize, 0..14_usize), 0..3))
        .prop_map(|(cols, bands, moves, nan_cells)| Scrambled { cols, bands, moves, nan_cells })
}

/// The same problem, wider and in any number of states. Values that own memory get no runs.
struct Widened<'a, Owned>(&'a Scrambled, Vec<Move>, Owned);

impl<Owned: Clone + PartialEq + Send + Sync, const STATES: usize> Lattice<STATES>
    for Widened<'_, Owned>
{
    type Value = ((usize, f32), Owned);

    fn size(&self) -> (usize, usize) {
        (self.0.bands.len(), WIDENING * self.0.cols)
    }

    fn moves(&self) -> &[Move] {
        &self.1
    }

    fn start(&self, cell: (usize, usize), state: usize) -> Option<Self::Value> {
        Some((self.0.start(cell, state)?, self.2.clone()))
    }

    /// It refuses a step so seldom that most runs are long.
    fn step(
        &self,
        (value, owned): &Self::Value,
        step: Move,
        cell: (usize, usize),
    ) -> Option<Self::Value> {
        let spared = || (value.0 % 101 > 100 / WIDENING).then_some(*value);
        Some((self.0.step(value, step, cell).or_else(spared)?, owned.clone()))
    }

    fn band(&self, row: usize) -> Range<usize> {
        self.0.bands[row].start..WIDENING * self.0.bands[row].end
    }
}

/// Makes rows long enough for two passes. With debug assertions, those start at a shorter length.
const WIDENING: usize = if cfg!(debug_assertions) { 2 } else { 50 };

fn check_runs<const STATES: usize>(lattice: &Scrambled, tiling: Tiling) {
    type Outcome<const STATES: usize> = (Vec<Option<(usize, f32)>>, Banded<[u8; STATES]>);
    fn outcome<Owned: Clone + PartialEq + Send + Sync, const STATES: usize>(
        lattice: &Widened<'_, Owned>,
        tiling: Tiling,
    ) -> Result<Outcome<STATES>, Error> {
        struct Mix;
        impl<Owned> Merge<((usize, f32), Owned)> for Mix {
            fn merge(
                &self,
                ((a, _), owned): ((usize, f32), Owned),
                ((b, _), _): ((usize, f32), Owned),
            ) -> (((usize, f32), Owned), bool) {
                (((a.rotate_left(7) ^ b, 0.0), owned), a < b)
            }
        }
        let sweep = Sweep::<_, _, STATES> { tiling, ..Sweep::new(lattice, Mix)? };
        let table = sweep.record(&mut sweep.strips()?, 0..sweep.rows, [const { None }; STATES])?;
        let arrivals = sweep.record(&mut sweep.strips()?, 0..sweep.rows, [0; STATES])?;
        let values = table.items.into_iter().flatten().map(|value| Some(value?.0));
        Ok((values.collect(), arrivals))
    }
    let moves = || {
        lattice
            .moves
            .iter()
            .map(|step| step.between(step.from % STATES, step.to % STATES))
            .collect()
    };
    let tiling = Tiling { strip_cols: tiling.strip_cols * WIDENING, ..tiling };
    assert_eq!(
        outcome::<_, STATES>(&Widened(lattice, moves(), ()), tiling),
        outcome(&Widened(lattice, moves(), String::new()), tiling)
    );
}

fn tilings(max_cols: usize) -> impl Strategy<Value = Tiling> {
    (1..10_usize, 1..max_cols)
        .prop_map(|(block_rows, strip_cols)| Tiling { block_rows, strip_cols })
}

fn check_scan<T: Sync, W: Weight + std::fmt::Debug, const MAX: bool>(
    grid: &Grid<T>,
    weights: &impl Weigh<T, Weight = W>,
    tiling: Tiling,
) {
    let expected = sum::best_with_checks::<T, W, MAX, true>(grid, weights).unwrap();
    let Ok(scan::Outcome::Solved(path)) = scan::best::<T, W, MAX, true>(grid, weights, tiling)
    else {
        panic!()
    };
    assert_eq!(path, expected);
    let Ok(scan::Outcome::Solved(sum)) = scan::best::<T, W, MAX, false>(grid, weights, tiling)
    else {
        panic!()
    };
    assert_eq!(sum.map(|path| path.total), expected.map(|path| path.total));
}

proptest! {
    #![proptest_config(ProptestConfig {
        rng_seed: RngSeed::Fixed(1),
        failure_persistence: None,
        ..ProptestConfig::with_cases(200)
    })]

    #[test]
    fn any_tiles_give_the_table_end_and_error_of_one(lattice in lattices(), tiling in tilings(7)) {
        let [whole, tiled] = [Tiling { block_rows: 99, strip_cols: 99 }, tiling].map(|tiling| {
            let merge = |a: (usize, f32), b: (usize, f32)| (a.0.rotate_left(7) ^ b.0, 0.0);
            let sweep = Sweep { tiling, ..Sweep::new(&lattice, Combine(merge)).unwrap() };
            let mut strips = sweep.strips().unwrap();
            let table = sweep.record(&mut strips, 0..sweep.rows, [None; 2]);
            table.map(|table| (strips.pop().unwrap().end, table))
        });
        assert_eq!(whole, tiled);
    }

    #[test]
    fn runs_give_the_table_and_error_of_single_cells(lattice in lattices(), tiling in tilings(20)) {
        check_runs::<1>(&lattice, tiling);
        check_runs::<2>(&lattice, tiling);
    }

    #[test]
    fn checkpoints_give_the_path_of_a_whole_traceback(
        mut lattice in lattices(),
        tiling in tilings(7),
        leftward in prop::option::of(-2..0_isize),
        stage_rows in 1..12_usize,
    ) {
        lattice.moves.extend(leftward.map(|right| Move::new(1, right)));
        lattice.nan_cells.truncate(lattice.cols % 2);
        let sweep = Sweep::new(&lattice, Best::<false>).unwrap();
        let whole = lattice.min_path();
        let tiling = if leftward.is_some() { sweep.tiling } else { tiling };
        let stages = Tiling { block_rows: stage_rows, ..tiling }.blocks(0..lattice.bands.len());
        let early = stages.filter(|rows| rows.end < lattice.bands.len()).collect();
        assert_eq!(Sweep { tiling, ..sweep }.path_in_stages(early), whole);
    }

    #[test]
    fn the_fast_path_equals_the_sweep(
        (cols, cells) in (1..90_usize, vec(-9..9_i16, 90..900)),
        tiling in tilings(80),
    ) {
        let grid = Grid::from_rows(cells.chunks_exact(cols).map(<[i16]>::to_vec)).unwrap();
        let walled = grid.map(|&cell| if cell == 8 { f32::INFINITY } else { cell.into() });
        check_scan::<_, _, false>(&grid, &Itself, tiling);
        check_scan::<_, _, true>(&grid.map(|&cell| i64::from(cell) << 40), &Itself, tiling);
        check_scan::<_, _, false>(&walled, &Itself, tiling);
        check_scan::<_, _, true>(&walled.map(|&cell| f64::from(cell)), &Itself, tiling);
        let open = |cell: &i16| (*cell != 8).then_some(*cell);
        check_scan::<_, _, false>(&grid, &open, tiling);
        check_scan::<_, _, true>(&grid, &open, tiling);
        check_scan::<_, _, true>(&grid, &|cell: &i16| open(cell).map(f32::from), tiling);
    }

    #[test]
    fn the_fast_path_declines_a_wild_cell_in_any_tile(
        cell in (0..11_usize, 0..70_usize),
        tiling in tilings(80),
    ) {
        let grid = Grid::from_fn(11, 70, |row, col| if (row, col) == cell { i64::MIN / 64 } else { 0 });
        let outcome = scan::best::<_, _, false, false>(&grid.unwrap(), &Itself, tiling);
        assert!(matches!(outcome, Ok(scan::Outcome::Declined)));
    }
}

/// Seams, whose paths go left as often as right.
struct Seams(usize, usize);

impl Lattice for Seams {
    type Value = u32;

    fn size(&self) -> (usize, usize) {
        (self.0, self.1)
    }

    fn moves(&self) -> &[Move] {
        const MOVES: [Move; 3] = [Move::new(1, -1), Move::DOWN, Move::DIAGONAL];
        &MOVES
    }

    fn start(&self, (row, _): (usize, usize), _: usize) -> Option<u32> {
        (row == 0).then_some(0)
    }

    fn step(&self, total: &u32, _: Move, (row, col): (usize, usize)) -> Option<u32> {
        Some(total + fastrand::Rng::with_seed((row * self.1 + col) as u64).fork().u32(..100))
    }
}

#[test]
fn a_stage_keeps_the_columns_from_which_a_path_comes_back() {
    let sweep = Sweep::new(&Seams(60, 30), Best::<false>).unwrap();
    let early = (0..5).map(|stage| 10 * stage..10 * stage + 10).collect();
    assert_eq!(sweep.path_in_stages(early), Seams(60, 30).min_path());
}

#[test]
fn stages_cover_all_rows_and_balance_their_memory_with_the_checkpoints() {
    let stages = |rows: usize, cols: usize| {
        Sweep::new(&Seams(rows, cols), Best::<false>).unwrap().early_stages().unwrap()
    };
    assert_eq!([stages(5000, 5000), stages(100_000, 0), stages(8, 10_000_000)], [[], [], []]);
    // The first has stages of 16 MiB. In the second, a checkpoint is as large as 16 rows of arrivals.
    for (rows, cols, stage_rows) in [(10_000, 4000, 4100..4200), (10_000, 100_000, 400..402)] {
        let stages = stages(rows, cols);
        let last = stages.last().unwrap().end..rows;
        assert!(stages.iter().flat_map(Range::clone).eq(0..last.start));
        assert!(stages.iter().all(|stage| stage_rows.contains(&stage.len())), "{stages:?}");
        assert!((1..stage_rows.end).contains(&last.len()));
    }
}
