//! [`VectorLane`], the lane for every number type that vectors hold.
//!
//! Its operation is a value, not a type. So the engine is compiled once for each element type, and
//! only the vector loops once for each operation.

use std::ops::Range;

use super::bit_lines::CODES;
use super::element::{Element, Operation};
use super::semiring::Semiring;
use super::simd::dispatch;
use super::{Lane, Simd, vector};
use crate::support::lists::Lists;

/// The functions of [`semirings`](super::semirings) make one.
#[derive(Clone, Copy)]
pub(crate) struct VectorLane<T: 'static> {
    simd: Simd,
    operation: Operation,
    none: T,
    /// Behind a pointer, so that a program has only the loops of the lanes that it makes.
    loops: &'static dyn Loops<T>,
}

impl<T: Element> VectorLane<T> {
    #[inline(always)]
    pub(super) fn new<R: Semiring<Element = T>>(semiring: &'static R, simd: Simd) -> Self {
        Self { simd, operation: R::OPERATION, none: R::NONE, loops: semiring }
    }
}

impl<T: Element> Lane for VectorLane<T> {
    type Value = T;

    const WIDTH: usize = vector::LINE_BYTES / size_of::<T>();
    /// Deep enough to hide loading and storing a tile, and the traffic to main memory. Wide values take
    /// half, so that their packed columns need no more memory.
    const DEPTH: usize = if size_of::<T>() < 8 { 128 } else { vector::WIDE_DEPTH };
    #[allow(clippy::cast_precision_loss, reason = "a size of at most 8")]
    const RELAX_NANOS: f64 = 0.006 * size_of::<T>() as f64;
    const IS_VECTOR: bool = true;
    const IS_WHOLE: bool = true;

    fn name(self) -> &'static str {
        match (matches!(self.operation, Operation::FloatSum | Operation::UpwardSum), size_of::<T>())
        {
            (true, 4) => "f32",
            (true, _) => "f64",
            (false, 1) => "u8",
            (false, 2) => "u16",
            (false, 4) => "u32",
            (false, _) => "u64",
        }
    }

    #[inline(always)]
    fn whole(value: &T) -> u64 {
        value.as_()
    }

    #[inline(always)]
    fn none(self) -> T {
        self.none
    }

    #[inline(always)]
    fn unit(self) -> T {
        T::zero()
    }

    #[inline(always)]
    fn combine(self, a: &T, b: &T) -> T {
        T::combine(self.operation, *a, *b, self.none)
    }

    #[inline(always)]
    fn is_better(a: &T, b: &T) -> bool {
        a < b
    }

    #[inline(always)]
    fn is_signed(self) -> bool {
        self.operation == Operation::UpwardSum
    }

    #[inline(always)]
    fn keep_better(self, held: &mut T, offer: T) {
        let is_better =
            if self.is_signed() { offer.as_float() < held.as_float() } else { offer < *held };
        *held = if is_better { offer } else { *held };
    }

    #[inline(always)]
    fn specialize<R>(self, work: impl FnOnce(Self) -> R) -> R {
        let with = |operation: Operation| Self { operation, ..self };
        match self.operation {
            Operation::Sum => work(with(Operation::Sum)),
            Operation::FloatSum if const { size_of::<T>() >= 4 } => work(with(Operation::FloatSum)),
            Operation::Bottleneck if const { size_of::<T>() <= 4 } => {
                work(with(Operation::Bottleneck))
            }
            _ => unreachable!("a signed lane is never searched"),
        }
    }

    fn simd(self) -> Simd {
        self.simd
    }

    fn product(self, out: &mut [T], left: &[T], right: &[T]) {
        self.loops.product(self.simd, out, left, right);
    }

    fn gather(self, out: &mut [T], terms: &Lists<T>, lines: &[T]) {
        self.loops.gather(self.simd, out, terms, lines);
    }

    fn pull(
        self,
        lines: &mut [T],
        targets: &[u32],
        terms: &Lists<T>,
        first: usize,
        is_started: &[bool],
    ) {
        self.loops.pull(self.simd, lines, targets, terms, first, is_started);
    }

    fn push(self, lines: &mut [T], source: u32, terms: &[(u32, T)]) {
        self.loops.push(self.simd, lines, source, terms);
    }

    fn sweep(
        self,
        lines: &mut [T],
        edges: &Lists<T>,
        nodes: Range<usize>,
        is_backward: bool,
        is_dirty: &mut [bool],
    ) -> usize {
        self.loops.sweep(self.simd, lines, edges, nodes, is_backward, is_dirty)
    }

    #[inline(never)]
    fn look_up(self, out: &mut [T], codes: &[u8], table: &[T; CODES], last_code: usize) {
        dispatch!(self.simd, simd => vector::look_up(simd, out, codes, table, last_code));
    }

    #[inline(never)]
    fn transpose(self, out: &mut [T], out_stride: usize, values: &[T], stride: usize, rows: usize) {
        dispatch!(self.simd, simd => vector::transpose(simd, out, out_stride, values, stride, rows));
    }

    fn mark_better(self, marks: &mut [u64], lines: &[T], bound: &T) {
        self.loops.mark_better(self.simd, marks, lines, *bound);
    }
}

