//! What is known about a value: the places and the literals that it may come from.

use std::rc::Rc;

use blocktree_runtime::program::FunctionCode;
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
    /// The tag of a stand-in.
    Component(&'p str),
    /// A real component, by its position.
    Member(usize),
    /// The `$props` of a scope.
    Props(usize),
    /// Its `$emit`.
    Emit(usize),
    Closure(Rc<Closure<'p>>),
    /// A computed value, by its getter. Its setter is the next source.
    Computed(Rc<Flow<'p>>),
    /// It is worked out from some place, in a way that is not followed.
    Derived,
}

/// A function of a template or a script.
pub(super) struct Closure<'p> {
    pub code: &'p FunctionCode<'p>,
    pub frames: Vec<usize>,
    pub scope: usize,
    /// One of a template is followed where it stands, and one of a script only where it is used.
    pub is_in_script: bool,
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

/// Whether anything in it comes from the state. What lies deep inside is taken to.
pub(super) fn is_invented(flow: &Flow<'_>) -> bool {
    fn search(flow: &Flow<'_>, depth: u8) -> bool {
        flow.iter().any(|source| match source {
            Source::List(_) | Source::Record(_) if depth == 0 => true,
            Source::List(items) => search(items, depth - 1),
            Source::Record(fields) => fields.iter().any(|(_, field)| search(field, depth - 1)),
            Source::Sample(sample) => matches!(sample, Sample::Joined(_)),
            _ => matches!(source, Source::Place(_) | Source::Length(_) | Source::Derived),
        })
    }
    search(flow, 3)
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
