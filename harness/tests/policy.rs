//! Ignore comments, `blocktree.json`, baselines, and the output for CI.

mod common;

use blocktree::input::Kind;
use blocktree::message::{Label, SourceFile};
use blocktree::policy::{Config, Policy};
use blocktree::results::FileResult;
use blocktree::subject::{ReadOptions, Subject};
use common::{Folder, Ran, blocktree};
use serde_json::json;

const KEYS: &str = "<p v-if=\"a\" :key=\"1\">one</p>\n<p v-else>two</p>";
const STYLE: &str = "<b :style=\"{ color: bad && 'red' }\">text</b>";
const UNKEYED: &str = r#"{"template": "<p v-for=\"x in xs\">{{ x }}<i :id=\"x\"/></p>", "states": [{"xs": [1, 2, 3]}, {"xs": [3, 1, 2]}]}"#;
const PUG: &str = "<template lang=\"pug\">p</template>";

fn vue(lines: &[&str]) -> String {
    format!("<template><div>\n{}\n</div></template>", lines.join("\n"))
}

/// Each diagnostic, as `path:line severity cause`.
fn reported(ran: &Ran) -> Vec<String> {
    let mut all = Vec::new();
    for file in ran.json() {
        let lists = ["findings", "warnings", "advice", "problems"];
        for it in lists.iter().filter_map(|list| file[list].as_array()).flatten() {
            let cause = it.get("cause").unwrap_or(&it["code"]);
            all.push(
                format!("{}:{} {} {cause}", file["path"], it["line"], it["severity"])
                    .replace('"', ""),
            );
        }
    }
    all
}

#[test]
fn a_comment_accepts_one_cause_on_one_element() {
    let folder = Folder::new("comments");
    let check = |lines: &[&str]| {
        folder.write("A.vue", vue(lines));
        let ran = folder.run(&["check", "--json"]);
        (ran.status, reported(&ran).join(", "))
    };
    let comment = "<!-- blocktree-ignore style-false: never turns back -->";
    assert_eq!(check(&[comment, "<!-- more -->", STYLE]), (0, "".into()));
    let other = STYLE.replace("bad", "worse");
    assert_eq!(check(&[comment, STYLE, &other]), (1, "A.vue:4 error style-false".into()));
    let unused = "A.vue:2 warning unused-ignore";
    assert_eq!(
        check(&[comment, "<p>", STYLE, "</p>"]),
        (1, format!("A.vue:4 error style-false, {unused}"))
    );
    assert_eq!(
        check(&[comment, KEYS]),
        (1, format!("A.vue:3 error key-equals-branch-key, {unused}"))
    );
    let at_second = KEYS.replace('\n', "<!--blocktree-ignore key-equals-branch-key-->");
    assert_eq!(check(&[&at_second]), (0, "".into()));
    for wrong in ["", ": reason", " style-fals: reason", "-next-line"] {
        let comment = format!("<!-- blocktree-ignore{wrong} -->");
        assert_eq!(
            check(&[&comment, "<p/>"]),
            (0, "A.vue:2 warning invalid-ignore".into()),
            "{wrong}"
        );
    }
    assert_eq!(folder.run(&["check", "--deny-warnings"]).status, 1);
    // Advice is not looked for, and a text is no comment.
    assert_eq!(
        check(&[
            "<!-- blocktree-ignore index-key: short -->",
            "<p title='<!-- blocktree-ignore -->'/>"
        ]),
        (0, "".into())
    );
    assert_eq!(reported(&folder.run(&["stats", "--json"])), [unused]);
}

