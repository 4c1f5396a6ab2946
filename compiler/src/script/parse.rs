//! Runs oxc on scripts.

use oxc_ast::ast as js;
use oxc_parser::{ParseOptions, Parser, ParserReturn};
use oxc_span::SourceType;

use crate::limits::{Exceeded, MAX_BRACKET_DEPTH, MAX_SCRIPT_BYTES, stack_for};
use crate::sfc::{Block, Sfc};
use crate::{Arena, Code, Diagnostic};

/// The trees of the scripts of a `.vue` file. If one script cannot be read, there are none.
#[derive(Default)]
pub(super) struct Programs<'a> {
    pub plain: Option<&'a js::Program<'a>>,
    pub setup: Option<&'a js::Program<'a>>,
    /// The bytes of stack that a walk over them may need.
    pub stack: usize,
    /// They hold all of the component's code.
    pub is_whole: bool,
    pub diagnostics: Vec<Diagnostic>,
}

impl<'a> Programs<'a> {
    pub fn parse(arena: &'a Arena, file: &Sfc<'a>) -> Self {
        let refusal = |error| Self { diagnostics: vec![error], ..Self::default() };
        if let [first, second] = &*file.scripts
            && first.lang != second.lang
        {
            let error = Diagnostic::new(Code::InvalidScript, second.start_tag);
            return refusal(error.with_detail("both scripts need the same `lang`"));
        }
        let is_whole = file.scripts.iter().all(|script| script.src.is_none());
        let mut programs = Self { is_whole, ..Self::default() };
        for block in &file.scripts {
            let source_type = match block.lang {
                None | Some("js") => SourceType::mjs(),
                Some("jsx") => SourceType::jsx(),
                Some("ts") => SourceType::ts(),
                Some("tsx") => SourceType::tsx(),
                Some(_) => return Self::default(),
            };
            if let Err(error) = programs.add(arena, block, source_type) {
                return refusal(error);
            }
        }
        programs
    }

    fn add(
        &mut self,
        arena: &'a Arena,
        block: &Block<'a>,
        source_type: SourceType,
    ) -> Result<(), Diagnostic> {
        let stack = screen(block.content).map_err(|limit| {
            Diagnostic::new(Code::InvalidScript, block.start_tag).with_detail(limit)
        })?;
        // With blanks for all that comes before, the tree's spans are those of the file.
        let code = arena.concat(&[&" ".repeat(block.offset as usize), block.content]);
        let parsed = stacker::maybe_grow(stack, stack, || run_oxc(arena, code, source_type));
        if let Some(error) = parsed.diagnostics.iter().next() {
            let span = error.labels.first().map_or(block.start_tag, |label| label.span().into());
            return Err(Diagnostic::new(Code::InvalidScript, span).with_detail(&error.message));
        }
        let tree = if block.is_setup { &mut self.setup } else { &mut self.plain };
        *tree = Some(arena.alloc(parsed.program));
        self.stack = self.stack.max(stack);
        Ok(())
    }
}

/// The bytes of stack that `code` may need, unless it is past a limit.
pub(super) fn screen(code: &str) -> Result<usize, Exceeded> {
    Exceeded::check(code.len(), MAX_SCRIPT_BYTES, "bytes in a script")?;
    stack_for(code, MAX_BRACKET_DEPTH)
}

pub(super) fn run_oxc<'a>(
    arena: &'a Arena,
    code: &'a str,
    source_type: SourceType,
) -> ParserReturn<'a> {
    let options = ParseOptions { preserve_parens: false, ..ParseOptions::default() };
    Parser::new(&arena.javascript, code, source_type.with_module(true))
        .with_options(options)
        .parse()
}
