//! Tests of the parts whose faults would not show in the answers.

use super::network::erase_loops;
use super::network::table::plan_batches;
use crate::engine::tests::{NODES, shallow};
use crate::support::progress::Progress;

#[test]
fn a_table_takes_batches_unless_its_sources_are_few_or_its_targets_near() {
    for graph in [shallow(1), shallow(500)] {
        let is_batched = |source_count: usize, targets_within: usize| {
            let (sources, mut settled) = ((0..source_count).collect::<Vec<_>>(), 0);
            let mut is_last = |_, _: &u32| {
                settled += 1;
                settled == targets_within
            };
            plan_batches(&graph, &sources, &mut is_last, &Progress::default()).unwrap().is_some()
        };
        assert!(is_batched(256, NODES) && !is_batched(256, 3) && !is_batched(1, NODES));
    }
}

#[test]
fn a_walk_loses_its_loops() {
    for (mut walk, route) in [
        (vec![0, 1, 2], vec![0, 1, 2]),
        (vec![4, 1, 2, 1, 3, 5, 6, 3, 0], vec![4, 1, 3, 0]),
        (vec![2, 3, 2], vec![2]),
    ] {
        erase_loops(&mut walk).unwrap();
        assert_eq!(walk, route);
    }
}
