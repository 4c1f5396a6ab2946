//! What the scripts of a `.vue` file declare: the binding metadata of Vue's `compileScript`, and the
//! component's props, events and imports. No code is run.
//!
//! ```
//! use blocktree_compiler::script::{self, NoImports, ValueType};
//! use blocktree_compiler::{Arena, BindingType, sfc};
//!
//! let arena = Arena::new();
//! let file = sfc::read(&arena, "<script setup lang=ts>
//!     const { open = false } = defineProps<{ open?: boolean }>()
//!     const columns = ['a', 'b']
//! </script>");
//! let script = script::analyze(&arena, &file, "Card.vue".as_ref(), &NoImports);
//! assert_eq!(script.binding("columns"), Some(&BindingType::SetupConst));
//! assert_eq!(script.props[0].types, ["Boolean"]);
//! assert_eq!(script.props[0].value_type(&NoImports), ValueType::Boolean);
//! ```
//!
//! Every span here, those in oxc's trees too, counts bytes from the start of the `.vue` file.

mod bindings;
mod macros;
mod module;
mod options;
mod parse;
mod props;
mod types;
mod value;

use std::path::Path;
use std::sync::Arc;

pub use module::{Loader, Module, NoImports};
use oxc_ast::ast as js;
pub use props::{Prop, PropDefault};
pub use types::{Field, Literal, ValueType};
pub use value::Value;

use self::parse::Programs;
use self::types::{Resolver, Scoped};
use crate::sfc::Sfc;
use crate::{Arena, BindingMetadata, BindingType, Code, Diagnostic, Span};

/// What [`analyze`] finds in a `.vue` file.
#[derive(Debug)]
pub struct Script<'a> {
    /// `compileScript`'s `bindings`, for [`Options::binding_metadata`](crate::Options). There are
    /// none if the file has no script that can be read.
    pub bindings: Option<BindingMetadata>,
    /// The tree of the plain `<script>`. It has no nodes for parentheses. Walk it inside
    /// [`Self::with_stack`].
    pub plain: Option<&'a js::Program<'a>>,
    /// The tree of `<script setup>`, likewise.
    pub setup: Option<&'a js::Program<'a>>,
    /// The options that the plain script exports, through `defineComponent` or a `const` too.
    pub options: Option<&'a js::ObjectExpression<'a>>,
    /// The props, with those that `defineModel` adds.
    pub props: Vec<Prop<'a>>,
    /// There is no prop beyond [`Self::props`]. It is false after a type that could not be resolved,
    /// a spread of something unknown, `mixins` or `extends`, and for a script that could not be read.
    pub has_all_props: bool,
    /// The declared events, with those that `defineModel` adds.
    pub emits: Vec<String>,
    /// There is no declared event beyond [`Self::emits`].
    pub has_all_emits: bool,
    /// The calls of `defineModel`.
    pub models: Vec<Model<'a>>,
    /// The `props` of `const props = defineProps()`, or the `rest` of `const { a, ...rest } =`.
    pub props_variable: Option<&'a str>,
    /// The `emit` of `const emit = defineEmits()`.
    pub emit_variable: Option<&'a str>,
    /// The option `name`.
    pub name: Option<&'a str>,
    /// The option `inheritAttrs`.
    pub inherit_attrs: bool,
    /// The imports of both scripts, without those of types.
    pub imports: Vec<Import<'a>>,
    /// The option `components`, to be read in [`Self::module`].
    pub components: Value,
    /// The file as other files see it.
    pub module: Arc<Module>,
    /// Errors that stop Vue's build, and a warning for each type that is only partly known.
    pub diagnostics: Vec<Diagnostic>,
    stack: usize,
}

/// One name that a script imports.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Import<'a> {
    /// Its name in this file.
    pub local: &'a str,
    /// The specifier, such as `vue` or `./Card.vue`.
    pub source: &'a str,
    /// Its name there: `default` for a default import, and `*` for a namespace.
    pub imported: &'a str,
    /// The local name.
    pub span: Span,
}

/// A call of `defineModel`.
#[derive(Clone, Copy, Debug)]
pub struct Model<'a> {
    /// The prop, which is `modelValue` by default.
    pub name: &'a str,
    /// The variable that holds the ref.
    pub local: Option<&'a str>,
    /// The call.
    pub call: &'a js::CallExpression<'a>,
}

