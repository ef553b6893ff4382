//! Reads one float from a text format, as a number or as a word.

use std::fmt;

use serde::de::{self, Error as _, MapAccess, Unexpected, Visitor};

use super::words;

/// With `arbitrary_precision`, `serde_json` presents a number as a map from this key to its digits.
const JSON_NUMBER_KEY: &str = "$serde_json::private::Number";

/// Hands the float that it finds to `visitor`.
pub(super) struct FloatOrWord<V> {
    pub(super) visitor: V,
    pub(super) is_single: bool,
}

#[allow(clippy::cast_precision_loss, reason = "a float was asked for")]
impl<'de, V: Visitor<'de>> Visitor<'de> for FloatOrWord<V> {
    type Value = V::Value;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("a number, \"inf\", \"-inf\" or \"NaN\"")
    }

    fn visit_f64<E: de::Error>(self, value: f64) -> Result<V::Value, E> {
        if !self.is_single {
            return self.visitor.visit_f64(value);
        }
        let single = narrow(value);
        if single.is_finite() != value.is_finite() {
            return Err(E::invalid_value(Unexpected::Float(value), &"an f32"));
        }
        self.visitor.visit_f32(single)
    }

    fn visit_i64<E: de::Error>(self, value: i64) -> Result<V::Value, E> {
        self.visitor.visit_i64(value)
    }

    fn visit_u64<E: de::Error>(self, value: u64) -> Result<V::Value, E> {
        self.visitor.visit_u64(value)
    }

    fn visit_i128<E: de::Error>(self, value: i128) -> Result<V::Value, E> {
        self.visit_f64(value as f64)
    }

    fn visit_u128<E: de::Error>(self, value: u128) -> Result<V::Value, E> {
        self.visit_f64(value as f64)
    }

    fn visit_str<E: de::Error>(self, text: &str) -> Result<V::Value, E> {
        // The key of a JSON object is text even if it is a number.
        let value = words::marked(text).or_else(|| words::bare(text)).or_else(|| finite(text));
        let value = value.ok_or_else(|| E::invalid_value(Unexpected::Str(text), &self))?;
        self.visit_f64(value)
    }

    fn visit_map<A: MapAccess<'de>>(self, mut map: A) -> Result<V::Value, A::Error> {
        if map.next_key::<String>()?.as_deref() != Some(JSON_NUMBER_KEY) {
            return Err(A::Error::invalid_type(Unexpected::Map, &self));
        }
        let value = finite(&map.next_value::<String>()?);
        self.visit_f64(value.ok_or_else(|| A::Error::custom("number out of range"))?)
    }
}

fn finite(digits: &str) -> Option<f64> {
    digits.parse().ok().filter(|value: &f64| value.is_finite())
}

/// The `f32` nearest to the digits that `value` was read from.
#[allow(clippy::cast_possible_truncation, reason = "rounding is the purpose")]
fn narrow(value: f64) -> f32 {
    /// An `f64` halfway between two `f32`s ends in at least this many zero bits.
    const TIE_ZEROS: u32 = f64::MANTISSA_DIGITS - f32::MANTISSA_DIGITS - 1;

    let single = value as f32;
    if f64::from(single) == value || value.to_bits().trailing_zeros() < TIE_ZEROS {
        return single;
    }
    // The `f64` may lie halfway only because it was rounded, as 7.038531e-26 does. Its digits tell
    // which `f32` is nearer.
    format!("{value:e}").parse().unwrap_or(single)
}
