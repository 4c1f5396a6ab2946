//! The helpers that compiled templates import from Vue.

mod block;
mod cache;
mod class;
mod clone;
mod create;
mod directives;
mod listeners;
mod loose_equal;
mod normalize;
mod render_list;
mod slots;
mod vnode_call;

use blocktree_compiler::shared::{camelize, capitalize, to_handler_key};

pub(crate) use self::block::BlockStack;
pub(crate) use self::slots::{STABLE, as_slot, slot_flag};
use crate::js::{Frame, Text, Value, Vm, display_json};
use crate::program::{Expr, Helper, Site};
use crate::vnode::{Children, PatchFlag, VNodeType};
use crate::{Eval, Failure};

impl<'a> Vm<'a> {
    pub(crate) fn eval_helper(
        &self,
        helper: Helper,
        arguments: &'a [Expr<'a>],
        site: &'a Site<'a>,
        frame: &'a Frame<'a>,
    ) -> Eval<Value<'a>> {
        self.with_arguments(arguments, frame, |values| self.call_helper(helper, values, site))
    }

    /// `toDisplayString(value)`.
    pub(crate) fn eval_display(&self, value: &'a Expr<'a>, frame: &'a Frame<'a>) -> Eval<Text<'a>> {
        self.to_display_string(self.eval(value, frame)?)
    }

    fn call_helper(
        &self,
        helper: Helper,
        arguments: &[Value<'a>],
        site: &'a Site<'a>,
    ) -> Eval<Value<'a>> {
        let argument = |index: usize| arguments.get(index).copied().unwrap_or_default();
        let first = argument(0);
        let text_or = |default| {
            if matches!(first, Value::Undefined) { Ok(default) } else { self.to_text(first) }
        };
        let leaf = |kind, text, flag| {
            self.new_vnode(kind, None, Children::Text(text), PatchFlag(flag), site)
        };
        Ok(match helper {
            Helper::ToDisplayString => Value::String(self.to_display_string(first)?),
            Helper::CreateTextVNode => {
                let flag = argument(1).as_number().unwrap_or_default() as i32;
                let text = leaf(VNodeType::Text, text_or(&" ")?, flag);
                self.blocks.track(self.arena, text);
                Value::VNode(text)
            }
            Helper::CreateCommentVNode => {
                let comment = leaf(VNodeType::Comment, text_or(&"")?, 0);
                if argument(1).is_truthy() {
                    self.blocks.open(self.arena, false);
                    self.blocks.close_into(self.arena, comment);
                }
                Value::VNode(comment)
            }
            Helper::CreateStaticVNode => {
                Value::VNode(leaf(VNodeType::Static, self.to_text(first)?, 0))
            }
            Helper::OpenBlock => {
                self.blocks.open(self.arena, first.is_truthy());
                Value::Undefined
            }
            Helper::SetBlockTracking => {
                self.blocks.set_tracking(self.to_number(first)? as i32, argument(1).is_truthy());
                Value::Undefined
            }
            Helper::ResolveComponent => {
                let tag = self.to_text(first)?;
                self.local_component(tag).unwrap_or_else(|| self.app.resolve_component(tag))
            }
            Helper::ResolveDynamicComponent => {
                let name =
                    first.as_object().and_then(|it| it.component()).map_or(first, Value::String);
                if let Value::String(name) = name {
                    self.app.resolve_component(name)
                } else {
                    first
                }
            }
            Helper::ResolveDirective => Value::Directive(self.to_text(first)?),
            Helper::WithDirectives => self.with_directives(first, argument(1))?,
            Helper::RenderList => self.render_list(first, argument(1), argument(2), argument(3))?,
            Helper::RenderSlot => Value::VNode(self.render_slot(arguments, site)?),
            Helper::CreateSlots => self.create_slots(first, argument(1))?,
            Helper::WithCtx => self.with_ctx(first),
            Helper::MergeProps => Value::Object(self.merge_props(arguments)?),
            Helper::NormalizeClass => Value::String(self.normalize_class(first)?),
            Helper::NormalizeStyle => self.normalize_style(first)?,
            Helper::NormalizeProps => self.normalize_props(first)?,
            Helper::GuardReactiveProps => self.guard_reactive_props(first),
            Helper::ToHandlers => self.to_handlers(first, argument(1).is_truthy())?,
            Helper::WithModifiers => self.guard(first, argument(1), false)?,
            Helper::WithKeys => self.guard(first, argument(1), true)?,
            Helper::ToHandlerKey if !first.is_truthy() => Value::String(&""),
            Helper::ToHandlerKey => {
                self.string(self.arena.alloc_str(&to_handler_key(string_argument(first)?)))
            }
            Helper::Camelize => {
                self.string(self.arena.alloc_str(&camelize(string_argument(first)?)))
            }
            Helper::Capitalize => {
                self.string(self.arena.alloc_str(&capitalize(string_argument(first)?)))
            }
            Helper::IsMemoSame
                if let (Value::VNode(cached), Value::Array(values)) = (first, argument(1)) =>
            {
                Value::from(self.is_memo_same(cached, values)?)
            }
            // A state holds no refs.
            Helper::Unref => first,
            Helper::IsRef => Value::from(false),
            _ => {
                return Err(Failure::unsupported(format_args!(
                    "this use of Vue's `{}`",
                    helper.name()
                )));
            }
        })
    }

    fn to_display_string(&self, value: Value<'a>) -> Eval<Text<'a>> {
        match value {
            Value::String(text) => Ok(text),
            Value::Undefined | Value::Null => Ok(&""),
            Value::Object(object) if object.get("toString").is_function() => self.to_text(value),
            Value::RegExp(_) => self.to_text(value),
            _ if value.is_object() => Ok(self.text(display_json(self, value)?)),
            _ => self.to_text(value),
        }
    }
}

/// Vue calls a string's methods on these arguments without converting them.
fn string_argument(value: Value<'_>) -> Eval<&str> {
    value.as_str().ok_or_else(|| Failure::type_error(format_args!("{value:?} is not a string")))
}
