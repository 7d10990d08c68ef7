//! Reads an answer's body within a limit.

use std::io::Read;

use flate2::bufread::{GzDecoder, ZlibDecoder};
use reqwest::{Response, header};

use super::Failure;

pub(super) const GZIP_SIGNATURE: &[u8] = b"\x1F\x8B";

/// Reads at most `limit` bytes, counted after decompression. If the body was compressed, the `Content-Encoding` and
/// `Content-Length` headers are removed, since they no longer describe it.
pub(super) async fn read_body(response: &mut Response, limit: usize) -> Result<Vec<u8>, Failure> {
    let encoding = response
        .headers()
        .get(header::CONTENT_ENCODING)
        .map(|name| name.as_bytes().to_ascii_lowercase());
    let Some(encoding @ (b"gzip" | b"x-gzip" | b"deflate" | b"br" | b"zstd")) = encoding.as_deref()
    else {
        return read_raw(response, limit).await;
    };
    // The compressed body gets a higher limit, because compression makes some data a little larger.
    let packed = read_raw(response, limit * 2 + 1024).await?;
    response.headers_mut().remove(header::CONTENT_ENCODING);
    response.headers_mut().remove(header::CONTENT_LENGTH);
    let unpacked = match encoding {
        _ if packed.is_empty() => Some(Vec::new()),
        b"deflate" => read_up_to(ZlibDecoder::new(&*packed), limit),
        b"br" => read_up_to(
            brotli_decompressor::Decompressor::new(&*packed, 4096),
            limit,
        ),
        b"zstd" => zstd::Decoder::new(&*packed)
            .ok()
            .and_then(|decoder| read_up_to(decoder, limit)),
        _ => inflate(&packed, limit, packed.len() < limit * 2 + 1024),
    };
    unpacked.ok_or(Failure::BrokenBody)
}

fn read_up_to(decoder: impl Read, limit: usize) -> Option<Vec<u8>> {
    let mut body = Vec::new();
    decoder.take(limit as u64).read_to_end(&mut body).ok()?;
    Some(body)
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
        body.extend(read_up_to(GzDecoder::new(&mut packed), limit - body.len())?);
    }
    let is_at_end = is_whole
        && packed
            .iter()
            .all(|byte| *byte == 0 || byte.is_ascii_whitespace());
    (body.len() == limit || is_at_end).then_some(body)
}
