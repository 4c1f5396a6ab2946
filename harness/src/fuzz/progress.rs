//! Groups a campaign's failures, and decides which of them to shrink.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use super::{Coverage, Failure, FailureKind, FeatureSet, Size};
use crate::Checker;

/// How many failures of one kind are shrunk among those that are plain to see, and again among the others.
const SHRUNK: usize = 6;

/// What a campaign has found so far.
#[derive(Debug, Default)]
pub struct Progress {
    /// How many cases have been checked.
    pub cases: u64,
    /// The failures.
    pub groups: BTreeMap<FailureKind, Group>,
    /// How many cases another compiler does not support, by the message that gives its reason.
    pub declined: BTreeMap<String, u64>,
    /// What the cases have reached.
    pub coverage: Coverage,
    /// Beside another compiler's faults, one example of each of Vue's is enough.
    has_compiler: bool,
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
pub(super) struct Task {
    number: u64,
    pub failure: Failure,
    is_plain_to_see: bool,
    /// The first of a cause is shrunk even when the time is over.
    pub is_first: bool,
}

impl Progress {
    pub(super) fn new(has_compiler: bool, features: FeatureSet) -> Self {
        Self { has_compiler, coverage: Coverage::new(features), ..Self::default() }
    }

    /// Looks at a failure as closely as its group still needs.
    pub(super) fn task(&self, number: u64, failure: Failure, checker: &mut Checker) -> Task {
        let group = self.groups.get(&failure.kind);
        let is_wanted = !self.has_compiler && group.is_none_or(|group| group.shrunk[1] < SHRUNK);
        let is_plain_to_see = is_wanted && failure.is_plain_to_see(checker);
        Task { number, failure, is_plain_to_see, is_first: false }
    }

    /// Counts the failures of one round whose group is known, and returns those to shrink.
    pub(super) fn choose(&mut self, mut tasks: Vec<Task>) -> Vec<Task> {
        for task in tasks.extract_if(.., |task| task.failure.kind == FailureKind::Declined) {
            *self.declined.entry(task.failure.details.err().unwrap_or_default()).or_default() += 1;
        }
        let (ungrouped, mut grouped): (Vec<_>, Vec<_>) =
            tasks.into_iter().partition(|task| task.failure.kind.is_grouped_by_shrinking());
        grouped.retain_mut(|task| {
            task.is_first = !self.groups.contains_key(&task.failure.kind);
            self.count(task.number, &task.failure, task.is_plain_to_see)
                && (task.is_first || !self.has_compiler)
        });
        self.pick(ungrouped).into_iter().chain(grouped).collect()
    }

    /// Which of the failures that have no group yet to shrink.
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
            let is_found =
                |kind: &FailureKind| kind.is_grouped_by_shrinking() && kind.name() == name;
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

    /// Takes what `task` has shrunk to.
    pub(super) fn accept(&mut self, task: &Task, failure: Failure) {
        if failure.kind.is_grouped_by_shrinking() {
            self.count(task.number, &failure, false);
        }
        let rank = (Reverse(task.is_plain_to_see), Size::of(&failure.scenario));
        if let Some(group) = self
            .groups
            .get_mut(&failure.kind)
            .filter(|group| group.rank.is_none_or(|best| rank < best))
        {
            (group.smallest, group.rank) = (failure, Some(rank));
        }
    }
}
