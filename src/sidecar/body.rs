//! JSON bodies, within a limit on size and time.

use std::{fmt, marker::PhantomData, time::Duration};

use axum::{
    body::{Bytes, HttpBody},
    extract::{DefaultBodyLimit, FromRequest, Request},
    http::{StatusCode, header},
};
use serde::{
    Deserialize, Deserializer,
    de::{DeserializeOwned, IgnoredAny, SeqAccess, Visitor},
};

use super::{ApiResult, Problem};

/// How long a request's body may take to arrive.
pub const BODY_TIME: Duration = Duration::from_secs(60);

/// A body of at most `MEBIBYTES`, for a handler that parses it in place.
pub struct RawBody<const MEBIBYTES: usize>(Bytes);

impl<S: Send + Sync, const MEBIBYTES: usize> FromRequest<S> for RawBody<MEBIBYTES> {
    type Rejection = Problem;

    async fn from_request(mut request: Request, state: &S) -> ApiResult<Self> {
        let too_large = || {
            Problem::new(
                StatusCode::PAYLOAD_TOO_LARGE,
                format!("The body exceeds the limit of {MEBIBYTES} MiB."),
            )
        };
        if request.body().size_hint().lower() > (MEBIBYTES as u64) << 20 {
            return Err(too_large());
        }
        DefaultBodyLimit::max(MEBIBYTES << 20).apply(&mut request);
        tokio::time::timeout(BODY_TIME, Bytes::from_request(request, state))
            .await
            .map_err(|_| {
                Problem::new(
                    StatusCode::REQUEST_TIMEOUT,
                    "The body did not arrive within a minute.",
                )
            })?
            .map(Self)
            .map_err(|rejection| match rejection.status() {
                StatusCode::PAYLOAD_TOO_LARGE => too_large(),
                status => Problem::new(status, rejection.body_text()),
            })
    }
}

impl<const MEBIBYTES: usize> RawBody<MEBIBYTES> {
    pub fn is_large(&self) -> bool {
        self.0.len() > 1 << 20
    }

    /// No body counts as an empty object.
    pub fn json<'a, T: Deserialize<'a>>(&'a self) -> ApiResult<T> {
        // Checking all the text at once is faster than the parser's check of each string.
        let parsed = match str::from_utf8(&self.0) {
            Ok(text) => serde_json::from_str(if text.is_empty() { "{}" } else { text }),
            Err(error) => Err(serde::de::Error::custom(error)),
        };
        parsed.map_err(|error| {
            Problem::new(
                StatusCode::BAD_REQUEST,
                format!("The body is not the JSON that this route takes: {error}"),
            )
        })
    }
}

/// A JSON body of at most `MEBIBYTES`.
pub struct Body<T, const MEBIBYTES: usize = 1>(pub T);

impl<T: DeserializeOwned, S: Send + Sync, const MEBIBYTES: usize> FromRequest<S>
    for Body<T, MEBIBYTES>
{
    type Rejection = Problem;

    async fn from_request(request: Request, state: &S) -> ApiResult<Self> {
        // Other content types are refused, because a page on another site can make a visitor's browser send them
        // without a CORS preflight.
        let kind = request.headers().get(header::CONTENT_TYPE);
        if kind.is_some_and(|kind| {
            !kind
                .as_bytes()
                .to_ascii_lowercase()
                .starts_with(b"application/json")
        }) {
            return Err(Problem::new(
                StatusCode::UNSUPPORTED_MEDIA_TYPE,
                "Send `Content-Type: application/json`.",
            ));
        }
        RawBody::<MEBIBYTES>::from_request(request, state)
            .await?
            .json()
            .map(Self)
    }
}

/// Reads at most `LIMIT + 1` items of a list, which is enough for the caller to see that the list is too long.
/// Keeping millions of short items would take many times the body's size in memory.
pub fn up_to_one_past<'de, const LIMIT: usize, D: Deserializer<'de>, T: Deserialize<'de>>(
    from: D,
) -> Result<Vec<T>, D::Error> {
    struct Items<T>(usize, PhantomData<T>);

    impl<'de, T: Deserialize<'de>> Visitor<'de> for Items<T> {
        type Value = Vec<T>;

        fn expecting(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
            formatter.write_str("a list")
        }

        fn visit_seq<A: SeqAccess<'de>>(self, mut list: A) -> Result<Vec<T>, A::Error> {
            let mut items = Vec::new();
            while let Some(item) = list.next_element()? {
                items.push(item);
                if items.len() > self.0 {
                    IgnoredAny.visit_seq(list)?;
                    break;
                }
            }
            Ok(items)
        }
    }

    from.deserialize_seq(Items(LIMIT, PhantomData))
}

#[cfg(test)]
mod tests {
    #[test]
    fn a_long_list_is_kept_only_as_far_as_it_takes_to_refuse_it() {
        let read = |json| {
            super::up_to_one_past::<2, _, u8>(&mut serde_json::Deserializer::from_str(json)).ok()
        };
        assert_eq!(read("[1, 2]"), Some(vec![1, 2]));
        assert_eq!(read("[1, 2, 3, 4, 5]"), Some(vec![1, 2, 3]));
        assert_eq!(read("[1, 2, 3, 4, 5"), None);
    }
}
