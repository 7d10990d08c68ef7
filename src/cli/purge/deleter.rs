//! Runs the operator's command that deletes pages.

use std::{ffi::OsString, io, process::Stdio, time::Duration};

use anyhow::{Context as _, ensure};
use tokio::{
    io::{AsyncRead, AsyncReadExt, AsyncWriteExt},
    process::Command,
    time::error::Elapsed,
};

use crate::exclusions::Purge;

/// Only the last line of the output counts, and it is a number.
const KEPT_OUTPUT_BYTES: usize = 4096;

pub fn has_timed_out(error: &anyhow::Error) -> bool {
    error.is::<Elapsed>()
}

/// Returns the number on the command's last line, if there is one.
pub async fn run(
    command: &[OsString],
    purges: &[Purge],
    timeout: Duration,
) -> anyhow::Result<Option<u64>> {
    let mut targets = String::new();
    for purge in purges {
        targets += &(serde_json::to_string(purge)? + "\n");
    }
    let mut child = Command::new(&command[0]);
    child
        .args(&command[1..])
        .env_remove("BOTPORTAL_TOKEN")
        .kill_on_drop(true);
    #[cfg(unix)]
    child.process_group(0);
    let child = child.stdin(Stdio::piped()).stdout(Stdio::piped()).spawn();
    let mut child = child.with_context(|| format!("cannot run {}", command[0].display()))?;
    let mut group = ProcessGroup(child.id());
    let pipes = child.stdin.take().zip(child.stdout.take());
    let (mut input, output) = pipes.context("the command has no pipes")?;
    // The exit code is the command's answer, whether or not it read its input.
    let write = async move { _ = input.write_all(targets.as_bytes()).await };
    let exchange = async { tokio::join!(write, tail(output), child.wait()) };
    let ended = tokio::time::timeout(timeout, exchange).await;
    let ((), printed, status) = ended.context("the command timed out")?;
    group.0 = None;
    let (printed, status) = (printed?, status?);
    ensure!(status.success(), "the command ended with {status}");
    let printed = String::from_utf8_lossy(&printed);
    Ok((printed.trim().lines().next_back()).and_then(|last| last.trim().parse().ok()))
}

async fn tail(mut output: impl AsyncRead + Unpin) -> io::Result<Vec<u8>> {
    let mut kept = Vec::with_capacity(64 << 10);
    while output.read_buf(&mut kept).await? > 0 {
        kept.drain(..kept.len().saturating_sub(KEPT_OUTPUT_BYTES));
    }
    Ok(kept)
}

/// When dropped, kills the command and every process that it started.
/// The id is set to `None` once the command has ended, and then nothing is killed.
struct ProcessGroup(Option<u32>);

impl Drop for ProcessGroup {
    fn drop(&mut self) {
        #[cfg(unix)]
        {
            use rustix::process::{Pid, Signal, kill_process_group};
            if let Some(group) = self.0.and_then(|id| Pid::from_raw(id.cast_signed())) {
                _ = kill_process_group(group, Signal::KILL);
            }
        }
    }
}
