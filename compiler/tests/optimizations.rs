//! Each optimisation can be switched off, and takes its own marks with it.

use blocktree_compiler::{Arena, Optimizations, Options, compile};

const TEMPLATE: &str = r#"
  <div id="a">
    <p v-if="b" :title="c" @click="d">{{ e }}</p>
    <Foo><i>static</i></Foo>
    <p v-for="f in g" :key="f" v-memo="[f]"/><p v-once>{{ h }}</p>
  </div>"#;

const MARKS: [(Optimizations, &[&str]); 5] = [
    (Optimizations::BLOCKS, &["Block(", "\"v-if\", true"]),
    (Optimizations::PATCH_FLAGS, &[" PROPS", "[\"title\""]),
    (Optimizations::HOIST_STATIC, &["_hoisted_", "CACHED"]),
    (Optimizations::CACHE_HANDLERS, &["(...args)"]),
    (Optimizations::STABLE_SLOTS, &["/* STABLE */"]),
];

fn code(optimizations: Optimizations) -> String {
    compile(
        &Arena::new(),
        TEMPLATE,
        &Options { development: true, optimizations, ..Options::default() },
    )
    .code
}

#[test]
fn each_one_leaves_alone() {
    for (off, _) in MARKS {
        let code = code(Optimizations::all() - off);
        for (optimization, marks) in MARKS {
            // A stable slot is rendered as a block.
            let is_off = optimization == off
                || (off, optimization) == (Optimizations::BLOCKS, Optimizations::STABLE_SLOTS);
            for mark in marks {
                assert_eq!(code.contains(mark), !is_off, "{mark} without {off:?} in {code}");
            }
        }
    }
}

#[test]
fn with_none_only_what_the_author_asked_for_stays() {
    let code = code(Optimizations::empty());
    for mark in MARKS.iter().flat_map(|(_, marks)| *marks).chain(&["/*", "_: "]) {
        assert!(!code.contains(mark), "{mark} in {code}");
    }
    for kept in [
        "key: 0",
        "_isMemoSame(",
        "_setBlockTracking(-1",
        "createElementVNode as",
        "createVNode as",
    ] {
        assert!(code.contains(kept), "no {kept} in {code}");
    }
}
