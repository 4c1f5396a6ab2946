//! Writes a choice of variants as a state.

use std::collections::BTreeSet;

use serde_json::{Value as Json, json};

use super::place::{
    GIVEN_ATTRS, GIVEN_SLOTS, PlaceId, Places, STATE, Sample, Uses, dynamic_component_names,
};
use super::variants::{Variant, Variants};
use crate::scenario::State;

/// Lists inside this many others have a single row, so that a state stays small.
const MAX_ROW_DEPTH: usize = 3;

/// The variant that each place has now, and the states that have been written.
pub(super) struct World<'w, 'p> {
    places: &'w Places<'p>,
    variants: &'w Variants,
    chosen: Vec<u8>,
    pub states: Vec<State>,
    /// Whether each object gets an `id`. Equal objects are one, so a script would change them all at once.
    pub has_distinct_objects: bool,
    /// The letter in the `id` of an object that is no row.
    letter: char,
    /// For each key, the state that last assigned it.
    assigned_in: Vec<Option<usize>>,
    /// Each key of which a part may be copied, with the key that holds the copy.
    copies: BTreeSet<(PlaceId, PlaceId)>,
}

/// Which of the many values at one place is being written.
#[derive(Clone, Default)]
struct Row {
    /// The rows and calls around it, such as `2-1`, which make its text distinct.
    label: String,
    number: u32,
    /// Whether it stays as usual, whatever is chosen. Every second row does, so that rows differ.
    is_usual: bool,
    /// Whether it lies in a later row than the first. A key that changed there too would not be distinct.
    is_later: bool,
    is_in_copy: bool,
}

impl Row {
    fn nested(&self, row: u32) -> Self {
        Self {
            label: format!("{}{row}-", self.label),
            number: self.number.saturating_sub(1).saturating_mul(10).saturating_add(row),
            is_usual: self.is_usual || row.is_multiple_of(2),
            is_later: self.is_later || row > 1,
            ..*self
        }
    }

    fn called(&self, is_usual: bool) -> Self {
        Self {
            label: [&self.label, "({args})-"].concat(),
            is_usual: self.is_usual || is_usual,
            ..*self
        }
    }
}

impl<'w, 'p> World<'w, 'p> {
    pub fn new(places: &'w Places<'p>, variants: &'w Variants) -> Self {
        let mut copies = BTreeSet::new();
        for id in places.ids().filter(|&id| !places[id].is_fixed) {
            for sample in places[id].samples.iter().chain(&places[id].sought) {
                sample.for_each_place(&mut |original| {
                    copies.insert((places.key_of(original), places.key_of(id)));
                });
            }
        }
        let count = places.ids().len();
        let (chosen, assigned_in) = (vec![0; count], vec![None; count]);
        Self {
            places,
            variants,
            chosen,
            states: Vec::new(),
            has_distinct_objects: false,
            letter: 'a',
            assigned_in,
            copies,
        }
    }

    /// Makes `changes`, and adds a state with the keys that then differ.
    pub fn advance(&mut self, changes: &[(PlaceId, u8)]) {
        let mut keys = BTreeSet::new();
        if self.states.is_empty() {
            keys.extend(&self.places[STATE].members);
        }
        for &(place, variant) in changes {
            self.chosen[place.0] = variant;
            let key = self.places.key_of(place);
            let copies = self.copies.range((key, STATE)..).take_while(|copy| copy.0 == key);
            keys.extend(copies.map(|copy| copy.1).chain([key]));
        }
        let mut state = State::with_capacity(keys.len());
        for key in keys {
            let value = self.value(key, &Row::default()).unwrap_or_else(undefined);
            let name = self.places[key].name;
            if self.assigned_in[key.0].is_none_or(|step| self.states[step][name] != value) {
                self.assigned_in[key.0] = Some(self.states.len());
                state.insert(name.into(), value);
            }
        }
        self.states.push(state);
    }

