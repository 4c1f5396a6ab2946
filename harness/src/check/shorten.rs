//! Cuts the invented states of a finding down to those that it needs.

use blocktree_runtime::Bump;

use super::Finding;
use super::judge::{States, judge};
use crate::Scenario;
use crate::lanes::Programs;
use crate::scenario::State;

/// Drops steps, and then the changes within each step, for as long as the finding stays the same.
pub(super) fn shorten(
    programs: &mut Programs<'_>,
    arena: &mut Bump,
    mut finding: Finding,
    states: States,
) -> Finding {
    let mut try_instead = |finding: &mut Finding, scenario: Scenario| {
        let report = judge(programs, arena, &scenario, states).report;
        let found = report
            .findings
            .into_iter()
            .chain(report.warnings)
            .find(|found| found.blame == finding.blame && found.is_like(finding));
        found.map(|found| *finding = found).is_some()
    };
    let last = finding.step();
    let last_two = keep_steps(&finding.scenario, |step| step + 1 >= last);
    try_instead(&mut finding, last_two);
    for dropped in (0..finding.step()).rev() {
        let shorter = keep_steps(&finding.scenario, |step| step != dropped);
        try_instead(&mut finding, shorter);
    }
    for step in (1..=finding.step()).rev() {
        for key in finding.scenario.states.get(step).cloned().unwrap_or_default().keys() {
            let mut simpler = finding.scenario.clone();
            if simpler
                .states
                .get_mut(step)
                .is_some_and(|state| state.len() > 1 && state.shift_remove(key).is_some())
            {
                try_instead(&mut finding, simpler);
            }
        }
    }
    finding
}

/// The scenario with only some of its steps. Each of those reaches the same whole state as before.
pub(crate) fn keep_steps(scenario: &Scenario, keep: impl Fn(usize) -> bool) -> Scenario {
    let (mut shown, mut pending, mut states) = (State::new(), State::new(), Vec::new());
    for (step, state) in scenario.states.iter().enumerate() {
        pending.extend(state.clone());
        if keep(step) {
            pending.retain(|key, value| shown.get(key) != Some(value));
            shown.extend(pending.clone());
            states.push(std::mem::take(&mut pending));
        }
    }
    Scenario { states, ..scenario.clone() }
}
