use crate::harness::{App, Visitor, eventually};

const QUESTION: &str = "From: owner@example.org\nSubject: Question\n\nWhy?";
const CONVERSATION: &str = "/bot/admin/inbox/1";

async fn wait_for_state(staff: &Visitor, text: &str) {
    staff.wait_for(CONVERSATION, ".message.reply", text).await;
}

#[tokio::test]
async fn a_reply_waits_out_a_passing_failure_and_a_restart() {
    let mut app = App::start().await;
    app.receive(QUESTION).await;
    let staff = app.staff().await;
    app.smtp.refuse_with(Some("451 Try later"));
    staff
        .submit(CONVERSATION, "Send answer", &[("reply", "Because.")])
        .await;
    wait_for_state(&staff, "Try later").await;
    app.smtp
        .refuse_with(Some("550 5.1.8 Sender address rejected"));
    wait_for_state(&staff, "Sender address rejected").await;
    app.stop().await;
    app.smtp.refuse_with(None);
    app.restart_with("").await;
    app.advance(900).await;
    app.mail_about("Re: Question").await;
}

#[tokio::test]
async fn a_refused_reply_does_not_look_sent() {
    let app = App::start().await;
    app.receive(QUESTION).await;
    let staff = app.staff().await;
    app.smtp
        .refuse_with(Some("550 5.1.1 User unknown in relay recipient table"));
    staff
        .submit(CONVERSATION, "Send answer", &[("reply", "Because.")])
        .await;
    wait_for_state(&staff, "Failed").await;
}

#[tokio::test]
async fn two_replicas_send_each_mail_once() {
    let app = App::start().await;
    let replica = app.replica().await;
    for number in 0..12 {
        app.claim_with(
            serde_json::json!({"domain": "example.org", "email": format!("{number}@example.org")}),
        )
        .await;
    }
    eventually("an empty outbox", async || {
        app.count("jobs WHERE lane = 'mail'").await == 0
    })
    .await;
    replica.stop().await;
    assert_eq!(app.smtp.mails().len(), 12);
}
