//! The places in a state that a template reads, such as `rows[*].label`, and what it does with each.

use blocktree_compiler::shared::{camelize, capitalize};
use rustc_hash::FxHashMap;
use serde_json::Value as Json;

/// The keys of the state that the invented parent reads. No template uses them, as they start with `$`.
pub(super) const GIVEN_SLOTS: &str = "$givenSlots";
pub(super) const GIVEN_ATTRS: &str = "$givenAttrs";
pub(super) const MOUNTED: &str = "$mounted";
pub(super) const SLOT_TEXT: &str = "$slotText";
/// With a number after it, the key that holds the props of one slot of a stand-in.
pub(super) const SLOT_PROPS: &str = "$slotProps";
/// What the keys start with that hold what the events of stand-ins carry.
pub(super) const PAYLOAD: &str = "$payload";
/// The key that stands in for this function.
pub(super) const RANDOM: &str = "Math.random";

/// The member that an object is given if it is passed on whole.
pub(super) const DETAIL: &str = "detail";
/// The member that an object is given if it is spread.
pub(super) const SPREAD: &str = "data-spread";

/// The element that a dynamic component may turn out to be.
pub(super) const ANY_ELEMENT: &str = "span";
/// Longer paths are not followed, which bounds the nesting of a state.
const MAX_DEPTH: usize = 24;
/// The most literals that one place is made to take.
const MAX_LITERALS: usize = 40;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub(super) struct PlaceId(pub usize);

/// The state itself, whose members are its keys.
pub(super) const STATE: PlaceId = PlaceId(0);

bitflags::bitflags! {
    /// What a template does with a value.
    #[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
    pub(super) struct Uses: u32 {
        /// It reaches the page, a component or a function.
        const SHOWN = 1;
        /// Its truth is tested.
        const TESTED = 1 << 1;
        /// `?.` or `??` allows for its absence.
        const OPTIONAL = 1 << 2;
        /// It is turned into a string.
        const JOINED = 1 << 3;
        const TEXT = 1 << 4;
        const NUMBER = 1 << 5;
        const LIST = 1 << 6;
        /// It has a length, or a method that both strings and arrays have.
        const SEQUENCE = 1 << 7;
        /// `v-for` goes over it.
        const LOOPED = 1 << 8;
        /// Its keys are listed.
        const DICTIONARY = 1 << 9;
        const OBJECT = 1 << 10;
        const FUNCTION = 1 << 11;
        const KEY = 1 << 12;
        const STYLE = 1 << 13;
        /// It is the `is` of a dynamic component.
        const TAG = 1 << 14;
        /// That component's slots take props, so it cannot be an element.
        const SCOPED_TAG = 1 << 15;
        const TELEPORT_TARGET = 1 << 16;
        const INPUT_TYPE = 1 << 17;
        /// It is given to `JSON.parse`.
        const JSON = 1 << 18;
        /// Its length is compared with a number that a usual list does not pass.
        const LONG = 1 << 19;
        /// Its type is tested, so it may have several.
        const MIXED = 1 << 20;
        /// It is called with a row first.
        const TAKES_ROW = 1 << 21;
        /// A slot of a component that has listeners reads it.
        const CAPTURED = 1 << 22;
        /// A copy, a list or a `v-memo` that is under check reads it.
        const FOLLOWED = 1 << 23;
    }
}

/// A value that a place is compared with, and so should sometimes take.
#[derive(Clone, Debug, PartialEq)]
pub(super) enum Sample {
    Literal(Json),
    Undefined,
    /// The value of another place.
    Of(PlaceId),
    /// These as one text, as in a template literal.
    Joined(Vec<Sample>),
}

impl Sample {
    /// Calls `visit` with each place whose value it copies.
    pub fn for_each_place(&self, visit: &mut impl FnMut(PlaceId)) {
        match self {
            Self::Of(place) => visit(*place),
            Self::Joined(parts) => parts.iter().for_each(|part| part.for_each_place(visit)),
            Self::Literal(_) | Self::Undefined => {}
        }
    }
}

#[derive(Default)]
pub(super) struct Place<'p> {
    /// The last name in its path.
    pub name: &'p str,
    pub parent: Option<PlaceId>,
    depth: usize,
    /// How many lists or tables lie around it.
    pub row_depth: usize,
    pub is_in_result: bool,
    /// Whether it lies in a constant, and so stays as it is at the mount.
    pub is_fixed: bool,
    pub members: Vec<PlaceId>,
    /// What a loop or a computed key finds in it.
    pub item: Option<PlaceId>,
    /// Whether a computed key is used on it.
    pub is_indexed: bool,
    /// What a call of it returns.
    pub result: Option<PlaceId>,
    /// The methods of strings and arrays that are called on it. An object has to supply them.
    pub methods: Vec<&'p str>,
    pub uses: Uses,
    /// The regions that read it.
    pub regions: Vec<usize>,
    pub samples: Vec<Sample>,
    /// What it is searched for, with `includes` and its like.
    pub sought: Vec<Sample>,
    /// The containers in which it is used as a computed key.
    pub indexes: Vec<PlaceId>,
}

pub(super) struct Places<'p> {
    all: Vec<Place<'p>>,
    by_name: FxHashMap<(PlaceId, &'p str), PlaceId>,
}

impl<'p> std::ops::Index<PlaceId> for Places<'p> {
    type Output = Place<'p>;

    fn index(&self, id: PlaceId) -> &Place<'p> {
        &self.all[id.0]
    }
}

