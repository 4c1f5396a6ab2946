//! Names the cause of a difference from what the runtime saw.
//!
//! An [`Incident`] is a moment at which Vue relied on something untrue. It counts only if it can do that kind of
//! harm, and only if the difference lies where it happened. So a fault of Vue in one corner of a page does not
//! explain away another fault elsewhere.

use blocktree_runtime::{Incident, IncidentKind, Page};
use rustc_hash::FxHashSet;

use super::difference::{Aspect, Difference};
use super::scene::Scene;
use super::{Blame, Cause};

/// The cause of `difference`, with the incident that shows it.
pub(super) fn diagnose<'a>(
    blame: Blame,
    difference: &Difference,
    actual: &Page<'a>,
    expected: &Page<'a>,
) -> (Cause, Option<Incident>) {
    let scene = Scene::new(blame, difference, actual, expected);
    let incidents = actual.incidents();
    let suspects =
        incidents.iter().rev().filter(|incident| explains(incident, blame, difference, &scene));
    match suspects.min_by_key(|incident| remoteness(&incident.kind)) {
        Some(incident) => (cause_of(incident, &incidents), Some(incident.clone())),
        None if is_unmerged_handler(difference, expected) => (Cause::HandlerMerged, None),
        None => (symptom(blame, difference, actual), None),
    }
}

/// One incident often leads to others. The lowest number is the closest to the root of the trouble.
fn remoteness(kind: &IncidentKind) -> u8 {
    match kind {
        IncidentKind::SharedCache { .. } => 0,
        IncidentKind::CacheRemounted
        | IncidentKind::MemoWithoutBlock
        | IncidentKind::RepeatedKey => 1,
        IncidentKind::RowWithoutBlock { .. }
        | IncidentKind::OutletKeyHidesSlot
        | IncidentKind::OutletKeysEqual => 2,
        IncidentKind::Reused => 4,
        _ => 3,
    }
}

fn cause_of(incident: &Incident, all: &[Incident]) -> Cause {
    let is_row = |other: &Incident| {
        matches!(other.kind, IncidentKind::RowWithoutBlock { .. })
            && other.location == incident.location
    };
    match Cause::of(&incident.kind) {
        Cause::KeyInSpread if all.iter().any(is_row) => Cause::RowWithoutBlock,
        cause => cause,
    }
}

/// Whether a listener does again what it should do, and the other page has merged two equal handlers.
fn is_unmerged_handler(difference: &Difference, expected: &Page<'_>) -> bool {
    let actions = |text| FxHashSet::from_iter(str::split(text, "; "));
    matches!(difference.aspect, Aspect::Listener(_))
        && actions(&difference.actual) == actions(&difference.expected)
        && expected
            .incidents()
            .iter()
            .any(|incident| matches!(incident.kind, IncidentKind::HandlerMerged))
}

fn is_about_choice(difference: &Difference) -> bool {
    difference.aspect == Aspect::Property
        && [".checked", ".selected"].iter().any(|name| difference.actual.contains(name))
}

/// With no incident, all that can be named is how the page is wrong.
fn symptom(blame: Blame, difference: &Difference, page: &Page<'_>) -> Cause {
    match difference.aspect {
        Aspect::Property if blame != Blame::Hints && difference.actual.contains(".selected") => {
            Cause::SelectKeepsChoice
        }
        _ if blame != Blame::Hints => Cause::Diffing,
        Aspect::Throws { .. }
            if page.step() == 0 && difference.actual.starts_with("SyntaxError") =>
        {
            Cause::InvalidCode
        }
        Aspect::Throws { .. }
            if difference.actual == "ReferenceError: _createElementVNode is not defined" =>
        {
            Cause::HelperNotImported
        }
        Aspect::Throws { .. } => Cause::Throws,
        Aspect::Leak => Cause::MissedUnmount,
        Aspect::Identity => Cause::KeyIgnored,
        _ if page.step() == 0 => Cause::WrongAtMount,
        _ => Cause::SkippedUpdate,
    }
}

/// Whether the incident can do the kind of harm that `difference` is, and happened where that lies.
fn explains(
    incident: &Incident,
    blame: Blame,
    difference: &Difference,
    scene: &Scene<'_, '_>,
) -> bool {
    use IncidentKind as Kind;
    let (place, aspect) = (incident.location, &difference.aspect);
    let throws = matches!(aspect, Aspect::Throws { .. });
    let is_on_node = incident.node.is_some() && incident.node == difference.nodes.0;
    let is_near = || {
        scene.lies_at(place)
            || incident.node.is_some_and(|node| scene.lies_in_or_beside(node))
            || (throws && difference.location.is_some_and(|outer| outer.encloses(place)))
    };
    match incident.kind {
        // These concern one element.
        Kind::HiddenTwice => is_on_node && *aspect == Aspect::Attribute,
        Kind::ModelMissesValue => is_on_node && *aspect == Aspect::Property,
        Kind::PropertyRefused | Kind::InputRestricted | Kind::TwoWriters => {
            is_on_node && matches!(aspect, Aspect::Attribute | Aspect::Property)
        }
        // The static children of the one that is taken over may never have been given their nodes.
        Kind::Reused if is_on_node && *aspect == (Aspect::Throws { lost_node: true }) => true,
        Kind::NullProps | Kind::Reused if throws => difference.location == Some(place),
        Kind::Reused => is_on_node,
        Kind::NullProps | Kind::HandlerMerged => false,

        // A component that stays behind goes on updating, among nodes that have left.
        Kind::OnceInSuspense => {
            matches!(aspect, Aspect::Leak | Aspect::Throws { lost_node: true })
                && scene.lies_at(place)
        }
        Kind::RowWithoutBlock { for_key: true } => {
            *aspect == Aspect::Identity && scene.lies_at(place)
        }
        Kind::TwoChosen => blame != Blame::Hints && is_about_choice(difference) && is_near(),
        Kind::MovedWithoutNodes => *aspect == Aspect::Throws { lost_node: true } || is_near(),
        Kind::Collision { old, .. } => scene.lies_at(old) || is_near(),
        // A slot's content stands in another template, so only the DOM tells that it belongs there.
        Kind::TransitionStuck | Kind::OutletKeyHidesSlot | Kind::OutletKeysEqual => {
            incident.node.is_some_and(|node| scene.lies_in_parent_of(node)) || is_near()
        }
        // The copies spoil each other's rows.
        Kind::SharedCache { .. } => is_near() || scene.lies_in_row_around(place),
        // The whole block around it is out of step.
        Kind::MemoWithoutBlock => scene.lies_in_template(place.template),
        _ => is_near(),
    }
}
