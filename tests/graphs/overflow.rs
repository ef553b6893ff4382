//! Sums that leave the range of their type.

use gridpaths::{Distance, Error, Graph, Place, Weight, floyd_warshall_with_cycles};

/// An integer that shows the solver nothing but its addition.
#[derive(Clone, Debug, PartialEq, PartialOrd)]
pub struct Foreign(pub i8);

impl Weight for Foreign {
    fn zero() -> Self {
        Self(0)
    }

    fn checked_add(&self, other: &Self) -> Option<Self> {
        self.0.checked_add(other.0).map(Self)
    }
}

fn named_pair<W: Weight>(edges: &[(usize, usize, W)]) -> Option<(usize, usize)> {
    match Graph::from_edges(5, edges.to_vec()).unwrap().floyd_warshall() {
        Err(Error::Overflow { at: Place::Pair { from, to }, .. }) => Some((from, to)),
        _ => None,
    }
}

#[test]
fn the_pair_named_is_not_one_that_comes_back_into_range() {
    // The sum into 2 overflows as well, but its true distance, by way of 4, is 5.
    let far = i64::MAX;
    let edges = [(0, 1, far), (1, 2, 9), (0, 3, far), (3, 4, 5), (4, 2, -far)];
    assert_eq!(named_pair(&edges), Some((0, 4)));
}

#[test]
fn a_foreign_type_names_the_start_of_a_path_that_is_too_negative() {
    let edges = [(3, 2, -60), (2, 1, -60), (1, 4, -60_i8)]
        .map(|(from, to, weight)| (from, to, Foreign(weight)));
    assert_eq!(named_pair(&edges), Some((3, 4)));
}

#[test]
fn a_foreign_cycle_is_found_although_its_last_step_overflows() {
    let graph = Graph::from_edges(2, [(0, 1, Foreign(-100_i8)), (1, 0, Foreign(-100))]).unwrap();
    assert_eq!(graph.floyd_warshall().unwrap_err().to_string(), "negative cycle: 0 -> 1 -> 0");
}

#[test]
fn an_unbounded_pair_may_have_a_path_that_overflows() {
    let edges = [(0, 1, 100_i8), (1, 2, 100), (0, 3, 1), (3, 3, -1), (3, 2, 1)];
    let paths = floyd_warshall_with_cycles(&Graph::from_edges(4, edges).unwrap()).unwrap();
    assert_eq!(
        [paths.distance(0, 2), paths.distance(1, 2)],
        [Distance::Unbounded, Distance::Finite(100)]
    );
}

#[test]
fn edges_keep_their_weights_beside_a_rounded_cycle_and_a_huge_edge() {
    let graph =
        Graph::from_edges(5, [(0, 1, 0.2), (1, 2, 0.7), (2, 0, -0.9), (3, 4, f64::MAX / 2.0)])
            .unwrap();
    let paths = graph.floyd_warshall().unwrap();
    assert!(graph.edges().all(|(from, to, weight)| paths.distance(from, to) == Some(weight)));
}

#[test]
fn many_negative_edges_leave_the_range_that_each_is_well_inside() {
    let step = -(1_i64 << 59);
    let chain = || (1..40).map(|to| (to - 1, to, step));
    let narrow = Graph::from_edges(40, chain()).unwrap();
    assert!(matches!(narrow.floyd_warshall(), Err(Error::Overflow { .. })));
    let wide = Graph::from_edges(40, chain().map(|(from, to, weight)| (from, to, weight.into())));
    assert_eq!(
        wide.unwrap().floyd_warshall().unwrap().distance(0, 39),
        Some(39 * i128::from(step))
    );
}
