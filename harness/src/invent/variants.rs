//! The few values that each place takes. The first is its usual one, and is true as a condition.

use blocktree_runtime::js::is_host_global;
use serde_json::{Value as Json, json};

use super::condition::{Condition, Test};
use super::place::{
    ANY_ELEMENT, GIVEN_ATTRS, GIVEN_SLOTS, Place, PlaceId, Places, RANDOM, STATE, Sample, Uses,
    dynamic_component_names, number,
};

/// A set of one place's variants, one bit for each.
pub(super) type Choices = u64;

/// The rows of a list: as usual, rotated, grown in the middle, reversed and shrunk, and then nearly and wholly emptied.
pub(super) const ROWS: [&[u32]; 6] = [&[1, 2, 3], &[3, 1, 2], &[3, 4, 1, 2], &[2, 1], &[1], &[]];
const MANY_ROWS: &[u32] = &[1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12];
/// A loop over a larger count would only be slow.
const MAX_COUNT: f64 = 12.0;

#[derive(Clone, PartialEq)]
pub(super) enum Variant {
    /// Text that is made of the place's name, its row and this letter.
    Text(char),
    /// The number of its row, or 1.
    RowNumber,
    Sample(Sample),
    /// The value of another place in that one's second row.
    SecondOf(PlaceId),
    List(&'static [u32]),
    /// A list of this one item.
    ListOf(Sample),
    Dictionary(&'static [u32]),
    Object,
    /// The second version of a function has another name, and other results for some arguments.
    Function {
        is_second: bool,
    },
}

pub(super) struct Variants(Vec<Vec<Variant>>);

impl Variants {
    /// `restrict` is given what the uses of each place suggest.
    pub fn new(
        places: &Places<'_>,
        requirements: &[Condition],
        restrict: impl Fn(PlaceId, Vec<Variant>) -> Vec<Variant>,
    ) -> Self {
        let of = |id| distinct(places, id, restrict(id, variants_of(places, id)));
        let mut variants = Self(places.ids().map(of).collect());
        let mut pending = Vec::from_iter(requirements.iter().map(|it| (it, true)));
        // The usual state meets the requirements. Of two ways to do so, it takes the first.
        while let Some((condition, holds)) = pending.pop() {
            match condition {
                Condition::Unknown => {}
                Condition::Test(place, test) => {
                    variants.0[place.0].sort_by_key(|variant| variant.passes(test) != holds);
                }
                Condition::Not(inner) => pending.push((inner, !holds)),
                Condition::And(both) => {
                    pending.extend(both.iter().take(1 + usize::from(holds)).map(|it| (it, holds)));
                }
            }
        }
        variants
    }

    pub fn of(&self, place: PlaceId) -> &[Variant] {
        &self.0[place.0]
    }

    pub fn all(&self, place: PlaceId) -> Choices {
        Choices::MAX >> (Choices::BITS as usize - self.of(place).len())
    }

    /// The variants of `place` that pass `test`.
    pub fn passing(&self, place: PlaceId, test: &Test) -> Choices {
        self.of(place)
            .iter()
            .rev()
            .fold(0, |choices, variant| choices << 1 | Choices::from(variant.passes(test)))
    }
}

pub(super) fn literal(value: impl Into<Json>) -> Variant {
    Variant::Sample(Sample::Literal(value.into()))
}

impl Variant {
    pub fn is_truthy(&self) -> bool {
        self.passes(&Test::Truthy)
    }

    fn passes(&self, test: &Test) -> bool {
        let is_absent =
            matches!(self, Self::Sample(Sample::Undefined | Sample::Literal(Json::Null)));
        match test {
            Test::Present => !is_absent,
            Test::Truthy => !is_absent && ![literal(false), literal(0), literal("")].contains(self),
            Test::Equals(Sample::Literal(Json::Number(wanted))) => self.number() == wanted.as_f64(),
            Test::Equals(sample) => matches!(self, Self::Sample(own) if own == sample),
            Test::Contains(sample) => {
                matches!(self, Self::Sample(own) | Self::ListOf(own) if own == sample)
            }
            Test::Compare(side, bound) => {
                self.number().is_some_and(|number| number.total_cmp(bound) == *side)
            }
            Test::Length(side, bound) => !is_absent && self.length().total_cmp(bound) == *side,
            Test::Type(name) => {
                self.type_name() == *name || (*name == "object" && self.type_name() == "array")
            }
        }
    }

    fn number(&self) -> Option<f64> {
        match self {
            Self::RowNumber => Some(1.0),
            Self::Sample(Sample::Literal(value)) => value.as_f64(),
            _ => None,
        }
    }

    /// How many rows a loop over it has.
    fn length(&self) -> f64 {
        match self {
            Self::List(rows) | Self::Dictionary(rows) => rows.len() as f64,
            Self::Sample(Sample::Literal(Json::String(text))) => text.len() as f64,
            _ => self.number().unwrap_or(1.0),
        }
    }

    pub fn type_name(&self) -> &'static str {
        match self {
            Self::List(_) | Self::ListOf(_) => "array",
            Self::Function { .. } => "function",
            Self::Sample(Sample::Undefined) => "undefined",
            Self::Sample(Sample::Literal(Json::Bool(_))) => "boolean",
            Self::Text(_) | Self::Sample(Sample::Literal(Json::String(_)) | Sample::Joined(_)) => {
                "string"
            }
            _ if self.number().is_some() => "number",
            _ => "object",
        }
    }
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Kind {
    Flag,
    Text,
    Number,
    List,
    Dictionary,
    Object,
    Function,
    Style,
    Tag,
    TeleportTarget,
    InputType,
    Json,
}

/// What a place has to be for all its uses to make sense, or else for the most telling one.
fn kind_of(places: &Places<'_>, place: &Place<'_>) -> Kind {
    let has = |uses| place.uses.intersects(uses);
    let has_members = !place.members.is_empty();
    let has_sample = |accept: fn(&Json) -> bool| {
        place.samples.iter().any(|sample| matches!(sample, Sample::Literal(value) if accept(value)))
    };
    let has_rich_items = place.item.is_some_and(|item| !places[item].members.is_empty());
    let is_list = |container: &PlaceId| {
        places[*container].uses.intersects(Uses::LIST | Uses::LOOPED)
            && places[*container].members.is_empty()
    };
    match () {
        () if has(Uses::FUNCTION) => Kind::Function,
        () if has(Uses::JSON) => Kind::Json,
        () if has(Uses::TELEPORT_TARGET) => Kind::TeleportTarget,
        () if has(Uses::TAG) => Kind::Tag,
        () if has(Uses::DICTIONARY) => Kind::Dictionary,
        () if has(Uses::LOOPED)
            && has(Uses::NUMBER)
            && !has(Uses::LIST | Uses::SEQUENCE)
            && !has_rich_items =>
        {
            Kind::Number
        }
        () if has(Uses::LOOPED) && has(Uses::LIST | Uses::SEQUENCE) => Kind::List,
        () if has(Uses::LOOPED) => {
            // `typeof` calls an array an object too.
            if has_members || (has(Uses::OBJECT) && !has(Uses::MIXED)) {
                Kind::Dictionary
            } else {
                Kind::List
            }
        }
        () if has(Uses::LIST) && (has(Uses::MIXED) || !has_members) => Kind::List,
        () if has_members || has(Uses::OBJECT) => Kind::Object,
        () if has(Uses::TEXT) => Kind::Text,
        () if has(Uses::SEQUENCE) => {
            if place.item.is_none() && has(Uses::JOINED | Uses::KEY) {
                Kind::Text
            } else {
                Kind::List
            }
        }
        () if place.item.is_some() => Kind::Object,
        () if has(Uses::STYLE) => Kind::Style,
        () if has(Uses::INPUT_TYPE) => Kind::InputType,
        () if has(Uses::KEY) && place.is_in_result => Kind::Text,
        () if has(Uses::NUMBER)
            || has_sample(Json::is_number)
            || place.indexes.iter().any(is_list) =>
        {
            Kind::Number
        }
        () if has(Uses::KEY | Uses::JOINED) || has_sample(Json::is_string) => Kind::Text,
        () if has_sample(Json::is_boolean) || (has(Uses::TESTED) && !has(Uses::SHOWN)) => {
            Kind::Flag
        }
        () => Kind::Text,
    }
}

fn variants_of(places: &Places<'_>, id: PlaceId) -> Vec<Variant> {
    let place = &places[id];
    let is_key = |name| place.parent == Some(STATE) && place.name == name;
    if places.is_slot(id) {
        return vec![literal(true), literal(false)];
    }
    if id == STATE || is_key(GIVEN_SLOTS) || is_key(GIVEN_ATTRS) {
        return vec![Variant::Object];
    }
    if place.is_in_result && place.name == RANDOM {
        return vec![literal(0.5)];
    }
    let kind = kind_of(places, place);
    let mut variants = usual_variants(kind, id, place);
    if place.uses.contains(Uses::MIXED) {
        variants.extend(other_types(kind, place));
    }
    for sample in &place.samples {
        let is_large = matches!(sample, Sample::Literal(value) if value.as_f64().is_some_and(|count| count > MAX_COUNT));
        if !(is_large && place.uses.contains(Uses::LOOPED)) {
            variants.push(Variant::Sample(sample.clone()));
        }
        if let Sample::Of(other) = *sample {
            variants.extend((places[other].row_depth > 0).then_some(Variant::SecondOf(other)));
        }
    }
    // A chain of comparisons needs a number that fails them all, to reach its last branch.
    let is_sample = |value: f64| {
        place.samples.iter().any(|sample| Variant::Sample(sample.clone()).number() == Some(value))
    };
    if kind == Kind::Number && is_sample(1.0) && is_sample(2.0) {
        let unused = (3..).map(f64::from).find(|value| !is_sample(*value));
        variants.extend(unused.map(|value| literal(number(value))));
    }
    let is_text = kind == Kind::Text || place.uses.contains(Uses::TEXT);
    let holding = if is_text { Variant::Sample } else { Variant::ListOf };
    variants.extend(
        place.sought.iter().filter(|_| is_text || kind == Kind::List).cloned().map(holding),
    );
    if place.uses.contains(Uses::TESTED) {
        variants.push(match kind {
            Kind::Flag => literal(false),
            Kind::Text => literal(""),
            Kind::Number => literal(0),
            _ => literal(Json::Null),
        });
    }
    if place.uses.contains(Uses::OPTIONAL) {
        variants.push(literal(Json::Null));
    }
    variants
}

fn distinct(places: &Places<'_>, id: PlaceId, variants: Vec<Variant>) -> Vec<Variant> {
    // Nothing renders again when a global changes, so its stand-in never does.
    let is_fixed = is_host_global(places[places.key_of(id)].name);
    let mut distinct = Vec::new();
    for variant in variants {
        if !distinct.contains(&variant)
            && distinct.len() < if is_fixed { 1 } else { Choices::BITS as usize }
        {
            distinct.push(variant);
        }
    }
    distinct
}

fn usual_variants(kind: Kind, id: PlaceId, place: &Place<'_>) -> Vec<Variant> {
    match kind {
        Kind::Flag => vec![literal(true), literal(false)],
        Kind::Text => vec![Variant::Text('a'), Variant::Text('b')],
        // As a key, it must not take the number of another row.
        Kind::Number => vec![
            Variant::RowNumber,
            literal(number(if place.uses.contains(Uses::KEY) { 9.0 } else { 2.0 })),
        ],
        Kind::List => ROWS
            .into_iter()
            .chain(place.uses.contains(Uses::LONG).then_some(MANY_ROWS))
            .map(Variant::List)
            .collect(),
        Kind::Dictionary => ROWS.map(Variant::Dictionary).into(),
        Kind::Object => vec![Variant::Object],
        Kind::Function => {
            vec![Variant::Function { is_second: false }, Variant::Function { is_second: true }]
        }
        Kind::Style => vec![
            literal(json!({ "color": "red" })),
            literal(json!({ "color": "blue", "margin": "1px" })),
        ],
        Kind::TeleportTarget => vec![literal("#a"), literal("#b")],
        Kind::Json => vec![literal("[1]"), literal("[2, 3]")],
        Kind::InputType => vec![literal("text"), literal("search")],
        Kind::Tag => {
            let element = (!place.uses.contains(Uses::SCOPED_TAG)).then(|| literal(ANY_ELEMENT));
            let object = (!place.members.is_empty()).then_some(Variant::Object);
            object
                .into_iter()
                .chain(dynamic_component_names(id).map(literal))
                .chain(element)
                .collect()
        }
    }
}

/// The values of other types that a place whose type is tested takes too.
fn other_types(kind: Kind, place: &Place<'_>) -> impl Iterator<Item = Variant> {
    let has = |uses| place.uses.intersects(uses);
    let is_object = has(Uses::OBJECT) || !place.members.is_empty();
    let is_text = has(Uses::TEXT) || (kind != Kind::Text && !has(Uses::TAG));
    let others = [
        (has(Uses::LIST), Variant::List(ROWS[0])),
        ((is_object && !has(Uses::LOOPED)) || has(Uses::TAG), Variant::Object),
        (has(Uses::NUMBER), Variant::RowNumber),
        (is_text, Variant::Text('a')),
        (is_text, Variant::Text('b')),
        (kind == Kind::Text && !is_object, Variant::RowNumber),
    ];
    others.into_iter().filter(|(applies, _)| *applies).map(|(_, variant)| variant)
}