/// The loops of [`Lane`] that depend on the operation.
trait Loops<T>: Sync + std::panic::RefUnwindSafe {
    fn product(&self, simd: Simd, out: &mut [T], left: &[T], right: &[T]);

    fn gather(&self, simd: Simd, out: &mut [T], terms: &Lists<T>, lines: &[T]);

    fn pull(
        &self,
        simd: Simd,
        lines: &mut [T],
        targets: &[u32],
        terms: &Lists<T>,
        first: usize,
        is_started: &[bool],
    );

    fn push(&self, simd: Simd, lines: &mut [T], source: u32, terms: &[(u32, T)]);

    fn sweep(
        &self,
        simd: Simd,
        lines: &mut [T],
        edges: &Lists<T>,
        nodes: Range<usize>,
        is_backward: bool,
        is_dirty: &mut [bool],
    ) -> usize;

    fn mark_better(&self, simd: Simd, marks: &mut [u64], lines: &[T], bound: T);
}

impl<T: Element, R: Semiring<Element = T>> Loops<T> for R {
    fn product(&self, simd: Simd, out: &mut [T], left: &[T], right: &[T]) {
        dispatch!(simd, simd => vector::product::<_, R>(simd, out, left, right));
    }

    fn gather(&self, simd: Simd, out: &mut [T], terms: &Lists<T>, lines: &[T]) {
        dispatch!(simd, simd => vector::gather::<_, R>(simd, out, terms, lines));
    }

    fn pull(
        &self,
        simd: Simd,
        lines: &mut [T],
        targets: &[u32],
        terms: &Lists<T>,
        first: usize,
        is_started: &[bool],
    ) {
        dispatch!(simd, simd => vector::pull::<_, R>(simd, lines, targets, terms, first, is_started));
    }

    fn push(&self, simd: Simd, lines: &mut [T], source: u32, terms: &[(u32, T)]) {
        dispatch!(simd, simd => vector::push::<_, R>(simd, lines, source, terms));
    }

    fn sweep(
        &self,
        simd: Simd,
        lines: &mut [T],
        edges: &Lists<T>,
        nodes: Range<usize>,
        is_backward: bool,
        is_dirty: &mut [bool],
    ) -> usize {
        if const { matches!(R::OPERATION, Operation::UpwardSum) } {
            unreachable!("no plan sweeps negative edges");
        }
        dispatch!(simd, simd => vector::sweep::<_, R>(simd, lines, edges, nodes, is_backward, is_dirty))
    }

    fn mark_better(&self, simd: Simd, marks: &mut [u64], lines: &[T], bound: T) {
        dispatch!(simd, simd => vector::mark_better::<_, R>(simd, marks, lines, bound));
    }
}
