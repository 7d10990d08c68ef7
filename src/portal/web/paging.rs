use serde::Deserialize;

/// Where a list that is ordered newest first continues. Unlike an offset, it costs the same on every page.
#[derive(Debug, Clone, Copy, Deserialize)]
pub struct Paging {
    before: Option<i64>,
}

/// What was typed into a list's search box.
#[derive(Deserialize)]
pub struct Search {
    #[serde(default)]
    search: String,
}

impl Search {
    pub fn text(&self) -> &str {
        crate::names::trim_pasted(&self.search)
    }
}

pub struct Paged<T> {
    pub rows: Vec<T>,
    pub next: Option<String>,
}

impl Paging {
    const ROWS: usize = 50;
    /// One more than a page shows, which tells whether another page follows.
    pub const FETCH: i64 = Self::ROWS as i64 + 1;

    pub fn position(self) -> Option<i64> {
        self.before
    }

    pub fn before(self) -> i64 {
        self.before.unwrap_or(i64::MAX)
    }

    pub fn page<T>(mut rows: Vec<T>, position: impl Fn(&T) -> i64) -> Paged<T> {
        let has_more = rows.len() > Self::ROWS;
        rows.truncate(Self::ROWS);
        let next = rows
            .last()
            .filter(|_| has_more)
            .map(|last| position(last).to_string());
        Paged { rows, next }
    }
}
