//! [`Tiles`], which numbers only the cells near those that a search has visited.

use std::collections::HashMap;
use std::hash::{BuildHasherDefault, Hasher};

use super::{Cell, MAX_CELLS};
use crate::Error;
use crate::support::lists::id;
use crate::support::memory;

const SIDE: usize = 8;
const AREA: usize = SIDE * SIDE;

/// Enough for a short route, which then grows nothing.
const FIRST_TILES: usize = 24;

/// The first nodes of a tile and the eight around it, row by row. One outside the grid has none.
type Surroundings = [u32; 9];

struct Tile {
    corner: Cell,
    /// Found when the first of its cells is visited.
    surroundings: Option<Surroundings>,
}

/// A grid in squares of cells. Each takes the next [`AREA`] node numbers when it is first needed.
pub(super) struct Tiles {
    size: Cell,
    list: Vec<Tile>,
    first_nodes: HashMap<Cell, u32, BuildHasherDefault<CornerHasher>>,
}

/// A cell, and the nodes of those beside it.
pub(super) struct Vicinity<'a> {
    pub(super) cell: Cell,
    /// Of all tiles so far.
    pub(super) node_count: usize,
    /// That of the first of the `surroundings`, which wraps at the top and left of the grid.
    corner: Cell,
    surroundings: &'a Surroundings,
}

impl Vicinity<'_> {
    #[inline(always)]
    pub(super) fn node(&self, (row, col): Cell) -> usize {
        let (row, col) = (row.wrapping_sub(self.corner.0), col.wrapping_sub(self.corner.1));
        self.surroundings[row / SIDE * 3 + col / SIDE] as usize + row % SIDE * SIDE + col % SIDE
    }
}

impl Tiles {
    pub(super) fn new(size: Cell) -> Result<Self, Error> {
        let first_nodes = HashMap::with_capacity_and_hasher(FIRST_TILES, BuildHasherDefault::new());
        Ok(Self { size, list: memory::with_capacity(FIRST_TILES)?, first_nodes })
    }

    #[inline]
    fn node_count(&self) -> usize {
        self.list.len() * AREA
    }

    pub(super) fn node(&mut self, (row, col): Cell) -> Result<usize, Error> {
        let first = self.first_node((row - row % SIDE, col - col % SIDE))?;
        Ok(first as usize + row % SIDE * SIDE + col % SIDE)
    }

    #[inline(always)]
    pub(super) fn cell(&self, node: usize) -> Cell {
        let (row, col) = self.list[node / AREA].corner;
        (row + node % AREA / SIDE, col + node % SIDE)
    }

    /// Numbers the cells around a node, if they are not yet.
    #[inline(always)]
    pub(super) fn visit(&mut self, node: usize) -> Result<Vicinity<'_>, Error> {
        let (cell, (row, col)) = (self.cell(node), self.list[node / AREA].corner);
        let corner = (row.wrapping_sub(SIDE), col.wrapping_sub(SIDE));
        if self.list[node / AREA].surroundings.is_none() {
            self.list[node / AREA].surroundings = Some(self.surroundings(corner)?);
        }
        let surroundings =
            self.list[node / AREA].surroundings.as_ref().expect("they were just found");
        Ok(Vicinity { cell, node_count: self.node_count(), corner, surroundings })
    }

    #[cold]
    fn surroundings(&mut self, (row, col): Cell) -> Result<Surroundings, Error> {
        let mut surroundings = [0; 9];
        for (place, first) in surroundings.iter_mut().enumerate() {
            let corner = (row.wrapping_add(place / 3 * SIDE), col.wrapping_add(place % 3 * SIDE));
            if corner.0 < self.size.0 && corner.1 < self.size.1 {
                *first = self.first_node(corner)?;
            }
        }
        Ok(surroundings)
    }

    fn first_node(&mut self, corner: Cell) -> Result<u32, Error> {
        let next = self.node_count();
        if next + AREA > MAX_CELLS || self.first_nodes.try_reserve(1).is_err() {
            return Err(memory::refusal::<u64>(next));
        }
        let first = *self.first_nodes.entry(corner).or_insert(id(next));
        if first as usize == next {
            memory::push(&mut self.list, Tile { corner, surroundings: None })?;
        }
        Ok(first)
    }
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
        /// 2⁶⁴ over the golden ratio, which spreads numbers of any stride.
        const SPREAD: u64 = 0x9E37_79B9_7F4A_7C15;
        self.0 = (self.0 ^ coordinate as u64).wrapping_mul(SPREAD).rotate_left(26);
    }

    #[inline]
    fn finish(&self) -> u64 {
        self.0
    }
}
