//! The loop for small graphs, on every instruction set and at sizes around each vector width.

use proptest::prelude::*;

use super::oracle::distances;
use super::{config, numbers};
use crate::all_pairs::small::solve;
use crate::kernel::Simd;
use crate::support::bits;
use crate::{Distance, Graph, Weight};

/// Asserts that it gives the true distances and direct edges, or nothing, and returns the lane.
fn check<W: Weight>(graph: &Graph<W>, exact: impl Fn(&W) -> i128) -> Option<&'static str> {
    let (truth, mut lanes) = (distances(graph, &exact), Vec::new());
    for simd in Simd::all() {
        let solved = solve(graph, simd);
        lanes.push(solved.as_ref().map(|(_, plan)| plan.lane));
        for (from, row) in solved.iter().flat_map(|(rows, _)| rows).enumerate() {
            let found = row.iter().map(|found| {
                found.map_or(Distance::Unreachable, |found| Distance::Finite(exact(&found)))
            });
            assert!(found.eq(truth[from].iter().copied()), "row {from} on {}", simd.name());
            let is_direct = |&to: &usize| {
                to != from && row.get(to).is_some_and(|found| Some(found) == graph.edge(from, to))
            };
            assert!(bits::members(&row.direct).eq((0..graph.node_count()).filter(is_direct)));
        }
    }
    assert!(lanes.iter().all(|lane| *lane == lanes[0]));
    lanes[0]
}

fn chain<W: Weight>(weights: &[W]) -> Graph<W> {
    let edges = weights.iter().enumerate().map(|(from, weight)| (from, from + 1, weight.clone()));
    Graph::from_edges(weights.len() + 1, edges).unwrap()
}

proptest! {
    #![proptest_config(config(40))]

    #[test]
    fn any_size_and_density(
        size in prop_oneof![8 => 0..35_usize, 1 => 63..67_usize, 1 => 127..=128_usize],
        degree in prop::sample::select(vec![1, 2, 200]),
        seed in any::<u64>(),
    ) {
        let mut random = numbers(seed);
        let edges: Vec<_> = (0..size * degree).map(|_| (random(size), random(size), u16::try_from(random(50)).unwrap())).collect();
        let tilt = |node: usize| i64::try_from(node * 37 % 101).unwrap();
        let with = |weigh: &dyn Fn(i64, i64) -> i64| {
            let weighed = edges.iter().map(|&(from, to, weight)| (from, to, weigh(weight.into(), tilt(from) - tilt(to))));
            Graph::from_edges(size, weighed).unwrap()
        };
        let halves = Graph::from_edges(size, edges.iter().map(|&(from, to, weight)| (from, to, f32::from(weight) / 2.0))).unwrap();
        prop_assert_eq!(check(&with(&|weight, tilt| weight + tilt), |&weight| weight.into()), Some("i32"));
        prop_assert!(check(&with(&|weight, tilt| (weight + tilt) << 30), |&weight| weight.into()).is_some());
        prop_assert_eq!(check(&halves, |&weight| num_traits::cast(2.0 * weight).unwrap()), Some("f32"));
    }
}

#[test]
fn a_distance_past_one_number_type_takes_the_next() {
    let lane = |weights: &[i64]| check(&chain(weights), |&weight| weight.into());
    let most = (1 << 28) - 1;
    assert_eq!(lane(&[most - 1, 1]), Some("i32"));
    assert_eq!(lane(&[most, 1]), Some("f64"));
    assert_eq!(lane(&[most; 9]), Some("f64"));
    assert_eq!(lane(&[-most / 10; 9]), Some("i32"));
    assert_eq!(lane(&[-most; 9]), Some("f64"));
    assert_eq!(lane(&[1 << 51, 1]), Some("generic"));
    assert_eq!(lane(&[i64::MAX, 1]), None);
    assert_eq!(check(&chain(&[200_u8, 56]), |&weight| weight.into()), None);
    assert_eq!(check(&chain(&[-100_i8, -29]), |&weight| weight.into()), None);
}

#[test]
fn a_negative_cycle_is_left_to_the_engine() {
    for size in [1, 2, 17, 128] {
        let ring = (0..size).map(|from| (from, (from + 1) % size, -i32::from(from == 0)));
        assert!(solve(&Graph::from_edges(size, ring).unwrap(), Simd::detect()).is_none());
    }
}
