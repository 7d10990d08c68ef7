//! The rules that apply to one bot, and the verdicts they give.

use std::{borrow::Cow, cmp::Reverse, time::Duration};

use super::{
    Reason, RobotsFile, Verdict,
    directive::{Directive, Key},
    groups::GroupEdges,
    index::LazyIndex,
    pattern::{self, ByteSet, Shape},
};
use crate::names::canonical_path;

/// A site's robots.txt as one bot reads it.
#[derive(Debug)]
pub struct Robots {
    rules: Box<[Rule]>,
    patterns: Box<[u8]>,
    index: Option<Box<LazyIndex>>,
    group: Option<Cow<'static, str>>,
    /// The reason when no rule matches.
    otherwise: Reason,
    crawl_delay: Option<Duration>,
    /// The sitemaps' URLs, one per line.
    sitemaps: Box<[u8]>,
}

#[derive(Debug, Clone, Copy)]
struct Rule {
    needs: ByteSet,
    start: u32,
    end: u32,
    line: u32,
    shape: Shape,
    allows: bool,
}

impl Rule {
    fn pattern<'a>(&self, patterns: &'a [u8]) -> &'a [u8] {
        &patterns[self.start as usize..self.end as usize]
    }

    /// RFC 9309 section 2.2.2: the longest rule wins, then Allow. Of equals, the first is named.
    fn precedence(&self) -> (u32, bool, Reverse<u32>) {
        let length = self.end - self.start + u32::from(self.shape.is_anchored);
        (length, self.allows, Reverse(self.line))
    }
}

impl Robots {
    /// Reads the group of the first name in `chain` that has one, else the `*` group. Never fails.
    pub fn parse(served: &[u8], chain: &[impl AsRef<str>]) -> Self {
        Self::of(&RobotsFile::new(served), chain)
    }

    pub(crate) fn of(file: &RobotsFile<'_>, chain: &[impl AsRef<str>]) -> Self {
        let mut reader = Reader::new(file.bytes().len());
        file.for_each_directive(|directive| reader.read(&directive, chain));
        let group = (reader.best_rank != UNRANKED).then(|| match chain.get(reader.best_rank) {
            Some(name) => Cow::Owned(name.as_ref().to_owned()),
            None => Cow::Borrowed("*"),
        });
        Self {
            index: LazyIndex::for_rules(reader.rules.len()),
            rules: reader.rules.as_slice().into(),
            patterns: reader.patterns.as_slice().into(),
            otherwise: match group {
                Some(_) => Reason::NoMatchingRule,
                None => Reason::NoGroup,
            },
            group,
            crawl_delay: reader.crawl_delay,
            sitemaps: reader.sitemaps.into(),
        }
    }

    /// The site has no robots.txt, so everything is allowed.
    pub fn no_file() -> Self {
        Self::without_rules(Reason::NoFile)
    }

    /// The site's robots.txt could not be read, so nothing is allowed.
    pub fn unreachable() -> Self {
        Self::without_rules(Reason::Unreachable)
    }

    fn without_rules(otherwise: Reason) -> Self {
        Self {
            otherwise,
            ..Self::parse(b"", &[""; 0])
        }
    }

