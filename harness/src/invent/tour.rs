//! Visits each guard, and there takes each place that is read through its variants. Those that cannot hide
//! each other share their steps, so that their number follows the depth of a template and not its size.

use std::cmp::Reverse;
use std::collections::{BTreeMap, BTreeSet, VecDeque};

use rustc_hash::{FxHashMap, FxHashSet};

use super::condition::{Condition, Domains, narrow};
use super::infer::Usage;
use super::place::{DETAIL, PlaceId, Places, SLOT_TEXT, Uses};
use super::regions::{Claimed, RegionKind, claims};
use super::variants::{Choices, Variant, Variants};

/// The most conditions by which one guard is left.
const MAX_EXITS: usize = 8;
/// In a longer chain, only the branches with a key are paired with all the others.
const MAX_BRANCHES: usize = 16;
/// How many rounds a guard is tried in.
const MAX_OPEN_ROUNDS: usize = 64;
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

/// How a tour is made.
#[derive(Clone, Copy)]
pub(super) struct Manner<'m> {
    pub purpose: Purpose,
    /// Whether changes that cannot hide each other share their steps.
    pub is_parallel: bool,
    /// The only places that are visited, if not all are.
    pub only: Option<&'m FxHashSet<PlaceId>>,
    /// Past this many groups of visits in one round, even those that can hide each other share their steps.
    pub most_groups: usize,
}

#[derive(Default)]
pub(super) struct Tour {
    pub steps: Vec<Changes>,
    /// The setting of each round.
    pub settings: Vec<Changes>,
    /// The places that have not changed alone, for want of steps.
    pub crowded: Vec<PlaceId>,
    /// The places that are not as usual.
    current: Changes,
}

/// The steps of one place through some variants and back, or those of a chain through its branches.
type Visit = Vec<Changes>;

/// Guards that are brought on screen together.
#[derive(Default)]
struct Round {
    inside: Domains,
    /// What keeps them off the screen just before. An update often patches what it has mounted by other paths.
    outside: Domains,
    guards: Vec<usize>,
    /// Whether its dynamic components are elements. They have to be components in the other rounds.
    is_repeat: bool,
}

impl Tour {
    pub fn new(usage: &Usage<'_>, variants: &Variants, manner: Manner<'_>) -> Self {
        let mut tour = Self { steps: vec![Changes::new()], ..Self::default() };
        let mut planner = Planner {
            usage,
            variants,
            manner,
            domains: Vec::new(),
            branches: FxHashMap::default(),
        };
        let mut tried = FxHashMap::<Changes, Tried>::default();
        for round in planner.rounds() {
            let inside = setting(&round.inside);
            let is_new = !tried.contains_key(&inside);
            let tried = tried.entry(inside.clone()).or_default();
            let visits =
                round.guards.iter().flat_map(|&guard| planner.visits(guard, &inside, tried));
            let visits = Vec::from_iter(visits);
            tour.settings.extend(is_new.then(|| inside.clone()));
            let is_troubled =
                manner.only.is_none_or(|only| inside.iter().any(|(place, _)| only.contains(place)));
            if visits.is_empty()
                && !(is_new && is_troubled && manner.purpose != Purpose::Surroundings)
            {
                continue;
            }
            let mut outside = round.inside;
            outside.extend(round.outside);
            tour.go_to(setting(&outside));
            tour.go_to(inside);
            for group in planner.group(visits, &mut tour.crowded) {
                let length = group.iter().map(Vec::len).max().unwrap_or(0);
                let step = |step| {
                    group.iter().filter_map(|visit| visit.get(step)).flatten().copied().collect()
                };
                tour.steps.extend((0..length).map(step));
            }
        }
        tour
    }

    fn go_to(&mut self, setting: Changes) {
        if self.current != setting {
            self.steps.push(differences(&self.current, &setting).collect());
            self.current = setting;
        }
    }
}

/// The changes that have been made in one setting.
type Tried = FxHashSet<(PlaceId, u8)>;

struct Planner<'s, 'p> {
    usage: &'s Usage<'p>,
    variants: &'s Variants,
    manner: Manner<'s>,
    /// What brings each guard on screen.
    domains: Vec<Domains>,
    /// The chains of branches inside each guard.
    branches: FxHashMap<usize, Vec<&'s [usize]>>,
}

impl Planner<'_, '_> {
    fn can_change(&self, place: PlaceId) -> bool {
        let places = &self.usage.places;
        !places[place].is_fixed
            && (self.manner.purpose == Purpose::Surroundings || !places.is_slot(place))
    }

