//! The stored forms of the crate's types, for serde. `docs/file-formats.md` describes them.
//!
//! Each form is one private struct that serves both directions: it borrows when saving and owns
//! when loading. Loading goes through a validating constructor.

mod graph;
mod grid;
mod paths;

use serde::de::Error as _;
use serde::ser::SerializeSeq;
use serde::{Deserialize, Deserializer, Serialize, Serializer};

/// The first field of every form. It loads only if it is the current one.
struct Version;

impl Version {
    const CURRENT: u32 = 1;
}

impl Serialize for Version {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        Self::CURRENT.serialize(serializer)
    }
}

impl<'de> Deserialize<'de> for Version {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        match u32::deserialize(deserializer)? {
            Self::CURRENT => Ok(Self),
            found => Err(D::Error::custom(format_args!(
                "the data has format version {found}, but this gridpaths reads version {}",
                Self::CURRENT
            ))),
        }
    }
}

/// Saves the items of an iterator without a copy. Binary formats need the length in advance.
struct Sequence<F> {
    len: usize,
    items: F,
}

impl<F: Fn() -> I, I: Iterator<Item: Serialize>> Serialize for Sequence<F> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let mut sequence = serializer.serialize_seq(Some(self.len))?;
        (self.items)().try_for_each(|item| sequence.serialize_element(&item))?;
        sequence.end()
    }
}
