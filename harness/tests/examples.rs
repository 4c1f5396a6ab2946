//! The files in `examples/`. Their blocks, flags and cached nodes are those in Vue 3.5.48's output.

mod common;

use blocktree::stats::Outline;
use blocktree::{Checker, Verdict};
use blocktree_compiler::ir::{Expr, PatchFlag, PatchFlags};
use blocktree_compiler::{Arena, Options, sfc};
use common::{blocktree, repository};

fn template(name: &str) -> String {
    let source = std::fs::read_to_string(repository().join("examples").join(name)).unwrap();
    sfc::read(&Arena::new(), &source).template.unwrap().content.into()
}

fn block_tree(name: &str) -> Vec<String> {
    let nodes =
        Outline::new(None, &template(name), false, &Options { exact: true, ..Options::default() })
            .nodes;
    let line = |node: blocktree::stats::OutlineNode| {
        let hints = node
            .is_block
            .then_some("block")
            .into_iter()
            .chain(node.flags)
            .chain(node.dynamic_props.iter().map(String::as_str));
        hints.fold("  ".repeat(node.depth) + &node.label, |line, hint| line + " " + hint)
    };
    nodes.into_iter().map(line).collect()
}

#[test]
fn a_component_beside_one_dynamic_and_two_static_paragraphs() {
    assert_eq!(
        block_tree("profile.vue"),
        ["UserCard block PROPS user", "div block", "  p TEXT", "  p CACHED", "  p CACHED"]
    );
}

#[test]
fn a_heading_above_a_keyed_list() {
    let expected = [
        "section block",
        "  h1 TEXT",
        "  ul block",
        "    v-for block KEYED_FRAGMENT",
        "      li block TEXT CLASS",
    ];
    assert_eq!(block_tree("todo-list.vue"), expected);
}

#[test]
fn three_roots() {
    let expected = [
        "Fragment block STABLE_FRAGMENT",
        "  header CACHED",
        "  main TEXT",
        "  footer PROPS title",
    ];
    assert_eq!(block_tree("three-roots.vue"), expected);
}

#[test]
fn only_the_faulty_examples_have_a_mismatch() {
    let ran = blocktree(&[
        "check",
        "--json",
        "examples",
        "examples/rows.json",
        "examples/star-ratings.json",
    ]);
    let faulty: Vec<_> = ran
        .json()
        .into_iter()
        .filter(|file| file["verdict"] != "ok")
        .map(|file| (file["path"].clone(), file["verdict"].clone()))
        .collect();
    assert_eq!(
        faulty,
        [
            ("examples/shop/LineTotal.vue".into(), "mismatch".into()),
            ("examples/stale-invoice.vue".into(), "mismatch".into()),
            ("examples/star-ratings.json".into(), "mismatch".into())
        ]
    );
    assert_eq!(ran.status, 1);
}

#[test]
fn the_readme_shows_what_the_command_prints() {
    let readme = std::fs::read_to_string(repository().join("README.md")).unwrap();
    let shown = readme.split("```text\n").nth(1).unwrap().split("\n```").next().unwrap();
    assert_eq!(blocktree(&["check", "examples/shop"]).stdout.trim_end(), shown);
}

#[test]
fn a_dropped_flag_turns_ok_into_mismatch() {
    let cases = [
        ("profile.vue", PatchFlags::TEXT),
        ("profile.vue", PatchFlags::PROPS),
        ("todo-list.vue", PatchFlags::TEXT),
        ("todo-list.vue", PatchFlags::CLASS),
        ("three-roots.vue", PatchFlags::TEXT),
        ("three-roots.vue", PatchFlags::PROPS),
        ("slow-list.vue", PatchFlags::PROPS),
    ];
    for (name, flag) in cases {
        let text = template(name);
        assert_eq!(
            Checker::default().check_template(&text, false).verdict(),
            Verdict::Ok,
            "{name}"
        );
        let mut damaged = Checker::default().with_tamper(Box::new(move |program| {
            program.walk_mut(&mut |expr| {
                if let Expr::VNode(call) = expr
                    && call.patch_flag.bits().contains(flag)
                {
                    call.patch_flag = PatchFlag::Bits(call.patch_flag.bits() - flag);
                }
            });
        }));
        assert_eq!(
            damaged.check_template(&text, false).verdict(),
            Verdict::Mismatch,
            "{name} without {flag:?}"
        );
    }
}
