//! The block lane against real Vue. `npm --prefix tools run record` writes down what real Vue shows.

mod common;

use std::collections::BTreeMap;

use blocktree::{Checker, Lane, ProblemKind, Verdict};

use common::{read, saved, scenario_names};

#[test]
fn shows_what_real_vue_shows_and_throws_where_it_throws() {
    let recorded: BTreeMap<String, Vec<Option<String>>> =
        serde_json::from_str(&read("real-vue.json")).unwrap();
    let mut checker = Checker::default();
    for folder in ["cases", "faults", "fixtures"] {
        // That page depends on how often it is rendered.
        for name in scenario_names(folder).into_iter().filter(|name| name != "render-changes-state")
        {
            let (steps, problems) = checker.run(&saved(folder, &name), Lane::Block);
            assert!(
                problems.iter().all(|problem| problem.kind == ProblemKind::Throws),
                "{name}: {problems:?}"
            );
            let shown =
                Vec::from_iter(steps.into_iter().map(Some).chain(problems.iter().map(|_| None)));
            assert_eq!(Some(&shown), recorded.get(&format!("{folder}/{name}.json")), "{name}");
        }
    }
}

#[test]
fn finds_a_known_fault_in_exactly_the_cases_that_diverge() {
    let index = read("cases/index.tsv");
    let rows = Vec::from_iter(index.lines().skip(1).map(|row| Vec::from_iter(row.split('\t'))));
    assert_eq!(rows.len(), scenario_names("cases").len());
    for row in rows {
        let report = Checker::default().check(&saved("cases", row[0]));
        assert_eq!(
            report.verdict(),
            if row[2] == "diverges" { Verdict::Mismatch } else { Verdict::Ok },
            "{}",
            row[0]
        );
        assert!(report.findings.iter().all(|finding| finding.cause.is_known()), "{}", row[0]);
    }
}

#[test]
fn refuses_what_it_cannot_simulate() {
    let codes = [
        "Math.random()",
        "(1).toLocaleString()",
        "'a'.localeCompare('b')",
        "new Date()",
        "typeof (async () => 1)()",
        "({ async f() {} }).f()",
        "'I'.toLocaleLowerCase('tr')",
        "({ ...{}, __proto__: [] }).length",
        "(() => { const a = 1; a = 2 })()",
        "(() => { const a = b; const b = 1 })()",
        "'😀'[0]",
        "Array(2).map(() => 1)",
        "(() => { const all = []; for (const x of [1, 2]) all.push(() => x); return all[0]() })()",
    ];
    for code in codes {
        let report = Checker::default().check(&common::parse(&format!("{{{{ {code} }}}}"), "[{}]"));
        assert_eq!(report.verdict(), Verdict::Unsupported, "{code}");
    }
}

#[test]
fn refuses_a_hook_only_if_it_changes_the_page() {
    let verdict = |template| {
        Checker::default()
            .check(&common::parse(template, r#"[{"a": 1, "b": 1, "refs": {}}, {"b": 0}]"#))
            .verdict()
    };
    let changing = [
        r#"<p :ref="el => { a = el?.tagName }">{{ a }}</p>"#,
        r#"<p v-if="b" @vue:unmounted="a++"/>{{ a }}"#,
        r#"<Transition @after-leave="a++"><p v-if="b"/></Transition>{{ a }}"#,
        r#"<p :ref="el => { refs.p = el }">{{ refs.p }}</p>"#,
    ];
    changing.into_iter().for_each(|it| assert_eq!(verdict(it), Verdict::Unsupported, "{it}"));
    let harmless =
        [r#"<p :ref="el => { a = el }">{{ b }}</p>"#, r#"<p :ref="el => { refs.p = el }"/>"#];
    harmless.into_iter().for_each(|it| assert_eq!(verdict(it), Verdict::Ok, "{it}"));
}

#[test]
fn a_deep_regular_expression_finds_room_at_any_depth_of_calls() {
    let regexp = "RegExp('('.repeat(250) + n + ')'.repeat(250))";
    let calls = format!("(f, n) => n < 3000 ? (n % 30 || {regexp}.test(''), f(f, n + 1)) : 'end'");
    let scenario = common::parse(&format!("{{{{ (f => f(f, 0))({calls}) }}}}"), "[{}]");
    assert_eq!(Checker::default().run(&scenario, Lane::Block).0, ["end"]);
}

#[test]
fn refuses_work_that_would_not_end() {
    let templates = [
        "{{ /(a+)+$/.test('a'.repeat(60) + '!') }}",
        "{{ /(?:(?:(?:\\b){999}){999}){999}/.test('a') }}",
        "{{ 'x'.padEnd(1e10) }}",
        r#"<p v-for="text in Array(1e5).fill('x'.repeat(1e6))">{{ text }}</p>"#,
        "{{ Array(1e9).fill(0) }}",
        "{{ Array(40).fill(0).reduce(all => [all, all], []) }}",
        r#"<p v-html="'<div>'.repeat(1e5)"></p>"#,
        r#"<p v-bind="'x'.repeat(3e7)" class="merged"></p>"#,
    ];
    for template in templates {
        let (_, problems) = Checker::default().run(&common::parse(template, "[{}]"), Lane::Block);
        assert_eq!(
            Vec::from_iter(problems.iter().map(|problem| problem.kind)),
            [ProblemKind::Limit],
            "{template}"
        );
    }
}
