//! Gives a page the targets that its Teleports compute, which an app would have.

use std::cell::RefCell;
use std::collections::BTreeSet;
use std::rc::Rc;

use blocktree_runtime::js::Vm;
use blocktree_runtime::{Bump, Event, Observer};

use super::Invention;
use crate::lanes::Programs;
use crate::origin::Origin;
use crate::scenario::is_target;
use crate::state::whole_states;
use crate::{Lane, Scenario};

/// The `to` of each Teleport that found no target.
#[derive(Default)]
struct MissedTargets(RefCell<BTreeSet<String>>);

impl<'a> Observer<'a> for MissedTargets {
    fn notify(&self, _: &Vm<'a>, event: Event<'_, 'a>) {
        if let Event::Teleport { vnode, target: None, .. } = event {
            self.0.borrow_mut().extend(vnode.prop("to").as_str().map(Into::into));
        }
    }
}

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
    let observer = Rc::new(MissedTargets::default());
    let Ok(app) = programs.link(arena, scenario, Lane::Fresh.optimizations()) else {
        return BTreeSet::new();
    };
    for state in whole_states(arena, scenario) {
        let mut page =
            Lane::Fresh.page(arena, app, Origin::Invented { subject: 0 }, Some(observer.clone()));
        if page.show(state).is_err_and(|failure| !failure.is_exception()) {
            break;
        }
    }
    let mut missed = observer.0.take();
    missed.retain(|selector| is_target(selector) && !scenario.targets.contains(selector));
    missed
}
