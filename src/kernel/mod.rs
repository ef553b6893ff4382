//! Arithmetic on plain slices. This is the only module that names the SIMD crate.
//!
//! A [`Lane`] is a number type with two operations, combining values along a path and choosing the better of
//! two, and with the few loops that the solvers spend their time in. The loops work on *lines*: short runs of
//! values, 128 bytes long in a vector lane. They are written twice: plainly in `lane`, and with SIMD in
//! `vector`. A [`VectorLane`] pairs an integer type with one of the [`semirings`]; floats run in it as their
//! bits.

mod aligned;
pub(crate) mod bit_lines;
mod element;
mod lane;
mod scalar_lanes;
pub(crate) mod scan;
mod semiring;
mod semirings;
mod simd;
mod skip;
pub(crate) mod small;
#[cfg(test)]
mod tests;
mod vector;
mod vector_lane;

pub(crate) use aligned::Aligned;
pub(crate) use lane::{Lane, MOST_TILE_ROWS, SKIP_ROWS, SWEPT_NODE_STEPS};
pub(crate) use scalar_lanes::{CappedSum, CheckedSum, SumBig, SumU128, SumU256, Total};
pub(crate) use semirings::{
    BottleneckU8, BottleneckU16, BottleneckU32, SumF32, SumF64, SumU8, SumU16, SumU32, SumU64,
    UpwardF32, UpwardF64,
};
pub(crate) use simd::Simd;
pub(crate) use vector::LINE_BYTES;
pub(crate) use vector_lane::VectorLane;
