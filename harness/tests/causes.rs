//! Each known fault of Vue gets its name, and no other fault does.

mod common;

use blocktree::policy::Rule;
use blocktree::{Cause, Checker, Verdict};

use common::{parse, read, saved, scenario, scenario_names, with_render};
use serde_json::json;

#[test]
fn each_fault_is_named() {
    for name in scenario_names("faults") {
        let scenario = saved("faults", &name);
        let causes = Vec::from_iter(
            Checker::default().check(&scenario).findings.into_iter().map(|found| found.cause),
        );
        assert!(
            matches!(causes[..], [cause] if cause.name() == name && cause.is_known()),
            "{name}: {causes:?}"
        );
    }
}

/// `UPDATE_EXPECT=1 cargo test --test causes` writes this page, and the schema below.
#[test]
fn the_page_of_faults_follows_the_table() {
    let page = read("../../docs/vue-faults.md");
    let mut expected = page[..page.find("\n## ").unwrap()].to_owned();
    let known = Cause::ALL.iter().filter(|cause| cause.is_known());
    let mut entries = Vec::from_iter(
        known.map(|it| (it.manual().unwrap_or_else(|| panic!("{}", it.name())).topic, it)),
    );
    entries.sort();
    for entries in entries.chunk_by(|a, b| a.0 == b.0) {
        expected += &format!("\n## {}\n", entries[0].0.title());
        expected.extend(entries.iter().map(|(_, cause)| format!("\n### {}", cause.explain())));
    }
    expect_test::expect_file!["../../docs/vue-faults.md"].assert_eq(&expected);
}

#[test]
fn the_schema_of_the_config_lists_every_cause() {
    let mut schema: serde_json::Value = read("../../docs/blocktree.schema.json").parse().unwrap();
    schema["properties"]["causes"]["propertyNames"]["enum"] = Rule::all().map(Rule::name).collect();
    expect_test::expect_file!["../../docs/blocktree.schema.json"]
        .assert_eq(&format!("{schema:#}\n"));
}

#[test]
fn each_rewrite_avoids_its_fault() {
    for name in scenario_names("faults") {
        let rewritten = saved("rewrites", &name);
        assert_eq!(rewritten.states, saved("faults", &name).states, "{name}");
        assert_eq!(Checker::default().check(&rewritten).verdict(), Verdict::Ok, "{name}");
    }
}

#[test]
fn a_fault_keeps_its_name_when_it_shows_in_another_way() {
    let causes = |json| {
        let findings = Checker::default().check(&scenario(json)).findings;
        Vec::from_iter(findings.iter().map(|finding| finding.cause.name()))
    };
    let stale_row = json!({
        "template": "<template v-for='x in xs'><my-tag v-memo='[s]'><b><i/>{{ s }}</b></my-tag></template>",
        "states": [{ "s": "x", "xs": [1] }, { "s": "y" }],
    });
    assert_eq!(causes(stale_row), ["memo-without-block"]);
    let late_update = json!({
        "template": "<Box><Box/></Box>",
        "components": { "Box": { "template": "<Suspense v-if='a'><i v-if='!a' v-once/><slot v-else/></Suspense>" } },
        "states": [{ "a": true }, { "a": false }],
    });
    assert_eq!(causes(late_update), ["once-in-suspense"]);
    let stale_anchor = |last| {
        json!({
            "template": "<Suspense v-for='x in xs' :key='x' v-memo='[x]'><Suspense><Box/></Suspense></Suspense>",
            "components": { "Box": { "template": "<i :key='k'/>" } },
            "states": [{ "k": 0, "xs": [1, 2] }, { "k": 1 }, { "xs": last }],
        })
    };
    assert_eq!(causes(stale_anchor(json!([3, 2]))), ["suspense-root-stale"]);
    // A row that has moved is not taken from the cache.
    assert_eq!(causes(stale_anchor(json!([3, 1, 2]))), [""; 0]);
    let lost_text = json!({
        "template": "<Box><template #one><p :id='n' v-track>x</p></template><template #[name]><p/></template></Box>",
        "components": { "Box": { "template": "<slot name='one'/>" } },
        "states": [{ "n": 1, "name": "two" }, { "n": 2 }, { "name": "one" }],
    });
    assert_eq!(causes(lost_text), ["element-reused"]);
    let true_value = json!({
        "template": "<input v-model='s' type='checkbox' :true-value='own'>",
        "states": [{ "s": "x", "own": "y" }, { "own": "x" }],
    });
    assert_eq!(causes(true_value), ["model-misses-value"]);
    let stuck_in_teleport = json!({
        "template": "<Teleport to='#b'><Transition mode='out-in'><KeepAlive><Foo v-if='b'/><Foo v-else/></KeepAlive></Transition></Teleport>",
        "components": { "Foo": { "template": "x" } },
        "states": [{ "b": true }, { "b": false }],
    });
    assert_eq!(causes(stuck_in_teleport), ["transition-stuck"]);
    let lost_component = json!({
        "template": "<i :id='s'><component :is='a ? `div` : `b`'><i><i v-if='b' v-once/><Bar v-else/></i></component></i>",
        "components": { "Bar": { "template": "" } },
        "states": [{ "a": true, "b": false, "s": 1 }, { "a": false }, { "s": 2 }, { "a": true }],
    });
    assert_eq!(causes(lost_component), ["remounted-cache"]);
}

