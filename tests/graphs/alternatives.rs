//! Ranked routes, counts, betweenness and next hops as users call them.

use gridpaths::{Error, Graph, NamedGraph, SparseGraph};
use num_bigint::BigUint;

use crate::overflow::Foreign;
use crate::own_rounding::Trip;
use crate::{scramble, stopping_at, street_edges, streets};

fn diamonds(count: usize) -> SparseGraph<u8> {
    let sides = (0..count).flat_map(|at| [1, 2].map(|side| (3 * at, 3 * at + side, 3 * at + 3)));
    let edges = sides.flat_map(|(first, side, last)| [(first, side, 1), (side, last, 1)]);
    SparseGraph::from_edges(3 * count + 1, edges).unwrap()
}

#[test]
fn counts_past_any_float_leave_betweenness_right() -> Result<(), Error> {
    for (count, share) in [(70, 104.0), (1100, 1649.0)] {
        let chain = diamonds(count);
        assert!(matches!(
            chain.count_shortest_paths::<u64>(0, 3 * count),
            Err(Error::Overflow { .. })
        ));
        assert_eq!(
            chain.count_shortest_paths::<BigUint>(0, 3 * count)?,
            BigUint::from(1_u8) << count
        );
        assert_eq!(chain.count_shortest_paths::<u8>(0, 21)?, 128);
        let shares = chain.betweenness()?;
        assert_eq!((shares[1], shares[3 * count - 1]), (share, share));
    }
    Ok(())
}

#[test]
fn counts_that_are_no_powers_of_two_are_rescaled_too() -> Result<(), Error> {
    let sides = (0..700).flat_map(|at| [1, 2, 3].map(|side| (4 * at, 4 * at + side, 4 * at + 4)));
    let edges = sides.flat_map(|(first, side, last)| [(first, side, 1), (side, last, 1)]);
    let share = SparseGraph::from_edges(2801, edges)?.betweenness()?[1];
    assert!((share - 2797.0 / 3.0).abs() < 1e-9, "{share}");
    Ok(())
}

#[test]
fn a_few_routes_that_join_very_many_count_for_next_to_nothing() -> Result<(), Error> {
    let (last, beside) = (1200, 1201);
    let edges = diamonds(400)
        .edges()
        .map(|(from, to, weight)| (from, to, u32::from(weight)))
        .collect::<Vec<_>>();
    let graph = SparseGraph::from_edges(
        1202,
        edges.into_iter().chain([(0, beside, 799), (beside, last, 1)]),
    )?;
    assert_eq!(graph.betweenness()?[beside], 0.5_f64.powi(400));
    Ok(())
}

#[test]
fn floats_tie_in_any_order_and_only_within_rounding() -> Result<(), Error> {
    let edges = [(0, 1, 0.1), (1, 2, 0.2), (2, 5, 0.3), (0, 3, 0.3), (3, 4, 0.2), (4, 5, 0.1)];
    let graph = SparseGraph::from_edges(6, edges)?;
    assert_eq!(graph.count_shortest_paths::<u8>(0, 5)?, 2);
    assert_eq!(graph.betweenness()?, [0.0, 1.5, 1.5, 1.5, 1.5, 0.0]);
    assert!(
        graph
            .simple_paths(0, 5)?
            .map(|route| route.map(|route| route.total))
            .eq([Ok(0.6), Ok(0.6)])
    );

    for (direct, count) in [(100.0, 2), (100.000_000_000_001, 1)] {
        let steps = (0..1000).map(|from| (from, from + 1, 0.1));
        let graph = SparseGraph::from_edges(1001, steps.chain([(0, 1000, direct)]))?;
        assert_eq!(graph.count_shortest_paths::<u8>(0, 1000)?, count);
    }
    let whole = SparseGraph::from_edges(3, [(0, 1, 16e6_f32), (1, 2, 1.0), (0, 2, 16e6)])?;
    assert_eq!(whole.count_shortest_paths::<u8>(0, 2)?, 1);
    let tiny =
        SparseGraph::from_edges(4, [(0, 1, 0.7), (1, 2, 1e-20), (2, 3, 0.7)])?.to_undirected()?;
    assert_eq!(tiny.betweenness()?, [0.0, 4.0, 4.0, 0.0]);
    Ok(())
}

