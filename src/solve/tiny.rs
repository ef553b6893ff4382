//! The textbook loop, for graphs so small that planning would take longer than solving.

use super::Solved;

use crate::bits::Set;
use crate::cycles::Rounding;
use crate::engine::{Method, Plan};

use crate::{Graph, Row, Weight, bits};

/// Past this, the vector lanes win despite their set-up.
const MAX_NODES: usize = 16;

/// The rows, or `None` for anything that needs care: overflow, a negative cycle, signed floats.
pub(crate) fn solve<W: Weight>(graph: &Graph<W>) -> Option<(Vec<Row<W>>, Solved)> {
    let size = graph.node_count();
    if size > MAX_NODES {
        return None;
    }
    let zero = W::zero();
    let mut rows = Vec::with_capacity(size);
    for from in 0..size {
        let (present, weights) = graph.row(from);
        let needs_care = if W::KIND.rounds() { weights } else { &weights[from..=from] };
        if needs_care.iter().any(|weight| *weight < zero) {
            return None;
        }
        let mut row = Row {
            values: weights.to_vec(),
            reached: Set::Small([present[0] | 1 << from]),
            direct: Set::new(0),
        };
        row.values[from] = zero.clone();
        rows.push(row);
    }
    for pivot in 0..size {
        for from in (0..size).filter(|&from| from != pivot) {
            let [row, through] = rows.get_disjoint_mut([from, pivot]).ok()?;
            relax(row, pivot, through)?;
            if row.values[from] < zero {
                return None;
            }
        }
    }
    for (from, row) in rows.iter_mut().enumerate() {
        row.mark_direct_edges(from, graph.row(from));
    }
    let plan = Plan { method: Method::Dense, lane: "generic", simd: "scalar", core_size: size };
    Some((rows, Solved { plan, rounding: Rounding::Nearest }))
}

#[inline]
fn relax<W: Weight>(row: &mut Row<W>, pivot: usize, through: &Row<W>) -> Option<()> {
    let Some(start) = row.at(pivot).cloned() else { return Some(()) };
    let (known, offered) = (row.reached[0], through.reached[0]);
    if (known & offered).trailing_ones() as usize == row.values.len() {
        for (held, rest) in row.values.iter_mut().zip(&through.values) {
            let sum = start.checked_add(rest)?;
            *held = if sum < *held { sum } else { held.clone() };
        }
        return Some(());
    }
    for (to, (held, rest)) in row.values.iter_mut().zip(&through.values).enumerate() {
        if bits::contains(&[offered], to) {
            let sum = start.checked_add(rest)?;
            let wins = !bits::contains(&[known], to) | (sum < *held);
            *held = if wins { sum } else { held.clone() };
        }
    }
    row.reached[0] = known | offered;
    Some(())
}
