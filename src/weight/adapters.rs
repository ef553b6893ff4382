//! Wrappers that make other crates' numbers into weights.

use std::any::TypeId;
use std::cmp::Ordering;
use std::fmt;
use std::str::FromStr;

use num_traits::{CheckedAdd, Zero};

use super::{Weight, cmp_by_terms};

/// Makes a [`Weight`] of any exact num-traits number, such as `BigInt`, `Ratio` or `Decimal`.
///
/// Its `checked_add` must be exact. That of `rust_decimal` rounds a sum of over 28 digits without
/// saying so, so round quotients such as 2/3 to fewer places first.
///
/// ```
/// use gridpaths::{Checked, Graph};
/// use num_rational::Ratio;
///
/// let [third, sixth] = [3, 6].map(|parts| Checked(Ratio::new(1, parts)));
/// let paths = Graph::from_edges(3, [(0, 1, third), (1, 2, sixth)])?.floyd_warshall()?;
/// assert_eq!(paths.distance(0, 2), Some(Checked(Ratio::new(1, 2))));
/// # Ok::<(), gridpaths::Error>(())
/// ```
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize), serde(transparent))]
pub struct Checked<T>(pub T);

impl<T> Weight for Checked<T>
where
    T: Zero + CheckedAdd + PartialOrd + Clone + Send + Sync + 'static,
{
    #[inline]
    fn zero() -> Self {
        Self(T::zero())
    }

    #[inline]
    fn checked_add(&self, other: &Self) -> Option<Self> {
        self.0.checked_add(&other.0).map(Self)
    }

    fn cmp_overflowed_sum(&self, other: &Self, bound: &Self) -> Option<Ordering> {
        if is_primitive_integer::<T>() {
            self.partial_cmp(&Self::zero())
        } else {
            cmp_by_terms(self, other, bound)
        }
    }
}

fn is_primitive_integer<T: 'static>() -> bool {
    macro_rules! is_any {
        ($($int:ty),*) => { [$(TypeId::of::<$int>()),*].contains(&TypeId::of::<T>()) };
    }
    is_any!(u8, u16, u32, u64, u128, usize, i8, i16, i32, i64, i128, isize)
}

/// Makes a [`Weight`] of a num-traits float that wraps an `f32` or `f64`, such as `OrderedFloat`.
///
/// It follows the same rules, and runs at the same speed, as the float inside.
///
/// ```
/// use gridpaths::{Floating, Graph};
/// use ordered_float::OrderedFloat;
///
/// let km = |value: f64| Floating(OrderedFloat(value));
/// let paths = Graph::from_edges(3, [(0, 1, km(1.5)), (1, 2, km(0.25))])?.floyd_warshall()?;
/// assert_eq!(paths.distance(0, 2), Some(km(1.75)));
/// # Ok::<(), gridpaths::Error>(())
/// ```
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize), serde(transparent))]
pub struct Floating<T>(pub T);

/// An adapter prints and parses as the number inside.
macro_rules! transparent_text {
    ($($adapter:ident),*) => {$(
        impl<T: fmt::Display> fmt::Display for $adapter<T> {
            fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
                self.0.fmt(f)
            }
        }

        impl<T: FromStr> FromStr for $adapter<T> {
            type Err = T::Err;

            fn from_str(text: &str) -> Result<Self, T::Err> {
                text.parse().map(Self)
            }
        }
    )*};
}

transparent_text!(Checked, Floating);
