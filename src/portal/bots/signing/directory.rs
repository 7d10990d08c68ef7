//! Publishes our keys. Each key signs the list, which shows that it belongs to this host.

use axum::{
    extract::State,
    http::StatusCode,
    response::{IntoResponse, Response},
};
use data_encoding::BASE64;
use serde_json::json;
use sha2::{Digest, Sha256};
use url::Position;

use super::{DIRECTORY_AGE, Keys, key::CLOCK_ALLOWANCE};
use crate::portal::web::Web;

pub const PATH: &str = "/.well-known/http-message-signatures-directory";

pub async fn serve(State(web): State<Web>) -> Response {
    let keys = Keys::current(&web);
    if keys.is_empty() {
        return (StatusCode::NOT_FOUND, "Our requests are not signed.\n").into_response();
    }
    let keys = keys.0.iter().map(|(key, _)| key);
    let listed = keys.clone().map(
        |key| json!({"kty": "OKP", "crv": "Ed25519", "kid": key.id, "x": key.public, "use": "sig"}),
    );
    let body = json!({"keys": Vec::from_iter(listed)}).to_string();
    let digest = format!("sha-256=:{}:", BASE64.encode(&Sha256::digest(&body)));
    // The request's own Host would let anyone have our keys signed for a host of theirs.
    let (origin, now, age) = (
        web.settings.server.origin(),
        web.clock.now().as_second(),
        DIRECTORY_AGE.as_secs(),
    );
    let covered = [
        (
            r#""@authority";req"#,
            &origin[Position::BeforeHost..Position::AfterPort],
        ),
        (r#""content-digest""#, &digest),
    ];
    let (created, expires) = (now - CLOCK_ALLOWANCE, now + 2 * age.cast_signed());
    let signed = keys.zip(1..).map(|(key, number)| {
        let id = &key.id;
        let parameters = format!(r#"created={created};expires={expires};keyid="{id}";alg="ed25519";tag="http-message-signatures-directory""#);
        key.sign(&format!("binding{number}"), covered, &parameters)
    });
    let (inputs, signatures): (Vec<_>, Vec<_>) = signed.unzip();
    let headers = [
        (
            "content-type",
            "application/http-message-signatures-directory+json".to_owned(),
        ),
        // A proxy that compressed the body would break its digest.
        ("cache-control", format!("max-age={age}, no-transform")),
        ("content-digest", digest),
        ("signature-input", inputs.join(", ")),
        ("signature", signatures.join(", ")),
    ];
    (headers, body).into_response()
}
