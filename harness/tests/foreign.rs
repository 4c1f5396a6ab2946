//! Code from other compilers: as a scenario's `render`, and from a `--compiler` command.

mod common;

use blocktree::{Cause, Checker, Report, Scenario, Verdict};
use blocktree_compiler::{Arena, Mode, Options, compile};
use common::{Folder, blocktree, repository, scenario};
use serde_json::json;

const TEMPLATE: &str = "<p :title='title'>{{ text }}</p>";

fn check(render: &str) -> Report {
    let states = json!([{ "title": "a", "text": "x" }, { "title": "b" }, { "text": "y" }]);
    Checker::default()
        .check(&scenario(json!({ "template": TEMPLATE, "render": render, "states": states })))
}

fn module(call: &str) -> String {
    let imports =
        "import { openBlock as _o, createElementBlock as _b, toDisplayString as _s } from 'vue'";
    format!(
        "{imports}\nconst _names = ['title']\nexport function render(_ctx, _cache) {{ return (_o(), {call}) }}"
    )
}

#[test]
fn each_way_to_write_right_code_passes() {
    let forms = [
        module("_b('p', { title: _ctx.title }, _s(_ctx.text), 9, _names)"),
        module("_b('p', { title: _ctx['title'] }, _s(this.text), 1 | 8, ['title'])"),
        "const { openBlock, createBlock } = Vue; return function render(c) { return (openBlock(), createBlock('p', { title: c.title }, c.text, 17)) }".into(),
        "const _Vue = Vue; return function render(_ctx) { with (_ctx) { const { createVNode: _v } = _Vue; return _v('p', { title }, text) } }".into(),
        "import * as V from 'vue'; export default (_ctx, _cache, $props, $setup) => V.createVNode('p', { title: $setup.title }, $props.text)".into(),
        "import { createVNode, withScopeId } from 'vue'; const id = withScopeId('x'); export const render = (_ctx) => createVNode('p', { title: _ctx.title }, _ctx.text)".into(),
    ];
    forms.iter().for_each(|code| assert_eq!(check(code).verdict(), Verdict::Ok, "{code}"));
}

#[test]
fn each_kind_of_wrong_code_is_the_compilers_own_finding() {
    let cases = [
        (module("_b('p', { title: _ctx.title }, _s(_ctx.text), 1)"), Cause::SkippedUpdate, 1),
        (
            module("_b('p', { title: _ctx.title }, _s(_ctx.text), 8, _names)"),
            Cause::SkippedUpdate,
            2,
        ),
        (module("_b('p', null, _s(_ctx.text), 1)"), Cause::WrongAtMount, 0),
        (module("_b('p', { title: title }, _s(_ctx.text), 9, _names)"), Cause::Throws, 0),
        (module("_b('p', {"), Cause::InvalidCode, 0),
        (module("_b('p')") + "\nconst _names = 1", Cause::InvalidCode, 0),
    ];
    for (code, cause, step) in cases {
        let finding = check(&code).findings.remove(0);
        assert_eq!(
            (finding.cause, finding.step(), finding.is_compilers_own),
            (cause, step, true),
            "{code}"
        );
    }
}

#[test]
fn a_memo_that_changes_nothing_may_be_left_out_or_added() {
    let code = |template: &str| {
        compile(&Arena::new(), template, &Options { exact: true, ..Options::default() }).code
    };
    let (memoised, plain) = ("<p v-memo='[a]'><Row/>{{ a }}</p>", "<p><Row/>{{ a }}</p>");
    for (template, compiled) in [(memoised, plain), (plain, memoised)] {
        let report = Checker::default().check(&scenario(json!({
            "template": template,
            "render": code(compiled),
            "components": { "Row": { "template": "<i/>" } },
            "states": [{ "a": 1 }, {}, { "a": 2 }],
        })));
        assert_eq!(report.verdict(), Verdict::Ok, "{template}");
    }
}

