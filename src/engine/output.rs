//! Checks each finished row for saturation, and hands it on.

use super::{Edges, Stop};
use crate::bits::{self, Set};
use crate::kernel::Lane;

/// Takes the finished rows of one thread: the position in [`Request::sources`](super::Request), the
/// value for each node, and the nodes that are reached.
pub(crate) type RowWriter<'a, V> = Box<dyn FnMut(usize, &[V], &[u64]) -> Result<(), Stop> + 'a>;

/// Makes a [`RowWriter`] for each thread.
pub(crate) type Writers<'a, V> = dyn Fn() -> RowWriter<'a, V> + Sync + 'a;

/// Where the rows of a run go.
pub(super) struct Output<'a, 'w, L: Lane> {
    pub(super) lane: L,
    pub(super) edges: &'a dyn Edges<L::Value>,
    pub(super) sources: &'a [usize],
    pub(super) writers: &'a Writers<'w, L::Value>,
}

impl<L: Lane> Output<'_, '_, L> {
    /// Takes the rows of one thread, padded with "no path" to whole lines.
    pub(super) fn open(&self) -> impl FnMut(usize, &[L::Value]) -> Result<(), Stop> {
        let size = self.edges.node_count();
        let (mut reached, mut safe) = (Set::new(size), Set::new(size));
        let (safe_below, mut write) = (self.edges.safe_below(), (self.writers)());
        move |index, lines| {
            self.lane.mark_better(&mut reached, lines, &self.lane.none());
            // A saturated distance reads as "no path", so it shows as an edge out of the reached nodes.
            if let Some(safe_below) = safe_below.as_ref().filter(|_| bits::count(&reached) < size) {
                self.lane.mark_better(&mut safe, lines, safe_below);
                let mut at_risk = bits::difference(&reached, &safe);
                if let Some(to) =
                    at_risk.find_map(|node| self.edges.successor_outside(node, &reached))
                {
                    return Err(Stop::Saturated { from: self.sources[index], to });
                }
            }
            write(index, &lines[..size], &reached)
        }
    }
}
