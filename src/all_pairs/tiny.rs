//! The textbook loop, for graphs so small that planning would take longer than solving.

use crate::support::bits::{self, Set};
use crate::weight::rounding;
use crate::{Graph, Method, Plan, Row, Weight};

/// Past this, the vector lanes win despite their set-up.
const MAX_NODES: usize = 18;

/// The rows, or `None` for anything that needs care: overflow, a negative cycle, signed floats.
pub(crate) fn solve<W: Weight>(graph: &Graph<W>) -> Option<Vec<Row<W>>> {
    let size = graph.node_count();
    if size > MAX_NODES || rounding::upsets_order::<W>() {
        return None;
    }
    let zero = W::zero();
    let mut rows = Vec::with_capacity(size);
    for from in 0..size {
        let (present, weights) = graph.row(from);
        let needs_care =
            if rounding::epsilon::<W>().is_some() { weights } else { &weights[from..=from] };
        if needs_care.iter().any(|weight| *weight < zero) {
            return None;
        }
        let mut draft = Draft { values: weights.to_vec(), reached: present[0] | 1 << from };
        draft.values[from] = zero.clone();
        rows.push(draft);
    }
    for pivot in 0..size {
        for from in (0..size).filter(|&from| from != pivot) {
            let [row, through] = rows.get_disjoint_mut([from, pivot]).ok()?;
            row.relax(pivot, through)?;
            if row.values[from] < zero {
                return None;
            }
        }
    }
    let finish = |(from, draft): (usize, Draft<W>)| {
        let mut row = Row::full(draft.values, Set::Small([draft.reached]));
        row.mark_direct_edges(from, graph.row(from), Set::new(size));
        row
    };
    Some(rows.into_iter().enumerate().map(finish).collect())
}

pub(super) fn plan(core_size: usize) -> Plan {
    Plan { method: Method::Dense, lane: "generic", simd: "scalar", core_size }
}

struct Draft<W> {
    values: Vec<W>,
    reached: u64,
}

impl<W: Weight> Draft<W> {
    #[inline]
    fn relax(&mut self, pivot: usize, through: &Self) -> Option<()> {
        if !bits::contains(&[self.reached], pivot) {
            return Some(());
        }
        let start = self.values[pivot].clone();
        if (self.reached & through.reached).trailing_ones() as usize == self.values.len() {
            for (held, rest) in self.values.iter_mut().zip(&through.values) {
                let sum = start.checked_add(rest)?;
                *held = if sum < *held { sum } else { held.clone() };
            }
            return Some(());
        }
        for to in bits::members(&[through.reached]) {
            let sum = start.checked_add(&through.values[to])?;
            if !bits::contains(&[self.reached], to) || sum < self.values[to] {
                self.values[to] = sum;
            }
        }
        self.reached |= through.reached;
        Some(())
    }
}
