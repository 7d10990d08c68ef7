//! A well-behaved worker: `BOTPORTAL_TOKEN=… cargo run --example worker -- PORTAL BOT URL…`

use botportal::crawler::{PortalClient, Worker, WorkerSettings};

#[tokio::main]
async fn main() -> Result<(), Box<dyn std::error::Error>> {
    let arguments: Vec<String> = std::env::args().skip(1).collect();
    let [origin, bot, urls @ ..] = &arguments[..] else {
        return Err("usage: worker PORTAL BOT URL…".into());
    };
    let token = std::env::var("BOTPORTAL_TOKEN").map_err(|_| "set BOTPORTAL_TOKEN")?;

    let portal = PortalClient::new(origin, &token)?;
    let worker = Worker::start(portal, WorkerSettings::default()).await?;
    let fetcher = worker.fetcher(bot)?;
    for url in urls {
        match fetcher.get(url).await {
            Ok(page) => println!("{url}: {}, {} bytes", page.status, page.body.len()),
            Err(reason) => println!("not fetched: {reason}"),
        }
    }
    worker.stop().await;
    Ok(())
}
