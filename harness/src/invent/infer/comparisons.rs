//! Binary operators: what they say about their operands, and when a comparison holds.

use std::cmp::Ordering;

use blocktree_runtime::program::{BinaryOperator, Expr, ExprKind};
use serde_json::Value as Json;

use super::{Flow, Followed, Source, Walker, places_of};
use crate::invent::condition::{Condition, Test};
use crate::invent::place::{PlaceId, STATE, Sample, Uses, add_sample, number};

impl<'p> Walker<'p> {
    pub(super) fn binary(
        &mut self,
        operator: BinaryOperator,
        left: &'p Expr<'p>,
        right: &'p Expr<'p>,
    ) -> Followed<'p> {
        use BinaryOperator as Op;
        let (ours, theirs) = (self.flow(left), self.flow(right));
        let uses = match operator {
            Op::Equality | Op::StrictEquality => return self.equality(&ours, &theirs).into(),
            Op::Inequality | Op::StrictInequality => {
                return self.equality(&ours, &theirs).not().into();
            }
            Op::LessThan => return self.ordering(&ours, Ordering::Less, &theirs).into(),
            Op::GreaterThan => return self.ordering(&ours, Ordering::Greater, &theirs).into(),
            Op::LessEqualThan => {
                return self.ordering(&ours, Ordering::Greater, &theirs).not().into();
            }
            Op::GreaterEqualThan => {
                return self.ordering(&ours, Ordering::Less, &theirs).not().into();
            }
            Op::In => {
                self.note(&theirs, Uses::OBJECT);
                let member = if let ExprKind::String(name) = left.kind {
                    self.member(&theirs, name)
                } else {
                    Flow::new()
                };
                return self
                    .equality(&member, &vec![Source::Sample(Sample::Undefined)])
                    .not()
                    .into();
            }
            Op::Instanceof => {
                self.note(&theirs, Uses::FUNCTION);
                Uses::empty()
            }
            Op::Addition if constant(&ours).or(constant(&theirs)).is_none() => {
                Uses::JOINED | Uses::SHOWN
            }
            _ => Uses::NUMBER,
        };
        self.note(&ours, uses);
        self.note(&theirs, uses);
        Followed::default()
    }

    /// The value that an invented place can take to equal `flow`.
    pub(super) fn sample_of(&self, flow: &Flow<'p>) -> Option<Sample> {
        match *flow.first()? {
            Source::Sample(ref sample) => Some(sample.clone()),
            Source::RowIndex(_) => Some(Sample::Literal(0.into())),
            Source::Place(other) if other != STATE && !self.usage.places[other].is_in_result => {
                Some(Sample::Of(other))
            }
            _ => None,
        }
    }

    /// The text that `parts` make, if each is known.
    pub(super) fn joined(&self, parts: &[Flow<'p>]) -> Flow<'p> {
        // Joining what is joined could double the size each time.
        let parts = parts
            .iter()
            .map(|part| self.sample_of(part).filter(|it| !matches!(it, Sample::Joined(_))));
        Flow::from_iter(parts.collect::<Option<_>>().map(Sample::Joined).map(Source::Sample))
    }

    /// Lets each side take the other's value, and says when they are equal.
    pub(super) fn equality(&mut self, ours: &Flow<'p>, theirs: &Flow<'p>) -> Condition {
        let pairs = ours.iter().flat_map(|our| theirs.iter().map(move |their| (our, their)));
        let conditions: Vec<_> = pairs
            .filter_map(|(our, their)| {
                self.equal_sources(our, their).or_else(|| self.equal_sources(their, our))
            })
            .collect();
        conditions.into_iter().reduce(Condition::or).unwrap_or(Condition::Unknown)
    }

    fn equal_sources(&mut self, ours: &Source<'p>, theirs: &Source<'p>) -> Option<Condition> {
        let (place, sample) = match (ours, theirs) {
            (&Source::Place(STATE), _) | (_, &Source::Place(STATE)) => return None,
            (&Source::Place(place), Source::Sample(sample)) => (place, sample.clone()),
            (&Source::Place(place), &Source::Place(other)) if self.should_copy(place, other) => {
                self.usage.places[other].uses |= Uses::SHOWN;
                (place, Sample::Of(other))
            }
            (&Source::Place(place), Source::RowIndex(_)) => (place, Sample::Literal(0.into())),
            (&Source::Length(place), Source::Sample(Sample::Literal(length))) => {
                return Some(Condition::Test(
                    place,
                    Test::Length(Ordering::Equal, length.as_f64()?),
                ));
            }
            (Source::Position(found), Source::Sample(Sample::Literal(position))) => {
                return Some(if position.as_f64()? < 0.0 {
                    found.clone().not()
                } else {
                    found.clone()
                });
            }
            (&Source::TypeOf(place), Source::Sample(Sample::Literal(Json::String(name)))) => {
                return self.has_type(place, name);
            }
            _ => return None,
        };
        add_sample(&mut self.usage.places[place].samples, sample.clone());
        Some(Condition::Test(place, Test::Equals(sample)))
    }

    /// Whether `place` is the one of the two that takes the other's value, as `selected` takes that of `row.id`.
    fn should_copy(&self, place: PlaceId, other: PlaceId) -> bool {
        let (ours, theirs) = (&self.usage.places[place], &self.usage.places[other]);
        place != other
            && !theirs.is_in_result
            && (ours.is_in_result || ours.row_depth <= theirs.row_depth)
    }

    pub(super) fn has_type(&mut self, id: PlaceId, name: &str) -> Option<Condition> {
        let place = &mut self.usage.places[id];
        let (name, uses) = match name {
            "string" => ("string", Uses::TEXT),
            "number" => ("number", Uses::NUMBER),
            "function" => ("function", Uses::FUNCTION),
            "object" => ("object", Uses::OBJECT),
            "array" => ("array", Uses::LIST),
            "boolean" => {
                add_sample(&mut place.samples, Sample::Literal(true.into()));
                ("boolean", Uses::empty())
            }
            "undefined" => {
                add_sample(&mut place.samples, Sample::Undefined);
                ("undefined", Uses::empty())
            }
            _ => return None,
        };
        place.uses |= if uses.is_empty() { uses } else { uses | Uses::MIXED };
        (id != STATE).then_some(Condition::Test(id, Test::Type(name)))
    }

    /// Says when `ours` lies on the given side of `theirs`.
    pub(super) fn ordering(
        &mut self,
        ours: &Flow<'p>,
        side: Ordering,
        theirs: &Flow<'p>,
    ) -> Condition {
        // Whatever is not constant starts out near 1.
        let first = self.bounded(ours, side, constant(theirs).unwrap_or(1.0));
        let second = self.bounded(theirs, side.reverse(), constant(ours).unwrap_or(1.0));
        first.or(second).unwrap_or(Condition::Unknown)
    }

    fn bounded(&mut self, flow: &Flow<'p>, side: Ordering, bound: f64) -> Option<Condition> {
        for place in places_of(flow) {
            let place = &mut self.usage.places[place];
            place.uses |= Uses::NUMBER;
            [bound + 1.0, bound - 1.0, bound]
                .into_iter()
                .for_each(|near| add_sample(&mut place.samples, Sample::Literal(number(near))));
        }
        match flow.first()? {
            &Source::Place(place) if place != STATE => {
                Some(Condition::Test(place, Test::Compare(side, bound)))
            }
            &Source::Length(place) => {
                self.usage.places[place].uses |=
                    if bound > 3.0 { Uses::LONG } else { Uses::empty() };
                Some(Condition::Test(place, Test::Length(side, bound)))
            }
            Source::Position(found) => {
                Some(if side == Ordering::Greater { found.clone() } else { found.clone().not() })
            }
            _ => None,
        }
    }
}

fn constant(flow: &Flow<'_>) -> Option<f64> {
    if let [Source::Sample(Sample::Literal(value))] = &flow[..] { value.as_f64() } else { None }
}
