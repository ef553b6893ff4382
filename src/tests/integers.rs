//! Exact weight types.

use std::time::Duration;

use num_bigint::BigInt;
use proptest::prelude::*;

use super::forced::Forced;
use super::oracle::{assert_exact, distances};
use super::{config, graphs, numbers, solve, tunings, vector_tunings};
use crate::encode::Tuning;
use crate::{Checked, Distance, Error, Graph, Method, Weight};

/// An integer that shows the solver nothing but its addition.
#[derive(Clone, Copy, Debug, PartialEq, PartialOrd)]
pub(super) struct Custom<T>(pub(super) T);

impl<T: Weight> Weight for Custom<T> {
    fn zero() -> Self {
        Self(T::zero())
    }

    fn checked_add(&self, other: &Self) -> Option<Self> {
        self.0.checked_add(&other.0).map(Self)
    }

    fn cmp_overflowed_sum(&self, _: &Self, _: &Self) -> Option<std::cmp::Ordering> {
        self.partial_cmp(&Self::zero())
    }
}

/// Every lane's "no path", and the bound on reweighting.
const CEILINGS: [i128; 5] = [255, 65_535, (1 << 31) - 1, (1 << 61) - 1, 1 << 57];

/// Small weights, and those at which one or two edges reach a lane's ceiling.
fn awkward() -> impl Strategy<Value = i128> + Clone {
    let near_ceiling = (0..CEILINGS.len(), 0..2, -1..=1_i128)
        .prop_map(|(lane, halved, offset)| (CEILINGS[lane] >> halved) + offset);
    prop_oneof![8 => 0..3_i128, 1 => -2..0_i128, 3 => near_ceiling]
}

macro_rules! integer_tests {
    ($($int:ident)*) => {proptest! {
        #![proptest_config(config(500))]
        $(
            #[test]
            fn $int(graph in graphs(7, prop_oneof![
                6 => awkward().prop_map(|weight| $int::try_from(weight).unwrap_or(1)),
                1 => prop::sample::select(vec![$int::MIN, $int::MIN / 2, $int::MAX / 2, $int::MAX / 2 + 1, $int::MAX - 1, $int::MAX]),
                1 => any::<$int>(),
            ]), tuning in tunings()) {
                let fits = |distance: &BigInt| $int::try_from(distance).is_ok();
                for result in [solve(&graph, tuning), graph.floyd_warshall()] {
                    assert_exact(&graph, &result, |&weight| BigInt::from(weight), fits);
                }
            }
        )*
    }};
}

integer_tests!(u8 u16 u32 u64 u128 usize i8 i16 i32 i64 i128 isize);

