//! The command line. Results go to standard output, everything else to standard error.

mod exclusions;
mod fetch;
mod inbox;
mod key;
mod mail;
mod mirror;
mod output;
mod portal_arguments;
mod process;
mod proxy;
mod purge;
mod robots;
mod serve;
mod sidecar;
mod staff;
mod store;
mod token;
mod upkeep;

use std::{
    io::{self, IsTerminal, Write},
    path::PathBuf,
    process::ExitCode,
};

use clap::{CommandFactory, Parser, Subcommand};
use tracing_subscriber::EnvFilter;

use self::output::Output;
use crate::{
    crawler::Clock,
    portal::platform::{Portal, db::Db, settings::Settings, with_causes},
};

/// Exit codes follow `grep`: 1 means that the answer is no (a URL is blocked), and 2 means an error.
const BLOCKED: u8 = 1;
const TROUBLE: u8 = 2;

/// The self-service portal for a web crawler
#[derive(Parser)]
#[command(
    version,
    after_help = "Examples:
  botportal serve                                      Start, and open the address that it prints
  botportal robots check --file robots.txt example.org/cart
  botportal exclusions add example.org
  botportal token create fleet --role worker
  botportal --config botportal.toml doctor"
)]
struct Cli {
    /// A TOML file of settings; repeat it, and the later file wins
    #[arg(long, global = true, value_name = "FILE")]
    config: Vec<PathBuf>,
    /// Print the result as JSON
    #[arg(long, global = true)]
    json: bool,
    #[command(subcommand)]
    command: Command,
}

#[derive(Subcommand)]
enum Command {
    /// Run the portal and its jobs
    Serve,
    /// Test URLs against robots.txt
    #[command(subcommand)]
    Robots(robots::Command),
    /// Read and change the exclusion list
    #[command(subcommand)]
    Exclusions(exclusions::Command),
    /// Manage API tokens
    #[command(subcommand)]
    Token(token::Command),
    /// Manage the indexes and caches that removed pages are deleted from
    #[command(subcommand)]
    Store(store::Command),
    /// Manage the keys that sign the bots' requests
    #[command(subcommand)]
    Key(key::Command),
    /// Manage staff accounts
    #[command(subcommand)]
    Staff(staff::Command),
    /// Take in mail
    #[command(subcommand)]
    Mail(mail::Command),
    /// Read conversations
    #[command(subcommand)]
    Inbox(inbox::Command),
    /// Fetch pages as a well-behaved worker, or say why not
    Fetch(fetch::Command),
    /// Keep a local copy of the list, and answer crawlers in any language from it
    Mirror(mirror::Command),
    /// Be a proxy that makes any crawler keep the bot page's promises
    Proxy(proxy::Command),
    /// Hand each due purge to a command that deletes it from the index
    Purge(purge::Command),
    /// Write a consistent copy of the SQLite database, even while serving
    #[command(after_help = "Example:\n  botportal backup /var/backups/botportal/$(date +%F).db")]
    Backup {
        /// A file that does not exist yet
        file: PathBuf,
    },
    /// Check the settings, database, resolver and mail servers
    #[command(
        after_help = "Exits with 1 if something does not work. Warnings alone leave it at 0."
    )]
    Doctor,
    /// Print a shell's completions
    #[command(
        after_help = "Example:\n  botportal completions bash > /etc/bash_completion.d/botportal"
    )]
    Completions { shell: clap_complete::Shell },
}

/// What every command gets.
struct Context {
    settings: Settings,
    output: Output,
}

impl Context {
    /// Only `serve` creates the default database, so that no data lands in a stray file.
    async fn portal(&self) -> anyhow::Result<Portal> {
        let db = Db::open(&self.settings.database, !self.settings.is_default_database).await?;
        Portal::new(self.settings.clone(), db, Clock::default())
    }
}

/// Runs the command line. Only the `botportal` binary calls this.
pub fn main() -> ExitCode {
    let cli = match Cli::try_parse() {
        Ok(cli) => cli,
        // Wrong arguments to `mail ingest` must not bounce mail, so the mail server is told to try again.
        Err(error) if error.use_stderr() && std::env::args_os().any(|word| word == "ingest") => {
            _ = error.print();
            return mail::TRY_AGAIN.into();
        }
        Err(error) => error.exit(),
    };
    let filter =
        EnvFilter::try_from_env("BOTPORTAL_LOG").unwrap_or_else(|_| "error,botportal=info".into());
    let logger = tracing_subscriber::fmt()
        .with_env_filter(filter)
        .with_writer(io::stderr);
    logger.with_ansi(io::stderr().is_terminal()).init();
    let trouble = if let Command::Mail(_) = cli.command {
        mail::TRY_AGAIN
    } else {
        TROUBLE
    };
    match run(cli) {
        Ok(code) => code,
        // Whoever reads our output, such as `head`, has seen enough.
        Err(error)
            if error
                .downcast_ref()
                .is_some_and(|error: &io::Error| error.kind() == io::ErrorKind::BrokenPipe) =>
        {
            ExitCode::from(trouble)
        }
        Err(error) => {
            eprintln!("botportal: {}", with_causes(&error));
            ExitCode::from(trouble)
        }
    }
}

#[tokio::main]
async fn run(cli: Cli) -> anyhow::Result<ExitCode> {
    let variables = std::env::vars_os()
        .filter_map(|(name, value)| Some((name.into_string().ok()?, value.into_string().ok()?)));
    let context = Context {
        settings: Settings::load(&config_files(cli.config), variables)?,
        output: Output { is_json: cli.json },
    };
    match cli.command {
        Command::Robots(command) => return command.run(&context).await,
        Command::Fetch(command) => return command.run(&context).await,
        Command::Mirror(command) => command.run(&context).await?,
        Command::Proxy(command) => command.run(&context).await?,
        Command::Key(command) => command.run(&context).await?,
        Command::Purge(command) => command.run(&context).await?,
        Command::Mail(command) => return command.run(&context).await,
        Command::Doctor => return upkeep::doctor(&context).await,
        Command::Backup { file } => upkeep::backup(&context, &file).await?,
        Command::Completions { shell } => {
            let mut script = Vec::new();
            clap_complete::generate(shell, &mut Cli::command(), "botportal", &mut script);
            io::stdout().write_all(&script)?;
        }
        Command::Serve => serve::run(context).await?,
        Command::Exclusions(command) => command.run(&context).await?,
        Command::Store(command) => command.run(&context).await?,
        Command::Token(command) => command.run(&context).await?,
        Command::Staff(command) => command.run(&context).await?,
        Command::Inbox(command) => command.run(&context).await?,
    }
    Ok(ExitCode::SUCCESS)
}

/// Collects every `--config` file. If the option stands both before and after the subcommand, clap keeps only the files
/// after it, so this reads the arguments again.
fn config_files(parsed: Vec<PathBuf>) -> Vec<PathBuf> {
    let mut arguments = std::env::args_os().take_while(|argument| argument != "--");
    let mut files = Vec::new();
    while let Some(argument) = arguments.next() {
        if argument == "--config" {
            files.extend(arguments.next().map(PathBuf::from));
        } else if let Some(file) = argument
            .to_str()
            .and_then(|text| text.strip_prefix("--config="))
        {
            files.push(file.into());
        }
    }
    if files.len() > parsed.len() {
        files
    } else {
        parsed
    }
}
