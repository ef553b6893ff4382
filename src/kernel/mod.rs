//! Arithmetic on plain slices. This is the only module that names the SIMD crate.

pub(crate) mod scan;
mod simd;

pub(crate) use simd::Simd;
