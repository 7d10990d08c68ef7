//! What the private page shows: what applies now, the proof if one is needed, and the receipts.

use askama::Template;

use super::claim::Action;
use crate::{
    exclusions::{Effect, Scope},
    names::Host,
    portal::{
        claims::{
            Claim, Method, ProofFinding, ProofRecord, RequestTerms, address,
            in_force::{Gap, InForce, effect_in_words},
            mail, other_claims,
            outcome::Obstacle,
            progress::Progress,
            store::{self, Link, Request, RequestState},
            terms::Kind,
            waiting,
        },
        entries, links,
        platform::{Result, sha256_hex},
        web::{FormState, Frame, Text},
    },
};

#[derive(Template)]
#[template(path = "claims/claim.html")]
pub struct PrivatePage<'a> {
    page: &'a Frame,
    form: &'a FormState,
    claim: Claim,
    link: Link,
    typed_email: &'a str,
    has_bounced: bool,
    has_stray_links: bool,
    record: ProofRecord,
    instructions: String,
    now: InForce,
    other_records: Vec<ProofRecord>,
    /// The requests that wait for the proof, oldest first.
    waiting: Vec<Request>,
    /// All others, newest first.
    history: Vec<Progress>,
}

impl<'a> PrivatePage<'a> {
    pub async fn load(
        page: &'a Frame,
        form: &'a FormState,
        claim: Claim,
        link: Link,
        typed_email: &'a str,
    ) -> Result<Self> {
        let portal = &page.web;
        let requests = store::requests(&portal.db, claim.id).await?;
        let is_waiting = |request: &Request| request.state == RequestState::Pending;
        let mut history = Progress::of_all(portal, &requests).await?;
        history.retain(|progress| !is_waiting(&progress.request));
        history.reverse();
        let others = other_claims::with_records(portal, &claim).await?;
        Ok(Self {
            now: InForce::of(portal, &claim, &requests).await?,
            other_records: others.iter().map(|other| other.record(portal)).collect(),
            has_bounced: address::has_bounced(portal, &claim).await?,
            has_stray_links: link == Link::First
                && store::has_stray_links(&portal.db, claim.id).await?,
            record: claim.record(portal),
            instructions: mail::instructions(portal, &claim, page.language, &requests),
            waiting: requests.into_iter().filter(is_waiting).collect(),
            page,
            form,
            claim,
            link,
            typed_email,
            history,
        })
    }

    fn explain(&self, finding: &ProofFinding) -> Text {
        let record = &self.record;
        let asked = match self.claim.method {
            Method::Dns => &record.domain,
            Method::File => &record.file_host,
        };
        (self.page.variant("proof", finding))
            .with("domain", asked)
            .with("registered", self.page.readable(record.registered()))
            .with("short", record.short_name())
    }

    /// What the proof that the page asks for would carry out.
    fn provable(&self, request: &Request) -> RequestTerms {
        let terms = &request.terms.0;
        (terms.provable(&self.claim.domain, &self.claim.reach())).unwrap_or_else(|| terms.clone())
    }

    /// The host to offer for the file, when the bare name does not serve it.
    fn www_instead(&self) -> Option<Host> {
        use ProofFinding::{FileRedirects, NoSuchDomain, SiteUnreachable};
        let is_elsewhere = matches!(
            self.claim.finding?,
            FileRedirects | NoSuchDomain | SiteUnreachable
        );
        let is_on_bare_name =
            self.claim.method == Method::File && self.record.file_host == self.claim.domain;
        let serves_all = |www: &Host| waiting::can_prove(&self.claim, www, &self.waiting);
        (self.claim.www()).filter(|www| is_elsewhere && is_on_bare_name && serves_all(www))
    }

    fn latest(&self) -> Option<&Request> {
        let mut requests = self.history.iter().map(|progress| &progress.request);
        requests.find(|request| request.state != RequestState::Cancelled)
    }

    /// Why the latest request does not have its whole effect.
    fn obstacles(&self) -> Vec<Obstacle> {
        let done = self
            .latest()
            .filter(|latest| latest.state == RequestState::Done);
        done.map(|done| self.now.obstacles(self.page.web.profile(), done))
            .unwrap_or_default()
    }

