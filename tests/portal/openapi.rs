//! The API's description changes only on purpose. `BOTPORTAL_UPDATE_SNAPSHOTS=1` writes the new one.

use crate::harness::App;

#[tokio::test]
async fn the_description_is_the_one_in_the_docs() {
    let file = concat!(env!("CARGO_MANIFEST_DIR"), "/docs/openapi.json");
    let (_, served) = App::start().await.api("GET openapi.json", None, None).await;
    let served = format!("{served:#}\n");
    if std::env::var_os("BOTPORTAL_UPDATE_SNAPSHOTS").is_some() {
        std::fs::write(file, &served).unwrap();
    }
    let stored = std::fs::read_to_string(file).unwrap();
    let diff = similar::TextDiff::from_lines(&stored, &served);
    assert!(stored == served, "{}", diff.unified_diff());
}
