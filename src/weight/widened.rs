//! [`Widened`], a copy of a pair weight in wider numbers, so that adding its parts cannot fail.

use super::Weight;
use super::layout::{self, Kind, Number, Validity, validity};
use super::wide::Wide;

/// The parts of a weight with at most `PARTS`, most significant first. Those that it lacks are zero.
#[derive(Clone, PartialEq, PartialOrd)]
pub(crate) struct Widened<W, const PARTS: usize> {
    parts: [Part; PARTS],
    weight: std::marker::PhantomData<W>,
}

#[derive(Clone, Copy, PartialEq, PartialOrd)]
enum Part {
    Whole(Wide),
    /// A float part rounds as it does in the weight. It overflows to infinity, which keeps the order.
    Float(f64),
}

impl<W: Weight, const PARTS: usize> Widened<W, PARTS> {
    /// An invalid weight becomes NaN, which compares with nothing.
    pub(crate) fn of(weight: &W) -> Self {
        let is_valid = validity(weight) != Validity::Invalid;
        Self::from_fn(|part| match layout::get(weight, part) {
            Number::Float(value) => Part::Float(if is_valid { value } else { f64::NAN }),
            whole => Part::Whole(Wide::of_number(whole)),
        })
    }

    fn from_fn(value: impl Fn(usize) -> Part) -> Self {
        let part = |part: usize| {
            if layout::parts::<W>().contains(&part) { value(part) } else { Part::Float(0.0) }
        };
        Self { parts: std::array::from_fn(part), weight: std::marker::PhantomData }
    }

    /// The weight, if each part fits.
    pub(crate) fn narrowed(&self) -> Option<W> {
        let mut weight = W::zero();
        for part in layout::parts::<W>() {
            let number = match self.parts[part] {
                Part::Whole(whole) => whole.to_number()?,
                Part::Float(value) => Number::Float(value),
            };
            layout::kind::<W>(part)
                .holds(number)
                .then(|| layout::set(&mut weight, part, number))?;
        }
        Some(weight)
    }
}

impl<W: Weight, const PARTS: usize> Weight for Widened<W, PARTS> {
    fn zero() -> Self {
        Self::of(&W::zero())
    }

    fn checked_add(&self, other: &Self) -> Option<Self> {
        let rounded = |kind: Kind, sum: f64| kind.rounded(Number::Float(sum)).to_f64();
        Some(Self::from_fn(|part| match (self.parts[part], other.parts[part]) {
            (Part::Whole(a), Part::Whole(b)) => Part::Whole(a.plus(b)),
            (Part::Float(a), Part::Float(b)) => {
                Part::Float(rounded(layout::kind::<W>(part), a + b))
            }
            _ => unreachable!("a part has one kind"),
        }))
    }
}
