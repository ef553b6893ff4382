//! Small inputs on which other libraries have gone wrong.

use gridpaths::{Error, Lattice, Move, Place};
use serde_json::{Value, from_value};

use crate::enumerated::{all_paths, last_cell};
use crate::weighted::{Cell, Weighted, from_corner};

const WARPING: [Move; 3] = [Move::DIAGONAL, Move::RIGHT, Move::DOWN];

/// A `null` cell is a wall, and a move is `[down, right, weight of the cell entered]`.
fn check(case: &Value) {
    macro_rules! field {
        ($name:literal) => {
            from_value(case[$name].clone()).unwrap()
        };
    }
    let grid: Vec<Vec<Option<i64>>> = field!("grid");
    let weights: Vec<(usize, isize, i64)> = field!("moves");
    let (starts, ends): (Vec<Cell>, Vec<Cell>) = (field!("starts"), field!("ends"));
    let optimal: Vec<Vec<Cell>> = field!("optimal_paths");

    let moves: Vec<_> = weights.iter().map(|&(down, right, _)| Move::new(down, right)).collect();
    let cost = |step: Option<Move>, cell: Cell| {
        let weight = match step {
            None => starts.contains(&cell).then_some(1)?,
            Some(step) => weights[moves.iter().position(|&other| other == step)?].2,
        };
        Some(weight * grid[cell.0][cell.1]?)
    };
    let is_end = |cell, _| ends.contains(&cell);
    let mut lattice =
        Weighted::new((grid.len(), grid[0].len()), &moves, &cost, &is_end).stateless();
    if case["along"] == "max" {
        lattice.0.along = i64::max;
    }
    let (value, path, traceback) = if case["goal"] == "min" {
        (lattice.min_value(), lattice.min_path().unwrap(), lattice.trace_min().unwrap())
    } else {
        (lattice.max_value(), lattice.max_path().unwrap(), lattice.trace_max().unwrap())
    };

    let (id, expected) = (&case["id"], case["value"].as_i64());
    assert_eq!(value, Ok(expected), "{id}");
    assert_eq!(path.as_ref().map(|path| path.total), expected, "{id}");
    assert!(path.is_none_or(|path| optimal.contains(&path.cells)), "{id}");
    assert_eq!(case["n_paths"], lattice.0.count::<1>(), "{id}");
    let complete =
        all_paths(&lattice).into_iter().filter(|(path, _)| ends.contains(&last_cell(path)));
    assert_eq!(
        case["n_optimal"],
        complete.filter(|(path, _)| Some(path.total) == expected).count()
    );
    if let Some(by_end) = case.get("value_by_end_column") {
        let totals = ends.iter().map(|&end| traceback.path_to(end, 0).unwrap().total);
        assert_eq!(&totals.collect::<Value>(), by_end, "{id}");
    }
}

#[test]
fn listed_cases_have_their_values_paths_and_counts() {
    for line in include_str!("cases.jsonl").lines() {
        check(&serde_json::from_str(line).unwrap());
    }
}

#[test]
fn a_nan_cost_is_named_and_a_wall_in_its_place_is_avoided() {
    let cells = [[1.0, 2.0], [f64::NAN, 3.0]];
    let is_end = |cell, _| cell == (1, 1);
    let cost = from_corner(|_, (row, col)| cells[row][col]);
    let lattice = Weighted::new((2, 2), &WARPING, &cost, &is_end).stateless();
    for error in
        [lattice.min_value().err(), lattice.trace_max().err(), lattice.table(f64::min).err()]
    {
        let at = Place::Cell { row: 1, col: 0 };
        assert!(matches!(error, Some(Error::InvalidWeight { at: named, .. }) if named == at));
    }
    let walled = |step, cell| cost(step, cell).filter(|cost| !cost.is_nan());
    assert_eq!(
        Weighted::new((2, 2), &WARPING, &walled, &is_end).stateless().min_value(),
        Ok(Some(4.0))
    );
}

#[test]
fn a_nan_on_one_losing_move_is_named() {
    for spoiled in WARPING {
        let cost =
            from_corner(
                |step, cell| if (step, cell) == (Some(spoiled), (2, 5)) { f64::NAN } else { 1.0 },
            );
        let error = Weighted::new((4, 9), &WARPING, &cost, &|_, _| true).stateless().min_value();
        assert!(matches!(
            error,
            Err(Error::InvalidWeight { at: Place::Cell { row: 2, col: 5 }, .. })
        ));
    }
}

#[test]
fn frechet_distance_of_a_long_route_needs_no_recursion() {
    let (cost, is_end) = (from_corner(|_, _| 3), |cell, _| cell == (199_999, 1));
    let lattice =
        Weighted { along: i32::max, ..Weighted::new((200_000, 2), &WARPING, &cost, &is_end) };
    assert_eq!(lattice.stateless().min_path().unwrap().unwrap().total, 3);
}

/// The whole table would take 14 GB, and minutes to fill.
#[test]
fn a_narrow_band_costs_only_its_cells() {
    const LEN: usize = 120_000;
    let cost = from_corner(|_, (row, col)| row.abs_diff(col + 1));
    let (is_end, band) =
        (|cell, _| cell == (LEN - 1, LEN - 1), |row: usize| row.saturating_sub(1)..row + 2);
    let lattice = Weighted { band: &band, ..Weighted::new((LEN, LEN), &WARPING, &cost, &is_end) };
    let lattice = lattice.stateless();
    assert_eq!(lattice.min_value(), Ok(Some(2)));
    assert_eq!(lattice.min_path().unwrap().unwrap().cells.len(), LEN + 1);
}
