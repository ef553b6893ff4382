//! Every vector loop against its plain definition, on every instruction set.

use std::fmt::Debug;
use std::ops::Range;

use fearless_simd::Level;
use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed, TestRunner};

use super::element::Element;
use super::semiring::Semiring;
use super::simd::{dispatch, name_of};
use super::vector::tiled_product;
use super::*;
use crate::support::lists::{Lists, id};

impl Simd {
    /// Every instruction set of this machine, each checked to be the one that runs.
    pub(crate) fn all() -> Vec<Self> {
        let best = Level::new();
        #[cfg(any(target_arch = "x86", target_arch = "x86_64"))]
        let levels = [
            best.as_sse2().map(Level::Sse2),
            best.as_avx2().map(Level::Avx2),
            best.as_avx512().map(Level::Avx512),
        ];
        #[cfg(not(any(target_arch = "x86", target_arch = "x86_64")))]
        let levels = [Some(best)];
        let all: Vec<Self> = levels.into_iter().flatten().map(Self).collect();
        for simd in &all {
            assert_eq!(
                simd.name(),
                name_of(simd.0),
                "a `target-cpu` flag hides this level from the tests"
            );
        }
        all
    }
}

/// A lane's operations with the loops that `Lane` provides. A `SIGNED` one compares as floats.
#[derive(Clone, Copy)]
struct Plain<L, const SIGNED: bool>(L);

impl<L: Lane<Value: Element>, const SIGNED: bool> Lane for Plain<L, SIGNED> {
    type Value = L::Value;

    const WIDTH: usize = L::WIDTH;
    const DEPTH: usize = L::DEPTH;
    const RELAX_NANOS: f64 = L::RELAX_NANOS;

    fn none(self) -> L::Value {
        self.0.none()
    }

    fn unit(self) -> L::Value {
        self.0.unit()
    }

    fn combine(self, a: &L::Value, b: &L::Value) -> L::Value {
        Lane::combine(self.0, a, b)
    }

    fn is_better(a: &L::Value, b: &L::Value) -> bool {
        if SIGNED { a.as_float() < b.as_float() } else { a < b }
    }

    fn sweep(
        self,
        lines: &mut [Self::Value],
        edges: &Lists<Self::Value>,
        nodes: Range<usize>,
        is_backward: bool,
        is_dirty: &mut [bool],
    ) -> usize {
        let mut steps = 0;
        for turn in 0..nodes.len() {
            let from = if is_backward { nodes.end - 1 - turn } else { nodes.start + turn };
            if std::mem::take(&mut is_dirty[from]) {
                for (to, value) in edges.get(from) {
                    for slot in 0..Self::WIDTH {
                        let offer = self.combine(value, &lines[from * Self::WIDTH + slot]);
                        let held = &mut lines[*to as usize * Self::WIDTH + slot];
                        is_dirty[*to as usize] |= Self::is_better(&offer, held);
                        self.keep_better(held, offer);
                    }
                }
                steps += SWEPT_NODE_STEPS + edges.get(from).len();
            }
        }
        steps
    }
}

/// `slack` gives the most that a product may hold where the plain one holds its argument.
fn check<const SIGNED: bool, R: Semiring<Element = V>, V: Element + Debug>(
    semiring: &'static R,
    values: impl Strategy<Value = V>,
    slack: fn(V) -> V,
) {
    let lane_at = |simd| VectorLane::new(semiring, simd);
    let config = Config {
        cases: if cfg!(debug_assertions) { 2 } else { 6 },
        rng_seed: RngSeed::Fixed(1),
        failure_persistence: None,
        ..Config::default()
    };
    let palette = prop::collection::vec(prop_oneof![3 => values, 1 => Just(R::NONE)], 61);
    let result =
        TestRunner::new(config).run(&(palette, 1..=VectorLane::<V>::DEPTH), |(palette, depth)| {
            let fill = |len: usize, seed: usize| {
                (0..len).map(|at| palette[(at * seed + at / 61) % 61]).collect::<Vec<V>>()
            };
            for simd in Simd::all() {
                check_product::<SIGNED, R, V>(lane_at(simd), simd, depth, &fill, slack);
                check_lists::<SIGNED, _>(lane_at(simd), &fill);
                check_layout::<SIGNED, _>(lane_at(simd), &fill);
            }
            Ok(())
        });
    result.unwrap();
}

fn check_product<const SIGNED: bool, R: Semiring<Element = V>, V: Element + Debug>(
    lane: VectorLane<V>,
    simd: Simd,
    depth: usize,
    fill: &impl Fn(usize, usize) -> Vec<V>,
    slack: fn(V) -> V,
) {
    let width = VectorLane::<V>::WIDTH;
    let (mut left, right) = (fill(2 * VectorLane::<V>::BAND_LEN, 3), fill(depth * width, 5));
    left.chunks_exact_mut(VectorLane::<V>::BAND_LEN).for_each(|band| lane.find_floors(band, depth));
    let [mut expected, mut native, mut tall] =
        [(); 3].map(|()| fill((width + MOST_TILE_ROWS) * width, 7));
    let mut skipping = native.clone();
    Plain::<_, SIGNED>(lane).product(&mut expected, &left, &right, false);
    lane.product(&mut native, &left, &right, false);
    // A second time, when most steps have nothing left to give.
    for _ in 0..2 {
        lane.product(&mut skipping, &left, &right, true);
    }
    let mut twice = native.clone();
    lane.product(&mut twice, &left, &right, false);
    assert_eq!(skipping, twice);
    // The tile of AVX-512, so that a machine without it still checks the shape.
    dispatch!(simd, simd => tiled_product::<_, R, 8, 2>(simd, &mut tall, &left, &right, false));
    assert_eq!(native, tall);
    for (found, expected) in tall.into_iter().zip(expected) {
        assert!(
            [expected, slack(expected)].contains(&found),
            "{found:?} is not {expected:?} on {}",
            simd.name()
        );
    }
}

