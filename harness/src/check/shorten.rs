//! Cuts the invented states of a finding down to those that it needs.

use blocktree_runtime::Bump;

use super::Finding;
use super::judge::judge;
use crate::Scenario;
use crate::lanes::Programs;
use crate::origin::Origin;

/// Drops steps, and then the changes within each step, for as long as the finding stays the same.
pub(super) fn shorten(
    programs: &mut Programs<'_>,
    arena: &mut Bump,
    mut finding: Finding,
    origin: Origin,
) -> Finding {
    let mut try_instead = |finding: &mut Finding, scenario: Scenario| {
        let report = judge(programs, arena, &scenario, origin).report;
        let found = report
            .findings
            .into_iter()
            .chain(report.warnings)
            .find(|found| found.blame == finding.blame && found.is_like(finding));
        found.map(|found| *finding = found).is_some()
    };
    let last = finding.step();
    let last_two = finding.scenario.keep_steps(|step| step + 1 >= last);
    try_instead(&mut finding, last_two);
    for dropped in (0..finding.step()).rev() {
        let shorter = finding.scenario.keep_steps(|step| step != dropped);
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
