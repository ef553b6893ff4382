//! Forms whose later versions each add a last field. What needs no such field is stored as version 1.

use std::fmt;
use std::marker::PhantomData;

use serde::de::value::MapAccessDeserializer;
use serde::de::{Error as _, MapAccess, SeqAccess, Visitor};
use serde::{Deserialize, Deserializer};

use super::Version;
use crate::Error;

pub(super) type Fields<const NEWEST: u32, A, B, Extra> = (Version<NEWEST>, A, B, Option<Extra>);

impl<const NEWEST: u32> Version<NEWEST> {
    /// This `version` for a form that has its field.
    pub(super) fn with_extra(version: u32, has_extra: bool) -> Self {
        Self(if has_extra { version } else { 1 })
    }

    pub(super) fn check(&self, version: u32, extra: &str, has_extra: bool) -> Result<(), Error> {
        if (self.0 == version) == has_extra {
            return Ok(());
        }
        let reason = format!("the field `{extra}` is in format version {version}, and only there");
        Err(Error::InvalidArgument { reason })
    }
}

pub(super) fn load<'de, const NEWEST: u32, D: Deserializer<'de>, Form, A, B, Extra>(
    deserializer: D,
    name: &'static str,
    fields: &'static [&'static str],
) -> Result<Form, D::Error>
where
    Form: Deserialize<'de> + From<Fields<NEWEST, A, B, Extra>>,
    A: Deserialize<'de>,
    B: Deserialize<'de>,
    Extra: Deserialize<'de>,
{
    deserializer.deserialize_struct(name, fields, FormVisitor::<NEWEST, _, _>(name, PhantomData))
}

/// A binary format does not name its fields, so only the version tells how many there are.
struct FormVisitor<const NEWEST: u32, Form, Parts>(&'static str, PhantomData<(Form, Parts)>);

impl<'de, const NEWEST: u32, Form, A, B, Extra> Visitor<'de>
    for FormVisitor<NEWEST, Form, (A, B, Extra)>
where
    Form: Deserialize<'de> + From<Fields<NEWEST, A, B, Extra>>,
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
        let version: Version<NEWEST> = fields.next_element()?.ok_or_else(|| missing(0))?;
        let first = fields.next_element()?.ok_or_else(|| missing(1))?;
        let second = fields.next_element()?.ok_or_else(|| missing(2))?;
        let extra = if version.0 > 1 { fields.next_element()?.flatten() } else { None };
        Ok((version, first, second, extra).into())
    }
}
