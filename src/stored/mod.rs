//! The stored forms of the crate's types, for serde. `docs/stored-form.md` describes them.
//!
//! Each form is one private generic struct. For saving, its fields borrow from the value, and for
//! loading they own their data. Loading goes through a validating constructor. Values of the user's types go
//! through [`save::Placed`] and [`load::Lossless`].

mod extended;
mod float;
mod graph;
mod grid;
mod load;
mod paths;
mod save;
mod words;

use std::fmt;

use serde::de::{Error as _, SeqAccess, Visitor};
use serde::ser::SerializeSeq;
use serde::{Deserialize, Deserializer, Serialize, Serializer};

use crate::support::memory;

/// The first field of every form. It loads only if this release knows it.
#[derive(Serialize)]
#[serde(transparent)]
struct Version<const NEWEST: u32 = 1>(u32);

impl<'de, const NEWEST: u32> Deserialize<'de> for Version<NEWEST> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        match u32::deserialize(deserializer)? {
            known if (1..=NEWEST).contains(&known) => Ok(Self(known)),
            found => Err(D::Error::custom(format_args!(
                "the data has format version {found}, but this gridpaths reads up to version \
                 {NEWEST}"
            ))),
        }
    }
}

/// Saves the items of an iterator without a copy. The function makes that iterator.
struct Sequence<F>(F);

impl<F: Fn() -> I, I: Iterator<Item: Serialize>> Serialize for Sequence<F> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        // Binary formats need the length in advance.
        let mut sequence = serializer.serialize_seq(Some(self.0().count()))?;
        self.0().try_for_each(|item| sequence.serialize_element(&item))?;
        sequence.end()
    }
}

/// Loads a sequence like a `Vec`, but fails instead of aborting when memory runs out.
struct Items<T>(Vec<T>);

impl<'de, T: Deserialize<'de>> Deserialize<'de> for Items<T> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_seq(Self(Vec::new()))
    }
}

/// A stored length may be damaged, so no more than this is reserved before the items arrive.
const TRUSTED_BYTES: usize = 1 << 20;

/// An empty list is the visitor that fills itself.
impl<'de, T: Deserialize<'de>> Visitor<'de> for Items<T> {
    type Value = Self;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("a sequence")
    }

    fn visit_seq<A: SeqAccess<'de>>(mut self, mut sequence: A) -> Result<Self, A::Error> {
        let expected = sequence.size_hint().unwrap_or(0).min(TRUSTED_BYTES / size_of::<T>().max(1));
        memory::reserve(&mut self.0, expected).map_err(A::Error::custom)?;
        while let Some(item) = sequence.next_element()? {
            if let Err(error) = memory::push(&mut self.0, item) {
                // The message needs memory too.
                drop(self);
                return Err(A::Error::custom(error));
            }
        }
        Ok(self)
    }
}
