use std::{fs::File, io::Read, path::PathBuf, process::ExitCode};

use anyhow::Context as _;

use super::{BLOCKED, Context, output::printable};
use crate::{
    crawler::{Clock, Http},
    i18n::{Language, Message},
    portal::checker::{Question, Report, fetch_all},
    robots::MAX_FILE_BYTES,
};

#[derive(clap::Subcommand)]
pub enum Command {
    /// Say what the bots may fetch. Exits with 0 if all is allowed, 1 if anything is blocked
    #[command(after_help = "Examples:
  botportal robots check example.org/shop/
  botportal robots check --file robots.txt --bot Googlebot /shop/ /blog/")]
    Check {
        /// A bot of the profile or any other name [default: every bot of the profile]
        #[arg(long, value_name = "NAME")]
        bot: Option<String>,
        /// Read this file, and fetch nothing
        #[arg(long)]
        file: Option<PathBuf>,
        /// Also fetch the first five pages and tdmrep.json for their signals. This does not know the exclusion list
        #[arg(long, conflicts_with = "file")]
        pages: bool,
        /// URLs; a bare path belongs to the site before it
        #[arg(required = true, value_name = "URL")]
        urls: Vec<String>,
    },
}

impl Command {
    pub async fn run(self, context: &Context) -> anyhow::Result<ExitCode> {
        let Self::Check {
            bot,
            file,
            pages,
            urls,
        } = self;
        let name = file
            .as_ref()
            .map(|file| file.display().to_string())
            .unwrap_or_default();
        let text = file.map(|file| read(&file).with_context(|| format!("cannot read {name}")));
        let mut question = Question::new(
            &context.settings.profile,
            &urls,
            bot.as_deref(),
            text.transpose()?,
        )?;
        let (profile, now) = (&context.settings.profile, Clock::default().now());
        let report = match question.pasted {
            Some(_) => Report::new(question, Vec::new(), now)?,
            None => {
                let http = Http::new(&context.settings.network)?;
                let fetched = fetch_all(&http, &mut question, &|_| Ok(())).await?;
                let mut report = Report::new(question, fetched, now)?;
                report
                    .inspect(
                        &http,
                        |name| pages && profile.bot(name).is_some(),
                        &|_| Ok(()),
                        now,
                    )
                    .await?;
                report
            }
        };
        let json = report.to_json();
        let lines = json.results.iter().map(|result| {
            let verdict = if result.allowed { "allowed" } else { "blocked" };
            let line = result.line.map(|line| format!(" (line {line})"));
            let detail = line
                .or(result.failure.map(|failure| format!(": {failure}")))
                .unwrap_or_default();
            let uses = result.permissions.filter(|uses| !uses.reasons.is_empty());
            let uses = uses.map(|uses| format!("\t{uses}")).unwrap_or_default();
            format!(
                "{verdict}\t{}\t{}\t{}{detail}{uses}",
                result.bot, result.url, result.reason
            )
        });
        context.output.print(&json, lines)?;
        for found in json.findings.iter().filter(|_| !context.output.is_json) {
            let file = found.file.map_or(name.as_str(), |url| url.as_str());
            let line = found
                .finding
                .line
                .map(|line| format!(":{line}"))
                .unwrap_or_default();
            let (english, message) = (
                Language::english(),
                Message::variant("finding", found.finding.code),
            );
            let fix = english.attribute(&message, "fix").unwrap_or_default();
            let lines = found
                .finding
                .text
                .iter()
                .chain(&found.finding.fix)
                .flat_map(|fix| fix.lines());
            let lines: String = lines
                .map(|line| format!("\n    {}", printable(line)))
                .collect();
            eprintln!("{file}{line}: {} {fix}{lines}", english.say(&message));
        }
        let is_all_allowed = json.results.iter().all(|result| result.allowed);
        Ok(if is_all_allowed {
            ExitCode::SUCCESS
        } else {
            BLOCKED.into()
        })
    }
}

fn read(file: &PathBuf) -> std::io::Result<Vec<u8>> {
    let mut bytes = Vec::new();
    File::open(file)?
        .take(MAX_FILE_BYTES as u64 + 1)
        .read_to_end(&mut bytes)?;
    Ok(bytes)
}