#[test]
fn a_comment_in_another_files_script_accepts_what_points_there() {
    let script = "const text = '// blocktree-ignore'\n// blocktree-ignore style-false: why\n/* more */\nlet a = 1\nlet b = 2\nlet c = 3 // blocktree-ignore style-false";
    let child = format!("<script setup>\n{script}\n</script>");
    let read =
        |path: &str, text| Subject::new(path.into(), text, Kind::Vue, &ReadOptions::default());
    let (parent, own) = (read("Parent.vue", vue(&[STYLE])), read("Child.vue", child.clone()));
    let mut checker = blocktree::Checker::default();
    for (name, is_accepted) in [("a =", true), ("b =", false), ("c =", true)] {
        let (policy, mut result) = (Policy::default(), checker.check_file(&parent));
        let file = Some(SourceFile { path: own.path.clone(), text: child.clone() }.into());
        let start = child.find(name).unwrap();
        result.findings[0]
            .diagnostic
            .original
            .labels
            .push(Label { file, ..(start..start + 1).into() });
        policy.apply(&Config::default(), &parent, &mut result);
        assert_eq!(result.accepted(), usize::from(is_accepted), "{name}");
        let mut childs = checker.check_file(&own);
        policy.report_idle_comments(&Config::default(), &own, &mut childs);
        assert_eq!(childs.problems.len(), 2 - result.accepted(), "{name}");
    }
}

#[test]
fn the_nearest_config_holds_for_named_files_too() {
    let folder = Folder::new("config");
    let config = json!({
        "exclude": ["src/old", "*.story.vue"],
        "causes": { "style-false": "warning", "key-equals-branch-key": "off", "unsupported": "warning" },
        "templateOptions": { "delimiters": ["[[", "]]"] },
    });
    folder.write("blocktree.json", config.to_string());
    folder.write("src/A.vue", vue(&[STYLE, KEYS, "{{ a b }}"]));
    folder.write("src/Pug.vue", PUG);
    folder.write("src/old/B.vue", "<template>");
    folder.write("src/A.story.vue", "<template>");
    let expected =
        ["src/A.vue:2 warning style-false", "src/Pug.vue:1 warning UNSUPPORTED_TEMPLATE"];
    for paths in [&[][..], &["src/A.vue", "src/old/B.vue", "src/A.story.vue", "src/Pug.vue"]] {
        let ran = folder.run(&[&["check", "--json", "--no-comments"], paths].concat());
        assert_eq!((ran.status, reported(&ran)), (0, expected.map(String::from).into()));
    }
    let ran = folder.run(&["check", "src/old/../old/B.vue"]);
    assert_eq!((ran.status, &*ran.stderr), (0, "checked 0 files; 1 excluded\n"));
    assert_eq!(folder.run(&["check", "--delimiters", "{{", "}}"]).status, 2);
    assert_eq!(blocktree(&["check", &folder.path("src")]).status, 0);
    folder.write("src/blocktree.json", "{ /* nothing */ }");
    assert_eq!(folder.run(&["check"]).status, 2);
    for glob in ["A.vue", "src/A.vue", "./src/A.vue", "**/A.v*", &folder.path("src/A.vue")] {
        assert_eq!(folder.run(&["check", "src/A.vue", "--exclude", glob]).status, 0, "{glob}");
    }
    assert_eq!(folder.run(&["check", "src/A.vue", "--exclude", "rc"]).status, 2);
}

