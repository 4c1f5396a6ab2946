//! Checks one case, and shrinks it without changing how it fails.

use std::panic::{AssertUnwindSafe, catch_unwind};

use blocktree_runtime::PatchPaths;

use super::{Ingredients, Reducer, Size};
use crate::{Blame, Cause, Checker, Finding, Lane, ProblemKind, Scenario};

/// How a case failed. Failures are grouped by this.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum FailureKind {
    /// The lanes differ.
    Finding(Cause),
    /// They differ with another compiler's code, and not with Vue 3.5.48's.
    CompilersOwn(Cause, Ingredients),
    /// They differ with the sound compiler's code, and the full lane is right.
    Unsound(Cause),
    /// The case could not be judged. This is the name of the problem.
    Skipped(&'static str),
    /// The other compiler does not support the case.
    Declined,
    /// blocktree itself has a bug.
    Panic,
}

impl FailureKind {
    /// The name that messages, JSON and files give it.
    pub fn name(self) -> &'static str {
        match self {
            Self::Finding(cause) | Self::Unsound(cause) | Self::CompilersOwn(cause, _) => {
                cause.name()
            }
            Self::Skipped(problem) => problem,
            Self::Declined => ProblemKind::Declined.name(),
            Self::Panic => "panic",
        }
    }

    /// Whether only shrinking shows which group a failure of this kind belongs to.
    pub(super) fn is_grouped_by_shrinking(self) -> bool {
        matches!(self, Self::CompilersOwn(..))
    }

    /// Whether a failure of this kind may shrink to one of kind `other`.
    pub(super) fn may_shrink_to(self, other: Self) -> bool {
        match (self, other) {
            (Self::CompilersOwn(cause, more), Self::CompilersOwn(same, fewer)) => {
                cause == same && more.contains(fewer)
            }
            _ => self == other,
        }
    }
}

/// A case that failed.
#[derive(Clone, Debug)]
pub struct Failure {
    /// How it failed.
    pub kind: FailureKind,
    /// The case.
    pub scenario: Scenario,
    /// The finding, or else what stopped the check.
    pub details: Result<Finding, String>,
}

/// Checks `scenario`, and gives the paths that its block lane took.
pub(super) fn attempt(checker: &mut Checker, scenario: &Scenario) -> (Option<Failure>, PatchPaths) {
    let stopped = |kind, reason| Failure { kind, scenario: scenario.clone(), details: Err(reason) };
    // A checker keeps nothing but memory from one check to the next.
    let Ok(mut report) = catch_unwind(AssertUnwindSafe(|| checker.check(scenario))) else {
        return (
            Some(stopped(FailureKind::Panic, "blocktree panicked".into())),
            PatchPaths::empty(),
        );
    };
    let found = report.findings.pop().map(|finding| Failure {
        kind: if finding.is_compilers_own {
            FailureKind::CompilersOwn(finding.cause, Ingredients::of(scenario))
        } else if checker.is_sound() && finding.blame == Blame::Hints {
            FailureKind::Unsound(finding.cause)
        } else {
            FailureKind::Finding(finding.cause)
        },
        scenario: finding.scenario.clone(),
        details: Ok(finding),
    });
    let skipped = || {
        report.problems.pop().map(|problem| match problem.kind {
            ProblemKind::Declined => stopped(FailureKind::Declined, problem.message),
            kind => stopped(FailureKind::Skipped(kind.name()), problem.message),
        })
    };
    (found.or_else(skipped), report.paths)
}

impl Failure {
    /// Whether anyone can see it with no more than Vue: the page throws, or an update gives other HTML than a reload.
    pub(super) fn is_plain_to_see(&self, checker: &mut Checker) -> bool {
        let last = self.scenario.states.len() - 1;
        let mut html = |scenario| checker.run(scenario, Lane::Block).0;
        let reloaded = self.scenario.keep_steps(|step| step == last);
        self.details.as_ref().is_ok_and(|finding| finding.shows_in_html)
            && html(&self.scenario)
                .get(last)
                .is_none_or(|updated| html(&reloaded).first() != Some(updated))
    }

    /// The smallest failure of the same kind that edits lead to. One that is plain to see stays so.
    pub(super) fn shrink(self, checker: &mut Checker) -> Self {
        match self.kind {
            // Vue's own output fails so, and that is far quicker to get.
            FailureKind::Finding(_) => checker.without_compiler(|checker| self.reduce(checker)),
            _ => self.reduce(checker),
        }
    }

    fn reduce(mut self, checker: &mut Checker) -> Self {
        let must_show = self.is_plain_to_see(checker);
        loop {
            // An edited template has to be compiled again.
            let start = self.scenario.without_code().into_owned();
            let smallest = Reducer::new(start).reduce(|candidate| {
                let failure = attempt(checker, candidate)
                    .0
                    .filter(|failure| self.kind.may_shrink_to(failure.kind));
                failure
                    .filter(|failure| !must_show || failure.is_plain_to_see(checker))
                    .map(|failure| self = failure)
                    .is_some()
            });
            // An edit may have made it fail at an earlier step, where its finding ends.
            if Size::of(&smallest) == Size::of(&self.scenario) {
                return self;
            }
        }
    }
}
