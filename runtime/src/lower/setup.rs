//! Lowers the script of a component.

use blocktree_compiler::limits::{MAX_BRACKET_DEPTH, guard_javascript};
use bumpalo::Bump;
use oxc_parser::Parser;
use oxc_span::SourceType;
use rustc_hash::FxHashSet;

use super::Lowerer;
use super::script::Script;
use crate::program::{Expr, ExprKind, FunctionCode, Location, Pattern, Program, Setup, Statement};

/// What the names of props start with, where a script reads them from `$props`.
pub const PROPS_PREFIX: &str = "$props.";

/// `program` with `script`, which runs once for each instance before its first render.
///
/// The first assignment to a name at the top of the script declares it. The script's locations are offsets into it, and
/// carry the number `template`. `is_inline` says that the render function stands inside `setup`.
pub fn lower_setup<'a>(
    arena: &'a Bump,
    program: Program<'a>,
    script: &str,
    is_inline: bool,
    template: u32,
) -> Program<'a> {
    let allocator = oxc_allocator::Allocator::default();
    let parser = Parser::new(&allocator, script, SourceType::ts().with_module(true));
    let mut lowerer = Lowerer::new(arena, template);
    program.names.iter().for_each(|name| _ = lowerer.context(name));
    let code = lowerer.function_code(|this| {
        let failure = match guard_javascript(script, MAX_BRACKET_DEPTH, || parser.parse()) {
            Ok(parsed) => match parsed.diagnostics.into_iter().next() {
                None => return (&[], this.function_body(&parsed.program.body, Script::Setup)),
                Some(error) => {
                    let start = error.labels.iter().next().map_or(0, |label| label.offset());
                    let kind = ExprKind::SyntaxError(this.text(&error.message));
                    Expr { kind, location: Location { template, start, end: start } }
                }
            },
            Err(_) => this.expr(ExprKind::Unsupported("code that is nested this deeply")),
        };
        (&[], this.slice(&[Statement::Expression(failure)]))
    });

    let (mut seen, mut variables, mut declarations) = (FxHashSet::default(), vec![], vec![]);
    let body = code.body.iter().map(|&statement| match statement {
        Statement::Expression(Expr {
            kind:
                ExprKind::Assign {
                    target: &Pattern::Reference(Expr { kind: ExprKind::Context(name), .. }),
                    value,
                },
            location,
        }) if seen.insert(name) => {
            let text = lowerer.names[name as usize];
            variables.extend((!text.starts_with(PROPS_PREFIX)).then_some((text, location)));
            let kind = ExprKind::Declare { name, value };
            declarations.push(Statement::Expression(Expr { kind, location }));
            declarations[declarations.len() - 1]
        }
        other => other,
    });
    let body = &*arena.alloc_slice_fill_iter(body);
    let setup = arena.alloc(Setup {
        code: arena.alloc(FunctionCode { body, ..*code }),
        declarations: arena.alloc(FunctionCode { body: lowerer.slice(&declarations), ..*code }),
        variables: lowerer.slice(&variables),
        is_inline,
    });
    Program { setup: Some(setup), ..lowerer.finish(program.module) }
}
