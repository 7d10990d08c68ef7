//! The proxy beside Squid, and turns beside Redis. Arguments choose parts: `proxy`, `turns`, `sites` and `kills`.

#[expect(dead_code, reason = "the expected verdicts are for the tests")]
#[path = "../../tests/support/data.rs"]
mod data;
mod kills;
mod many_sites;
mod pages;
mod scene;
#[expect(dead_code, reason = "the other benchmarks use the rest")]
#[path = "../support/servers.rs"]
mod servers;
#[expect(dead_code, reason = "the other benchmarks use the rest")]
#[path = "../support/timing.rs"]
mod timing;
#[expect(dead_code, reason = "nginx serves the certificate here")]
#[path = "../../tests/portal/harness/tls.rs"]
mod tls;
mod turns;

#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

#[tokio::main(flavor = "current_thread")]
async fn main() {
    let chosen = Vec::from_iter(
        std::env::args()
            .skip(1)
            .filter(|word| !word.starts_with('-')),
    );
    let is_chosen = |part: &str| chosen.is_empty() || chosen.iter().any(|word| word == part);
    servers::leave_the_servers_core();
    println!("| Work | botportal | Peer | Lead |\n|---|--:|---|--:|");
    if is_chosen("proxy") {
        pages::run().await;
    }
    if is_chosen("turns") {
        turns::run().await;
    }
    if is_chosen("sites") {
        many_sites::run().await;
    }
    if is_chosen("kills") {
        kills::run().await;
    }
}
