use std::sync::{Arc, Mutex};

use url::Url;

use super::{computing::Computing, db::Db, limits::Limits, settings::Settings, smtp::Smtp};
use crate::{
    crawler::{Clock, ExclusionSource, Gate, Http, Mirror},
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
    pub(in crate::portal) open_purges: Mutex<OpenPurges>,
}

/// What `entries::open_purges` found last time.
#[derive(Clone, Default)]
pub(in crate::portal) struct OpenPurges {
    pub era: i64,
    pub read_up_to: i64,
    pub ids: Vec<i64>,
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
                clock.clone(),
            )),
            smtp: Smtp::new(&settings)?,
            limits: Limits::default(),
            open_purges: Mutex::default(),
            started_at: clock.now(),
            computing: Computing::default(),
            settings,
            db,
            clock,
            http,
            mirror,
        })
    }

    /// For messages that differ by whether the operator keeps an index.
    pub fn index(&self) -> &'static str {
        if self.profile().keeps_index() {
            "yes"
        } else {
            "no"
        }
    }

    pub fn profile(&self) -> &Profile {
        &self.settings.profile
    }

    /// The address under which the public reaches a path.
    pub fn link(&self, path: &str) -> Url {
        let mut url = self.settings.server.origin();
        url.set_path(path);
        url
    }
}
