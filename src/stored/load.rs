//! Loads a value of any type from a text format, with its [`words`] as floats again.

use std::fmt;

use serde::de::{self, Deserialize, DeserializeSeed, Deserializer, Visitor};
use serde::de::{EnumAccess, MapAccess, SeqAccess, VariantAccess};

use super::float::FloatOrWord;
use super::words;

/// Loads what [`super::save::Placed`] saved. It acts at any depth, so one can wrap a whole list.
pub(super) struct Lossless<T>(pub(super) T);

impl<'de, T: Deserialize<'de>> Deserialize<'de> for Lossless<T> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        if deserializer.is_human_readable() {
            T::deserialize(Loading(deserializer)).map(Self)
        } else {
            T::deserialize(deserializer).map(Self)
        }
    }
}

/// Wraps a deserializer, a seed or the access to a collection. It wraps each nested one too, and so
/// sees every float and text at any depth.
struct Loading<X>(X);

/// Wraps a visitor likewise, with whether it takes a value of any type, as that of an untagged enum
/// does. Only then is a marked word a float.
struct Visiting<V>(V, bool);

type Name = &'static str;

macro_rules! requests {
    ($($method:ident($($arg:ident: $type:ty),*);)*) => {$(
        fn $method<V: Visitor<'de>>(
            self,
            $($arg: $type,)*
            visitor: V,
        ) -> Result<V::Value, Self::Error> {
            self.0.$method($($arg,)* Visiting(visitor, false))
        }
    )*};
}

impl<'de, D: Deserializer<'de>> Deserializer<'de> for Loading<D> {
    type Error = D::Error;

    fn deserialize_f32<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, D::Error> {
        self.0.deserialize_any(FloatOrWord { visitor, is_single: true })
    }

    fn deserialize_f64<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, D::Error> {
        self.0.deserialize_any(FloatOrWord { visitor, is_single: false })
    }

    fn deserialize_any<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, D::Error> {
        self.0.deserialize_any(Visiting(visitor, true))
    }

    requests! {
        deserialize_i8(); deserialize_i16(); deserialize_i32(); deserialize_i64();
        deserialize_u8(); deserialize_u16(); deserialize_u32(); deserialize_u64();
        deserialize_i128(); deserialize_u128(); deserialize_bool(); deserialize_char();
        deserialize_str(); deserialize_string(); deserialize_bytes(); deserialize_byte_buf();
        deserialize_option(); deserialize_unit(); deserialize_seq(); deserialize_map();
        deserialize_ignored_any(); deserialize_identifier();
        deserialize_unit_struct(name: Name);
        deserialize_newtype_struct(name: Name);
        deserialize_tuple(len: usize);
        deserialize_tuple_struct(name: Name, len: usize);
        deserialize_struct(name: Name, fields: &'static [Name]);
        deserialize_enum(name: Name, variants: &'static [Name]);
    }
}

macro_rules! scalars {
    ($($method:ident($($arg:ident: $type:ty)?);)*) => {$(
        fn $method<E: de::Error>(self, $($arg: $type)?) -> Result<V::Value, E> {
            self.0.$method($($arg)?)
        }
    )*};
}

macro_rules! containers {
    ($($method:ident($access:ident);)*) => {$(
        fn $method<A: $access<'de>>(self, access: A) -> Result<V::Value, A::Error> {
            self.0.$method(Loading(access))
        }
    )*};
}

macro_rules! texts {
    ($($method:ident($type:ty);)*) => {$(
        fn $method<E: de::Error>(self, text: $type) -> Result<V::Value, E> {
            match words::marked(text) {
                Some(value) if self.1 => self.0.visit_f64(value),
                _ => self.0.$method(words::unescaped(text)),
            }
        }
    )*};
}

impl<'de, V: Visitor<'de>> Visitor<'de> for Visiting<V> {
    type Value = V::Value;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.expecting(f)
    }

    scalars! {
        visit_i8(value: i8); visit_i16(value: i16); visit_i32(value: i32);
        visit_u8(value: u8); visit_u16(value: u16); visit_u32(value: u32);
        visit_i64(value: i64); visit_i128(value: i128);
        visit_u64(value: u64); visit_u128(value: u128);
        visit_f32(value: f32); visit_f64(value: f64);
        visit_bool(value: bool); visit_char(value: char); visit_none(); visit_unit();
        visit_bytes(value: &[u8]); visit_borrowed_bytes(value: &'de [u8]);
        visit_byte_buf(value: Vec<u8>);
    }

    // Serde hands an owned string to `visit_str`.
    texts! { visit_str(&str); visit_borrowed_str(&'de str); }

    containers! {
        visit_some(Deserializer); visit_newtype_struct(Deserializer);
        visit_seq(SeqAccess); visit_map(MapAccess); visit_enum(EnumAccess);
    }
}

impl<'de, S: DeserializeSeed<'de>> DeserializeSeed<'de> for Loading<S> {
    type Value = S::Value;

    fn deserialize<D: Deserializer<'de>>(self, deserializer: D) -> Result<S::Value, D::Error> {
        self.0.deserialize(Loading(deserializer))
    }
}

macro_rules! entries {
    ($($access:ident { $($method:ident -> $value:ty;)* })*) => {$(
        impl<'de, A: $access<'de>> $access<'de> for Loading<A> {
            type Error = A::Error;

            $(fn $method<S: DeserializeSeed<'de>>(&mut self, seed: S) -> Result<$value, A::Error> {
                self.0.$method(Loading(seed))
            })*

            fn size_hint(&self) -> Option<usize> {
                self.0.size_hint()
            }
        }
    )*};
}

entries! {
    SeqAccess { next_element_seed -> Option<S::Value>; }
    MapAccess { next_key_seed -> Option<S::Value>; next_value_seed -> S::Value; }
}

impl<'de, A: EnumAccess<'de>> EnumAccess<'de> for Loading<A> {
    type Error = A::Error;
    type Variant = Loading<A::Variant>;

    fn variant_seed<S: DeserializeSeed<'de>>(
        self,
        seed: S,
    ) -> Result<(S::Value, Self::Variant), A::Error> {
        self.0.variant_seed(seed).map(|(name, variant)| (name, Loading(variant)))
    }
}

impl<'de, A: VariantAccess<'de>> VariantAccess<'de> for Loading<A> {
    type Error = A::Error;

    fn unit_variant(self) -> Result<(), A::Error> {
        self.0.unit_variant()
    }

    fn newtype_variant_seed<S: DeserializeSeed<'de>>(self, seed: S) -> Result<S::Value, A::Error> {
        self.0.newtype_variant_seed(Loading(seed))
    }

    requests! { tuple_variant(len: usize); struct_variant(fields: &'static [Name]); }
}