    /// The headline for a claim that waits for no proof, and whether the site's state is what the owner last asked for.
    fn headline(&self) -> (Text, bool) {
        let (now, latest) = (&self.now, self.latest());
        let is_fulfilled = latest.is_some_and(|latest| {
            latest.state == RequestState::Done
                && now.holds(latest)
                && latest.whole_terms.is_none()
                && !latest.terms.0.has_star()
        }) && self.obstacles().is_empty();
        let kind = latest.map(|latest| latest.terms.0.kind);
        let (key, is_good) = match latest.map(|latest| latest.state) {
            _ if self.claim.expired_at.is_some() => ("claim-expired-title", false),
            Some(RequestState::Held) => ("claim-held-title", false),
            None => ("claim-proved-title", true),
            _ if now.is_site_removed() => (
                match now.site.scope {
                    Scope::Domain => "claim-done-title",
                    _ => "claim-host-done-title",
                },
                is_fulfilled && kind == Some(Kind::Remove),
            ),
            // An entry that the page does not show could override anything but a removal.
            _ if now.gap.is_some() && kind != Some(Kind::Remove) => ("claim-title", false),
            _ if is_fulfilled && kind != Some(Kind::Lift) => ("claim-request-done-title", true),
            _ if now.entries.is_empty() && now.gap.is_none() && !now.has_vanished => {
                ("claim-nothing-title", is_fulfilled)
            }
            _ => ("claim-title", false),
        };
        (self.page.t(key).with("domain", &now.site.host), is_good)
    }

    /// What a bot does on the site as a whole.
    fn conduct(&self, bot: &str, effect: &Option<Effect>) -> String {
        let language = self.page.language;
        let is_stricter =
            |other: Effect| effect.is_none_or(|effect| other.is_stricter_than(effect));
        let mut entries = self.now.entries.iter().map(|applying| &applying.entry);
        let has_more = entries.any(|entry| entry.concerns(Some(bot)) && is_stricter(entry.effect));
        let whole = match effect {
            Some(effect) => effect_in_words(*effect, language),
            None => self.page.t("now-may-visit").to_string(),
        };
        match has_more {
            true => self.page.t("now-except").with("effect", whole).to_string(),
            false => whole,
        }
    }

    /// Whether all or a part of it was never carried out, for want of a proof.
    fn can_be_repeated(&self, request: &Request) -> bool {
        let is_latest = self.latest().is_some_and(|latest| latest.id == request.id);
        let is_unproved = request.state == RequestState::Expired || request.whole_terms.is_some();
        is_latest && is_unproved && !self.claim.is_waiting()
    }

    /// A receipt's heading says what has become of its request.
    fn fate(&self, progress: &Progress) -> Text {
        let (page, is_over) = (self.page, progress.standing_entries == 0);
        let (key, at) = match (progress.ended_at, progress.lifted_at) {
            (Some(at), _) => ("receipt-ended", at),
            (_, Some(at)) if is_over && progress.is_replaced => ("receipt-replaced", at),
            (_, Some(at)) if is_over => ("receipt-lifted", at),
            _ => return page.variant("request", &progress.request.state),
        };
        page.t(key).with("date", page.date(&at))
    }

    /// A hash of the page's state, which changes when the page should be reloaded.
    /// `None` once no more changes are expected.
    fn live_state(&self) -> Option<String> {
        let is_open = self.claim.is_waiting() || self.history.iter().any(Progress::is_open);
        let entries = Vec::from_iter(self.now.entries.iter().map(|applying| &applying.entry));
        let proof = (
            self.claim.is_waiting(),
            self.claim.method,
            self.record.short_name(),
            self.record.code(),
        );
        let state = (
            proof,
            self.has_bounced,
            &self.waiting,
            &self.history,
            entries,
        );
        let state = serde_json::to_string(&state).ok().filter(|_| is_open)?;
        Some(sha256_hex(state)[..12].to_owned())
    }
}
