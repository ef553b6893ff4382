//! The two ways to do less than n³ on a matrix, with their thresholds at zero.

use proptest::prelude::*;

use super::forced::Forced;
use super::oracle::assert_exact;
use super::{config, numbers, solve};
use crate::all_pairs::widest;
use crate::encode::Tuning;
use crate::kernel::Simd;
use crate::{Graph, Method, Weight};

/// Complete graphs but for the last, of more nodes than a block of pivots.
#[derive(Clone, Copy, Debug)]
enum Kind {
    /// City-block distances between points, with detours.
    Points,
    Uniform,
    /// A few light edges, and one large weight for all other pairs.
    Filled,
    Acyclic,
}

#[derive(Clone, Copy, Debug)]
struct Case {
    kind: Kind,
    size: usize,
    is_symmetric: bool,
    is_tilted: bool,
    seed: u64,
}

impl Case {
    fn graph<W: Weight>(self, weigh: impl Fn(i32) -> W) -> Graph<W> {
        let (size, mut random) = (self.size, numbers(self.seed));
        let mut random = |bound: usize| i32::try_from(random(bound)).unwrap();
        let points: Vec<_> = (0..size).map(|_| (random(900), random(900))).collect();
        let noise: Vec<_> = (0..size * size).map(|_| random(3000)).collect();
        let weight = |from: usize, to: usize| {
            let (a, b) = (points[from], points[to]);
            let noise = noise[if self.is_symmetric {
                from.min(to) * size + from.max(to)
            } else {
                from * size + to
            }];
            let plain = match self.kind {
                Kind::Points => (a.0 - b.0).abs() + (a.1 - b.1).abs() + noise / 100,
                Kind::Filled if noise > 120 => 9000,
                Kind::Acyclic if a >= b => return None,
                _ => noise,
            };
            Some(weigh(if self.is_tilted { plain + 3 * (a.1 - b.1) } else { plain }))
        };
        Graph::from_rows((0..size).map(|from| (0..size).map(move |to| weight(from, to)))).unwrap()
    }
}

fn cases() -> impl Strategy<Value = Case> {
    let kinds = prop::sample::select(vec![
        Kind::Points,
        Kind::Points,
        Kind::Uniform,
        Kind::Filled,
        Kind::Acyclic,
    ]);
    (kinds, 129..150_usize, any::<[bool; 2]>(), any::<u64>()).prop_map(
        |(kind, size, [is_symmetric, is_tilted], seed)| Case {
            kind,
            size,
            is_symmetric,
            is_tilted,
            seed,
        },
    )
}

fn tunings() -> impl Strategy<Value = Tuning> {
    let forced = prop::sample::select(vec![Forced::Skipping, Forced::Pruned]);
    (prop::sample::select(Simd::all()), forced, 0..4_u32).prop_map(|(simd, forced, lane)| Tuning {
        simd,
        first_lane: Some(1 << lane),
        ..forced.tuning()
    })
}

proptest! {
    #![proptest_config(config(if cfg!(debug_assertions) { 12 } else { 150 }))]

    #[test]
    fn integers_are_exact(case in cases(), tuning in tunings()) {
        let graph = case.graph(|weight| weight);
        assert_exact(&graph, &solve(&graph, tuning), |&weight| i64::from(weight), |_| true);
        let [ours, plain] = [tuning, Forced::Dense.tuning()].map(|tuning| widest::solve(&graph, tuning).unwrap());
        prop_assert!(ours.rows().eq(plain.rows()));
    }

    /// Tenths have many sums that tie but for rounding.
    #[test]
    fn floats_are_accurate_and_the_same_everywhere(case in cases(), tuning in tunings()) {
        let graph = case.graph(|weight| f64::from(weight) / 10.0 + 0.1);
        let truth = solve(&case.graph(|weight| weight + 1), Forced::Dense.tuning()).unwrap();
        let paths = solve(&graph, tuning).unwrap();
        prop_assert_eq!(&paths, &solve(&graph, Tuning { simd: Simd::detect(), ..tuning }).unwrap());
        for (from, to) in (0..case.size).flat_map(|from| (0..case.size).map(move |to| (from, to))) {
            let (found, tenths) = (paths.distance(from, to), truth.distance(from, to));
            prop_assert_eq!(found.is_some(), tenths.is_some());
            prop_assert!(found.zip(tenths).is_none_or(|(found, tenths)| (found - f64::from(tenths) / 10.0).abs() < 1e-10));
            prop_assert!(graph.edge(from, to).is_none_or(|edge| found <= Some(edge)));
            if case.is_symmetric && !case.is_tilted && !matches!(case.kind, Kind::Acyclic) {
                prop_assert_eq!(found, paths.distance(to, from));
            }
        }
    }
}

#[test]
#[cfg_attr(debug_assertions, ignore = "slow without --release")]
fn only_a_graph_with_few_useful_edges_is_pruned() {
    let method = |kind: Kind| {
        let case = Case { kind, size: 1200, is_symmetric: false, is_tilted: false, seed: 1 };
        case.graph(|weight| f64::from(weight) + 0.5).floyd_warshall().unwrap().plan().method
    };
    assert_eq!([Kind::Uniform, Kind::Points].map(method), [Method::Sweep, Method::Dense]);
}
