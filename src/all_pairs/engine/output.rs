//! Checks each finished row for saturation, and hands it on.

use super::{Edges, Stop};
use crate::kernel::Lane;
use crate::support::bits::{self, Set};

/// Takes the finished rows of one thread: the position in [`Request::sources`](super::Request), the
/// value for each node, and the nodes that are reached.
pub(crate) type RowWriter<'a, V> = Box<dyn FnMut(usize, &[V], &[u64]) -> Result<(), Stop> + 'a>;

/// Makes a [`RowWriter`] for each thread.
pub(crate) type Writers<'a, V> = dyn Fn() -> RowWriter<'a, V> + Sync + 'a;

/// How to tell that a lane was too narrow. A saturated distance reads as "no path", so it shows as
/// an edge that leaves the reached nodes.
pub(crate) struct Saturation<'a, V> {
    /// No edge saturates a value that is better than this.
    pub(crate) safe_below: V,
    /// A successor of a node that is not in a set.
    pub(crate) successor_outside: &'a (dyn Fn(usize, &[u64]) -> Option<usize> + Sync),
}

/// Where the rows of a run go.
pub(super) struct Output<'a, 'w, L: Lane> {
    pub(super) lane: L,
    pub(super) edges: &'a dyn Edges<L::Value>,
    pub(super) sources: &'a [usize],
    /// `None` if no path can saturate.
    pub(super) saturation: Option<Saturation<'a, L::Value>>,
    pub(super) writers: &'a Writers<'w, L::Value>,
}

impl<L: Lane> Output<'_, '_, L> {
    /// Takes the rows of one thread, padded with "no path" to whole lines.
    pub(super) fn open(&self) -> impl FnMut(usize, &[L::Value]) -> Result<(), Stop> {
        let size = self.edges.node_count();
        let (mut reached, mut safe) = (Set::new(size), Set::new(size));
        let mut write = (self.writers)();
        move |index, lines| {
            self.lane.mark_better(&mut reached, lines, &self.lane.none());
            if let Some(Saturation { safe_below, successor_outside }) = &self.saturation
                && bits::count(&reached) < size
            {
                self.lane.mark_better(&mut safe, lines, safe_below);
                let mut at_risk = bits::difference(&reached, &safe);
                if let Some(to) = at_risk.find_map(|node| successor_outside(node, &reached)) {
                    return Err(Stop::Saturated { from: self.sources[index], to });
                }
            }
            write(index, &lines[..size], &reached)
        }
    }
}
