//! The timing loop of `tools/peers/compile.js`, for us and for peers that are written in Rust.

use std::time::{Duration, Instant};

/// Reads `[template, isTs]` pairs from the JSON file that is the first argument, and gives them all
/// to `compile` in turn, over and over for a second. Prints, in seconds, the time of the best
/// pass and the sum of each template's best time.
///
/// # Panics
///
/// If that file is missing or malformed.
pub fn print_best_times(mut compile: impl FnMut(&str, bool) -> usize) {
    let path = std::env::args().nth(1).expect("the first argument is a JSON file of templates");
    let json = std::fs::read_to_string(path).expect("the file of templates is readable");
    let templates: Vec<(String, bool)> = serde_json::from_str(&json).expect("it holds pairs");
    let mut best = vec![Duration::MAX; templates.len()];
    let (start, mut passes) = (Instant::now(), Vec::new());
    while passes.len() < 3 || start.elapsed() < Duration::from_secs(1) {
        let pass = Instant::now();
        for ((template, is_ts), best) in templates.iter().zip(&mut best) {
            let before = Instant::now();
            std::hint::black_box(compile(template, *is_ts));
            *best = before.elapsed().min(*best);
        }
        passes.push(pass.elapsed());
    }
    let times = [passes.into_iter().min().unwrap_or_default(), best.iter().sum()];
    println!("{:?}", times.map(|time| time.as_secs_f64()));
}

/// Runs `pass` over and over for a second, and gives the time of the median one.
pub fn median_pass(mut pass: impl FnMut() -> usize) -> Duration {
    let mut passes = Vec::new();
    let start = Instant::now();
    while passes.len() < 3 || start.elapsed() < Duration::from_secs(1) {
        let before = Instant::now();
        std::hint::black_box(pass());
        passes.push(before.elapsed());
    }
    median(passes)
}

/// The middle one of some times.
pub fn median(mut times: Vec<Duration>) -> Duration {
    times.sort();
    times[times.len() / 2]
}
