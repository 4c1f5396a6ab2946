//! Lowers what the compiler writes. Each case mirrors the JavaScript that the IR documents for it.

use blocktree_compiler::expression::{Access, Expression, Syntax};
use blocktree_compiler::ir::{self, AssetKind, CacheReason, Handler, Key, Tag};
use oxc_ast::ast as js;
use rustc_hash::FxHashMap;

use super::Lowerer;
use super::script::Script;
use crate::program::{
    BinaryOperator, Expr, ExprKind, FunctionCode, Helper, LogicalOperator, Memo, MemoCache,
    Pattern, Site, Statement, VNodeCall,
};

/// The frames of the module, which holds the hoists, and of the render function, which holds the assets.
const MODULE: usize = 0;
const RENDER: usize = 1;

const SETUP: ExprKind<'_> =
    ExprKind::Unsupported("code that is compiled for the inside of `<script setup>`");

/// What the parts of one IR program refer to.
struct Module<'i> {
    /// What each hoist says about a vnode that uses it.
    hoists: Vec<Hints<'i>>,
    asset_slots: FxHashMap<(bool, &'i str), u32>,
    /// Vue's compiler can miscount the uses of `createElementVNode`, and leave it out.
    imports_element_helper: bool,
}

fn asset_key<'i>(asset: &ir::Asset<'i>) -> (bool, &'i str) {
    (asset.kind == AssetKind::Component, asset.name)
}

impl<'a> Lowerer<'a> {
    pub(super) fn ir_module(&mut self, program: &ir::Program<'_>) -> &'a FunctionCode<'a> {
        let asset_slots = program.assets.iter().map(asset_key).zip(0..).collect();
        let mut module = Module {
            hoists: Vec::new(),
            asset_slots,
            imports_element_helper: program.helpers.contains(&Helper::CreateElementVNode),
        };
        program.hoists.iter().for_each(|hoist| module.hoists.push(module.hints(hoist)));
        let module = &module;
        self.function_code(|this| {
            this.frames[MODULE] = program.hoists.len() as u32;
            let mut body = Vec::new();
            for (hoist, slot) in program.hoists.iter().zip(0..) {
                let value = this.ir(hoist, module);
                body.push(Statement::Expression(this.assignment(Pattern::Slot(slot), value)));
            }
            let render = this.function_code(|this| {
                let mut body: Vec<_> =
                    program.assets.iter().map(|asset| this.resolve_asset(asset)).collect();
                body.push(Statement::Return(this.ir(&program.body, module)));
                (&[], this.slice(&body))
            });
            body.push(Statement::Return(this.expr(ExprKind::Function(render))));
            (&[], this.slice(&body))
        })
    }

