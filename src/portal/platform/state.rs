use std::{
    sync::{Arc, Mutex, PoisonError},
    time::Duration,
};

use axum::http::Extensions;
use url::Url;

use super::{computing::Computing, db::Db, limits::Limits, settings::Settings, smtp::Smtp};
use crate::{
    crawler::{Clock, ExclusionSource, Gate, Http, Mirror, Turns},
    profile::Profile,
};

/// Everything that operations work with. Pages, API routes, jobs and commands share it.
pub struct Portal {
    pub settings: Settings,
    pub db: Db,
    pub clock: Clock,
    pub started_at: jiff::Timestamp,
    pub http: Http,
    /// The list in memory. Only `serve` keeps it current.
    pub mirror: Arc<Mirror>,
    pub gate: Arc<Gate>,
    pub limits: Limits,
    pub computing: Computing,
    /// Unset while mail waits in the outbox.
    pub smtp: Option<Smtp>,
    /// What areas keep in memory, each under its own type.
    memory: Mutex<Extensions>,
}

impl Portal {
    pub fn new(settings: Settings, db: Db, clock: Clock) -> anyhow::Result<Self> {
        let http = Http::new(&settings.network)?;
        let mirror = Arc::new(Mirror::new(clock.clone()));
        let list = ExclusionSource::Mirror(mirror.clone());
        Ok(Self {
            gate: Arc::new(Gate::new(
                &settings.profile,
                list,
                http.clone(),
                Turns::new(clock.clone()),
                clock.clone(),
            )),
            smtp: Smtp::new(&settings)?,
            limits: Limits::default(),
            memory: Mutex::default(),
            started_at: clock.now(),
            computing: Computing::default(),
            settings,
            db,
            clock,
            http,
            mirror,
        })
    }

    /// This process's one value of a type, such as an area's cache.
    pub fn memory<T: Default + Send + Sync + 'static>(&self) -> Arc<T> {
        let mut memory = self.memory.lock().unwrap_or_else(PoisonError::into_inner);
        memory.get_or_insert_default::<Arc<T>>().clone()
    }

    /// Says "yes" if the operator keeps an index, or else "no". Translations choose their wording by this value.
    pub fn index(&self) -> &'static str {
        if self.profile().keeps_index() {
            "yes"
        } else {
            "no"
        }
    }

    /// Personal data from before this time is due to be deleted.
    pub fn retention_start(&self) -> jiff::Timestamp {
        self.clock.now() - Duration::from_secs(u64::from(self.settings.retention.days) * 86_400)
    }

    pub fn profile(&self) -> &Profile {
        &self.settings.profile
    }

    /// The address under which the public reaches a path.
    pub fn link(&self, path: impl ToString) -> Url {
        let mut url = self.settings.server.origin();
        url.set_path(&path.to_string());
        url
    }
}
