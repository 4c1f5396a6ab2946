//! Names, members and items: which place each stands for.

use blocktree_runtime::PROPS_PREFIX;

use super::Walker;
use super::flow::{Flow, Source, either, literal, places_of};
use crate::invent::place::{GIVEN_ATTRS, GIVEN_SLOTS, STATE, Uses};
use crate::scenario::STEP;

impl<'p> Walker<'p> {
    pub(super) fn context(&mut self, name: &'p str) -> Flow<'p> {
        if let Some(own) = self.own_name(name) {
            return own.flow;
        }
        let (member, name) = (self.member_here(), name.trim_start_matches(PROPS_PREFIX));
        let key = match name {
            "$emit" => return vec![Source::Emit(self.scope)],
            STEP if member.program.setup.is_some() => return vec![Source::Derived],
            "$slots" => GIVEN_SLOTS,
            "$attrs" => GIVEN_ATTRS,
            "$props" => return vec![Source::Props(self.scope)],
            "$parent" | "$root" => {
                self.usage.needs_parent = true;
                return vec![Source::Place(STATE)];
            }
            _ if blocktree_runtime::is_public_property(name) => return Flow::new(),
            _ if self.scope > 0 => {
                let key =
                    self.usage.places.key(self.arena.alloc_str(&[member.name, name].join(".")));
                return self.read(Some(key)).into_iter().collect();
            }
            _ => {
                self.usage.props.extend(member.has_prop(name).then_some(name));
                name
            }
        };
        let place = self.usage.places.key(key);
        self.usage.places[place].uses |= if key == name { Uses::empty() } else { Uses::OBJECT };
        self.read(Some(place)).into_iter().collect()
    }

    pub(super) fn member(&mut self, object: &Flow<'p>, name: &'p str) -> Flow<'p> {
        object.iter().fold(Flow::new(), |all, source| {
            let found = match *source {
                Source::Place(STATE) => self.context(name),
                Source::Props(scope) => {
                    let is_known = scope > 0 || !self.members[0].props.is_empty();
                    self.usage.props.extend((!is_known).then_some(name));
                    let name = self.arena.alloc_str(&[PROPS_PREFIX, name].concat());
                    self.in_scope(scope, |this| this.context(name))
                }
                Source::Derived => vec![Source::Derived],
                // A slot is a real function, so nothing in it is invented.
                Source::Place(place) if self.usage.places.is_slot(place) => Flow::new(),
                Source::Place(place) if name == "length" => {
                    self.usage.places[place].uses |= Uses::SEQUENCE;
                    vec![Source::Length(place)]
                }
                Source::Place(place) => {
                    let member = self.usage.places.member(place, name);
                    self.read(member).into_iter().collect()
                }
                Source::Record(ref fields) => fields
                    .iter()
                    .find(|field| field.0 == name)
                    .map(|field| field.1.clone())
                    .unwrap_or_default(),
                _ => Flow::new(),
            };
            either(all, found)
        })
    }

    /// `object[key]`.
    pub(super) fn lookup(&mut self, object: &Flow<'p>, key: &Flow<'p>) -> Flow<'p> {
        for source in object {
            match source {
                Source::Place(container) if self.usage.places[*container].name == GIVEN_SLOTS => {
                    return self.any_slot(key);
                }
                Source::Place(container) => {
                    self.usage.places[*container].is_indexed = true;
                    places_of(key).for_each(|key| self.usage.places[key].indexes.push(*container));
                }
                Source::Record(fields) => {
                    fields.iter().for_each(|(name, _)| drop(self.equality(key, &literal(*name))))
                }
                Source::List(_) => self.note(key, Uses::NUMBER),
                _ => {}
            }
        }
        self.items(object)
    }

    pub(super) fn items(&mut self, container: &Flow<'p>) -> Flow<'p> {
        container.iter().fold(Flow::new(), |all, source| match source {
            Source::Place(place)
                if *place != STATE && self.usage.places[*place].name != GIVEN_SLOTS =>
            {
                let item = self.usage.places.item(*place);
                either(all, self.read(item).into_iter().collect())
            }
            Source::List(items) => either(all, Flow::clone(items)),
            Source::Record(fields) => {
                fields.iter().fold(all, |all, (_, field)| either(all, field.clone()))
            }
            Source::Derived => either(all, vec![Source::Derived]),
            _ => all,
        })
    }
}
