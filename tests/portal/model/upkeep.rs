//! What the operator does to the portal as a whole: imports, tokens, renaming, restarts and restores.

use botportal::{
    crawler::{PortalClient, Worker},
    internals::{Actor, Listed, imports, vanished},
};

use super::{
    Run,
    expected::{Author, Effect, Entry, OTHER_BOT, Place, SEARCH_NAMES},
    list_entry,
};
use crate::harness::{App, Proxy, eventually, two_bots};

pub fn profile(renamings: usize) -> String {
    let (name, former) = (SEARCH_NAMES[renamings], &SEARCH_NAMES[..renamings]);
    two_bots(
        "",
        &format!("name = '{name}'\nformer_names = {former:?}"),
        &format!("name = '{OTHER_BOT}'"),
    )
}

/// A token that has its role's name.
pub async fn create_token(app: &App, role: &str) -> String {
    app.change(&["token", "create", role, "--role", role])
        .await
        .out
        .trim()
        .to_owned()
}

impl Run {
    pub async fn import(&mut self) {
        let mut places: Vec<_> = (0..self.random.usize(1..4)).map(|_| self.place()).collect();
        places.sort_by_key(|place| (place.target, place.bot));
        places.dedup();
        self.story.push(format!("staff import {places:?}"));
        let listed = |place: &Place| Listed::from(list_entry(&self.model, *place, Effect::Removed));
        let portal = self.app.portal();
        let plan = imports::Plan::of(portal, places.iter().map(listed).collect(), false)
            .await
            .unwrap();
        let id = imports::apply(portal, &Actor::Command, "list", &plan, |_| ())
            .await
            .unwrap();
        self.model.import(id, &places);
    }

    pub async fn undo(&mut self) {
        if let Some(id) = self.random.choice(&self.model.imports).copied() {
            self.story.push(format!("staff undo import {id}"));
            imports::undo(self.app.portal(), &Actor::Command, id)
                .await
                .unwrap();
            self.model.undo(id);
        }
    }

    /// Changes nothing for anyone else.
    pub async fn replace_token(&mut self) {
        let (role, token) = match self.random.bool() {
            true => ("worker", &mut self.worker),
            false => ("indexer", &mut self.indexer),
        };
        *token = if self.random.bool() {
            self.story.push(format!("staff rotate the {role}'s token"));
            self.app
                .change(&["token", "rotate", role, "--now"])
                .await
                .out
                .trim()
                .to_owned()
        } else {
            self.story.push(format!(
                "staff revoke the {role}'s token, and create another"
            ));
            self.app.change(&["token", "revoke", role]).await;
            create_token(&self.app, role).await
        };
    }

    pub async fn rename_or_restart(&mut self) {
        self.model.renamings =
            (self.model.renamings + self.random.usize(..2)).min(SEARCH_NAMES.len() - 1);
        self.story
            .push(format!("the portal restarts with {}", self.model.bot(0)));
        self.restart().await;
    }

    async fn restart(&mut self) {
        self.app
            .restart_with(&format!(
                "{}\n{}",
                self.database,
                profile(self.model.renamings)
            ))
            .await;
        self.owner = self.app.visitor();
    }

    /// A request is made after a backup. A mirror hands back its entries, and an admin puts them back.
    pub async fn restore(&mut self, who: usize) {
        self.story.push("staff make a backup".into());
        let (backup, saved) = (self.app.backup().await, self.model.clone());
        self.request(who).await;
        let proxy = Proxy::start().await;
        proxy.lead_to(&[self.app.address()]);
        let client = PortalClient::new(&proxy.origin, &self.worker).unwrap();
        let worker = Worker::start(client, self.app.worker_settings(None))
            .await
            .unwrap();

        self.story
            .push("staff restore it, and put back what vanished".into());
        self.database = backup;
        self.restart().await;
        proxy.lead_to(&[self.app.address()]);
        let later = std::mem::replace(&mut self.model, saved);
        let mut lost = Vec::<&Entry>::new();
        for entry in later.entries.iter().filter(|entry| entry.author.is_owner()) {
            let is_kept = |kept: &Entry| {
                let has_its_bots = kept.place.bot == entry.place.bot
                    || kept.place.bot.is_none()
                        && (entry.place.bot != Some(1) || entry.effect != Effect::Removed);
                kept.author.is_owner()
                    && (kept.place.target, kept.effect) == (entry.place.target, entry.effect)
                    && has_its_bots
            };
            if !self
                .model
                .entries
                .iter()
                .chain(lost.iter().copied())
                .any(is_kept)
            {
                lost.push(entry);
            }
        }
        let (portal, count) = (self.app.portal(), lost.len());
        if count > 0 {
            eventually("the hand-back", async || {
                vanished::missing(portal).await.unwrap().len() == count
            })
            .await;
            vanished::put_back(portal, &Actor::Command, count)
                .await
                .unwrap();
        }
        for entry in lost {
            self.model.add(entry.place, entry.effect, Author::SomeOwner);
        }
        worker.stop().await;
    }
}
