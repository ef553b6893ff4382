//! The corners of the arithmetic that random graphs seldom reach.

use std::cmp::Ordering;
use std::time::Duration;

use super::Weight;
use super::erased::Weights;
use super::layout::{self, Kind, Number, Parts};
use super::rounding::{PaddingLevel, raised};
use super::scale::Scale;

fn scale_of<W: Weight>(weights: &[W], terms: usize) -> Scale {
    let places = |part: usize| Ok::<_, ()>(weights.places(0..weights.len(), part));
    Scale::new(Parts::of::<W>(), terms, places).unwrap()
}

/// The sum by way of wide counts, if it fits.
fn exact_sum<W: Weight>(weights: &[W]) -> Option<W> {
    let (scale, mut sum) = (scale_of(weights, weights.len()), W::zero());
    let counts = weights.iter().map(|weight| scale.count::<i128>(|part| layout::get(weight, part)));
    scale
        .split(counts.sum::<i128>(), |part, number| layout::set(&mut sum, part, number))
        .then_some(sum)
}

#[test]
fn durations_and_pairs_add_up_and_know_where_they_overflow() {
    let (second, most) = (Duration::from_secs(1), Duration::MAX);
    assert_eq!(Weight::checked_add(&second, &second), Some(2 * second));
    assert_eq!(Weight::checked_add(&most, &second), None);
    assert_eq!(most.cmp_overflowed_sum(&second, &most), Some(Ordering::Greater));

    let (a, b) = ((1_u8, -100_i8), (2, -100));
    let verdicts = [(2, 0), (3, i8::MIN), (4, 0)].map(|bound| a.cmp_overflowed_sum(&b, &bound));
    assert_eq!(verdicts, [Ordering::Greater, Ordering::Less, Ordering::Less].map(Some));
}

#[test]
fn wide_counts_keep_the_unit_of_durations() {
    let ages = Duration::from_secs(u64::MAX / 3);
    assert_eq!(exact_sum(&[ages, ages]), Some(2 * ages));
    assert_eq!(exact_sum(&[ages; 4]), None);
    let leg = (Duration::from_millis(1500), 1_u128 << 90);
    assert_eq!(exact_sum(&[leg, leg]), Some((Duration::from_secs(3), 1 << 91)));
}

#[test]
fn a_dropped_bit_breaks_a_tie_in_rounding() {
    let [half_place, last_kept, dropped] = [-53, -61, -90].map(|power| 2_f64.powi(power));
    assert_eq!(exact_sum(&[1.0, half_place]), Some(1.0));
    assert_eq!(exact_sum(&[1.0, half_place, dropped]), Some(1_f64.next_up()));
    assert_eq!(exact_sum(&[1.0, half_place, last_kept, dropped]), Some(1_f64.next_up()));
}

#[test]
fn units_at_both_ends_of_a_floats_range_are_counted() {
    for unit in [f64::from_bits(1), 2_f64.powi(-600), 2_f64.powi(600), 2_f64.powi(1020)] {
        let scale = scale_of(&[unit, -3.0 * unit], 2);
        assert_eq!(scale.count_weight(&(-3.0 * unit)), -3);
        assert_eq!(scale.weight::<f64>(-2), -2.0 * unit);
    }
}

#[test]
fn a_scale_has_a_place_for_the_weights_that_it_could_have_been_made_for() {
    fn assert_places<W: Weight + std::fmt::Debug>(known: &[W], cases: &[(W, bool)]) {
        let scale = scale_of(known, 8);
        for (weight, has_place) in cases {
            assert_eq!(
                scale.has_place_for(|part| layout::get(weight, part)),
                *has_place,
                "{weight:?}"
            );
        }
    }
    assert_places(
        &[0.25, 6.0],
        &[(7.75, true), (0.0, true), (8.0, false), (0.125, false), (-1.0, false)],
    );
    assert_places(&[-8.0, 48.0], &[(-56.0, true), (16.0, true), (64.0, false), (4.0, false)]);
    let [millis, micros] = [Duration::from_millis, Duration::from_micros];
    assert_places(
        &[millis(100)],
        &[(millis(127), true), (millis(128), false), (micros(1500), false)],
    );
}

#[test]
fn only_a_scale_with_room_past_its_type_may_overflow() {
    assert!(!scale_of(&[(-15_i8, 15_u8)], 4).may_overflow());
    assert!(scale_of(&[(-31_i8, 15_u8)], 8).may_overflow());
    assert!(!scale_of(&[(15_i8, 0_u8)], 4).is_signed());
}