#[test]
fn negative_edges_elsewhere_change_no_tie() -> Result<(), Error> {
    let cycle = [(3, 4, 0.2), (4, 5, 0.7), (5, 3, -0.9)];
    for (up, down) in
        (1..30).flat_map(|up| (1..30).map(move |down| (f64::from(up), f64::from(down))))
    {
        let triangle = [(0, 1, up / 10.0), (1, 2, -down / 10.0), (0, 2, (up - down) / 10.0)];
        let graph = SparseGraph::from_edges(6, triangle.into_iter().chain(cycle))?;
        assert_eq!(graph.count_shortest_paths::<u8>(0, 2)?, 2, "{up}, {down}");
    }
    let tiny = [(0, 1, 1000.1), (1, 2, 1e-14), (2, 1, 1e-14), (2, 3, 1.0), (4, 5, -1.0)];
    assert_eq!(SparseGraph::from_edges(6, tiny)?.betweenness()?[..4], [0.0, 2.0, 2.0, 0.0]);
    Ok(())
}

#[test]
fn edges_of_weight_zero_make_simple_routes() -> Result<(), Error> {
    let road = SparseGraph::from_edges(4, [(0, 1, 5), (1, 2, 0), (2, 3, 5)])?.to_undirected()?;
    assert_eq!(road.count_shortest_paths::<u8>(0, 3)?, 1);
    assert_eq!(road.betweenness()?, [0.0, 4.0, 4.0, 0.0]);

    let edges = [("a", "b", 1), ("b", "d", 2), ("a", "c", 2), ("c", "e", 0), ("e", "d", 1)];
    let graph = NamedGraph::from_undirected_edges(edges)?.to_sparse()?;
    for (from, to, count) in [("a", "d", 2), ("d", "a", 2), ("c", "d", 1), ("e", "c", 1)] {
        assert_eq!(graph.count_shortest_paths::<u8>(from, to)?, count);
    }
    Ok(())
}

/// A road from 0 to 2, and at 1 a clique of so many nodes whose edges weigh nothing.
fn road_with_knot(size: usize) -> Result<SparseGraph<u8>, Error> {
    let member = |index: usize| if index == 0 { 1 } else { index + 2 };
    let clique = (0..size * size).map(|pair| (member(pair / size), member(pair % size), 0));
    SparseGraph::from_edges(size + 2, clique.chain([(0, 1, 5), (1, 2, 5)]))
}

#[test]
fn a_count_that_overflows_in_a_dead_end_is_harmless() -> Result<(), Error> {
    let graph = road_with_knot(8)?;
    assert_eq!(graph.count_shortest_paths::<u8>(0, 2)?, 1);
    assert_eq!(graph.count_shortest_paths::<u16>(0, 3)?, 1957);
    assert!(matches!(graph.count_shortest_paths::<u8>(0, 3), Err(Error::Overflow { .. })));
    Ok(())
}

#[test]
#[cfg_attr(debug_assertions, ignore = "slow without --release")]
fn only_a_knot_with_too_many_ways_through_it_is_refused() -> Result<(), Error> {
    let graph = road_with_knot(40)?;
    for error in [graph.count_shortest_paths::<u128>(0, 3).err(), graph.betweenness().err()] {
        let message = error.unwrap().to_string();
        assert!(message.contains("over 1000000 ways") && message.contains(" -> "), "{message}");
    }
    assert_eq!(graph.count_shortest_paths::<u8>(0, 1)?, 1);

    let chain = SparseGraph::from_edges(50_000, (1..50_000).map(|to| (to - 1, to, 0)))?;
    assert_eq!(chain.to_undirected()?.count_shortest_paths::<u8>(7, 49_000)?, 1);
    Ok(())
}

