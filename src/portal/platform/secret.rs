use std::fmt;

use data_encoding::{BASE32_NOPAD, HEXLOWER};
use sha2::{Digest, Sha256};

/// A bearer credential: an API token or the key in a private link. Only its hash is stored.
#[derive(Clone)]
pub struct Secret(String);

impl Secret {
    pub const BYTES: usize = 20;

    pub fn generate() -> Self {
        Self(random_code::<{ Self::BYTES }>())
    }

    /// The bytes must be as hard to guess as random ones.
    pub fn from_bytes(bytes: &[u8]) -> Self {
        Self(code_of(bytes))
    }

    /// Reads a secret that a user sent.
    /// Punctuation around it is trimmed, because mail programs take a sentence's full stop for part of a link.
    pub fn presented(text: &str) -> Self {
        Self(
            text.trim_matches(|letter: char| !letter.is_ascii_alphanumeric())
                .to_owned(),
        )
    }

    /// Whether it is as long as the ones that we make.
    pub fn is_whole(&self) -> bool {
        self.0.len() == BASE32_NOPAD.encode_len(Self::BYTES)
    }

    pub fn reveal(&self) -> &str {
        &self.0
    }

    /// A fast hash suffices, since the secret is random.
    pub fn hash(&self) -> String {
        HEXLOWER.encode(&self.digest())
    }

    pub fn digest(&self) -> [u8; 32] {
        Sha256::digest(&self.0).into()
    }
}

impl<'de> serde::Deserialize<'de> for Secret {
    fn deserialize<D: serde::Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        Ok(Self::presented(&String::deserialize(deserializer)?))
    }
}

impl fmt::Debug for Secret {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str("Secret(…)")
    }
}

pub fn sha256_hex(bytes: impl AsRef<[u8]>) -> String {
    HEXLOWER.encode(&Sha256::digest(bytes))
}

/// Letters and digits only, which survive mail programs and DNS panels.
pub fn random_code<const BYTES: usize>() -> String {
    code_of(&random_bytes::<BYTES>())
}

fn code_of(bytes: &[u8]) -> String {
    BASE32_NOPAD.encode(bytes).to_ascii_lowercase()
}

pub fn random_number() -> i64 {
    i64::from_le_bytes(random_bytes())
}

pub fn random_bytes<const BYTES: usize>() -> [u8; BYTES] {
    let mut bytes = [0; BYTES];
    getrandom::fill(&mut bytes).expect("the system has no source of randomness");
    bytes
}
