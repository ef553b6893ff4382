//! [`VectorLane`], the lane for every number type that vectors hold.
//!
//! Its operation is stored in a field, and is not a type parameter. So the engine is compiled once for each
//! element type, and only the vector loops are compiled once for each operation.

use std::ops::Range;

use super::bit_lines::CODES;
use super::element::{Element, Operation};
use super::semiring::Semiring;
use super::simd::dispatch;
use super::{Lane, Simd, skip, vector};
use crate::support::lists::Lists;

/// Lists the loops that depend on the operation, each with its vector code. It `declare`s them in
/// [`Loops`], `define`s them for a semiring `R`, or has a lane `forward` to them.
macro_rules! loops {
    ($role:ident) => {
        loops!($role skip::find_row_floors, find_floors(band: &mut [T], line_count: usize));
        loops!($role vector::product, product(out: &mut [T], left: &[T], right: &[T], skips: bool));
        loops!($role vector::gather, gather(out: &mut [T], terms: &Lists<T>, lines: &[T]));
        loops!($role vector::push, push(lines: &mut [T], source: u32, terms: &[(u32, T)]));
        loops!($role vector::mark_better, mark_better(marks: &mut [u64], lines: &[T], bound: &T));
        loops!($role vector::pull, pull(
            lines: &mut [T], targets: &[u32], terms: &Lists<T>, first: usize, is_started: &[bool]
        ));
        loops!($role vector::sweep, sweep(
            lines: &mut [T], edges: &Lists<T>, nodes: Range<usize>, is_backward: bool,
            is_dirty: &mut [bool]
        ) -> usize);
    };
    (declare $code:path, $name:ident($($arg:ident: $type:ty),*) $(-> $out:ty)?) => {
        fn $name(&self, simd: Simd, $($arg: $type),*) $(-> $out)?;
    };
    (define $module:ident::$code:ident, $name:ident($($arg:ident: $type:ty),*) $(-> $out:ty)?) => {
        fn $name(&self, simd: Simd, $($arg: $type),*) $(-> $out)? {
            dispatch!(simd, simd => $module::$code::<_, R>(simd, $($arg),*))
        }
    };
    (forward $code:path, $name:ident($($arg:ident: $type:ty),*) $(-> $out:ty)?) => {
        fn $name(self, $($arg: $type),*) $(-> $out)? {
            self.loops.$name(self.simd, $($arg),*)
        }
    };
}

/// A lane that runs on SIMD vectors. The `lane` function of each of the [`semirings`](super::semirings)
/// builds one.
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

    fn is_float(self) -> bool {
        matches!(self.operation, Operation::FloatSum | Operation::UpwardSum)
    }
}

impl<T: Element> Lane for VectorLane<T> {
    type Value = T;

    const WIDTH: usize = vector::LINE_BYTES / size_of::<T>();
    /// Deep enough to hide loading and storing a tile, and the traffic to main memory. Wide values take
    /// half, so that their packed columns need no more memory.
    const DEPTH: usize =
        if size_of::<T>() < 8 { vector::MOST_DEPTH } else { vector::MOST_DEPTH / 2 };
    #[allow(clippy::cast_precision_loss, reason = "a size of at most 8")]
    const RELAX_NANOS: f64 = 0.006 * size_of::<T>() as f64;
    const IS_VECTOR: bool = true;
    const IS_WHOLE: bool = true;

    fn name(self) -> &'static str {
        match (self.is_float(), size_of::<T>()) {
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

    #[inline]
    #[allow(clippy::cast_precision_loss, reason = "a size may be rounded")]
    fn to_real(self, value: &T) -> f64 {
        let whole = if *value == self.none { f64::INFINITY } else { Self::whole(value) as f64 };
        value.as_float().filter(|_| self.is_float()).unwrap_or(whole)
    }

    fn above(self, bound: f64) -> T {
        self.none.min(T::above(bound, self.is_float()))
    }

    loops!(forward);

    #[inline(never)]
    fn look_up(self, out: &mut [T], codes: &[u8], table: &[T; CODES], last_code: usize) {
        dispatch!(self.simd, simd => vector::look_up(simd, out, codes, table, last_code));
    }

    #[inline(never)]
    fn transpose(self, out: &mut [T], out_stride: usize, values: &[T], stride: usize, rows: usize) {
        dispatch!(self.simd, simd => vector::transpose(simd, out, out_stride, values, stride, rows));
    }
}

/// The loops of [`Lane`] that depend on the operation.
trait Loops<T>: Sync + std::panic::RefUnwindSafe {
    loops!(declare);
}

impl<T: Element, R: Semiring<Element = T>> Loops<T> for R {
    loops!(define);
}