/// Reads the scripts of `file`. `path` is where the file lies, which only `loader` looks at.
///
/// What cannot be worked out is left out: see [`Script::diagnostics`] and [`Script::has_all_props`].
pub fn analyze<'a>(
    arena: &'a Arena,
    file: &Sfc<'a>,
    path: &Path,
    loader: &dyn Loader,
) -> Script<'a> {
    let Programs { plain, setup, stack, is_whole, diagnostics } = Programs::parse(arena, file);
    stacker::maybe_grow(stack, stack, || {
        let programs = || plain.into_iter().chain(setup);
        let script = Script {
            bindings: None,
            plain,
            setup,
            options: None,
            props: Vec::new(),
            has_all_props: is_whole,
            emits: Vec::new(),
            has_all_emits: is_whole,
            models: Vec::new(),
            props_variable: None,
            emit_variable: None,
            name: None,
            inherit_attrs: true,
            imports: programs()
                .flat_map(module::imports)
                .filter(|it| !it.1)
                .map(|it| it.0)
                .collect(),
            components: Value::Unknown,
            module: Arc::new(Module::of(path, programs())),
            diagnostics,
            stack,
        };
        let constants = programs().flat_map(options::constants).collect();
        let types = Resolver::new(loader);
        let mut analyzer = Analyzer { script, constants, types, macros: Default::default() };
        plain.inspect(|program| analyzer.read_default_export(program));
        setup.inspect(|program| analyzer.read_macros(program));
        let Analyzer { mut script, macros, .. } = analyzer;
        script.bindings = bindings::of(arena, file, &script, &macros);
        script
    })
}

impl Script<'_> {
    /// What kind of name `name` is to the template.
    pub fn binding(&self, name: &str) -> Option<&BindingType> {
        self.bindings.as_ref()?.bindings.get(name)
    }

    /// Whether Vue would refuse the scripts.
    pub fn has_errors(&self) -> bool {
        self.diagnostics.iter().any(Diagnostic::is_error)
    }

    /// Runs `walk` with enough stack to visit the trees, however deep they are.
    pub fn with_stack<T>(&self, walk: impl FnOnce() -> T) -> T {
        stacker::maybe_grow(self.stack, self.stack, walk)
    }

    /// The values of a type that is written at the top level of a script, as in `ref<Row[]>([])`.
    pub fn value_type(&self, written: &js::TSType<'_>, loader: &dyn Loader) -> ValueType {
        Resolver::new(loader).value_type(&self.scoped(written))
    }

    fn scoped(&self, written: &js::TSType<'_>) -> Scoped {
        Scoped::new(&self.module, written)
    }
}

/// Fills in a [`Script`].
struct Analyzer<'a, 'l> {
    script: Script<'a>,
    /// The values of the top-level `const` declarations.
    constants: rustc_hash::FxHashMap<&'a str, &'a js::Expression<'a>>,
    types: Resolver<'l>,
    macros: macros::Macros<'a>,
}

impl Analyzer<'_, '_> {
    fn refuse(&mut self, span: oxc_span::Span, reason: impl std::fmt::Display) {
        self.report(Code::InvalidScript, span, reason);
    }

    fn report(&mut self, code: Code, span: oxc_span::Span, detail: impl std::fmt::Display) {
        if self.script.diagnostics.len() < crate::limits::MAX_DIAGNOSTICS {
            self.script.diagnostics.push(Diagnostic::new(code, span.into()).with_detail(detail));
        }
    }
}

impl From<oxc_span::Span> for Span {
    fn from(span: oxc_span::Span) -> Self {
        Self { start: span.start, end: span.end }
    }
}

/// The call and its function's name, if `expression` calls a plain name.
fn named_call<'a>(
    expression: &'a js::Expression<'a>,
) -> Option<(&'a str, &'a js::CallExpression<'a>)> {
    let js::Expression::CallExpression(call) = expression.get_inner_expression() else {
        return None;
    };
    let js::Expression::Identifier(callee) = &call.callee else { return None };
    Some((callee.name.as_str(), call))
}

fn argument<'r, 'a>(
    call: &'r js::CallExpression<'a>,
    index: usize,
) -> Option<&'r js::Expression<'a>> {
    call.arguments.get(index)?.as_expression()
}

/// The text of a string, or of a template literal with no `${}`.
fn string<'a>(expression: &js::Expression<'a>) -> Option<&'a str> {
    match expression.get_inner_expression() {
        js::Expression::StringLiteral(literal) => Some(literal.value.as_str()),
        js::Expression::TemplateLiteral(template) => template.single_quasi().map(|it| it.as_str()),
        _ => None,
    }
}