#[test]
fn very_many_routes_pass_through_a_knot() -> Result<(), Error> {
    // Each joint of the diamonds is split into two nodes, with a free road between them.
    let (count, diamonds) = (300, diamonds(300));
    let twin = |node: usize| if node.is_multiple_of(3) { 3 * count + 1 + node / 3 } else { node };
    let sides = diamonds.edges().map(|(from, to, weight)| (twin(from), to, weight));
    let joints = (0..=count).flat_map(|at| [(3 * at, twin(3 * at), 0), (twin(3 * at), 3 * at, 0)]);
    let graph = SparseGraph::from_edges(4 * count + 2, sides.chain(joints))?;
    assert_eq!(graph.count_shortest_paths::<BigUint>(0, 3 * count)?, BigUint::from(1_u8) << count);
    // All from the 1,161 nodes before it to the 40 after it, and from its twin to none but itself.
    assert_eq!(graph.betweenness()?[twin(3 * 290)], 1161.0 * 40.0);
    Ok(())
}

#[test]
fn a_weight_that_a_sum_swallows_is_not_taken_for_zero() -> Result<(), Error> {
    let km = |km: f64| Trip(km, 0);
    let chain =
        SparseGraph::from_edges(3, [(0, 1, km(1e20)), (1, 2, km(0.01))])?.to_undirected()?;
    assert_eq!(
        (chain.count_shortest_paths::<u8>(0, 2)?, chain.betweenness()?),
        (1, vec![0.0, 2.0, 0.0])
    );
    let town = street_edges(9, |_, _| km(0.01)).chain([(81, 0, km(1e20))]);
    assert_eq!(SparseGraph::from_edges(82, town)?.count_shortest_paths::<u32>(81, 80)?, 12_870);
    Ok(())
}

fn foreign(node_count: usize, edges: &[(usize, usize, i8)]) -> Result<SparseGraph<Foreign>, Error> {
    SparseGraph::from_edges(
        node_count,
        edges.iter().map(|&(from, to, weight)| (from, to, Foreign(weight))),
    )
}

#[test]
fn a_route_that_overflows_a_foreign_type_is_an_error_and_not_left_out() -> Result<(), Error> {
    // The first search meets the sum in the first two, and only a detour does in the last. No route
    // can use the negative edge.
    for (edges, route) in [
        (&[(0, 1, 100), (1, 3, 100), (0, 3, 5)][..], &[0, 3][..]),
        (&[(0, 1, 100), (1, 3, 100), (0, 3, 5), (2, 0, -1)], &[0, 3]),
        (&[(0, 1, 1), (0, 2, 100), (2, 1, 1), (1, 3, 100)], &[0, 1, 3]),
    ] {
        let graph = foreign(4, edges)?;
        let routes: Vec<_> = graph.simple_paths(0, 3)?.collect();
        assert!(
            matches!(&routes[..], [Ok(best), Err(Error::Overflow { .. })] if best.nodes == route)
        );
    }
    Ok(())
}

#[test]
fn a_foreign_distance_that_overflows_is_not_taken_for_no_route() -> Result<(), Error> {
    let chain = foreign(3, &[(0, 1, 100), (1, 2, 100)])?;
    assert_eq!(chain.count_shortest_paths::<u8>(0, 1), Ok(1));
    assert!(matches!(chain.count_shortest_paths::<u8>(0, 2), Err(Error::Overflow { .. })));
    assert!(matches!(chain.betweenness(), Err(Error::Overflow { .. })));

    // A sum that is past the direct edge is harmless, unless it can fall back below it.
    let around =
        |last| foreign(5, &[(0, 1, 100), (1, 2, 100), (2, 3, last), (0, 3, 90), (4, 0, -1)]);
    assert_eq!(around(5)?.distance(0, 3), Ok(Some(Foreign(90))));
    assert!(matches!(around(-120)?.distance(0, 3), Err(Error::Overflow { .. })));
    Ok(())
}

