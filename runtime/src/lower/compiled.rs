//! Lowers the JavaScript that any compiler has printed for a template, in module mode or in function mode.

use blocktree_compiler::limits::{MAX_ELEMENT_DEPTH, guard_javascript};
use blocktree_compiler::shared::is_globally_allowed;
use bumpalo::Bump;
use oxc_ast::ast as js;
use oxc_parser::{ParseOptions, Parser, ParserReturn};
use oxc_span::SourceType;

use super::script::Script;
use super::{Lowerer, Meaning};
use crate::program::{
    BinaryOperator, Expr, ExprKind, Helper, Location, LogicalOperator, Memo, MemoCache, Pattern,
    Program, Statement, UnaryOperator, VNodeCall,
};

/// Each element takes a few brackets: the call, its children, and perhaps a block, a slot or a loop.
const MAX_BRACKETS: usize = 8 * MAX_ELEMENT_DEPTH;

/// The program that `code` is. Its locations are offsets into `code`, and carry the number `template`.
///
/// Code that does not parse gives a program that throws a `SyntaxError` as it loads.
pub fn lower_compiled<'a>(arena: &'a Bump, code: &str, is_ts: bool, template: u32) -> Program<'a> {
    let allocator = oxc_allocator::Allocator::default();
    let source_type = if is_ts { SourceType::ts().with_module(true) } else { SourceType::mjs() };
    let options = ParseOptions { allow_return_outside_function: true, ..ParseOptions::default() };
    let parser = Parser::new(&allocator, code, source_type).with_options(options);
    let mut lowerer = Lowerer::new(arena, template);
    let module = lowerer.function_code(|this| {
        let body = match guard_javascript(code, MAX_BRACKETS, || parser.parse()) {
            Ok(parsed) => this.checked_module(parsed),
            Err(_) => Err(this.expr(ExprKind::Unsupported("code that is nested this deeply"))),
        };
        (&[], body.unwrap_or_else(|failure| this.slice(&[Statement::Expression(failure)])))
    });
    lowerer.finish(module)
}

