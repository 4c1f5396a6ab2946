//! `blocktree compile` on the files that people have.

use std::fs;
use std::process::{Command, Output, Stdio};

use serde_json::{Value, json};
use tempfile::TempDir;

/// A folder with some files in it.
struct Project(TempDir);

impl Project {
    fn new(files: &[(&str, &str)]) -> Self {
        let project = Self(tempfile::tempdir().unwrap());
        for (name, text) in files {
            let path = project.0.path().join(name);
            fs::create_dir_all(path.parent().unwrap()).unwrap();
            fs::write(path, text).unwrap();
        }
        project
    }

    fn command(&self, arguments: &str) -> Command {
        let mut command = Command::new(env!("CARGO_BIN_EXE_blocktree"));
        command.current_dir(&self.0).arg("compile").args(arguments.split(' '));
        command
    }

    /// The exit status, standard output and standard error.
    fn compile(&self, arguments: &str) -> (i32, String, String) {
        let Output { status, stdout, stderr } = self.command(arguments).output().unwrap();
        (
            status.code().unwrap(),
            String::from_utf8(stdout).unwrap(),
            String::from_utf8(stderr).unwrap(),
        )
    }

    fn json(&self, arguments: &str) -> (i32, Vec<Value>) {
        let (status, stdout, _) = self.compile(&format!("--json {arguments}"));
        (status, stdout.lines().map(|line| serde_json::from_str(line).unwrap()).collect())
    }

    fn read(&self, name: &str) -> String {
        fs::read_to_string(self.0.path().join(name)).unwrap()
    }
}

#[test]
fn the_template_is_found_wherever_it_stands() {
    let project = Project::new(&[
        ("bare.html", "<template v-if=\"a\">\n  <p>b</p>\n</template>"),
        ("src/bom.vue", "\u{feff}<template><template v-if=\"a\"><p>b</p></template></template>"),
        (
            "src/crlf.vue",
            "<template>\r\n<template v-if=\"a\">\r\n<p>b</p>\r\n</template>\r\n</template>\r\n",
        ),
        (
            "src/later.vue",
            "<!-- <template>c</template> -->\n<script>'<template>d</template>'</script>\n<docs><template>e</template></docs>\n<template lang=\"html\"><template v-if=\"a\"><p>b</p></template></template>",
        ),
        (
            "scenario.json",
            r#"{ "template": "<template v-if=\"a\"><p>b</p></template>", "states": [{}] }"#,
        ),
    ]);
    let (status, results) = project.json("--bindings {} bare.html src scenario.json");
    assert_eq!((status, results.len()), (0, 5));
    assert!(results[0]["code"].as_str().unwrap().contains("_ctx.a"));
    assert!(results.iter().all(|result| result["code"] == results[0]["code"]), "{results:#?}");
}

#[test]
fn a_vue_file_is_compiled_as_a_build_does() {
    let project = Project::new(&[
        ("package.json", "{}"),
        ("src/types.ts", "export interface Props { title: string }"),
        (
            "src/A.vue",
            "<script setup lang=\"ts\">import type { Props } from './types'; defineProps<Props>(); let n = 1</script><template><img src=\"./a.png\" :alt=\"title + n\"></template><style scoped>a {}</style>",
        ),
    ]);
    // Each is from Vue 3.5.48 under the options of @vitejs/plugin-vue.
    for (flags, expected) in [
        ("", "import _imports_0 from './a.png'\n"),
        ("", "render(_ctx, _cache, $props, $setup, $data, $options) {"),
        ("", "alt: $props.title + $setup.n\n"),
        (" --inline", "(_ctx: any,_cache: any) => {"),
        (" --inline", "alt: __props.title + _unref(n)\n"),
        (" --emit ssr --dev", "} data-v-ee600097>"),
        (" --no-asset-urls", "src: \"./a.png\""),
    ] {
        let (status, code, _) = project.compile(&format!("src/A.vue{flags}"));
        assert!(status == 0 && code.contains(expected), "{expected} is not in {code}");
    }
}

#[test]
fn a_broken_script_is_an_error_and_a_broken_project_is_not() {
    let project = Project::new(&[
        ("tsconfig.json", "{ broken"),
        ("loop.ts", "export * from './loop'"),
        ("a.vue", "<template>a</template>\n<script setup>\nconst = 1</script>"),
        (
            "b.vue",
            "<script setup lang=ts>import { P } from './loop'; defineProps<P>()</script><template>{{ b }}</template>",
        ),
    ]);
    let (status, results) = project.json("a.vue b.vue");
    let [error, warning] = [0, 1].map(|index| &results[index]["diagnostics"][0]);
    assert_eq!((status, &error["line"], &error["column"]), (2, &json!(3), &json!(7)));
    assert_eq!(warning["severity"], "warning");
    assert!(results[1]["code"].as_str().unwrap().contains("_ctx.b"));
}

#[test]
fn a_file_without_a_template_is_skipped() {
    let project = Project::new(&[("a.vue", "<script>export default {}</script>")]);
    assert_eq!(
        project.json("a.vue"),
        (0, vec![json!({ "path": "a.vue", "code": null, "diagnostics": [] })])
    );
    assert_eq!(
        project.compile("a.vue"),
        (0, String::new(), "a.vue has no template, so it is skipped\n".into())
    );
}

