//! Lowers what the compiler writes. Each case mirrors the JavaScript that the IR documents for it.

mod flow;
mod slots;
mod user;
mod vnode;

use blocktree_compiler::ir::{self, AssetKind};
use rustc_hash::FxHashMap;

use super::Lowerer;
use crate::program::{
    BinaryOperator, Expr, ExprKind, FunctionCode, Helper, LogicalOperator, Memo, MemoCache,
    Pattern, Statement,
};

/// The frames of the module, which holds the hoists, and of the render function, which holds the assets.
const MODULE: usize = 0;
const RENDER: usize = 1;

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
                // After `ref_key` comes the ref itself, for which its name stands here.
                let mut ref_key = None;
                let entries = self.each(&object.properties, |this, property| {
                    this.at(property.span, |this| {
                        let key = this.key(property.key);
                        let value =
                            ref_key.take().unwrap_or_else(|| this.ir(&property.value, module));
                        ref_key = matches!(key.kind, ExprKind::String("ref_key")).then_some(value);
                        (Some(key), value)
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
                    cache: MemoCache::Entry(self.cache_entry(memo.index)),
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
                return if function.is_bare {
                    render
                } else {
                    self.helper(Helper::WithCtx, &[render])
                };
            }
            ir::Expr::Js(code) => return crate::limits::with_stack(|| self.js(code, module)),
            // A tag is lowered with its vnode, so this is a directive: `vFocus` for `v-focus`.
            ir::Expr::Setup(binding) => {
                let name = blocktree_compiler::shared::hyphenate(binding.name);
                let name = self.string(name.strip_prefix("v-").unwrap_or(&name));
                return self.helper(Helper::ResolveDirective, &[name]);
            }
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