    fn rounds(&mut self) -> Vec<Round> {
        let (Usage { guards, places, chains, .. }, purpose) = (self.usage, self.manner.purpose);
        for chain in chains.iter().filter(|_| purpose != Purpose::Everyday) {
            self.branches.entry(guards[chain[0]].parent.unwrap_or(0)).or_default().push(chain);
        }
        let (mut rounds, mut open) = (Vec::<Round>::new(), Vec::<usize>::new());
        let anywhere = Domains::new();
        for (index, guard) in guards.iter().enumerate() {
            while open.pop_if(|open| Some(*open) != guard.parent).is_some() {}
            let meeting = |condition: &Condition| {
                let enclosing = open.iter().map(|&open| &guards[open].condition);
                let outer = open.last().map(|&outer| &self.domains[outer]);
                narrow(outer.unwrap_or(&anywhere), enclosing, condition, places, self.variants)
            };
            let inside = meeting(&guard.condition);
            let outside = guard.has_vnodes.then(|| meeting(&guard.condition.clone().not()));
            let is_reachable = |outside: &Domains| {
                differences(&setting(outside), &setting(&inside))
                    .all(|(place, _)| self.can_change(place))
            };
            let outside = outside.filter(is_reachable).unwrap_or_default();
            if purpose != Purpose::Everyday || !(guard.is_repeat || guard.is_in_child) {
                let fits = |round: &Round| {
                    round.is_repeat == guard.is_repeat
                        && agree(&round.inside, &inside)
                        && agree(&round.outside, &outside)
                };
                let mut recent = (rounds.len().saturating_sub(MAX_OPEN_ROUNDS)..rounds.len())
                    .filter(|_| self.manner.is_parallel);
                let at = recent.find(|&at| fits(&rounds[at])).unwrap_or(rounds.len());
                rounds.resize_with(rounds.len().max(at + 1), Round::default);
                merge(&mut rounds[at].inside, &inside);
                merge(&mut rounds[at].outside, &outside);
                rounds[at].guards.push(index);
                rounds[at].is_repeat = guard.is_repeat;
            }
            self.domains.push(inside);
            open.push(index);
        }
        rounds
    }

    /// What changes while one guard is on screen in `round`.
    fn visits(&self, index: usize, round: &Changes, tried: &mut Tried) -> Vec<Visit> {
        let (Usage { guards, places, .. }, Manner { purpose, only, .. }) =
            (self.usage, self.manner);
        let (guard, domains) = (&guards[index], &self.domains[index]);
        let varies = |place: &PlaceId| {
            purpose.varies(*place, places) && only.is_none_or(|only| only.contains(place))
        };
        let mut visit = |place, choices: Choices, most| {
            let home = chosen(round, place);
            let others = (0..Choices::BITS - choices.leading_zeros())
                .map(|it| it as u8)
                .filter(|&it| it != home && choices >> it & 1 == 1);
            let new = others
                .take(most)
                .map(|variant| (place, variant))
                .filter(|&change| tried.insert(change));
            let mut visit = Visit::from_iter(new.map(|change| vec![change]));
            visit.extend((!visit.is_empty()).then(|| vec![(place, home)]));
            Some(visit).filter(|visit| !visit.is_empty())
        };
        let within =
            |place| domains.get(&place).copied().unwrap_or_else(|| self.variants.all(place));
        let reads = guard
            .reads
            .iter()
            .flat_map(|&it| [Some(it), part_to_vary(it, places, self.variants, purpose)]);
        let reads = reads.flatten().filter(varies);
        if guard.is_repeat {
            // A change of these would replace the element, and hide the others.
            let all = Vec::from_iter(
                reads.filter(|&it| !places.replaces(it)).filter_map(|it| visit(it, within(it), 1)),
            );
            let step = |step: usize| all.iter().map(|visit| visit[step][0]).collect();
            return Vec::from_iter((!all.is_empty()).then(|| vec![step(0), step(1)]));
        }
        let mut visits =
            Vec::from_iter(reads.filter_map(|place| visit(place, within(place), usize::MAX)));
        // The rows move once while they show this branch.
        let list = guard
            .list
            .filter(|list| purpose == Purpose::Bindings && guard.has_vnodes && varies(list));
        visits.extend(list.and_then(|list| visit(list, within(list), 1)));
        // It is left by each of its conditions in turn.
        let exits = setting(domains)
            .into_iter()
            .rev()
            .take(MAX_EXITS)
            .map(|(place, _)| place)
            .filter(varies);
        visits.extend(exits.filter_map(|place| visit(place, 1, 1)));
        let chains = self
            .branches
            .get(&index)
            .into_iter()
            .flatten()
            .map(|chain| self.switches(chain, round));
        visits
            .extend(chains.filter(|visit| visit.iter().flatten().any(|(place, _)| varies(place))));
        visits
    }