#[test]
fn a_bad_file_says_why_and_the_others_are_still_done() {
    let project = Project::new(&[
        ("pug.vue", "<template lang=\"pug\">\np <b\n</template>"),
        ("src.vue", "<template src=\"./a.html\"/>"),
        ("twice.vue", "<template/>\n<template/>"),
        ("broken.vue", "<script/>\n<template>\n  😀<p v-else/>\n</template>"),
        ("good.vue", "<template>good</template>"),
    ]);
    let (status, stdout, stderr) =
        project.compile("pug.vue src.vue twice.vue missing.vue broken.vue good.vue");
    assert_eq!(status, 2);
    assert!(stdout.starts_with("// good.vue\n") && stdout.contains("return \"good\""), "{stdout}");
    for expected in [
        "written in pug",
        "give `./a.html` instead",
        "twice.vue:2:1",
        "missing.vue",
        "error[X_V_ELSE_NO_ADJACENT_IF]",
    ] {
        assert!(stderr.contains(expected), "{expected} is not in {stderr}");
    }
    let error = &project.json("broken.vue").1[0]["diagnostics"][0];
    assert_eq!([&error["line"], &error["column"]], [3, 5]);
}

#[test]
fn control_characters_do_not_reach_the_terminal() {
    let project = Project::new(&[("a.html", "<p :a=\"\u{1b}[2J\u{9b}\">\u{7}</p>")]);
    let (status, _, stderr) = project.compile("a.html");
    assert_eq!(status, 2);
    assert!(!stderr.contains(|it: char| it.is_control() && it != '\n'), "{stderr:?}");
}

#[test]
fn a_closed_pipe_ends_quietly() {
    let project = Project::new(&[("a.html", &"<p>{{ a }}</p>".repeat(20_000))]);
    let mut child =
        project.command("a.html").stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
    drop(child.stdout.take());
    let output = child.wait_with_output().unwrap();
    assert_eq!((output.status.code(), output.stderr), (Some(0), vec![]));
}

#[test]
fn each_stage_can_be_shown() {
    let project = Project::new(&[("a.vue", "<template>\n<p :id=\"a\">{{ b }}</p></template>")]);
    for (stage, expected) in [
        ("tokens", "   2 | AttributeName  \":id\"\n"),
        (
            "ast",
            "   2 | element <p>\n   2 |   directive v-bind:id = \"a\"\n   2 |   interpolation \"b\"\n",
        ),
        ("ir", "   2 | return block <p> TEXT PROPS\n"),
        ("ssr", "export function ssrRender("),
    ] {
        let (status, stdout, _) = project.compile(&format!("a.vue --emit {stage}"));
        assert!(status == 0 && stdout.contains(expected), "{stdout}");
    }
}

#[test]
fn out_dir_mirrors_the_folders_with_maps_that_lead_back() {
    let project = Project::new(&[
        ("a/index.vue", "<template>{{ a }}</template>"),
        ("b/index.vue", "<template>{{ b }}</template>"),
    ]);
    assert_eq!(
        project.compile("a b --out-dir out --source-map"),
        (0, String::new(), String::new())
    );
    assert!(project.read("out/a/index.js").contains("_ctx.a"));
    assert!(project.read("out/b/index.js").ends_with("\n//# sourceMappingURL=index.js.map\n"));
    let map: Value = serde_json::from_str(&project.read("out/b/index.js.map")).unwrap();
    assert_eq!((&map["sources"], &map["names"]), (&json!(["../../b/index.vue"]), &json!(["b"])));
}

#[test]
fn out_dir_replaces_no_other_output() {
    let project = Project::new(&[("a.vue", "<template>vue</template>"), ("a.html", "html")]);
    let (status, _, stderr) = project.compile("a.vue a.html --out-dir missing/..");
    assert!(status == 2 && stderr.contains("is already the output of a.vue"), "{stderr}");
    assert!(project.read("a.js").contains("\"vue\""));
}

#[test]
fn out_dir_replaces_only_what_it_wrote_and_nobody_edited() {
    let template = "<template>old</template>";
    let project = Project::new(&[
        ("own.vue", template),
        ("edited.vue", template),
        ("hand.vue", template),
        ("hand.js", "mine"),
        ("map.vue", template),
        ("map.js.map", "mine"),
    ]);
    let write = |name, text: &str| fs::write(project.0.path().join(name), text).unwrap();
    assert_eq!(project.compile(". --out-dir . --source-map").0, 2);
    write("own.vue", "<template>new</template>");
    write("own.js", &project.read("own.js").replace('\n', "\r\n"));
    write("edited.js", &project.read("edited.js").replace("old", "mine"));
    let (status, _, stderr) = project.compile(". --out-dir . --source-map");
    assert_eq!((status, stderr.matches("is not replaced").count()), (2, 3), "{stderr}");
    assert!(
        project.read("own.js").contains("\"new\"") && project.read("own.js.map").contains("new")
    );
    for kept in ["edited.js", "hand.js", "map.js.map"] {
        assert!(project.read(kept).contains("mine"), "{kept}");
    }
}

#[test]
fn the_urls_of_a_source_map_are_escaped() {
    let project = Project::new(&[("a#1%.html", "a")]);
    assert_eq!(project.compile("a#1%.html --out-dir out --source-map").0, 0);
    assert!(project.read("out/a#1%.js").ends_with("sourceMappingURL=a%231%25.js.map\n"));
    let map: Value = serde_json::from_str(&project.read("out/a#1%.js.map")).unwrap();
    assert_eq!(map["sources"], json!(["../a%231%25.html"]));
}
