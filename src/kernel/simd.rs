//! The instruction set that the kernels run on.

use fearless_simd::Level;

/// Runs vector code with the token of a [`Simd`]. On x86-64 that is AVX-512, AVX2 or SSE2: a copy for
/// SSE4.2 would add a third to the loops, for processors from before 2013.
macro_rules! dispatch {
    ($simd:expr, $token:ident => $work:expr) => {{
        #[cfg(target_arch = "x86_64")]
        if let Some($token) = $simd.0.as_avx512() {
            fearless_simd::Simd::vectorize($token, #[inline(always)] || $work)
        } else if let Some($token) = $simd.0.as_avx2() {
            fearless_simd::Simd::vectorize($token, #[inline(always)] || $work)
        } else {
            let $token = $simd.0.as_sse2().expect("it is part of x86-64");
            $work
        }
        #[cfg(not(target_arch = "x86_64"))]
        fearless_simd::dispatch!($simd.0, $token => $work)
    }};
}

pub(super) use dispatch;

/// An instruction set that this machine has.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Simd(pub(super) Level);

impl Simd {
    /// The widest one.
    pub(crate) fn detect() -> Self {
        Self(Level::new())
    }

    /// Runs plain loops where the compiler may vectorise them for this instruction set. That reaches
    /// only the code that is inlined into `work`. Each copy adds to the build, so there is one only for
    /// vectors wider than those that every machine has.
    #[inline(always)]
    pub(crate) fn run<T>(self, work: impl FnOnce() -> T) -> T {
        #[cfg(all(any(target_arch = "x86", target_arch = "x86_64"), not(debug_assertions)))]
        if let Some(simd) = self.0.as_avx512() {
            return fearless_simd::Simd::vectorize(simd, work);
        } else if let Some(simd) = self.0.as_avx2() {
            return fearless_simd::Simd::vectorize(simd, work);
        }
        _ = self;
        work()
    }

    /// The name of the instruction set that dispatch really selects.
    pub(crate) fn name(self) -> &'static str {
        use fearless_simd::Simd as _;
        name_of(dispatch!(self, simd => simd.level()))
    }
}

pub(super) fn name_of(level: Level) -> &'static str {
    match level {
        #[cfg(any(target_arch = "x86", target_arch = "x86_64"))]
        Level::Avx512(_) => "AVX-512",
        #[cfg(any(target_arch = "x86", target_arch = "x86_64"))]
        Level::Avx2(_) => "AVX2",
        #[cfg(any(target_arch = "x86", target_arch = "x86_64"))]
        Level::Sse2(_) => "SSE2",
        #[cfg(target_arch = "aarch64")]
        Level::Neon(_) => "NEON",
        #[cfg(all(target_arch = "wasm32", target_feature = "simd128"))]
        Level::WasmSimd128(_) => "SIMD128",
        _ => "scalar",
    }
}
