//! A [`Grid`] is stored as its size and its cells, row by row.

use std::any::{Any, TypeId};
use std::fmt;

use serde::de::{self, Error as _, IntoDeserializer, Unexpected, Visitor};
use serde::{Deserialize, Deserializer, Serialize, Serializer};

use super::{Sequence, Version};
use crate::Grid;

#[derive(Serialize, Deserialize)]
#[serde(rename = "Grid", deny_unknown_fields)]
struct Form<Cells> {
    version: Version,
    rows: usize,
    cols: usize,
    cells: Cells,
}

impl<T: Serialize + 'static> Serialize for Grid<T> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let (rows, cols) = (self.rows(), self.cols());
        let cells = Sequence { len: rows * cols, items: || self.as_slice().iter().map(Cell) };
        Form { version: Version, rows, cols, cells }.serialize(serializer)
    }
}

impl<'de, T: Deserialize<'de> + 'static> Deserialize<'de> for Grid<T> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let form = Form::<Vec<Cell<T>>>::deserialize(deserializer)?;
        let cells: Vec<T> = form.cells.into_iter().map(|cell| cell.0).collect();
        Self::from_vec(form.rows, form.cols, cells).map_err(D::Error::custom)
    }
}

/// Spells a float that is not finite as a word in text formats. An infinite cell is a wall, and
/// JSON would write it as a `null` that does not load.
struct Cell<T>(T);

impl<T: Serialize + 'static> Serialize for Cell<&T> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let cell: &dyn Any = self.0;
        let float = cell.downcast_ref::<f32>().map(|&value| f64::from(value));
        match float.or_else(|| cell.downcast_ref().copied()) {
            Some(value) if !value.is_finite() && serializer.is_human_readable() => {
                serializer.collect_str(&value)
            }
            _ => self.0.serialize(serializer),
        }
    }
}

impl<'de, T: Deserialize<'de> + 'static> Deserialize<'de> for Cell<T> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let is_single = TypeId::of::<T>() == TypeId::of::<f32>();
        let is_float = is_single || TypeId::of::<T>() == TypeId::of::<f64>();
        if !(is_float && deserializer.is_human_readable()) {
            return T::deserialize(deserializer).map(Self);
        }
        let value = deserializer.deserialize_any(FloatOrWord)?;
        if !is_single {
            return T::deserialize(value.into_deserializer()).map(Self);
        }
        // Going back through the digits avoids rounding twice, which changes 7.038531e-26.
        let single: f32 = format!("{value:e}").parse().map_err(D::Error::custom)?;
        if single.is_finite() != value.is_finite() {
            return Err(D::Error::invalid_value(Unexpected::Float(value), &"an f32"));
        }
        T::deserialize(single.into_deserializer()).map(Self)
    }
}

struct FloatOrWord;

#[allow(clippy::cast_precision_loss, reason = "the cell is a float")]
impl Visitor<'_> for FloatOrWord {
    type Value = f64;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("a number, \"inf\", \"-inf\" or \"NaN\"")
    }

    fn visit_f64<E: de::Error>(self, value: f64) -> Result<f64, E> {
        Ok(value)
    }

    fn visit_i64<E: de::Error>(self, value: i64) -> Result<f64, E> {
        Ok(value as f64)
    }

    fn visit_u64<E: de::Error>(self, value: u64) -> Result<f64, E> {
        Ok(value as f64)
    }

    fn visit_str<E: de::Error>(self, word: &str) -> Result<f64, E> {
        match word {
            "inf" => Ok(f64::INFINITY),
            "-inf" => Ok(f64::NEG_INFINITY),
            "NaN" => Ok(f64::NAN),
            _ => Err(E::invalid_value(Unexpected::Str(word), &self)),
        }
    }
}
