//! Visits each guard, and there takes each place that is read through its variants, alone.

use std::collections::VecDeque;

use rustc_hash::{FxHashMap, FxHashSet};

use super::condition::{Domains, Guard, narrow};
use super::infer::Usage;
use super::place::{DETAIL, PlaceId, Places, SLOT_TEXT, Uses};
use super::variants::{Choices, Variant, Variants};

/// The most conditions by which one guard is left.
const MAX_EXITS: usize = 8;
/// How far an object is searched for a part to vary.
const MAX_PARTS: usize = 32;

/// Places, each with the number of its new variant.
pub(super) type Changes = Vec<(PlaceId, u8)>;

/// What a tour changes.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Purpose {
    /// Each binding, where the template reads it.
    Everyday,
    /// Those, and again wherever Vue takes another path to them.
    Bindings,
    /// The parent's slots, and the variables that a slot captures.
    Surroundings,
}

impl Purpose {
    pub fn varies(self, id: PlaceId, places: &Places<'_>) -> bool {
        let place = &places[id];
        match self {
            _ if place.is_fixed => false,
            // An app does not replace its functions, and the keys of a child are not the subject's to change.
            Self::Everyday if place.is_in_result || place.uses.contains(Uses::FUNCTION) => false,
            Self::Everyday => {
                !places.is_slot(id) && !places[places.key_of(id)].name.contains(['$', '.'])
            }
            Self::Bindings => !places.is_slot(id),
            Self::Surroundings => {
                places.is_slot(id)
                    || place.name == SLOT_TEXT
                    || (place.uses.contains(Uses::CAPTURED) && places.is_in_variable(id))
            }
        }
    }
}

pub(super) struct Tour {
    pub steps: Vec<Changes>,
    /// Each setting that brings a guard on screen, once.
    pub settings: Vec<Changes>,
    /// The places that are not as usual.
    current: Changes,
}

/// One place's way through some variants and back.
type Visit = Changes;

impl Tour {
    /// `at_once` is how many places change in one step.
    pub fn new(usage: &Usage<'_>, variants: &Variants, purpose: Purpose, at_once: usize) -> Self {
        let mut tour =
            Self { steps: vec![Changes::new()], current: Changes::new(), settings: Vec::new() };
        let places = &usage.places;
        let mut tried = FxHashMap::<Changes, Tried>::default();
        // The guards around the current one, each with its domains.
        let mut open: Vec<(usize, Domains)> = Vec::new();
        for (index, guard) in usage.guards.iter().enumerate() {
            if guard.is_repeat && purpose == Purpose::Everyday {
                continue;
            }
            while open.pop_if(|(open, _)| Some(*open) != guard.parent).is_some() {}
            let outer = open.last().map(|(_, domains)| domains);
            let meeting = |condition| {
                let enclosing = open.iter().map(|&(open, _)| &usage.guards[open].condition);
                narrow(outer.unwrap_or(&Domains::new()), enclosing, condition, places, variants)
            };
            let domains = meeting(&guard.condition);
            if guard.is_in_child && purpose == Purpose::Everyday {
                open.push((index, domains));
                continue;
            }
            let inside = setting(&domains);
            let is_new = !tried.contains_key(&inside);
            let tried = tried.entry(inside.clone()).or_default();
            let mut stop = Stop { places, variants, purpose, domains: &domains, tried };
            let visits = stop.visits(guard, &inside);
            if guard.is_repeat {
                tour.stop_at(inside, &visits, usize::MAX);
                continue;
            }
            tour.settings.extend(is_new.then(|| inside.clone()));
            if !visits.is_empty() || (is_new && purpose != Purpose::Surroundings) {
                // What an update mounts is often patched by other paths than what was there from the start.
                let outside = setting(&meeting(&guard.condition.clone().not()));
                let can_change = |place: PlaceId| {
                    !places[place].is_fixed
                        && (purpose == Purpose::Surroundings || !places.is_slot(place))
                };
                if differences(&outside, &inside).all(|(place, _)| can_change(place)) {
                    tour.go_to(outside);
                }
                tour.go_to(inside.clone());
                tour.stop_at(inside, &visits, at_once);
            }
            open.push((index, domains));
        }
        tour
    }

    fn go_to(&mut self, setting: Changes) {
        if self.current != setting {
            self.steps.push(differences(&self.current, &setting).collect());
            self.current = setting;
        }
    }

