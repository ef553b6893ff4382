//! Deep graphs with negative edges take work in proportion to their size.
//!
//! The progress callback gets a turn for each fixed number of steps, so its calls count the work
//! without a clock.

use std::ops::ControlFlow;

use gridpaths::{Checked, SparseGraph, Weight};
use num_bigint::BigInt;

const NODES: usize = 16_000;
/// Linear work takes about 20 turns, and quadratic work thousands.
const MOST_TURNS: usize = 100;

fn assert_linear<W: Weight>(
    edges: impl Iterator<Item = (usize, usize, W)>,
    (from, to): (usize, usize),
    is_right: impl Fn(W) -> bool + Sync,
) {
    let mut turns = 0;
    let count = |_| {
        turns += 1;
        if turns < MOST_TURNS { ControlFlow::Continue(()) } else { ControlFlow::Break(()) }
    };
    let graph = SparseGraph::from_edges(NODES, edges).unwrap();
    let check = |_, row: &gridpaths::Row<W>| assert!(is_right(row.get(to).unwrap()));
    assert_eq!(graph.for_each_row_with_progress([from], check, count), Ok(()));
}

/// Each node is reached at once, and then again along a chain that gains at every step.
fn chain_with_shortcuts<W: Weight>(step: W) -> impl Iterator<Item = (usize, usize, W)> {
    (1..NODES).flat_map(move |node| [(node - 1, node, step.clone()), (0, node, W::zero())])
}

#[test]
fn a_search_keeps_its_potentials_for_every_type() {
    let ends = (0, NODES - 1);
    let is_near = |distance: f64| (distance + 1599.9).abs() < 1e-6;
    assert_linear(chain_with_shortcuts(-0.1), ends, is_near);
    assert_linear(chain_with_shortcuts((-0.1, 1_u32)), ends, |(fare, legs)| {
        is_near(fare) && legs == 15_999
    });
    assert_linear(chain_with_shortcuts(-1_i128 << 80), ends, |sum| sum == -15_999 << 80);
    assert_linear(chain_with_shortcuts(Checked(BigInt::from(-1))), ends, |sum| {
        sum.0 == (-15_999).into()
    });
    // Added to a float, this potential would swallow every distance.
    let cliff = chain_with_shortcuts(-0.1)
        .map(|(from, to, weight)| (from, to, if to == NODES - 1 { -1e300 } else { weight }));
    assert_linear(cliff, (0, NODES - 2), |distance| is_near(distance - 0.1));
}

#[test]
fn potentials_do_not_wait_for_a_hub_again_and_again() {
    const HALF: usize = NODES / 2;
    let step = |node: usize| if node % 2 == 1 { -2_i64 } else { 1 };
    let acyclic = || {
        (1..HALF).flat_map(|node| [(node, node - 1, step(node)), (node, 0, 0), (0, HALF + node, 0)])
    };
    assert_linear(acyclic(), (HALF - 1, NODES - 1), |sum| sum == -4001);
    let with_ways_back = acyclic().chain((1..HALF).map(|node| (node - 1, node, 5)));
    assert_linear(with_ways_back, (HALF - 1, NODES - 1), |sum| sum == -4001);
}
