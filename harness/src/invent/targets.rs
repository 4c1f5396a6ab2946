//! Gives a page the targets that its Teleports compute, which an app would have.

use std::collections::BTreeSet;

use blocktree_runtime::Bump;

use super::Invention;
use crate::lanes::{Programs, whole_states};
use crate::scenario::is_target;
use crate::{Lane, Scenario};

impl Invention<'_> {
    /// Adds the targets that the Teleports of `scenario` look for.
    pub fn supply_targets(
        &self,
        scenario: &mut Scenario,
        programs: &mut Programs<'_>,
        arena: &mut Bump,
    ) {
        // A Teleport without a target does not mount the Teleports inside it.
        while self.usage.has_teleport
            && let missed = missed_targets(scenario, programs, arena)
            && !missed.is_empty()
        {
            scenario.targets.extend(missed);
        }
    }
}

/// Mounts each state. Whoever plays the scenario meets the same failures, and reports them.
fn missed_targets(
    scenario: &Scenario,
    programs: &mut Programs<'_>,
    arena: &mut Bump,
) -> BTreeSet<String> {
    arena.reset();
    let mut missed = BTreeSet::new();
    let Ok(app) = programs.link(arena, scenario, Lane::Fresh.optimizations()) else {
        return missed;
    };
    for state in whole_states(arena, scenario) {
        let mut page = Lane::Fresh.page(arena, app, false);
        if page.show(state).is_err_and(|failure| !failure.is_exception()) {
            break;
        }
        missed.extend(page.missed_targets().iter().map(ToString::to_string));
    }
    missed.retain(|selector| is_target(selector) && !scenario.targets.contains(selector));
    missed
}
