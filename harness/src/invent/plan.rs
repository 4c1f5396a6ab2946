//! Decides which variants to show, and in which order.

use std::collections::{BTreeMap, VecDeque};

use rustc_hash::{FxHashMap, FxHashSet};

use super::condition::{Domains, narrow};
use super::infer::Usage;
use super::place::{PlaceId, Places, Uses};
use super::variants::{Choices, Variant, Variants};

/// A longer run of steps is split, so that its memory can be reused and a finding does not hide later ones.
const EPISODE_STEPS: usize = 40;
/// Steps times bytes of template. Past this, several changes share a step, so that time grows only with the size.
const BUDGET: usize = 40_000_000;
const MIN_STEPS: usize = 200;
/// The most conditions by which one guard is left.
const MAX_EXITS: usize = 8;
/// The most settings in which the whole template is unmounted.
const MAX_UNMOUNTS: usize = 64;
/// How far an object is searched for a part to vary.
const MAX_PARTS: usize = 32;
const RANDOM_EPISODES: usize = 2;
const RANDOM_STEPS: usize = 12;

/// Places, each with the number of its new variant.
type Changes = Vec<(PlaceId, u8)>;

/// The steps of one scenario. Before the first, each place has its usual variant.
pub(super) struct Episode {
    pub steps: Vec<Changes>,
    /// Whether the parent's slots come and go. Otherwise they are stable, and their content is patched by its hints.
    pub slots_vary: bool,
    /// Whether the parent unmounts the template at the end.
    pub unmounts: bool,
}

pub(super) fn episodes(
    usage: &Usage<'_>,
    variants: &Variants,
    template_size: usize,
    seed: u64,
) -> Vec<Episode> {
    let places = &usage.places;
    let has_slots = places.ids().any(|place| places.is_slot(place));
    let (mut episodes, settings) = tour_episodes(usage, variants, template_size, false);
    if has_slots {
        episodes.extend(tour_episodes(usage, variants, template_size, true).0);
    }
    episodes.extend(settings.into_iter().take(MAX_UNMOUNTS).map(|setting| Episode {
        steps: vec![setting],
        slots_vary: false,
        unmounts: true,
    }));
    let varying: Vec<_> = places.ids().filter(|&place| variants.of(place).len() > 1).collect();
    let mut random = fastrand::Rng::with_seed(seed);
    for round in (0..RANDOM_EPISODES).filter(|_| !varying.is_empty()) {
        let slots_vary = has_slots && round % 2 == 1;
        let steps = (0..RANDOM_STEPS).map(|step| {
            let free =
                varying.iter().filter(|&&place| slots_vary || step == 0 || !places.is_slot(place));
            random_changes(free.copied(), variants, &mut random)
        });
        episodes.push(Episode { steps: steps.collect(), slots_vary, unmounts: false });
    }
    episodes
}

/// The episodes of one [`tour`], and the settings that it comes by.
pub(super) fn tour_episodes(
    usage: &Usage<'_>,
    variants: &Variants,
    template_size: usize,
    slots_vary: bool,
) -> (Vec<Episode>, Vec<Changes>) {
    let Walk { steps, settings, .. } = tour(usage, variants, slots_vary);
    let most_steps = (BUDGET / template_size.max(1)).max(MIN_STEPS);
    let merged = steps.chunks(steps.len().div_ceil(most_steps)).map(<[Changes]>::concat);
    (split(merged, &usage.places, slots_vary), settings)
}

/// Changes about a third of the places at once, as one action in an app may.
fn random_changes(
    places: impl Iterator<Item = PlaceId>,
    variants: &Variants,
    random: &mut fastrand::Rng,
) -> Changes {
    let change =
        |place| (random.u8(..3) == 0).then(|| (place, random.u8(..variants.of(place).len() as u8)));
    places.filter_map(change).collect()
}

