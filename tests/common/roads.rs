//! A generated road network: a square of towns, each a square of streets, joined by highways.

/// The two-way roads of `towns` by `towns` towns with `side` by `side` crossings. Some streets are
/// missing, and highways are fast for their length.
pub fn towns(towns: usize, side: usize) -> Vec<(usize, usize, i32)> {
    let (size, mut edges, mut random) = (side * side, Vec::new(), fastrand::Rng::with_seed(7));
    let mut join = |a: usize, b: usize, seconds: i32| {
        edges.extend([(a, b, seconds), (b, a, seconds)]);
    };
    for town in 0..towns * towns {
        let first = town * size;
        for crossing in 0..size {
            for (step, has_room) in [(1, crossing % side > 0), (side, crossing >= side)] {
                if has_room && random.usize(..10) > 0 {
                    join(first + crossing - step, first + crossing, random.i32(10..100));
                }
            }
        }
        for (step, has_room) in [(1, town % towns > 0), (towns, town >= towns)] {
            for _ in 0..2 * usize::from(has_room) {
                join(
                    first - step * size + random.usize(..size),
                    first + random.usize(..size),
                    random.i32(300..900),
                );
            }
        }
    }
    edges
}
