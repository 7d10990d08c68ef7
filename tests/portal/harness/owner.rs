//! What an owner does, through the API and through the pages.

use serde_json::{Value, json};

use super::{App, Claim, Page, Visitor};

use botportal::internals::MirrorInsides;

/// The fields typed on one page.
pub type Typed<'a> = &'a [(&'a str, &'a str)];

impl App {
    /// A claim that is proved, with no request yet.
    pub async fn proved(&self, domain: &str) -> Claim {
        self.prove(self.claim_with(json!({"domain": domain})).await)
            .await
    }

    pub async fn ask(&self, claim: &Claim, wish: Value) -> (u16, Value) {
        let route = format!("POST claims/{}/requests", claim.id);
        self.api(&route, Some(&claim.secret), Some(wish)).await
    }

    /// Makes a request that must be accepted, and returns it with its progress.
    pub async fn request(&self, claim: &Claim, wish: Value) -> Value {
        let (status, mut answer) = self.ask(claim, wish).await;
        assert_eq!(status, 201, "{answer}");
        answer["requests"].as_array_mut().unwrap().pop().unwrap()
    }

    pub async fn show(&self, claim: &Claim) -> Value {
        let route = format!("GET claims/{}", claim.id);
        let (status, answer) = self.api(&route, Some(&claim.secret), None).await;
        assert_eq!(status, 200, "{answer}");
        answer
    }

    /// The list as workers get it, sorted.
    pub fn lines(&self) -> Vec<String> {
        let (list, _) = self.portal().mirror.snapshot().unwrap();
        let mut lines: Vec<_> = list.entries().iter().map(|entry| entry.line()).collect();
        lines.sort();
        lines
    }

    /// Publishes the record that a proof page shows, and presses its button.
    pub async fn publish(&self, owner: &Visitor, page: &Page) -> Page {
        let (name, value) = (
            page.text("#record-name code"),
            page.text("#record-value code"),
        );
        self.dns.txt(&name, &value).await;
        owner.press(page, "Look for the record now", &[]).await
    }
}

impl Visitor {
    /// Sends the first form as a plain full removal.
    pub async fn remove(&self, typed: Typed<'_>) -> Page {
        self.submit("/bot/en/remove", "Get the DNS record", typed)
            .await
    }

    /// Leaves the first form for the questions, and answers one page after the other.
    pub async fn detail(&self, domain: &str, answers: &[Typed<'_>]) -> Page {
        let more = "Something else: only a part, only some bots, a pause, or undo";
        let first = self
            .submit("/bot/en/remove", more, &[("domain", domain)])
            .await;
        self.answer(first, answers).await
    }

    pub async fn answer(&self, mut page: Page, answers: &[Typed<'_>]) -> Page {
        for typed in answers {
            page = self.press(&page, "Continue", typed).await;
        }
        page
    }
}
