//! Pairs that hold a float, as exact fixed-point numbers.
//!
//! Rounding does not keep the order of pairs: it makes and breaks ties in the first part, so the
//! best path would not be made of best paths. Only the finished distances are rounded.

use std::sync::atomic::AtomicBool;

use num_bigint::BigInt;

use super::float::unpad_edges;
use super::{Codec, Job, Solved, rounding_for};
use crate::all_pairs::cycles::{FixedPoint, Rounding, Scale};
use crate::all_pairs::engine::Stop;
use crate::graph::Adjacency;
use crate::kernel::Scalar;
use crate::support::bits::{self, BitMatrix};
use crate::{Checked, Error, Row, Weight};

/// The `ignored` pairs may overflow, and hold anything.
pub(super) fn solve<W: Weight>(
    job: &mut Job<'_, '_, W>,
    ignored: Option<&BitMatrix>,
) -> Result<Solved, Error> {
    let (graph, rounding) = (job.graph, rounding_for(job.graph, job.progress)?);
    let setting = Setting { graph, scale: Scale::of(graph, job.progress)?, rounding, ignored };
    let never = AtomicBool::new(false);
    let plan = if setting.scale.fits_i128() {
        job.last_lane(&Fixed::<W, i128>(Scalar::new(&never, false), setting))
    } else {
        job.last_lane(&Fixed::<W, BigInt>(Scalar::new(&never, false), setting))
    }?;
    Ok(Solved { plan, rounding })
}

struct Setting<'a, W> {
    graph: Adjacency<'a, W>,
    scale: Scale,
    rounding: Rounding,
    ignored: Option<&'a BitMatrix>,
}

struct Fixed<'a, W, N>(Scalar<'a, Checked<N>>, Setting<'a, W>);

impl<'a, W: Weight, N: FixedPoint> Codec<W> for Fixed<'a, W, N> {
    type Lane = Scalar<'a, Checked<N>>;

    fn lane(&self) -> Self::Lane {
        self.0
    }

    fn encode(&self, _: usize, _: usize, weight: &W) -> Option<Checked<N>> {
        Some(self.1.scale.value(weight, self.1.rounding == Rounding::Padded))
    }

    fn decode(
        &self,
        from: usize,
        values: &[Option<Checked<N>>],
        reached: &[u64],
        row: &mut Row<W>,
    ) -> Result<(), Stop> {
        let Setting { graph, scale, rounding, ignored } = &self.1;
        let weights: Vec<Option<W>> =
            values.iter().map(|value| scale.weight(&value.as_ref()?.0)).collect();
        let matters = |to: usize| ignored.is_none_or(|pairs| !bits::contains(pairs.row(from), to));
        if let Some(to) = bits::members(reached).find(|&to| weights[to].is_none() && matters(to)) {
            return Err(Error::overflow(from, to).into());
        }
        row.fill(reached, &weights, |_, weight| weight.clone().unwrap_or_else(W::zero));
        if *rounding == Rounding::Padded {
            unpad_edges(*graph, from, row);
        }
        Ok(())
    }
}
