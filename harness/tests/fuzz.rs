//! The fuzzer: its cases, its shrinking and its campaigns.

mod common;

use std::cell::RefCell;

use blocktree::fuzz::{Campaign, Cases, FailureKind, Progress, Reducer, Shard, Size, case};
use blocktree::{Checker, ProblemKind};
use blocktree_compiler::ir::{Expr, PatchFlag, PatchFlags};
use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed, TestRunner};

fn run(cases: u64, shard: Shard, checkers: &mut [Checker]) -> Progress {
    Campaign { seed: 7, cases, shard, features: Default::default() }.run(checkers, || false, |_| {})
}

fn without_flags(flags: PatchFlags) -> Checker {
    Checker::default().with_tamper(Box::new(move |program| {
        program.walk_mut(&mut |expr| {
            if let Expr::VNode(vnode) = expr
                && let PatchFlag::Bits(bits) = &mut vnode.patch_flag
            {
                bits.remove(flags);
            }
        });
    }))
}

#[test]
fn the_lanes_agree_except_for_known_causes() {
    let config = Config {
        cases: 3000,
        rng_seed: RngSeed::Fixed(1),
        failure_persistence: None,
        ..Config::default()
    };
    let checker = RefCell::new(Checker::default());
    let result = TestRunner::new(config).run(&Cases, |scenario| {
        let report = checker.borrow_mut().check(&scenario);
        prop_assert!(
            report.findings.iter().all(|finding| finding.cause.is_known()),
            "{:?}",
            report.findings
        );
        prop_assert!(
            report.problems.iter().all(|problem| problem.kind == ProblemKind::Unsupported),
            "{:?}",
            report.problems
        );
        Ok(())
    });
    result.unwrap();
}

#[test]
fn the_number_of_jobs_changes_nothing() {
    let results = [1, 3].map(|jobs| {
        let progress =
            run(600, Shard::default(), &mut Vec::from_iter((0..jobs).map(|_| Checker::default())));
        Vec::from_iter(
            progress.groups.into_values().map(|group| (group.count, group.smallest.scenario)),
        )
    });
    assert!(!results[0].is_empty());
    assert_eq!(results[0], results[1]);
}

#[test]
fn shards_split_a_campaign() {
    let numbers = |shard: &str| {
        Campaign { seed: 0, cases: 10, shard: shard.parse().unwrap(), features: Default::default() }
            .numbers()
    };
    let mut all = Vec::from_iter(["1/3", "2/3", "3/3"].into_iter().flat_map(numbers));
    all.sort_unstable();
    assert_eq!(all, Vec::from_iter(0..10));
    assert!(["4/3", "1/0", "1", "a/b"].iter().all(|shard| shard.parse::<Shard>().is_err()));
}

#[test]
fn a_dropped_flag_is_a_new_cause_with_a_small_scenario() {
    let progress = run(500, Shard::default(), &mut [without_flags(PatchFlags::CLASS)]);
    let smallest =
        &progress.groups[&FailureKind::Finding(blocktree::Cause::SkippedUpdate)].smallest.scenario;
    assert!(smallest.template.contains(":class"), "{smallest:?}");
    assert_eq!((Size::of(smallest).nodes, smallest.states.len()), (1, 2), "{smallest:?}");
}

#[test]
fn shrinking_lifts_children_and_drops_steps() {
    let scenario = common::parse(
        r#"<div class="a"><p v-if="b">x<em :id="s + 1" title="t">y</em></p><hr></div>"#,
        r#"[{"b": true, "s": 1}, {"s": 2}, {"b": false}]"#,
    );
    let smallest =
        Reducer::new(scenario).reduce(|candidate| candidate.template.contains("<em :id=\"s"));
    assert_eq!(smallest, common::parse(r#"<em :id="s"></em>"#, r#"[{"s": 2}]"#));
}

/// The cases are those that are sound until their flags are dropped, so each finding is the damage's doing.
#[test]
fn known_causes_do_not_hide_a_new_fault() {
    let mut sound = Checker::default();
    let mut damaged = without_flags(PatchFlags::TEXT | PatchFlags::CLASS | PatchFlags::PROPS);
    let cases = (0..20_000)
        .map(|number| case(3, number))
        .filter(|case| sound.check(case).findings.is_empty());
    let findings = Vec::from_iter(cases.flat_map(|case| damaged.check(&case).findings));
    let hidden = Vec::from_iter(findings.iter().filter(|finding| finding.cause.is_known()));
    println!("{} of {} were taken for a known fault", hidden.len(), findings.len());
    assert!(findings.len() > 5000 && hidden.len() * 1000 <= findings.len() * 3);
}
