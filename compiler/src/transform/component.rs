//! What the name of a component or of a custom directive refers to.

use super::{Context, Runtime};
use crate::ast::{Argument, Attribute, Directive, Element, Prop};
use crate::ir::{AssetKind, Expr, Helper, RuntimeDirective, SetupReference};
use crate::shared::is_word_byte;
use crate::{Arena, BindingType, Compat};

/// Whether the tag takes its component from `is`.
pub(super) fn reads_is(tag: &str, context: &Context<'_>) -> bool {
    matches!(tag, "component" | "Component") || context.options.keeps(Compat::IS_ON_ELEMENT)
}

/// Whether a result of [`resolve`] may turn out to be a plain element.
pub(super) fn is_dynamic(component: &Expr<'_>) -> bool {
    matches!(component, Expr::Call(call) if call.helper == Helper::ResolveDynamicComponent)
}

/// The component that `element` names.
pub(super) fn resolve<'a>(element: &Element<'a>, context: &mut Context<'a>) -> Expr<'a> {
    let mut tag = element.tag;
    match element.prop("is") {
        Some(is) if reads_is(tag, context) => {
            if let Some(value) = is.value() {
                return context.call(Helper::ResolveDynamicComponent, [value]);
            }
        }
        Some(Prop::Attribute(&Attribute { value: Some(value), .. })) => {
            tag = value.strip_prefix("vue:").unwrap_or(tag);
        }
        Some(Prop::Attribute(is)) => context.report_crash("`is` has no value", is.span),
        _ => {}
    }
    if let Some(helper) = Helper::for_tag(tag) {
        if !context.writes_html {
            context.helper(helper);
        }
        return Expr::Helper(helper);
    }
    if context.options.binding_metadata.is_some() {
        let (namespace, member) =
            tag.split_at(tag.find('.').filter(|&dot| dot > 0).unwrap_or(tag.len()));
        let reference =
            from_setup(tag, "", context).or_else(|| from_setup(namespace, member, context));
        if let Some(reference) = reference {
            return reference;
        }
    }
    let maybe_self =
        context.self_name.is_some_and(|name| name == context.arena.pascal_case("", tag));
    Expr::Asset(context.asset(AssetKind::Component, tag, maybe_self))
}

/// The entry of `withDirectives` for a directive that runs with its element.
pub(super) fn runtime_directive<'a>(
    (directive, runtime): (&'a Directive<'a>, Runtime),
    context: &mut Context<'a>,
) -> RuntimeDirective<'a> {
    let target = if let Runtime::Helper(helper) = runtime {
        context.helper(helper);
        Expr::Helper(helper)
    } else {
        from_setup(context.arena.concat(&["v-", directive.name]), "", context).unwrap_or_else(
            || Expr::Asset(context.asset(AssetKind::Directive, directive.name, false)),
        )
    };
    RuntimeDirective {
        directive: target,
        value: directive.expression,
        argument: directive.argument.map(|argument| match argument {
            Argument::Static(name) => Expr::String(name),
            Argument::Dynamic(name) => Expr::User(name),
        }),
        modifiers: directive.modifiers,
        span: directive.span,
    }
}

/// The binding of `<script setup>` that has this name as written, in camelCase or in PascalCase.
fn from_setup<'a>(name: &'a str, member: &'a str, context: &mut Context<'a>) -> Option<Expr<'a>> {
    const BY_PRIORITY: [BindingType; 7] = [
        BindingType::SetupConst,
        BindingType::SetupReactiveConst,
        BindingType::LiteralConst,
        BindingType::SetupLet,
        BindingType::SetupRef,
        BindingType::SetupMaybeRef,
        BindingType::Props,
    ];
    let (arena, options) = (context.arena, context.options);
    options.binding_metadata.as_ref().filter(|metadata| !metadata.is_plain_script)?;
    let spellings = [name, arena.camelize(name), arena.pascal_case("", name)];
    let declared = spellings.into_iter().filter_map(|name| {
        let binding = options.binding(name)?;
        Some((BY_PRIORITY.iter().position(|it| it == binding)?, name, binding))
    });
    let (_, name, binding) = declared.min_by_key(|&(priority, ..)| priority)?;
    let is_prop = *binding == BindingType::Props;
    let unref = is_prop || (options.inline && binding.may_be_ref());
    if unref {
        context.helper(Helper::Unref);
    }
    Some(Expr::Setup(arena.alloc(SetupReference { name, is_prop, unref, member })))
}

/// The name that a file such as `src/todo-list.vue?x` gives its component: `TodoList`.
pub(super) fn name_of_file<'a>(arena: &'a Arena, filename: &'a str) -> Option<&'a str> {
    let path = filename.split('?').next()?;
    let (stem, extension) = path.rsplit(['/', '\\']).next()?.rsplit_once('.')?;
    let is_named = !stem.is_empty() && !extension.is_empty() && extension.bytes().all(is_word_byte);
    is_named.then(|| arena.pascal_case("", stem))
}
