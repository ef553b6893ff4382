//! What a weight is: the trait, its built-in implementations, and its arithmetic.
//!
//! [`layout`] is the only module that looks inside a weight, and [`erased`] hides the weight's type from the
//! solvers. [`scale`], [`wide`] and [`widened`] make sums exact. [`rounding`] controls the sums that are not
//! exact, and [`overflow`] decides whether a sum that does not fit matters.

mod adapters;
mod builtin;
pub(crate) mod erased;
pub(crate) mod layout;
pub(crate) mod overflow;
pub(crate) mod rounding;
pub(crate) mod scale;
#[cfg(test)]
mod tests;
pub(crate) mod wide;
pub(crate) mod widened;

use std::cmp::Ordering;

pub use adapters::{Checked, Floating};
pub use layout::Layout;

/// A value that can be added up along a path and compared.
///
/// | Type | How to use it |
/// |---|---|
/// | Primitive integers and floats, `Duration` | as it is |
/// | `(A, B)`, compared by `A` and then by `B` | as it is |
/// | `struct Km(f64)`, around any of these | with [`newtype_weight!`](crate::newtype_weight) |
/// | `BigInt`, `Ratio`, `Decimal` | wrapped in [`Checked`] |
/// | `OrderedFloat` | wrapped in [`Floating`] |
///
/// Any other type needs two methods, [`zero`](Self::zero) and [`checked_add`](Self::checked_add). It is then
/// added one value at a time, without SIMD. Up to rounding, its addition must be associative and commutative,
/// and must keep the order: `a < b` implies `a + c < b + c`.
///
/// With such a type, a cycle counts as negative if its sum is negative from every starting edge. Float
/// addition makes even `0.3, -0.1, -0.2` negative in that sense. So to wrap a float, use
/// [`newtype_weight!`](crate::newtype_weight), which treats a cycle that is negative by rounding alone as
/// zero.
///
/// ```
/// use gridpaths::{Graph, Weight};
///
/// /// The fewest ferries, and of those routes the shortest.
/// #[derive(Clone, Debug, PartialEq, PartialOrd)]
/// struct Trip {
///     ferries: u8,
///     km: u32,
/// }
///
/// impl Weight for Trip {
///     fn zero() -> Self {
///         Trip { ferries: 0, km: 0 }
///     }
///     fn checked_add(&self, other: &Self) -> Option<Self> {
///         let ferries = self.ferries.checked_add(other.ferries)?;
///         Some(Trip { ferries, km: self.km.checked_add(other.km)? })
///     }
/// }
///
/// let (ferry, road) = (Trip { ferries: 1, km: 5 }, Trip { ferries: 0, km: 40 });
/// let coast = Graph::from_edges(3, [(0, 2, ferry), (0, 1, road.clone()), (1, 2, road)])?;
/// assert_eq!(coast.floyd_warshall()?.distance(0, 2), Some(Trip { ferries: 0, km: 80 }));
/// # Ok::<(), gridpaths::Error>(())
/// ```
pub trait Weight: Clone + PartialOrd + Send + Sync + 'static {
    /// The weight of a path with no edges.
    fn zero() -> Self;

    /// The sum, or `None` if the type cannot hold it.
    fn checked_add(&self, other: &Self) -> Option<Self>;

    /// How a sum that the type cannot hold compares with `bound`, or `None` if that is unknown.
    ///
    /// A sum that overflows can be ignored only if it is known to be no less than a `bound`, such as the
    /// best distance so far. The default assumes nothing about why the sum overflowed (a fraction's
    /// denominator can overflow while its value is small). So it decides only when one term alone reaches
    /// `bound`, and the other moves the sum further the same way. If your type overflows only at the two ends
    /// of its range, return `self.partial_cmp(&Self::zero())`.
    fn cmp_overflowed_sum(&self, other: &Self, bound: &Self) -> Option<Ordering> {
        overflow::cmp_by_terms(self, other, bound)
    }

    /// The built-in numbers that the weight is made of. It is not part of the public API.
    #[doc(hidden)]
    const LAYOUT: Layout<Self> = Layout::CUSTOM;
}

/// Makes a [`Weight`] of a tuple struct around another weight.
///
/// The new type has the results, the errors and the speed of the one inside. It must derive `Clone`,
/// `PartialEq` and `PartialOrd`, so that it also has the same order.
///
/// ```
/// use gridpaths::{Graph, newtype_weight};
///
/// #[derive(Clone, Copy, Debug, PartialEq, PartialOrd)]
/// struct Cents(i32);
/// newtype_weight!(Cents, i32);
///
/// let fares = Graph::from_edges(3, [(0, 1, Cents(250)), (1, 2, Cents(120))])?;
/// assert_eq!(fares.floyd_warshall()?.distance(0, 2), Some(Cents(370)));
/// # Ok::<(), gridpaths::Error>(())
/// ```
#[macro_export]
macro_rules! newtype_weight {
    ($newtype:ty, $inner:ty $(,)?) => {
        impl $crate::Weight for $newtype {
            const LAYOUT: $crate::__private::Layout<Self> = <$inner as $crate::Weight>::LAYOUT
                .wrapped(
                    |weight, part| <$inner as $crate::Weight>::LAYOUT.get(&weight.0, part),
                    |weight, part, number| {
                        <$inner as $crate::Weight>::LAYOUT.set(&mut weight.0, part, number);
                    },
                );

            #[inline]
            fn zero() -> Self {
                Self(<$inner as $crate::Weight>::zero())
            }

            #[inline]
            fn checked_add(&self, other: &Self) -> ::core::option::Option<Self> {
                <$inner as $crate::Weight>::checked_add(&self.0, &other.0).map(Self)
            }

            #[inline]
            fn cmp_overflowed_sum(
                &self,
                other: &Self,
                bound: &Self,
            ) -> ::core::option::Option<::core::cmp::Ordering> {
                <$inner as $crate::Weight>::cmp_overflowed_sum(&self.0, &other.0, &bound.0)
            }
        }
    };
}
