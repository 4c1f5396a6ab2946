//! Keeps account of what the steps of a check have shown and changed.

use blocktree_runtime::Location;
use rustc_hash::FxHashSet;

use super::Invention;
use super::place::PlaceId;
use super::plan::Plan;
use super::regions::RegionKind;

/// What has come of the steps so far.
#[derive(Default)]
pub(crate) struct Coverage {
    /// The offsets of the elements and the components that have been on screen.
    pub shown: FxHashSet<u32>,
    changed: FxHashSet<PlaceId>,
    /// The places that have changed in a step that went wrong, and so may have hidden each other.
    troubled: FxHashSet<PlaceId>,
    crowded: FxHashSet<PlaceId>,
}

impl Coverage {
    /// Takes note of the episode at `index`. The template has thrown at the `rejected` steps.
    pub fn note(&mut self, plan: &Plan, index: usize, rejected: &[usize], wrong: &[usize]) {
        self.crowded.extend(plan.crowded.iter().filter(|_| index == 0));
        for (step, changes) in plan.episodes[index].steps.iter().enumerate() {
            let places = changes.iter().map(|&(place, _)| place);
            if rejected.contains(&step) || wrong.contains(&step) {
                self.troubled.extend(places.clone());
            }
            if step > 0 && !rejected.contains(&step) {
                self.changed.extend(places);
            }
        }
    }
}

impl Invention<'_> {
    /// Takes a second look at the changes of the steps that have gone wrong.
    pub fn plan_again(&self, coverage: &Coverage) -> Option<Plan> {
        (!coverage.troubled.is_empty()).then(|| self.planner().one_by_one(&coverage.troubled))
    }

    /// The outermost parts that were left out, each with the reason.
    pub fn gaps(&self, coverage: &Coverage) -> Vec<(Location, &'static str)> {
        let (regions, places) = (&self.usage.regions, &self.usage.places);
        let (mut gaps, mut is_hidden) = (Vec::new(), vec![false; regions.len()]);
        for (at, region) in regions.iter().enumerate() {
            let is_inside = region.parent.is_some_and(|parent| is_hidden[parent]);
            let has_node = matches!(region.kind, RegionKind::Element | RegionKind::Component);
            is_hidden[at] =
                is_inside || (has_node && !coverage.shown.contains(&region.location.start));
            gaps.extend(
                (is_hidden[at] && !is_inside)
                    .then_some((region.location, "it was never on screen")),
            );
        }
        for id in places.ids() {
            let reason = match coverage.changed.contains(&id) {
                _ if coverage.crowded.contains(&id) => "a value that it reads never changed alone",
                false if coverage.troubled.contains(&id) => {
                    "it throws whenever a value that it reads is changed"
                }
                _ => continue,
            };
            let shown = places[id].regions.iter().find(|&&at| at > 0 && !is_hidden[at]);
            gaps.extend(shown.map(|&at| (regions[at].location, reason)));
        }
        gaps.sort_by_key(|(location, reason)| (location.start, *reason));
        gaps.dedup();
        gaps
    }
}
