//! Inputs up to each limit compile on a small stack, and those past it are refused by name.

use blocktree_compiler::limits::{MAX_DIAGNOSTICS, MAX_ELEMENT_DEPTH, MAX_NODES, MAX_SOURCE_BYTES};
use blocktree_compiler::{
    Arena, BindingMetadata, BindingType, Code, Optimizations, Options, Output, compile,
};

fn on_small_stack(template: &str, options: &Options) -> Output {
    std::thread::scope(|scope| {
        let thread = std::thread::Builder::new().stack_size(512 << 10);
        thread
            .spawn_scoped(scope, || compile(&Arena::new(), template, options))
            .unwrap()
            .join()
            .unwrap()
    })
}

fn nest(open: &str, inner: &str, close: &str, count: usize) -> String {
    [&open.repeat(count), inner, &close.repeat(count)].concat()
}

fn interpolate(code: &str) -> String {
    ["{{ ", code, " }}"].concat()
}

#[track_caller]
fn assert_refused(template: &str, options: &Options, limit: &str) {
    let output = on_small_stack(template, options);
    let last = output.diagnostics.last().expect("it is refused");
    assert_eq!(last.code, Code::LimitExceeded, "{last}");
    assert!(last.message.contains(limit), "{last}");
    assert_eq!(output.code, "");
}

#[test]
fn the_deepest_elements_compile() {
    let variants = [
        Options::default(),
        Options { ssr: true, ..Options::default() },
        Options { optimizations: Optimizations::empty(), ..Options::default() },
    ];
    let shapes = [
        ("<div>", "</div>"),
        ("<div v-if='a' v-for='b in c' v-memo='[d]' v-once>", "</div>"),
        ("<template v-for='a in b'>", "</template>"),
        ("<template v-if='a'>", "</template>"),
        ("<slot>", "</slot>"),
        ("<Suspense v-slot='a'>", "</Suspense>"),
    ];
    for (options, (open, close)) in variants.iter().flat_map(|it| shapes.map(|shape| (it, shape))) {
        let output = on_small_stack(&nest(open, "deepest", close, MAX_ELEMENT_DEPTH), options);
        assert_eq!(output.diagnostics, [], "{open}");
        assert!(output.code.contains("deepest"), "{open}");
    }
}

#[test]
fn the_deepest_expressions_compile() {
    let deep = [
        nest("(", "a", ")", 256),
        nest("[{a:", "a", "}]", 128),
        nest("`${", "a", "}`", 256),
        nest("!", "a", "", 8000),
        nest("a+", "a", "", 4000),
        nest("a.", "a", "", 4000),
        nest("a=", "a", "", 4000),
        nest("b=>", "a", "", 4000),
        nest("a?a:", "a", "", 2000),
        nest("new ", "a", "", 8000),
        ["()=>{", &nest("if(a);else ", "a", "", 4000), "}"].concat(),
        ["a as ", &nest("B<B,", "B", ">", 128)].concat(),
    ];
    for code in deep {
        let output = on_small_stack(&interpolate(&code), &Options::default());
        assert_eq!(output.diagnostics, [], "{}", &code[..20]);
        assert!(output.code.contains("_ctx.a"), "{}", &code[..20]);
    }
}

#[test]
fn the_deepest_constant_is_evaluated() {
    let run = "<i id='a'/>".repeat(5) + &interpolate(&nest("1+", "1", "", 3999));
    assert!(
        on_small_stack(&run, &Options { exact: true, ..Options::default() })
            .code
            .contains("</i>4000\"")
    );
}

#[test]
fn a_pattern_cannot_hide_nesting_from_the_guard() {
    // The guard takes the slash for a division, and then the quote for the start of a string.
    let code = ["()=>{if(a)/'/.test(", &nest("[", "a", "]", 20_000), ")}"].concat();
    let output = on_small_stack(&interpolate(&code), &Options::default());
    assert!(output.code.contains("_ctx.a") || output.diagnostics[0].code == Code::LimitExceeded);
}

#[test]
fn deeper_and_longer_input_is_refused() {
    let options = Options::default();
    assert_refused(&"<div>".repeat(MAX_ELEMENT_DEPTH + 1), &options, "512 nested elements");
    assert_refused(&nest("<div>", "", "</div>", 200_000), &options, "512 nested elements");
    assert_refused(&" ".repeat(MAX_SOURCE_BYTES + 1), &options, "67108864 bytes");
    assert_refused(&"</p>".repeat(MAX_DIAGNOSTICS + 1), &options, "1000 errors");
    assert_refused(&"<A/>".repeat(MAX_NODES + 1), &options, "750000 nodes");
    assert_refused(
        &interpolate(&nest("[", &"a,".repeat(400_000), "]", 1)).repeat(8),
        &options,
        "750000 nodes",
    );
    let models: String = (0..65).map(|index| format!(" v-model.m{index}='a'")).collect();
    assert_refused(&format!("<input{models}>"), &options, "64 `v-model`");
    for (code, limit) in [
        (nest("(", "a", ")", 100_000), "nested brackets"),
        (nest("!", "a", "", 300_000), "chained tokens"),
        (nest("a+", "a", "", 100_000), "chained tokens"),
        (["()=>{", &nest("if(a);else ", "a", "", 50_000), "}"].concat(), "chained tokens"),
        (nest("a<", "a", ">", 10_000), "open `<`"),
        (nest("a<(b=", "a", ")>()", 40), "nested generics"),
        (nest("[", &"a,".repeat(600_000), "]", 1), "bytes in an expression"),
    ] {
        assert_refused(&interpolate(&code), &options, limit);
    }
}

#[test]
fn code_that_would_multiply_is_refused() {
    let bindings = [("a".into(), BindingType::SetupLet)].into_iter().collect();
    let binding_metadata = Some(BindingMetadata { bindings, is_plain_script: false });
    let inline = Options { inline: true, binding_metadata, ..Options::default() };
    assert_refused(&interpolate(&nest("a=", "1", "", 60)), &inline, "nested assignments");
    let server = Options { ssr: true, ..Options::default() };
    assert_refused(
        &nest("<A>", &"text ".repeat(20_000), "</A>", 500),
        &server,
        "repeated in server code",
    );
}

#[test]
fn a_very_long_chain_gives_code_of_linear_size() {
    let template = "<p v-if='a'/>".to_owned() + &"<p v-else-if='a'/>".repeat(20_000);
    let output = on_small_stack(&template, &Options::default());
    assert_eq!(output.code.matches("_ctx.a").count(), 20_001);
    assert!(output.code.len() < 10 * template.len());
}

#[test]
fn long_names_and_text_outside_ascii_need_no_stack() {
    let long = "中".repeat(350_000);
    let output =
        on_small_stack(&format!("<a{long} {long}={long}>{long}</a{long}>"), &Options::default());
    assert_eq!(output.diagnostics, []);
}
