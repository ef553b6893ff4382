//! The stored forms of the crate's types, for serde. `docs/stored-form.md` describes them.
//!
//! Each form is one private struct that serves both directions: it borrows when saving and owns
//! when loading. Loading goes through a validating constructor. Values of the user's types go
//! through [`save::lossless`] and [`load::Lossless`].

mod extended;
mod float;
mod graph;
mod grid;
mod load;
mod paths;
mod save;
mod words;

use std::fmt;
use std::marker::PhantomData;

use serde::de::{Error as _, SeqAccess, Visitor};
use serde::ser::SerializeSeq;
use serde::{Deserialize, Deserializer, Serialize, Serializer};

use crate::support::memory;

/// The first field of every form. It loads only if this release knows it.
struct Version<const NEWEST: u32 = 1>(u32);

impl<const NEWEST: u32> Serialize for Version<NEWEST> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        self.0.serialize(serializer)
    }
}

impl<'de, const NEWEST: u32> Deserialize<'de> for Version<NEWEST> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        match u32::deserialize(deserializer)? {
            known if (1..=NEWEST).contains(&known) => Ok(Self(known)),
            found => Err(D::Error::custom(format_args!(
                "the data has format version {found}, but this gridpaths reads up to version {NEWEST}"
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

/// Loads a sequence like a `Vec`, but fails instead of aborting when memory runs out.
struct Items<T>(Vec<T>);

impl<'de, T: Deserialize<'de>> Deserialize<'de> for Items<T> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_seq(ItemsVisitor(PhantomData))
    }
}

/// A stored length may be damaged, so it reserves no more than this before the items arrive.
const TRUSTED_BYTES: usize = 1 << 20;

struct ItemsVisitor<T>(PhantomData<T>);

impl<'de, T: Deserialize<'de>> Visitor<'de> for ItemsVisitor<T> {
    type Value = Items<T>;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("a sequence")
    }

    fn visit_seq<A: SeqAccess<'de>>(self, mut sequence: A) -> Result<Items<T>, A::Error> {
        let expected = sequence.size_hint().unwrap_or(0).min(TRUSTED_BYTES / size_of::<T>().max(1));
        let mut items = memory::with_capacity(expected).map_err(A::Error::custom)?;
        while let Some(item) = sequence.next_element()? {
            if let Err(error) = memory::push(&mut items, item) {
                // The message needs memory too.
                drop(items);
                return Err(A::Error::custom(error));
            }
        }
        Ok(Items(items))
    }
}
