//! For each thing that `check` observes, a fault in compiled code that leaves the HTML right.

mod common;

use blocktree::scenario::Component;
use blocktree::{Checker, Lane, Verdict};

use common::{parse, with_render};

/// Replaces `right` by `wrong` in the compiled template, and expects a finding that says `symptom`.
#[track_caller]
fn assert_caught(template: &str, states: &str, [right, wrong]: [&str; 2], symptom: &str) {
    let mut sound = parse(template, states);
    for name in ["One", "Two"] {
        sound
            .components
            .insert(name.into(), Component { template: "x".into(), ..Component::default() });
    }
    let damaged = with_render(sound.clone(), right, wrong);
    let mut checker = Checker::default();
    assert_eq!(checker.check(&sound).verdict(), Verdict::Ok);
    assert_eq!(checker.run(&damaged, Lane::Block), checker.run(&sound, Lane::Block));
    let report = checker.check(&damaged);
    assert!(report.findings.iter().any(|finding| finding.actual.contains(symptom)), "{report:?}");
}

const CHANGE: &str = r#"[{"s": "x", "f": {"$function": "f"}}, {"s": "y"}]"#;
const TOGGLE: &str = r#"[{"a": true}, {"a": false}]"#;

#[test]
fn namespace() {
    let template = r#"<div><svg><a v-if="!a"/></svg><br></div>"#;
    assert_caught(
        template,
        TOGGLE,
        ["(_openBlock(), _createElementBlock(\"svg\"", "(0, _createElementVNode(\"svg\""],
        "<a>",
    );
}

#[test]
fn property() {
    assert_caught(
        r#"<div><input :indeterminate="a"></div>"#,
        TOGGLE,
        [", 8, ", ", 0, "],
        ".indeterminate",
    );
}

#[test]
fn value_of_a_control() {
    assert_caught(r#"<div><input v-model="s"></div>"#, CHANGE, [", 512)", ", 0)"], ".value");
}

#[test]
fn modifiers_of_v_model() {
    assert_caught(r#"<input v-model.trim="s">"#, CHANGE, ["trim: true", ""], ".v-model");
}

#[test]
fn listener() {
    let template = r#"<p v-for="x in [s]" @click="f(x)"></p>"#;
    assert_caught(
        template,
        CHANGE,
        ["onClick: $event => (_ctx.f(x))", "onClick: _cache[0] ||= $event => _ctx.f(x)"],
        r#"f("x")"#,
    );
}

#[test]
fn directive() {
    assert_caught(r#"<div><p v-track="s"></p></div>"#, CHANGE, [", 512)", ", 0)"], "v-track");
}

#[test]
fn template_ref() {
    assert_caught(r#"<div><p :ref="s"></p></div>"#, CHANGE, [", 512)", ", 0)"], "ref");
}

#[test]
fn mounted_component() {
    assert_caught("<One/>", CHANGE, [r#""One""#, r#""Two""#], "`Two`");
}

#[test]
fn props_of_a_transition() {
    let (template, no_flag) = (r#"<Transition :name="s"><p/></Transition>"#, [", 8, ", ", 0, "]);
    assert_caught(template, CHANGE, no_flag, r#"`Transition` with name: "x""#);
    let template = r#"<TransitionGroup v-for="x in [s]" @enter="f(x)"/>"#;
    assert_caught(template, CHANGE, no_flag, r#"onEnter: calls f("x")"#);
}

#[test]
fn unmount() {
    assert_caught(
        r#"<div v-if="a"><One v-for="x in [a]"/></div>"#,
        TOGGLE,
        ["), 256)", "), 64)"],
        "stays behind",
    );
}

#[test]
fn what_stays_behind_counts_only_if_it_can_be_reached() {
    let verdict = |template| {
        let damaged = with_render(parse(template, TOGGLE), "), 256)", "), 64)");
        Checker::default().check(&damaged).verdict()
    };
    let teleport = |content| {
        format!(r##"<p v-if="a"><Teleport v-for="x in [a]" to="#a">{content}</Teleport></p>"##)
    };
    let (empty, filled) = (teleport(r#"<i v-if="!x"/>"#), teleport("x"));
    assert_eq!(verdict(&empty), Verdict::Ok);
    assert_eq!(verdict(&filled), Verdict::Mismatch);

    let verdict = |other| {
        let template = format!(r#"<p v-if="a"><b ref="r"/></p><p v-else><i ref="{other}"/></p>"#);
        Checker::default().check(&with_render(parse(&template, TOGGLE), ", 512)", ", 0)")).verdict()
    };
    assert_eq!(verdict("r"), Verdict::Ok);
    assert_eq!(verdict("s"), Verdict::Mismatch);
}

#[test]
fn node_of_a_keyed_row() {
    let template = r#"<p v-for="x in xs" :key="x">{{ x }}</p>"#;
    assert_caught(
        template,
        r#"[{"xs": [1, 2]}, {"xs": [2, 1]}]"#,
        ["{ key: x }", "null"],
        "another row",
    );
}

#[test]
fn a_select_that_loses_its_option_chooses_as_a_new_one_does() {
    let template =
        r#"<select><option v-for="x in xs" :key="x" :disabled="x === 2">{{ x }}</option></select>"#;
    let states = r#"[{"xs": [1, 2, 3, 4]}, {"xs": [2, 3, 4]}, {"xs": [2]}, {"xs": [2, 5]}]"#;
    assert_eq!(Checker::default().check(&parse(template, states)).verdict(), Verdict::Ok);
}
