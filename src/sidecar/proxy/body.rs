//! Hands a site's body to the crawler.

use std::{convert::Infallible, time::Duration};

use axum::body::{Body, Bytes};
use futures_util::{StreamExt, stream};
use tokio::{
    sync::mpsc,
    time::{Instant, timeout_at},
};

use crate::crawler::{Answer, Failure, FetchError, MAX_PAGE_BYTES};

/// A body of this length is read whole, and leaves in one write with its headers.
const SHORT_BYTES: u64 = 64 << 10;
/// A crawler that has held up a body for longer is to blame for its timeout.
const SLOW_READER: Duration = Duration::from_millis(250);

pub async fn passed_on(mut answer: Answer) -> Result<Body, Failure> {
    if answer
        .response
        .content_length()
        .is_none_or(|length| length > SHORT_BYTES)
    {
        return Ok(streamed(answer));
    }
    let mut pieces = Vec::new();
    while let Some(piece) = answer.next_piece(false).await? {
        pieces.push(piece);
    }
    Ok(match pieces.len() {
        0 | 1 => pieces.pop().unwrap_or_default().into(),
        _ => Body::from_stream(stream::iter(pieces).map(Ok::<_, Infallible>)),
    })
}

/// An error ends the crawler's connection, so that it cannot take a cut body for a whole one.
///
/// A task of its own reads the site, so that the bot's timeout also ends a request whose crawler has stopped reading.
fn streamed(answer: Answer) -> Body {
    let (sender, mut receiver) = mpsc::channel(4);
    let reading = tokio::spawn(read_into(sender, answer));
    let end = stream::once(reading)
        .filter_map(async |read| read.unwrap_or(Err(Failure::BrokenBody.into())).err());
    let pieces = stream::poll_fn(move |context| receiver.poll_recv(context));
    Body::from_stream(pieces.map(Ok).chain(end.map(Err)))
}

async fn read_into(sender: mpsc::Sender<Bytes>, mut answer: Answer) -> Result<(), FetchError> {
    let (mut length, mut held_up) = (0, Duration::ZERO);
    while let Some(piece) = answer.next_piece(held_up > SLOW_READER).await? {
        length += piece.len();
        if length > MAX_PAGE_BYTES {
            return Err(FetchError::TooLarge);
        }
        let start = Instant::now();
        let sent = timeout_at(answer.deadline, sender.send(piece)).await;
        sent.ok().and_then(Result::ok).ok_or(Failure::Timeout)?;
        held_up += start.elapsed();
    }
    Ok(())
}
