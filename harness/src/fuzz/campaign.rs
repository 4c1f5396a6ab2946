//! Checks many cases in parallel, and keeps the smallest failure of each kind.
//!
//! Cases go in rounds, whose results are taken in the order of the cases. So the number of jobs changes nothing.

use std::str::FromStr;
use std::sync::atomic::{AtomicUsize, Ordering};

use super::generate::case_with_features;
use super::trial::attempt;
use super::{FeatureSet, Progress};
use crate::{Checker, Scenario};

/// The cases in one round.
const ROUND: usize = 2048;

/// One of several parts of a campaign.
#[derive(Clone, Copy, Debug)]
pub struct Shard {
    index: u64,
    count: u64,
}

impl Default for Shard {
    fn default() -> Self {
        Self { index: 0, count: 1 }
    }
}

impl FromStr for Shard {
    type Err = &'static str;

    /// Reads `I/N`. Shards may be numbered from 0 or from 1, so `0/N` and `N/N` are the same one.
    fn from_str(text: &str) -> Result<Self, Self::Err> {
        match text.split_once('/').map(|(index, count)| (index.parse::<u64>(), count.parse())) {
            Some((Ok(index), Ok(count @ 1..))) if index <= count => {
                Ok(Self { index: index % count, count })
            }
            _ => Err("write it as I/N, with I from 1 to N"),
        }
    }
}

/// Which cases to check.
#[derive(Clone, Copy, Debug)]
pub struct Campaign {
    /// Each seed gives other cases.
    pub seed: u64,
    /// How many cases there are, in all shards together.
    pub cases: u64,
    /// The part to check here.
    pub shard: Shard,
    /// What its cases may use.
    pub features: FeatureSet,
}

impl Campaign {
    /// The numbers of the cases in this shard.
    pub fn numbers(&self) -> impl Iterator<Item = u64> + use<> {
        (self.shard.index..self.cases).step_by(self.shard.count as usize)
    }

    /// The case with this number.
    pub fn case(&self, number: u64) -> Scenario {
        case_with_features(self.seed, number, self.features).0
    }

    /// Runs with one job for each of `checkers`, until the cases run out or `is_over` says so.
    ///
    /// `watch` is called after each round.
    pub fn run(
        &self,
        checkers: &mut [Checker],
        is_over: impl Fn() -> bool + Sync,
        mut watch: impl FnMut(&Progress),
    ) -> Progress {
        let mut progress = Progress::new(checkers.iter().any(Checker::has_compiler), self.features);
        let mut numbers = self.numbers().peekable();
        while numbers.peek().is_some() && !is_over() {
            let round = Vec::from_iter(numbers.by_ref().take(ROUND));
            let results = in_parallel(checkers, &round, |checker, &number| {
                let (scenario, features) =
                    (!is_over()).then(|| case_with_features(self.seed, number, self.features))?;
                let (failure, paths) = attempt(checker, &scenario);
                Some((
                    features,
                    paths,
                    failure.map(|it| Box::new(progress.task(number, it, checker))),
                ))
            });
            let mut tasks = Vec::new();
            for (features, paths, task) in results.into_iter().flatten() {
                progress.cases += 1;
                progress.coverage.add(features, paths);
                tasks.extend(task.map(|task| *task));
            }
            let tasks = progress.choose(tasks);
            let shrunk = in_parallel(checkers, &tasks, |checker, task| {
                (task.is_first || !is_over()).then(|| task.failure.clone().shrink(checker))
            });
            for (task, failure) in tasks.iter().zip(shrunk) {
                failure.into_iter().for_each(|failure| progress.accept(task, failure));
            }
            watch(&progress);
        }
        progress
    }
}

/// The results of `work` on each item, in the order of the items.
fn in_parallel<T: Sync, R: Send>(
    checkers: &mut [Checker],
    items: &[T],
    work: impl Fn(&mut Checker, &T) -> R + Sync,
) -> Vec<R> {
    let next = AtomicUsize::new(0);
    let job = |checker: &mut Checker| {
        let positions = std::iter::repeat_with(|| next.fetch_add(1, Ordering::Relaxed));
        Vec::from_iter(
            positions.map_while(|position| Some((position, work(checker, items.get(position)?)))),
        )
    };
    let mut results: Vec<_> = std::thread::scope(|scope| {
        let jobs = Vec::from_iter(
            checkers.iter_mut().take(items.len()).map(|checker| scope.spawn(|| job(checker))),
        );
        jobs.into_iter()
            .flat_map(|job| job.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic)))
            .collect()
    });
    results.sort_unstable_by_key(|&(position, _)| position);
    results.into_iter().map(|(_, result)| result).collect()
}