/// Visits each guard, and there takes each place that is read through its variants, alone.
fn tour(usage: &Usage<'_>, variants: &Variants, slots_vary: bool) -> Walk {
    let mut walk =
        Walk { steps: vec![Changes::new()], current: Changes::new(), settings: Vec::new() };
    let mut tried = FxHashMap::<Changes, FxHashSet<(PlaceId, u8)>>::default();
    let is_varied = |place: PlaceId| usage.places.is_slot(place) == slots_vary;
    // The guards around the current one, each with its domains.
    let mut open: Vec<(usize, Domains)> = Vec::new();
    for (index, guard) in usage.guards.iter().enumerate() {
        while open.pop_if(|(open, _)| Some(*open) != guard.parent).is_some() {}
        let outer = open.last().map(|(_, domains)| domains);
        let meeting = |condition| {
            let enclosing = open.iter().map(|&(open, _)| &usage.guards[open].condition);
            narrow(outer.unwrap_or(&Domains::new()), enclosing, condition, &usage.places, variants)
        };
        let domains = meeting(&guard.condition);
        let inside = setting(&domains);

        let is_new = !tried.contains_key(&inside);
        walk.settings.extend(is_new.then(|| inside.clone()));
        let tried = tried.entry(inside.clone()).or_default();
        let mut visits = Vec::new();
        let reads = guard
            .reads
            .iter()
            .flat_map(|&place| [Some(place), part_to_vary(place, &usage.places, variants)]);
        for place in reads.flatten().filter(|&place| is_varied(place)) {
            let choices = domains.get(&place).copied().unwrap_or_else(|| variants.all(place));
            let others = (0..Choices::BITS as u8)
                .filter(|&variant| variant != first(choices) && choices >> variant & 1 == 1);
            visit(
                place,
                others.filter(|&variant| tried.insert((place, variant))),
                first(choices),
                &mut visits,
            );
        }
        // Leaving by each condition in turn pairs this branch with the others of its chain.
        for &(place, home) in
            inside.iter().rev().take(MAX_EXITS).filter(|&&(place, _)| is_varied(place))
        {
            visit(
                place,
                [0].into_iter().filter(|&usual| tried.insert((place, usual))),
                home,
                &mut visits,
            );
        }
        if !visits.is_empty() || (is_new && !slots_vary) {
            // What an update mounts is often patched by other paths than what was there from the start.
            let outside = setting(&meeting(&guard.condition.clone().not()));
            if slots_vary || differences(&outside, &inside).all(|(place, _)| is_varied(place)) {
                walk.go_to(outside);
            }
            walk.go_to(inside);
            walk.steps.extend(visits);
        }
        open.push((index, domains));
    }
    walk
}

/// Something inside an object that is passed on whole, so that the object can change.
fn part_to_vary(object: PlaceId, places: &Places<'_>, variants: &Variants) -> Option<PlaceId> {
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
    parts.skip(1).take(MAX_PARTS).find(|&place| is_free(place))
}

struct Walk {
    steps: Vec<Changes>,
    /// The places that are not as usual.
    current: Changes,
    /// Each setting that brings a guard on screen, once.
    settings: Vec<Changes>,
}

impl Walk {
    fn go_to(&mut self, setting: Changes) {
        if self.current != setting {
            self.steps.push(differences(&self.current, &setting).collect());
            self.current = setting;
        }
    }
}

/// The places that cannot be as usual within `domains`, in order.
fn setting(domains: &Domains) -> Changes {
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

fn visit(place: PlaceId, variants: impl Iterator<Item = u8>, home: u8, steps: &mut Vec<Changes>) {
    let before = steps.len();
    steps.extend(variants.map(|variant| vec![(place, variant)]));
    if steps.len() > before {
        steps.push(vec![(place, home)]);
    }
}

fn first(choices: Choices) -> u8 {
    choices.trailing_zeros() as u8
}

/// Cuts a tour into episodes. Stable slots cannot change, so other slots need another episode.
fn split(
    tour: impl Iterator<Item = Changes>,
    places: &Places<'_>,
    slots_vary: bool,
) -> Vec<Episode> {
    let mut episodes: Vec<Episode> = Vec::new();
    let mut unusual = BTreeMap::new();
    for changes in tour {
        let needs_other_parent =
            !slots_vary && changes.iter().any(|&(place, _)| places.is_slot(place));
        if !needs_other_parent
            && episodes.last().is_some_and(|episode| episode.steps.len() >= EPISODE_STEPS)
        {
            episodes.push(Episode {
                steps: vec![Vec::from_iter(unusual.clone())],
                slots_vary,
                unmounts: false,
            });
        }
        for &(place, variant) in &changes {
            if variant == 0 {
                unusual.remove(&place)
            } else {
                unusual.insert(place, variant)
            };
        }
        match episodes.last_mut() {
            Some(episode) if !needs_other_parent => episode.steps.push(changes),
            _ => episodes.push(Episode {
                steps: vec![Vec::from_iter(unusual.clone())],
                slots_vary,
                unmounts: false,
            }),
        }
    }
    episodes
}
