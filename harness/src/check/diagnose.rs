//! Names the cause of a difference.
//!
//! An incident counts only if it can do that kind of harm, and only if the difference lies where and when it can do it.
//! So a fault of Vue in one corner of a page does not explain away another fault elsewhere.

use blocktree_runtime::FailureKind;

use super::difference::{Difference, DifferenceKind};
use super::hints::missing_hints;
use super::surroundings::Surroundings;
use crate::Cause;
use crate::faults::{Harm, Incident, Scope, Subject};
use crate::lanes::CheckedPage;

/// The incident that explains `difference`. `is_diffing` says that a full diff goes wrong too.
pub(super) fn explain<'a>(
    difference: &Difference,
    actual: &CheckedPage<'a>,
    expected: &CheckedPage<'a>,
    is_diffing: bool,
) -> Option<Incident<'a, Cause>> {
    if difference.kind == DifferenceKind::State {
        return None;
    }
    let surroundings = Surroundings::new(difference, actual, expected, is_diffing);
    let (harm, step) = (difference.kind.harm(), actual.step());
    let harm = if harm == Harm::CHOICE && !is_diffing { Harm::PROPERTY } else { harm };
    // A known fault may be at work there too, but Vue's own compiler leaves out no hint.
    let has_hints = actual.record().has_hints && !actual.record().is_strict;
    let mut skipped =
        has_hints.then(|| missing_hints(actual.record())).into_iter().flatten().map(|location| {
            let (cause, subject) = (symptom(difference, step), Subject::at(location));
            Incident { cause, subject, harm: Harm::ANY, scope: Scope::Siblings, step, lasts: false }
        });
    if let found @ Some(_) = skipped.find(|incident| surroundings.is_within_reach(incident)) {
        return found;
    }
    let own = actual.listener().0.iter().filter(|incident| surroundings.is_within_reach(incident));
    let others = expected.listener().0.iter().filter(|incident| incident.scope == Scope::OtherPage);
    let suspects =
        own.chain(others).filter(|it| it.harm.contains(harm) && (it.lasts || it.step == step));
    suspects.rev().min_by_key(|incident| incident.cause).copied()
}

/// With no incident, all that can be named is how the optimised code goes wrong.
pub(super) fn symptom(difference: &Difference, step: u32) -> Cause {
    match difference.kind {
        DifferenceKind::Throws { kind: FailureKind::Syntax, .. } => Cause::InvalidCode,
        DifferenceKind::Throws { .. } => Cause::Throws,
        DifferenceKind::Leak(_) => Cause::MissedUnmount,
        DifferenceKind::Identity(_) => Cause::KeyIgnored,
        _ if step == 0 => Cause::WrongAtMount,
        _ => Cause::SkippedUpdate,
    }
}