    /// The verdict for a URL's path and query, such as `/shop?id=7`, however it is escaped.
    #[inline]
    pub fn verdict(&self, path: &str) -> Verdict<'_> {
        let bytes = ByteSet::of(path.as_bytes());
        if bytes.is_surely_canonical() {
            self.decide(path.as_bytes(), bytes)
        } else {
            let path = canonical_path(path);
            self.decide(path.as_bytes(), ByteSet::of(path.as_bytes()))
        }
    }

    fn decide(&self, path: &[u8], bytes: ByteSet) -> Verdict<'_> {
        let (reason, line) = if path == b"/robots.txt" {
            (Reason::RobotsTxtItself, None)
        } else {
            match self.deciding_rule(path, bytes) {
                Some(rule) if rule.allows => (Reason::AllowRule, Some(rule.line)),
                Some(rule) => (Reason::DisallowRule, Some(rule.line)),
                None => (self.otherwise, None),
            }
        };
        Verdict {
            reason,
            group: self.group(),
            line,
        }
    }

    fn deciding_rule(&self, path: &[u8], bytes: ByteSet) -> Option<&Rule> {
        let patterns = || self.rules.iter().map(|rule| rule.pattern(&self.patterns));
        match self.index.as_ref().and_then(|lazy| lazy.get(patterns)) {
            Some(index) => {
                let candidates = index.candidates(path).map(|number| &self.rules[number]);
                self.best_match(candidates, path, bytes)
            }
            None => self.best_match(self.rules.iter(), path, bytes),
        }
    }

    #[inline]
    fn best_match<'a>(
        &self,
        rules: impl Iterator<Item = &'a Rule>,
        path: &[u8],
        bytes: ByteSet,
    ) -> Option<&'a Rule> {
        let mut best: Option<&Rule> = None;
        for rule in rules {
            if rule.needs.is_within(bytes)
                && best.is_none_or(|best| rule.precedence() > best.precedence())
                && pattern::matches(rule.pattern(&self.patterns), rule.shape, path)
            {
                best = Some(rule);
            }
        }
        best
    }

    /// The name in the bot's chain whose group applies, or `*`.
    pub fn group(&self) -> Option<&str> {
        self.group.as_deref()
    }

    /// The least time between two requests that the bot's group asks for.
    pub fn crawl_delay(&self) -> Option<Duration> {
        self.crawl_delay
    }

    /// The addresses in the file's `Sitemap` lines.
    pub fn sitemaps(&self) -> impl Iterator<Item = Cow<'_, str>> {
        let lines = self.sitemaps.split(|byte| *byte == b'\n');
        lines
            .filter(|line| !line.is_empty())
            .map(String::from_utf8_lossy)
    }

    /// An upper estimate of the memory held, counting an index that may be built later.
    pub(crate) fn memory_bytes(&self) -> usize {
        let index = match self.index {
            Some(_) => LazyIndex::memory_bytes(self.rules.len(), self.patterns.len()),
            None => 0,
        };
        let rules = size_of_val(&*self.rules) + self.patterns.len();
        size_of::<Self>() + rules + self.sitemaps.len() + index
    }
}

const UNRANKED: usize = usize::MAX;

/// Collects rules in one pass, and starts over when a group earlier in the chain turns up.
struct Reader {
    edges: GroupEdges,
    best_rank: usize,
    group_rank: usize,
    /// The rank of the last unbroken run of agent lines. `Crawl-delay` ends no group, but
    /// owners mean it for the names right above it.
    run_rank: usize,
    previous_key: Key,
    rules: Vec<Rule>,
    patterns: Vec<u8>,
    crawl_delay: Option<Duration>,
    sitemaps: Vec<u8>,
}

impl Reader {
    fn new(file_bytes: usize) -> Self {
        Self {
            edges: GroupEdges::default(),
            best_rank: UNRANKED,
            group_rank: UNRANKED,
            run_rank: UNRANKED,
            previous_key: Key::Other,
            rules: Vec::with_capacity(file_bytes / 24),
            patterns: Vec::with_capacity(file_bytes),
            crawl_delay: None,
            sitemaps: Vec::new(),
        }
    }

    #[inline(always)]
    fn read(&mut self, directive: &Directive<'_>, chain: &[impl AsRef<str>]) {
        if self.edges.starts_group(directive.key) {
            self.group_rank = UNRANKED;
        }
        match directive.key {
            Key::Allow | Key::Disallow if self.applies(self.group_rank) => self.add_rule(directive),
            Key::UserAgent => self.add_agent(directive.rank_in(chain).unwrap_or(UNRANKED)),
            Key::CrawlDelay if self.applies(self.run_rank) => {
                self.crawl_delay = self.crawl_delay.max(directive.delay());
            }
            Key::Sitemap => {
                self.sitemaps.reserve(directive.value.len() + 1);
                self.sitemaps.extend_from_slice(directive.value);
                self.sitemaps.push(b'\n');
            }
            _ => {}
        }
        if directive.key != Key::Other {
            self.previous_key = directive.key;
        }
    }

    fn applies(&self, rank: usize) -> bool {
        rank == self.best_rank && rank != UNRANKED
    }

    fn add_agent(&mut self, rank: usize) {
        self.group_rank = self.group_rank.min(rank);
        self.run_rank = match self.previous_key {
            Key::UserAgent => self.run_rank.min(rank),
            _ => rank,
        };
        if rank < self.best_rank {
            self.best_rank = rank;
            self.rules.clear();
            self.patterns.clear();
            self.crawl_delay = None;
        }
    }

    #[inline]
    fn add_rule(&mut self, directive: &Directive<'_>) {
        if directive.value.is_empty() {
            return;
        }
        // The size limit keeps every offset far below 2³².
        let start = self.patterns.len() as u32;
        let (shape, needs) = pattern::store(directive.value, &mut self.patterns);
        self.rules.push(Rule {
            needs,
            start,
            end: self.patterns.len() as u32,
            line: directive.line,
            shape,
            allows: directive.key == Key::Allow,
        });
    }
}
