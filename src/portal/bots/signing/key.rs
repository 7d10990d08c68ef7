//! HTTP message signatures (RFC 9421) with Ed25519.

use anyhow::anyhow;
use aws_lc_rs::signature::{Ed25519KeyPair, KeyPair};
use data_encoding::{BASE64, BASE64URL_NOPAD};
use jiff::Timestamp;
use sha2::{Digest, Sha256};

use crate::{crawler::Signature, profile::AgentForm};

const LABEL: &str = "sig1";
/// A signature counts from this many seconds ago, since a site's clock may be behind ours.
pub(super) const CLOCK_ALLOWANCE: i64 = 60;

pub struct SigningKey {
    /// The thumbprint of its public half (RFC 7638).
    pub id: String,
    /// Its public half, as a JSON Web Key has it in `x`.
    pub(super) public: String,
    pair: Ed25519KeyPair,
}

impl SigningKey {
    pub(super) fn from_seed(seed: &[u8]) -> anyhow::Result<Self> {
        let pair = Ed25519KeyPair::from_seed_unchecked(seed)
            .map_err(|error| anyhow!("a signing key is damaged: {error}"))?;
        let public = BASE64URL_NOPAD.encode(pair.public_key().as_ref());
        let thumbprint =
            Sha256::digest(format!(r#"{{"crv":"Ed25519","kty":"OKP","x":"{public}"}}"#));
        Ok(Self {
            id: BASE64URL_NOPAD.encode(&thumbprint),
            public,
            pair,
        })
    }

    /// Signs these components, each a name with its value. Gives the members for `Signature-Input` and `Signature`.
    pub(super) fn sign(
        &self,
        label: &str,
        covered: [(&str, &str); 2],
        parameters: &str,
    ) -> (String, String) {
        let input = format!("({});{parameters}", covered.map(|(name, _)| name).join(" "));
        let lines = covered
            .map(|(name, value)| format!("{name}: {value}\n"))
            .concat();
        let signature = self
            .pair
            .sign(format!("{lines}\"@signature-params\": {input}").as_bytes());
        (
            format!("{label}={input}"),
            format!("{label}=:{}:", BASE64.encode(signature.as_ref())),
        )
    }

    /// For all requests to one site in the next minutes. `origin` is where the site finds our keys.
    pub fn sign_for_site(
        &self,
        authority: &str,
        origin: &str,
        form: AgentForm,
        now: Timestamp,
    ) -> Signature {
        let (now, quoted) = (now.as_second(), format!("\"{origin}\""));
        let (component, agent) = match form {
            AgentForm::String => (r#""signature-agent""#.to_owned(), quoted.clone()),
            AgentForm::Dictionary => (
                format!(r#""signature-agent";key="{LABEL}""#),
                format!("{LABEL}={quoted}"),
            ),
        };
        let parameters = format!(
            r#"created={};keyid="{}";alg="ed25519";expires={};tag="web-bot-auth""#,
            now - CLOCK_ALLOWANCE,
            self.id,
            now + Signature::USED_FOR.as_secs().cast_signed() + CLOCK_ALLOWANCE,
        );
        let (input, signature) = self.sign(
            LABEL,
            [(r#""@authority""#, authority), (&component, &quoted)],
            &parameters,
        );
        Signature {
            key: self.id.clone(),
            agent,
            input,
            signature,
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The vectors of draft-ietf-webbotauth-httpsig-protocol, appendix E.2, with the test key of RFC 9421.
    #[test]
    fn the_drafts_vectors_come_out() {
        let seed = BASE64URL_NOPAD
            .decode(b"n4Ni-HpISpVObnQMW0wOhCKROaIKqKtW_2ZYb2p9KcU")
            .unwrap();
        let key = SigningKey::from_seed(&seed).unwrap();
        assert_eq!(key.id, "poqkLGiymh_W0uP6PZFw-dvez3QJT5SolqXBCW38r0U");
        for (component, expires, nonce, expected) in [
            (
                r#""signature-agent";key="agent2""#,
                4_889_289_600_i64,
                "n9p433xm+NJ3ph3upfBIGmsuwHw387YV7Q/F+6BSpGCVjYCqQw6rznNA8PVVLySrAWsv0hQtFioQb6E1YsauiA==",
                "sig2=:RdNFx5Bj6au3YgAMQL/RzmUlZE8QZLIaXGRpw985hWnwPfMxT228NMk6ehRS1PSl4e8PhbNZACSanGdhEwYCCg==:",
            ),
            (
                r#""signature-agent""#,
                1_735_693_200,
                "e8N7S2MFd/qrd6T2R3tdfAuuANngKI7LFtKYI/vowzk4lAZYadIX6wW25MwG7DCT9RUKAJ0qVkU0mEeLElW1qg==",
                "sig2=:jdq0SqOwHdyHr9+r5jw3iYZH6aNGKijYp/EstF4RQTQdi5N5YYKrD+mCT1HA1nZDsi6nJKuHxUi/5Syp3rLWBA==:",
            ),
        ] {
            let parameters = format!(
                r#"created=1735689600;keyid="{}";alg="ed25519";expires={expires};nonce="{nonce}";tag="web-bot-auth""#,
                key.id
            );
            let covered = [
                (r#""@authority""#, "example.com"),
                (component, r#""https://signature-agent.test""#),
            ];
            assert_eq!(key.sign("sig2", covered, &parameters).1, expected);
        }
    }
}
