//! Reads an answer's body within a limit.

use std::io::Read;

use flate2::bufread::GzDecoder;
use reqwest::{Response, header};

use super::Failure;

pub(super) const GZIP_SIGNATURE: &[u8] = b"\x1F\x8B";

/// Reads at most `limit` bytes, counted after decompression. If the body was gzipped, the `Content-Encoding` and
/// `Content-Length` headers are removed, since they no longer describe it.
pub(super) async fn read_body(response: &mut Response, limit: usize) -> Result<Vec<u8>, Failure> {
    let encoding = response.headers().get(header::CONTENT_ENCODING);
    let is_gzip = encoding.is_some_and(|name| {
        ["gzip", "x-gzip"]
            .iter()
            .any(|gzip| name.as_bytes().eq_ignore_ascii_case(gzip.as_bytes()))
    });
    if !is_gzip {
        return read_raw(response, limit).await;
    }
    // The compressed body gets a higher limit, because gzip makes incompressible data a little larger.
    let packed = read_raw(response, limit * 2 + 1024).await?;
    response.headers_mut().remove(header::CONTENT_ENCODING);
    response.headers_mut().remove(header::CONTENT_LENGTH);
    inflate(&packed, limit, packed.len() < limit * 2 + 1024).ok_or(Failure::BrokenBody)
}

async fn read_raw(response: &mut Response, limit: usize) -> Result<Vec<u8>, Failure> {
    let mut body = Vec::new();
    while body.len() < limit
        && let Some(chunk) = response.chunk().await.map_err(|_| Failure::BrokenBody)?
    {
        body.extend_from_slice(&chunk[..chunk.len().min(limit - body.len())]);
    }
    Ok(body)
}

/// Decompresses all gzip members (streams that follow one another). Blanks after the last member are accepted, since
/// scripts print them. Any other trailing bytes could be lost text, so they give `None`.
fn inflate(mut packed: &[u8], limit: usize, is_whole: bool) -> Option<Vec<u8>> {
    let mut body = Vec::new();
    while body.len() < limit && packed.starts_with(GZIP_SIGNATURE) {
        let room = (limit - body.len()) as u64;
        GzDecoder::new(&mut packed)
            .take(room)
            .read_to_end(&mut body)
            .ok()?;
    }
    let is_at_end = is_whole
        && packed
            .iter()
            .all(|byte| *byte == 0 || byte.is_ascii_whitespace());
    (body.len() == limit || is_at_end).then_some(body)
}
