//! `v-model`: a prop and a listener, and on a form element a runtime directive.

use crate::ast::{Argument, DirectiveKind, Element, ElementKind, Prop};
use crate::expression::{Expression, Form, State};
use crate::ir::{CacheReason, Expr, Handler, Helper, Key};
use crate::limits::{Exceeded, MAX_MODELS_ON_ELEMENT};
use crate::shared::js_trim;
use crate::transform::{Context, DirectiveTransform, DirectiveUse, Runtime};
use crate::{BindingType, Code, Diagnostic};

pub struct VModel;

impl DirectiveTransform for VModel {
    fn transform<'a>(&self, usage: &mut DirectiveUse<'_, 'a>, context: &mut Context<'a>) {
        let directive = usage.directive;
        if !add_props(usage, context) || usage.element.kind == ElementKind::Component {
            return;
        }
        if !may_have_another(usage, context) {
            return;
        }
        if directive.argument.is_some() {
            context.error(Code::VModelArgOnElement, directive.argument_span);
        }
        match runtime_helper(usage.element, context) {
            Ok(helper) => {
                context.helper(helper);
                usage.runtime = Runtime::Helper(helper);
            }
            Err(code) => context.error(code, directive.span),
        }
    }
}

/// Counts a `v-model` on a form element, for which all its other attributes are searched.
pub fn may_have_another(usage: &mut DirectiveUse<'_, '_>, context: &mut Context<'_>) -> bool {
    let count = &mut usage.element.analysis.model_count;
    *count = count.saturating_add(1);
    let room =
        Exceeded::check(usize::from(*count), MAX_MODELS_ON_ELEMENT, "`v-model` on one element");
    room.map_err(|limit| context.report(Diagnostic::exceeded(limit, usage.directive.span))).is_ok()
}

/// Adds the value, its listener and its modifiers, and tells whether the target allowed that.
pub fn add_props<'a>(usage: &mut DirectiveUse<'_, 'a>, context: &mut Context<'a>) -> bool {
    let (arena, directive) = (context.arena, usage.directive);
    let Some(target) = directive.expression else {
        context.error(Code::VModelNoExpression, directive.span);
        return false;
    };
    let mut listener = match assignment(target, context) {
        Ok(handler) => Expr::Handler(handler),
        Err(code) => {
            context.error(code, target.span);
            return false;
        }
    };
    if context.caches_handlers() && context.options.prefixes() && !context.refers_to_scope(target) {
        listener = context.cache(listener, CacheReason::Handler, directive.span);
    }
    let [value_key, listener_key, modifiers_key] = match directive.argument {
        None => ["modelValue", "onUpdate:modelValue", "modelModifiers"].map(Key::Static),
        Some(Argument::Static(name)) => {
            let update = arena.concat(&["onUpdate:", arena.camelize(name)]);
            [name, update, arena.concat(&[name, "Modifiers"])].map(Key::Static)
        }
        Some(Argument::Dynamic(name)) => {
            [Key::Computed(name), Key::Update(name), Key::Modifiers(name)]
        }
    };
    // On an element, the runtime directive gets the value and the modifiers.
    let is_component = usage.element.kind == ElementKind::Component;
    if is_component || context.writes_html || value_key.as_static() != Some("modelValue") {
        usage.add_prop(value_key, Expr::User(target));
    }
    usage.add_prop(listener_key, listener);
    if is_component && !directive.modifiers.is_empty() {
        usage.add_prop(modifiers_key, Expr::ModelModifiers(directive.modifiers));
    }
    true
}

/// The listener that writes to `target`, or why there can be none.
fn assignment<'a>(
    target: &'a Expression<'a>,
    context: &mut Context<'a>,
) -> Result<Handler<'a>, Code> {
    let name = js_trim(target.text);
    let binding = context.options.binding(name);
    let inline_ref = binding.filter(|binding| context.options.inline && binding.may_be_ref());
    // Even a keyword is a property once it has a prefix.
    let is_prefixed_word =
        target.state == State::Word && !target.is_bare_name() && target.is_identifier_name();
    match binding {
        Some(BindingType::Props | BindingType::PropsAliased(_)) => Err(Code::VModelOnProps),
        Some(binding) if binding.is_const() => Err(Code::VModelOnConst),
        _ if inline_ref.is_none() && !is_prefixed_word && target.form() != Form::Member => {
            Err(Code::VModelMalformedExpression)
        }
        _ if context.is_in_scope(name) => Err(Code::VModelOnScopeVariable),
        _ => Ok(match inline_ref {
            None => Handler::Assign(target),
            Some(BindingType::SetupRef) => Handler::AssignRef(target),
            Some(binding) => {
                context.helper(Helper::IsRef);
                match binding {
                    BindingType::SetupLet => Handler::AssignLet(target),
                    _ => Handler::AssignMaybeRef(target),
                }
            }
        }),
    }
}

/// The runtime directive that suits a form element.
fn runtime_helper<'a>(element: &Element<'a>, context: &mut Context<'a>) -> Result<Helper, Code> {
    match element.tag {
        tag if tag == "input" || context.options.is_custom(tag) => {
            match element.valued_prop("type") {
                Some(Prop::Directive(_)) => return Ok(Helper::VModelDynamic),
                Some(Prop::Attribute(attribute)) => match attribute.value {
                    Some("radio") => return Ok(Helper::VModelRadio),
                    Some("checkbox") => return Ok(Helper::VModelCheckbox),
                    Some("file") => return Err(Code::VModelOnFileInputElement),
                    _ => {}
                },
                None if element.binds_unknown_keys() => return Ok(Helper::VModelDynamic),
                None => {}
            }
        }
        "select" => return Ok(Helper::VModelSelect),
        "textarea" => {}
        _ => return Err(Code::VModelOnInvalidElement),
    }
    // Vue looks only at the first `v-bind`.
    let first_binding = element.valued_directive(DirectiveKind::Bind);
    if let Some(value) = first_binding.filter(|it| it.binds("value") && context.options.development)
    {
        context.error(Code::VModelUnnecessaryValue, value.span);
    }
    Ok(Helper::VModelText)
}
