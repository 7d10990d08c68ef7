use std::time::Instant;

use crate::{
    servers::Server,
    timing::{duration, quantile},
};

pub const ROUNDS: usize = 9;

/// The times of each kind of work, in the order of their first appearance.
#[derive(Default)]
pub struct Stopwatch(Vec<(String, Vec<f64>)>);

impl Stopwatch {
    pub fn note(&mut self, name: &str, seconds: f64) {
        match self.0.iter_mut().find(|(known, _)| known == name) {
            Some((_, times)) => times.push(seconds),
            None => self.0.push((name.to_owned(), vec![seconds])),
        }
    }

    pub fn ask(&mut self, server: &Server, name: &str, request: &[u8]) -> String {
        let started = Instant::now();
        let answer = server.ask(request);
        self.note(name, started.elapsed().as_secs_f64());
        checked(name, answer)
    }

    pub fn medians(self) -> impl Iterator<Item = (String, String)> {
        self.0
            .into_iter()
            .map(|(name, times)| (name, duration(quantile(times.into_iter(), 0.5))))
    }
}

/// Returns the answer, which must be a success or a redirect to no error.
pub fn checked(name: &str, answer: String) -> String {
    assert!(
        ["200", "201", "303"].contains(&&answer[9..12])
            && !answer.contains("sign-in?next")
            && !answer.contains("#errors"),
        "{name}: {}",
        answer
            .split("<main")
            .last()
            .unwrap()
            .chars()
            .take(600)
            .collect::<String>()
    );
    answer
}
