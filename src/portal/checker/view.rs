//! A report, put into the words of its page.

use super::{
    Report,
    listing::{ListedLine, listing},
    report::{CheckResult, Reading},
    second_reading::SecondReading,
    uses_view::UsesView,
};
use crate::{
    i18n::Message,
    portal::web::{Frame, Text},
    robots::Reason,
};

#[derive(Debug, Clone, Copy, PartialEq, Eq, strum::IntoStaticStr, strum::Display)]
#[strum(serialize_all = "snake_case")]
pub enum Tone {
    Allowed,
    Blocked,
    Mixed,
}

/// The sentence that the page leads with, for one bot.
pub struct Summary {
    pub tone: Tone,
    pub sentence: Text,
    pub notes: Vec<Text>,
}

pub struct Cell {
    pub tone: Tone,
    pub label: Text,
    pub reason: Text,
    pub uses: Option<UsesView>,
    /// The id of the deciding line in its listing.
    pub anchor: Option<String>,
    pub is_excluded: bool,
}

pub struct FileView<'a> {
    pub reading: &'a Reading,
    pub bytes: Option<usize>,
    pub lines: Vec<ListedLine>,
    pub line_count: usize,
    pub urls: String,
    /// The bots that were served this file. `None` if all bots were.
    pub readers: Option<String>,
    pub second_reading: Option<SecondReading>,
}

pub struct ReportView<'a> {
    pub report: &'a Report,
    pub summaries: Vec<Summary>,
    pub rows: Vec<(&'a str, Vec<Cell>)>,
    pub files: Vec<FileView<'a>>,
}

impl<'a> ReportView<'a> {
    pub fn new(page: &Frame, report: &'a Report) -> Self {
        let rows = report.results.chunks(report.bots.len()).map(|results| {
            let shown = report.addresses[results[0].address].shown.as_str();
            (
                shown,
                results.iter().map(|result| cell(page, result)).collect(),
            )
        });
        Self {
            summaries: (0..report.bots.len())
                .map(|bot| summary(page, report, bot))
                .collect(),
            rows: rows.collect(),
            files: (0..report.readings.len())
                .map(|index| file_view(page, report, index))
                .collect(),
            report,
        }
    }

    /// Empty for several sites, which get no editor.
    pub fn editor_text(&self) -> String {
        match self.report.has_one_file() {
            true => self.report.readings[0].text(),
            false => String::new(),
        }
    }
}

fn summary(page: &Frame, report: &Report, bot: usize) -> Summary {
    let name = report.bots[bot].name();
    let results: Vec<_> = report
        .results
        .iter()
        .filter(|result| result.bot == bot)
        .collect();
    let count = |is_counted: fn(&CheckResult) -> bool| {
        results.iter().filter(|result| is_counted(result)).count()
    };
    let (total, visited) = (results.len(), count(CheckResult::may_fetch));
    let (tone, key) = match visited {
        0 if count(CheckResult::is_excluded) == total => (Tone::Blocked, "summary-excluded"),
        0 if count(|result| result.reason == Reason::Unreachable) == total => {
            (Tone::Blocked, "summary-unreachable")
        }
        0 if count(|result| result.is_reserved) == total => (Tone::Blocked, "summary-reserved"),
        0 => (Tone::Blocked, "summary-blocked"),
        _ if visited == total => (Tone::Allowed, "summary-allowed"),
        _ => (Tone::Mixed, "summary-mixed"),
    };
    let mut notes = Vec::new();
    let limited = count(|result| result.may_fetch() && !result.permissions.uses.denied.is_empty());
    notes.extend((limited > 0).then(|| {
        page.t("summary-limited")
            .with("count", limited)
            .with("total", total)
    }));
    let tone = if limited > 0 { Tone::Mixed } else { tone };
    let reading = results[0].reading;
    if results.iter().all(|result| result.reading == reading)
        && let Some(robots) = &report.readings[reading].robots[bot]
    {
        notes.extend(robots.group().map(|group| {
            let key = match group {
                "*" => "group-wildcard",
                _ if group == name => "group-own",
                _ if report.bots[bot].answers_to(group) => "group-former",
                _ => "group-fallback",
            };
            page.t(key).with("bot", name).with("group", group)
        }));
        let delay = robots
            .crawl_delay()
            .map(|delay| page.language.duration(delay));
        notes.extend(delay.map(|delay| page.t("summary-delay").with("delay", delay)));
        notes.extend(
            report.readings[reading]
                .failure()
                .map(|failure| page.variant("failure", &failure)),
        );
    }
    Summary {
        tone,
        sentence: page
            .t(key)
            .with("bot", name)
            .with("total", total)
            .with("count", visited),
        notes,
    }
}

fn cell(page: &Frame, result: &CheckResult) -> Cell {
    let reason = match result.is_reserved {
        true => Message::new("result-reserved-why"),
        false => {
            Message::variant("reason", result.reason).with("line", result.line.unwrap_or_default())
        }
    };
    let (tone, label) = match result.reason.allows() {
        true if result.is_reserved => (Tone::Blocked, "result-reserved"),
        true => (Tone::Allowed, "result-allowed"),
        false => (Tone::Blocked, "result-blocked"),
    };
    Cell {
        tone,
        label: page.t(label),
        uses: UsesView::of(page, result),
        reason: page.say(&reason),
        anchor: result
            .line
            .filter(|_| !result.is_reserved)
            .map(|line| format!("file-{}-line-{line}", result.reading)),
        is_excluded: result.is_excluded(),
    }
}

fn file_view<'a>(page: &Frame, report: &'a Report, index: usize) -> FileView<'a> {
    let reading = &report.readings[index];
    let file = reading.file().filter(|file| !file.bytes().is_empty());
    let rules_file = file.as_ref().filter(|file| !file.is_web_page());
    let body = reading.outcome.body();
    let results = report
        .results
        .iter()
        .filter(|result| result.reading == index);
    let mut addresses: Vec<_> = results.map(|result| result.address).collect();
    addresses.dedup();
    let urls: Vec<_> = addresses
        .iter()
        .map(|address| report.addresses[*address].shown.as_str())
        .collect();
    let readers = report
        .bots
        .iter()
        .zip(&reading.robots)
        .filter(|(_, robots)| robots.is_some());
    let readers: Vec<_> = readers.map(|(bot, _)| bot.name()).collect();
    FileView {
        bytes: body.map(<[u8]>::len),
        lines: file
            .as_ref()
            .map(|file| listing(report, index, reading, file))
            .unwrap_or_default(),
        line_count: file.as_ref().map_or(0, |file| file.lines().count()),
        urls: urls.join("\n"),
        readers: (readers.len() < report.bots.len()).then(|| page.language.list(&readers)),
        second_reading: rules_file
            .and(body)
            .map(|body| SecondReading::of(report, index, reading, body)),
        reading,
    }
}
