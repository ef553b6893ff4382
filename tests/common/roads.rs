//! A generated road network: a square of towns, each a square of streets, joined by highways.

/// The two-way roads of `towns` by `towns` towns with `side` by `side` crossings. `below` draws a
/// number below a bound. Some streets are missing, and highways are fast for their length.
pub fn towns(
    towns: usize,
    side: usize,
    mut below: impl FnMut(usize) -> usize,
) -> Vec<(usize, usize, i32)> {
    let (size, mut edges) = (side * side, Vec::new());
    let mut join = |a: usize, b: usize, seconds: usize| {
        let seconds = i32::try_from(seconds).unwrap();
        edges.extend([(a, b, seconds), (b, a, seconds)]);
    };
    for town in 0..towns * towns {
        let first = town * size;
        for crossing in 0..size {
            for (step, has_room) in [(1, crossing % side > 0), (side, crossing >= side)] {
                if has_room && below(10) > 0 {
                    join(first + crossing - step, first + crossing, 10 + below(90));
                }
            }
        }
        for (step, has_room) in [(1, town % towns > 0), (towns, town >= towns)] {
            for _ in 0..2 * usize::from(has_room) {
                join(first - step * size + below(size), first + below(size), 300 + below(600));
            }
        }
    }
    edges
}
