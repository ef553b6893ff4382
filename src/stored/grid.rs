//! A [`Grid`] is stored as its size and its cells, row by row.

use serde::de::Error as _;
use serde::{Deserialize, Deserializer, Serialize, Serializer};

use super::load::Lossless;
use super::save::Placed;
use super::{Items, Sequence, Version};
use crate::Grid;

#[derive(Serialize, Deserialize)]
#[serde(rename = "Grid", deny_unknown_fields)]
struct GridForm<Cells> {
    version: Version,
    rows: usize,
    cols: usize,
    cells: Cells,
}

impl<T: Serialize> Serialize for Grid<T> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let (rows, cols) = (self.rows(), self.cols());
        let saved =
            |(at, cell)| Placed(cell, move || format!("cell ({}, {})", at / cols, at % cols));
        let cells = Sequence(|| self.as_slice().iter().enumerate().map(saved));
        GridForm { version: Version(1), rows, cols, cells }.serialize(serializer)
    }
}

impl<'de, T: Deserialize<'de>> Deserialize<'de> for Grid<T> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let form = GridForm::<Lossless<Items<T>>>::deserialize(deserializer)?;
        let Lossless(Items(cells)) = form.cells;
        Self::from_vec(form.rows, form.cols, cells).map_err(D::Error::custom)
    }
}