    /// Goes from each branch of a chain to each other one, and back to `round`.
    fn switches(&self, chain: &[usize], round: &Changes) -> Visit {
        let fits = |&&branch: &&usize| {
            let mut domains = self.domains[branch].iter();
            domains.all(|(&place, choices)| {
                self.can_change(place) || choices >> chosen(round, place) & 1 == 1
            })
        };
        let branches = Vec::from_iter(chain.iter().filter(fits));
        let mut path = Vec::new();
        for (at, &&first) in branches.iter().enumerate() {
            // The keys that the compiler gives are distinct, so in a long chain only the author's can do harm.
            let has_key = |branch: usize| self.usage.guards[branch].has_own_key;
            let matters = |&&&other: &&&usize| {
                chain.len() <= MAX_BRANCHES || has_key(first) || has_key(other)
            };
            let length = path.len();
            path.extend(
                branches[at + 1..].iter().filter(matters).flat_map(|&&other| [first, other]),
            );
            path.extend((path.len() > length).then_some(first));
        }
        let mut current = BTreeMap::new();
        let mut visit = Visit::from_iter(path.into_iter().map(|branch| {
            let domains = self.domains[branch].iter().map(|(&place, &choices)| (place, choices));
            let unmet = domains.filter(|&(place, choices)| {
                choices >> current.get(&place).copied().unwrap_or(chosen(round, place)) & 1 == 0
            });
            let changes = Changes::from_iter(unmet.map(|(place, choices)| (place, first(choices))));
            current.extend(changes.iter().copied());
            changes
        }));
        let moved = current.into_iter().filter(|&(place, variant)| variant != chosen(round, place));
        visit.push(moved.map(|(place, _)| (place, chosen(round, place))).collect());
        visit.retain(|changes| !changes.is_empty());
        visit
    }

    /// Puts the visits together that can share their steps.
    fn group(&self, mut visits: Vec<Visit>, crowded: &mut Vec<PlaceId>) -> Vec<Vec<Visit>> {
        let Usage { places, regions, .. } = self.usage;
        if !self.manner.is_parallel {
            let at_once = visits.len().div_ceil(self.manner.most_groups).max(1);
            return visits.chunks(at_once).map(<[Visit]>::to_vec).collect();
        }
        // A block may go on patching an element that a key has replaced, until a branch around it is mounted anew.
        let is_structure = |&at: &usize| regions[at].kind == RegionKind::Structure;
        let turn = |&(place, _): &(PlaceId, u8)| {
            (!places.replaces(place), places[place].regions.iter().any(is_structure))
        };
        visits.sort_by_cached_key(|visit| {
            (visit.iter().flatten().map(turn).min(), Reverse(visit.len()))
        });
        let mut groups = Vec::<(Claimed, Vec<Visit>)>::new();
        for (position, visit) in visits.into_iter().enumerate() {
            let changed = BTreeSet::from_iter(visit.iter().flatten().map(|&(place, _)| place));
            // A part that no code reads by name reaches the page with what holds it.
            let read = |&place: &PlaceId| {
                [place]
                    .into_iter()
                    .chain(places.ancestors(place))
                    .find(|&it| !places[it].regions.is_empty())
            };
            let claims = Vec::from_iter(
                changed.iter().filter_map(read).flat_map(|place| claims(place, places, regions)),
            );
            let mut at = groups
                .iter()
                .position(|(claimed, _)| claimed.has_room(&claims))
                .unwrap_or(groups.len());
            if at == self.manner.most_groups {
                at = position % at;
                crowded.extend(changed);
            }
            groups.resize_with(groups.len().max(at + 1), || (Claimed::new(regions), Vec::new()));
            groups[at].0.add(&claims);
            groups[at].1.push(visit);
        }
        groups.into_iter().map(|(_, visits)| visits).collect()
    }
}

fn agree(ours: &Domains, theirs: &Domains) -> bool {
    theirs.iter().all(|(place, choices)| ours.get(place).is_none_or(|own| own & choices != 0))
}

fn merge(ours: &mut Domains, theirs: &Domains) {
    theirs
        .iter()
        .for_each(|(&place, choices)| *ours.entry(place).or_insert(Choices::MAX) &= choices);
}

/// The variant of `place` in a setting.
pub(super) fn chosen(setting: &Changes, place: PlaceId) -> u8 {
    setting.binary_search_by_key(&place, |it| it.0).map_or(0, |at| setting[at].1)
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
    let is_free = |place: PlaceId| {
        variants.of(place).len() > 1 && !places[place].uses.intersects(Uses::KEY | Uses::TAG)
    };
    let free = parts.skip(1).take(MAX_PARTS).filter(|&place| is_free(place));
    // No condition reads the detail. But advice quotes the change, so that had better be one that the author knows.
    free.min_by_key(|&place| (purpose == Purpose::Everyday) == (places[place].name == DETAIL))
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
