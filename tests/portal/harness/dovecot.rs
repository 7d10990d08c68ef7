//! Dovecot on loopback. Any name signs in with the password `secret`.

use std::{fs, path::PathBuf, process::Stdio};

use tempfile::TempDir;
use tokio::process::{Child, Command};

use super::{free_port, open_folder, until_listening};

pub struct Dovecot {
    /// For IMAP without TLS.
    pub port: u16,
    pub maildir: PathBuf,
    _process: Child,
    folder: TempDir,
}

impl Dovecot {
    pub async fn start(more_settings: &str) -> Self {
        let (folder, port) = (open_folder(), free_port());
        let (maildir, settings) = (
            folder.path().join("mail"),
            folder.path().join("dovecot.conf"),
        );
        for name in ["cur", "new", "tmp"] {
            fs::create_dir_all(maildir.join(name)).unwrap();
        }
        Command::new("chown")
            .args(["-R", "nobody:nogroup"])
            .arg(&maildir)
            .status()
            .await
            .unwrap();
        let home = folder.path().display();
        let text = format!(
            "base_dir = {home}/run\nstate_dir = {home}/state\nlog_path = {home}/log\nprotocols = imap\nlisten = 127.0.0.1\n\
             hostname = localhost\nssl = no\nmail_location = maildir:{home}/mail\n\
             passdb {{\n driver = static\n args = password=secret\n}}\n\
             userdb {{\n driver = static\n args = uid=nobody gid=nogroup home={home}\n}}\n\
             service imap-login {{\n inet_listener imap {{\n port = {port}\n }}\n inet_listener imaps {{\n port = 0\n }}\n}}\n{more_settings}\n"
        );
        fs::write(&settings, text).unwrap();
        let mut command = Command::new("dovecot");
        command
            .args(["-F", "-c"])
            .arg(settings)
            .stdout(Stdio::null())
            .stderr(Stdio::null());
        let _process = command.kill_on_drop(true).spawn().unwrap();
        until_listening(port).await;
        Self {
            port,
            maildir,
            _process,
            folder,
        }
    }

    pub fn deliver(&self, name: &str, mail: &str) {
        let draft = self.maildir.join("tmp/mail");
        fs::write(&draft, mail).unwrap();
        fs::rename(draft, self.maildir.join("cur").join(name)).unwrap();
    }

    pub fn log(&self) -> String {
        fs::read_to_string(self.folder.path().join("log")).unwrap_or_default()
    }
}
