//! [`Lane`], what the solvers need from a number type. Its default methods are plain loops, which define what
//! the vector loops must compute.

use std::ops::Range;

use super::Simd;
use super::bit_lines::CODES;
use crate::Error;
use crate::support::bits;
use crate::support::lists::Lists;

/// [`Lane::product`] takes a multiple of this many lines: the tallest register tile.
pub(crate) const MOST_TILE_ROWS: usize = 8;

/// The lines in a tile that skips a step as a whole. In a taller tile, a step would seldom be useless to all.
pub(crate) const SKIP_ROWS: usize = 4;

/// A batch counts its work in steps: one for an edge, and this many for a node whose line has changed.
pub(crate) const SWEPT_NODE_STEPS: usize = 3;

/// A type of values that are combined along a path, and of which the least is chosen between paths. The
/// default methods and constants are those for a lane without vectors.
///
/// The loops work on *lines* of [`WIDTH`](Self::WIDTH) values, stored end to end.
pub(crate) trait Lane: Copy + Send + Sync + 'static {
    type Value: Clone + Send + Sync;

    /// The values in a line. At least 16, and a power of two.
    const WIDTH: usize = 16;
    /// The pivots in a block of the dense driver, a multiple of `WIDTH`. Scalar sums are slow next to memory, so for them
    /// deeper blocks would only delay cancellation.
    const DEPTH: usize = 16;
    /// The left factor of a [`product`](Self::product) has a *band* for each `WIDTH` rows: a line for each
    /// pivot, and then a line of bases and the floors of each tile.
    const BAND_LEN: usize = (Self::DEPTH + 1 + Self::DEPTH / SKIP_ROWS) * Self::WIDTH;
    /// The nominal time of one combine-and-choose in [`product`](Self::product).
    const RELAX_NANOS: f64 = 1.5;

    /// Whether a path's edges may be added up in any grouping, and from either end. Custom weights may
    /// not: if the first part of one rounds, another grouping could give a distance whose other parts are
    /// not those of its route.
    const CAN_REGROUP: bool = true;

    /// Whether its loops are written with vectors. Only then does it take batches of sources.
    const IS_VECTOR: bool = false;

    /// Whether all pairs are found by searches alone. Where each sum is slow, the other methods gain
    /// too little to be worth their code.
    const IS_ONLY_SEARCHED: bool = false;

    /// Whether its values order as [`whole`](Self::whole) numbers do.
    const IS_WHOLE: bool = false;

    /// The name that a plan reports.
    fn name(self) -> &'static str {
        "generic"
    }

    /// No path. Nothing is worse, and combining keeps it.
    fn none(self) -> Self::Value;

    /// The empty path.
    fn unit(self) -> Self::Value;

    fn combine(self, a: &Self::Value, b: &Self::Value) -> Self::Value;

    /// Whether edges may be negative with no potentials to guide a search. A search could then take quadratic
    /// time, so such a lane is never searched or swept.
    fn is_signed(self) -> bool {
        false
    }

    /// Whether `a` is better than `b`. In a [signed](Self::is_signed) lane it is reliable only as a test for
    /// ties.
    fn is_better(a: &Self::Value, b: &Self::Value) -> bool;

    #[inline]
    fn ties(a: &Self::Value, b: &Self::Value) -> bool {
        !Self::is_better(a, b) & !Self::is_better(b, a)
    }

    /// Runs a short loop of a search with no choice of operation left inside it. The closure is compiled
    /// once for each operation, and must be `#[inline(always)]`.
    #[inline(always)]
    fn specialize<R>(self, work: impl FnOnce(Self) -> R) -> R {
        work(self)
    }

    /// A value as a `u64`, if the lane's values [order as whole numbers](Self::IS_WHOLE).
    #[inline(always)]
    fn whole(_: &Self::Value) -> u64 {
        0
    }

    /// The size of a value of a [vector](Self::IS_VECTOR) lane, which is infinite for "no path".
    fn to_real(self, _: &Self::Value) -> f64 {
        f64::INFINITY
    }

    /// A value whose [size](Self::to_real) is above a non-negative `bound`.
    fn above(self, _bound: f64) -> Self::Value {
        self.none()
    }

    /// Fails if `count` more values would not fit in memory. It matters only for values that own heap memory.
    #[inline]
    fn ensure_room(self, _count: usize) -> Result<(), Error> {
        Ok(())
    }

    /// The instruction set for its vector loops.
    fn simd(self) -> Simd {
        Simd::detect()
    }

    #[inline]
    fn keep_better(self, held: &mut Self::Value, offer: Self::Value) {
        if Self::is_better(&offer, held) {
            *held = offer;
        }
    }

    /// Relaxes each of `out` by `factor` combined with the same place of `line`.
    #[inline]
    fn relax_line(self, out: &mut [Self::Value], factor: &Self::Value, line: &[Self::Value]) {
        if Self::is_better(factor, &self.none()) {
            for (held, value) in out.iter_mut().zip(line) {
                self.keep_better(held, self.combine(factor, value));
            }
        }
    }

    /// Fills the rest of a [band](Self::BAND_LEN) from its first lines, for a product that
    /// [skips](super::skip) steps.
    fn find_floors(self, _band: &mut [Self::Value], _line_count: usize) {}

    /// Relaxes line `i` of `out` by each line `k` of `right`, combined with the factor for `i` and `k` in the
    /// bands of `left`. If it `skips` steps, which changes no result, those must have their floors.
    fn product(
        self,
        out: &mut [Self::Value],
        left: &[Self::Value],
        right: &[Self::Value],
        _skips: bool,
    ) {
        for (row, out) in out.chunks_exact_mut(Self::WIDTH).enumerate() {
            let factors = left[row / Self::WIDTH * Self::BAND_LEN..].chunks_exact(Self::WIDTH);
            for (factors, line) in factors.zip(right.chunks_exact(Self::WIDTH)) {
                self.relax_line(out, &factors[row % Self::WIDTH], line);
            }
        }
    }

    /// Sets line `i` of `out` to the best over list `i` of a term's value combined with its line.
    fn gather(self, out: &mut [Self::Value], terms: &Lists<Self::Value>, lines: &[Self::Value]) {
        for (index, out) in out.chunks_exact_mut(Self::WIDTH).enumerate().take(terms.len()) {
            out.fill(self.none());
            for (line, factor) in terms.get(index) {
                self.relax_line(out, factor, &lines[*line as usize * Self::WIDTH..]);
            }
        }
    }

    /// Relaxes line `targets[i]` by list `first + i`, in place and in order. A line that is not
    /// `is_started` counts as "no path", and is not read.
    fn pull(
        self,
        lines: &mut [Self::Value],
        targets: &[u32],
        terms: &Lists<Self::Value>,
        first: usize,
        is_started: &[bool],
    ) {
        for (index, &target) in targets.iter().enumerate() {
            if !is_started[target as usize] {
                lines[target as usize * Self::WIDTH..][..Self::WIDTH].fill(self.none());
            }
            for (source, factor) in terms.get(first + index) {
                relax_in_place(self, lines, target, factor, *source);
            }
        }
    }

    /// Relaxes each term's line by its value combined with line `source`, in place.
    fn push(self, lines: &mut [Self::Value], source: u32, terms: &[(u32, Self::Value)]) {
        for (target, factor) in terms {
            relax_in_place(self, lines, *target, factor, source);
        }
    }

    /// For each of `nodes` that is marked in `is_dirty`, relaxes the lines at the heads of its edges, and
    /// marks those that change. It returns the number of steps taken.
    fn sweep(
        self,
        _lines: &mut [Self::Value],
        _edges: &Lists<Self::Value>,
        _nodes: Range<usize>,
        _is_backward: bool,
        _is_dirty: &mut [bool],
    ) -> usize {
        unreachable!("only a vector lane takes batches")
    }

    /// Sets whole lines to the entries of `table` at `codes`, of which none is past `last_code`.
    fn look_up(
        self,
        out: &mut [Self::Value],
        codes: &[u8],
        table: &[Self::Value; CODES],
        _last_code: usize,
    ) {
        look_up(out, codes, table);
    }

    /// Transposes `WIDTH` columns of a multiple of `WIDTH` rows. Rows start a stride apart.
    fn transpose(
        self,
        out: &mut [Self::Value],
        out_stride: usize,
        values: &[Self::Value],
        stride: usize,
        rows: usize,
    ) {
        for row in 0..rows {
            for col in 0..Self::WIDTH {
                out[col * out_stride + row].clone_from(&values[row * stride + col]);
            }
        }
    }

    /// Sets `marks` to the positions in `lines` that are better than `bound`.
    fn mark_better(self, marks: &mut [u64], lines: &[Self::Value], bound: &Self::Value) {
        marks.fill(0);
        for (position, value) in lines.iter().enumerate() {
            if Self::is_better(value, bound) {
                bits::insert(marks, position);
            }
        }
    }
}

#[inline(always)]
pub(super) fn look_up<V: Clone>(out: &mut [V], codes: &[u8], table: &[V; CODES]) {
    for (value, &code) in out.iter_mut().zip(codes) {
        value.clone_from(&table[usize::from(code)]);
    }
}

#[inline]
fn relax_in_place<L: Lane>(
    lane: L,
    lines: &mut [L::Value],
    target: u32,
    factor: &L::Value,
    source: u32,
) {
    let spans =
        [target, source].map(|line| line as usize * L::WIDTH..(line as usize + 1) * L::WIDTH);
    let [out, line] = lines.get_disjoint_mut(spans).expect("terms have no self-loops");
    lane.relax_line(out, factor, line);
}
