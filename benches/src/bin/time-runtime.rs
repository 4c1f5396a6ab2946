//! Our turn, through the library, in `tools/peers/runtime.js` and `features.js`.
//!
//! The arguments are a job and a file, which holds a JSON list of scenarios or of `[template, isTs]` pairs. It prints
//! seconds as a JSON list: for `play` the block lane's median mount and updates on the first scenario, and for the
//! other jobs a median pass over all inputs. A third argument is another compiler for `check`.

use std::time::Duration;

use blocktree::fuzz::Reducer;
use blocktree::stats::Meter;
use blocktree::{Checker, ExternalCompiler, Lane, Scenario};
use blocktree_benches::timing::{median, median_pass};

const ROUNDS: usize = 7;

fn main() {
    let [job, path] = [1, 2]
        .map(|index| std::env::args().nth(index).expect("the arguments are a job and a file"));
    let json = std::fs::read_to_string(path).expect("the file of inputs is readable");
    let mut checker = Checker::default();
    if let Some(command) = std::env::args().nth(3) {
        checker = checker.with_compiler(ExternalCompiler::new(command));
    }
    let times = match serde_json::from_str::<Vec<(String, bool)>>(&json) {
        Ok(templates) => vec![on_templates(&job, &templates, checker)],
        Err(_) => {
            let scenarios: Vec<_> = serde_json::from_str(&json).expect("it holds scenarios");
            on_scenarios(&job, &scenarios, checker)
        }
    };
    println!("{:?}", Vec::from_iter(times.iter().map(Duration::as_secs_f64)));
}

fn on_templates(job: &str, templates: &[(String, bool)], mut checker: Checker) -> Duration {
    let mut meter = Meter::default();
    time_all(templates, |(text, is_ts)| match job {
        "run" => checker.run_template(text, *is_ts, Lane::Block).0.len(),
        "check" => checker.check_template(text, *is_ts).steps,
        "stats" => meter.measure_template(text, *is_ts).map_or(0, |it| it.updates.len()),
        _ => panic!("`{job}` is no job for templates"),
    })
}

fn on_scenarios(job: &str, scenarios: &[Scenario], mut checker: Checker) -> Vec<Duration> {
    let mut meter = Meter::default();
    let mut measure = |scenario: &Scenario| meter.measure(scenario).expect("the scenario plays");
    if job == "play" {
        let rounds = (0..ROUNDS).map(|_| measure(&scenarios[0]).block);
        let (mounts, updates) = rounds.map(|work| (work.mount, work.update)).unzip();
        return vec![median(mounts), median(updates)];
    }
    vec![time_all(scenarios, |scenario| match job {
        "run" => checker.run(scenario, Lane::Block).0.len(),
        "check" => checker.check(scenario).steps,
        "stats" => measure(scenario).updates.len(),
        "shrink" => shrink(&mut checker, scenario).template.len(),
        _ => panic!("`{job}` is no job for scenarios"),
    })]
}

fn time_all<T>(inputs: &[T], mut work: impl FnMut(&T) -> usize) -> Duration {
    median_pass(|| inputs.iter().map(&mut work).sum())
}

/// The smallest scenario whose finding has the same cause.
fn shrink(checker: &mut Checker, scenario: &Scenario) -> Scenario {
    let mut cause_of = |it: &Scenario| checker.check(it).findings.first().map(|found| found.cause);
    let cause = cause_of(scenario).expect("the scenario has a finding");
    Reducer::new(scenario.clone()).reduce(|candidate| cause_of(candidate) == Some(cause))
}