    /// What `changes` would make of `key`, if that is anything else. With `replaces`, its objects are others too.
    pub fn other_value(
        &mut self,
        key: PlaceId,
        changes: &[(PlaceId, u8)],
        replaces: bool,
    ) -> Option<Json> {
        let (before, chosen) = (self.value(key, &Row::default()), self.chosen.clone());
        changes.iter().for_each(|&(place, variant)| self.chosen[place.0] = variant);
        self.letter = if replaces { 'b' } else { 'a' };
        let after = self.value(key, &Row::default());
        (self.chosen, self.letter) = (chosen, 'a');
        (after != before).then(|| after.unwrap_or_else(undefined))
    }

    /// The names of the slots that the parent gives now.
    pub fn given_slots(&self) -> Vec<&'p str> {
        let slots = self
            .places
            .find(STATE, GIVEN_SLOTS)
            .into_iter()
            .flat_map(|slots| &self.places[slots].members);
        slots.filter(|slot| self.chosen[slot.0] == 0).map(|&slot| self.places[slot].name).collect()
    }

    /// `None` is `undefined`.
    fn value(&self, id: PlaceId, row: &Row) -> Option<Json> {
        let place = &self.places[id];
        let is_usual = row.is_usual || (row.is_later && place.uses.contains(Uses::KEY));
        let most_rows = if place.row_depth < MAX_ROW_DEPTH { usize::MAX } else { 1 };
        let items = |rows: &'static [u32]| {
            rows.iter().take(most_rows).map(|&number| (number, self.item(id, &row.nested(number))))
        };
        Some(match &self.variants.of(id)[if is_usual { 0 } else { self.chosen[id.0].into() }] {
            Variant::Text(letter) => self.text(id, row, *letter).into(),
            Variant::RowNumber => row.number.max(1).into(),
            Variant::Sample(sample) => return self.sample(sample, 1, id, row),
            Variant::SecondOf(other) => return self.sample(&Sample::Of(*other), 2, id, row),
            Variant::List(rows) => items(rows).map(|(_, item)| item).collect(),
            Variant::ListOf(sample) => self.sample(sample, 1, id, row).into_iter().collect(),
            Variant::Dictionary(rows) => {
                let mut entries = self.members(id, row);
                // A loop must not take the `size` of a Set or a Map for one of its rows.
                if place.item.is_some_and(|item| !self.places[item].members.is_empty())
                    && !place.is_indexed
                    && entries.keys().any(|name| matches!(&**name, "size" | "has" | "get"))
                {
                    entries = hidden(entries);
                }
                entries.extend(items(rows).map(|(number, item)| (format!("key{number}"), item)));
                self.with_fallback(entries, id, row)
            }
            Variant::Object => self.object(id, row),
            Variant::Function { is_second } => self.function(id, row, *is_second),
        })
    }

    fn text(&self, id: PlaceId, row: &Row, letter: char) -> String {
        let name = self.places[id].name;
        let name = name
            .rsplit_once(".vue.")
            .map_or(name, |(_, own)| own)
            .trim_start_matches(|c: char| !c.is_ascii_alphabetic());
        let name = if name.is_empty() { "text" } else { name };
        let mut text = String::with_capacity(name.len() + row.label.len() + 4);
        // The second text starts differently too, for a template that shows only an initial.
        text.push_str(if letter == 'a' { "" } else { "x-" });
        text.extend(name.chars().map(|c| if c.is_ascii_alphanumeric() { c } else { '-' }));
        text.extend(["-", &row.label]);
        if self.has_distinct_objects && name == "id" && row.label.is_empty() {
            text += &format!("{}-", id.0);
        }
        text.push(letter);
        text
    }

    fn item(&self, container: PlaceId, row: &Row) -> Json {
        match self.places[container].item {
            Some(item) => self.value(item, row).unwrap_or_else(undefined),
            None => self.text(container, row, 'a').into(),
        }
    }

    fn sample(&self, sample: &Sample, last_row: u32, id: PlaceId, row: &Row) -> Option<Json> {
        match *sample {
            Sample::Literal(ref value) => Some(value.clone()),
            Sample::Undefined => None,
            Sample::Joined(ref parts) => {
                let text = |part| match self.sample(part, last_row, id, row) {
                    Some(Json::String(text)) => text,
                    other => other.map_or("undefined".into(), |value| value.to_string()),
                };
                Some(String::from_iter(parts.iter().map(text)).into())
            }
            // A copy inside a copy could go on for ever.
            Sample::Of(_) if row.is_in_copy => Some(self.text(id, row, 'a').into()),
            Sample::Of(other) => {
                let depth = self.places[other].row_depth;
                let start = Row { is_in_copy: true, ..Row::default() };
                self.value(
                    other,
                    &(1..=depth).fold(start, |row, level| {
                        row.nested(if level == depth { last_row } else { 1 })
                    }),
                )
            }
        }
    }

    fn members(&self, id: PlaceId, row: &Row) -> State {
        let members = &self.places[id].members;
        let entry =
            |&member| Some((String::from(self.places[member].name), self.value(member, row)?));
        // With room for what the callers add.
        let mut entries = State::with_capacity(members.len() + 2);
        entries.extend(members.iter().filter_map(entry));
        entries
    }

    fn object(&self, id: PlaceId, row: &Row) -> Json {
        let place = &self.places[id];
        let mut entries = self.members(id, row);
        let is_row = place.parent.is_some_and(|parent| self.places[parent].item == Some(id));
        let is_distinct = self.has_distinct_objects
            && !place.uses.contains(Uses::DICTIONARY)
            && place.name != GIVEN_ATTRS;
        if is_row || ((place.members.is_empty() || is_distinct) && place.name != GIVEN_SLOTS) {
            let letter = if row.label.is_empty() { self.letter } else { 'a' };
            entries.entry("id").or_insert_with(|| self.text(id, row, letter).into());
        }
        for &method in
            place.methods.iter().filter(|&&method| !matches!(method, "hasOwnProperty" | "toString"))
        {
            entries.entry(method).or_insert_with(|| json!({ "$function": method }));
        }
        if place.uses.contains(Uses::TAG) {
            let [name, _] = dynamic_component_names(id);
            entries.insert("$component".into(), name.into());
        }
        if place.uses.contains(Uses::JOINED) {
            entries.insert(
                "toString".into(),
                json!({ "$function": "toString", "returns": [self.text(id, row, 'a')] }),
            );
        }
        if place.uses.contains(Uses::SEQUENCE) {
            entries.insert("length".into(), 1.into());
        }
        self.with_fallback(entries, id, row)
    }

    /// Lets an object answer for any key, if the template computes one.
    fn with_fallback(&self, mut entries: State, id: PlaceId, row: &Row) -> Json {
        if self.places[id].item.is_some() && self.places[id].is_indexed {
            let answer = self.item(id, &row.called(false));
            entries.insert(
                "$else".into(),
                json!({ "$function": self.places[id].name, "returns": [answer] }),
            );
        }
        entries.into()
    }

    fn function(&self, id: PlaceId, row: &Row, is_second: bool) -> Json {
        let place = &self.places[id];
        let mut entries = self.members(id, row);
        // Those keys mean something else beside `$function`, and JavaScript's functions have a fixed `name`.
        entries.retain(|key, _| !matches!(key.as_str(), "returns" | "name"));
        let name = if row.label.is_empty() && !is_second {
            place.name.into()
        } else {
            self.text(id, row, if is_second { 'b' } else { 'a' })
        };
        entries.insert("$function".into(), name.into());
        if self.places.is_key_function(id) {
            entries.insert("$by".into(), "id".into());
        }
        if let Some(result) = place.result {
            let results = [false, true].into_iter().take(1 + usize::from(is_second));
            entries.insert(
                "returns".into(),
                results
                    .map(|is_usual| {
                        self.value(result, &row.called(is_usual)).unwrap_or_else(undefined)
                    })
                    .collect(),
            );
        }
        entries.into()
    }
}

/// The entries of an object that has these members, and does not list them.
fn hidden(members: State) -> State {
    let giving = |value| json!({ "$function": "get", "returns": [value] });
    let mut fallback = giving(undefined());
    fallback["$for"] = members.into_iter().map(|(name, value)| (name, giving(value))).collect();
    State::from_iter([("$else".into(), fallback)])
}

fn undefined() -> Json {
    json!({ "$undefined": true })
}
