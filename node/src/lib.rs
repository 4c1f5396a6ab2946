//! The native part of `vue-blocktree`. `index.ts` is its public face.

mod options;
mod predicates;

use std::cell::Cell;

use blocktree_compiler::{Arena, Diagnostic, SourceFile, line_columns};
use napi::bindgen_prelude::{Either, Env};
use napi_derive::napi;

use self::options::Settings;
use self::predicates::Ask;

/// What a compile gives, if that is more than its code.
#[napi(object)]
pub struct Compiled {
    /// The module or function.
    pub code: String,
    /// With `inline`, the imports and hoists.
    pub preamble: String,
    /// The source map, as JSON.
    pub map: Option<String>,
    /// The errors and warnings.
    pub diagnostics: Vec<Problem>,
}

/// An error or a warning.
#[napi(object)]
pub struct Problem {
    /// Vue's name for it.
    pub code: String,
    /// What is wrong.
    pub message: String,
    /// It is no warning.
    pub is_error: bool,
    /// Where it starts.
    pub start: Position,
    /// Where it ends.
    pub end: Position,
}

/// A place in the template, in UTF-16 units.
#[napi(object)]
pub struct Position {
    /// From 0.
    pub offset: u32,
    /// From 1.
    pub line: u32,
    /// From 1.
    pub column: u32,
}

/// What one compile leaves for the next.
#[derive(Default)]
struct Reused {
    arena: Arena,
    json: String,
    settings: Option<Settings>,
}

thread_local! {
    /// A compile takes it out, since a predicate may start another.
    static REUSED: Cell<Option<Box<Reused>>> = const { Cell::new(None) };
}

/// Compiles `template` under the JSON of its options. An option that is `true` there in place of a function is `ask`ed.
///
/// # Errors
///
/// An option is unknown or wrong, or `ask` has thrown.
#[napi(catch_unwind)]
pub fn compile(
    env: Env,
    template: String,
    options: String,
    #[napi(ts_arg_type = "(option: string, tag: string) => boolean")] ask: Option<Ask>,
) -> napi::Result<Either<String, Compiled>> {
    let mut reused = REUSED.take().unwrap_or_default();
    let settings = match reused.settings.take() {
        Some(same) if reused.json == options => same,
        _ => Settings::parse(&options)
            .map_err(|why| napi::Error::new(napi::Status::InvalidArg, why))?,
    };
    let compile = || blocktree_compiler::compile(&reused.arena, &template, &settings.options);
    let output = predicates::asking(env, ask, compile)?;
    let map = settings.options.source_map.then(|| {
        let (text, template_offset) =
            settings.file.as_ref().map_or((&template, 0), |it| (&it.0, it.1));
        let name = settings.options.filename.as_deref().unwrap_or("template.vue.html");
        output.source_map(SourceFile { name, text, template_offset })
    });
    reused.arena.reset();
    (reused.json, reused.settings) = (options, Some(settings));
    REUSED.set(Some(reused));
    // An object costs as much as compiling a small template does.
    if map.is_none() && output.preamble.is_empty() && output.diagnostics.is_empty() {
        return Ok(Either::A(output.code));
    }
    let diagnostics = problems(&output.diagnostics, &template);
    Ok(Either::B(Compiled { code: output.code, preamble: output.preamble, map, diagnostics }))
}

fn problems(diagnostics: &[Diagnostic], template: &str) -> Vec<Problem> {
    if diagnostics.is_empty() {
        return Vec::new();
    }
    let lengths = template.split_inclusive('\n').map(|line| line.encode_utf16().count() as u32);
    let ends = lengths.scan(0, |end, length| {
        *end += length;
        Some(*end)
    });
    let line_starts = Vec::from_iter([0].into_iter().chain(ends));
    let position = |(line, column): (u32, u32)| Position {
        offset: line_starts[line as usize] + column,
        line: line + 1,
        column: column + 1,
    };
    let offsets = diagnostics.iter().flat_map(|it| [it.span.start as usize, it.span.end as usize]);
    let places = line_columns(template, offsets);
    let problem = |(it, ends): (&Diagnostic, &[(u32, u32)])| Problem {
        code: it.code.name().into(),
        message: it.to_string(),
        is_error: it.is_error(),
        start: position(ends[0]),
        end: position(ends[1]),
    };
    diagnostics.iter().zip(places.chunks(2)).map(problem).collect()
}

/// Runs the `blocktree` command, and gives its exit status. It takes over Ctrl-C, and may end the process.
#[napi(catch_unwind)]
pub fn main(args: Vec<String>) -> u8 {
    blocktree::commands::main(["blocktree".into()].into_iter().chain(args))
}
