//! Times rivals in turns, so that a busy moment hits them alike.

use std::time::{Duration, Instant};

const ROUNDS: usize = 7;

/// For each contender, the seconds per call in its best round.
pub fn race<const N: usize>(round: Duration, mut contenders: [&mut dyn FnMut(); N]) -> [f64; N] {
    let calls = contenders.each_mut().map(|work| {
        let warm = seconds_per_call(work, 1).min(seconds_per_call(work, 1));
        (round.as_secs_f64() / warm.max(1e-8)) as u32 + 1
    });
    let mut best = [f64::MAX; N];
    for _ in 0..ROUNDS {
        for (index, work) in contenders.iter_mut().enumerate() {
            best[index] = best[index].min(seconds_per_call(work, calls[index]));
        }
    }
    best
}

fn seconds_per_call(work: &mut dyn FnMut(), calls: u32) -> f64 {
    let started = Instant::now();
    (0..calls).for_each(|_| work());
    started.elapsed().as_secs_f64() / f64::from(calls)
}

pub fn quantile(values: impl Iterator<Item = f64>, share: f64) -> f64 {
    let mut values: Vec<_> = values.collect();
    values.sort_by(f64::total_cmp);
    values[((values.len() - 1) as f64 * share).round() as usize]
}

pub fn duration(seconds: f64) -> String {
    match seconds {
        ..1e-6 => format!("{:.0} ns", seconds * 1e9),
        ..1e-3 => format!("{:.2} µs", seconds * 1e6),
        ..1.0 => format!("{:.2} ms", seconds * 1e3),
        _ => format!("{seconds:.2} s"),
    }
}

pub fn row(work: &str, ours: String, peer: String, ratio: f64) {
    println!("| {work} | {ours} | {peer} | {ratio:.2}× |");
}

pub fn alone(work: &str, ours: String) {
    println!("| {work} | {ours} | | |");
}
