//! Counts, diameter and mean of all distances, gathered one row at a time.

use std::fmt::{self, Display};
use std::str::FromStr;

use gridpaths::{Row, Weight};
use num_bigint::BigInt;
use num_rational::BigRational;
use num_traits::{ToPrimitive, Zero};

/// A number type that `apsp` solves in.
pub trait Length: Weight + Copy + FromStr + Display {
    /// Adds up one row, which for integers it does exactly.
    type Sum: Zero + From<Self>;

    /// The sum of `row` as a fraction.
    fn fraction(sum: Self::Sum, row: &Row<Self>) -> BigRational;

    /// The value without the noise that adding decimals leaves in a float's last digits.
    fn tidy(self) -> Self {
        self
    }
}

impl Length for i32 {
    type Sum = i64;

    fn fraction(sum: i64, _: &Row<Self>) -> BigRational {
        BigInt::from(sum).into()
    }
}

impl Length for i64 {
    type Sum = i128;

    fn fraction(sum: i128, _: &Row<Self>) -> BigRational {
        BigInt::from(sum).into()
    }
}

impl Length for i128 {
    type Sum = BigInt;

    fn fraction(sum: BigInt, _: &Row<Self>) -> BigRational {
        sum.into()
    }
}

impl Length for f64 {
    type Sum = Self;

    fn fraction(sum: Self, row: &Row<Self>) -> BigRational {
        // Finite distances can add up to infinity, and must then be added as fractions.
        BigRational::from_float(sum).unwrap_or_else(|| {
            row.reachable().filter_map(|(_, distance)| BigRational::from_float(distance)).sum()
        })
    }

    fn tidy(self) -> Self {
        let rounded = format!("{self:.14e}").parse().ok().filter(|value: &Self| value.is_finite());
        rounded.filter(|_| self.fract() != 0.0).unwrap_or(self)
    }
}

/// Figures over the ordered pairs of different nodes that have a path.
pub struct Summary<W> {
    nodes: usize,
    pairs: u64,
    diameter: Option<W>,
    /// A fraction, so that the order in which threads deliver their rows cannot change it.
    total: BigRational,
}

impl<W: Length> Summary<W> {
    pub fn new(nodes: usize) -> Self {
        Self { nodes, pairs: 0, diameter: None, total: BigRational::zero() }
    }

    /// The part of the summary that one row contributes.
    pub fn of_row(from: usize, row: &Row<W>) -> Self {
        let start = (0, W::zero(), <W::Sum as Zero>::zero());
        let (count, longest, sum) =
            row.reachable().fold(start, |(count, longest, sum), (_, distance)| {
                (count + 1, larger(longest, distance), sum + distance.into())
            });
        // The plain fold is the fast one, but a result of zero may be the node's own distance.
        let diameter = Some(longest).filter(|&longest| longest > W::zero()).or_else(|| {
            row.reachable()
                .filter(|&(to, _)| to != from)
                .map(|(_, distance)| distance)
                .reduce(larger)
        });
        Self { nodes: 0, pairs: count - 1, diameter, total: W::fraction(sum, row) }
    }

    pub fn merge(&mut self, part: Self) {
        self.pairs += part.pairs;
        self.diameter = self.diameter.into_iter().chain(part.diameter).reduce(larger);
        self.total += part.total;
    }
}

impl<W: Length> Display for Summary<W> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        writeln!(f, "nodes: {}\nreachable pairs: {}", self.nodes, self.pairs)?;
        let Some(diameter) = self.diameter else {
            return writeln!(f, "diameter: none\nmean distance: none");
        };
        let mean = (&self.total / BigInt::from(self.pairs)).to_f64().ok_or(fmt::Error)?;
        writeln!(f, "diameter: {}\nmean distance: {}", diameter.tidy(), ten_digits(mean))
    }
}

fn larger<W: Length>(a: W, b: W) -> W {
    if b > a { b } else { a }
}

/// Ten significant digits, with an exponent only where they would not reach the decimal point.
fn ten_digits(value: f64) -> String {
    let scientific = format!("{value:.9e}");
    let exponent = scientific.split_once('e').and_then(|(_, exponent)| exponent.parse::<i8>().ok());
    match exponent.filter(|exponent| (-5..10).contains(exponent)) {
        Some(exponent) => format!("{value:.*}", usize::from(exponent.abs_diff(9))),
        None => scientific,
    }
}