#[test]
fn a_component_that_is_patched_into_a_memo_takes_its_children_along() {
    for content in ["<i><Leaf/></i>", "<Teleport to='#a'>x</Teleport>"] {
        let report = Checker::default().check(&scenario(json!({
            "template": "<Box v-if='a' :key='1'/><Box v-else v-memo='[1]'/><b/>",
            "components": { "Box": { "template": content }, "Leaf": { "template": "x" } },
            "states": [{ "a": true }, { "a": false }, {}],
        })));
        assert_eq!(report.verdict(), Verdict::Ok, "{content}");
    }
}

#[test]
fn a_harmless_collision_does_not_explain_a_dropped_flag_elsewhere() {
    let template =
        r#"<div><p v-if="a" :key="1"></p><p v-else></p></div><div><b :id="s"></b></div>"#;
    let scenario = parse(template, r#"[{"a": true, "s": "x"}, {"a": false, "s": "y"}]"#);
    assert_eq!(Checker::default().check(&scenario).verdict(), Verdict::Ok);
    let report = Checker::default().check(&with_render(scenario, ", 8, ", ", 0, "));
    assert_eq!(report.findings[0].cause.name(), "skipped-update");
}

#[test]
fn a_harmless_memo_does_not_explain_a_dropped_flag_in_another_block() {
    let template = r#"<div><section><b :id="s"></b></section><aside :key="1"><my-tag v-memo="[n]"><i>{{ n }}</i></my-tag></aside></div>"#;
    let scenario = parse(template, r#"[{"n": 1, "s": "x"}, {"s": "y"}]"#);
    let report = Checker::default().check(&with_render(scenario, ", 8, ", ", 0, "));
    assert_eq!(report.findings[0].cause.name(), "skipped-update");
}

#[test]
fn a_fault_of_vue_does_not_hide_the_compilers_own() {
    let template =
        r#"<div><p v-if="a" :key="1">one</p><p v-else>two</p></div><div><b :id="s"></b></div>"#;
    for states in [
        r#"[{"a": true, "s": "x"}, {"a": false, "s": "y"}]"#,
        r#"[{"a": true, "s": "x"}, {"a": false}, {"s": "y"}]"#,
    ] {
        let report =
            Checker::default().check(&with_render(parse(template, states), ", 8, ", ", 0, "));
        let found =
            Vec::from_iter(report.findings.iter().map(|it| (it.cause.name(), it.is_compilers_own)));
        assert_eq!(found, [("key-equals-branch-key", false), ("skipped-update", true)]);
    }
}

#[test]
fn a_listener_is_compared_by_what_it_does_wherever_it_is_passed() {
    let templates = [
        r#"<slot @close="close"/>"#,
        r#"<slot name="row" @pick.stop="pick(1)" :on-close="close"/>"#,
        r#"<slot @close="close" :can-close="!!close"/>"#,
        r#"<Foo @close="close" :can-close="!!close"/>"#,
    ];
    for template in templates {
        let report = Checker::default().check_template(template, false);
        assert_eq!(report.verdict(), Verdict::Ok, "{template}: {report:?}");
    }
}

#[test]
fn old_content_that_the_author_asked_for_is_no_finding() {
    let states = r#"[{"a": true, "k": 0, "s": "x"}, {"a": false, "k": 1}, {"k": 0, "s": "y"}]"#;
    let templates = [
        r#"<Suspense><p v-if="a" v-once></p></Suspense>"#,
        r#"<Transition><template v-if="a" v-once><p></p><!----></template></Transition>"#,
        r#"<TransitionGroup><p v-for="x in k + 1" :key="x" v-once></p></TransitionGroup>"#,
        r#"<p :key="k" v-memo="[s]"></p>"#,
        r#"<p :key="k" v-memo="[s]"><b v-memo="[a]" :id="s"></b></p>"#,
    ];
    for template in templates {
        let report = Checker::default().check(&parse(template, states));
        assert_eq!(report.verdict(), Verdict::Ok, "{template}: {report:?}");
    }
}

#[test]
fn a_kept_outlet_may_fall_back_for_content_that_was_kept_empty() {
    let report = Checker::default().check(&scenario(json!({
        "template": "<Box v-if='a'><i v-for='x in xs' v-once/></Box>",
        "components": { "Box": { "template": "<slot v-once>x</slot>" } },
        "states": [{ "a": true, "xs": [] }, { "a": false, "xs": [1] }, { "a": true }],
    })));
    assert_eq!(report.verdict(), Verdict::Ok, "{report:?}");
}

#[test]
fn rows_that_are_kept_inside_kept_rows_do_not_shift_the_others() {
    let report = Checker::default().check(&scenario(json!({
        "template": "<template v-for='(x, name) in map' :key='name'>\
            <Teleport v-for='copy in 2' v-memo='[x > n]' to='#a'><img v-for='y in n' v-memo='[y]'></Teleport>\
        </template>",
        "states": [{ "map": { "a": 1, "c": 4 }, "n": 0 }, { "n": 3 }, { "map": { "a": 1, "b": 3, "c": 4 }, "n": 1 }],
    })));
    assert_eq!(report.verdict(), Verdict::Ok, "{report:?}");
}

#[test]
fn a_listener_that_falls_through_a_transition_is_no_hook() {
    let template = r#"<Transition @click="n++"><p>{{ n }}</p></Transition>"#;
    let report = Checker::default().check(&parse(template, r#"[{"n": 1}, {"n": 5}]"#));
    assert_eq!(report.verdict(), Verdict::Ok, "{report:?}");
}
