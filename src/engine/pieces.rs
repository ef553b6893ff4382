//! Solves each connected component of a graph separately. That costs the sum of the cubes of their sizes, and
//! not the cube of the total.

use std::sync::atomic::{AtomicUsize, Ordering};

use super::plan::ByCost;
use super::plan::sample::Size;
use super::{Edges, LaneRules, Plan, Request, Sink, Stop, Unweighted, run};
use crate::Error;
use crate::kernel::Lane;
use crate::support::lists::{Lists, id};
use crate::support::memory;
use crate::support::parallel::{self, Spares, real};
use crate::support::progress::Progress;

/// Smaller pieces are solved together, because setting up for one takes longer than solving it.
const BUNDLE_NODES: usize = 32;

/// The nodes in groups with no edge between them, unless one would have over `largest` nodes.
pub(super) fn split(
    graph: &dyn Unweighted,
    largest: usize,
    progress: &Progress<'_>,
) -> Result<Option<Vec<Vec<usize>>>, Error> {
    let node_count = graph.size().nodes;
    let mut parents: Vec<usize> = memory::collect(0..node_count)?;
    let mut sizes = memory::filled(1, node_count)?;
    let (mut successors, mut ticker) = (Vec::new(), progress.ticker());
    for from in 0..node_count {
        graph.append_successors(from, &mut successors)?;
        ticker.tick(1 + successors.len())?;
        let root = find_root(&mut parents, from);
        for (to, ()) in successors.drain(..) {
            let other = find_root(&mut parents, to as usize);
            if other != root {
                parents[other] = root;
                sizes[root] += sizes[other];
            }
        }
        if sizes[root] > largest {
            return Ok(None);
        }
    }

    let members = (0..node_count).map(|node| (id(find_root(&mut parents, node)), id(node), ()));
    let by_root = Lists::from_edges(node_count, memory::collect(members)?)?;
    let mut groups: Vec<Vec<usize>> = Vec::new();
    for piece in (0..node_count).map(|root| by_root.get(root)).filter(|piece| !piece.is_empty()) {
        let nodes = piece.iter().map(|&(node, ())| node as usize);
        match groups.last_mut() {
            Some(group) if group.len() + piece.len() <= BUNDLE_NODES.min(largest) => {
                memory::extend(group, nodes)?;
            }
            _ => memory::push(&mut groups, memory::collect(nodes)?)?,
        }
    }
    Ok(Some(groups))
}

fn find_root(parents: &mut [usize], mut node: usize) -> usize {
    while parents[node] != node {
        parents[node] = parents[parents[node]];
        node = parents[node];
    }
    node
}

/// Writes the rows of all nodes, and returns the size of the largest core.
pub(super) fn solve<L: Lane>(
    lane: L,
    edges: &dyn Edges<L::Value>,
    groups: &[Vec<usize>],
    rules: LaneRules<'_, L::Value>,
    request: Request<'_, '_>,
    sink: &Sink<'_, L::Value>,
) -> Result<usize, Stop> {
    let graph = edges.unweighted();
    let row_len = graph.size().nodes.next_multiple_of(L::WIDTH);
    for_each_piece(graph, groups, request, &|piece, request| {
        let whole_rows = Spares::new();
        let scatter = |index: usize, values: &[L::Value]| {
            let mut row =
                whole_rows.take().map_or_else(|| memory::filled(lane.none(), row_len), Ok)?;
            for (&node, value) in piece.nodes.iter().zip(values) {
                row[node].clone_from(value);
            }
            sink(piece.nodes[index], &row).map(|()| whole_rows.put(row))
        };
        let onward =
            |all: &[L::Value]| memory::collect(piece.nodes.iter().map(|&node| all[node].clone()));
        let lookahead = rules.lookahead.map(onward).transpose()?;
        let rules = LaneRules { lookahead: lookahead.as_deref(), ..rules };
        run(lane, &PieceEdges { whole: edges, piece }, rules, request, &scatter)
    })
}

type SolvePiece<'a> = dyn Fn(&Piece<'_>, Request<'_, '_>) -> Result<Plan, Stop> + Sync + 'a;

fn for_each_piece(
    whole: &dyn Unweighted,
    groups: &[Vec<usize>],
    request: Request<'_, '_>,
    solve: &SolvePiece<'_>,
) -> Result<usize, Stop> {
    let node_count = whole.size().nodes;
    let mut positions = memory::filled(0, node_count)?;
    for (position, &node) in groups.iter().flat_map(|group| group.iter().enumerate()) {
        positions[node] = id(position);
    }
    request.progress.expect(real(node_count));
    let largest_core = AtomicUsize::new(0);
    parallel::try_each(parallel::thread_count(), groups.iter(), |nodes| {
        let request = Request {
            sources: &memory::collect(0..nodes.len())?,
            progress: &request.progress.part(real(nodes.len())),
            // Pieces run side by side, so each gets its share of the memory.
            core_bytes: request.core_bytes * nodes.len() as u128 / node_count as u128,
            planner: &ByCost,
            ..request
        };
        let edge_count = nodes.iter().map(|&node| whole.out_degree(node)).sum();
        let plan = solve(&Piece { whole, nodes, positions: &positions, edge_count }, request)?;
        largest_core.fetch_max(plan.core_size, Ordering::Relaxed);
        Ok::<(), Stop>(())
    })?;
    Ok(largest_core.into_inner())
}

/// Some nodes that no edge leaves, numbered from 0.
struct Piece<'a> {
    whole: &'a dyn Unweighted,
    nodes: &'a [usize],
    positions: &'a [u32],
    edge_count: usize,
}

impl Piece<'_> {
    fn renumber<V>(&self, edges: &mut [(u32, V)]) {
        for (to, _) in edges {
            *to = self.positions[*to as usize];
        }
    }
}

impl Unweighted for Piece<'_> {
    fn size(&self) -> Size {
        Size { nodes: self.nodes.len(), edges: self.edge_count }
    }

    fn out_degree(&self, from: usize) -> usize {
        self.whole.out_degree(self.nodes[from])
    }

    fn append_successors(&self, from: usize, list: &mut Vec<(u32, ())>) -> Result<(), Error> {
        let start = list.len();
        self.whole
            .append_successors(self.nodes[from], list)
            .map(|()| self.renumber(&mut list[start..]))
    }
}

struct PieceEdges<'a, V> {
    whole: &'a dyn Edges<V>,
    piece: &'a Piece<'a>,
}

impl<V> Edges<V> for PieceEdges<'_, V> {
    fn unweighted(&self) -> &dyn Unweighted {
        self.piece
    }

    fn append_edges(&self, from: usize, list: &mut Vec<(u32, V)>) -> Result<(), Error> {
        let (piece, start) = (self.piece, list.len());
        self.whole
            .append_edges(piece.nodes[from], list)
            .map(|()| piece.renumber(&mut list[start..]))
    }
}
