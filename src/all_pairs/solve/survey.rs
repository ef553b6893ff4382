//! What one pass over the edges tells about their weights.

use crate::graph::Adjacency;
use crate::support::progress::Progress;
use crate::{Error, Weight};

/// The least and greatest of some number over all edges. With no edges, the least is the greater.
#[derive(Clone, Copy)]
pub(crate) struct Extremes<T> {
    pub(crate) least: T,
    pub(crate) greatest: T,
}

impl<T: num_traits::Bounded + PartialOrd + Copy + Send + Sync> Extremes<T> {
    pub(crate) fn of<W: Weight>(
        graph: Adjacency<'_, W>,
        progress: &Progress<'_>,
        number: impl Fn(usize, usize, &W) -> T + Sync,
    ) -> Result<Self, Error> {
        graph.summarise(
            progress,
            Self::empty(),
            |all, from, to, weight| all.with(number(from, to, weight)),
            Self::union,
        )
    }

    fn empty() -> Self {
        Self { least: T::max_value(), greatest: T::min_value() }
    }

    #[inline]
    fn with(self, number: T) -> Self {
        self.union(Self { least: number, greatest: number })
    }

    #[inline]
    fn union(self, other: Self) -> Self {
        Self {
            least: if other.least < self.least { other.least } else { self.least },
            greatest: if other.greatest > self.greatest { other.greatest } else { self.greatest },
        }
    }

    pub(crate) fn map<U>(self, convert: impl Fn(T) -> U) -> Extremes<U> {
        Extremes { least: convert(self.least), greatest: convert(self.greatest) }
    }
}

#[derive(Clone, Copy)]
pub(crate) struct FloatSurvey {
    pub(crate) extremes: Extremes<f64>,
    pub(crate) are_whole: bool,
}

impl FloatSurvey {
    pub(crate) fn of<W: Weight>(
        graph: Adjacency<'_, W>,
        progress: &Progress<'_>,
    ) -> Result<Self, Error> {
        let note = |all: Self, _, _, weight: &W| Self {
            extremes: all.extremes.with(W::as_f64(weight)),
            are_whole: all.are_whole && W::of_i64(W::as_i64(weight)) == *weight,
        };
        let merge = |a: Self, b: Self| Self {
            extremes: a.extremes.union(b.extremes),
            are_whole: a.are_whole && b.are_whole,
        };
        graph.summarise(
            progress,
            Self { extremes: Extremes::empty(), are_whole: true },
            note,
            merge,
        )
    }
}
