//! Decides which variants to show, and in which order.

use std::collections::BTreeMap;

use super::infer::Usage;
use super::place::{PlaceId, Places};
use super::tour::{Changes, Purpose, Tour};
use super::variants::Variants;

/// A longer run of steps is split, so that its memory can be reused and a finding does not hide later ones.
const EPISODE_STEPS: usize = 40;
/// Steps times bytes of template. Past this, several changes share a step, so that time grows only with the size.
const BUDGET: usize = 40_000_000;
const MIN_STEPS: usize = 200;
/// The most settings in which the whole template is unmounted.
const MAX_UNMOUNTS: usize = 64;
const RANDOM_EPISODES: usize = 2;
const RANDOM_STEPS: usize = 12;

/// The steps of one scenario. Before the first, each place has its usual variant.
pub(super) struct Episode {
    pub steps: Vec<Changes>,
    /// Whether the parent's slots come and go. Otherwise they are stable, and their content is patched by its hints.
    /// The stand-ins declare their events in the same episodes.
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
    let (mut episodes, settings) = tour_episodes(usage, variants, template_size, Purpose::Bindings);
    if places.ids().any(|place| Purpose::Surroundings.varies(place, places)) {
        episodes.extend(tour_episodes(usage, variants, template_size, Purpose::Surroundings).0);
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
            let free = varying
                .iter()
                .filter(|&&place| step == 0 || !needs_mount(places, place, slots_vary));
            random_changes(free.copied(), variants, &mut random)
        });
        episodes.push(Episode { steps: steps.collect(), slots_vary, unmounts: false });
    }
    episodes
}

/// The episodes of one tour, and the settings that it comes by.
pub(super) fn tour_episodes(
    usage: &Usage<'_>,
    variants: &Variants,
    template_size: usize,
    purpose: Purpose,
) -> (Vec<Episode>, Vec<Changes>) {
    let most_steps = (BUDGET / template_size.max(1)).max(MIN_STEPS);
    let mut tour = Tour::new(usage, variants, purpose, 1);
    if purpose == Purpose::Everyday {
        // A step has to stay one change, so whole episodes are passed over.
        let stride = tour.steps.len().div_ceil(most_steps);
        let episodes = split(tour.steps.into_iter(), &usage.places, false);
        return (episodes.into_iter().step_by(stride).collect(), tour.settings);
    }
    if tour.steps.len() > most_steps {
        tour = Tour::new(usage, variants, purpose, 2 * tour.steps.len().div_ceil(most_steps));
    }
    // Where there are too many branches to visit, some are passed over.
    let merged = tour.steps.chunks(tour.steps.len().div_ceil(most_steps)).map(<[Changes]>::concat);
    (split(merged, &usage.places, purpose == Purpose::Surroundings), tour.settings)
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