#[test]
fn rows_keep_their_nodes_although_a_memo_is_left_out() {
    let template = "<template v-for='x in xs' :key='x'><p/><p v-memo='[a]'/></template>";
    let code = compile(
        &Arena::new(),
        &template.replace(" v-memo='[a]'", ""),
        &Options { exact: true, ..Options::default() },
    )
    .code;
    let states = json!([{ "xs": [1, 2], "a": 1 }, {}, { "a": 2 }]);
    let report = Checker::default()
        .check(&scenario(json!({ "template": template, "render": code, "states": states })));
    assert_eq!(report.verdict(), Verdict::Ok);
}

#[test]
fn a_spread_where_a_helper_takes_one_value_is_unsupported() {
    let report = check(&module("_b('p', null, _s(...[_ctx.text]))"));
    assert_eq!(report.verdict(), Verdict::Unsupported);
}

#[test]
fn valid_code_that_cannot_be_run_is_unsupported_with_its_position() {
    let report = check(&module("_b('p', null, String(class {}))"));
    assert_eq!(report.verdict(), Verdict::Unsupported);
    assert!(
        report.problems[0].message.contains("at 3:75 of the compiled code"),
        "{}",
        report.problems[0].message
    );
}

#[test]
fn our_own_output_read_back_gives_the_same_verdicts() {
    let with_block =
        Options { mode: Mode::Function, prefix_identifiers: false, ..Options::default() };
    let cases = std::fs::read_dir(repository().join("harness/tests/cases"))
        .unwrap()
        .map(|entry| entry.unwrap().path());
    for path in cases.filter(|path| path.extension().is_some_and(|it| it == "json")) {
        let own = blocktree::Scenario::parse(&std::fs::read_to_string(&path).unwrap()).unwrap();
        let outcome = |scenario| {
            Vec::from_iter(
                Checker::default()
                    .check(scenario)
                    .findings
                    .iter()
                    .map(|it| (it.cause, it.step(), it.is_compilers_own)),
            )
        };
        let mut read_back = own.clone();
        let code = |template: &str| {
            Some(
                compile(&Arena::new(), template, &Options { exact: true, ..Options::default() })
                    .code,
            )
        };
        read_back.render = code(&own.template);
        read_back
            .components
            .values_mut()
            .for_each(|component| component.render = code(&component.template));
        assert_eq!(outcome(&read_back), outcome(&own), "{}", path.display());
        assert!(Checker::default().check(&read_back).problems.is_empty());
    }
    let options = Options {
        optimizations: with_block.optimizations - blocktree_compiler::Optimizations::CACHE_HANDLERS,
        ..with_block
    };
    assert_eq!(check(&compile(&Arena::new(), TEMPLATE, &options).code).verdict(), Verdict::Ok);
}

/// A compiler that knows `<p></p>`, and does `otherwise` on a template that holds `bad`.
#[cfg(unix)]
fn mock(otherwise: &str) -> String {
    let code = json!({ "code": "return () => Vue.createVNode('p')" });
    format!(
        "while read -r line; do case $line in *bad*) {otherwise};; *) cat <<'END'\n{code}\nEND\n;; esac; done"
    )
}

#[cfg(unix)]
#[test]
fn a_compiler_that_fails_on_one_template_is_started_again() {
    let folder = Folder::new("foreign-fails");
    let files = [folder.write("1.html", "<p>bad</p>"), folder.write("2.html", "<p></p>")];
    let failures = [
        ("echo out of memory >&2; exit 3", "ends with exit status: 3, saying: out of memory"),
        ("echo hello", "answers with neither `code` nor `error`: hello"),
        ("echo '{\"error\":\"too hard\"}'", "refuses it: too hard"),
        ("sleep 600", "gives no answer within 10 seconds"),
    ];
    for (otherwise, words) in failures {
        let ran = blocktree(&[
            "check",
            "--jobs",
            "1",
            "--compiler",
            &mock(otherwise),
            &files[0],
            &files[1],
        ]);
        assert!(ran.stdout.contains(words) && ran.stdout.contains("<p>bad</p>"), "{}", ran.stdout);
        assert!(ran.stderr.contains("1 ok, 1 with a mismatch"), "{}", ran.stderr);
        assert_eq!(ran.status, 1);
    }
}

