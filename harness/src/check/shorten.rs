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
    if !try_instead(&mut finding, last_two) || finding.step() == 1 {
        drop_parts(finding.step(), |dropped| {
            let is_needed = dropped.end > finding.step();
            let shorter = finding.scenario.keep_steps(|step| !dropped.contains(&step));
            !is_needed && try_instead(&mut finding, shorter)
        });
    }
    for step in (1..=finding.step()).rev() {
        let count = finding.scenario.states.get(step).map_or(0, |state| state.len());
        drop_parts(count, |dropped| {
            let mut simpler = finding.scenario.clone();
            let Some(state) = simpler.states.get_mut(step).filter(|it| it.len() > dropped.len())
            else {
                return false;
            };
            let mut positions = 0..;
            state.retain(|_, _| !positions.next().is_some_and(|at| dropped.contains(&at)));
            try_instead(&mut finding, simpler)
        });
    }
    finding
}

/// Offers halves of `count` items to `drop`, then quarters, and so on. That tells whether it has dropped them.
pub(super) fn drop_parts(mut count: usize, mut drop: impl FnMut(std::ops::Range<usize>) -> bool) {
    let mut size = count.next_power_of_two();
    while size > 0 {
        let mut start = 0;
        while start < count {
            let end = count.min(start + size);
            if drop(start..end) { count -= end - start } else { start = end }
        }
        size /= 2;
    }
}
