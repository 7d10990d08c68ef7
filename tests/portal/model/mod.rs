//! Random sequences of what two owners and staff do. After each step, the pages, the API, the gate and
//! the due purges must agree with a simple model.

mod expected;
mod observed;
mod upkeep;

use botportal::internals::{
    Actor,
    entries::{self, Addition},
};
use fastrand::Rng;
use jiff::Timestamp;
use serde_json::json;

use self::expected::{Author, DAY, Effect, HOUR, Model, Place, TARGETS, Wish};
use crate::harness::{App, Claim, Visitor, eventually};

const STEPS: usize = 80;

struct Run {
    app: App,
    /// The setting that names the database, once a restore has replaced it.
    database: String,
    owner: Visitor,
    claims: [Claim; 2],
    worker: String,
    indexer: String,
    model: Model,
    random: Rng,
    /// What has happened, for the message of a failure.
    story: Vec<String>,
}

/// The fields that a request and a line of the feed share.
fn terms(place: Place, effect: Option<Effect>) -> serde_json::Value {
    let mut terms = json!({"scope": TARGETS[place.target].0});
    match effect {
        Some(Effect::Paused(until)) => {
            terms["until"] = json!(Timestamp::from_second(until).unwrap())
        }
        Some(Effect::Slowed(delay)) => terms["delay"] = json!(delay),
        _ => {}
    }
    terms
}

fn list_entry(model: &Model, place: Place, effect: Effect) -> botportal::internals::Entry {
    let (mut entry, address) = (terms(place, Some(effect)), TARGETS[place.target].1);
    let (host, path) = address.split_at(address.find('/').unwrap_or(address.len()));
    (entry["host"], entry["path"]) = (
        json!(host),
        json!(Some(path).filter(|path| !path.is_empty())),
    );
    entry["bots"] = json!(Vec::from_iter(place.bot.map(|bot| model.bot(bot))));
    entry["effect"] = json!(match effect {
        Effect::Removed => "removed",
        Effect::Paused(_) => "paused",
        Effect::Slowed(_) => "slowed",
    });
    serde_json::from_value(entry).unwrap()
}

impl Run {
    async fn start(seed: u64) -> Self {
        let app = App::start_with(&upkeep::profile(0)).await;
        let claims = [
            app.proved("example.org").await,
            app.proved("example.org").await,
        ];
        let mut model = Model {
            now: app.clock.now().as_second(),
            ..Model::default()
        };
        for owner in &mut model.owners {
            (owner.code_issued_at, owner.proved_at, owner.is_published) =
                (model.now, model.now, true);
        }
        Self {
            owner: app.visitor(),
            database: String::new(),
            worker: upkeep::create_token(&app, "worker").await,
            indexer: upkeep::create_token(&app, "indexer").await,
            random: Rng::with_seed(seed),
            story: vec![format!("seed {seed}")],
            app,
            claims,
            model,
        }
    }

    /// Leans to the whole domain and all bots, so that requests meet each other often.
    fn place(&mut self) -> Place {
        Place {
            target: self.random.usize(..TARGETS.len() + 3).saturating_sub(3),
            bot: self.random.usize(..5).checked_sub(3),
        }
    }

    /// Pauses end at half past, so the seconds that the test itself takes decide nothing.
    fn effect(&mut self) -> Effect {
        match self.random.u8(..3) {
            0 => Effect::Removed,
            1 => Effect::Paused(self.model.now + self.random.i64(1..20) * DAY + HOUR / 2),
            _ => Effect::Slowed(self.random.u32(2..60)),
        }
    }

    async fn step(&mut self) {
        let who = self.random.usize(..2);
        match self.random.u8(..28) {
            0..9 => self.request(who).await,
            9..12 => self.publish(who).await,
            12..14 => self.staff_add().await,
            14 => self.staff_lift().await,
            15..18 => self.import().await,
            18..20 => self.undo().await,
            20 => self.purge().await,
            21 => self.replace_token().await,
            22 => self.rename_or_restart().await,
            23 => self.restore(who).await,
            _ => self.pass_time().await,
        }
    }

