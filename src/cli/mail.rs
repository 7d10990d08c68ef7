use std::{io::Read, process::ExitCode};

use super::Context;
use crate::portal::inbox::incoming::{self, MAX_MAIL_BYTES};

/// Exit codes from `sysexits.h`. On 65 a mail server bounces the mail; on 75 it keeps the mail and tries again.
const BAD_DATA: u8 = 65;
pub const TRY_AGAIN: u8 = 75;

#[derive(clap::Subcommand)]
pub enum Command {
    /// Store one message from standard input, for a mail server's pipe
    #[command(
        after_help = "Exits with 0 once the message is stored or if it is a duplicate, with 65 if it is empty or
larger than 50 MB, and with 75 on any other trouble, so that the mail server tries again.

The mail server must run it as the user who owns the portal's data. For Postfix, in master.cf:
  botportal unix - n n - 1 pipe user=botportal
    argv=/usr/local/bin/botportal --config /etc/botportal/botportal.toml mail ingest"
    )]
    Ingest,
}

impl Command {
    pub async fn run(self, context: &Context) -> anyhow::Result<ExitCode> {
        let mut raw = Vec::new();
        std::io::stdin()
            .take(MAX_MAIL_BYTES as u64 + 1)
            .read_to_end(&mut raw)?;
        if raw.trim_ascii().is_empty() || raw.len() > MAX_MAIL_BYTES {
            eprintln!("botportal: a message must not be empty, or larger than the limit of 50 MB");
            return Ok(BAD_DATA.into());
        }
        let is_new = incoming::ingest(&context.portal().await?, &raw).await?;
        context
            .output
            .print(&serde_json::json!({ "duplicate": !is_new }), [""; 0])?;
        Ok(ExitCode::SUCCESS)
    }
}
