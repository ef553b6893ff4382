//! Solves graphs so small that planning would take longer than solving, by the textbook loop on one flat
//! matrix.
//!
//! It returns `None` in any difficult case, such as an overflow, a negative cycle or a negative float. The
//! caller then uses the engine.

use std::ops::RangeInclusive;
use std::sync::Arc;

use num_traits::AsPrimitive;

use crate::kernel::Simd;
use crate::kernel::small::{MOST_NODES, Marks, SLACK, SmallValue};
use crate::support::bits::{self, Ones, Set};
use crate::weight::layout::{self, Family, Parts, as_f64, as_i64, of_f64, of_i64};
use crate::weight::rounding;
use crate::{Graph, Method, Plan, Row, Weight};

/// Past this, the engine beats a loop that makes one sum at a time.
const MOST_SCALAR_NODES: usize = 18;

/// The greatest whole weights and distances that are summed as `i32`, and as `f64`.
const MOST_NARROW: i64 = (1 << 28) - 1;
const MOST_WIDE: i64 = 1 << 51;

pub(crate) fn solve<W: Weight>(graph: &Graph<W>, simd: Simd) -> Option<(Vec<Row<W>>, Plan)> {
    if graph.node_count() > MOST_NODES {
        return None;
    }
    if const { layout::is_float_of::<W>(f32::MANTISSA_DIGITS) } {
        of_floats(graph, simd, f32::MAX / 4.0)
    } else if const { layout::is_float_of::<W>(f64::MANTISSA_DIGITS) } {
        of_floats(graph, simd, f64::MAX / 4.0)
    } else if const { matches!(layout::built_in_family::<W>(), Family::Integer) } {
        of_integers::<W, i32>(graph, simd, MOST_NARROW)
            .or_else(|| of_integers::<W, f64>(graph, simd, MOST_WIDE))
            .or_else(|| one_sum_at_a_time(graph))
    } else {
        one_sum_at_a_time(graph)
    }
}

fn of_floats<W: Weight, T: SmallValue + Into<f64> + 'static>(
    graph: &Graph<W>,
    simd: Simd,
    most: T,
) -> Option<(Vec<Row<W>>, Plan)>
where
    f64: AsPrimitive<T>,
{
    // Adding zero turns -0.0 into 0.0.
    let encode = |weight: &W| as_f64(weight).as_() + T::default();
    in_vectors(graph, simd, T::default()..=most, encode, |sum| of_f64(sum.into()))
}

fn of_integers<W: Weight, T: SmallValue + AsPrimitive<i64>>(
    graph: &Graph<W>,
    simd: Simd,
    most: i64,
) -> Option<(Vec<Row<W>>, Plan)>
where
    i64: AsPrimitive<T>,
{
    let (min, max) = Parts::of::<W>().integer_range()?;
    // With no edge lighter than this, no path can fall below the type's minimum. The maximum is checked on
    // the finished distances instead.
    let lightest = min.max(-most) / as_i64(&graph.node_count()).max(1);
    let range = lightest.as_()..=max.min(most).as_();
    // A weight that `T` cannot hold is clamped to one that is outside the range too.
    let (low, high) = if size_of::<T>() == size_of::<i32>() {
        (i32::MIN.into(), i32::MAX.into())
    } else {
        (i64::MIN, i64::MAX)
    };
    let encode = |weight: &W| as_i64(weight).clamp(low, high).as_();
    in_vectors(graph, simd, range, encode, |sum| of_i64(sum.as_()))
}

#[inline]
fn in_vectors<W: Weight, T: SmallValue>(
    graph: &Graph<W>,
    simd: Simd,
    range: RangeInclusive<T>,
    encode: impl Fn(&W) -> T,
    decode: impl Fn(T) -> W,
) -> Option<(Vec<Row<W>>, Plan)> {
    let weights = graph.adjacency().weights;
    let mut values = Vec::with_capacity(weights.len() + SLACK);
    values.extend(weights.iter().map(encode));
    values.extend([T::default(); SLACK]);
    let marks = T::close(simd, &mut values, graph.presence(), range)?;
    let distances = values[..weights.len()].iter().map(|&sum| decode(sum)).collect();
    Some(finish(distances, &marks, T::NAME, simd.name()))
}

/// The textbook loop without vectors, using the type's `checked_add`.
fn one_sum_at_a_time<W: Weight>(graph: &Graph<W>) -> Option<(Vec<Row<W>>, Plan)> {
    let (size, zero) = (graph.node_count(), W::zero());
    if size > MOST_SCALAR_NODES || rounding::upsets_order::<W>() {
        return None;
    }
    let mut shared: Arc<[W]> = graph.adjacency().weights.into();
    let (distances, mut reached) = (Arc::get_mut(&mut shared)?, [0; MOST_SCALAR_NODES]);
    for node in 0..size {
        reached[node] = graph.row(node).0[0] | 1 << node;
        if distances[node * size + node] > zero {
            distances[node * size + node] = zero.clone();
        }
    }
    for pivot in 0..size {
        if distances[pivot * size + pivot] < zero {
            return None;
        }
        for from in (0..size).filter(|&from| from != pivot) {
            if bits::contains(&[reached[from]], pivot) {
                let spans = [from, pivot].map(|row| row * size..(row + 1) * size);
                let [row, onward] = distances.get_disjoint_mut(spans).ok()?;
                relax((row, reached[from]), pivot, (onward, reached[pivot]))?;
                reached[from] |= reached[pivot];
            }
        }
    }
    let mut marks = [Marks::default(); MOST_SCALAR_NODES];
    for from in 0..size {
        let (present, weights) = graph.row(from);
        let direct = bits::where_equal(present[0], weights, &distances[from * size..][..size]);
        marks[from] = Marks { reached: reached[from].into(), direct: direct.into() };
    }
    Some(finish(shared, &marks[..size], "generic", "scalar"))
}

/// Lets a row pass through the pivot. Each row comes with the nodes that it reaches.
#[inline]
fn relax<W: Weight>(
    (row, reached): (&mut [W], u64),
    pivot: usize,
    (onward, reached_onward): (&[W], u64),
) -> Option<()> {
    let start = row[pivot].clone();
    if (reached & reached_onward).trailing_ones() as usize == row.len() {
        for (held, rest) in row.iter_mut().zip(onward) {
            let sum = start.checked_add(rest)?;
            *held = if sum < *held { sum } else { held.clone() };
        }
        return Some(());
    }
    for to in Ones::of(reached_onward) {
        let sum = start.checked_add(&onward[to])?;
        if !bits::contains(&[reached], to) || sum < row[to] {
            row[to] = sum;
        }
    }
    Some(())
}

fn finish<W>(
    distances: Arc<[W]>,
    marks: &[Marks],
    lane: &'static str,
    simd: &'static str,
) -> (Vec<Row<W>>, Plan) {
    let size = marks.len();
    let row = |(from, marks): (usize, &Marks)| {
        let sets = [Set::of(marks.reached, size), Set::of(marks.direct & !(1 << from), size)];
        Row::shared(&distances, from, size, sets)
    };
    let plan = Plan { method: Method::Dense, lane, simd, core_size: size };
    (marks.iter().enumerate().map(row).collect(), plan)
}
