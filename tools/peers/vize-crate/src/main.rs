//! The crate of vize 0.443, as a program.
//!
//! Given a file of templates, it takes its turn in `compile.js`. With no argument it is a
//! compiler for `blocktree check --compiler` and `blocktree fuzz --compiler`.

#[path = "../../../../benches/src/timing.rs"]
#[expect(dead_code, reason = "other benchmarks use the rest")]
mod timing;

use serde_json::{Value, json};
use vize_atelier_dom::{Allocator, DomCompilerOptions, compile_template_with_options};

fn main() {
    let mut arena = Allocator::default();
    let mode = serde_json::from_str("\"module\"").expect("vize has a module mode");
    let mut compile = |template: &str, is_ts| {
        arena.reset();
        let options = DomCompilerOptions {
            mode,
            prefix_identifiers: true,
            hoist_static: true,
            cache_handlers: true,
            is_ts,
            ..DomCompilerOptions::default()
        };
        let (_, errors, output) = compile_template_with_options(&arena, template, options);
        (errors.first().map(|error| error.message.to_string()), output)
    };
    if std::env::args().len() > 1 {
        return timing::print_best_times(|template, is_ts| compile(template, is_ts).1.code.len());
    }
    for line in std::io::stdin().lines().map_while(Result::ok) {
        let request: Value = serde_json::from_str(&line).expect("a request is JSON");
        match compile(request["template"].as_str().unwrap_or_default(), request["ts"] == true) {
            (Some(error), _) => println!("{}", json!({ "error": error })),
            (None, output) => {
                println!("{}", json!({ "code": format!("{}\n{}", output.preamble, output.code) }))
            }
        }
    }
}
