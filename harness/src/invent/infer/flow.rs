//! What is known about a value: the places and the literals that it may come from.

use std::rc::Rc;

use serde_json::Value as Json;

use crate::invent::condition::{Condition, Test};
use crate::invent::place::{PlaceId, STATE, Sample};

/// A value is followed to at most this many sources.
const MAX_SOURCES: usize = 16;

/// Where a value may come from.
#[derive(Clone)]
pub(super) enum Source<'p> {
    Place(PlaceId),
    Length(PlaceId),
    /// What `indexOf` gives: below 0 unless the condition holds.
    Position(Condition),
    TypeOf(PlaceId),
    /// The position of a row in its loop, or its key if the loop is over this place.
    RowIndex(Option<PlaceId>),
    Sample(Sample),
    List(Rc<Flow<'p>>),
    Record(Rc<Vec<(&'p str, Flow<'p>)>>),
    Component(&'p str),
    Props,
}

/// All the sources of a value that are known.
pub(super) type Flow<'p> = Vec<Source<'p>>;

/// A value, and when it is true if that says more than its sources do.
#[derive(Default)]
pub(super) struct Followed<'p> {
    pub flow: Flow<'p>,
    pub truth: Option<Condition>,
}

impl<'p> From<Flow<'p>> for Followed<'p> {
    fn from(flow: Flow<'p>) -> Self {
        Self { flow, truth: None }
    }
}

impl From<Condition> for Followed<'_> {
    fn from(truth: Condition) -> Self {
        Self { flow: Flow::new(), truth: Some(truth) }
    }
}

pub(super) fn literal<'p>(value: impl Into<Json>) -> Flow<'p> {
    vec![Source::Sample(Sample::Literal(value.into()))]
}

pub(super) fn list_of(items: Flow<'_>) -> Flow<'_> {
    vec![Source::List(items.into())]
}

pub(super) fn either<'p>(mut first: Flow<'p>, second: Flow<'p>) -> Flow<'p> {
    first.extend(second);
    first.truncate(MAX_SOURCES);
    first
}

pub(super) fn places_of<'f>(flow: &'f Flow<'_>) -> impl Iterator<Item = PlaceId> + 'f {
    flow.iter()
        .filter_map(|source| if let Source::Place(place) = source { Some(*place) } else { None })
}

pub(super) fn single_place(flow: &Flow<'_>) -> Option<PlaceId> {
    places_of(flow).next().filter(|&place| place != STATE)
}

/// When a value is true, going by its first source.
pub(super) fn own_truth(flow: &Flow<'_>) -> Condition {
    match flow.first() {
        Some(&Source::Place(place)) if place != STATE => Condition::Test(place, Test::Truthy),
        Some(&Source::Length(place)) => {
            Condition::Test(place, Test::Length(std::cmp::Ordering::Greater, 0.0))
        }
        _ => Condition::Unknown,
    }
}
