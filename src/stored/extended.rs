//! Forms whose version 2 adds a last field. What does not need the field is stored as version 1.

use std::fmt;
use std::marker::PhantomData;

use serde::de::value::MapAccessDeserializer;
use serde::de::{Error as _, MapAccess, SeqAccess, Visitor};
use serde::{Deserialize, Deserializer};

use super::Version;
use crate::Error;

pub(super) type Fields<A, B, Extra> = (Version<2>, A, B, Option<Extra>);

impl Version<2> {
    pub(super) fn with_extra(has_extra: bool) -> Self {
        Self(1 + u32::from(has_extra))
    }

    pub(super) fn check(&self, extra: &str, has_extra: bool) -> Result<(), Error> {
        if (self.0 == 2) == has_extra {
            return Ok(());
        }
        let reason = format!("the field `{extra}` is in format version 2, and only there");
        Err(Error::InvalidArgument { reason })
    }
}

pub(super) fn load<'de, D: Deserializer<'de>, Form, A, B, Extra>(
    deserializer: D,
    name: &'static str,
    fields: &'static [&'static str],
) -> Result<Form, D::Error>
where
    Form: Deserialize<'de> + From<Fields<A, B, Extra>>,
    A: Deserialize<'de>,
    B: Deserialize<'de>,
    Extra: Deserialize<'de>,
{
    deserializer.deserialize_struct(name, fields, FormVisitor(name, PhantomData))
}

/// A binary format does not name its fields, so only the version tells how many there are.
struct FormVisitor<Form, Parts>(&'static str, PhantomData<(Form, Parts)>);

impl<'de, Form, A, B, Extra> Visitor<'de> for FormVisitor<Form, (A, B, Extra)>
where
    Form: Deserialize<'de> + From<Fields<A, B, Extra>>,
    A: Deserialize<'de>,
    B: Deserialize<'de>,
    Extra: Deserialize<'de>,
{
    type Value = Form;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "a stored {}", self.0)
    }

    fn visit_map<M: MapAccess<'de>>(self, fields: M) -> Result<Form, M::Error> {
        Form::deserialize(MapAccessDeserializer::new(fields))
    }

    fn visit_seq<S: SeqAccess<'de>>(self, mut fields: S) -> Result<Form, S::Error> {
        let missing = |found: usize| S::Error::invalid_length(found, &self);
        let version: Version<2> = fields.next_element()?.ok_or_else(|| missing(0))?;
        let first = fields.next_element()?.ok_or_else(|| missing(1))?;
        let second = fields.next_element()?.ok_or_else(|| missing(2))?;
        let extra = if version.0 == 2 { fields.next_element()?.flatten() } else { None };
        Ok((version, first, second, extra).into())
    }
}