    fn resolve_asset(&mut self, asset: &ir::Asset<'_>) -> Statement<'a> {
        let helper = match asset.kind {
            AssetKind::Component => Helper::ResolveComponent,
            AssetKind::Directive => Helper::ResolveDirective,
            AssetKind::Filter => Helper::ResolveFilter,
        };
        let slot = self.new_slot();
        Statement::Expression(
            self.assignment(Pattern::Slot(slot), self.helper(helper, &[self.string(asset.name)])),
        )
    }

    fn ir(&mut self, expr: &ir::Expr<'_>, module: &Module<'_>) -> Expr<'a> {
        let kind = match expr {
            ir::Expr::Null => ExprKind::Null,
            ir::Expr::Undefined => ExprKind::Undefined,
            ir::Expr::Bool(boolean) => ExprKind::Boolean(*boolean),
            ir::Expr::Number(number) => ExprKind::Number((*number).into()),
            ir::Expr::BranchKey(key) => ExprKind::Number((*key).into()),
            ir::Expr::String(text) => ExprKind::String(self.text(text)),
            ir::Expr::User(code) => return self.user(code),
            ir::Expr::Interpolation(code) => {
                let value = self.user(code);
                return self.at(code.span, |this| this.helper(Helper::ToDisplayString, &[value]));
            }
            ir::Expr::Concat(parts) => ExprKind::Concat(self.ir_each(parts, module)),
            ir::Expr::Array(items) => ExprKind::Array(self.ir_each(items, module)),
            ir::Expr::Object(object) => {
                let entries = self.each(&object.properties, |this, property| {
                    this.at(property.span, |this| {
                        (Some(this.key(property.key)), this.ir(&property.value, module))
                    })
                });
                return self.object(entries);
            }
            ir::Expr::PropNames(names) | ir::Expr::EventModifiers(names) => {
                ExprKind::Array(self.each(names, |this, name| this.string(name)))
            }
            ir::Expr::ModelModifiers(names) => return self.modifiers(names),
            ir::Expr::Helper(helper) => ExprKind::Symbol(*helper),
            ir::Expr::Call(call) => {
                let arguments = self.ir_each(&call.arguments, module);
                return self.helper(call.helper, arguments);
            }
            ir::Expr::Asset(asset) => match module.asset_slots.get(&asset_key(asset)) {
                Some(&slot) if self.frames.len() > RENDER => {
                    ExprKind::Local(self.local(RENDER, slot))
                }
                _ => ExprKind::Global(self.text(&format!("_component_{}", asset.name))),
            },
            ir::Expr::Hoisted(index) => ExprKind::Local(self.local(MODULE, *index)),
            ir::Expr::Handler(handler) => return self.handler(*handler),
            ir::Expr::Cache(cache) => return self.at(cache.span, |this| this.cache(cache, module)),
            ir::Expr::Memo(memo) => {
                let (values, value) = (self.user(memo.dependencies), self.ir(&memo.vnode, module));
                ExprKind::Memo(self.boxed(Memo {
                    values,
                    cache: MemoCache::Entry(memo.index),
                    value,
                }))
            }
            ir::Expr::Conditional(conditional) => return self.conditional(conditional, module),
            ir::Expr::RenderList(list) => {
                return self.at(list.span, |this| this.render_list(list, module));
            }
            ir::Expr::VNode(call) => return self.at(call.span, |this| this.vnode(call, module)),
            ir::Expr::Text(text) => {
                let arguments = [
                    self.ir(&text.content, module),
                    self.expr(ExprKind::Number(text.patch_flag.number().into())),
                ];
                return self.at(text.span, |this| this.helper(Helper::CreateTextVNode, &arguments));
            }
            ir::Expr::Comment(comment) => {
                let arguments =
                    [self.string(comment.text), self.expr(ExprKind::Boolean(comment.is_block))];
                return self
                    .at(comment.span, |this| this.helper(Helper::CreateCommentVNode, &arguments));
            }
            ir::Expr::Static(run) => {
                return self.at(run.span, |this| {
                    this.helper(Helper::CreateStaticVNode, &[this.string(run.html)])
                });
            }
            ir::Expr::SlotOutlet(outlet) => {
                return self.at(outlet.span, |this| this.slot_outlet(outlet, module));
            }
            ir::Expr::Slots(slots) => return self.slots(slots, module),
            ir::Expr::DynamicSlot(slot) => {
                return self.at(slot.span, |this| this.dynamic_slot(slot, module));
            }
            ir::Expr::SlotFunction(function) => {
                let render = self.arrow(|this| {
                    let parameters =
                        function.params.map(|code| this.user_parameters(code)).unwrap_or_default();
                    (parameters, this.ir(&function.body, module))
                });
                return self.helper(Helper::WithCtx, &[render]);
            }
            ir::Expr::Setup(_) => SETUP,
            ir::Expr::Server(_) => ExprKind::Unsupported("server code"),
        };
        self.expr(kind)
    }

    fn ir_each(&mut self, items: &[ir::Expr<'_>], module: &Module<'_>) -> &'a [Expr<'a>] {
        self.each(items, |this, item| this.ir(item, module))
    }

