//! Asks texting_robots, which other crawlers use, whether it reads a file as we do.

use super::{Report, report::Reading};
use crate::robots::Reason;

/// texting_robots builds a regular expression per wildcard rule, which takes much time and memory on big files.
const MAX_FILE_BYTES: usize = 32 * 1024;
const MAX_DIFFERENCES: usize = 20;

pub struct Difference {
    pub url: String,
    pub bot: String,
    pub we_allow: bool,
}

pub enum SecondReading {
    TooLarge,
    /// texting_robots could not parse the file.
    Failed,
    Agrees,
    Differs(Vec<Difference>),
}

impl SecondReading {
    pub fn of(report: &Report, index: usize, reading: &Reading, body: &[u8]) -> Self {
        if body.len() > MAX_FILE_BYTES {
            return Self::TooLarge;
        }
        let mut differences = Vec::new();
        for (bot, robots) in reading.robots.iter().enumerate() {
            let Some(robots) = robots else { continue };
            // texting_robots knows no fallback from one bot to another, so it is given the name whose group applies.
            let name = report.bots[bot].name();
            let agent = robots.group().filter(|group| *group != "*").unwrap_or(name);
            let Ok(other) = texting_robots::Robot::new(agent, body) else {
                return Self::Failed;
            };
            let results = report.results.iter().filter(|result| {
                (result.reading, result.bot) == (index, bot)
                    && result.reason != Reason::RobotsTxtItself
            });
            let differing = results.filter_map(|result| {
                let (address, we_allow) =
                    (&report.addresses[result.address], result.reason.allows());
                (other.allowed(address.url.as_str()) != we_allow).then(|| Difference {
                    url: address.shown.clone(),
                    bot: name.to_owned(),
                    we_allow,
                })
            });
            differences.extend(differing.take(MAX_DIFFERENCES - differences.len()));
        }
        if differences.is_empty() {
            Self::Agrees
        } else {
            Self::Differs(differences)
        }
    }
}