#[cfg(unix)]
#[test]
fn a_command_that_never_works_is_an_error() {
    let ran =
        blocktree(&["check", "--json", "--compiler", "no-such-compiler", "examples/rows.json"]);
    assert_eq!((ran.status, &ran.json()[0]["verdict"]), (2, &json!("error")));
    assert!(ran.stdout.contains("no-such-compiler"));
}

#[cfg(unix)]
#[test]
fn a_saved_finding_holds_the_code_and_needs_no_compiler() {
    let folder = Folder::new("foreign-saved");
    let file = folder.write("page.html", "<p>{{ text }}</p>");
    let ran = blocktree(&[
        "check",
        "--json",
        "--compiler",
        &mock(":"),
        "--out",
        &folder.path("out"),
        &file,
    ]);
    let finding = &ran.json()[0]["findings"][0];
    assert_eq!(finding["compilers_own"], true);
    assert_eq!(
        blocktree(&["check", "--json", finding["saved"].as_str().unwrap()]).json()[0]["findings"]
            [0]["cause"],
        finding["cause"]
    );
}

#[cfg(unix)]
#[test]
fn shrinking_asks_the_compiler_for_each_smaller_template() {
    // Its code ends with the length of the request, which tells what it was made for.
    let compiler = r#"while read -r line; do echo "{\"code\": \"return () => Vue.createVNode('q') // ${#line}\"}"; done"#;
    let ran = blocktree(&["fuzz", "--json", "--cases", "3", "--compiler", compiler]);
    assert_eq!(ran.status, 1);
    let saved = scenario(ran.json()[0]["scenario"].clone());
    let request = json!({ "template": saved.template, "ts": false }).to_string();
    assert!(saved.render.unwrap().ends_with(&format!("// {}", request.len())));
    assert!(saved.template.len() < 10, "{}", saved.template);
}

/// A compiler of templates such as `<p>1</p>`, which runs `after` after each answer.
#[cfg(unix)]
fn digit_compiler(after: &str) -> String {
    let answer = r#"{\"code\": \"return () => Vue.createVNode('p', null, '$(echo "$line" | tr -dc 0-9)')\", \"error\": \"\"}"#;
    format!("while read -r line; do answer=\"{answer}\"; echo \"$answer\"; {after}; done")
}

#[cfg(unix)]
#[test]
fn a_line_too_many_is_a_protocol_error_and_no_finding() {
    let folder = Folder::new("foreign-protocol");
    let files = [1, 2, 3, 4].map(|n| folder.write(&format!("{n}.html"), format!("<p>{n}</p>")));
    let check = |after| {
        let args = ["check", "--jobs", "1", "--compiler", &digit_compiler(after)];
        blocktree(&[&args[..], &files.each_ref().map(String::as_str)].concat())
    };
    assert_eq!(check(":").status, 0);
    for after in ["echo", "echo \"$answer\"", "sleep 0.2; echo \"$answer\"", "sleep 0.2; echo done"]
    {
        let ran = check(after);
        assert_eq!((ran.status, &*ran.stdout), (2, ""), "{after}");
        assert!(ran.stderr.contains("protocol error"), "{}", ran.stderr);
    }
}

#[cfg(unix)]
#[test]
fn a_request_has_the_template_options() {
    let folder = Folder::new("foreign-options");
    let (file, log) = (folder.write("a.html", "<p>1</p>"), folder.path("log"));
    let compiler = format!("read -r line; echo \"$line\" >> '{log}'");
    let flags = "--delimiters [[ ]] --custom-element x-* --namespace svg --compat filters";
    blocktree(&Vec::from_iter(
        ["check", &file, "--compiler", &compiler].into_iter().chain(flags.split(' ')),
    ));
    let log = std::fs::read_to_string(log).unwrap();
    assert_eq!(
        serde_json::from_str::<serde_json::Value>(log.lines().next().unwrap()).unwrap()["options"],
        json!({ "delimiters": ["[[", "]]"], "isCustomElement": ["x-*"], "ns": 1, "compatConfig": { "COMPILER_FILTERS": true } })
    );
}