impl<'a> Lowerer<'a> {
    /// The module's statements, or else an expression that throws its syntax error.
    fn checked_module(
        &mut self,
        parsed: ParserReturn<'_>,
    ) -> Result<&'a [Statement<'a>], Expr<'a>> {
        if let Some(error) = parsed.diagnostics.into_iter().next() {
            let start = error.labels.iter().next().map_or(0, |label| label.offset());
            let location = Location { start, end: start, ..self.location };
            return Err(Expr { kind: ExprKind::SyntaxError(self.text(&error.message)), location });
        }
        let body = self.compiled_module(&parsed.program.body);
        self.redeclared.map_or(Ok(body), |(name, location)| {
            Err(Expr {
                kind: ExprKind::SyntaxError(self.text(&format!("`{name}` is declared twice"))),
                location,
            })
        })
    }

    /// Module mode exports the render function, and function mode returns it.
    fn compiled_module(&mut self, statements: &[js::Statement<'_>]) -> &'a [Statement<'a>] {
        self.declare_as("Vue", Meaning::Vue);
        self.scope(|this| {
            this.hoist_vars(statements);
            let body = this.body_in_scope(statements, Script::Compiled);
            let render = match this.variable("render") {
                Expr { kind: ExprKind::Global(_), .. } => this.expr(ExprKind::Undefined),
                render => render,
            };
            this.slice(&[Statement::Block(body), Statement::Return(render)])
        })
    }

    pub(super) fn declare_imports(&mut self, import: &js::ImportDeclaration<'_>) {
        for specifier in import.specifiers.iter().flatten() {
            let meaning = match specifier {
                js::ImportDeclarationSpecifier::ImportSpecifier(named) => {
                    Meaning::Export(self.text(&named.imported.name()))
                }
                _ => Meaning::Vue,
            };
            self.declare_as(&specifier.local().name, meaning);
        }
    }

    /// If a declaration only gives a name to Vue or to some of its exports, notes that and returns true.
    pub(super) fn declare_aliases(
        &mut self,
        pattern: &js::BindingPattern<'_>,
        value: Expr<'a>,
    ) -> bool {
        match (pattern, self.meaning_of(value)) {
            (js::BindingPattern::BindingIdentifier(name), Some(meaning)) => {
                self.set_meaning(&name.name, meaning);
                !matches!(meaning, Meaning::Names(_))
            }
            (js::BindingPattern::ObjectPattern(object), Some(Meaning::Vue))
                if object.rest.is_none()
                    && object
                        .properties
                        .iter()
                        .all(|it| !it.computed && it.value.is_binding_identifier()) =>
            {
                for property in &object.properties {
                    if let (Some(export), Some(name)) =
                        (property.key.static_name(), property.value.get_identifier_name())
                    {
                        self.set_meaning(&name, Meaning::Export(self.text(&export)));
                    }
                }
                true
            }
            _ => false,
        }
    }

    /// What is known about a value before the code runs.
    fn meaning_of(&self, value: Expr<'a>) -> Option<Meaning<'a>> {
        match value.kind {
            ExprKind::Array(items) => {
                let names: Option<Vec<_>> = items
                    .iter()
                    .map(
                        |item| {
                            if let ExprKind::String(name) = item.kind { Some(name) } else { None }
                        },
                    )
                    .collect();
                names.map(|names| Meaning::Names(self.slice(&names)))
            }
            _ => self
                .last_meaning
                .filter(|&(location, _)| location == value.location)
                .map(|(_, meaning)| meaning),
        }
    }

    pub(super) fn compiled_reference(&mut self, name: &str) -> Expr<'a> {
        let Some(meaning) = self.find(name).map(|variable| variable.meaning) else {
            // Inside `with (_ctx)`, Vue's proxy claims all names but these.
            let is_claimed =
                self.is_in_with && !name.starts_with('_') && !is_globally_allowed(name);
            return if is_claimed { self.context(name) } else { self.variable(name) };
        };
        self.with_meaning(meaning).unwrap_or_else(|| self.variable(name))
    }

    /// The value that has this meaning, unless it is that of a variable.
    pub(super) fn with_meaning(&mut self, meaning: Meaning<'a>) -> Option<Expr<'a>> {
        self.last_meaning =
            (!matches!(meaning, Meaning::Value)).then_some((self.location, meaning));
        Some(self.expr(match meaning {
            Meaning::Value | Meaning::Names(_) => return None,
            Meaning::Context => ExprKind::This,
            Meaning::Vue => ExprKind::Unsupported("`Vue` as a value"),
            Meaning::Export(name) => export_as_value(name),
        }))
    }

    /// `Vue.name`, if `object` is Vue.
    pub(super) fn vue_member(&mut self, object: Expr<'a>, name: &str) -> Option<Expr<'a>> {
        matches!(self.meaning_of(object)?, Meaning::Vue)
            .then(|| self.with_meaning(Meaning::Export(self.text(name))))?
    }

    /// The name of Vue's export, if the expression that was just lowered is one.
    pub(super) fn export_name(&self, callee: Expr<'a>) -> Option<&'a str> {
        if let Meaning::Export(name) = self.meaning_of(callee)? { Some(name) } else { None }
    }

    pub(super) fn export_call(&mut self, name: &str, arguments: &'a [Expr<'a>]) -> ExprKind<'a> {
        let (is_block, is_element) = match (Helper::from_name(name), arguments) {
            (Some(Helper::CreateVNode), _) => (false, false),
            (Some(Helper::CreateElementVNode), _) => (false, true),
            (Some(Helper::CreateBlock), _) => (true, false),
            (Some(Helper::CreateElementBlock), _) => (true, true),
            (
                Some(Helper::WithMemo),
                &[values, render, _, Expr { kind: ExprKind::Number(index), .. }, ..],
            ) => {
                let value = self.expr(ExprKind::Call {
                    callee: self.boxed(render),
                    arguments: &[],
                    optional: false,
                });
                return ExprKind::Memo(self.boxed(Memo {
                    values,
                    cache: MemoCache::Entry(self.cache_entry(index as u32)),
                    value,
                }));
            }
            (Some(helper), _) => return self.helper(helper, arguments).kind,
            // Scope ids are attributes that the template does not ask for, so they are left out.
            (None, _) if matches!(name, "pushScopeId" | "popScopeId") => {
                return ExprKind::Undefined;
            }
            (None, _) if name == "withScopeId" => return self.scope_id_wrapper().kind,
            (None, _) => return ExprKind::Unsupported("this export of Vue"),
        };
        self.vnode_call(is_block, is_element, arguments)
            .unwrap_or(ExprKind::Unsupported("a vnode whose hints are computed"))
    }

    /// `fn => withCtx(fn)`.
    fn scope_id_wrapper(&mut self) -> Expr<'a> {
        self.arrow(|this| {
            let parameter = Pattern::Slot(this.declare("fn"));
            (this.slice(&[parameter]), this.helper(Helper::WithCtx, &[this.variable("fn")]))
        })
    }

    fn vnode_call(
        &self,
        is_block: bool,
        is_element: bool,
        arguments: &'a [Expr<'a>],
    ) -> Option<ExprKind<'a>> {
        let given = |index: usize| {
            arguments
                .get(index)
                .copied()
                .filter(|it| !matches!(it.kind, ExprKind::Null | ExprKind::Undefined))
        };
        if arguments.len() > 5
            || arguments.iter().any(|argument| matches!(argument.kind, ExprKind::Spread(_)))
        {
            return None;
        }
        let dynamic_props = match given(4).map(|names| self.meaning_of(names)) {
            None => &[][..],
            Some(Some(Meaning::Names(names))) => names,
            Some(_) => return None,
        };
        Some(ExprKind::VNode(self.boxed(VNodeCall {
            open_block: None,
            is_block,
            is_element,
            tag: given(0).unwrap_or(self.expr(ExprKind::Undefined)),
            props: given(1),
            children: given(2),
            patch_flag: given(3).map_or(Some(0), integer)?,
            site: self.site(given(1).as_ref(), dynamic_props),
        })))
    }

    /// Marks what `_cache[n] || (setBlockTracking(-1), _cache[n] = content, …)` stores as the content of `v-once`.
    pub(super) fn recognize_once(
        &self,
        operator: LogicalOperator,
        right: &'a Expr<'a>,
    ) -> &'a Expr<'a> {
        let (LogicalOperator::Or, ExprKind::Sequence([pause, store, rest @ ..])) =
            (operator, right.kind)
        else {
            return right;
        };
        let ExprKind::Helper { helper: Helper::SetBlockTracking, .. } = pause.kind else {
            return right;
        };
        let keep = |store: Expr<'a>| match store.kind {
            ExprKind::Assign { target, value } => {
                self.assignment(*target, self.expr(ExprKind::Kept(value)))
            }
            _ => store,
        };
        let store = match store.kind {
            // `(_cache[n] = content).cacheIndex = n`
            ExprKind::Assign {
                target: Pattern::Reference(Expr { kind: ExprKind::Member { object, name, .. }, .. }),
                value,
            } => {
                let target =
                    self.expr(self.member_named(self.boxed(keep(**object)), name.text, false));
                self.assignment(Pattern::Reference(target), *value)
            }
            _ => keep(*store),
        };
        self.boxed(self.expr(ExprKind::Sequence(self.slice(&[&[*pause, store], rest].concat()))))
    }
}