#[test]
fn a_sum_is_compared_with_a_limit_as_its_type_rounds_it() {
    let (a, b) = (0.1_f32, 1e-5);
    let (scale, sum) = (scale_of(&[a, b], 2), a + b);
    assert!(f64::from(a) + f64::from(b) != f64::from(sum));
    let count = scale.count_weight(&a) + scale.count_weight(&b);
    for (count, limit) in [count - 1, count, count + 1]
        .into_iter()
        .flat_map(|count| [sum, sum.next_down()].map(|limit| (count, limit)))
    {
        assert_eq!(scale.exceeds(count, |_| Number::Float(limit.into())), limit < sum);
    }
    // Less than the limit's last place above it.
    let above = scale.count_weight(&sum) + 1;
    assert!(!scale.exceeds(above, |_| Number::Float(sum.into())));
}

#[test]
fn padding_spares_whole_numbers_at_first_and_then_doubles() {
    let kind = Kind::Float { digits: f64::MANTISSA_DIGITS };
    let amounts = |value: f64| {
        let levels = std::iter::successors(Some(PaddingLevel::NONE), |level| Some(level.next()));
        let amount = |level: PaddingLevel| {
            (level.apply(kind, Number::Float(value)).to_f64() - value) / f64::EPSILON
        };
        levels.take(5).map(amount).collect::<Vec<_>>()
    };
    assert_eq!(amounts(-1.0), [0.0, 0.0, 1.0, 2.0, 4.0]);
    assert_eq!(amounts(0.5), [0.0, 0.5, 0.5, 1.0, 2.0]);
    for unpadded in [0.0, f64::MAX, f64::MIN_POSITIVE / 16.0] {
        assert_eq!(amounts(unpadded), [0.0; 5]);
    }
}

#[cfg(feature = "serde")]
#[test]
fn the_tolerance_for_stored_distances_grows_with_the_terms_that_cancel() {
    let tolerance = super::rounding::Tolerance::new(10, [-1e6, 2.0].into_iter());
    let bound = 8.0 * 10.0 * 10.0 * f64::EPSILON * 1e6;
    assert!(
        tolerance.allows(&1.0, &(1.0 + 0.9 * bound))
            && !tolerance.allows(&1.0, &(1.0 + 1.1 * bound))
    );
}

#[cfg(feature = "serde")]
#[test]
fn only_a_type_that_rounds_shows_it() {
    use num_rational::Ratio;
    use rust_decimal::Decimal;

    use super::Checked;
    use super::rounding::Tolerance;

    fn shows_rounding<W: Weight>(sevenths: impl Fn(i64) -> W) -> bool {
        Tolerance::new(10, (1..5).map(&sevenths)).shows_rounding(&sevenths(2), &sevenths(3))
    }
    assert!(shows_rounding(|count| Checked(Decimal::from(count) / Decimal::from(7))));
    assert!(!shows_rounding(|count| Checked(Ratio::new(count, 7))));
}

#[test]
fn a_float_is_raised_unless_its_last_place_is_most_of_it() {
    let raise = |value: f64| raised(layout::kind::<f64>(0), Number::Float(value), 1.0).to_f64();
    let least = f64::MIN_POSITIVE / 8.0;
    assert_eq!([least, 1.0].map(raise), [least.next_up(), 1_f64.next_up()]);
    assert_eq!([least.next_down(), f64::MAX].map(raise), [least.next_down(), f64::MAX]);
}

#[test]
fn each_level_of_padding_stays_within_the_error_that_ties_allow_for() {
    let levels = std::iter::successors(Some(PaddingLevel::NONE), |level| Some(level.next()));
    for level in levels.take(12) {
        let pad = |value: f64| level.apply(layout::kind::<f64>(0), Number::Float(value)).to_f64();
        // The weight itself may be off by ε, before it is raised.
        let error = (pad(1.01) - 1.01) / 1.01 + f64::EPSILON;
        assert!(error <= f64::from(1_u32 << level.error_bits()) * f64::EPSILON);
        assert_eq!(level.keeps_whole_numbers(), pad(3.0) == 3.0);
    }
}

#[test]
#[cfg(feature = "serde")]
fn a_stored_pair_may_be_off_only_from_its_first_float_on() {
    let tolerance = super::rounding::Tolerance::new(4, [(1_u32, 0.1)].into_iter());
    assert!(tolerance.allows(&(2, 0.3), &(2, 0.1 + 0.2)));
    assert!(!tolerance.allows(&(2, 0.3), &(3, 0.3)));
}
