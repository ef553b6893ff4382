//! `floyd_warshall` and `distance_matrix`.

use gridpaths::{Graph, Weight};

use crate::{alone, peak_of};

const SIZE: usize = 1536;

/// Asserts the peak beyond a graph in which each node has `degree` pseudo-random edges.
fn assert_peak<W: Weight>(degree: usize, weight: impl Fn(u32) -> W) {
    let mut random = fastrand::Rng::with_seed(1);
    let edges = (0..SIZE * degree)
        .map(|edge| (edge / degree, random.usize(..SIZE), weight(random.u32(..1 << 20))));
    let graph = Graph::from_edges(SIZE, edges).unwrap();
    let pool = rayon::ThreadPoolBuilder::new().num_threads(2).build().unwrap();
    let (plan, bytes) = peak_of(|| pool.install(|| graph.floyd_warshall().unwrap().plan()));
    let percent = bytes * 100 / (SIZE * SIZE * size_of::<W>());
    println!("{percent}% of a result matrix: {}, {plan}", std::any::type_name::<W>());
    assert!(percent < 230);
}

#[test]
#[cfg_attr(debug_assertions, ignore = "slow without --release")]
fn a_solve_needs_at_most_2_3_result_matrices() {
    let _turn = alone();
    for degree in [3, 8, 20, SIZE] {
        assert_peak(degree, |random| random + 100_000);
        assert_peak(degree, |random| f64::from(random) / 7.0);
    }
    // These need a lane twice as wide as the result.
    assert_peak(SIZE, |random| (1 << 30) + random);
    assert_peak(SIZE, |random| (1 << 61) + u64::from(random));
}

#[test]
#[cfg_attr(debug_assertions, ignore = "slow without --release")]
fn a_distance_matrix_needs_a_quarter_more_than_itself() {
    let (_turn, size, mut random) = (alone(), 5000, fastrand::Rng::with_seed(1));
    let pool = rayon::ThreadPoolBuilder::new().num_threads(2).build().unwrap();
    // Neighbours are near each other, as on a manifold, or anywhere.
    for reach in [60, size - 1] {
        let edges = (0..10 * size)
            .map(|edge| (edge / 10, (edge / 10 + random.usize(..reach)) % size, random.f64()));
        let graph =
            gridpaths::SparseGraph::from_edges(size, edges).unwrap().to_undirected().unwrap();
        let (_, bytes) = peak_of(|| pool.install(|| graph.distance_matrix(f64::INFINITY).unwrap()));
        let percent = bytes * 100 / (size * size * size_of::<f64>());
        println!("{percent}% of the matrix");
        assert!(percent < 125);
    }
}
