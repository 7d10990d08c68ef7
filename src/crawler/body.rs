//! Reads an answer's body within a limit.

use std::{borrow::Cow, io::Read};

use flate2::bufread::{DeflateDecoder, GzDecoder, ZlibDecoder};
use reqwest::{
    Response,
    header::{self, HeaderMap},
};

use super::Failure;

pub(super) const GZIP_SIGNATURE: &[u8] = b"\x1F\x8B";
const MOST_ENCODINGS: usize = 3;

/// Reads at most `limit` bytes, counted after decompression. If the body was compressed, the `Content-Encoding` and
/// `Content-Length` headers are removed, since they no longer describe it.
pub(super) async fn read_body(response: &mut Response, limit: usize) -> Result<Vec<u8>, Failure> {
    if encodings(response.headers()).is_empty() {
        return read_raw(response, limit).await;
    }
    // The compressed body gets a higher limit, because compression makes some data a little larger.
    let packed = read_raw(response, limit * 2 + 1024).await?;
    let body = unpacked(response.headers(), &packed, limit)?.into_owned();
    response.headers_mut().remove(header::CONTENT_ENCODING);
    response.headers_mut().remove(header::CONTENT_LENGTH);
    Ok(body)
}

/// The compressions to undo, the last one first. Servers also name things here that are none, such as `utf-8`.
fn encodings(headers: &HeaderMap) -> Vec<&'static str> {
    let lines = headers.get_all(header::CONTENT_ENCODING).iter().rev();
    let names = lines
        .flat_map(|line| line.as_bytes().rsplit(|byte| *byte == b','))
        .map(<[u8]>::trim_ascii);
    let known = |name: &[u8]| {
        ["gzip", "x-gzip", "deflate", "br", "zstd"]
            .into_iter()
            .find(|known| name.eq_ignore_ascii_case(known.as_bytes()))
    };
    names.filter_map(known).take(MOST_ENCODINGS).collect()
}

/// Up to `limit` bytes of a body that was sent with these headers.
pub fn unpacked<'a>(
    headers: &HeaderMap,
    sent: &'a [u8],
    limit: usize,
) -> Result<Cow<'a, [u8]>, Failure> {
    let unpack = |packed: Cow<'a, [u8]>, encoding| {
        let body = match encoding {
            _ if packed.is_empty() => Some(Vec::new()),
            "deflate" => read_up_to(ZlibDecoder::new(&*packed), limit)
                .or_else(|| read_up_to(DeflateDecoder::new(&*packed), limit)),
            "br" => read_up_to(
                brotli_decompressor::Decompressor::new(&*packed, 4096),
                limit,
            ),
            "zstd" => zstd::Decoder::new(&*packed)
                .ok()
                .and_then(|decoder| read_up_to(decoder, limit)),
            _ => inflate(&packed, limit, packed.len() < limit * 2 + 1024),
        };
        body.map(Cow::Owned).ok_or(Failure::BrokenBody)
    };
    encodings(headers).into_iter().try_fold(sent.into(), unpack)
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
