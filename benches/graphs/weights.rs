//! Weight types other than the bare primitives.

use std::time::Duration;

use gridpaths::{Checked, Floating, Weight, newtype_weight};
use ordered_float::OrderedFloat;

use crate::all_pairs::{LARGE, with_fractions};
use crate::inputs::{Input, complete};
use crate::race::Race;
use crate::rivals::textbook;

const NODES: usize = 1024;

#[derive(Clone, PartialEq, PartialOrd)]
struct Cents(i64);
newtype_weight!(Cents, i64);

#[derive(Clone, PartialEq, PartialOrd)]
struct Km(f64);
newtype_weight!(Km, f64);

/// It shows the solver nothing but its addition.
#[derive(Clone, PartialEq, PartialOrd)]
struct Custom(i64);

impl Weight for Custom {
    fn zero() -> Self {
        Self(0)
    }

    fn checked_add(&self, other: &Self) -> Option<Self> {
        self.0.checked_add(other.0).map(Self)
    }
}

fn against_bare<B: Weight, W: Weight>(
    race: &mut Race,
    name: &str,
    bare: &Input<B>,
    wrap: impl Fn(B) -> W,
) {
    let case = &format!("weights {NODES}, {name}");
    if race.wants(case) {
        let (ours, graph) = (bare.map(|_, _, weight| wrap(weight.clone())).graph(), bare.graph());
        race.duel(
            case,
            || ours.floyd_warshall(),
            std::any::type_name::<B>(),
            || graph.floyd_warshall(),
        );
    }
}

pub fn wrapped(race: &mut Race) {
    let input = complete(NODES, LARGE);
    let (whole, fractions) = (input.map(|_, _, &weight| i64::from(weight)), with_fractions(&input));
    against_bare(race, "newtype of i64", &whole, Cents);
    against_bare(race, "Checked<i64>", &whole, Checked);
    against_bare(race, "newtype of f64", &fractions, Km);
    against_bare(race, "Floating<OrderedFloat<f64>>", &fractions, |km| Floating(OrderedFloat(km)));
}

pub fn compound(race: &mut Race) {
    for (range, weights) in [("from 100000", LARGE), ("below 100", 1..100)] {
        let input = complete(NODES, weights);
        let millis = |count: i32| Duration::from_millis(count as u64);
        against_bare(race, &format!("Duration, ms {range}"), &input, millis);
        against_bare(race, &format!("(km {range}, legs)"), &input, |km| (km, 1_u32));
    }
    let nanos = |count: i32| Duration::from_nanos(count as u64 * 1_000_003);
    against_bare(race, "Duration, odd ns", &complete(NODES, LARGE), nanos);
}

pub fn custom(race: &mut Race) {
    let case = "weights 512, custom i64";
    if race.wants(case) {
        let input = complete(512, LARGE).map(|_, _, &weight| i64::from(weight));
        let graph = input.map(|_, _, &weight| Custom(weight)).graph();
        race.duel(case, || graph.floyd_warshall(), "textbook loop", textbook(&input, i64::MAX / 2));
    }
}