#[test]
fn foreign_ties_are_counted_in_order_although_a_negative_edge_levels_their_turns()
-> Result<(), Error> {
    for (a, b) in [(1, 2), (2, 1)] {
        let edges = [(0, a, 21), (0, b, 22), (a, b, 1), (b, 3, 1), (3, 4, -10), (0, 4, 1)];
        assert_eq!(
            foreign(5, &edges)?.betweenness(),
            SparseGraph::from_edges(5, edges)?.betweenness()
        );
    }
    Ok(())
}

#[test]
fn betweenness_has_the_same_bits_on_any_threads_and_stops_when_asked() {
    let graph =
        SparseGraph::from_edges(400, street_edges(20, |from, to| 1 + scramble(from, to) % 3))
            .unwrap();
    let [one, five] = [1, 5].map(|threads| {
        let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap();
        pool.install(|| graph.betweenness().unwrap())
    });
    assert_eq!(one, five);
    let (note, seen) = stopping_at(2.0);
    assert_eq!(graph.clone().with_progress(note).betweenness(), Ok(one));
    let seen: Vec<f64> = seen.try_iter().collect();
    assert!(
        seen.is_sorted()
            && seen.last() == Some(&1.0)
            && seen.iter().any(|done| (0.4..0.6).contains(done))
    );
    assert_eq!(graph.with_progress(stopping_at(0.5).0).betweenness(), Err(Error::Cancelled));
    assert_eq!(
        SparseGraph::<u8>::from_edges(0, None::<(_, _, u8)>).unwrap().betweenness(),
        Ok(Vec::new())
    );
}

#[test]
fn next_hops_spell_out_each_path_among_zero_cycles_and_follow_an_update() -> Result<(), Error> {
    let mut paths =
        streets(7, |from, to| scramble(from.min(to), from.max(to)) % 3).floyd_warshall()?;
    for _ in 0..2 {
        for (from, to) in (0..49).flat_map(|from| (0..49).map(move |to| (from, to))) {
            let hops = std::iter::successors(Some(from), |&node| paths.next_hop(node, to));
            assert_eq!(Some(hops.take(50).collect()), paths.path(from, to));
        }
        paths.add_edge(8, 40, 0)?;
    }
    assert_eq!(Graph::from_edges(3, [(0, 1, 1)])?.floyd_warshall()?.next_hop(0, 2), None);
    Ok(())
}

#[test]
fn a_large_knot_in_a_dead_end_is_not_entered() -> Result<(), Error> {
    let clique = (2..14).flat_map(|from| (2..14).map(move |to| (from, to, 0)));
    let graph = SparseGraph::from_edges(14, clique.chain([(0, 2, 5), (2, 1, 5)]))?;
    assert_eq!(graph.count_shortest_paths::<u64>(0, 1)?, 1);
    Ok(())
}

#[test]
fn a_weight_that_a_custom_sum_swallows_favours_neither_end() -> Result<(), Error> {
    use crate::own_rounding::Trip;

    let edges = [(0, 1, 1e18), (0, 2, 1e18), (1, 2, 0.01), (2, 1, 0.01)];
    let graph =
        SparseGraph::from_edges(3, edges.map(|(from, to, length)| (from, to, Trip(length, 0))))?;
    assert_eq!([1, 2].map(|to| graph.count_shortest_paths::<u64>(0, to)), [Ok(1), Ok(1)]);
    assert_eq!(graph.betweenness()?, [0.0; 3]);
    Ok(())
}

#[test]
fn near_calls_on_a_large_graph_leave_nothing_stale() -> Result<(), Error> {
    let streets = SparseGraph::from_edges(900, crate::street_edges(30, |_, _| 0.1))?;
    for (from, to, tied) in
        [(31, 62, 2), (0, 899, 30_067_266_499_541_040), (450, 513, 10), (5, 6, 1)]
    {
        assert_eq!(streets.count_shortest_paths::<u64>(from, to)?, tied);
        let totals =
            streets.simple_paths(from, to)?.take(12).map(|route| route.map(|route| route.total));
        let totals: Vec<f64> = totals.collect::<Result<_, _>>()?;
        assert!(totals.is_sorted());
        assert_eq!(totals.iter().filter(|&&total| total == totals[0]).count() as u64, tied.min(12));
    }
    Ok(())
}
