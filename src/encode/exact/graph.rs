//! [`ExactGraph`], a view of a graph's weights as plain numbers, from which exact counts are made.

use std::cmp::Ordering;

use crate::Error;
use crate::encode::edge_values::{BySlot, EdgeValues, ErasedGraph};
use crate::graph::Shape;
use crate::support::memory;
use crate::support::progress::Progress;
use crate::weight::layout::{Number, Parts};
use crate::weight::scale::{Count, Places, Scale};

/// Gives the number in a slot and part.
type NumberAt<'a> = dyn Fn(usize, usize) -> Number + Sync + 'a;

/// A graph whose weights are read through a closure, one number at a time, so that they can be padded as they
/// are read.
#[derive(Clone, Copy)]
pub(crate) struct ExactGraph<'a> {
    pub(super) shape: Shape<'a>,
    pub(super) parts: Parts,
    pub(super) numbers: &'a NumberAt<'a>,
}

impl ErasedGraph<'_> {
    pub(in crate::encode) fn exactly<T>(self, read: impl FnOnce(ExactGraph<'_>) -> T) -> T {
        let numbers = &|slot: usize, part: usize| self.weights.number(slot, part);
        read(ExactGraph { shape: self.shape, parts: self.parts, numbers })
    }
}

impl ExactGraph<'_> {
    pub(super) fn number(self, slot: usize, part: usize) -> Number {
        (self.numbers)(slot, part)
    }

    /// The lightest edge for each step around a cycle.
    pub(super) fn slots_around(self, cycle: &[usize]) -> Result<Vec<usize>, Error> {
        let by_weight = |&a: &usize, &b: &usize| {
            let parts = 0..self.parts.count;
            let orders = parts.map(|part| self.number(a, part).compare(self.number(b, part)));
            orders.fold(Ordering::Equal, Ordering::then)
        };
        let slots = BySlot { shape: self.shape, value: |slot: usize| slot };
        memory::collect(slots.around(cycle, |a, b| by_weight(a, b).is_lt()))
    }

    /// How the exact sum of one part of some slots compares with zero.
    pub(super) fn sign_of_sum(self, slots: &[usize], part: usize) -> Ordering {
        let terms = slots.iter().map(|&slot| self.number(slot, part));
        Scale::sign_of_sum(self.parts, part, terms)
    }

    pub(super) fn scale(self, progress: &Progress<'_>) -> Result<Scale, Error> {
        Scale::new(self.parts, self.shape.node_count(), |part| {
            let places = |slot: usize| Places::of(self.parts.kind(part), self.number(slot, part));
            let include = |all: Places, _, _, one: Places| all.union(one);
            let source = BySlot { shape: self.shape, value: places };
            source.summarise(progress, Places::EMPTY, include, Places::union)
        })
    }

    pub(super) fn counts<N: Count>(self, scale: &Scale) -> impl EdgeValues<N> {
        BySlot {
            shape: self.shape,
            value: move |slot: usize| scale.count(|part| self.number(slot, part)),
        }
    }
}
