//! First states for an app that then runs by itself, and the changes that can reach it from outside.

use std::collections::BTreeSet;

use serde_json::Value as Json;

use super::Invention;
use super::condition::{Domains, narrow};
use super::place::{PAYLOAD, PlaceId, STATE, Uses};
use super::tour::{Changes, chosen, setting};
use super::values::World;
use super::variants::{ROWS, Variant};
use crate::Scenario;

const MAX_STARTS: usize = 3;

/// An app with one state.
pub(crate) struct Start {
    pub scenario: Scenario,
    /// Other values for the keys whose change the subject may miss.
    pub changes: Vec<(String, Json)>,
    /// A second value for what each event of a stand-in carries.
    pub payloads: Vec<(String, Json)>,
}

impl Invention<'_> {
    /// Between them, they show the parts of the subject that may go stale.
    pub fn starts(&self) -> impl Iterator<Item = Start> {
        let guards = &self.usage.guards;
        let mut settings = Vec::<Changes>::new();
        for wanted in guards.iter().rev().filter(|guard| guard.is_wanted) {
            let around = std::iter::successors(Some(wanted), |guard| Some(&guards[guard.parent?]));
            let around = Vec::from_iter(around.map(|guard| &guard.condition));
            let domains = (0..around.len()).rev().fold(Domains::new(), |domains, at| {
                let enclosing = around[at + 1..].iter().copied();
                narrow(&domains, enclosing, around[at], &self.usage.places, &self.variants)
            });
            let is_met = |setting: &Changes| {
                domains.iter().all(|(&place, choices)| choices >> chosen(setting, place) & 1 == 1)
            };
            if !settings.iter().any(is_met) {
                settings.push(setting(&domains));
            }
            if settings.len() == MAX_STARTS {
                break;
            }
        }
        settings.into_iter().map(|setting| self.start(&setting))
    }

    /// In each of these, one value is false that a copy or a list tests.
    pub fn spare_starts(&self) -> impl Iterator<Item = Start> {
        let places = &self.usage.places;
        let tested =
            places.ids().filter(|&it| places[it].uses.contains(Uses::FOLLOWED | Uses::TESTED));
        let falsy = |place| {
            Some((place, self.variants.of(place).iter().position(|it| !it.is_truthy())? as u8))
        };
        tested.filter_map(falsy).take(MAX_STARTS).map(|change| self.start(&vec![change]))
    }

    /// Whether a fault at this offset of the subject's template would rest on invented values.
    pub fn is_assumed(&self, offset: u32) -> bool {
        self.usage.assumed.get(&offset) != Some(&false)
    }

    fn start(&self, setting: &Changes) -> Start {
        let places = &self.usage.places;
        let mut world = World::new(places, &self.variants);
        world.has_distinct_objects = true;
        world.advance(setting);
        let is_free = |place: &PlaceId| {
            places[*place].row_depth == 0
                && !places[*place].is_in_result
                && !places[*place].is_fixed
        };
        let followed = places.ids().filter(|&it| places[it].uses.contains(Uses::FOLLOWED));
        let followed = BTreeSet::from_iter(followed.filter(is_free));
        let is_payload = |key: &PlaceId| places[*key].name.starts_with(PAYLOAD);
        // A record is replaced whole, so that a key which is taken from it changes too.
        // A flag changes apart from that, since it may well unmount the subject.
        let mut other = |(key, flips): (PlaceId, bool)| {
            let changes =
                places.ids().filter(is_free).filter(|&it| it != STATE && places.key_of(it) == key);
            let changes = changes.filter(|place| match self.variants.of(*place) {
                _ if setting.iter().any(|it| it.0 == *place) => false,
                [Variant::Text(_) | Variant::RowNumber, _, ..] => !flips,
                [Variant::Function { .. } | Variant::Object, ..] | [_] => false,
                [Variant::List(_) | Variant::Dictionary(_), ..] => {
                    !flips && (*place == key || followed.contains(place))
                }
                _ => {
                    if is_payload(&key) {
                        *place == key
                    } else {
                        flips && followed.contains(place)
                    }
                }
            });
            // This variant of a list has both another order and another length.
            let other =
                |place| self.variants.of(place).iter().position(|it| *it == Variant::List(ROWS[2]));
            let changes = changes.map(|place| (place, other(place).unwrap_or(1) as u8));
            let value = world.other_value(
                key,
                &Vec::from_iter(changes),
                !flips && !places[key].uses.contains(Uses::FUNCTION),
            )?;
            Some((places[key].name.to_owned(), value))
        };

        let keys = BTreeSet::from_iter(followed.iter().map(|&place| places.key_of(place)));
        let is_input = |key: &PlaceId| !places[*key].name.contains('$');
        let changes = keys
            .into_iter()
            .filter(is_input)
            .flat_map(|key| [(key, false), (key, true)])
            .filter_map(&mut other)
            .collect();
        let payloads = places[STATE]
            .members
            .iter()
            .copied()
            .filter(is_payload)
            .map(|key| (key, false))
            .filter_map(other)
            .collect();
        let surroundings = self.surroundings.scenario(Some(&world.given_slots()), false);
        Start {
            scenario: Scenario { states: world.states, strict: true, ..surroundings },
            changes,
            payloads,
        }
    }
}
