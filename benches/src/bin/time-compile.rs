//! Our turn in `tools/peers/compile.js`. A second argument can ask for `exact`, `ssr` or `map`.

use blocktree_compiler::{Arena, Options, SourceFile, compile};

fn main() {
    let job = std::env::args().nth(2).unwrap_or_default();
    let options = [false, true].map(|is_ts| Options {
        is_ts,
        exact: job == "exact",
        ssr: job == "ssr",
        source_map: job == "map",
        ..Options::default()
    });
    let mut arena = Arena::new();
    blocktree_benches::timing::print_best_times(|text, is_ts| {
        arena.reset();
        let options = &options[usize::from(is_ts)];
        let output = compile(&arena, text, options);
        let file = SourceFile { name: "template.html", text, template_offset: 0 };
        output.code.len() + if options.source_map { output.source_map(file).len() } else { 0 }
    });
}
