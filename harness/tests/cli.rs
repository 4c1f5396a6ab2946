//! `check` and `run` on the command line.

mod common;

use common::{Folder, blocktree, command, with_input};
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
        folder.write("cr.vue", FAULTY.replace('\n', "\r")),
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
        (folder.write("future.json", "{\"version\": 3, \"new\": 1}"), "only versions 1 to 2"),
        (folder.write("main.ts", "let a = 1"), "no .vue file"),
        (folder.write("option.json", r#"{"template": "", "options": {"delimiter": 1}}"#), "unknown field `delimiter`"),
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
    assert!(ran.stderr.ends_with("checked 13 files: 1 ok, 12 with an error\n"), "{}", ran.stderr);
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
    assert_eq!(with("1").lines().count(), 8);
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

#[cfg(unix)]
#[test]
fn names_and_bidi_controls_reach_no_output_raw() {
    let folder = Folder::new("cli-bidi");
    let file =
        folder.write("a\nerror: \u{202e}b.vue", FAULTY.replace(['x', 'é'], "\u{202e}\u{2066}"));
    let (report, out) = (folder.path("report.html"), folder.path("out"));
    for args in [
        &["check", "--html", &report, "--out", &out][..],
        &["check", "--json"],
        &["stats"],
        &["run", &file],
    ] {
        let ran = blocktree(&[args, &[&file]].concat());
        let all = ran.stdout + &ran.stderr + &std::fs::read_to_string(&report).unwrap();
        assert!(!all.contains(['\u{202e}', '\u{2066}']) && !all.contains("a\nerror"), "{args:?}");
    }
    assert_eq!(blocktree(&["check", "--json", &file]).json()[0]["path"], file);
}

#[test]
fn the_report_replaces_only_a_report() {
    let folder = Folder::new("cli-report");
    let file = folder.write("b.vue", FAULTY);
    for (name, text) in [("a.vue", FAULTY), ("empty.vue", ""), ("page.html", "<p/>")] {
        let other = folder.write(name, text);
        assert_eq!(blocktree(&["check", "--html", &other, &file]).status, 2);
        assert_eq!(std::fs::read_to_string(other).unwrap(), text);
    }
    let report = folder.write("report.html", "");
    for (command, status) in [("check", 1), ("stats", 0)] {
        assert_eq!(blocktree(&[command, "--html", &report, &file]).status, status);
        assert!(
            std::fs::read_to_string(&report).unwrap().contains(&format!("blocktree {command}"))
        );
    }
}

#[cfg(unix)]
#[test]
fn a_failed_write_leaves_the_old_report_whole() {
    let folder = Folder::new("cli-failed-write");
    let report = folder.path("report.html");
    blocktree(&["stats", "--html", &report, "examples/rows.json"]);
    let before = std::fs::read(&report).unwrap();
    let mut limited = std::process::Command::new("sh");
    limited.args(["-c", "trap '' XFSZ; ulimit -f 1; \"$@\"", "-", env!("CARGO_BIN_EXE_blocktree")]);
    let ran = limited.args(["stats", "--html", &report, "../examples"]).output().unwrap();
    assert_eq!((ran.status.code(), std::fs::read(&report).unwrap()), (Some(2), before));
    assert_eq!(std::fs::read_dir(folder.path("")).unwrap().count(), 1);
}

#[test]
fn a_closed_pipe_stops_no_work() {
    let folder = Folder::new("cli-pipe");
    for number in 0..700 {
        folder.write(&format!("{}{number}.vue", "a".repeat(100)), "<template/>");
    }
    folder.write("z.vue", FAULTY);
    let out = folder.path("out");
    let mut child = command(&["check", "--json", "--out", &out, &folder.path("")]).spawn().unwrap();
    drop(child.stdout.take());
    assert_eq!(child.wait().unwrap().code(), Some(1));
    assert_eq!(std::fs::read_dir(out).unwrap().count(), 1);
}

#[cfg(target_os = "linux")]
#[test]
fn a_full_standard_error_is_a_failure_and_no_panic() {
    let full = std::fs::File::create("/dev/full").unwrap();
    let ran = command(&["check", "examples/rows.json"]).stderr(full).output().unwrap();
    assert_eq!(ran.status.code(), Some(2));
}

#[cfg(unix)]
#[test]
fn a_search_follows_links_and_leaves_out_node_modules() {
    let folder = Folder::new("cli-search");
    folder.write("src/node_modules/a.vue", FAULTY);
    folder.write("shared/b.vue", FAULTY);
    for (link, to) in [
        ("file.vue", "../shared/b.vue"),
        ("folder", "../shared"),
        ("gone.txt", "nowhere"),
        ("gone.vue", "nowhere"),
        ("loop", "."),
    ] {
        std::os::unix::fs::symlink(to, folder.path(&format!("src/{link}"))).unwrap();
    }
    let reports = blocktree(&["check", "--json", &folder.path("src")]).json();
    assert_eq!(
        Vec::from_iter(reports.iter().map(|it| json!([it["path"], it["verdict"]]))),
        [("file.vue", "mismatch"), ("folder/b.vue", "mismatch"), ("gone.vue", "error")]
            .map(|(name, verdict)| json!([folder.path(&format!("src/{name}")), verdict]))
    );
}

#[test]
fn a_scenario_may_have_comments_and_trailing_commas() {
    let scenario = r#"// é
    { /* the root,
    with a fault */ "template": "<p v-if='a' :key='1' id='//'/><p v-else/>",
      "states": [{ "a": 1, }, { "a": 0 },], }"#;
    for text in [scenario.to_owned(), scenario.replace('\n', "\r")] {
        let file = Folder::new("cli-comments").write("a.json", text);
        let finding = blocktree(&["check", "--json", &file]).json().remove(0)["findings"][0].take();
        assert_eq!([&finding["line"], &finding["column"]], [3, 34]);
    }
    assert_eq!(with_input(&["check", "-"], scenario).status, 1);
    assert_eq!(with_input(&["check", "-"], "{ template: '' }").status, 2);
}

#[test]
fn a_saved_finding_holds_its_template_options() {
    let folder = Folder::new("cli-options");
    let template = "<x-a v-if='a' :key='1' class='a'>[[ a ]] {{ not js }}</x-a><x-a v-else/>";
    let scenario =
        json!({ "version": 1, "template": template, "states": [{ "a": 1 }, { "a": 0 }] });
    let inputs = [
        folder.write("bare.html", template),
        folder.write("parent.html", format!("{template}<Child/><slot/>")),
        folder.write("scenario.json", scenario.to_string()),
    ];
    for input in inputs {
        let flags = ["--delimiters", "[[", "]]", "--custom-element", "x-*", "--dev"];
        let args = ["check", "--json", &input, "--out", &folder.path("out")];
        let found = blocktree(&[&args[..], &flags].concat()).json().remove(0)["findings"][0].take();
        for flags in [&[][..], &["--delimiters", "<%", "%>"]] {
            let args = ["check", "--json", found["saved"].as_str().unwrap()];
            let again =
                blocktree(&[&args[..], flags].concat()).json().remove(0)["findings"][0].take();
            assert_eq!(again["message"], found["message"], "{input}");
        }
    }
}

#[test]
fn findings_past_the_twentieth_are_counted_and_listed() {
    let pair = |n| format!("<div><p v-if='a{n}' :key='1' id='a'/><p v-else/></div>\n");
    let file = Folder::new("cli-many").write("a.html", String::from_iter((0..23).map(pair)));
    assert!(blocktree(&["check", &file]).stdout.contains("has 3 more"));
    assert_eq!(
        blocktree(&["check", "--json", &file]).json()[0]["findings"].as_array().unwrap().len(),
        23
    );
}

#[test]
fn v_pre_on_the_root_holds_for_the_whole_template() {
    let file = "<template v-pre><p>{{ a b }}</p></template>";
    let path = Folder::new("root-v-pre").write("Raw.vue", file);
    assert!(blocktree(&["compile", &path]).stdout.contains("\"{{ a b }}\""));
    assert_eq!(
        blocktree(&["run", &path, "--json"]).json()[0]["steps"][0]["html"],
        "<p>{{ a b }}</p>"
    );
    assert_eq!(blocktree(&["check", &path]).status, 0);
}
