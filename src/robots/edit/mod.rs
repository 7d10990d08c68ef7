//! Changes an owner's file so that it blocks some bots from some paths, and nothing else.

mod every_group;
mod glob;
mod plan;
mod proof;
mod splice;
mod terms;

pub use self::{every_group::add_to_every_group, glob::Glob};
use self::{plan::Style, terms::Terms};
use super::{MAX_FILE_BYTES, RobotsFile};

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Suggestion {
    pub text: String,
    /// Bots that were not chosen, and got a group so that they do not follow a chosen one's.
    pub kept_apart: Vec<String>,
    /// A path in each blocked pattern.
    pub examples: Vec<String>,
}

#[derive(
    Debug, Clone, Copy, PartialEq, Eq, thiserror::Error, strum::IntoStaticStr, strum::VariantArray,
)]
#[strum(serialize_all = "snake_case")]
pub enum EditError {
    #[error("a path must start with / and hold no white space or #")]
    Path,
    #[error("the text is a web page")]
    WebPage,
    #[error("the file would exceed the 500 KiB that count")]
    TooLarge,
    #[error("no rule blocks these paths and leaves the others as they are")]
    Unsafe,
    #[error("a Content-Signal line in the file would win against the new one")]
    SignalInTheWay,
}

/// The text to start from, if it and the paths are fit for an edit.
pub fn editable(text: &str, paths: &[String]) -> Result<String, EditError> {
    let is_unsafe = |c: char| c.is_whitespace() || c.is_control() || c == '#';
    if paths
        .iter()
        .any(|path| !path.starts_with('/') || path.contains(is_unsafe))
    {
        return Err(EditError::Path);
    }
    let file = RobotsFile::new(text.as_bytes());
    if file.is_web_page() {
        return Err(EditError::WebPage);
    } else if file.is_cut {
        return Err(EditError::TooLarge);
    }
    Ok(file.to_text())
}

/// Blocks `paths` for the `chosen` bots. `chains` has every bot of the operator, chosen or not.
///
/// Every other verdict, delay and extension line stays as it was, for these bots and for all others.
pub fn suggest_block(
    text: &str,
    chains: &[Vec<String>],
    chosen: &[String],
    paths: &[String],
) -> Result<Suggestion, EditError> {
    let before = editable(text, paths)?;
    // Each bot is handled after the bot that it falls back on, whose new rules may already cover it.
    let mut chains: Vec<_> = chains.iter().map(Vec::as_slice).collect();
    chains.sort_by_key(|chain| chain.len());
    let (chosen, others) = chains
        .into_iter()
        .partition(|chain| chosen.contains(&chain[0]));
    let task = Task {
        before,
        blocks: paths
            .iter()
            .map(|path| Glob::new(path.as_bytes()))
            .collect(),
        chosen,
        others,
    };
    task.write(Style::Copy).or_else(|_| task.write(Style::Join))
}

struct Task<'a> {
    before: String,
    blocks: Vec<Glob>,
    chosen: Vec<&'a [String]>,
    others: Vec<&'a [String]>,
}

impl Task<'_> {
    fn write(&self, style: Style) -> Result<Suggestion, EditError> {
        let within_limit = |text: Option<String>| match text.ok_or(EditError::Unsafe)? {
            text if text.len() > MAX_FILE_BYTES => Err(EditError::TooLarge),
            text => Ok(text),
        };
        let (mut base, mut kept_apart) = (self.before.clone(), Vec::new());
        let text = loop {
            let block = |text: String, chain: &&[String]| {
                within_limit(plan::block_for(&text, chain, &self.blocks, style))
            };
            let text = self.chosen.iter().try_fold(base.clone(), block)?;
            let is_affected =
                |chain: &&&[String]| Terms::of(&self.before, chain) != Terms::of(&text, chain);
            match self.others.iter().find(is_affected) {
                None => break text,
                Some(chain) if kept_apart.contains(&chain[0]) => return Err(EditError::Unsafe),
                Some(chain) => {
                    base = within_limit(plan::pin(&base, chain, style))?;
                    kept_apart.push(chain[0].clone());
                }
            }
        };
        let touched: Vec<_> = self
            .chosen
            .iter()
            .map(|chain| &chain[0])
            .chain(&kept_apart)
            .collect();
        let is_exact =
            |chain: &&[String]| proof::is_blocked_exactly(&self.before, &text, chain, &self.blocks);
        if !self.chosen.iter().all(is_exact) || !proof::spares_others(&self.before, &text, &touched)
        {
            return Err(EditError::Unsafe);
        }
        Ok(Suggestion {
            examples: self.blocks.iter().map(Glob::example).collect(),
            kept_apart,
            text,
        })
    }
}