impl std::ops::IndexMut<PlaceId> for Places<'_> {
    fn index_mut(&mut self, id: PlaceId) -> &mut Self::Output {
        &mut self.all[id.0]
    }
}

impl<'p> Places<'p> {
    pub fn new() -> Self {
        Self { all: vec![Place::default()], by_name: FxHashMap::default() }
    }

    pub fn ids(&self) -> impl ExactSizeIterator<Item = PlaceId> + use<> {
        (0..self.all.len()).map(PlaceId)
    }

    pub fn find(&self, parent: PlaceId, name: &str) -> Option<PlaceId> {
        let by_name: &FxHashMap<(PlaceId, &str), PlaceId> = &self.by_name;
        by_name.get(&(parent, name)).copied()
    }

    pub fn member(&mut self, parent: PlaceId, name: &'p str) -> Option<PlaceId> {
        self.find(parent, name).or_else(|| {
            let id = self.add(parent, |place| place.name = name)?;
            self[parent].members.push(id);
            self.by_name.insert((parent, name), id);
            Some(id)
        })
    }

    /// A key of the state.
    pub fn key(&mut self, name: &'p str) -> PlaceId {
        self.member(STATE, name).expect("the state itself is not deep")
    }

    pub fn item(&mut self, parent: PlaceId) -> Option<PlaceId> {
        self[parent].item =
            self[parent].item.or_else(|| self.add(parent, |place| place.row_depth += 1));
        self[parent].item
    }

    pub fn result(&mut self, parent: PlaceId) -> Option<PlaceId> {
        self[parent].uses |= Uses::FUNCTION;
        self[parent].result =
            self[parent].result.or_else(|| self.add(parent, |place| place.is_in_result = true));
        self[parent].result
    }

    fn add(&mut self, parent: PlaceId, adjust: impl FnOnce(&mut Place<'p>)) -> Option<PlaceId> {
        let &Place { name, depth, row_depth, is_in_result, .. } = &self[parent];
        let mut place = Place {
            name,
            parent: Some(parent),
            depth: depth + 1,
            row_depth,
            is_in_result,
            ..Place::default()
        };
        adjust(&mut place);
        (depth < MAX_DEPTH).then(|| {
            self.all.push(place);
            PlaceId(self.all.len() - 1)
        })
    }

    /// Gives one more member to each object that is passed on whole, so that it can change and nothing else does.
    pub fn add_details(&mut self) {
        for id in self.ids() {
            let place = &self[id];
            let is_record = place.members.iter().any(|&member| self[member].name != SPREAD)
                || (place.is_indexed
                    && !place.uses.intersects(Uses::LIST | Uses::SEQUENCE | Uses::TEXT));
            let is_plain = id != STATE
                && ![GIVEN_SLOTS, GIVEN_ATTRS].contains(&place.name)
                && !place.uses.intersects(Uses::LOOPED | Uses::DICTIONARY | Uses::FUNCTION);
            if is_record && is_plain && place.uses.contains(Uses::SHOWN) {
                self.member(id, DETAIL);
                self[id].members.rotate_right(1);
            }
        }
    }

    /// Whether it is a function that gives the key of a row. Such a one reads nothing but the row's `id`.
    pub fn is_key_function(&self, id: PlaceId) -> bool {
        self[id].uses.contains(Uses::TAKES_ROW)
            && self[id].result.is_some_and(|result| self[result].uses.contains(Uses::KEY))
    }

    /// Whether a change of it replaces a vnode, as one of its key or its tag does.
    pub fn replaces(&self, id: PlaceId) -> bool {
        self[id].uses.intersects(Uses::KEY | Uses::TAG) || self.is_key_function(id)
    }

    /// The places around `id`, from its parent out to a key of the state.
    pub fn ancestors(&self, id: PlaceId) -> impl Iterator<Item = PlaceId> {
        std::iter::successors(self[id].parent, |&id| self[id].parent).take_while(|&id| id != STATE)
    }

    /// The key of the state that holds `id`.
    pub fn key_of(&self, id: PlaceId) -> PlaceId {
        self.ancestors(id).last().unwrap_or(id)
    }

    /// Whether the template reaches it through a loop's variable or a slot's props.
    pub fn is_in_variable(&self, id: PlaceId) -> bool {
        self[id].row_depth > 0 || self[self.key_of(id)].name.starts_with(SLOT_PROPS)
    }

    /// Whether it says that the parent gives a certain slot.
    pub fn is_slot(&self, id: PlaceId) -> bool {
        self[id].parent.is_some_and(|parent| {
            self[parent].parent == Some(STATE) && self[parent].name == GIVEN_SLOTS
        })
    }
}

/// The key that holds what a stand-in emits with an event of this type.
pub(crate) fn payload_key(stand_in: &str, event: &str) -> String {
    format!("{PAYLOAD}:{stand_in}.{event}")
}

/// A JSON number, written without a fraction where it has none.
pub(super) fn number(value: f64) -> Json {
    if value as i64 as f64 == value { (value as i64).into() } else { value.into() }
}

/// The two components that the place of a dynamic component switches between.
pub(super) fn dynamic_component_names(place: PlaceId) -> [String; 2] {
    ['A', 'B'].map(|letter| format!("Dynamic{}{letter}", place.0))
}

/// The one name for all spellings of a component's tag.
pub(crate) fn component_name(tag: &str) -> String {
    capitalize(&camelize(tag))
}

pub(super) fn add_sample(samples: &mut Vec<Sample>, sample: Sample) {
    if samples.len() < MAX_LITERALS && !samples.contains(&sample) {
        samples.push(sample);
    }
}
