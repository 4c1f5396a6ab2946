//! Our turn in `tools/peers/runtime-speed.js`. It reads a JSON list of scenarios from the file that is the second
//! argument, and prints seconds as a JSON list.
//!
//! `play` gives the block lane's median mount and updates on the first scenario. `check` gives a median pass over all.

use std::time::Duration;

use blocktree::stats::Meter;
use blocktree::{Checker, Scenario};
use blocktree_benches::timing::{median, median_pass};

const ROUNDS: usize = 7;

fn main() {
    let [job, path] = [1, 2]
        .map(|index| std::env::args().nth(index).expect("the arguments are a job and a file"));
    let json = std::fs::read_to_string(path).expect("the file of scenarios is readable");
    let scenarios: Vec<Scenario> = serde_json::from_str(&json).expect("it holds scenarios");
    let times = if job == "check" { vec![check(&scenarios)] } else { play(&scenarios[0]).into() };
    println!("{:?}", Vec::from_iter(times.iter().map(Duration::as_secs_f64)));
}

fn check(scenarios: &[Scenario]) -> Duration {
    let mut checker = Checker::default();
    median_pass(|| scenarios.iter().map(|scenario| checker.check(scenario).steps).sum())
}

fn play(scenario: &Scenario) -> [Duration; 2] {
    let mut meter = Meter::default();
    let rounds = (0..ROUNDS).map(|_| meter.measure(scenario).expect("the scenario plays").block);
    let (mounts, updates) = rounds.map(|work| (work.mount, work.update)).unzip();
    [mounts, updates].map(median)
}
