//! The default code of the compiler has none of the faults that it says it removes.

mod common;

use blocktree::fuzz::case;
use blocktree::input::Kind;
use blocktree::subject::{ReadOptions, Subject};
use blocktree::{Blame, Cause, Checker, Scenario};
use blocktree_compiler::ir::Repair;
use blocktree_compiler::{Arena, Options, compile, parse, transform};
use common::{read, saved, scenario, scenario_names};
use serde_json::json;

/// The causes of what goes wrong in the block lane.
fn sound_faults(scenario: &Scenario) -> Vec<Cause> {
    let report = Checker::default().with_sound_code(true).check(scenario);
    assert!(report.problems.is_empty(), "{:?}", report.problems);
    report.findings.iter().filter(|it| it.blame != Blame::FullDiffOnly).map(|it| it.cause).collect()
}

fn repairs(template: &str) -> Vec<Repair> {
    let (arena, options) = (Arena::new(), Options::default());
    transform(&arena, parse(&arena, template, &options), &options)
        .repairs
        .iter()
        .map(|it| it.1)
        .collect()
}

#[test]
fn each_fault_of_the_optimisation_is_gone() {
    let is_left = |name: &String| {
        let scenario = saved("faults", name);
        // A strict scenario shows a bug of the app itself.
        !scenario.strict
            && Checker::default().check(&scenario).findings[0].blame == Blame::Hints
            && !sound_faults(&scenario).is_empty()
    };
    assert_eq!(Vec::from_iter(scenario_names("faults").into_iter().filter(is_left)), [""; 0]);
}

#[test]
fn each_repair_is_made_in_the_scenario_of_its_fault() {
    for &repair in Repair::ALL {
        assert!(Cause::ALL.iter().any(|cause| cause.repair() == Some(repair)), "{repair:?}");
        let scenario = saved("faults", repair.name());
        let templates =
            scenario.components.values().map(|it| &it.template).chain([&scenario.template]);
        let is_made = templates.flat_map(|it| repairs(it)).any(|it| it == repair);
        assert!(
            repair.limit().is_some() || (is_made && sound_faults(&scenario).is_empty()),
            "{repair:?}"
        );
    }
}

#[test]
fn generated_cases_leave_only_the_caches_that_a_child_copies() {
    let mut checker = Checker::default().with_sound_code(true).with_vnode_limit(4000);
    for scenario in (0..20_000).map(|number| case(1, number)) {
        let has_outlet = scenario.components.values().any(|it| it.template.contains("slot"));
        for finding in
            checker.check(&scenario).findings.iter().filter(|it| it.blame == Blame::Hints)
        {
            let is_cache = matches!(
                finding.cause,
                Cause::SharedOnce | Cause::SharedMemo | Cause::CacheRemounted
            );
            let is_renderers = finding.cause.is_known() && finding.cause.repair().is_none();
            assert!(is_renderers || (is_cache && has_outlet), "{}", scenario.to_json());
        }
    }
}

#[test]
fn a_repair_brings_no_fault_of_its_own() {
    let still = "<i class='a'/><i class='b'/><i class='c'/><i class='d'/><i class='e'/>";
    for (root, child, states) in [
        (
            "<Box v-bind='attrs'/>",
            "<Leaf/>",
            json!([{ "attrs": { "id": "x" } }, { "attrs": null }]),
        ),
        (
            "<Box/>",
            &format!("<slot v-for='x in xs' :key='x'>{still}</slot>"),
            json!([{ "xs": [3, 4, 1] }, { "xs": [1, 4] }]),
        ),
        (
            "<Box><i v-if='a'/></Box>",
            "<component :is='$slots.default()[n]' v-for='row in rows' :key='row'/>",
            json!([{ "rows": [{ "id": 1 }, { "id": 2 }], "n": 0, "a": false }, { "a": true }]),
        ),
        (
            "<Box><i :key='k'/></Box>",
            "<component :is='$slots.default()[0]'/><i/><b v-if='k'/>",
            json!([{ "k": 1 }, { "k": 2 }]),
        ),
        (
            "<input :value='s' :type='kind'>",
            "",
            json!([{ "s": "x", "kind": "number" }, { "kind": "text" }]),
        ),
    ] {
        let components = json!({ "Box": { "template": child }, "Leaf": { "template": "<p/>" } });
        let json = json!({ "template": root, "components": components, "states": states });
        assert_eq!(sound_faults(&scenario(json)), [], "{root} {child}");
    }
}

#[test]
fn a_repair_keeps_what_the_author_relies_on() {
    let code = |template| compile(&Arena::new(), template, &Options::default()).code;
    assert!(code("<p @click='store.save'/>").contains("_ctx.store.save(...args)"));
    assert!(
        code("<Chart :options='{ a: 1 }'/>")
            .contains("options: _cache[0] || (_cache[0] = { a: 1 })")
    );
}

#[test]
fn a_template_with_no_fault_keeps_its_bytes() {
    for template in [
        "<ul><li v-for='x in xs' :key='x.id' v-memo='[x]' @click='f'>{{ x }}</li></ul>",
        "<div><p v-if='a' key='one'/><p v-else key='two'/><b v-once>{{ s }}</b></div>",
        "<div><Card :a='b'><template #head='{ x }'>{{ x }}</template><slot/></Card></div>",
    ] {
        let code =
            |exact| compile(&Arena::new(), template, &Options { exact, ..Options::default() }).code;
        assert_eq!(code(false), code(true));
        assert_eq!(repairs(template), []);
    }
}

#[test]
fn a_finding_says_whether_the_compiler_avoids_it() {
    for (name, is_avoided) in
        [("equal-keys", true), ("input-type-changed", false), ("style-false", false)]
    {
        let text = read(&format!("faults/{name}.json"));
        let subject = Subject::new("a.json".into(), text, Kind::Scenario, &ReadOptions::default());
        assert_eq!(
            Checker::default().check_file(&subject).findings[0].sound_code_avoids,
            is_avoided,
            "{name}"
        );
    }
}