proptest! {
    #![proptest_config(config(500))]

    #[test]
    fn zero_weight_cycles(graph in graphs(12, prop::sample::select(vec![0, 0, 0, 1_i32])), heights in any::<[i8; 12]>(), tuning in tunings()) {
        let tilt = |(from, to, weight): (usize, usize, i32)| (from, to, weight + i32::from(heights[to]) - i32::from(heights[from]));
        for graph in [Graph::from_edges(12, graph.edges().map(tilt)).unwrap(), graph] {
            assert_exact(&graph, &solve(&graph, tuning), |&weight| i128::from(weight), |_| true);
        }
    }

    #[test]
    fn pairs_overflow_in_either_part(graph in graphs(6, (-1..3_i8, any::<i8>())), tuning in tunings()) {
        let exact = |&(first, second): &(i8, i8)| i128::from(first) * 10_000 + i128::from(second);
        let fits = |distance: &i128| i8::try_from((distance + 5_000).rem_euclid(10_000) - 5_000).is_ok();
        for result in [solve(&graph, tuning), graph.floyd_warshall()] {
            assert_exact(&graph, &result, exact, fits);
        }
    }

    #[test]
    fn durations(graph in graphs(6, prop_oneof![
        6 => (0..10_u64, 0..1_000_000_000_u32).prop_map(|(seconds, nanos)| Duration::new(seconds, nanos)),
        1 => (1..4_u32).prop_map(|parts| Duration::MAX / parts),
    ]), tuning in tunings()) {
        let exact = |time: &Duration| time.as_nanos().cast_signed();
        for result in [solve(&graph, tuning), graph.floyd_warshall()] {
            assert_exact(&graph, &result, exact, |nanos| *nanos <= exact(&Duration::MAX));
        }
    }

    #[test]
    fn big_integers(graph in graphs(8, (-2..9).prop_map(|weight| Checked(BigInt::from(weight) << 200))), tuning in tunings()) {
        assert_exact(&graph, &solve(&graph, tuning), |weight: &Checked<BigInt>| weight.0.clone(), |_| true);
    }

    #[test]
    fn checked_primitives_are_exact(graph in graphs(6, any::<i8>().prop_map(Checked)), tuning in tunings()) {
        assert_exact(&graph, &solve(&graph, tuning), |weight| i128::from(weight.0), |&distance| i8::try_from(distance).is_ok());
    }

    #[test]
    fn custom_types_ignore_losing_overflow(graph in graphs(6, any::<u8>().prop_map(Custom)), tuning in tunings()) {
        assert_exact(&graph, &solve(&graph, tuning), |weight| i128::from(weight.0), |&distance| distance < 256);
    }

    #[test]
    fn pairs_of_any_width(graph in graphs(6, (prop_oneof![0..4_i64, -1..900_i64, any::<i64>()], prop_oneof![3 => 0..9_u64, 1 => any::<u64>()])), shift in 0..64_u32, tuning in tunings()) {
        let edges = graph.edges().map(|(from, to, (first, second))| (from, to, (first >> shift, second >> shift)));
        let graph = Graph::from_edges(graph.node_count(), edges).unwrap();
        let exact = |&(first, second): &(i64, u64)| (BigInt::from(first) << 80) + second;
        let fits = |distance: &BigInt| i64::try_from(distance >> 80).is_ok() && u64::try_from(distance - (distance >> 80 << 80)).is_ok();
        assert_exact(&graph, &solve(&graph, tuning), exact, fits);
    }

    /// Their sums take from under 128 bits to over 256.
    #[test]
    fn wide_pairs(graph in graphs(6, (-1..4_i128, -3..9_i128)), shifts in (50..123_u32, 50..123_u32), tuning in tunings()) {
        let widen = |(first, second): (i128, i128)| ((first << shifts.0) + first, (second << shifts.1) - second);
        let graph = Graph::from_edges(graph.node_count(), graph.edges().map(|(from, to, pair)| (from, to, widen(pair)))).unwrap();
        let (paths, exact) = (solve(&graph, tuning), |&(first, second): &(i128, i128)| (BigInt::from(first) << 140) + second);
        assert_exact(&graph, &paths, exact, |distance| i128::try_from(distance - ((distance + (BigInt::from(1) << 139)) >> 140 << 140)).is_ok());
        if let Ok(paths) = paths {
            for (ask, to) in super::askers(&graph).iter().flat_map(|ask| (0..graph.node_count()).map(move |to| (ask, to))) {
                prop_assert_eq!(ask.as_ref().unwrap()(0, to).unwrap().map(|(distance, _)| distance), paths.distance(0, to));
            }
        }
    }

    /// A foreign type may report an overflow that hides a cycle, but never a wrong value or cycle.
    #[test]
    fn foreign_signed_types_are_never_wrong(graph in graphs(6, any::<i8>().prop_map(Custom)), tuning in tunings()) {
        let exact = |weight: &Custom<i8>| i128::from(weight.0);
        let result = solve(&graph, tuning);
        if let Err(Error::Overflow { .. }) = result {
            let is_fine = |distance: &Distance<i128>| (Distance::Finite(-128)..=Distance::Finite(127)).contains(distance) || *distance == Distance::Unreachable;
            prop_assert!(!distances(&graph, exact).iter().flatten().all(is_fine));
        } else {
            assert_exact(&graph, &result, exact, |_| true);
        }
    }
}

