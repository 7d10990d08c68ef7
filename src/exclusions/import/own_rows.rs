//! A row of our own CSV export, which may have been through a spreadsheet.

use super::{Options, SkipReason, line};
use crate::{
    exclusions::{Effect, EffectKind, Entry, Listed, Provenance, Target},
    robots::is_product_token,
};

pub fn read(
    [target, scope, bots, effect, until, delay, source, purge]: [&str; 8],
    options: &Options,
) -> Result<Listed, SkipReason> {
    fn optional<T: std::str::FromStr>(cell: &str) -> Result<Option<T>, SkipReason> {
        let parsed = (!cell.is_empty()).then(|| cell.to_lowercase().parse());
        parsed.transpose().map_err(|_| SkipReason::BadTerms)
    }
    let known_bot = |name: &str| {
        let known = options
            .bots
            .iter()
            .find(|bot| bot.eq_ignore_ascii_case(name.trim_start_matches('\'')));
        // A mirror's file may name a bot that the profile has lost since. Skipping the row would lose a removal.
        let from_mirror = (!purge.is_empty() && is_product_token(name)).then(|| name.to_owned());
        known.cloned().or(from_mirror).ok_or(SkipReason::BadTerms)
    };
    let typed = target.trim_start_matches('\'');
    let target = match optional(scope)? {
        // A row with both scope and effect comes from our own export.
        // It may name a public suffix, since staff confirmed that when they first listed it.
        Some(scope) if !effect.is_empty() => {
            Target::parse(typed, Some(scope)).map_err(|_| SkipReason::NoAddress)?
        }
        scope => line::target(typed, scope.or(options.scope))?,
    };
    // A spreadsheet may write 30 as 30.0 or 30,0.
    let delay = delay
        .split_once(['.', ','])
        .filter(|(_, fraction)| matches!(*fraction, "0" | "00"))
        .map_or(delay, |(whole, _)| whole);
    let kind = optional(effect)?.unwrap_or(EffectKind::Removed);
    let entry = Entry {
        target,
        bots: bots
            .split_whitespace()
            .map(known_bot)
            .collect::<Result<_, _>>()?,
        effect: Effect::new(kind, optional(until)?, optional(delay)?)
            .map_err(|_| SkipReason::BadTerms)?,
    };
    // An operator's own table may have a `source` column too, so `source` is read only if `purge` is filled in.
    let provenance = match purge.to_lowercase().as_str() {
        "" => Provenance::default(),
        word @ ("yes" | "no") => Provenance {
            source: optional(source)?.unwrap_or_default(),
            is_purged: word == "yes" && entry.effect == Effect::Removed,
            named_bots: Vec::new(),
        },
        _ => return Err(SkipReason::BadTerms),
    };
    Ok(Listed { entry, provenance })
}
