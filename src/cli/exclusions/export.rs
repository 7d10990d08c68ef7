use std::io::Write;

use crate::{
    exclusions::export::Format,
    portal::{entries, platform::Portal},
};

#[derive(clap::Args)]
pub struct Command {
    /// domains, csv, squid, nutch, stormcrawler or heritrix
    #[arg(long)]
    format: Format,
    /// Only the entries that concern this bot [default: those for any bot]
    #[arg(long, value_name = "NAME")]
    bot: Option<String>,
    /// Leave out what the format cannot express, and so block less than the list does
    #[arg(long)]
    partial: bool,
}

impl Command {
    pub async fn run(self, portal: &Portal) -> anyhow::Result<()> {
        let format = self.format;
        let export = entries::export(portal, format, self.bot, self.partial).await?;
        if let Some(first) = export.left_out.first() {
            eprintln!(
                "entries left out because {format} cannot express them: {}, such as {first}",
                export.left_out.len()
            );
        }
        if export.slowed > 0 {
            eprintln!(
                "entries left out because {format} cannot slow a bot down: {}",
                export.slowed
            );
        }
        Ok(std::io::stdout().write_all(export.text.as_bytes())?)
    }
}
