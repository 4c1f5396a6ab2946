//! Decides which variants to show, and in which order.

use std::collections::BTreeMap;

use rustc_hash::FxHashSet;

use super::infer::Usage;
use super::place::{PlaceId, Places};
use super::tour::{Changes, Manner, Purpose, Tour};
use super::variants::Variants;

/// A longer run of steps is split, so that its memory can be reused and a finding does not hide later ones.
const EPISODE_STEPS: usize = 40;
/// Steps times bytes of template. Past this, a tour is cut short and says so, so that time grows only with the size.
const BUDGET: usize = 40_000_000;
const MIN_STEPS: usize = 1500;
/// The most settings in which the whole template is unmounted.
const MAX_UNMOUNTS: usize = 64;
const RANDOM_EPISODES: usize = 2;
const RANDOM_STEPS: usize = 6;

/// The steps of one scenario. Before the first, each place has its usual variant.
pub(super) struct Episode {
    pub steps: Vec<Changes>,
    /// Whether the parent's slots come and go. Otherwise they are stable, and their content is patched by its hints.
    /// The stand-ins declare their events in the same episodes.
    pub slots_vary: bool,
    /// Whether the parent unmounts the template at the end.
    pub unmounts: bool,
}

/// The episodes of one check.
#[derive(Default)]
pub(crate) struct Plan {
    pub(super) episodes: Vec<Episode>,
    /// The places that never change alone, for want of steps.
    pub(super) crowded: Vec<PlaceId>,
}

pub(super) struct Planner<'s, 'p> {
    pub usage: &'s Usage<'p>,
    pub variants: &'s Variants,
    pub template_size: usize,
}

impl Planner<'_, '_> {
    fn most_steps(&self) -> usize {
        (BUDGET / self.template_size.max(1)).max(MIN_STEPS)
    }

    /// Only the last episodes depend on `seed`.
    pub fn whole(&self, seed: u64) -> Plan {
        let (places, variants) = (&self.usage.places, self.variants);
        let (mut plan, settings) = self.tours(None);
        let unmounted =
            |setting| Episode { steps: vec![setting], slots_vary: false, unmounts: true };
        plan.episodes.extend(settings.into_iter().take(MAX_UNMOUNTS).map(unmounted));

        let varying = Vec::from_iter(places.ids().filter(|&place| variants.of(place).len() > 1));
        let mut random = fastrand::Rng::with_seed(seed);
        let slots_vary = varying.iter().any(|&place| places.is_slot(place));
        for _ in (0..RANDOM_EPISODES).filter(|_| !varying.is_empty()) {
            let steps = (0..RANDOM_STEPS).map(|step| {
                let is_free =
                    |&place: &PlaceId| step == 0 || !needs_mount(places, place, slots_vary);
                random_changes(varying.iter().copied().filter(is_free), variants, &mut random)
            });
            plan.episodes.push(Episode { steps: steps.collect(), slots_vary, unmounts: false });
        }
        plan
    }

    /// Changes `places` again, each in a step of its own as far as there are steps.
    pub fn one_by_one(&self, places: &FxHashSet<PlaceId>) -> Plan {
        self.tours(Some(places)).0
    }

    /// One change in each step, under a parent that stays as it is.
    pub fn everyday(&self) -> Plan {
        let manner = Manner {
            purpose: Purpose::Everyday,
            is_parallel: false,
            only: None,
            most_groups: usize::MAX,
        };
        let steps = Tour::new(self.usage, self.variants, manner).steps;
        let stride = steps.len().div_ceil(self.most_steps());
        let episodes = split(steps.into_iter(), &self.usage.places, false);
        Plan { episodes: episodes.into_iter().step_by(stride).collect(), ..Plan::default() }
    }

    /// Of all places side by side, or of `only` some one by one. Also gives the settings that they come by.
    fn tours(&self, only: Option<&FxHashSet<PlaceId>>) -> (Plan, Vec<Changes>) {
        let is_parallel = only.is_none();
        let (places, mut plan, mut settings) = (&self.usage.places, Plan::default(), Vec::new());
        let has_surroundings =
            places.ids().any(|place| Purpose::Surroundings.varies(place, places));
        for purpose in
            [Purpose::Bindings].into_iter().chain(has_surroundings.then_some(Purpose::Surroundings))
        {
            let manner = Manner { purpose, is_parallel, only, most_groups: self.most_steps() / 4 };
            let mut tour = Tour::new(self.usage, self.variants, manner);
            // A second look is not worth more steps than the first.
            if !is_parallel && tour.steps.len() > self.most_steps() {
                continue;
            }
            let at_once = tour.steps.len().div_ceil(self.most_steps());
            plan.crowded.extend(
                tour.steps.iter().filter(|_| at_once > 1).flatten().map(|&(place, _)| place),
            );
            plan.crowded.append(&mut tour.crowded);
            let steps = tour.steps.chunks(at_once).map(<[Changes]>::concat);
            plan.episodes.extend(split(steps, places, purpose == Purpose::Surroundings));
            if purpose == Purpose::Bindings {
                settings = tour.settings;
            }
        }
        (plan, settings)
    }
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

/// Constants and stable slots cannot change, so other values need another episode.
fn needs_mount(places: &Places<'_>, place: PlaceId, slots_vary: bool) -> bool {
    places[place].is_fixed || (!slots_vary && places.is_slot(place))
}

/// Cuts a tour into episodes.
fn split(
    tour: impl Iterator<Item = Changes>,
    places: &Places<'_>,
    slots_vary: bool,
) -> Vec<Episode> {
    let mut episodes: Vec<Episode> = Vec::new();
    let mut unusual = BTreeMap::new();
    for changes in tour {
        let needs_other_parent =
            changes.iter().any(|&(place, _)| needs_mount(places, place, slots_vary));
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
