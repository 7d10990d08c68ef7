//! `botportal purge` with commands that are costly, noisy, failing or stuck.

use crate::{
    harness::{App, Proxy, Ran, Site, eventually, finish},
    purges::due,
};

struct Store {
    app: App,
    token: String,
}

impl Store {
    async fn with_purges(names: &str) -> Self {
        let app = App::start_with("feed.purge_grace = '0s'").await;
        app.write("list", names);
        app.change(&["exclusions", "import", "list", "--purge"])
            .await;
        let token = app.token("indexer").await;
        Self { app, token }
    }

    async fn purge(&self, options: &[&str], script: &str) -> Ran {
        let origin = self.app.origin();
        let start = ["purge", "--portal", origin.as_str()];
        let arguments = [&start, options, &["--", "sh", "-c", script]].concat();
        finish(self.app.command(&arguments, &self.token)).await
    }

    fn read(&self, file: &str) -> String {
        std::fs::read_to_string(self.app.folder.path().join(file)).unwrap()
    }
}

#[tokio::test]
async fn a_batch_is_one_run_even_past_the_size_of_one_answer() {
    let names: String = (0..1100)
        .map(|number| format!("s{number}.example\n"))
        .collect();
    let store = Store::with_purges(&names).await;
    let ran = store
        .purge(&["--batch", "1050"], "wc -l | tee -a runs")
        .await;
    assert_eq!((ran.code, store.read("runs")), (0, "1050\n50\n".into()));
    assert_eq!(store.app.count("purges WHERE pages IS NULL").await, 1100);
}

#[tokio::test]
async fn one_bad_target_does_not_keep_its_batch_from_being_purged() {
    let store = Store::with_purges("a.example\nbad.example\nc.example").await;
    assert_eq!(
        store.purge(&["--batch", "10"], "! grep -q bad").await.code,
        2
    );
    assert_eq!(due(&store.app, &store.token).await, ["bad.example"]);
}

#[tokio::test]
async fn a_stuck_command_is_killed_with_its_children_and_tried_once() {
    let store = Store::with_purges("a.example\nb.example").await;
    let script = "if grep -q '\"a.example'; then sleep 600 2>&- & echo $! >> children; wait; fi";
    assert_eq!(store.purge(&["--timeout", "2s"], script).await.code, 2);
    assert_eq!(due(&store.app, &store.token).await, ["a.example"]);
    let children = store.read("children");
    assert_eq!(children.lines().count(), 1);
    let command_line = format!("/proc/{}/cmdline", children.trim());
    eventually("the child's end", async || {
        std::fs::read(&command_line).unwrap_or_default().is_empty()
    })
    .await;
}

#[tokio::test]
async fn the_count_is_found_after_any_amount_of_output() {
    let store = Store::with_purges("a.example").await;
    let ran = store
        .purge(&[], "yes noise | head -c 50000000; echo; echo 7")
        .await;
    assert_eq!(ran.out, "purged\ta.example\t7 pages\n");
}

#[tokio::test]
async fn a_short_outage_of_the_portal_does_not_waste_a_finished_batch() {
    let Store { app, token } = Store::with_purges("a.example\nb.example").await;
    let (proxy, outage) = (
        Proxy::start().await,
        Site::start("proxy", "127.0.0.1").await,
    );
    proxy.lead_to(&[app.address()]);
    let lead_to = |address| {
        proxy.lead_to(&[address]);
        proxy.drop_connections();
    };
    let script = "touch started; until [ -e go ]; do sleep 0.05; done";
    let options = ["purge", "--portal", proxy.origin.as_str(), "--batch", "9"];
    let purge = app.command(
        &[&options[..], &["--", "sh", "-c", script]].concat(),
        &token,
    );
    let disturb = async {
        eventually("the start", async || {
            app.folder.path().join("started").exists()
        })
        .await;
        lead_to(outage.address);
        app.write("go", "");
        eventually("a failed confirmation", async || !outage.paths().is_empty()).await;
        lead_to(app.address());
    };
    let (ran, ()) = tokio::join!(finish(purge), disturb);
    assert_eq!((ran.code, app.count("purges").await), (0, 2));
}
