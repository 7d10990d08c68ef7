use super::{
    Context,
    process::{allow_all_open_files, stop_requested},
};
use crate::{
    crawler::Clock,
    portal::{app::Server, platform::link::ROOT},
};

pub async fn run(context: Context) -> anyhow::Result<()> {
    let stop_requested = stop_requested()?;
    allow_all_open_files();
    let server = Server::start(context.settings, Clock::default()).await?;
    let (page, listen) = (
        server.portal.link(ROOT),
        server.portal.settings.server.listen,
    );
    let mut lines = vec![format!("botportal is listening on {listen}. Open {page}")];
    if let Some(link) = &server.first_account_link {
        lines.push(format!(
            "Create the first staff account within an hour at {link}"
        ));
    }
    let json = serde_json::json!({ "url": page, "listen": listen, "first_account_link": server.first_account_link });
    context.output.print(&json, lines)?;
    if server.portal.smtp.is_none() {
        tracing::warn!("mail.smtp_url is not set, so mail waits in the outbox");
    }
    stop_requested.await;
    server.stop().await;
    Ok(())
}
