//! Saves a value of any type so that a text format gives it back, or fails.
//!
//! JSON writes `null` for a float that is not finite, and for `None`, `Some(None)` and `Some(())`
//! alike. Such a float becomes one of the [`words`] here, at any depth, and such a `Some` is refused.

use serde::ser::{self, Serialize, Serializer};
use typeid::of;

use super::words;

const SAME_AS_NONE: &str = "cannot be saved as text: a `Some` of an empty value, such as \
    `Some(None)`, would load as `None`";

/// A value to save, or a reference to one, and a function that names its place in errors, as in
/// "cell (0, 1)".
pub(super) struct Placed<T, P>(pub(super) T, pub(super) P);

impl<T: Serialize, P: Fn() -> String> Serialize for Placed<T, P> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        if !serializer.is_human_readable() {
            return self.0.serialize(serializer);
        }
        let is_bare = [of::<f32>(), of::<f64>(), of::<&f32>(), of::<&f64>()].contains(&of::<T>());
        self.0.serialize(Context { place: &self.1, in_some: false, is_bare }.wrap(serializer))
    }
}

/// What is known about the surroundings of the part that is being saved.
#[derive(Clone, Copy)]
struct Context<'a> {
    place: &'a dyn Fn() -> String,
    /// This part is all that an enclosing `Some` writes, so a `null` here would load as `None`.
    in_some: bool,
    /// The whole value is an `f32` or an `f64`, which is sure to be loaded as one, and needs no mark.
    is_bare: bool,
}

impl<'a> Context<'a> {
    fn wrap<X>(self, inner: X) -> Saving<'a, X> {
        Saving { inner, context: self }
    }

    /// The context inside brackets or under the name of a variant.
    fn enclosed(self) -> Self {
        Self { in_some: false, ..self }
    }
}

/// Wraps a value, a serializer or an open collection. It wraps each nested one too, and so sees every
/// float, text and `Some` at any depth.
struct Saving<'a, X> {
    inner: X,
    context: Context<'a>,
}

impl<T: Serialize + ?Sized> Serialize for Saving<'_, &T> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        self.inner.serialize(self.context.wrap(serializer))
    }
}

macro_rules! unchanged {
    ($($method:ident($($arg:ident: $type:ty),*);)*) => {$(
        fn $method(self, $($arg: $type),*) -> Result<S::Ok, S::Error> {
            self.inner.$method($($arg),*)
        }
    )*};
}

/// The one `f32` that comes back changed if its shortest digits are read as an `f64` first, as serde
/// does in an untagged enum. It is saved with the digits of an `f64`.
const DOUBLY_ROUNDED: f32 = 7.038_531e-26;

macro_rules! floats {
    ($($method:ident($type:ty);)*) => {$(
        fn $method(self, value: $type) -> Result<S::Ok, S::Error> {
            if f64::from(value).abs() == f64::from(DOUBLY_ROUNDED) {
                self.inner.serialize_f64(value.into())
            } else if value.is_finite() {
                self.inner.$method(value)
            } else if self.context.is_bare {
                self.inner.collect_str(&value)
            } else {
                self.inner.serialize_str(&words::with_mark(value.into()))
            }
        }
    )*};
}

macro_rules! nulls {
    ($($method:ident($($arg:ident: $type:ty),*);)*) => {$(
        fn $method(self, $($arg: $type),*) -> Result<S::Ok, S::Error> {
            if self.context.in_some {
                return Err(ser::Error::custom((self.context.place)() + " " + SAME_AS_NONE));
            }
            self.inner.$method($($arg),*)
        }
    )*};
}

macro_rules! collections {
    ($($method:ident($($arg:ident: $type:ty),*) -> $open:ident;)*) => {$(
        type $open = Saving<'a, S::$open>;

        fn $method(self, $($arg: $type),*) -> Result<Self::$open, S::Error> {
            Ok(self.context.enclosed().wrap(self.inner.$method($($arg),*)?))
        }
    )*};
}

type Name = &'static str;

impl<'a, S: Serializer> Serializer for Saving<'a, S> {
    type Ok = S::Ok;
    type Error = S::Error;

    floats! { serialize_f32(f32); serialize_f64(f64); }

    nulls! { serialize_none(); serialize_unit(); serialize_unit_struct(name: Name); }

    unchanged! {
        serialize_i8(value: i8); serialize_i16(value: i16); serialize_i32(value: i32);
        serialize_u8(value: u8); serialize_u16(value: u16); serialize_u32(value: u32);
        serialize_i64(value: i64); serialize_i128(value: i128);
        serialize_u64(value: u64); serialize_u128(value: u128);
        serialize_bool(value: bool); serialize_char(value: char);
        serialize_bytes(value: &[u8]);
        serialize_unit_variant(name: Name, index: u32, variant: Name);
    }

    collections! {
        serialize_seq(len: Option<usize>) -> SerializeSeq;
        serialize_map(len: Option<usize>) -> SerializeMap;
        serialize_tuple(len: usize) -> SerializeTuple;
        serialize_tuple_struct(name: Name, len: usize) -> SerializeTupleStruct;
        serialize_struct(name: Name, len: usize) -> SerializeStruct;
        serialize_tuple_variant(name: Name, index: u32, variant: Name, len: usize)
            -> SerializeTupleVariant;
        serialize_struct_variant(name: Name, index: u32, variant: Name, len: usize)
            -> SerializeStructVariant;
    }

    fn serialize_str(self, text: &str) -> Result<S::Ok, S::Error> {
        if words::needs_escape(text) {
            return self.inner.serialize_str(&format!("${text}"));
        }
        self.inner.serialize_str(text)
    }

    fn serialize_some<T: Serialize + ?Sized>(self, value: &T) -> Result<S::Ok, S::Error> {
        self.inner.serialize_some(&Context { in_some: true, ..self.context }.wrap(value))
    }

    fn serialize_newtype_struct<T: Serialize + ?Sized>(
        self,
        name: Name,
        value: &T,
    ) -> Result<S::Ok, S::Error> {
        self.inner.serialize_newtype_struct(name, &self.context.wrap(value))
    }

    fn serialize_newtype_variant<T: Serialize + ?Sized>(
        self,
        name: Name,
        index: u32,
        variant: Name,
        value: &T,
    ) -> Result<S::Ok, S::Error> {
        let value = self.context.enclosed().wrap(value);
        self.inner.serialize_newtype_variant(name, index, variant, &value)
    }
}

macro_rules! open_collections {
    ($($open:ident { $($method:ident($($key:ident)?)),* $(; $skip:ident)? })*) => {$(
        impl<S: ser::$open> ser::$open for Saving<'_, S> {
            type Ok = S::Ok;
            type Error = S::Error;

            $(fn $method<T: Serialize + ?Sized>(
                &mut self,
                $($key: Name,)?
                value: &T,
            ) -> Result<(), S::Error> {
                self.inner.$method($($key,)? &self.context.wrap(value))
            })*

            $(fn $skip(&mut self, key: Name) -> Result<(), S::Error> {
                self.inner.$skip(key)
            })?

            fn end(self) -> Result<S::Ok, S::Error> {
                self.inner.end()
            }
        }
    )*};
}

open_collections! {
    SerializeSeq { serialize_element() }
    SerializeTuple { serialize_element() }
    SerializeTupleStruct { serialize_field() }
    SerializeTupleVariant { serialize_field() }
    SerializeMap { serialize_key(), serialize_value() }
    SerializeStruct { serialize_field(key); skip_field }
    SerializeStructVariant { serialize_field(key); skip_field }
}