#[test]
fn every_lane_and_level_at_sizes_around_the_blocks() {
    // Unoptimised vector code is too slow for more.
    let larger: &[usize] = if cfg!(debug_assertions) { &[] } else { &[63, 127, 128, 145, 257] };
    for &size in [1, 2, 3, 15, 16, 17, 33, 65, 129].iter().chain(larger) {
        let mut random = numbers(size as u64);
        let edges: Vec<_> = (0..3 * size)
            .map(|_| (random(size), random(size), i64::try_from(random(9)).unwrap()))
            .collect();
        let graph = Graph::from_edges(size, edges).unwrap();
        let searched = solve(&graph, Forced::Search.tuning());
        assert_exact(&graph, &searched, |&weight| i128::from(weight), |_| true);
        for (tuning, is_dense) in
            vector_tunings(size * 2 / 3).zip([true, false].into_iter().cycle())
        {
            for (bytes, lane) in [(1, "u8"), (2, "u16"), (4, "u32"), (8, "u64")] {
                let paths = solve(&graph, Tuning { first_lane: Some(bytes), ..tuning }).unwrap();
                let plan = paths.plan();
                assert_eq!((plan.lane, plan.simd), (lane, tuning.simd.name()));
                assert_eq!(plan.method == Method::Dense, is_dense);
                assert!(Ok(&paths) == searched.as_ref(), "{size} nodes by {plan}");
            }
        }
        let generic = Graph::from_edges(
            size,
            graph.edges().map(|(from, to, weight)| (from, to, Custom(weight))),
        )
        .unwrap();
        let expected = searched.unwrap().to_flat(-1).into_iter().map(Custom).collect::<Vec<_>>();
        for tuning in vector_tunings(size * 2 / 3).take(2) {
            assert!(
                solve(&generic, tuning).unwrap().to_flat(Custom(-1)) == expected,
                "{size} nodes"
            );
        }
    }
}

#[test]
fn a_lane_is_left_exactly_at_its_ceiling() {
    let cases = [
        (254, "u8"),
        (255, "u16"),
        (256, "u16"),
        (65_534, "u16"),
        (65_535, "u32"),
        ((1 << 31) - 2, "u32"),
        ((1 << 31) - 1, "u64"),
        ((1 << 61) - 2, "u64"),
        ((1_u64 << 61) - 1, "generic"),
    ];
    for (distance, lane) in cases {
        let graph = Graph::from_edges(4, [(0, 1, distance - 100), (1, 2, 100)]).unwrap();
        for tuning in vector_tunings(1) {
            let paths = solve(&graph, Tuning { first_lane: Some(1), ..tuning }).unwrap();
            assert_eq!(
                (paths.distance(0, 2), paths.distance(0, 3), paths.plan().lane),
                (Some(distance), None, lane)
            );
        }
    }
}

#[test]
fn deep_acyclic_graphs_of_negative_edges() {
    let size = 150;
    let mut random = numbers(7);
    let place = |rank: usize| rank * 67 % size;
    let pairs =
        (0..size).flat_map(|low| (low + 1..size).map(move |high| (place(high), place(low))));
    let mut graph = Graph::from_edges(
        size,
        pairs.map(|(from, to)| (from, to, -i32::try_from(random(50)).unwrap())),
    )
    .unwrap();
    assert_exact(&graph, &graph.floyd_warshall(), |&weight| i128::from(weight), |_| true);
    let longest = graph.floyd_warshall().unwrap().distance(place(size - 1), 0).unwrap();
    for closing in [-longest, -longest - 1] {
        graph.set_edge(0, place(size - 1), closing).unwrap();
        let result = graph.floyd_warshall();
        assert_eq!(result.is_ok(), closing == -longest);
        assert_exact(&graph, &result, |&weight| i128::from(weight), |_| true);
    }
}

#[test]
fn a_distance_may_overflow_although_its_reweighted_edges_are_light() {
    let graph = Graph::from_edges(4, [(0, 1, -120_i8), (1, 2, 70), (2, 3, 70)]).unwrap();
    assert_eq!(solve(&graph, Tuning::default()).err(), Some(Error::overflow(1, 3)));
}