    async fn request(&mut self, who: usize) {
        let effect = Some(self.effect()).filter(|_| self.random.u8(..4) > 0);
        let wish = Wish {
            place: self.place(),
            effect,
            replace: self.random.bool(),
        };
        self.story.push(format!("owner {who} asks for {wish:?}"));
        let mut body = terms(wish.place, effect);
        body["kind"] = json!(match effect {
            None => "lift",
            Some(Effect::Removed) => "remove",
            Some(Effect::Paused(_)) => "pause",
            Some(Effect::Slowed(_)) => "slow",
        });
        body["targets"] = json!([TARGETS[wish.place.target].1]);
        (body["bots"], body["replace"]) = (
            json!(wish.place.bot.map(|bot| [self.model.bot(bot)])),
            json!(wish.replace),
        );
        let (status, answer) = self.app.ask(&self.claims[who], body).await;
        let expected = if self.model.ask(who, wish) { 201 } else { 400 };
        assert_eq!(status, expected, "{answer}\n{:#?}", self.story);
    }

    async fn publish(&mut self, who: usize) {
        self.story.push(format!("owner {who} publishes their code"));
        let claim = &self.claims[who];
        let record = &self.app.show(claim).await["record"];
        self.app
            .dns
            .txt(&claim.name, record["value"].as_str().unwrap())
            .await;
        self.app.verify(claim).await;
        self.model.owners[who].is_published = true;
        self.model.look(who);
    }

    async fn staff_add(&mut self) {
        let (place, effect) = (self.place(), self.effect());
        self.story.push(format!("staff add {place:?} {effect:?}"));
        let addition = Addition::of(list_entry(&self.model, place, effect));
        entries::add_all(self.app.portal(), &Actor::Command, vec![addition])
            .await
            .unwrap();
        let mut listed = self.model.entries.iter();
        if !listed.any(|entry| {
            (entry.place, entry.effect, entry.author) == (place, effect, Author::Staff)
        }) {
            self.model.add(place, effect, Author::Staff);
        }
    }

    async fn staff_lift(&mut self) {
        let place = self.place();
        self.story
            .push(format!("staff lift target {}", place.target));
        let target = list_entry(&self.model, place, Effect::Removed).target;
        entries::lift(self.app.portal(), &Actor::Command, &target, "")
            .await
            .unwrap();
        (self.model.entries)
            .retain(|entry| entry.author.is_owner() || entry.place.target != place.target);
    }

    async fn purge(&mut self) {
        self.story.push("the indexer confirms what is due".into());
        for purge in self.due_purges().await {
            let route = format!("POST purges/{}", purge["id"]);
            assert_eq!(
                self.app
                    .api(&route, Some(&self.indexer), Some(json!({})))
                    .await
                    .0,
                200
            );
        }
        for entry in &mut self.model.entries {
            entry.purge_at.take_if(|at| *at <= self.model.now);
        }
    }

    async fn pass_time(&mut self) {
        let seconds = self.random.choice([2 * HOUR, 3 * DAY, 17 * DAY]).unwrap();
        self.story.push(format!("{} hours pass", seconds / HOUR));
        self.app.advance(seconds as u64).await;
        self.model.pass(seconds);
        // A job gives up the search for a proof.
        for (claim, owner) in self.claims.iter().zip(&self.model.owners) {
            let state = if owner.waiting_since.is_some() {
                "pending"
            } else {
                "verified"
            };
            eventually(state, async || self.app.show(claim).await["state"] == state).await;
        }
    }
}

#[tokio::test]
async fn pages_api_gate_and_purges_agree_with_the_model() {
    let seeds = std::env::var("BOTPORTAL_MODEL_SEEDS").map_or(3, |seeds| seeds.parse().unwrap());
    for seed in 0..seeds {
        let mut run = Run::start(seed).await;
        for _ in 0..STEPS {
            run.step().await;
            run.compare().await;
        }
        run.app.stop().await;
    }
}
