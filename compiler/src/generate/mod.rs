//! From the render IR to JavaScript, laid out exactly as Vue lays it out.

mod code;
mod module;
mod props;
mod server;
mod user;
mod vnode;

use crate::diagnostic::is_past_limit;
use crate::ir::{Helper, Program};
use crate::shared::push_json_string;
use crate::source_map::Mapping;
use crate::{Diagnostic, Options, Span};

/// The JavaScript for one template.
#[derive(Clone, Debug, Default)]
pub struct Output {
    /// The module or function. With errors it is a best effort, and past a limit it is empty.
    pub code: String,
    /// With [`Options::inline`], the imports and hoists, which `code` then lacks.
    pub preamble: String,
    /// With [`Options::source_map`], where the pieces of `code` come from.
    pub mappings: Vec<Mapping>,
    /// All errors and warnings.
    pub diagnostics: Vec<Diagnostic>,
}

impl Output {
    /// Whether Vue would refuse the template.
    pub fn has_errors(&self) -> bool {
        self.diagnostics.iter().any(Diagnostic::is_error)
    }

    /// Moves the preamble to the start of the code.
    pub fn join_preamble(&mut self) {
        self.mappings.iter_mut().for_each(|mapping| mapping.generated += self.preamble.len());
        self.code.insert_str(0, &std::mem::take(&mut self.preamble));
    }
}

/// Prints a program. The options should be those that it was made with.
pub fn generate(program: &Program<'_>, options: &Options) -> Output {
    let diagnostics = program.diagnostics.clone();
    if is_past_limit(&diagnostics) {
        return Output { diagnostics, ..Output::default() };
    }
    let mut printer = Printer {
        out: String::with_capacity(program.source.len() * 3 + 512),
        options,
        source: program.source,
        depth: 0,
        is_pure: false,
        mappings: Vec::new(),
    };
    printer.preamble(program);
    let mut preamble = String::new();
    if options.inline {
        preamble.extend(printer.out.drain(..));
        printer.mappings.clear();
    }
    printer.render_function(program);
    Output { code: printer.out, preamble, mappings: printer.mappings, diagnostics }
}

struct Printer<'p> {
    out: String,
    options: &'p Options,
    source: &'p str,
    /// The levels of indentation.
    depth: usize,
    /// Calls are marked as free of side effects, so that a bundler can drop unused hoists.
    is_pure: bool,
    mappings: Vec<Mapping>,
}

impl Printer<'_> {
    #[inline(always)]
    fn push(&mut self, code: &str) {
        self.out.push_str(code);
    }

    #[inline(always)]
    fn push_if(&mut self, is_wanted: bool, code: &str) {
        if is_wanted {
            self.push(code);
        }
    }

    fn string(&mut self, text: &str) {
        push_json_string(&mut self.out, text);
    }

    fn number(&mut self, number: impl itoa::Integer) {
        self.push(itoa::Buffer::new().format(number));
    }

    fn helper(&mut self, helper: Helper) {
        self.out.push('_');
        self.push(helper.name());
    }

    /// `_helper(`
    #[inline]
    fn open_call(&mut self, helper: Helper) {
        self.push_if(self.is_pure, "/*@__PURE__*/");
        self.push(helper.call_opening());
    }

    /// Prints one of two pieces. Each is copied with its own fixed length, which takes no call.
    #[inline(always)]
    fn push_either(&mut self, is_first: bool, first: &str, second: &str) {
        if is_first { self.push(first) } else { self.push(second) }
    }

    fn newline(&mut self) {
        // Copying a fixed length and cutting it back takes no call.
        const LINE: &str = "\n                                                               ";
        let end = self.out.len() + 1 + self.depth * 2;
        self.push(LINE);
        while self.out.len() < end {
            self.push(&LINE[1..]);
        }
        self.out.truncate(end);
    }

    fn indent(&mut self) {
        self.depth += 1;
        self.newline();
    }

    fn dedent(&mut self) {
        self.depth -= 1;
        self.newline();
    }

    /// Prints `{`, then `body` on lines of its own, then `}`.
    fn braces(&mut self, body: impl FnOnce(&mut Self)) {
        self.push("{");
        self.indent();
        body(self);
        self.dedent();
        self.push("}");
    }

    /// Prints each item, with `separator` between them.
    #[inline(always)]
    fn separated<T>(
        &mut self,
        items: impl IntoIterator<Item = T>,
        separator: &str,
        mut print: impl FnMut(&mut Self, T),
    ) {
        for (index, item) in items.into_iter().enumerate() {
            self.push_if(index > 0, separator);
            print(self, item);
        }
    }

    /// Ends an item of a list, on the same line or with a new one.
    fn comma(&mut self, is_multiline: bool) {
        if is_multiline {
            self.push(",");
            self.newline();
        } else {
            self.push(", ");
        }
    }

    /// Notes that what is printed next comes from `span`.
    #[inline]
    fn map(&mut self, span: Span, is_name: bool) {
        if self.options.source_map && span.start < span.end {
            self.mappings.push(Mapping { generated: self.out.len(), source: span, is_name });
        }
    }
}