#[test]
fn a_mistake_in_the_config_is_named() {
    let folder = Folder::new("bad-config");
    folder.write("A.vue", vue(&[]));
    let cases = [
        (r#"{"excludes": []}"#, "unknown field `excludes`"),
        (
            r#"{"causes": {"shared-onze": "off"}}"#,
            "no cause `shared-onze`, but there is `shared-once`",
        ),
        (r#"{"causes": {"shared-once": "warn"}}"#, "`warn`"),
        (r#"{"templateOptions": {"delimiter": []}}"#, "`delimiter`"),
        (r#"{"exclude": ["{a"]}"#, "{a"),
        (r#"{"componentFolders": ["widgets"]}"#, "widgets"),
    ];
    for (config, expected) in cases {
        folder.write("blocktree.json", config);
        let ran = folder.run(&["check"]);
        assert!(
            ran.status == 2
                && ran.stderr.contains(expected)
                && ran.stderr.contains("blocktree.json"),
            "{}",
            ran.stderr
        );
    }
}

#[test]
fn a_baseline_leaves_only_what_is_new() {
    let folder = Folder::new("baseline");
    folder.write("src/A.vue", vue(&[STYLE, KEYS]));
    folder.write("src/Pug.vue", PUG);
    folder.write("list.json", UNKEYED);
    let run = |args: &[&str]| folder.run(&[args, &["--baseline", "ci/baseline.json"]].concat());
    let text = || std::fs::read_to_string(folder.path("ci/baseline.json")).unwrap();
    assert!(run(&["check"]).stderr.contains("--update-baseline writes it"));
    assert_eq!(run(&["check", "--update-baseline"]).status, 0);
    assert_eq!(folder.run(&["stats", "list.json"]).status, 0);
    assert_eq!(folder.run(&["stats", "list.json", "--deny-warnings"]).status, 1);
    assert_eq!(run(&["stats", "list.json", "--update-baseline"]).status, 0);
    assert_eq!(run(&["stats", "list.json", "--deny-warnings"]).status, 0);
    let first = text();

    folder.write("src/A.vue", vue(&["<hr>", KEYS, "", STYLE]).replace('\n', "\r\n"));
    assert_eq!(run(&["check"]).status, 0);
    assert_eq!(run(&["check", "src/A.vue", "--update-baseline"]).status, 0);
    assert_eq!(text(), first);
    let edited = STYLE.replace(" :", "\n  :").replace("text", "other");
    folder.write("src/A.vue", vue(&[&edited]));
    let ran = run(&["check"]);
    assert!(
        ran.status == 0 && ran.stderr.contains("1 in the baseline no longer"),
        "{}",
        ran.stderr
    );
    folder.write("src/A.vue", vue(&[&STYLE.replace("bad", "worse"), STYLE]));
    let ran = run(&["check", "--json"]);
    assert_eq!((ran.status, reported(&ran)), (1, vec!["src/A.vue:2 error style-false".into()]));
    assert_eq!(run(&["check", "missing.vue", "--update-baseline"]).status, 2);
}

#[test]
fn a_baseline_replaces_only_a_baseline() {
    let folder = Folder::new("no-baseline");
    folder.write("A.vue", vue(&[KEYS]));
    for content in ["{}", "notes"] {
        let path = folder.write("package.json", content);
        assert_eq!(folder.run(&["check", "--update-baseline", "--baseline", &path]).status, 2);
        assert_eq!(std::fs::read_to_string(path).unwrap(), content);
    }
}

#[test]
fn an_annotation_is_one_line_whatever_the_file_holds() {
    let folder = Folder::new("github");
    folder.write(
        "a,b:%0A\n::error::.vue",
        vue(&[&KEYS.replace("one", "<pre>5%\n::stop-commands::x</pre>")]),
    );
    let ran = folder.run(&["check", "--format", "github"]);
    let start = "::error file=a%2Cb%3A%250A%0A%3A%3Aerror%3A%3A.vue,line=2,endLine=3,title=blocktree(key-equals-branch-key)::two different";
    assert!(ran.status == 1 && ran.stdout.starts_with(start), "{}", ran.stdout);
    assert_eq!(ran.stdout.lines().count(), 1);
}

#[test]
fn explain_gives_the_entry_of_the_manual() {
    let ran = blocktree(&["explain", "shared-once"]);
    assert!(
        ran.stdout.contains("Rewrite: put `v-once`")
            && common::read("../../docs/vue-faults.md").contains(&ran.stdout)
    );
    assert!(blocktree(&["explain"]).stdout.contains("\nindex-key "));
    assert_eq!(blocktree(&["explain", "shared"]).status, 2);
}
