//! [`Tiles`], which numbers only the cells near those that a search has visited.

use std::collections::HashMap;
use std::hash::{BuildHasherDefault, Hasher};

use super::{Cell, MAX_CELLS};
use crate::Error;
use crate::support::bits::HASH_SPREAD;
use crate::support::lists::id;
use crate::support::memory;

const SIDE: usize = 16;
const AREA: usize = SIDE * SIDE;

/// Enough for a short route, which then grows nothing.
const FIRST_TILES: usize = 7;

/// A grid cut into square tiles. When a search first reaches a tile, its cells get the next [`AREA`] node numbers.
pub(super) struct Tiles {
    /// The top left cell of each tile, in the order of their nodes.
    corners: Vec<Cell>,
    first_nodes: HashMap<Cell, u32, BuildHasherDefault<CornerHasher>>,
}

impl Tiles {
    pub(super) fn new() -> Result<Self, Error> {
        let first_nodes = HashMap::with_capacity_and_hasher(FIRST_TILES, BuildHasherDefault::new());
        Ok(Self { corners: memory::with_capacity(FIRST_TILES)?, first_nodes })
    }

    #[inline]
    pub(super) fn node_count(&self) -> usize {
        self.corners.len() * AREA
    }

    #[inline(always)]
    pub(super) fn cell(&self, node: usize) -> Cell {
        let (row, col) = self.corners[node / AREA];
        (row + node % AREA / SIDE, col + node % SIDE)
    }

    /// The node of a cell, if its tile has been added. That takes no look-up if it is the tile of the node `near`.
    #[inline(always)]
    pub(super) fn node(&self, cell: Cell, near: usize) -> Option<usize> {
        let (corner, place) = locate(cell);
        if corner == self.corners[near / AREA] {
            return Some(near - near % AREA + place);
        }
        Some(*self.first_nodes.get(&corner)? as usize + place)
    }

    /// Adds the tile of a cell that has no node yet, and returns that node.
    pub(super) fn add(&mut self, cell: Cell) -> Result<usize, Error> {
        let ((corner, place), first) = (locate(cell), self.node_count());
        if first + AREA > MAX_CELLS || self.first_nodes.try_reserve(1).is_err() {
            return Err(memory::refusal::<u64>(first));
        }
        memory::push(&mut self.corners, corner)?;
        self.first_nodes.insert(corner, id(first));
        Ok(first + place)
    }
}

/// The corner of a cell's tile, and its place within that tile.
#[inline(always)]
fn locate((row, col): Cell) -> (Cell, usize) {
    ((row - row % SIDE, col - col % SIDE), row % SIDE * SIDE + col % SIDE)
}

/// The default hasher would take as long as the rest of a short route.
#[derive(Default)]
struct CornerHasher(u64);

impl Hasher for CornerHasher {
    fn write(&mut self, _: &[u8]) {
        unreachable!("a corner is two `usize`");
    }

    #[inline]
    fn write_usize(&mut self, coordinate: usize) {
        self.0 = (self.0 ^ coordinate as u64).wrapping_mul(HASH_SPREAD).rotate_left(26);
    }

    #[inline]
    fn finish(&self) -> u64 {
        self.0
    }
}
