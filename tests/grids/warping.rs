//! Many small lattices: time warping with a cutoff, and of eight pairs at once.

use std::array;
use std::ops::Range;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

use gridpaths::{Error, Lattice, Move, Place};
use proptest::collection::vec;
use proptest::prelude::*;

/// `pair(total, i, j)` adds the cost of pairing two samples.
struct Warp<V, F> {
    len: usize,
    radius: usize,
    zero: V,
    pair: F,
}

impl<V: Clone + PartialEq + Send + Sync, F: Fn(&V, usize, usize) -> Option<V> + Sync> Lattice
    for Warp<V, F>
{
    type Value = V;

    fn size(&self) -> (usize, usize) {
        (self.len, self.len)
    }

    fn moves(&self) -> &[Move] {
        &[Move::DIAGONAL, Move::DOWN, Move::RIGHT]
    }

    fn start(&self, cell: (usize, usize), _: usize) -> Option<V> {
        if cell == (0, 0) { (self.pair)(&self.zero, 0, 0) } else { None }
    }

    fn step(&self, total: &V, _: Move, (i, j): (usize, usize)) -> Option<V> {
        (self.pair)(total, i, j)
    }

    fn band(&self, i: usize) -> Range<usize> {
        i.saturating_sub(self.radius)..i + self.radius + 1
    }
}

pub fn below_cutoff(x: &[f64], y: &[f64], radius: usize, cutoff: f64) -> Option<f64> {
    let pair = |total: &f64, i: usize, j: usize| {
        Some(total + (x[i] - y[j]).powi(2)).filter(|&total| total < cutoff)
    };
    Warp { len: x.len(), radius, zero: 0.0, pair }.min_value().unwrap()
}

pub fn of_eight(x: &[f64], ys: [&[f64]; 8], radius: usize) -> Result<Option<[f64; 8]>, Error> {
    let pair = |totals: &[f64; 8], i: usize, j: usize| {
        Some(array::from_fn(|k| totals[k] + (x[i] - ys[k][j]).powi(2)))
    };
    Warp { len: x.len(), radius, zero: [0.0; 8], pair }
        .fold_paths(|a, b| array::from_fn(|k| a[k].min(b[k])))
}

fn by_table(x: &[f64], y: &[f64], radius: usize) -> f64 {
    let mut table = vec![vec![f64::INFINITY; y.len() + 1]; x.len() + 1];
    table[0][0] = 0.0;
    for i in 0..x.len() {
        for j in (0..y.len()).filter(|&j| i.abs_diff(j) <= radius) {
            table[i + 1][j + 1] =
                table[i][j].min(table[i][j + 1]).min(table[i + 1][j]) + (x[i] - y[j]).powi(2);
        }
    }
    table[x.len()][y.len()]
}

proptest! {
    #![proptest_config(crate::seeded(60))]

    #[test]
    fn a_cutoff_and_an_array_change_no_bit(
        series in (1..70_usize).prop_flat_map(|len| vec(vec(-1.0..1.0, len), 9)),
        radius in prop_oneof![0..6_usize, 0..70_usize],
    ) {
        let (x, ys) = (&series[8], array::from_fn(|k| &series[k][..]));
        let truths = ys.map(|y| by_table(x, y, radius));
        prop_assert_eq!(of_eight(x, ys, radius), Ok(Some(truths)));
        for (y, truth) in ys.into_iter().zip(truths) {
            for cutoff in [truths[0], truth.next_up(), f64::INFINITY] {
                prop_assert_eq!(below_cutoff(x, y, radius, cutoff), (truth < cutoff).then_some(truth));
            }
        }
    }
}

#[test]
fn a_nan_in_any_place_of_an_array_is_found() {
    for place in 0..8 {
        let mut damaged = [0.0; 20];
        damaged[9] = f64::NAN;
        let outcome = of_eight(
            &[1.0; 20],
            array::from_fn(|k| if k == place { &damaged[..] } else { &[0.0; 20] }),
            2,
        );
        assert!(matches!(
            outcome,
            Err(Error::InvalidWeight { at: Place::Cell { row: 7, col: 9 }, .. })
        ));
    }
    let lowest = Warp {
        len: 9,
        radius: 2,
        zero: [f64::NEG_INFINITY; 8],
        pair: |totals: &[f64; 8], _, _| Some(*totals),
    };
    assert_eq!(lowest.fold_paths(|first, _| first), Ok(Some([f64::NEG_INFINITY; 8])));
}

#[test]
fn a_sweep_follows_only_the_cells_that_paths_reach() {
    let (len, asked) = (3000, AtomicUsize::new(0));
    let pair = |steps: &usize, i: usize, j: usize| {
        asked.fetch_add(1, Relaxed);
        (i.abs_diff(j) < 3 && i < 1000).then_some(steps + 1)
    };
    assert_eq!(Warp { len, radius: len, zero: 0, pair }.min_value(), Ok(None));
    assert!(asked.into_inner() < 50_000);
}