fn check_lists<const SIGNED: bool, L: Lane<Value: Element + Debug>>(
    lane: L,
    fill: &impl Fn(usize, usize) -> Vec<L::Value>,
) {
    fn run<L: Lane<Value: Copy>>(
        lane: L,
        mut lines: Vec<L::Value>,
        terms: &Lists<L::Value>,
    ) -> [Vec<L::Value>; 2] {
        let mut gathered = lines.clone();
        lane.gather(&mut gathered, terms, &lines);
        lane.push(&mut lines, 5, terms.get(4));
        lane.pull(&mut lines, &[2, 3, 4], terms, 2, &[true, true, true, false, true]);
        [gathered, lines]
    }
    let mut terms = Lists::new();
    for count in 0..5 {
        terms.push((0..id(count)).zip(fill(count, 11 + count))).unwrap();
    }
    let lines = fill(6 * L::WIDTH, 13);
    for is_backward in [false, true].into_iter().filter(|_| !SIGNED) {
        let [mut ours, mut plain] =
            [(); 2].map(|()| (lines.clone(), [false, true, true, false, true]));
        assert_eq!(
            lane.sweep(&mut ours.0, &terms, 1..5, is_backward, &mut ours.1),
            Plain::<_, SIGNED>(lane).sweep(&mut plain.0, &terms, 1..5, is_backward, &mut plain.1)
        );
        assert_eq!(ours, plain);
    }
    let table = fill(bit_lines::CODES, 19).try_into().unwrap();
    for last_code in [15, 16, 255] {
        let codes: Vec<u8> = (0..=last_code).rev().cycle().take(lines.len()).collect();
        let mut found = lines.clone();
        lane.look_up(&mut found, &codes, &table, last_code.into());
        assert!(found.iter().eq(codes.iter().map(|&code| &table[usize::from(code)])));
    }
    assert_eq!(run(lane, lines.clone(), &terms), run(Plain::<_, SIGNED>(lane), lines, &terms));
}

fn check_layout<const SIGNED: bool, L: Lane<Value: Element + Debug>>(
    lane: L,
    fill: &impl Fn(usize, usize) -> Vec<L::Value>,
) {
    fn run<L: Lane<Value: Copy>>(lane: L, square: &[L::Value]) -> (Vec<L::Value>, Vec<u64>) {
        let mut out = square.to_vec();
        lane.transpose(&mut out, L::WIDTH + 1, square, L::WIDTH + 3, L::WIDTH);
        let mut marks = vec![u64::MAX; crate::support::bits::words_for(3 * L::WIDTH)];
        lane.mark_better(&mut marks, &square[..3 * L::WIDTH], &square[1]);
        (out, marks)
    }
    let square = fill(L::WIDTH * (L::WIDTH + 3), 17);
    assert!(run(lane, &square) == run(Plain::<_, SIGNED>(lane), &square));
}

#[test]
fn whole_sums() {
    check::<false, _, _>(&SumU8, any::<u8>(), |same| same);
    check::<false, _, _>(&SumU16, any::<u16>(), |same| same);
    check::<false, _, _>(&SumU32, 0..SumU32::NONE, |same| same);
    check::<false, _, _>(&SumU64, prop_oneof![0..9_u64, 0..SumU64::NONE], |same| same);
}

/// Audio and game hosts set this mode on their threads.
#[test]
#[cfg(any(target_arch = "x86_64", target_arch = "aarch64"))]
fn whole_sums_where_subnormal_floats_are_flushed() {
    no_denormals::no_denormals(|| {
        assert_eq!(
            (std::hint::black_box(f64::from_bits(9)) * std::hint::black_box(2.0)).to_bits(),
            0
        );
        whole_sums();
    });
}

#[test]
fn float_sums() {
    use prop::num::{f32, f64};
    check::<false, _, _>(
        &SumF32,
        prop_oneof![0.0..1.0_f32, f32::POSITIVE | f32::NORMAL | f32::SUBNORMAL]
            .prop_map(f32::to_bits),
        |same| same,
    );
    check::<false, _, _>(
        &SumF64,
        prop_oneof![0.0..1.0_f64, f64::POSITIVE | f64::NORMAL | f64::SUBNORMAL]
            .prop_map(f64::to_bits),
        |same| same,
    );
}

#[test]
fn upward_sums() {
    let singles = prop_oneof![-1.0..1.0_f32, -1e9..1e9_f32].prop_map(f32::to_bits);
    check::<true, _, _>(&UpwardF32, singles, |bits| f32::from_bits(bits).next_up().to_bits());
    let doubles = prop_oneof![-1.0..1.0_f64, -1e20..1e20_f64].prop_map(f64::to_bits);
    check::<true, _, _>(&UpwardF64, doubles, |bits| f64::from_bits(bits).next_up().to_bits());
}

#[test]
fn bottlenecks() {
    check::<false, _, _>(&BottleneckU8, any::<u8>(), |same| same);
    check::<false, _, _>(&BottleneckU16, any::<u16>(), |same| same);
    check::<false, _, _>(&BottleneckU32, any::<u32>(), |same| same);
}

#[test]
#[cfg(target_arch = "aarch64")]
fn arm_runs_on_neon() {
    assert_eq!(Simd::detect().name(), "NEON");
}
