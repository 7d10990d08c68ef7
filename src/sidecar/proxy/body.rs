//! Hands a site's body to the crawler.

use std::{borrow::Cow, time::Duration};

use axum::body::{Body, Bytes};
use futures_util::{StreamExt, stream};
use tokio::{
    sync::mpsc,
    time::{Instant, timeout_at},
};

use crate::crawler::{Answer, Failure, MAX_PAGE_BYTES, unpacked};

/// A body of this length is read whole, and leaves in one write with its headers.
pub const SHORT_BYTES: u64 = 64 << 10;
/// A crawler that has held up a body for longer is to blame for its timeout.
const SLOW_READER: Duration = Duration::from_millis(250);

#[derive(Debug, thiserror::Error)]
pub enum BodyError {
    #[error("the page is larger than the limit of 16 MiB")]
    TooLarge,
    #[error(transparent)]
    Site(#[from] Failure),
}

/// The body as the site sent it.
pub async fn whole(answer: &mut Answer) -> Result<Bytes, BodyError> {
    let (mut pieces, mut length) = (Vec::new(), 0);
    while let Some(piece) = answer.next_piece(false).await? {
        length = within_limit(length + piece.len())?;
        pieces.push(piece);
    }
    Ok(match pieces.len() {
        0 | 1 => pieces.pop().unwrap_or_default(),
        _ => pieces.concat().into(),
    })
}

pub fn decompressed<'a>(answer: &Answer, sent: &'a [u8]) -> Result<Cow<'a, [u8]>, BodyError> {
    let body = unpacked(answer.response.headers(), sent, MAX_PAGE_BYTES + 1)?;
    within_limit(body.len()).map(|_| body)
}

fn within_limit(length: usize) -> Result<usize, BodyError> {
    (length <= MAX_PAGE_BYTES)
        .then_some(length)
        .ok_or(BodyError::TooLarge)
}

/// An error ends the crawler's connection, so that it cannot take a cut body for a whole one.
///
/// A task of its own reads the site, so that the bot's timeout also ends a request whose crawler has stopped reading.
pub fn streamed(answer: Answer) -> Body {
    let (sender, mut receiver) = mpsc::channel(4);
    let reading = tokio::spawn(read_into(sender, answer));
    let end = stream::once(reading)
        .filter_map(async |read| read.unwrap_or(Err(Failure::BrokenBody.into())).err());
    let pieces = stream::poll_fn(move |context| receiver.poll_recv(context));
    Body::from_stream(pieces.map(Ok).chain(end.map(Err)))
}

async fn read_into(sender: mpsc::Sender<Bytes>, mut answer: Answer) -> Result<(), BodyError> {
    let (mut length, mut held_up) = (0, Duration::ZERO);
    while let Some(piece) = answer.next_piece(held_up > SLOW_READER).await? {
        length = within_limit(length + piece.len())?;
        let start = Instant::now();
        let sent = timeout_at(answer.deadline, sender.send(piece)).await;
        sent.ok().and_then(Result::ok).ok_or(Failure::Timeout)?;
        held_up += start.elapsed();
    }
    Ok(())
}