    fn stop_at(&mut self, setting: Changes, visits: &[Visit], at_once: usize) {
        for group in visits.chunks(at_once) {
            self.go_to(setting.clone());
            let length = group.iter().map(Vec::len).max().unwrap_or(0);
            let step = |step| group.iter().filter_map(|visit| visit.get(step).copied()).collect();
            self.steps.extend((0..length).map(step));
        }
    }
}

/// The changes that have been made in one setting.
type Tried = FxHashSet<(PlaceId, u8)>;

/// A tour's stay inside one guard.
struct Stop<'s, 'p> {
    places: &'s Places<'p>,
    variants: &'s Variants,
    purpose: Purpose,
    domains: &'s Domains,
    tried: &'s mut Tried,
}

impl Stop<'_, '_> {
    fn visits(&mut self, guard: &Guard, setting: &Changes) -> Vec<Visit> {
        let Self { places, variants, purpose, .. } = *self;
        let reads = guard
            .reads
            .iter()
            .flat_map(|&it| [Some(it), part_to_vary(it, places, variants, purpose)]);
        let reads = reads.flatten().filter(|&place| purpose.varies(place, places));
        if guard.is_repeat {
            // A change of these would replace the element, and hide the others.
            let replaces = |place: PlaceId| {
                places[place].uses.intersects(Uses::KEY | Uses::TAG)
                    || places.is_key_function(place)
            };
            return reads.filter(|&it| !replaces(it)).filter_map(|it| self.within(it, 1)).collect();
        }
        let mut visits: Vec<_> = reads.filter_map(|place| self.within(place, usize::MAX)).collect();
        // The rows move once while they show this branch.
        visits.extend(
            guard
                .list
                .filter(|_| purpose == Purpose::Bindings)
                .and_then(|list| self.within(list, 1)),
        );
        // Leaving by each condition in turn pairs this branch with the others of its chain.
        let exits = setting.iter().rev().take(MAX_EXITS).filter(|it| purpose.varies(it.0, places));
        visits.extend(exits.filter_map(|&(place, home)| self.visit(place, [0].into_iter(), home)));
        visits
    }

    /// Through the `most` first variants that keep the guard on screen.
    fn within(&mut self, place: PlaceId, most: usize) -> Option<Visit> {
        let choices = self.domains.get(&place).copied().unwrap_or_else(|| self.variants.all(place));
        let others = (first(choices) + 1..Choices::BITS as u8).filter(|it| choices >> it & 1 == 1);
        self.visit(place, others.take(most), first(choices))
    }

    fn visit(
        &mut self,
        place: PlaceId,
        variants: impl Iterator<Item = u8>,
        home: u8,
    ) -> Option<Visit> {
        let changes = variants.map(|variant| (place, variant));
        let mut visit: Visit = changes.filter(|&change| self.tried.insert(change)).collect();
        (!visit.is_empty()).then(|| {
            visit.push((place, home));
            visit
        })
    }
}

/// Something inside an object that is passed on whole, so that the object can change.
fn part_to_vary(
    object: PlaceId,
    places: &Places<'_>,
    variants: &Variants,
    purpose: Purpose,
) -> Option<PlaceId> {
    if !places[object].uses.contains(Uses::SHOWN) || variants.of(object)[0] != Variant::Object {
        return None;
    }
    let mut pending = VecDeque::from([object]);
    let parts = std::iter::from_fn(|| {
        pending.pop_front().inspect(|&place| {
            pending.extend(places[place].members.iter().take(MAX_PARTS).chain(&places[place].item))
        })
    });
    let is_free =
        |place: PlaceId| variants.of(place).len() > 1 && !places[place].uses.contains(Uses::KEY);
    let free = parts.skip(1).take(MAX_PARTS).filter(|&place| is_free(place));
    // Advice quotes the change, so it had better be one that the author knows.
    free.min_by_key(|&place| purpose == Purpose::Everyday && places[place].name == DETAIL)
}

/// The places that cannot be as usual within `domains`, in order.
pub(super) fn setting(domains: &Domains) -> Changes {
    domains
        .iter()
        .map(|(&place, &choices)| (place, first(choices)))
        .filter(|&(_, variant)| variant != 0)
        .collect()
}

/// The changes that lead from one setting to another.
fn differences(from: &Changes, to: &Changes) -> impl Iterator<Item = (PlaceId, u8)> {
    let left = from
        .iter()
        .filter(|change| to.binary_search(change).is_err())
        .map(|&(place, _)| (place, 0));
    left.chain(to.iter().filter(|change| from.binary_search(change).is_err()).copied())
}

fn first(choices: Choices) -> u8 {
    choices.trailing_zeros() as u8
}
