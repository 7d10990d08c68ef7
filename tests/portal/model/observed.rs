//! Compares what each kind of user is told with the model.

use botportal::internals::Entry;
use jiff::Timestamp;
use serde_json::{Value, json};

use super::{
    Run,
    expected::{Author, Effect, URLS},
    list_entry,
};

fn sorted<T: Ord>(items: impl IntoIterator<Item = T>) -> Vec<T> {
    let mut items = Vec::from_iter(items);
    items.sort();
    items
}

fn in_words(effect: Option<Effect>) -> String {
    match effect {
        None => "May visit, as your robots.txt allows".into(),
        Some(Effect::Removed) => "No visits".into(),
        Some(Effect::Slowed(delay)) => format!("At least {delay} seconds between two requests"),
        Some(Effect::Paused(until)) => {
            let until = Timestamp::from_second(until).unwrap();
            format!("No visits until {}", until.strftime("%-d %b %Y, %T UTC"))
        }
    }
}

impl Run {
    pub async fn compare(&self) {
        for who in 0..2 {
            self.compare_api(who).await;
            self.compare_page(who).await;
        }
        self.compare_gate().await;
        self.compare_purges().await;
    }

    #[track_caller]
    fn same<T: PartialEq + std::fmt::Debug>(&self, what: &str, observed: T, expected: T) {
        assert_eq!(observed, expected, "{what}, after {:#?}", self.story);
    }

    async fn compare_api(&self, who: usize) {
        let answer = self.app.show(&self.claims[who]).await;
        let in_force: Vec<Entry> = serde_json::from_value(answer["in_force"].clone()).unwrap();
        // The feed's form has a bot's former names too.
        let is_current = |name: &String| {
            [0, 1]
                .map(|bot| self.model.bot(bot))
                .contains(&name.as_str())
        };
        let in_force = in_force.into_iter().map(|mut entry| {
            entry.bots.retain(is_current);
            entry
        });
        let expected = self
            .model
            .shown_to(who)
            .map(|entry| list_entry(&self.model, entry.place, entry.effect));
        self.same("in_force", sorted(in_force), sorted(expected));

        let requests = answer["requests"].as_array().unwrap();
        let waiting = requests
            .iter()
            .filter(|request| request["state"] == "pending");
        self.same(
            "waiting requests",
            waiting.count(),
            self.model.owners[who].waiting.len(),
        );
        let standing = requests
            .iter()
            .map(|request| request["standing_entries"].as_u64().unwrap());
        let own = self
            .model
            .standing()
            .filter(|entry| entry.author == Author::Owner(who));
        self.same("standing entries", standing.sum(), own.count() as u64);
    }

    async fn compare_page(&self, who: usize) {
        let page = self
            .owner
            .get(url::Url::parse(&self.claims[who].url).unwrap().path())
            .await;
        // Only an entry for the whole domain covers the first URL.
        let whole_site = [0, 1].map(|bot| self.model.effects(0, bot).max());
        let conduct = page.texts("#now dd");
        let conduct = conduct
            .iter()
            .map(|text| text.split(". For some parts").next().unwrap().to_owned());
        self.same(
            "the bots' conduct",
            conduct.collect(),
            whole_site.map(in_words).to_vec(),
        );

        let expected = self.model.shown_to(who).map(|entry| {
            let bots = entry
                .place
                .bot
                .map_or("all bots", |bot| self.model.bot(bot));
            format!("{}, for {bots}", in_words(Some(entry.effect)))
        });
        self.same(
            "the page's entries",
            sorted(page.texts("#now .entries span")),
            sorted(expected),
        );

        let headline = page.text("h1");
        if headline.contains("is on our exclusion list") {
            self.same(&headline, whole_site, [Some(Effect::Removed); 2]);
        } else if headline.contains("Nothing is excluded") {
            self.same(&headline, self.model.standing().count(), 0);
        } else if headline.contains("is in force") {
            let latest = self
                .model
                .standing()
                .filter(|entry| entry.author == Author::Owner(who))
                .last();
            let latest = latest.expect("a request in force has an entry");
            let own_removals = self.model.standing().filter(|entry| {
                (entry.author, entry.effect) == (Author::Owner(who), Effect::Removed)
            });
            let removed: Vec<_> = own_removals.flat_map(|entry| entry.place.pairs()).collect();
            let decides = |(url, bot)| {
                self.model.effects(url, bot).max() == Some(latest.effect)
                    || removed.contains(&(url, bot))
            };
            self.same(&headline, latest.place.pairs().all(decides), true);
        }
    }

    async fn compare_gate(&self) {
        for (url, bot) in (0..URLS.len()).flat_map(|url| [(url, 0), (url, 1)]) {
            let route = format!("GET gate?url={}&bot={}", URLS[url], self.model.bot(bot));
            let (_, answer) = self.owner.api(&route, Some(&self.worker), None).await;
            let reason = match self.model.effects(url, bot).max() {
                Some(Effect::Removed) => "excluded",
                Some(Effect::Paused(_)) => "paused",
                _ => "robots",
            };
            let delays = self.model.effects(url, bot).map(|effect| match effect {
                Effect::Slowed(delay) => delay,
                _ => 0,
            });
            let own_pause = self.app.portal().profile().conducts()[bot]
                .pause
                .as_secs_f64();
            let delay = f64::from(delays.max().unwrap_or_default()).max(own_pause);
            let by_list = answer["reason"]
                .as_str()
                .filter(|reason| ["excluded", "paused"].contains(reason));
            self.same(
                &route,
                (by_list.unwrap_or("robots"), &answer["delay"]),
                (reason, &json!(delay)),
            );
        }
    }

    pub async fn due_purges(&self) -> Vec<Value> {
        let (_, mut answer) = self
            .owner
            .api("GET purges", Some(&self.indexer), None)
            .await;
        serde_json::from_value(answer["purges"].take()).unwrap()
    }

    async fn compare_purges(&self) {
        let observed = self.due_purges().await.into_iter();
        let observed = observed.map(|purge| serde_json::from_value(purge).unwrap());
        let due = self
            .model
            .standing()
            .filter(|entry| entry.purge_at.is_some_and(|at| at <= self.model.now));
        let expected = due.map(|entry| list_entry(&self.model, entry.place, entry.effect).target);
        self.same("the due purges", sorted(observed), sorted(expected));
    }
}
