//! The few column types that both databases treat alike.

use jiff::Timestamp;
use serde::de::DeserializeOwned;

use crate::{exclusions::Entry, i18n::Language, names::Host};

/// A value to bind. NULL keeps its type, since PostgreSQL needs to know it.
#[derive(Debug, Clone)]
pub enum Value {
    Integer(Option<i64>),
    Text(Option<String>),
    Bytes(Option<Vec<u8>>),
}

/// Lets a type be bound as it is, by reference and as an `Option`.
pub trait Bindable {
    fn value(this: Option<&Self>) -> Value;
}

impl<T: Bindable + ?Sized> Bindable for &T {
    fn value(this: Option<&Self>) -> Value {
        T::value(this.copied())
    }
}

impl<T: Bindable> Bindable for Option<T> {
    fn value(this: Option<&Self>) -> Value {
        T::value(this.and_then(Option::as_ref))
    }
}

impl<T: Bindable> From<T> for Value {
    fn from(value: T) -> Self {
        T::value(Some(&value))
    }
}

impl Bindable for i64 {
    fn value(this: Option<&Self>) -> Value {
        Value::Integer(this.copied())
    }
}

impl Bindable for Timestamp {
    fn value(this: Option<&Self>) -> Value {
        Value::Integer(this.map(|time| time.as_millisecond()))
    }
}

impl Bindable for str {
    /// PostgreSQL rejects NUL in text.
    fn value(this: Option<&Self>) -> Value {
        Value::Text(this.map(|text| text.replace('\0', "\u{FFFD}")))
    }
}

impl Bindable for String {
    fn value(this: Option<&Self>) -> Value {
        str::value(this.map(String::as_str))
    }
}

impl Bindable for [u8] {
    fn value(this: Option<&Self>) -> Value {
        Value::Bytes(this.map(<[u8]>::to_vec))
    }
}

/// Reads a type from a column of a simpler one.
macro_rules! read_from {
    ($column:ty => $type:ty $(where $generic:ident: $bound:path)?, $convert:expr) => {
        impl<DB: sqlx::Database $(, $generic)?> sqlx::Type<DB> for $type
        where
            $column: sqlx::Type<DB>,
        {
            fn type_info() -> DB::TypeInfo {
                <$column>::type_info()
            }

            fn compatible(column: &DB::TypeInfo) -> bool {
                <$column>::compatible(column)
            }
        }

        impl<'r, DB: sqlx::Database $(, $generic: $bound)?> sqlx::Decode<'r, DB> for $type
        where
            $column: sqlx::Decode<'r, DB>,
        {
            fn decode(value: DB::ValueRef<'r>) -> std::result::Result<Self, sqlx::error::BoxDynError> {
                Ok($convert(<$column>::decode(value)?)?)
            }
        }
    };
}
pub(crate) use read_from;

/// Stores types through their `Display` and `FromStr`.
macro_rules! stored_as_text {
    ($($type:ty),*) => {$(
        $crate::portal::platform::db::read_from!(String => $type, |text: String| text.parse::<$type>());

        impl $crate::portal::platform::db::Bindable for $type {
            fn value(this: Option<&Self>) -> $crate::portal::platform::db::Value {
                this.map(ToString::to_string).into()
            }
        }
    )*};
}
pub(crate) use stored_as_text;

stored_as_text!(Host, Entry, Language);

impl Bindable for ipnet::IpNet {
    fn value(this: Option<&Self>) -> Value {
        this.map(ToString::to_string).into()
    }
}

/// A time as read from a row.
#[derive(
    Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, serde::Serialize, utoipa::ToSchema,
)]
#[schema(value_type = String, format = DateTime)]
pub struct Time(pub Timestamp);

read_from!(i64 => Time, |milliseconds| Timestamp::from_millisecond(milliseconds).map(Time));

/// A value as read from a text column that holds JSON.
#[derive(Debug, Clone, serde::Serialize)]
pub struct Json<T>(pub T);

read_from!(String => Json<T> where T: DeserializeOwned, |text: String| serde_json::from_str(&text).map(Json));