    fn optional(&mut self, expr: Option<&ir::Expr<'_>>, module: &Module<'_>) -> Expr<'a> {
        self.ir(expr.unwrap_or(&ir::Expr::Undefined), module)
    }

    fn user(&mut self, code: &Expression<'_>) -> Expr<'a> {
        self.at(code.span, |this| match code.syntax() {
            Syntax::Path(path) => {
                let mut names = path.split('.');
                let first = this.identifier(names.next().unwrap_or_default(), code.path_access());
                names.fold(first, |object, name| {
                    this.expr(ExprKind::Member {
                        object: this.boxed(object),
                        name: this.text(name),
                        optional: false,
                    })
                })
            }
            // Vue prints the text as it is, so the comma would separate arguments or properties.
            Syntax::Expression(js::Expression::SequenceExpression(_)) => {
                this.expr(ExprKind::Unsupported("a comma that is outside all brackets"))
            }
            Syntax::Expression(tree) => this.script(tree, Script::Template(code)),
            // A function that holds a `;` is parsed as a statement.
            Syntax::Statements(program)
                if let [js::Statement::ExpressionStatement(only)] = &program.body[..] =>
            {
                this.script(&only.expression, Script::Template(code))
            }
            Syntax::Statements(program)
                if let [js::Statement::FunctionDeclaration(only)] = &program.body[..] =>
            {
                let function = this.function(only, Script::Template(code));
                this.expr(function)
            }
            Syntax::Blank => this.expr(ExprKind::Undefined),
            _ => this.expr(ExprKind::Unsupported("an expression that does not parse")),
        })
    }

    /// Code around which Vue prints parentheses.
    fn bracketed(&mut self, code: &Expression<'_>) -> Expr<'a> {
        if let Syntax::Expression(tree) = code.syntax() {
            self.script(tree, Script::Template(code))
        } else {
            self.user(code)
        }
    }

    pub(super) fn identifier(&mut self, name: &str, access: Access) -> Expr<'a> {
        match access {
            Access::Unchanged => self.variable(name),
            // Whatever the script declares, a scenario's state supplies it.
            _ => self.context(name),
        }
    }

    fn user_parameters(&mut self, code: &Expression<'_>) -> &'a [Pattern<'a>] {
        self.at(code.span, |this| match code.syntax() {
            Syntax::Path(name) => {
                std::slice::from_ref(this.arena.alloc(Pattern::Slot(this.declare(name))))
            }
            Syntax::Params(parameters) => this.parameters(parameters, Script::Template(code)),
            Syntax::Blank => &[],
            _ => this.slice(&[Pattern::Reference(
                this.expr(ExprKind::Unsupported("parameters that do not parse")),
            )]),
        })
    }

    fn binary(&self, operator: BinaryOperator, left: Expr<'a>, right: Expr<'a>) -> Expr<'a> {
        self.expr(ExprKind::Binary { operator, left: self.boxed(left), right: self.boxed(right) })
    }

    fn logical(&self, operator: LogicalOperator, left: Expr<'a>, right: Expr<'a>) -> Expr<'a> {
        self.expr(ExprKind::Logical { operator, left: self.boxed(left), right: self.boxed(right) })
    }

    fn choice(&self, test: Expr<'a>, consequent: Expr<'a>, alternate: Expr<'a>) -> Expr<'a> {
        let [test, consequent, alternate] =
            [test, consequent, alternate].map(|part| self.boxed(part));
        self.expr(ExprKind::Conditional { test, consequent, alternate })
    }

    fn key(&mut self, key: Key<'_>) -> Expr<'a> {
        let add = |this: &Self, left, right| this.binary(BinaryOperator::Addition, left, right);
        match key {
            Key::Static(name) => self.string(name),
            Key::Computed(name) => self.user(name),
            Key::Update(name) => {
                let name = self.user(name);
                add(self, self.string("onUpdate:"), name)
            }
            Key::Modifiers(name) => {
                let name = self.user(name);
                add(self, name, self.string("Modifiers"))
            }
            Key::Bind(bind) => {
                let name = self.user(bind.name);
                let name = self.logical(LogicalOperator::Or, name, self.string(""));
                let name = if bind.camel { self.helper(Helper::Camelize, &[name]) } else { name };
                let prefixes =
                    [(bind.prop, "."), (bind.attr, "^")].into_iter().filter(|&(is_on, _)| is_on);
                prefixes.fold(name, |name, (_, prefix)| add(self, self.string(prefix), name))
            }
            Key::On(on) => {
                let name = self.user(on.name);
                let mut key = self.helper(Helper::ToHandlerKey, &[name]);
                for (_, event) in [(on.right, "onContextmenu"), (on.middle, "onMouseup")]
                    .into_iter()
                    .filter(|&(is_on, _)| is_on)
                {
                    let is_click =
                        self.binary(BinaryOperator::StrictEquality, key, self.string("onClick"));
                    key = self.choice(is_click, self.string(event), key);
                }
                if on.suffix.is_empty() { key } else { add(self, key, self.string(on.suffix)) }
            }
        }
    }

    fn modifiers(&mut self, names: &[&str]) -> Expr<'a> {
        let entries = self.each(names, |this, name| {
            (Some(this.string(name)), this.expr(ExprKind::Boolean(true)))
        });
        self.object(entries)
    }

    fn handler(&mut self, handler: Handler<'_>) -> Expr<'a> {
        let code = self.function_code(|this| {
            let is_forwarded = matches!(handler, Handler::Forward(_));
            let name = if is_forwarded { "args" } else { "$event" };
            let slot = Pattern::Slot(this.declare(name));
            let parameters =
                this.slice(&[if is_forwarded { Pattern::Rest(this.boxed(slot)) } else { slot }]);
            let result = match handler {
                Handler::Empty => this.expr(ExprKind::Undefined),
                Handler::Inline(code) if let Syntax::Statements(program) = code.syntax() => {
                    return (
                        parameters,
                        this.at(code.span, |this| this.body(&program.body, Script::Template(code))),
                    );
                }
                Handler::Inline(code) => this.bracketed(code),
                Handler::Forward(code) => {
                    let method = this.user(code);
                    let arguments =
                        this.slice(&[this.expr(ExprKind::Spread(this.boxed(this.variable(name))))]);
                    let call = this.expr(ExprKind::Call {
                        callee: this.boxed(method),
                        arguments,
                        optional: false,
                    });
                    this.logical(LogicalOperator::And, method, call)
                }
                Handler::Assign(target)
                | Handler::AssignRef(target)
                | Handler::AssignMaybeRef(target)
                | Handler::AssignLet(target) => {
                    let target = Pattern::Reference(this.user(target));
                    this.assignment(target, this.variable(name))
                }
            };
            (parameters, this.slice(&[Statement::Return(result)]))
        });
        self.expr(ExprKind::Function(code))
    }

    fn cache(&mut self, cache: &ir::Cache<'_>, module: &Module<'_>) -> Expr<'a> {
        let (index, value) = (cache.index, self.ir(&cache.value, module));
        let cached = self.expr(ExprKind::Cached { index, value: self.boxed(value) });
        match cache.reason {
            CacheReason::Once => {
                // Beside a `v-for`, the cache stands at that directive and the vnode at the whole element.
                let value =
                    if let ExprKind::VNode(_) = value.kind { value } else { self.expr(value.kind) };
                self.expr(ExprKind::Once { index, value: self.boxed(value) })
            }
            CacheReason::StaticChildren => self.expr(ExprKind::Array(
                self.slice(&[self.expr(ExprKind::Spread(self.boxed(cached)))]),
            )),
            CacheReason::Static | CacheReason::Handler | CacheReason::Plugin => cached,
        }
    }

    fn conditional(&mut self, conditional: &ir::Conditional<'_>, module: &Module<'_>) -> Expr<'a> {
        let branches = self.each(&conditional.branches, |this, branch| {
            (this.bracketed(branch.condition), this.ir(&branch.value, module))
        });
        let otherwise = self.ir(&conditional.otherwise, module);
        branches.iter().rev().fold(otherwise, |alternate, &(test, consequent)| {
            self.choice(test, consequent, alternate)
        })
    }

    fn render_list(&mut self, list: &ir::RenderList<'_>, module: &Module<'_>) -> Expr<'a> {
        let source = self.user(list.source);
        let render = self.arrow(|this| {
            let mut parameters = Vec::with_capacity(4);
            let named = list.aliases.iter().rposition(Option::is_some).map_or(0, |last| last + 1);
            for alias in &list.aliases[..if list.memo.is_some() { 3 } else { named }] {
                parameters.extend(
                    alias.map_or(&[Pattern::Ignore][..], |alias| this.user_parameters(alias)),
                );
            }
            let value = this.ir(&list.body, module);
            let Some(memo) = &list.memo else { return (this.slice(&parameters), value) };
            let slot = this.new_slot();
            parameters.push(Pattern::Slot(slot));
            let key = memo.key.as_ref().map(|key| &*this.arena.alloc(this.ir(key, module)));
            let cache = MemoCache::Row { cached: this.local(this.frames.len() - 1, slot), key };
            let memo = Memo { values: this.user(memo.dependencies), cache, value };
            (this.slice(&parameters), this.expr(ExprKind::Memo(this.boxed(memo))))
        });
        let Some(memo) = &list.memo else {
            return self.helper(Helper::RenderList, &[source, render]);
        };
        let [cache, index] =
            [ExprKind::Cache, ExprKind::Number(memo.index.into())].map(|kind| self.expr(kind));
        self.helper(Helper::RenderList, &[source, render, cache, index])
    }

    fn vnode(&mut self, call: &ir::VNodeCall<'_>, module: &Module<'_>) -> Expr<'a> {
        if !module.imports_element_helper && !call.is_block && !call.tag.is_component() {
            return self.expr(ExprKind::Global("_createElementVNode"));
        }
        let dynamic_props = call.dynamic_props.as_ref().map(|names| module.hints(names).prop_names);
        let dynamic_props =
            self.each(dynamic_props.unwrap_or_default(), |this, name| this.text(name));
        let has_own_key =
            call.props.as_ref().is_some_and(|props| !module.hints(props).has_branch_key);
        let is_list =
            matches!((&call.tag, &call.children), (Tag::Fragment, Some(ir::Expr::RenderList(_))));
        let lowered = VNodeCall {
            open_block: call.is_block.then_some(call.disable_tracking),
            is_block: call.is_block,
            is_element: !call.tag.is_component(),
            tag: match &call.tag {
                Tag::Element(tag) => self.string(tag),
                Tag::Fragment => self.expr(ExprKind::Symbol(Helper::Fragment)),
                Tag::Component(component) => self.ir(component, module),
            },
            props: call.props.as_ref().map(|props| self.ir(props, module)),
            children: call.children.as_ref().map(|children| self.ir(children, module)),
            patch_flag: call.patch_flag.number(),
            site: Site { location: self.location, dynamic_props, has_own_key, is_list },
        };
        let vnode = self.expr(ExprKind::VNode(self.boxed(lowered)));
        if call.directives.is_empty() {
            return vnode;
        }
        let directives = self.each(call.directives, |this, directive| {
            this.at(directive.span, |this| this.directive(directive, module))
        });
        self.helper(Helper::WithDirectives, &[vnode, self.expr(ExprKind::Array(directives))])
    }

    fn directive(&mut self, directive: &ir::RuntimeDirective<'_>, module: &Module<'_>) -> Expr<'a> {
        let undefined = self.expr(ExprKind::Undefined);
        let parts = [
            self.ir(&directive.directive, module),
            directive.value.map_or(undefined, |value| self.user(value)),
            self.optional(directive.argument.as_ref(), module),
            if directive.modifiers.is_empty() {
                undefined
            } else {
                self.modifiers(directive.modifiers)
            },
        ];
        self.expr(ExprKind::Array(self.slice(&parts)))
    }

    fn slot_outlet(&mut self, outlet: &ir::SlotOutlet<'_>, module: &Module<'_>) -> Expr<'a> {
        let undefined = self.expr(ExprKind::Undefined);
        let arguments = [
            self.context("$slots"),
            self.ir(&outlet.name, module),
            self.optional(outlet.props.as_ref(), module),
            outlet
                .fallback
                .as_ref()
                .map_or(undefined, |fallback| self.arrow(|this| (&[], this.ir(fallback, module)))),
            undefined,
            self.optional(outlet.key.as_ref(), module),
        ];
        self.helper(Helper::RenderSlot, &arguments)
    }

    fn slots(&mut self, slots: &ir::Slots<'_>, module: &Module<'_>) -> Expr<'a> {
        let mut entries = Vec::with_capacity(slots.fixed.len() + 1);
        for slot in &slots.fixed {
            entries.push(self.at(slot.span, |this| {
                (Some(this.key(slot.name)), this.ir(&slot.function, module))
            }));
        }
        entries.extend(slots.flag.map(|flag| {
            (Some(self.string("_")), self.expr(ExprKind::Number((flag as u8).into())))
        }));
        let fixed = self.object(&entries);
        if slots.dynamic.is_empty() {
            return fixed;
        }
        let dynamic = self.ir_each(&slots.dynamic, module);
        self.helper(Helper::CreateSlots, &[fixed, self.expr(ExprKind::Array(dynamic))])
    }

    fn dynamic_slot(&mut self, slot: &ir::Slot<'_>, module: &Module<'_>) -> Expr<'a> {
        let mut fields =
            vec![("name", self.key(slot.name)), ("fn", self.ir(&slot.function, module))];
        fields.extend(slot.branch_key.map(|key| ("key", self.string(&key.to_string()))));
        self.expr(ExprKind::Record(self.slice(&fields)))
    }
}

#[derive(Clone, Copy, Default)]
struct Hints<'i> {
    prop_names: &'i [&'i str],
    has_branch_key: bool,
}

impl<'i> Module<'i> {
    fn hints<'e: 'h, 'h>(&self, expr: &ir::Expr<'e>) -> Hints<'h>
    where
        'i: 'h,
    {
        let has_branch_key = match expr {
            ir::Expr::Hoisted(index) => {
                return self.hoists.get(*index as usize).copied().unwrap_or_default();
            }
            ir::Expr::PropNames(prop_names) => return Hints { prop_names, has_branch_key: false },
            ir::Expr::Object(object) => object
                .properties
                .iter()
                .any(|property| matches!(property.value, ir::Expr::BranchKey(_))),
            ir::Expr::Call(call) => {
                call.arguments.iter().any(|argument| self.hints(argument).has_branch_key)
            }
            _ => false,
        };
        Hints { prop_names: &[], has_branch_key }
    }
}
