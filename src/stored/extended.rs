//! Forms that have one more field, at the end, in each version after the first. A value that needs
//! no such field is stored as version 1.

use std::fmt;

use serde::Deserialize;
use serde::de::value::MapAccessDeserializer;
use serde::de::{Error, MapAccess, SeqAccess, Visitor};

use super::Version;

impl<const NEWEST: u32> Version<NEWEST> {
    /// This `version` if the value needs the field that it adds, and else 1.
    pub(super) fn with_extra(version: u32, has_extra: bool) -> Self {
        Self(if has_extra { version } else { 1 })
    }

    /// Checks that the `field` which `version` adds is there exactly if this is that version.
    pub(super) fn check<E: Error>(&self, version: u32, field: &str, found: bool) -> Result<(), E> {
        let reason =
            || format!("the field `{field}` is in format version {version}, and only there");
        if (self.0 == version) == found { Ok(()) } else { Err(E::custom(reason())) }
    }
}

/// Loads a form of a version, two fields and any extra one. A binary format does not name its fields,
/// so only the version tells how many there are. The function then puts the form together.
pub(super) struct FormVisitor<const NEWEST: u32, A, B, Extra, Form>(
    pub(super) fn(Version<NEWEST>, A, B, Option<Extra>) -> Form,
);

impl<'de, const NEWEST: u32, A, B, Extra, Form> Visitor<'de>
    for FormVisitor<NEWEST, A, B, Extra, Form>
where
    A: Deserialize<'de>,
    B: Deserialize<'de>,
    Extra: Deserialize<'de>,
    Form: Deserialize<'de>,
{
    type Value = Form;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("a stored graph or its shortest paths")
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
        Ok(self.0(version, first, second, extra))
    }
}
