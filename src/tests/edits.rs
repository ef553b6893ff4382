//! Which edits a kept lane takes in place, and that those stay within it.

use std::time::Duration;

use super::integers::Custom;
use crate::encode::Tuning;
use crate::routing::network::prepare;
use crate::support::progress::Progress;
use crate::{Error, SparseGraph, Weight};

/// Whether each weight can take the place of the first, on a chain of the `known` ones.
fn assert_taken<W: Weight + std::fmt::Debug>(known: &[W], edits: &[(W, bool)]) {
    let edges = known.iter().enumerate().map(|(from, weight)| (from, from + 1, weight.clone()));
    let chain = SparseGraph::from_edges(known.len() + 1, edges).unwrap();
    let mut kept =
        prepare(chain.adjacency(), &[], Tuning::default(), &Progress::default()).unwrap();
    for (weight, is_taken) in edits {
        assert_eq!(
            kept.set_edges(&[(0, 1, Some(0))], &std::slice::from_ref(weight)),
            Ok(*is_taken),
            "{weight:?}"
        );
    }
    assert_eq!(kept.set_edges(&[(0, 1, None)], &known), Ok(true));
}

#[test]
fn a_weight_like_the_others_needs_no_new_preparation() {
    let (most, huge) = (1_i64 << 30, 1_i128 << 100);
    assert_taken(
        &[5, 7],
        &[(0, true), (most, true), (most + 9, true), (2 * most, false), (-1, false)],
    );
    assert_taken(&[0], &[(2 * most - 1, false), (2 * most - 2, true)]);
    assert_taken(&[-5, 7], &[(-5, true), (9, true), (-6, false)]);
    assert_taken(&[huge, 1], &[(huge + 1, true), (2 * huge, false)]);
    assert_taken(&[0.1, 0.7], &[(1e9, true), (f64::MAX, false), (-0.1, false)]);
    assert_taken(&[3.0, 7.0], &[(1e6, true), (0.5, false)]);
    assert_taken(
        &[Duration::from_secs(100)],
        &[(Duration::from_secs(3), true), (Duration::from_millis(3), false)],
    );
    assert_taken(&[Custom(5_i8)], &[(Custom(100), true), (Custom(-1), false)]);
}

#[test]
fn edits_that_each_fit_a_lane_may_outgrow_it_together() -> Result<(), Error> {
    for raises in
        [&[700_000_000][..], &[1, 300_000_000, 700_000_000], &[700_000_000, 0, 700_000_000]]
    {
        let mut router =
            SparseGraph::from_edges(9, (0..8).map(|from| (from, from + 1, 0_u64)))?.router()?;
        for from in 0..8 {
            raises.iter().try_for_each(|&weight| router.set_edge(from, from + 1, weight))?;
            assert_eq!(router.distance(0, 8)?, Some(700_000_000 * (from as u64 + 1)));
        }
    }
    Ok(())
}

#[test]
fn floats_near_their_maximum_overflow_whenever_they_were_given() -> Result<(), Error> {
    let chain =
        |weight: f64| SparseGraph::from_edges(3, [(0, 1, weight), (1, 2, weight)])?.router();
    let mut edited = chain(0.1)?;
    (0..2).try_for_each(|from| edited.set_edge(from, from + 1, f64::MAX))?;
    for router in [chain(f64::MAX)?, edited] {
        assert_eq!(
            (router.distance(0, 1), router.distance(0, 2)),
            (Ok(Some(f64::MAX)), Err(Error::overflow(0, 2)))
        );
    }
    Ok(())
}
