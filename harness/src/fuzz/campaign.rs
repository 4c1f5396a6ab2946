//! Checks many cases in parallel, and keeps the smallest failure of each kind.
//!
//! Cases go in rounds, whose results are taken in the order of the cases. So the number of jobs changes nothing.

use std::cmp::Reverse;
use std::collections::BTreeMap;
use std::str::FromStr;
use std::sync::atomic::{AtomicUsize, Ordering};

use super::generate::case_with_features;
use super::trial::attempt;
use super::{Coverage, Failure, FailureKind, Size};
use crate::Checker;

/// The cases in one round.
const ROUND: usize = 2048;
/// How many failures of one kind are shrunk among those that are plain to see, and again among the others.
const SHRUNK: usize = 6;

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
}

/// What a campaign has found so far.
#[derive(Debug, Default)]
pub struct Progress {
    /// How many cases have been checked.
    pub cases: u64,
    /// The failures.
    pub groups: BTreeMap<FailureKind, Group>,
    /// What the cases have reached.
    pub coverage: Coverage,
}

/// The failures of one kind.
#[derive(Debug)]
pub struct Group {
    /// The smallest of those that were shrunk. One that is plain to see is preferred.
    pub smallest: Failure,
    /// The number of the first case that failed so, from 0.
    pub first_case: u64,
    /// How many cases failed so. Of another compiler's own failures, only those that were shrunk are counted.
    pub count: u64,
    rank: Option<(Reverse<bool>, Size)>,
    /// How many have been shrunk, by whether they are plain to see.
    shrunk: [usize; 2],
}

/// A failure to shrink.
struct Task {
    number: u64,
    failure: Failure,
    is_plain_to_see: bool,
    /// The first of a cause is shrunk even when the time is over.
    is_first: bool,
}

impl Campaign {
    /// The numbers of the cases in this shard.
    pub fn numbers(&self) -> impl Iterator<Item = u64> + use<> {
        (self.shard.index..self.cases).step_by(self.shard.count as usize)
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
        let mut progress = Progress::default();
        // Beside another compiler's faults, one example of each of Vue's is enough.
        let has_compiler = checkers.iter().any(Checker::has_compiler);
        let mut numbers = self.numbers().peekable();
        while numbers.peek().is_some() && !is_over() {
            let round = Vec::from_iter(numbers.by_ref().take(ROUND));
            let results = in_parallel(checkers, &round, |checker, &number| {
                let (scenario, features) =
                    (!is_over()).then(|| case_with_features(self.seed, number))?;
                let (failure, paths) = attempt(checker, &scenario);
                let failure = failure.map(|failure| {
                    let group = progress.groups.get(&failure.kind);
                    let is_wanted =
                        !has_compiler && group.is_none_or(|group| group.shrunk[1] < SHRUNK);
                    Box::new((is_wanted && failure.is_plain_to_see(checker), failure))
                });
                Some((number, features, paths, failure))
            });
            let (mut vues, mut compilers_own) = (Vec::new(), Vec::new());
            for (number, features, paths, failure) in results.into_iter().flatten() {
                progress.cases += 1;
                progress.coverage.add(features, paths);
                let Some((is_plain_to_see, failure)) = failure.map(|found| *found) else {
                    continue;
                };
                let is_first = !progress.groups.contains_key(&failure.kind);
                let task = Task { number, failure, is_plain_to_see, is_first };
                if matches!(task.failure.kind, FailureKind::CompilersOwn(..)) {
                    compilers_own.push(task);
                } else if progress.count(number, &task.failure, is_plain_to_see)
                    && (is_first || !has_compiler)
                {
                    vues.push(task);
                }
            }
            let mut tasks = progress.pick(compilers_own);
            tasks.append(&mut vues);
            let shrunk = in_parallel(checkers, &tasks, |checker, task| {
                (task.is_first || !is_over()).then(|| task.failure.clone().shrink(checker))
            });
            for (task, failure) in tasks.iter().zip(shrunk) {
                let Some(failure) = failure else { continue };
                if matches!(failure.kind, FailureKind::CompilersOwn(..)) {
                    progress.count(task.number, &failure, false);
                }
                progress.offer(failure, task.is_plain_to_see);
            }
            watch(&progress);
        }
        progress
    }
}

impl Progress {
    /// Which of another compiler's failures to shrink, for only that shows which group one belongs to.
    ///
    /// Those that no group accounts for go first, and then the smallest.
    fn pick(&self, mut tasks: Vec<Task>) -> Vec<Task> {
        tasks.sort_by_cached_key(|Task { failure, .. }| {
            let is_accounted_for = self.groups.keys().any(|&kind| failure.kind.may_shrink_to(kind));
            (is_accounted_for, Size::of(&failure.scenario))
        });
        let mut counts = BTreeMap::<&str, usize>::new();
        tasks.retain_mut(|task| {
            let name = task.failure.kind.name();
            let count = *counts.entry(name).and_modify(|count| *count += 1).or_default();
            let is_found = |kind: &FailureKind| {
                matches!(kind, FailureKind::CompilersOwn(..)) && kind.name() == name
            };
            task.is_first = count == 0 && !self.groups.keys().any(is_found);
            count < SHRUNK
        });
        tasks
    }

    /// Returns whether the failure is worth shrinking.
    fn count(&mut self, number: u64, failure: &Failure, is_plain_to_see: bool) -> bool {
        let first = || Group {
            smallest: failure.clone(),
            first_case: number,
            count: 0,
            rank: None,
            shrunk: [0; 2],
        };
        let group = self.groups.entry(failure.kind).or_insert_with(first);
        group.count += 1;
        group.first_case = group.first_case.min(number);
        let is_wanted = group.shrunk[usize::from(is_plain_to_see)] < SHRUNK
            && (is_plain_to_see || group.shrunk[1] == 0);
        group.shrunk[usize::from(is_plain_to_see)] += usize::from(is_wanted);
        is_wanted
    }

    fn offer(&mut self, failure: Failure, is_plain_to_see: bool) {
        let rank = (Reverse(is_plain_to_see), Size::of(&failure.scenario));
        if let Some(group) = self
            .groups
            .get_mut(&failure.kind)
            .filter(|group| group.rank.is_none_or(|best| rank < best))
        {
            (group.smallest, group.rank) = (failure, Some(rank));
        }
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
