//! The timing loop of `tools/peers/compile-speed.js`, for us and for peers that are written in Rust.

use std::time::{Duration, Instant};

/// Reads `[template, isTs]` pairs from the JSON file that is the first argument, gives them all to
/// `compile` over and over for a second, and prints the seconds that the median pass took.
///
/// # Panics
///
/// If that file is missing or malformed.
pub fn print_median_pass(mut compile: impl FnMut(&str, bool) -> usize) {
    let path = std::env::args().nth(1).expect("the first argument is a JSON file of templates");
    let json = std::fs::read_to_string(path).expect("the file of templates is readable");
    let templates: Vec<(String, bool)> = serde_json::from_str(&json).expect("it holds pairs");
    let pass = || templates.iter().map(|(template, is_ts)| compile(template, *is_ts)).sum();
    println!("{}", median_pass(pass).as_secs_f64());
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