#[cfg(unix)]
#[test]
fn ctrl_c_ends_the_compiler_too() {
    use rustix::process::{Pid, Signal, kill_process};
    use std::io::Read;

    let pipe = Folder::new("foreign-interrupt").path("pipe");
    assert!(std::process::Command::new("mkfifo").arg(&pipe).status().unwrap().success());
    let compiler = format!("(sleep 5; echo alive) > '{pipe}'");
    let mut child =
        common::command(&["check", "--compiler", &compiler, "examples/rows.json"]).spawn().unwrap();
    // This opens when the compiler has started, and ends when the compiler does.
    let mut pipe = std::fs::File::open(pipe).unwrap();
    kill_process(Pid::from_child(&child), Signal::INT).unwrap();
    assert_eq!(child.wait().unwrap().code(), Some(130));
    assert_eq!(pipe.read(&mut [0]).unwrap(), 0);
}

#[cfg(unix)]
#[test]
fn a_case_that_the_compiler_does_not_support_is_skipped_and_counted() {
    let compiler = r#"while read -r line; do echo '{"unsupported": "not yet"}'; done"#;
    let ran =
        blocktree(&["fuzz", "--json", "--cases", "20", "--features", "if", "--compiler", compiler]);
    let [total] = &ran.json()[..] else { panic!("{}", ran.stdout) };
    assert_eq!((ran.status, &total["skipped"]), (0, &json!(20)));
    assert_eq!(total["unsupported"], json!({ "the compiler does not support this: not yet": 20 }));
    let ran = blocktree(&["check", "--json", "examples/profile.vue", "--compiler", compiler]);
    assert_eq!(ran.json()[0]["verdict"], "unsupported");
}

#[cfg(unix)]
#[test]
fn fuzzing_a_compiler_shows_and_saves_the_faults_of_vue_only_on_request() {
    // The command's exact code, which is Vue's.
    let own = env!("CARGO_BIN_EXE_blocktree");
    let compiler = format!(
        r#"while read -r line; do printf '%s,"states":[{{}}]}}' "${{line%?}}" | '{own}' compile - --exact --json; done"#
    );
    let folder = Folder::new("foreign-own-faults");
    let fuzz = |more: &[&str]| {
        let args = [
            "fuzz",
            "--json",
            "--cases",
            "60",
            "--features",
            "for,once",
            "--out",
            ".",
            "--compiler",
            &compiler,
        ];
        let ran = folder.run(&[&args, more].concat());
        (ran.status, ran.json().len() - 1, std::fs::read_dir(folder.path("")).unwrap().count())
    };
    assert_eq!(fuzz(&[]), (0, 0, 0));
    let (status, shown, saved) = fuzz(&["--vue-faults"]);
    assert!(status == 0 && shown > 0 && saved == shown, "{status} {shown} {saved}");
}

#[cfg(unix)]
#[test]
fn fuzzing_a_compiler_sends_bindings_and_shrinks_them() {
    let own = env!("CARGO_BIN_EXE_blocktree");
    // It is right, unless a name is a `let`.
    let compiler = format!(
        r#"while read -r line; do case $line in *setup-let*) echo '{{"error": "no"}}';;
        *) printf '%s,"states":[{{}}]}}' "${{line%?}}" | '{own}' compile - --exact --json;; esac; done"#
    );
    let folder = Folder::new("foreign-bindings");
    let ran = folder.run(&[
        "fuzz",
        "--cases",
        "30",
        "--features",
        "bindings",
        "--out",
        ".",
        "--compiler",
        &compiler,
    ]);
    assert_eq!(ran.status, 1, "{}", ran.stderr);
    let saved = std::fs::read_to_string(folder.path("compiler-no-code.json")).unwrap();
    let options = json!(Scenario::parse(&saved).unwrap().options);
    assert_eq!(
        Vec::from_iter(options["bindingMetadata"].as_object().unwrap().values()),
        ["setup-let"]
    );
}

#[test]
fn a_campaign_keeps_to_its_features() {
    let cases = blocktree(&["fuzz", "--print", "--cases", "300", "--features", "if,else"]).stdout;
    assert!(cases.contains(" v-else"));
    for other in [" v-for", "<Foo", " @", " v-model", "<slot", "<Teleport", " :class"] {
        assert!(!cases.contains(other), "{other}");
    }
    assert_eq!(blocktree(&["fuzz", "--features", "iff"]).status, 2);
}
