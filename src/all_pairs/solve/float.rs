//! Float weights, in a lane of their own type.

use num_traits::AsPrimitive;

use super::{Codec, Extremes, Job, Solved};
use crate::all_pairs::cycles::Rounding;
use crate::all_pairs::engine::{Engine, Stop};
use crate::graph::Adjacency;
use crate::kernel::{SumF32, SumF64, UpwardF32, UpwardF64};
use crate::support::parallel::real;
use crate::weight::Kind;
use crate::{Error, Row, Weight};

/// With negative edges, no sum may be able to overflow.
pub(super) fn solve<W: Weight>(
    job: &mut Job<'_, '_, W>,
    weights: Extremes<f64>,
    rounding: Rounding,
) -> Result<Solved, Error> {
    let simd = job.tuning.simd;
    let setting = Setting { graph: job.graph, rounding, may_overflow: may_overflow(job, weights) };
    let plan = if const { digits::<W>() == f32::MANTISSA_DIGITS } {
        match rounding {
            Rounding::Nearest => job.last_lane(&Float(SumF32(simd), setting)),
            _ => job.last_lane(&Float(UpwardF32(simd), setting)),
        }
    } else {
        match rounding {
            Rounding::Nearest => job.last_lane(&Float(SumF64(simd), setting)),
            _ => job.last_lane(&Float(UpwardF64(simd), setting)),
        }
    }?;
    Ok(Solved { plan, rounding })
}

pub(super) const fn digits<W: Weight>() -> u32 {
    match W::KIND {
        Kind::Float { digits } => digits,
        _ => 0,
    }
}

/// Whether the sum of two paths could be infinite, with room for their rounding.
pub(super) fn may_overflow<W: Weight>(job: &Job<'_, '_, W>, weights: Extremes<f64>) -> bool {
    let largest = weights.greatest.max(-weights.least).max(0.0);
    let bound = 4.0 * largest * real(job.graph.node_count());
    W::as_f64(&W::of_f64(bound)).is_infinite()
}

/// Takes the padding off the distances that are a single edge.
pub(super) fn unpad_edges<W: Weight>(graph: Adjacency<'_, W>, from: usize, row: &mut Row<W>) {
    graph.for_each_edge(from, |to, weight| {
        if to != from && row.at(to).is_some_and(|padded| weight < padded) {
            row.set(to, weight.clone());
        }
    });
}

struct Setting<'a, W> {
    graph: Adjacency<'a, W>,
    rounding: Rounding,
    may_overflow: bool,
}

struct Float<'a, W, L>(L, Setting<'a, W>);

impl<W: Weight, L: Engine<Value: AsPrimitive<f64>>> Codec<W> for Float<'_, W, L>
where
    f64: AsPrimitive<L::Value>,
{
    type Lane = L;

    fn lane(&self) -> L {
        self.0
    }

    #[inline]
    fn encode(&self, _: usize, _: usize, weight: &W) -> L::Value {
        let value = if self.1.rounding == Rounding::Padded {
            W::as_f64(&W::padded(weight))
        } else {
            W::as_f64(weight)
        };
        // Adding zero turns -0.0, whose bits are out of order, into 0.0.
        (value + 0.0).as_()
    }

    fn safe_below(&self) -> Option<L::Value> {
        self.1.may_overflow.then(|| self.0.unit())
    }

    fn decode(
        &self,
        from: usize,
        values: &[L::Value],
        reached: &[u64],
        row: &mut Row<W>,
    ) -> Result<(), Stop> {
        row.fill(reached, values, |_, value| W::of_f64(value.as_()));
        if self.1.rounding == Rounding::Padded {
            unpad_edges(self.1.graph, from, row);
        }
        Ok(())
    }
}
