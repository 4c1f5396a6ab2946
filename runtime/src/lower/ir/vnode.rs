//! Lowers vnode calls, with the keys of their props and their directives.

use blocktree_compiler::ir::{self, Key, Tag};

use super::Module;
use crate::lower::Lowerer;
use crate::program::{BinaryOperator, Expr, ExprKind, Helper, LogicalOperator, Site, VNodeCall};

impl<'a> Lowerer<'a> {
    pub(super) fn vnode(&mut self, call: &ir::VNodeCall<'_>, module: &Module<'_>) -> Expr<'a> {
        if !module.imports_element_helper && !call.is_block && !call.tag.is_component() {
            return self.expr(ExprKind::Global("_createElementVNode"));
        }
        let dynamic_props = call.dynamic_props.as_ref().map(|names| module.hints(names).prop_names);
        let has_own_key =
            call.props.as_ref().is_some_and(|props| !module.hints(props).has_branch_key);
        let is_list =
            matches!((&call.tag, &call.children), (Tag::Fragment, Some(ir::Expr::RenderList(_))));
        let tag = match &call.tag {
            Tag::Element(tag) => self.string(tag),
            Tag::Fragment => self.expr(ExprKind::Symbol(Helper::Fragment)),
            Tag::Component(ir::Expr::Setup(binding)) => {
                let name = self.string(&[binding.name, binding.member].concat());
                self.helper(Helper::ResolveComponent, &[name])
            }
            Tag::Component(component) => self.ir(component, module),
        };
        let props = call.props.as_ref().map(|props| self.ir(props, module));
        let site = self.site(props.as_ref(), dynamic_props.unwrap_or_default());
        let lowered = VNodeCall {
            open_block: call.is_block.then_some(call.disable_tracking),
            is_block: call.is_block,
            is_element: !call.tag.is_component(),
            tag,
            props,
            children: call.children.as_ref().map(|children| self.ir(children, module)),
            patch_flag: call.patch_flag.number(),
            site: Site { has_own_key, is_list, ..site },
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

    pub(super) fn key(&mut self, key: Key<'_>) -> Expr<'a> {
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

    pub(super) fn modifiers(&mut self, names: &[&str]) -> Expr<'a> {
        let entries = self.each(names, |this, name| {
            (Some(this.string(name)), this.expr(ExprKind::Boolean(true)))
        });
        self.object(entries)
    }
}
