//! Wrappers that make other crates' numbers into weights.

use std::any::{Any, TypeId};
use std::cmp::Ordering;
use std::fmt;
use std::str::FromStr;

use num_traits::{CheckedAdd, Zero};

use super::Weight;
use super::layout::{self, Family, Kind, Layout, Number};
use super::overflow::cmp_by_terms;

/// Makes a [`Weight`] of any num-traits number with a `checked_add`, such as `BigInt`, `Ratio` or
/// `Decimal`.
///
/// Around a primitive integer it follows the same rules, and runs at the same speed, as that integer.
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

/// Evaluates `$found` with `$int` as the primitive integer that `$type` is, or else `$otherwise`.
macro_rules! if_primitive {
    ($type:ty, |$int:ident| $found:expr, $otherwise:expr) => {
        if_primitive!($type, $int, $found, $otherwise; u8 u16 u32 u64 u128 usize i8 i16 i32 i64 i128 isize)
    };
    ($type:ty, $int:ident, $found:expr, $otherwise:expr; $($each:ty)*) => {
        $(if const { size_of::<$type>() == size_of::<$each>() } && TypeId::of::<$type>() == TypeId::of::<$each>() {
            type $int = $each;
            $found
        } else)* {
            $otherwise
        }
    };
}

impl<T> Weight for Checked<T>
where
    T: Zero + CheckedAdd + PartialOrd + Clone + Send + Sync + 'static,
{
    const LAYOUT: Layout<Self> = Layout {
        family: Family::Integer,
        kind: primitive_kind::<T>,
        get: |weight, _| primitive_number(&weight.0).unwrap_or(Number::Signed(0)),
        set: |weight, _, number| set_primitive(&mut weight.0, number),
        ..Layout::CUSTOM
    };

    #[inline]
    fn zero() -> Self {
        Self(T::zero())
    }

    #[inline]
    fn checked_add(&self, other: &Self) -> Option<Self> {
        self.0.checked_add(&other.0).map(Self)
    }

    fn cmp_overflowed_sum(&self, other: &Self, bound: &Self) -> Option<Ordering> {
        if layout::is_custom::<Self>() {
            cmp_by_terms(self, other, bound)
        } else {
            self.partial_cmp(&Self::zero())
        }
    }
}

#[inline(always)]
fn primitive_kind<T: 'static>(part: usize) -> Kind {
    if_primitive!(T, |Int| layout::kind::<Int>(part), Kind::Custom)
}

#[inline(always)]
fn primitive_number<T: 'static>(value: &T) -> Option<Number> {
    if_primitive!(T, |Int| Some(layout::get((value as &dyn Any).downcast_ref::<Int>()?, 0)), None)
}

#[inline(always)]
fn set_primitive<T: 'static>(value: &mut T, number: Number) {
    if_primitive!(
        T,
        |Int| if let Some(value) = (value as &mut dyn Any).downcast_mut::<Int>() {
            layout::set(value, 0, number);
        },
        ()
    );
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
