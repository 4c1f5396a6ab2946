//! `check` and `run` on the command line.

mod common;

use common::{Folder, blocktree, with_input};
use serde_json::json;

const FAULTY: &str = "<template>\n  <p v-if=\"a\" :key=\"1\" class=\"x\">é</p>\n  <p v-else class=\"y\"/>\n</template>\n";

#[test]
fn a_finding_shows_the_line_the_change_and_both_pages() {
    let ran =
        blocktree(&["check", "harness/tests/cases/user-key-equals-generated-branch-key.json"]);
    assert_eq!(ran.status, 1);
    let parts = [
        "branch-key.json:2:22",
        "^^^^",
        "when `paid` changes from true to false",
        "the page shows class=\"paid\"",
        "it should show class=\"due\"",
    ];
    parts
        .into_iter()
        .for_each(|part| assert!(ran.stdout.contains(part), "{part} is not in {}", ran.stdout));
}

#[test]
fn a_file_gives_the_same_finding_however_it_was_saved() {
    let folder = Folder::new("cli-saved");
    let utf16: Vec<u8> =
        format!("\u{feff}{FAULTY}").encode_utf16().flat_map(u16::to_le_bytes).collect();
    let files = [
        folder.write("plain.vue", FAULTY),
        folder.write("marked.vue", format!("\u{feff}{FAULTY}")),
        folder.write("crlf.VUE", FAULTY.replace('\n', "\r\n")),
        folder.write("utf16.vue", utf16),
        folder.write("script.vue", format!("<script>const a = '<template>'</script>{FAULTY}")),
    ];
    for file in files {
        let finding = blocktree(&["check", "--json", &file]).json().remove(0)["findings"][0].take();
        assert_eq!([&finding["line"], &finding["column"], &finding["step"]], [2, 3, 1], "{file}");
    }
    assert_eq!(with_input(&["check", "-"], FAULTY).status, 1);
}

#[test]
fn bad_files_get_a_message_each_and_the_others_are_still_checked() {
    let folder = Folder::new("cli-bad");
    let cases = [
        (folder.path("missing.vue"), "cannot read this file"),
        (folder.write("latin1.vue", b"<template>\n\xe9</template>"), "not valid UTF-8 at line 2, column 1"),
        (folder.write("else.vue", "<template>\n <p v-else/></template>"), "else.vue:2:2"),
        (folder.write("pug.vue", "<template lang=\"pug\">p</template>"), "pug"),
        (folder.write("misspelt.json", "{\n\"template\": \"\",\n\"state\": []}"), "unknown field `state`"),
        (folder.write("empty.json", "{\"template\": \"\", \"states\": []}"), "at least one state"),
        (folder.write("future.json", "{\"version\": 2, \"template\": \"\", \"states\": [{}]}"), "only version 1"),
        (folder.write("child.json", "{\"template\": \"<A/>\", \"states\": [{}],\n\"components\": {\"A\": {\"template\": \"\\u00e9\\n<p v-else/>\"}}}"), "child.json:2:43"),
        (folder.write("throws.json", "{\"template\": \"{{ a.b }}\", \"states\": [{}]}"), "throws at step 0"),
        (folder.write("endless.html", "<a @click='while (true) {};'/>"), "over the limit"),
    ];
    let paths = cases.iter().map(|(path, _)| path.as_str());
    let args: Vec<_> = ["check"].into_iter().chain(paths).chain(["examples/rows.json"]).collect();
    let ran = blocktree(&args);
    cases.iter().for_each(|(_, words)| {
        assert!(ran.stderr.contains(words), "{words} is not in {}", ran.stderr)
    });
    assert!(ran.stderr.ends_with("checked 11 files: 1 ok, 10 with an error\n"), "{}", ran.stderr);
    assert_eq!(ran.status, 2);
}

#[test]
fn a_file_with_no_template_is_skipped() {
    let folder = Folder::new("cli-skipped");
    let files = [
        folder.write("script.vue", "<script>export default {}</script>"),
        folder.write("empty.vue", "<template></template>"),
    ];
    let ran = blocktree(&["check", &files[0], &files[1]]);
    assert_eq!((ran.status, &*ran.stderr), (0, "checked 2 files: 1 ok, 1 with no template\n"));
    let reports = blocktree(&["check", "--json", &files[0], &files[1]]).json();
    assert_eq!([&reports[0]["verdict"], &reports[1]["verdict"]], ["skipped", "ok"]);
}

#[test]
fn any_number_of_jobs_gives_the_same_output() {
    let with =
        |jobs| blocktree(&["check", "--json", "--seed", "7", "--jobs", jobs, "examples"]).stdout;
    assert_eq!(with("1"), with("3"));
    assert_eq!(with("1").lines().count(), 5);
}

#[test]
fn run_prints_each_step_and_ends_where_the_lane_throws() {
    let steps = |lane| {
        blocktree(&["run", "--json", "--lane", lane, "examples/star-ratings.json"]).json().remove(0)
            ["steps"]
            .take()
    };
    let stars = |rows: usize| json!({ "html": "<b>*</b>".repeat(2 * rows) });
    assert_eq!(steps("fresh"), json!([stars(4), stars(3)]));
    assert_eq!(steps("full"), steps("fresh"));
    assert_eq!(steps("block")[0], stars(4));
    assert!(steps("block")[1]["error"].is_string());
}

#[test]
fn control_characters_do_not_reach_the_terminal() {
    let scenario = json!({ "template": "<p v-if='a' :key='1'>\u{1b}[2J\u{9b}</p><p v-else>\u{7}</p>", "states": [{ "a": 1 }, { "a": 0 }] });
    for (command, input) in [
        ("check", scenario.to_string()),
        ("run", scenario.to_string()),
        ("check", scenario["template"].as_str().unwrap().into()),
    ] {
        let ran = with_input(&[command, "-"], &input);
        assert!(ran.stdout.contains("[2J"), "{}", ran.stdout);
        assert!(!ran.stdout.contains(|c: char| c.is_control() && c != '\n'), "{:?}", ran.stdout);
    }
}

#[test]
fn the_report_never_replaces_an_input() {
    let file = Folder::new("cli-report").write("page.html", "<p/>");
    assert_eq!(blocktree(&["stats", "--html", &file, &file]).status, 2);
    assert_eq!(std::fs::read_to_string(file).unwrap(), "<p/>");
}
