//! What this crate's tests, benchmarks and demo reach into. It is no part of the API.

/// Makes a private module's items public under one name.
macro_rules! expose {
    ($($name:ident = $($part:ident)::+;)*) => {$(
        pub mod $name {
            pub use crate::$($part)::+::*;
        }
    )*};
}

#[cfg(feature = "portal")]
pub use self::with_portal::*;
pub use crate::{
    exclusions::internal::*, names::internal::*, robots::internal::*, signals::internal::*,
};

expose! {
    export = exclusions::export;
}

#[cfg(feature = "portal")]
mod with_portal {
    use std::sync::Arc;

    use crate::{
        crawler::{Clock, Fetcher, Gate, Http, ListCopy, Mirror, PortalClient, PortalError, Stale},
        exclusions::{Cursor, EntrySet, Head, Purge},
    };
    pub use crate::{
        i18n::Language,
        portal::{
            app::{Server, tidy},
            auth::tokens::TokenRole,
            platform::{
                Portal, Result,
                audit::Actor,
                db::{Db, sql},
                random_code,
                settings::{Database, Settings},
            },
        },
        sidecar::Sidecar,
    };

    expose! {
        entries = portal::entries;
        feed = portal::entries::feed;
        import = exclusions::import;
        imports = portal::entries::imports;
        inbox = portal::inbox;
        incoming = portal::inbox::incoming;
        jobs = portal::platform::jobs;
        logs = portal::bots::logs;
        open_purges = portal::fleet::open_purges;
        proxy = sidecar::proxy;
        stores = portal::fleet::stores;
        typed = exclusions::typed;
        vanished = portal::entries::vanished;
        workers = portal::fleet::workers;
    }

    /// A mirror's private methods.
    pub trait MirrorInsides {
        fn head(&self) -> Result<Head, Stale>;
        fn snapshot(&self) -> Result<(Arc<ListCopy>, Head), Stale>;
        fn vanished(&self) -> Option<(Arc<EntrySet>, Cursor)>;
    }

    impl MirrorInsides for Mirror {
        fn head(&self) -> Result<Head, Stale> {
            self.head()
        }
        fn snapshot(&self) -> Result<(Arc<ListCopy>, Head), Stale> {
            self.snapshot()
        }
        fn vanished(&self) -> Option<(Arc<EntrySet>, Cursor)> {
            self.vanished()
        }
    }

    /// What `botportal purge` asks of the portal.
    pub trait Purging {
        fn due_purges(
            &self,
            after: i64,
            count: u32,
        ) -> impl Future<Output = Result<Vec<Purge>, PortalError>> + Send;
        fn confirm_purge(
            &self,
            id: i64,
            pages: Option<u64>,
        ) -> impl Future<Output = Result<(), PortalError>> + Send;
    }

    impl Purging for PortalClient {
        async fn due_purges(&self, after: i64, count: u32) -> Result<Vec<Purge>, PortalError> {
            self.due_purges(after, count).await
        }
        async fn confirm_purge(&self, id: i64, pages: Option<u64>) -> Result<(), PortalError> {
            self.confirm_purge(id, pages).await
        }
    }

    /// Returns when the book has all reports of the portal's own gate.
    pub async fn flush_turns(portal: &Portal) {
        portal.gate.turns.flush().await;
    }

    /// A fetcher as `botportal fetch` has it, which keeps no copy of the list.
    pub async fn fetcher_without_mirror(portal: PortalClient, http: Http, clock: Clock) -> Fetcher {
        let gate = Gate::without_mirror(portal, http, clock)
            .await
            .expect("the portal answers");
        Fetcher::new(gate, None).expect("a profile has a bot")
    }
}