/// Vue's functions are understood only where they are called.
fn export_as_value(name: &str) -> ExprKind<'static> {
    let is_value =
        name.starts_with(char::is_uppercase) || name.starts_with("vModel") || name == "vShow";
    match (name, Helper::from_name(name)) {
        ("Text", _) => ExprKind::Symbol(Helper::CreateTextVNode),
        ("Comment", _) => ExprKind::Symbol(Helper::CreateCommentVNode),
        ("Static", _) => ExprKind::Symbol(Helper::CreateStaticVNode),
        (_, Some(helper)) if is_value => ExprKind::Symbol(helper),
        _ => ExprKind::Unsupported("this export of Vue as a value"),
    }
}

/// The value of a constant such as `-1` or `2 | 8`.
fn integer(expr: Expr<'_>) -> Option<i32> {
    match expr.kind {
        ExprKind::Number(number) => Some(number as i32),
        ExprKind::Unary {
            operator: UnaryOperator::UnaryNegation,
            argument: &Expr { kind: ExprKind::Number(number), .. },
        } => Some(-number as i32),
        ExprKind::Binary { operator: BinaryOperator::BitwiseOR, left, right } => {
            crate::limits::with_stack(|| Some(integer(*left)? | integer(*right)?))
        }
        _ => None,
    }
}
