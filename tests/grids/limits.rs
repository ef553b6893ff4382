//! Lattices that are malformed, or too large for memory.

use gridpaths::{Error, Lattice, Move};

use crate::weighted::{Weighted, from_corner};

#[test]
fn bad_moves_are_named() {
    let cost = from_corner(|_, _| 1);
    let refusal = |moves: &[Move]| {
        let lattice = Weighted::new((2, 2), moves, &cost, &|_, _| true).stateless();
        lattice.trace_min().err().map(|error| error.to_string())
    };
    for (moves, reason) in [
        (&[Move::new(0, 0)][..], "the move (0, 0) goes neither down nor to the right"),
        (&[Move::new(0, -1)], "the move (0, -1) goes neither down nor to the right"),
        (&[Move::DOWN.between(0, 1)], "the move (1, 0) names state 1, but the states are 0..1"),
        (&[Move::DOWN; 255], "a traceback allows 254 moves, and there are 255"),
    ] {
        assert_eq!(refusal(moves).as_deref(), Some(reason));
    }
}

#[test]
fn the_last_of_the_most_moves_is_traced() {
    let moves: Vec<_> = (1..=254).map(|right| Move::new(1, right)).collect();
    let cost = from_corner(|_, _| 1);
    let lattice = Weighted::new((2, 255), &moves, &cost, &|cell, _| cell == (1, 254)).stateless();
    assert_eq!(lattice.min_path().unwrap().unwrap().moves, [Move::new(1, 254)]);
}

#[test]
fn moves_longer_than_the_lattice_are_never_taken() {
    let cost = from_corner(|_, _| 1);
    for far in [(usize::MAX, 0), (1, isize::MAX), (1, isize::MIN), (0, isize::MAX)] {
        let moves = [Move::new(far.0, far.1), Move::DOWN, Move::RIGHT];
        let lattice = Weighted::new((3, 4), &moves, &cost, &|cell, _| cell == (2, 3)).stateless();
        assert_eq!(lattice.min_value(), Ok(Some(6)));
    }
}

#[test]
fn memory_that_cannot_be_had_is_an_error() {
    let (cost, huge) = (from_corner(|_, _| 1), usize::MAX / 4);
    let lattice = |size| Weighted::new(size, &[Move::DOWN], &cost, &|_, _| true).stateless();
    assert!(matches!(lattice((2, huge)).min_value(), Err(Error::TooLarge { .. })));
    for size in [(huge, 2), (8, huge), (usize::MAX, usize::MAX)] {
        assert!(matches!(lattice(size).trace_min(), Err(Error::TooLarge { .. })));
        assert!(matches!(lattice(size).table(i32::min), Err(Error::TooLarge { .. })));
    }
}

#[test]
fn a_band_in_a_huge_row_needs_only_its_own_memory() {
    let first = usize::MAX - 3;
    let cost = |step: Option<Move>, cell| (step.is_some() || cell == (0, first)).then_some(1);
    let paths = Weighted::new((3, usize::MAX), &[Move::DIAGONAL], &cost, &|(row, _), _| row == 2);
    let band = |_| first..usize::MAX;
    let path = Weighted { band: &band, ..paths }.stateless().min_path().unwrap();
    assert_eq!(path.unwrap().cells[2], (2, first + 2));
}

#[test]
#[should_panic = "from step"]
fn a_panic_in_one_strip_reaches_the_caller() {
    let cost = from_corner(|_, cell| if cell == (70, 900) { panic!("from step") } else { 1 });
    let lattice = Weighted::new((1000, 1000), &[Move::DOWN, Move::RIGHT], &cost, &|_, _| false);
    let pool = rayon::ThreadPoolBuilder::new().num_threads(3).build().unwrap();
    let _ = pool.install(|| lattice.stateless().min_value());
}
