//! What a bot may use a page for, put into words.

use url::Url;

use super::{
    inspecting::{MAX_PAGES, PageState},
    report::CheckResult,
    view::Tone,
};
use crate::{
    portal::web::{Frame, Text},
    signals::Use,
};

pub struct UseView {
    pub tone: Tone,
    pub label: Text,
    /// Where each signal stands, and its text.
    pub causes: Vec<(Text, String)>,
}

pub struct UsesView {
    pub each: Vec<UseView>,
    pub notes: Vec<Text>,
    pub redirect: Option<Url>,
}

impl UsesView {
    /// None for a page that the list or robots.txt keeps the bot from.
    pub fn of(page: &Frame, result: &CheckResult) -> Option<Self> {
        let permissions =
            (result.reason.allows() && !result.is_excluded()).then_some(&result.permissions)?;
        let use_view = |(one, is_left): (Use, bool)| {
            let causes = permissions
                .reasons
                .iter()
                .filter(|cause| cause.denies.contains(one));
            let place = |cause: &crate::signals::Cause| {
                page.variant("signal-place", &cause.source)
                    .with("line", cause.line.unwrap_or_default())
            };
            UseView {
                tone: if is_left {
                    Tone::Allowed
                } else {
                    Tone::Blocked
                },
                label: page
                    .t(if is_left { "use-left" } else { "use-denied" })
                    .with("use", page.variant("use", &one).to_string()),
                causes: causes
                    .map(|cause| (place(cause), cause.text.clone()))
                    .collect(),
            }
        };
        let mut notes = Vec::from_iter((!permissions.follow).then(|| page.t("page-nofollow")));
        notes.extend(
            permissions
                .snippet
                .map(|length| page.t("page-snippet").with("count", length)),
        );
        match &result.page {
            PageState::NotFetched if !result.is_reserved => {
                notes.push(page.t("page-not-fetched").with("limit", MAX_PAGES))
            }
            PageState::Status(status) => {
                notes.push(page.t("page-status").with("status", status.to_string()))
            }
            PageState::Failed(failure) => {
                notes.extend([page.t("page-failed"), page.variant("failure", failure)])
            }
            PageState::NotFetched | PageState::Read | PageState::Redirect(_) => {}
        }
        let redirect = match &result.page {
            PageState::Redirect(target) => Some(target.clone()),
            _ => None,
        };
        Some(Self {
            each: permissions.uses.iter().map(use_view).collect(),
            notes,
            redirect,
        })
    }
}
